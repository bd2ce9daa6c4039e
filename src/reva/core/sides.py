"""Sides that are written as several names."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl

from reva.arrays import Flags, Ints
from reva.core.names import MISSING

JOINER = " & "
SIGNS = r"\s*[&/+;|]\s*"
SIGNS_AND_WORDS = rf"(?i){SIGNS}|\s*,\s*(and\s+)?|\s+and\s+"  # A comma or an "and" is more often part of one name.
_OPEN, _CLOSE = "\x1e", "\x1f"


def split_sides(sides: pl.Series, separator: str, whole: Sequence[str] = ()) -> pl.Series:
    """Each side's list of names. Those that are to stay `whole` have a separator in them."""
    marked = _marked(sides, separator)
    if whole:
        in_parts, in_one = _marked(pl.Series(whole), separator).to_list(), [_OPEN + name + _CLOSE for name in whole]
        marked = marked.str.replace_many(in_parts, in_one, ascii_case_insensitive=True)
    names = marked.str.replace_all(f"{_CLOSE}[^{_OPEN}]*", "").str.split(_OPEN)
    return names.list.eval(pl.element().filter(pl.element().str.strip_chars() != ""))


def _marked(sides: pl.Series, separator: str) -> pl.Series:
    """With marks round each part, so that `Al & Bo` is not found in `Hal & Bob`."""
    return _OPEN + sides.str.replace_all(separator, f"{_CLOSE}${{0}}{_OPEN}") + _CLOSE


def has_twice(rows: Ints) -> Flags:
    """Whether each row of codes names anyone more than once."""
    ordered = np.sort(rows, axis=1)
    return np.asarray(((np.diff(ordered) == 0) & (ordered[:, 1:] != MISSING)).any(axis=1))
