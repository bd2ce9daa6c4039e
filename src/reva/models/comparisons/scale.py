"""How far off the strengths may be, where items mostly met their like.

Pairing by results makes every vote close, however spread the strengths are, so the votes say little of that spread.
Laplace's approximation then makes it too small and too certain. That is the safe side for ranks, but not for a rating's
interval. So here wider spreads are averaged over, with expectation propagation (Minka 2001) at each.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats
from reva.models.comparisons.outcomes import log_likelihood
from reva.models.comparisons.shrinkage import MEAN_DEVIATION
from reva.models.comparisons.votes import Schedule, Votes
from reva.numerics.laplacian import Laplacian

_ALIKE = 0.2  # The correlation of opponents' strengths, which random pairs put just under 0.
_MOST_VOTES = 30_000  # This takes several times as long as the fit itself.
_MANY_ITEMS = 200  # Past this many, the repeated dense inverses cost too much.
_STEP = 0.35  # In the log of the strengths' deviation,
_MOST_STEPS = 14
_NEGLIGIBLE = 3.0  # until the log posterior has fallen this far.
_SWEEPS = 3
_POINTS, _MASSES = np.polynomial.hermite_e.hermegauss(12)


def is_scale_in_doubt(votes: Votes, strengths: Floats) -> bool:
    if len(votes.a) > _MOST_VOTES:
        return False
    first, second = strengths.take(votes.a), strengths.take(votes.b)
    return bool(2 * votes.games @ (first * second) > _ALIKE * votes.games @ (first**2 + second**2))


def squared_errors(
    schedule: Schedule, strengths: Floats, ridge: float, slope: Floats, log_odds: Floats, tie_odds: float
) -> Floats:
    """The expected square of the error in `strengths`, which were fitted with this `ridge`, and average 0.

    Each vote has these `log_odds` at those strengths, and they rise by `slope` with its first item's lead.
    """
    belief = _Propagation(schedule, slope, log_odds - slope * schedule.leads(strengths), tie_odds)
    rises, means, variances = [], [], []
    for step in range(_MOST_STEPS):
        deviation = ridge**-0.5 * np.exp(_STEP * step)
        mean, variance = belief.settle(deviation**-2)
        # The slope of the log posterior in the log of the deviation.
        rises.append((mean @ mean + variance.sum()) / deviation**2 - len(mean) + 1 - deviation / MEAN_DEVIATION)
        means.append(mean)
        variances.append(variance - deviation**2 / len(mean))  # Less the error that all share.
        if step and _STEP * np.minimum(rises, 0).sum() < -2 * _NEGLIGIBLE:
            break
    # Many votes make the peak narrower than a step, so all is interpolated between the steps.
    fine = np.linspace(0, step, 20 * step + 1)
    between = (1 - np.abs(fine[:, None] - np.arange(step + 1))).clip(0)
    log_posterior = np.cumsum(between @ rises) * _STEP / 20
    chances = np.exp(log_posterior - log_posterior.max())
    return np.asarray(np.average((between @ means - strengths) ** 2 + between @ variances, 0, chances))


class _Propagation:
    """Each vote is replaced by the normal curve in its two items' gap that has the same effect on mean and variance."""

    def __init__(self, schedule: Schedule, slope: Floats, offset: Floats, tie_odds: float) -> None:
        self._schedule, self._slope, self._offset, self._tie_odds = schedule, slope, offset, tie_odds
        self._precision, self._pull = slope**2 / 8, slope * (schedule.votes.result - 0.5) / 2

    def settle(self, ridge: float) -> tuple[Floats, Floats]:
        """The strengths' means and variances."""
        schedule, votes = self._schedule, self._schedule.votes
        share = votes.games.clip(max=1)  # A weight is so many votes, of which one is revised for all.
        for _ in range(_SWEEPS):
            system, mean = self._solved(ridge)
            variance = (system.leverages() / system.weights)[schedule.edge]
            others = (1 / variance - share * self._precision).clip(ridge / 2)
            expected = (schedule.leads(mean) / variance - share * self._pull) / others
            leads = expected + _POINTS[:, None] / np.sqrt(others)
            fit = log_likelihood(self._slope * leads + self._offset, np.ones(1), votes.result, self._tie_odds)
            masses = _MASSES[:, None] * np.exp(fit - fit.max(axis=0))
            lead = np.average(leads, 0, masses)
            spread = np.average((leads - lead) ** 2, 0, masses)
            self._precision = (1 / spread - others).clip(1e-9, self._slope**2 + 1e-9)
            self._pull = lead * (others + self._precision) - expected * others
        system, mean = self._solved(ridge)
        return mean, system.variances()

    def _solved(self, ridge: float) -> tuple[Laplacian, Floats]:
        schedule, votes = self._schedule, self._schedule.votes
        weights, pull = schedule.by_edge(votes.games * self._precision).clip(1e-9), votes.games * self._pull
        system = Laplacian(schedule.graph, weights, ridge, iterate=votes.size > _MANY_ITEMS)
        return system, system.solve(schedule.net(pull), 1e-4)
