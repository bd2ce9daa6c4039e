"""Conflicts that a table declares where a score or a bid would stand."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.reading.columns import named_for
from reva.reading.table import Table

CONFLICT_WORDS = ("conflict", "conflicted", "conflict of interest", "coi", "recused")
# The word alone, or with a short reason, as in `Conflict (advisor)`.
_DECLARATION = rf"(?i)^\W*({'|'.join(CONFLICT_WORDS)})(\W*|\s*([:(]| - ).{{0,60}})$"
_MOST_CELLS = 1_000_000  # Beyond any panel that declares conflicts, and worth not searching.


def says_conflict(column: pl.Series) -> Flags:
    if column.dtype not in (pl.String, pl.Categorical):
        return np.zeros(len(column), bool)
    texts = column.cast(pl.String)
    if texts.str.contains(r"[\uff21-\uff5a]").any():
        texts = texts.str.normalize("NFKC")
    return texts.str.contains(_DECLARATION).fill_null(False).to_numpy()


def conflicts_in_scores(table: Table) -> list[tuple[str, str]]:
    """(judge, item) for each cell that says so. In a grid, the cell's header is the side that has no column."""
    judge, item = (next(iter(named_for(role, table.columns)), None) for role in ("judge", "item"))
    if len(table) * table.frame.width > _MOST_CELLS or not (judge or item):
        return []
    texts = [name for name, dtype in table.frame.schema.items() if dtype == pl.String and name not in (judge, item)]
    if not texts or not says_conflict(pl.concat([table.frame[name] for name in texts])).any():
        return []
    pairs = []
    for name in set(texts) - set(named_for("title", texts)):
        rows = says_conflict(table.frame[name])
        sides = [table.text(side).filter(rows) if side else [name] * int(rows.sum()) for side in (judge, item)]
        pairs += [pair for pair in zip(*sides, strict=True) if all(pair)]
    return sorted(pairs)
