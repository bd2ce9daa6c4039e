"""How much a row counts."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.notes import Note, Setting
from reva.reading.columns import named_for
from reva.reading.table import Table

_LIGHTEST = 3  # Counts and confidences start at about 1. Kilograms do not.


def weight_column(
    table: Table, given: str | None, besides: tuple[str | None, ...] = ()
) -> tuple[str | None, list[Note]]:
    """The column that the user named, or one called weight whose cells bear that out."""
    if given is not None:
        return table.column(given), []
    for name in [name for name in named_for("weight", table.visible) if name not in besides][:1]:
        if table.is_numeric(name):
            return (name, []) if (table.numbers(name) <= _LIGHTEST).any() else (None, [unweighted_note(name)])
    return None, []


def unweighted_note(column: str) -> Note:
    return Note("unweighted", "Every row counts once. ", Setting("weight", column), " weighs them by that column.")


def row_weights(table: Table, column: str | None, used: Ints) -> Floats:
    """How many times each row counts; only the rows `used` need a weight."""
    if column is None:
        return np.ones(len(table))
    weights = table.numbers(column)
    if (bad := ~(weights[used] >= 0) | (weights[used] > 1e15)).any():
        raise table.error(int(used[bad.argmax()]), f"the weight in column {column!r} must be a number from 0 to 1e15.")
    if not weights[used].any():
        raise table.error(None, f"every weight in column {column!r} is 0.")
    return weights
