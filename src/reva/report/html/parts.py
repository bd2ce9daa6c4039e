"""What every page is made of: tables that fold when long, axes for small charts, and embedded plots."""

from __future__ import annotations

import base64
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.names import as_text
from reva.report.places import padded_range
from reva.report.terminal import formatted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ROWS, BRIEF_ROWS = 20_000, 20
_LONGEST_DETAIL = 80
_ALL_OPEN, _FIRST_OPEN, _AROUND_CUT, _FOLD = 250, 50, 25, 500


@dataclass(frozen=True)
class Fold:
    """Rows `start` to `stop` of a table, shown at once or behind a click."""

    start: int
    stop: int
    is_open: bool


def folds(size: int, cut: int | None = None) -> list[Fold]:
    """A long table shows its first rows and those at the cut. A browser lays out only what is open."""
    if size <= _ALL_OPEN:
        return [Fold(0, size, True)]
    shown = [(0, _FIRST_OPEN)]
    if cut is not None and _AROUND_CUT < cut < size:
        start, stop = cut - _AROUND_CUT, min(cut + _AROUND_CUT, size)
        shown = [(0, stop)] if start <= 2 * _FIRST_OPEN else [*shown, (start, stop)]
    rounds = (edge for edge in range(_FOLD, size, _FOLD) if not any(a < edge < b for a, b in shown))
    edges = sorted({size, *rounds, *(edge for span in shown for edge in span)})
    return [Fold(*span, span in shown) for span in pairwise(edges)]


def grid(
    frame: pl.DataFrame, most_rows: int = MOST_ROWS, cut: int | None = None, worded: dict[str, list[str]] | None = None
) -> dict[str, Any]:
    """Any table, for the `table` macro. `worded` replaces the cells of some columns."""
    shown = frame.head(most_rows)
    return {
        "headings": shown.columns,
        "is_number": [column.dtype.is_numeric() for column in shown],
        "rows": list(zip(*((worded or {}).get(column.name) or formatted(column) for column in shown), strict=False)),
        "folds": folds(shown.height, cut),
        "cut": cut,
        "left_out": frame.height - shown.height,
    }


@dataclass(frozen=True)
class Axis:
    """Turns values into percentages of a chart's length, so that the chart fits any screen without a script."""

    start: float
    end: float

    @classmethod
    def over(cls, values: Floats, reverse: bool = False) -> Axis:
        low, high = padded_range(values, 0.05)
        return cls(high, low) if reverse else cls(low, high)

    def holds(self, value: float) -> bool:
        return (value - self.start) * (value - self.end) <= 0

    def at(self, values: Floats | Sequence[float]) -> list[float]:
        shares = (np.asarray(values, dtype=float) - self.start) / (self.end - self.start)
        return list(np.round(100 * np.nan_to_num(shares).clip(0, 1), 1).tolist())

    def ticks(self, most: int = 5, least_step: float = 0) -> list[tuple[float, str]]:
        low, high = sorted((self.start, self.end))
        rough = max((high - low) / most, least_step)
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
        digits = max(0, -math.floor(math.log10(step) + 1e-9))
        return [(at, f"{value:z,.{digits}f}") for at, value in zip(self.at(values), values, strict=True)]


def details(table: pl.DataFrame, attributes: list[str]) -> list[str]:
    """Each row's attributes in a line. Long text, such as an abstract, is cut short."""
    parts = []
    for name in attributes:
        text = as_text(table[name])
        cut = text.str.head(_LONGEST_DETAIL - 1) + "…"
        parts.append(f"{name}: " + cut.zip_with(text.str.len_chars() > _LONGEST_DETAIL, text))
    if not parts:
        return [""] * table.height
    return pl.select(pl.concat_str(parts, separator=" · ", ignore_nulls=True)).to_series().to_list()


def mark(value: float) -> str:
    """A judge's mark or an average of marks, without idle zeros."""
    return "" if math.isnan(value) else f"{value:z.{3 if abs(value) < 100 else 6}g}"


def picture(figure: Figure) -> str:
    """A plot as an address that holds it. As an image it can run nothing, and the browser sets its text."""
    from reva.report.plots.style import svg_with_text

    return "data:image/svg+xml;base64," + base64.b64encode(svg_with_text(figure)).decode()


def in_words(value: object) -> str:
    """A setting or a fitted figure."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float | np.floating):
        return f"{value:,.0f}" if abs(float(value)) >= 100_000 else f"{value:.6g}"
    if isinstance(value, Mapping):
        return ", ".join(f"{name} = {in_words(entry)}" for name, entry in value.items()) or "none"
    if isinstance(value, list | tuple):
        return ", ".join(map(in_words, value))
    return "none" if value is None else str(value)
