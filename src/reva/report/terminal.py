"""Tables as aligned plain text."""

from __future__ import annotations

import math
import re
import unicodedata

import polars as pl

from reva.core.wording import counted

# Control and direction characters in a name could redraw the terminal or reorder the line.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
GAP = "  "
_WIDEST = 200  # A longer cell runs over, and does not widen every other row.


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def filled(table: pl.DataFrame) -> pl.DataFrame:
    """Without the columns that are blank throughout."""
    return table.select(column for column in table if column.null_count() < len(column))


def decimals_for(values: pl.Series) -> int:
    """Enough decimals to tell values apart across their range."""
    finite = values.filter(values.is_finite()).to_numpy()
    spread = (finite.max() - finite.min() or abs(finite[0])) if len(finite) else 0
    least = 2 if spread < 30 else 1 if spread < 300 else 0
    return min(12, max(math.ceil(1.4 - math.log10(spread)), least)) if spread > 1e-12 else 2


def formatted(column: pl.Series, decimals: int | None = None) -> list[str]:
    if column.dtype.is_float():
        digits = decimals_for(column) if decimals is None else decimals
        form = f"z.{digits}f"
        return ["" if value is None else format(value, form) for value in column.to_list()]
    if column.dtype.is_integer():
        return column.cast(pl.String).fill_null("").to_list()
    if column.dtype == pl.Boolean:
        return ["yes" if value else "" for value in column]
    return ["" if value is None else printable(str(value)) for value in column]


def frame_text(frame: pl.DataFrame, most_rows: int | None = None, worded: dict[str, list[str]] | None = None) -> str:
    """Any table. Numbers are aligned right. `worded` replaces the cells of some columns."""
    shown = frame if most_rows is None else frame.head(most_rows)
    columns = {printable(column.name): (worded or {}).get(column.name) or formatted(column) for column in shown}
    left = {printable(column.name) for column in shown if not column.dtype.is_numeric()}
    return "\n".join([*aligned(columns, left), *rest_line(frame.height - shown.height)])


def rest_line(count: int, noun: str = "more row") -> list[str]:
    return [f"... and {counted(count, noun)}"] if count else []


def _cells_wide(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") - bool(unicodedata.combining(c)) for c in text)


def _widths(texts: list[str]) -> list[int]:
    return list(map(len if "".join(texts).isascii() else _cells_wide, texts))


def widest(heading: str, cells: list[str]) -> int:
    return max((width for width in set(_widths([heading, *cells])) if width <= _WIDEST), default=0)


def aligned(columns: dict[str, list[str]], left: set[str]) -> list[str]:
    padded = []
    for heading, cells in columns.items():
        width = widest(heading, cells)
        pad = str.ljust if heading in left else str.rjust
        rule = "-" * (len(heading) if heading == "why" else width)
        texts = [heading, rule, *cells]
        padded.append([pad(text, width + len(text) - own) for text, own in zip(texts, _widths(texts), strict=True)])
    return [GAP.join(row).rstrip() for row in zip(*padded, strict=True)]
