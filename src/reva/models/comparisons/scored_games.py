"""Fit the margins of real games, so that neither a freak result nor a slip of the keyboard moves the ratings much."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.models.comparisons.clusters import find_cells
from reva.models.comparisons.judges import Judges
from reva.models.comparisons.margins import MarginFit, MarginTotals, fit_margins
from reva.models.comparisons.votes import Schedule, Votes
from reva.models.posterior import Posterior
from reva.numerics.grouping import group_means
from reva.numerics.weak_modes import weak_modes

_HUBER = 2.0  # Deviations of surprise. Huber's (1964) loss at this point keeps 99% of the precision on normal margins.
_SLIP = 6.0  # Deviations that a normal margin passes once in 500 million games.
_FEW_GAMES = 20  # A deviation learned from few games is itself unsure, which widens that limit as in Student's t.
_MEDIAN_SIZE = 0.6745  # Of a normal deviate.


class GamesFit(NamedTuple):
    """`slips` are the games that were left out. The side's `advantage` and the `coefficients` are in points."""

    fit: MarginFit
    posterior: Posterior
    slips: Ints
    advantage: float
    coefficients: Floats


def fit_games(
    votes: Votes, margin: Floats, judges: Judges | None, *, activity: bool, robust: bool, divisions: bool
) -> GamesFit:
    """A slip inflates the noise that it is measured by, so suspects are judged by a fit without them (Hadi 1992)."""
    games = _Margins.of(votes, margin, judges, activity)
    modes = weak_modes(games.schedule.graph, games.schedule.games())

    def fitted(part: _Margins) -> MarginFit:
        fit = fit_margins(part.totals(), part.cell_ridge)
        if divisions and modes.vectors.size:
            fit.add_divisions(modes)
        return fit

    fit, slips = fitted(games), np.zeros(0, dtype=np.intp)
    if robust and len(suspects := games.suspects(fit)):
        trial = fitted(rest := games.without(suspects))
        belief, count = trial.posterior(modes), rest.weight.sum()
        variance = belief.noise**2 + belief.gap_variance(votes.a[suspects], votes.b[suspects])
        slips = suspects[games.surprise(trial)[suspects] ** 2 * count > _SLIP**2 * variance * (count + _FEW_GAMES)]
        if len(slips):
            games = games.without(slips)
            fit = trial if len(slips) == len(suspects) else fitted(games)
    if votes.cluster is not None:
        residual = games.surprise(fit) / fit.noise * (games.weight > 0)
        if cells := find_cells(replace(votes, weight=games.weight), residual, np.ones(len(margin))):
            games = replace(games, schedule=Schedule(votes, cells.nodes), cell_ridge=cells.ridge)
            fit = fitted(games)
    if robust:
        fit.discount(games.excess)
    sided, units = int(votes.side is not None), votes.covariate_units
    coefficients = fit.effects[sided : sided + len(units)] / units
    return GamesFit(fit, fit.posterior(modes), slips, float(fit.effects[:sided].sum()), coefficients)


@dataclass(frozen=True)
class _Margins:
    """One entry a game. `features` has a row for the side, for each covariate and for the judges' leans, if any."""

    schedule: Schedule
    margin: Floats
    weight: Floats
    features: Floats
    trait: Floats  # One a team.
    cell_ridge: float = 1.0

    @classmethod
    def of(cls, votes: Votes, margin: Floats, judges: Judges | None, activity: bool) -> _Margins:
        schedule, weight, turn = Schedule(votes), votes.games, np.ones(1)
        sides = [] if votes.side is None else [votes.side.astype(float)]
        leans: list[Floats] = []
        if judges is not None:
            reliability = judges.reliability[votes.judge]
            turn, weight = np.where(reliability < 0, -1.0, 1.0), weight * (reliability**2).clip(max=1)
            sides, margin = [turn * side for side in sides], turn * margin
            leans = [side * judges.lean[votes.judge] for side in sides]
        covariates = [] if votes.covariates is None else list(votes.covariates / votes.covariate_units[:, None])
        features = np.array([*sides, *covariates, *leans], dtype=float).reshape(-1, len(margin))
        trait = _activity(schedule) if activity else np.zeros(votes.size)
        return cls(schedule, margin, weight, features, trait)

    def without(self, games: Ints) -> _Margins:
        margin, weight = self.margin.copy(), self.weight.copy()
        margin[games] = weight[games] = 0
        return replace(self, margin=margin, weight=weight)

    def totals(self) -> MarginTotals:
        schedule, rows = self.schedule, [self.margin, *self.features]
        weighted = [self.weight * row for row in rows]
        return MarginTotals(
            schedule.graph,
            games=schedule.by_edge(self.weight),
            by_node=np.array([schedule.net(row) for row in weighted]),
            products=np.array([[row @ other for other in rows] for row in weighted]),
            trait=np.append(self.trait, self.trait[schedule.nodes.owner]),
            links=schedule.links,
        )

    def surprise(self, fit: MarginFit) -> Floats:
        return self.margin - self.schedule.leads(fit.nodes) - fit.effects @ self.features

    def suspects(self, fit: MarginFit) -> Ints:
        """Games far from the fit. A team with one or two games can explain any margin, so there the margin tells."""
        votes, suspects = self.schedule.votes, _is_far(self.surprise(fit), self.weight)
        if (is_new := np.bincount(votes.a, None, votes.size) + np.bincount(votes.b, None, votes.size) <= 2).any():
            suspects |= _is_far(self.margin, self.weight * (self.margin != 0)) & (is_new[votes.a] | is_new[votes.b])
        return np.flatnonzero(suspects)

    def excess(self, fit: MarginFit) -> tuple[Floats, Floats]:
        """What lies beyond Huber's limit, summed by node and by feature."""
        surprise, nodes, size = self.surprise(fit), self.schedule.nodes, len(fit.nodes)
        far = np.flatnonzero(np.abs(surprise) > _HUBER * fit.noise)
        excess = (surprise[far] - np.copysign(_HUBER * fit.noise, surprise[far])) * self.weight[far]
        by_node = np.bincount(nodes.a[far], excess, size) - np.bincount(nodes.b[far], excess, size)
        return by_node.astype(float), self.features[:, far] @ excess


def _activity(schedule: Schedule) -> Floats:
    """How much more often each team plays than those it is linked to, on a log scale."""
    games, graph = schedule.games(), schedule.graph
    played = np.log1p(graph.sums(games, games))
    return (played - group_means(played, graph.group)).round(12)


def _is_far(values: Floats, weight: Floats) -> Flags:
    if not weight.any():
        return np.zeros(len(values), dtype=bool)
    size = np.abs(values)
    median = np.quantile(size, 0.5, weights=weight if np.ptp(weight) else None, method="inverted_cdf")
    return np.asarray((size > _SLIP * median / _MEDIAN_SIZE) & (weight > 0))
