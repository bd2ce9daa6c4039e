from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from reva.arrays import Floats
from reva.core.convert import Data
from reva.core.game_totals import GameTotals
from reva.core.games import Games
from reva.core.head_to_head import HeadToHead
from reva.core.list_totals import ListTotals
from reva.models.comparisons.margins import MarginFit, MarginTotals, fit_margins
from reva.models.posterior import Posterior
from reva.numerics.graph import Graph, group_means
from reva.numerics.normal import normal_below
from reva.ranking.forecasts import Fixtures, Forecast, even_draws
from reva.ranking.methods.games.schedule import net_margins, points_notes, schedule, span_notes
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method

_ROUT = 2.0  # Deviations of surprise. Huber's loss at this point keeps 99% of the precision on normal margins.


@method("spread", takes=HeadToHead)
def spread(totals: HeadToHead, *, home: bool = True, activity: bool = True, robust: bool = True) -> Ratings:
    """Rate by margins, trusting a team's record only as far as its games allow.

    A rating is the margin expected against an average team on neutral ground. This is Massey's least squares with
    ratings shrunk by an amount learned from the data. It gives intervals and predictions. The options apply to real
    games.

    Options:
        home: Fit a home advantage, where the columns say who was at home.
        activity: Shrink a team towards teams that play about as often, and not towards 0. How much they differ
            is learned; in most sports those seldom seen are weaker.
        robust: Count a freak margin as if it were only two deviations from the expected one.
    """
    graph = schedule(totals)
    if isinstance(totals, GameTotals):
        games = totals.origin
        summed = _of_games(totals, graph, games.home * float(home), activity)
        fit = fit_margins(graph, summed)
        if robust:
            fit.discount(partial(_routs, games, games.home * float(home)))
    else:
        summed = _of_lists(totals, graph)
        fit = fit_margins(graph, summed)
    posterior = fit.posterior()
    notes = points_notes(totals) + span_notes(totals)
    if summed.home_squared:
        notes.append(f"Playing at home was worth {fit.home:.3g} points a game. The ratings are for neutral ground.")
    return Ratings(
        fit.ratings,
        posterior=posterior,
        notes=notes,
        info={"home_advantage": fit.home, "noise": fit.noise, "prior_games": fit.ridge, "activity_slope": fit.slope},
        converged=fit.system.converged,
        predictor=_Forecast(posterior, fit.home, totals.origin),
    )


def _of_games(totals: GameTotals, graph: Graph, home: Floats, activity: bool) -> MarginTotals:
    unit, margin = totals.origin.weight_unit, totals.origin.margin
    weight, games = totals.origin.weight / unit, totals.games / unit
    played = np.log1p(graph.sums(games, games)) * activity
    return MarginTotals(
        games=games,
        margin=graph.net(totals.net(margin) / unit),
        home=graph.net(totals.net(home) / unit),
        trait=(played - group_means(played, graph.group)).round(12),
        margin_squared=float(weight @ margin**2),
        home_squared=float(weight @ home**2),
        home_by_margin=float(weight @ (home * margin)),
    )


def _routs(games: Games, home: Floats, fit: MarginFit) -> tuple[Floats, float]:
    surprise = games.margin - fit.ratings.take(games.a) + fit.ratings.take(games.b) - fit.home * home
    routs = np.flatnonzero(np.abs(surprise) > _ROUT * fit.noise)
    excess = (surprise[routs] - np.copysign(_ROUT * fit.noise, surprise[routs])) * games.weight[routs]
    by_team = np.bincount(games.a[routs], excess, games.size) - np.bincount(games.b[routs], excess, games.size)
    return by_team / games.weight_unit, float(excess @ home[routs]) / games.weight_unit


def _of_lists(totals: HeadToHead, graph: Graph) -> MarginTotals:
    """At 2/k each, a list's games are the k - 1 independent differences that its k values hold."""
    assert isinstance(totals, ListTotals)
    fair, none = totals.discounted(lambda length: 2 / length), np.zeros(totals.size)
    return MarginTotals(fair.games, graph.net(net_margins(fair)), none, none, fair.squared_margins())


@dataclass(frozen=True)
class _Forecast:
    posterior: Posterior
    home: float
    past: Data

    def __call__(self, fixtures: Fixtures) -> Forecast:
        belief, a, b = self.posterior, fixtures.a, fixtures.b
        margin = belief.mean[a] - belief.mean[b] + self.home * fixtures.home
        chance = normal_below(margin / np.sqrt(belief.noise**2 + belief.gap_variance(a, b)))
        return Forecast.from_chance(chance, self._draws, margin)

    @cached_property
    def _draws(self) -> float:
        if not isinstance(games := self.past, Games):
            return 0.0
        margin = self.posterior.mean[games.a] - self.posterior.mean[games.b] + self.home * games.home
        return even_draws(games, normal_below(margin / self.posterior.noise))
