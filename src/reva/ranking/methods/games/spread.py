from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reva.arrays import Ints
from reva.core.convert import Data
from reva.core.games import Games
from reva.core.head_to_head import HeadToHead
from reva.core.list_totals import ListTotals
from reva.core.notes import Note, Setting
from reva.models.comparisons.bradley_terry import fit_votes
from reva.models.comparisons.margins import MarginFit, MarginTotals, fit_margins
from reva.models.comparisons.scored_games import fit_games
from reva.models.posterior import Posterior
from reva.numerics.normal import normal_below
from reva.numerics.weak_modes import weak_modes
from reva.ranking.forecasts import Fixtures, Forecast, even_draws
from reva.ranking.methods.games.as_votes import as_votes, one_side_always_won
from reva.ranking.methods.games.schedule import NO_POINTS, net_margins, schedule, span_notes
from reva.ranking.methods.games.vote_notes import control_notes, judge_columns
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("spread", takes=(HeadToHead, Games))
def spread(
    data: HeadToHead | Games,
    *,
    home: bool = True,
    activity: bool = True,
    robust: bool = True,
    divisions: bool = True,
    judges: bool = True,
    clusters: bool = True,
) -> Ratings:
    """Rate by margins, trusting a team's record only as far as its games allow.

    A rating is the margin expected against an average team on neutral ground. This is Massey's least squares with
    ratings shrunk by an amount learned from the data. It gives intervals and predictions. The options apply to real
    games.

    Options:
        home: Fit a home advantage, where the columns say who was at home, or what a judge gives for being shown first.
        activity: Shrink a team towards teams that play about as often, and not towards 0. How much they differ
            is learned; in most sports those seldom seen are weaker.
        robust: Count a freak margin as if it were only two deviations from the expected one, and leave out one so far
            off that it looks like a slip.
        divisions: Let groups of teams that seldom meet differ in level.
        judges: Learn who scores at random or backwards, and who favours a side. A referee of home games is no judge.
        clusters: Let an item do better on some prompts than on others, so that games on one prompt count for less.
    """
    if isinstance(data, HeadToHead):
        return _rated(*_fit_lists(data), 0.0, data.origin)
    at_home = bool(data.home.any())
    side = home and not one_side_always_won(data)
    votes, notes = as_votes(data, side=side, judges=judges and not at_home, clusters=clusters, covariates=True)
    panel = None if votes.judge is None else fit_votes(replace(votes, cluster=None)).judges
    fit, posterior, slips, advantage, coefficients = fit_games(
        votes, data.margin, panel, activity=activity, robust=robust, divisions=divisions
    )
    notes += [*([NO_POINTS] if data.points_a is None else []), *span_notes(data)]
    if len(slips):
        notes.append(_slips_note(data, slips))
    if home and at_home:
        cause = f"Playing at home was worth {advantage:.3g} points a game. The ratings are for neutral ground."
        notes.append(Note("home-advantage", cause))
    elif votes.side is not None:
        cause = f"Being listed first was worth {advantage:.3g} points. The ratings allow for that."
        notes.append(Note("position-bias", cause))
    ratings = _rated(fit, posterior, advantage, data)
    covariates = dict(zip(data.covariates, coefficients.tolist(), strict=True))
    return replace(
        ratings,
        judge_columns=judge_columns(votes, panel),
        notes=notes + control_notes(data, votes, fit.cluster_sd, coefficients, panel),
        info={**ratings.info, "cluster_sd": fit.cluster_sd, "covariates": covariates},
    )


def _rated(fit: MarginFit, posterior: Posterior, advantage: float, past: Data) -> Ratings:
    return Ratings(
        fit.ratings,
        posterior=posterior,
        info={"home_advantage": advantage, "noise": fit.noise, "prior_games": fit.ridge, "activity_slope": fit.slope},
        converged=fit.system.converged,
        predictor=_Forecast(posterior, advantage, past),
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
    graph, fair = schedule(totals), totals.discounted(lambda length: 2 / length)
    margins, squares = graph.net(net_margins(fair))[None], np.array([[fair.squared_margins()]])
    fit = fit_margins(MarginTotals(graph, fair.games, margins, squares, trait=np.zeros(totals.size)))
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
