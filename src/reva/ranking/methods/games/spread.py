from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reva.arrays import Ints
from reva.core.convert import Data
from reva.core.game_totals import GameTotals
from reva.core.games import Games
from reva.core.head_to_head import HeadToHead
from reva.core.list_totals import ListTotals
from reva.core.notes import Note, Setting
from reva.models.comparisons.margins import MarginFit, MarginTotals, fit_margins
from reva.models.comparisons.scored_games import fit_games
from reva.models.posterior import Posterior
from reva.numerics.normal import normal_below
from reva.numerics.weak_modes import weak_modes
from reva.ranking.forecasts import Fixtures, Forecast, even_draws
from reva.ranking.methods.games.schedule import net_margins, points_notes, schedule, span_notes
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("spread", takes=HeadToHead)
def spread(
    totals: HeadToHead, *, home: bool = True, activity: bool = True, robust: bool = True, divisions: bool = True
) -> Ratings:
    """Rate by margins, trusting a team's record only as far as its games allow.

    A rating is the margin expected against an average team on neutral ground. This is Massey's least squares with
    ratings shrunk by an amount learned from the data. It gives intervals and predictions. The options apply to real
    games.

    Options:
        home: Fit a home advantage, where the columns say who was at home.
        activity: Shrink a team towards teams that play about as often, and not towards 0. How much they differ
            is learned; in most sports those seldom seen are weaker.
        robust: Count a freak margin as if it were only two deviations from the expected one, and leave out one so far
            off that it looks like a slip.
        divisions: Let groups of teams that seldom meet differ in level.
    """
    notes = points_notes(totals) + span_notes(totals.origin)
    if isinstance(totals, GameTotals):
        fit, posterior, slips = fit_games(totals, home=home, activity=activity, robust=robust, divisions=divisions)
        if len(slips):
            notes.append(_slips_note(totals.origin, slips))
        if home and totals.origin.home.any():
            cause = f"Playing at home was worth {fit.home:.3g} points a game. The ratings are for neutral ground."
            notes.append(Note("home-advantage", cause))
    else:
        fit, posterior = _fit_lists(totals)
    return Ratings(
        fit.ratings,
        posterior=posterior,
        notes=notes,
        info={"home_advantage": fit.home, "noise": fit.noise, "prior_games": fit.ridge, "activity_slope": fit.slope},
        converged=fit.system.converged,
        predictor=_Forecast(posterior, fit.home, totals.origin),
    )


def _slips_note(games: Games, slips: Ints) -> Note:
    widest = slips[np.abs(games.margin[slips]).argmax()]
    game = f"{games.margin[widest]:+g} for {' against '.join(games.items.gather([games.a[widest], games.b[widest]]))}"
    what = f"a margin of {game}" if len(slips) == 1 else f"{len(slips):,} margins, such as {game}"
    return Note(
        "outlier",
        f"Left out as too far off to be trusted: {what} ({games.where(slips)}). To count every game in full, give ",
        Setting("robust", False, of_method=True),
        ".",
        rows=games.rows(slips),
    )


def _fit_lists(totals: HeadToHead) -> tuple[MarginFit, Posterior]:
    """At 2/k each, a list's games are the k - 1 independent differences that its k values hold."""
    assert isinstance(totals, ListTotals)
    graph, fair, none = schedule(totals), totals.discounted(lambda length: 2 / length), np.zeros(totals.size)
    fit = fit_margins(graph, MarginTotals(fair.games, graph.net(net_margins(fair)), none, none, fair.squared_margins()))
    return fit, fit.posterior(weak_modes(graph, fair.games))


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
