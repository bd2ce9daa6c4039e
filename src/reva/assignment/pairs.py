"""Take pairs of judge and item, with or without a value, in any of the forms that callers hold them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags, Ints
from reva.assignment.plan import Plan
from reva.assignment.roll import Roll, as_names
from reva.core.errors import RevaError
from reva.core.names import MISSING, encode
from reva.core.notes import Note
from reva.reading.columns import named_for
from reva.reading.table import Table

Reader = Callable[[Any], tuple[pl.DataFrame, list[Note]]]


def as_pairs(given: Any, what: str, read: Reader, notes: list[Note], value: str | None = None) -> pl.DataFrame | None:
    """A frame of judge and item, and `value` if named, or None where there are no pairs."""
    if given is None:
        return None
    if isinstance(given, Plan):
        given = given.table
    is_columns = isinstance(given, Mapping) and all(named_for(role, map(str, given)) for role in ("judge", "item"))
    if not (is_columns or isinstance(given, str | PathLike | Table) or hasattr(given, "columns")):
        if not (rows := _rows(given, what, value)):
            return None
        judge, item, *values = zip(*rows, strict=True)
        columns = {"judge": as_names(judge, what), "item": as_names(item, what)}
        given = pl.DataFrame(columns | ({value: _values(values[0], what)} if value else {}))
        given = Table(given, source=what)
    frame, remarks = read(given)
    notes.extend(remarks)
    return frame if frame.height else None


def _rows(given: Any, what: str, value: str | None) -> list[Any]:
    shape = f"(judge, item, {value})" if value else "(judge, item)"
    if isinstance(given, Mapping):
        rows = [row for key, entry in given.items() for row in _unfolded(key, entry, bool(value))]
    elif isinstance(given, Iterable):
        rows = list(given)
    else:
        raise RevaError(f"{what} must be a list of {shape}, a mapping, a frame or a file, not {type(given).__name__}.")
    for row in rows:
        if not isinstance(row, tuple | list | np.ndarray) or len(row) != (3 if value else 2):
            raise RevaError(f"Each of the {what} must be {shape}, not {row!r}.")
    return rows


def _unfolded(key: Any, entry: Any, valued: bool) -> list[tuple[Any, ...]]:
    if valued and isinstance(entry, Mapping):
        return [(key, *pair) for pair in entry.items()]
    if valued:
        return [(*key, entry) if isinstance(key, tuple) else (key, entry)]
    return [(key, item) for item in (entry if isinstance(entry, Iterable) and not isinstance(entry, str) else [entry])]


def _values(values: tuple[Any, ...], what: str) -> pl.Series:
    if any(isinstance(value, str) for value in values):
        return as_names(values, what)
    try:
        return pl.Series(np.array(values, dtype=float))
    except (TypeError, ValueError):
        raise RevaError(f"The values of the {what} must be numbers or words.") from None


@dataclass(frozen=True)
class Side:
    """One column of a list of pairs: its different `names`, each one's code in a roll, and each row's name."""

    names: pl.Series
    code: Ints
    row: Ints

    @classmethod
    def of(cls, column: pl.Series, roll: Roll, what: str) -> Side:
        encoded = encode(column, case_sensitive=True)
        if (blank := encoded.codes[0] == MISSING).any():
            raise RevaError(f"Row {np.argmax(blank) + 1} of the {what} has no {roll.noun}.")
        return cls(encoded.names, roll.find(encoded.names), encoded.codes[0])

    @property
    def codes(self) -> Ints:
        return self.code[self.row]

    def strangers(self, rows: Flags | None = None) -> pl.Series:
        """The names, on these rows, that are not in the roll."""
        used = True if rows is None else np.bincount(self.row[rows], minlength=len(self.code)) > 0
        return self.names.filter((self.code == MISSING) & used)
