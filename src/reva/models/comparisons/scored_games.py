"""Fit the margins of real games, so that neither a freak result nor a slip of the keyboard moves the ratings much."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.core.game_totals import GameTotals
from reva.core.games import Games
from reva.models.comparisons.margins import MarginFit, MarginTotals, fit_margins
from reva.models.posterior import Posterior
from reva.numerics.graph import Graph, group_means
from reva.numerics.weak_modes import weak_modes

_HUBER = 2.0  # Deviations of surprise. Huber's (1964) loss at this point keeps 99% of the precision on normal margins.
_SLIP = 6.0  # Deviations that a normal margin passes once in 500 million games.
_FEW_GAMES = 20  # A deviation learned from few games is itself unsure, which widens that limit as in Student's t.
_MEDIAN_SIZE = 0.6745  # Of a normal deviate.


class GamesFit(NamedTuple):
    """`slips` are the games that were left out."""

    fit: MarginFit
    posterior: Posterior
    slips: Ints


def fit_games(totals: GameTotals, *, home: bool, activity: bool, robust: bool, divisions: bool) -> GamesFit:
    """A slip inflates the noise that it is measured by, so suspects are judged by a fit without them (Hadi 1992)."""
    games, graph = totals.origin, Graph(totals.first, totals.second, totals.groups())
    ground, modes = games.home * float(home), weak_modes(graph, totals.games / games.weight_unit)

    def without(slips: Flags) -> MarginFit:
        fit = fit_margins(graph, _summed(totals, graph, ground, activity, ~slips))
        if divisions and modes.vectors.size:
            fit.add_divisions(modes)
        return fit

    slips = np.zeros(len(games), dtype=bool)
    fit = without(slips)
    if robust:
        if (suspects := _suspects(games, _surprise(games, ground, fit))).any():
            trial = without(suspects)
            at, rest = np.flatnonzero(suspects), games.weight[~suspects].sum() / games.weight_unit
            variance = trial.noise**2 + trial.posterior(modes).gap_variance(games.a[at], games.b[at])
            slips[at] = _surprise(games, ground, trial)[at] ** 2 * rest > _SLIP**2 * variance * (rest + _FEW_GAMES)
            if slips.any():
                fit = trial if np.array_equal(slips, suspects) else without(slips)
        fit.discount(partial(_excess, games, ground, games.weight * ~slips / games.weight_unit))
    return GamesFit(fit, fit.posterior(modes), np.flatnonzero(slips))


def _summed(totals: GameTotals, graph: Graph, ground: Floats, activity: bool, kept: Flags) -> MarginTotals:
    unit, margin, ground = totals.origin.weight_unit, totals.origin.margin * kept, ground * kept
    weight, games = totals.origin.weight / unit, totals.games / unit
    played = np.log1p(graph.sums(games, games)) * activity
    return MarginTotals(
        games=games if kept.all() else totals.total(kept, kept)[0] / unit,
        margin=graph.net(totals.net(margin) / unit),
        home=graph.net(totals.net(ground) / unit),
        trait=(played - group_means(played, graph.group)).round(12),
        margin_squared=float(weight @ margin**2),
        home_squared=float(weight @ ground**2),
        home_by_margin=float(weight @ (ground * margin)),
    )


def _surprise(games: Games, ground: Floats, fit: MarginFit) -> Floats:
    return games.margin - fit.ratings.take(games.a) + fit.ratings.take(games.b) - fit.home * ground


def _suspects(games: Games, surprise: Floats) -> Flags:
    """Games far from the fit. A team with one or two games can explain any margin, so there the margin itself tells."""
    counts, margin = games.counts(), games.margin
    suspects = _is_far(surprise, games.weight)
    if counts.min() <= 2:
        suspects |= _is_far(margin, games.weight * (margin != 0)) & (np.minimum(counts[games.a], counts[games.b]) <= 2)
    return suspects


def _is_far(values: Floats, weight: Floats) -> Flags:
    if not weight.any():
        return np.zeros(len(values), dtype=bool)
    size = np.abs(values)
    median = np.quantile(size, 0.5, weights=weight if np.ptp(weight) else None, method="inverted_cdf")
    return np.asarray((size > _SLIP * median / _MEDIAN_SIZE) & (weight > 0))


def _excess(games: Games, ground: Floats, weight: Floats, fit: MarginFit) -> tuple[Floats, float]:
    """What lies beyond Huber's limit, summed by team and for the home side."""
    surprise = _surprise(games, ground, fit)
    far = np.flatnonzero(np.abs(surprise) > _HUBER * fit.noise)
    excess = (surprise[far] - np.copysign(_HUBER * fit.noise, surprise[far])) * weight[far]
    by_team = np.bincount(games.a[far], excess, games.size) - np.bincount(games.b[far], excess, games.size)
    return by_team.astype(float), float(excess @ ground[far])
