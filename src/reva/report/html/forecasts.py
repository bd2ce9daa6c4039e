"""The page of forecasts."""

from __future__ import annotations

from typing import Any

from reva.core.wording import counted
from reva.ranking.fixtures import Forecasts
from reva.report.html.method import method_view
from reva.report.html.parts import BRIEF_ROWS, MOST_ROWS, grid, picture
from reva.report.text.forecasts import shown, worded


def view(forecasts: Forecasts, brief: bool) -> dict[str, Any]:
    table, most = forecasts.table, BRIEF_ROWS if brief else MOST_ROWS
    shared = {
        "heading": f"Forecasts for {counted(table.height, 'game')}",
        "games": grid(shown(table), most, worded=worded(table.head(most))),
    }
    if brief:
        return shared
    return shared | {
        "plot": picture(forecasts.plot()),
        "method": method_view(forecasts.info),
        "label": forecasts.info["method"],
    }
