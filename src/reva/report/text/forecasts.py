"""Forecasts in the words and precision that people read."""

from __future__ import annotations

from typing import Any

import polars as pl

from reva.core.wording import percent
from reva.ranking.fixtures import Forecasts
from reva.report.terminal import filled, frame_text, printable


def shown(table: pl.DataFrame) -> pl.DataFrame:
    """Without columns that say nothing."""
    idle = ["chance"] if table["draw"].sum() else ["chance", "draw"]
    return filled(table.drop(idle))


def worded(table: pl.DataFrame) -> dict[str, list[str]]:
    cells = {
        name: ["" if value is None else percent(value) for value in table[name]] for name in ("win", "draw", "loss")
    }
    return cells | {"margin": ["" if value is None else f"{value:+z.1f}" for value in table["margin"]]}


def sentence(game: dict[str, Any]) -> str:
    ground = "on neutral ground" if game["home"] is None else f"with {game['home']} at home"
    rest = (
        f" to win, {percent(game['draw'])} to draw and {percent(game['loss'])} to lose" if game["draw"] >= 0.005 else ""
    )
    margin = "" if game["margin"] is None else f"; the expected margin is {game['margin']:+z.1f}"
    return printable(f"{game['a']} has a {percent(game['win'])} chance{rest} against {game['b']} {ground}{margin}.")


def text(forecasts: Forecasts, most_rows: int | None = None) -> str:
    table = forecasts.table
    if table.height == 1:
        return sentence(table.row(0, named=True))
    return frame_text(shown(table), most_rows, worded(table.head(most_rows or table.height)))
