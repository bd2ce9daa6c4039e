"""The page of a backtest: who foresaw best, and whether the chances could be taken at their word."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import polars as pl

from reva.report.html.method import method_view
from reva.report.html.parts import grid, picture
from reva.report.text.backtest import figures

if TYPE_CHECKING:
    from reva.studies.backtest import Backtest


def figures_grid(table: pl.DataFrame) -> dict[str, Any]:
    shown, worded = figures(table)
    return grid(shown, worded=worded)


def view(backtest: Backtest, brief: bool) -> dict[str, Any]:
    info = backtest.info
    shared = {
        "heading": f"Forecasts tested from {info['since']} to {info['until']}",
        "picks": figures_grid(backtest.table),
    }
    if brief:
        return shared
    return shared | {
        "best": backtest.table.row(0, named=True),
        "calibration": picture(backtest.plot("calibration")) if backtest.calibration.height else None,
        "methods": {label: method_view(own) for label, own in info["methods"].items()},
    }
