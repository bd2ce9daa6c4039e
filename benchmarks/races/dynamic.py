"""Ratings over time, from a frame of text names to the table and the whole history. Only reva learns its settings."""

from __future__ import annotations

from functools import partial

import polars as pl
import sports
from race import Race

import reva


def ours(frame: pl.DataFrame) -> object:
    return reva.rank(reva.Games(frame), "dynamic").history


def whr(frame: pl.DataFrame) -> object:
    from whr import Base

    base = Base({"w2": 14})
    for day, winner, loser in frame.select(pl.col("date").cast(pl.Int32), "winner", "loser").iter_rows():
        base.create_game(winner, loser, "B", day, 0)
    base.iterate_until_converge(False)
    return base.get_ordered_ratings()


RACES = [
    Race("57,000 games on a tour, with learning and history", sports.tour, ours, "whr", whr, 10, compiles=True),
    Race(
        "a million games among 50,000 players, with learning and history",
        partial(sports.server, players=50_000, games=1_000_000),
        ours,
        budget=10,
        compiles=True,
    ),
]
