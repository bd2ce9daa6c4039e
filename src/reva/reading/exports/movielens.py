"""MovieLens files that have no header: u.data and ratings.dat."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from reva.reading.exports.export import Export
from reva.reading.table import Table

_SHAPES = {"user": r"\d+", "movie": r"\d+", "rating": r"[0-5](\.\d)?", "timestamp": r"\d{9,10}"}


def ratings(table: Table) -> Export | None:
    if table.header is not None or table.frame.width != len(_SHAPES):
        return None
    for column, shape in zip(table.frame, _SHAPES.values(), strict=True):
        if not column.head(100).cast(pl.String).str.contains(rf"^\s*{shape}\s*$").all():
            return None
    frame = table.frame.rename(dict(zip(table.columns, _SHAPES, strict=True)))
    return Export(replace(table, frame=frame, header=()), "MovieLens")
