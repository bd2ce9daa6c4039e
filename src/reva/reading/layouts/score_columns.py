"""Tell columns that could hold scores from the other numbers in a sheet: totals, IDs, amounts, confidences."""

from __future__ import annotations

import re

import numpy as np
import polars as pl

from reva.reading import cells
from reva.reading.columns import named_for, plain, words
from reva.reading.table import Table

_TOTALS = (
    "total totals grandtotal subtotal sum average averages avg mean median count stdev stddev std sd standarddeviation "
    "summe gesamt durchschnitt mittelwert somme moyenne promedio totale totaal gemiddelde итого среднее 合計 合计 平均"
)
TOTAL_WORDS = frozenset(_TOTALS.split())
_BOOKKEEPING = (
    "id no nr number table booth room round year rank ranking place position date time timestamp version reviews "
    "all overall final variance minimum maximum unnamed0 members teamsize pages age"
)
_NOT_SCORES = TOTAL_WORDS | set(_BOOKKEEPING.split())
_QUALIFIERS = "score scores rating ratings mark marks points no number of weighted final overall team judges"
_BESIDE_SCORES = re.compile(
    r"(?i)\b(confidence|expertise|familiarity)\b|^\W*((total|requested|funding|grant)\W+)*"
    r"(amount|budget|cost|funding|requested)(\W+requested)?(\W+(usd|eur|gbp))?\W*$"
)
_LABELS = ("title", "track", "criterion", "weight", "confidence")


def spare_numbers(table: Table, names: list[str], grades: dict[str, float]) -> list[str]:
    """The columns that could hold scores: numbers, but not a total, an ID or the like."""
    extremes = [name for name in names if plain(name) in ("min", "max")]
    names = [name for name in plain_columns(names) if len(extremes) < 2 or name not in extremes]  # Max may be a judge
    return [name for name in names if _holds(table, name, grades) and not counts_rows(table, name)]


def plain_columns(names: list[str]) -> list[str]:
    """The headers that say nothing against holding scores or names."""
    labels = {name for role in _LABELS for name in named_for(role, names)}
    return [name for name in names if name not in labels and not _is_bookkeeping(name)]


def counts_rows(table: Table, column: str) -> bool:
    """Whether this is a first column that runs 1, 2, 3 or 0, 1, 2."""
    if column != table.columns[0] or len(table) < 3:
        return False
    start = table.head(100).text(column).str.strip_suffix(".").cast(pl.Float64, strict=False).to_numpy()
    return bool(start[0] in (0, 1) and (np.diff(start) == 1).all())


def _is_bookkeeping(header: str) -> bool:
    """`Total`, `Average score`, `Table #`, `Team ID` or `Amount requested`."""
    parts = words(header)
    stem = "".join(part for part in parts if part not in _QUALIFIERS.split())
    is_summary = not stem and not _NOT_SCORES.isdisjoint(parts)
    is_beside = _BESIDE_SCORES.search(header.replace("_", " ")) is not None
    return stem in _NOT_SCORES or plain(header) in _NOT_SCORES or parts[-1:] == ("id",) or is_summary or is_beside


def _holds(table: Table, column: str, grades: dict[str, float]) -> bool:
    if table.is_numeric(column):
        return True
    known = set(map(cells.simplified, grades))
    return bool(known) and any(cells.simplified(cell) in known for cell in table.text(column).drop_nulls().head(20))
