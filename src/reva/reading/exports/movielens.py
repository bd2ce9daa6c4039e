"""MovieLens files that have no header: u.data and ratings.dat."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from reva.reading.table import Table

_COLUMNS = ["user", "movie", "rating", "timestamp"]


def is_movielens(table: Table) -> bool:
    if table.header is not None or table.frame.width != len(_COLUMNS):
        return False
    shapes = (r"\d+", r"\d+", r"[0-5](\.\d)?", r"\d{9,10}")
    return all(
        column.head(100).cast(pl.String).str.contains(rf"^\s*{shape}\s*$").all()
        for column, shape in zip(table.frame, shapes, strict=True)
    )


def name_movielens(table: Table) -> Table:
    return replace(table, frame=table.frame.rename(dict(zip(table.columns, _COLUMNS, strict=True))), header=())
