"""Sides that are written as several names."""

from __future__ import annotations

import polars as pl

JOINER = " & "
SIGNS = r"\s*[&/+;|]\s*"
SIGNS_AND_WORDS = rf"(?i){SIGNS}|\s*,\s*(and\s+)?|\s+and\s+"  # A comma or an "and" is more often part of one name.


def split_sides(sides: pl.Series, separator: str) -> pl.Series:
    """Each side's list of names."""
    names = sides.str.replace_all(separator, "\x1f").str.split("\x1f")
    return names.list.eval(pl.element().filter(pl.element().str.strip_chars() != ""))
