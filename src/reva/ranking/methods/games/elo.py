from __future__ import annotations

import math
from typing import Annotated, Any

import numpy as np

from reva.arrays import Floats
from reva.core.games import Games
from reva.core.notes import Note
from reva.models.comparisons.elo import morning_leads, play
from reva.numerics.logistic import logistic
from reva.ranking.forecasts import MOST_DRAWS, Forecast, closeness
from reva.ranking.methods.games.odds import Odds
from reva.ranking.options import Range
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method

Step = Annotated[float, Range(1e-9, 1e9)]
Points = Annotated[float, Range(-1e9, 1e9)]
_EXEMPT = {
    "row-order": "It follows the dates, and then the order of the rows.",
    "cycle-tie": "Later wins count for more than earlier ones.",
}


def _in_log_odds(games: Games, k: float, scale: float, home_advantage: float) -> tuple[float, list[Any]]:
    """What a point of rating is worth, and the columns for `play`."""
    unit = math.log(10) / scale
    return unit, [games.a, games.b, games.result, games.weight * (k * unit), games.home * (home_advantage * unit)]


def _walk(games: Games, days: Floats, since: float, *, start: float, **options: float) -> Forecast:
    order = np.lexsort((games.date, days)) if games.date is not None else np.argsort(days, kind="stable")
    _, starts, day = np.unique(days[order], return_index=True, return_inverse=True)
    columns = (column[order] for column in _in_log_odds(games, **options)[1])
    chance, weight = logistic(morning_leads(games.size, starts, *columns)), games.weight[order]
    drawn, even = (np.append(0, np.cumsum(weight * x)) for x in (games.result[order] == 0.5, closeness(chance)))
    draws = np.minimum(drawn / np.maximum(even, 1e-300), MOST_DRAWS)[starts[day]]
    tested = np.argsort(order)[days >= since]
    return Forecast.from_chance(chance[tested], draws[tested])


@method("elo", takes=Games, exempt=_EXEMPT, walk=_walk)
def elo(games: Games, *, k: Step = 30, scale: Step = 400, start: Points = 0, home_advantage: Points = 0) -> Ratings:
    """Rate game by game: the winner takes points from the loser, and more for an upset.

    Games are played in order of date, then of row, so a rating shows recent form. Points scored play no part, and
    a draw is half a win. It gives predictions.

    Options:
        k: The most that one game can move a rating.
        scale: The lead in rating that makes the odds ten to one.
        start: Every team's rating before its first game.
        home_advantage: What the home side is given in rating, where the columns say who was at home.
    """
    dates = None if games.date is None else games.dates_for("elo")
    order = slice(None) if dates is None or (np.diff(dates) >= 0).all() else np.argsort(dates, kind="stable")
    unit, columns = _in_log_odds(games, k, scale, home_advantage)
    log_odds = play(games.size, *(column[order] for column in columns))
    cause = "There are no dates, so the games were played in the order of the rows."
    notes = [Note("no-dates", cause)] if dates is None else []
    return Ratings(start + log_odds / unit, notes=notes, predictor=Odds(log_odds, games, home_advantage * unit))
