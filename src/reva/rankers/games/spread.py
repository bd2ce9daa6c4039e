from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from reva.arrays import Floats, Ints
from reva.data.game_totals import GameTotals
from reva.data.head_to_head import HeadToHead
from reva.data.list_totals import ListTotals
from reva.rankers.games.schedule import net_margins, points_notes, schedule, span_notes
from reva.rankers.ratings import Ratings
from reva.rankers.registry import method
from reva.rankers.uncertainty import NormalUncertainty
from reva.solvers.margins import MarginTotals, fit_margins


@method("spread", takes=HeadToHead)
def spread(totals: HeadToHead, *, home: bool = True) -> Ratings:
    """Rate by margins, trusting a team's record only as far as its games allow.

    A rating is the margin expected against an average team on neutral ground. This is Massey's least squares with
    ratings shrunk towards 0 by an amount learned from the data. It gives intervals and predictions.

    Options:
        home: Fit a home advantage, where the columns say who was at home.
    """
    summed = _of_games(totals, home) if isinstance(totals, GameTotals) else _of_lists(totals)
    fit = fit_margins(schedule(totals), summed)
    errors = fit.errors()
    notes = points_notes(totals) + span_notes(totals)
    if summed.home_squared:
        notes.append(f"Playing at home was worth {fit.home:.3g} points a game. The ratings are for neutral ground.")
    return Ratings(
        fit.ratings,
        uncertainty=NormalUncertainty(fit.ratings, errors),
        notes=notes,
        info={"home_advantage": fit.home, "noise": fit.noise, "prior_games": fit.ridge},
        converged=fit.system.converged,
        predictor=_Forecast(fit.ratings, errors, fit.home, fit.noise),
    )


def _of_games(totals: GameTotals, with_home: bool) -> MarginTotals:
    games, unit = totals.origin, totals.origin.weight_unit
    weight, margin, home = games.weight / unit, games.margin, games.home * float(with_home)
    return MarginTotals(
        games=totals.games / unit,
        margin=totals.net(margin) / unit,
        home=totals.net(home) / unit,
        margin_squared=float(weight @ margin**2),
        home_squared=float(weight @ home**2),
        home_by_margin=float(weight @ (home * margin)),
        count=float(weight.sum()),
    )


def _of_lists(totals: HeadToHead) -> MarginTotals:
    """At 2/k each, a list's games are the k - 1 independent differences that its k values hold."""
    assert isinstance(totals, ListTotals)
    fair = totals.discounted(lambda length: 2 / length)
    return MarginTotals(
        games=fair.games,
        margin=net_margins(fair),
        home=np.zeros(len(fair.first)),
        margin_squared=fair.squared_margins(),
        home_squared=0,
        home_by_margin=0,
        count=float(fair.games.sum()),
    )


@dataclass(frozen=True)
class _Forecast:
    ratings: Floats
    errors: Floats
    home: float
    noise: float

    def __call__(self, a: Ints, b: Ints, home: Ints) -> tuple[Floats, Floats]:
        margin = self.ratings[a] - self.ratings[b] + self.home * home
        deviation = np.sqrt(self.noise**2 + self.errors[a] ** 2 + self.errors[b] ** 2)
        return np.vectorize(math.erfc, otypes=[float])(-margin / (deviation * math.sqrt(2))) / 2, margin
