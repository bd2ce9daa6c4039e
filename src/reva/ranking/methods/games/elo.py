from __future__ import annotations

import math
from typing import Any

import numpy as np

from reva.core.errors import RevaError
from reva.core.games import Games
from reva.models.comparisons.elo import play
from reva.ranking.methods.games.odds import Odds
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method

_EXEMPT = {
    "row-order": "It follows the dates, and then the order of the rows.",
    "cycle-tie": "Later wins count for more than earlier ones.",
}


@method("elo", takes=Games, exempt=_EXEMPT)
def elo(games: Games, *, k: float = 30, scale: float = 400, start: float = 0, home_advantage: float = 0) -> Ratings:
    """Rate game by game: the winner takes points from the loser, and more for an upset.

    Games are played in order of date, then of row, so a rating shows recent form. Points scored play no part, and
    a draw is half a win. It gives predictions.

    Options:
        k: The most that one game can move a rating.
        scale: The lead in rating that makes the odds ten to one.
        start: Every team's rating before its first game.
        home_advantage: What the home side is given in rating, where the columns say who was at home.
    """
    if not all(1e-9 <= value <= 1e9 for value in (k, scale)) or max(abs(start), abs(home_advantage)) > 1e9:
        raise RevaError("k and scale must be above 0, and no option of elo may pass 1e9.")
    unit = math.log(10) / scale
    columns: list[Any] = [
        games.a,
        games.b,
        games.result,
        games.weight * (k * unit),
        games.home * (home_advantage * unit),
    ]
    if games.date is not None and (np.diff(dates := games.dates_for("elo")) < 0).any():
        order = np.argsort(dates, kind="stable")
        columns = [column[order] for column in columns]
    log_odds = play(games.size, *columns)
    notes = ["There are no dates, so the games were played in the order of the rows."] if games.date is None else []
    return Ratings(start + log_odds / unit, notes=notes, predictor=Odds(log_odds, games, home_advantage * unit))
