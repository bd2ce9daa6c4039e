"""Sides that are written as several names."""

from __future__ import annotations

import polars as pl

JOINER = " & "
# The surest first: a comma or an "and" is often part of one name.
SEPARATORS = (r"\s*&\s*", r"\s*/\s*", r"\s*\+\s*", r"\s*;\s*", r"\s*\|\s*", r"(?i)\s*,\s*(and\s+)?|\s+and\s+")


def split_sides(sides: pl.Series, separator: str) -> pl.Series:
    """Each side's list of names."""
    names = sides.str.replace_all(separator, "\x1f").str.split("\x1f")
    return names.list.eval(pl.element().filter(pl.element().str.strip_chars() != ""))
