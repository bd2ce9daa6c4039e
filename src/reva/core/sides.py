"""Sides that are written as several names."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.arrays import Flags, Ints
from reva.core.names import MISSING

JOINER = " & "
SIGNS = r"\s*[&/+;|]\s*"
SIGNS_AND_WORDS = rf"(?i){SIGNS}|\s*,\s*(and\s+)?|\s+and\s+"  # A comma or an "and" is more often part of one name.


def split_sides(sides: pl.Series, separator: str) -> pl.Series:
    """Each side's list of names."""
    names = sides.str.replace_all(separator, "\x1f").str.split("\x1f")
    return names.list.eval(pl.element().filter(pl.element().str.strip_chars() != ""))


def has_twice(rows: Ints) -> Flags:
    """Whether each row of codes names anyone more than once."""
    ordered = np.sort(rows, axis=1)
    return np.asarray(((np.diff(ordered) == 0) & (ordered[:, 1:] != MISSING)).any(axis=1))
