"""A square table with the same names down and across. A cell holds the row's wins over the column, or a score."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl

from reva.core.games import Games
from reva.core.names import MISSING, locate
from reva.reading.evidence import Evidence
from reva.reading.layouts.layout import Layout, Options, Proposal
from reva.reading.layouts.matches import games_of
from reva.reading.table import Table

_SCORELINE = r"^\s*\d+\s*[-:\u2013]\s*\d+\s*$"


def is_square(table: Table) -> bool:
    """Whether the first column holds the other columns' headers."""
    if not 3 <= len(table) <= len(table.columns) + 1 or table.frame.dtypes[0].is_nested():
        return False
    found = locate(table.text(table.columns[0]).fill_null(""), pl.Series(table.columns[1:], dtype=pl.String))
    return bool((found != MISSING).sum() >= max(3, 0.8 * len(table), 0.7 * len(table.columns)))


def propose(evidence: Evidence) -> Iterator[Proposal]:
    if is_square(evidence.table):
        # Numbers could as well be the scores that peers gave each other.
        yield Proposal({"layout": "cross-table"}, 2.1 if evidence.measures else -2.5)


def build(table: Table, options: Options) -> Games:
    side = table.text(table.columns[0])
    found = locate(pl.Series(table.columns[1:], dtype=pl.String), side.fill_null(""))
    across = [name for name, code in zip(table.columns[1:], found, strict=True) if code != MISSING]
    cells = pl.concat([table.text(name) for name in across])
    if (is_scoreline := cells.str.contains(_SCORELINE).fill_null(False)).any():
        column, row = np.divmod(np.flatnonzero(is_scoreline), len(table))
        own, roles = {"cell": cells.filter(is_scoreline)}, {"a": "row", "b": "column", "result": "cell"}
    else:
        row, column, wins = table.grid(across)
        row, column = row[wins != 0], column[wins != 0]
        own, roles = {"cell": pl.Series(wins[wins != 0])}, {"winner": "row", "loser": "column", "weight": "cell"}
    frame = pl.DataFrame({"row": side.gather(row), "column": pl.Series(across).gather(column), **own})
    return games_of(Table(frame, table.source, table.row_numbers(row), table.notes), {**options, **roles})


LAYOUT = Layout("cross-table", "", propose, build)
