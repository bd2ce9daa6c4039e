"""A backtest's figures in the words and precision that people read."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from reva.report.terminal import filled, frame_text

if TYPE_CHECKING:
    from reva.studies.backtest import Backtest

_FORMS = {"games": ",", "accuracy": ".1%", "margin_error": ".2f"}


def figures(table: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, list[str]]]:
    """The columns that say anything, and their numbers as text."""
    shown = filled(table.drop("right"))
    numbers = shown.drop("method")
    return shown, {c.name: ["" if x is None else format(x, _FORMS.get(c.name, ".4f")) for x in c] for c in numbers}


def figures_text(table: pl.DataFrame) -> str:
    shown, worded = figures(table)
    return frame_text(shown, worded=worded)


def text(backtest: Backtest, most_rows: int | None = None) -> str:
    period = f"Games from {backtest.info['since']} to {backtest.info['until']}, each foreseen from earlier days"
    return f"{period}\n{figures_text(backtest.table)}"
