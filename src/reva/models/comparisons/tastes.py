"""Votes by judges who keep to their own opinions. See docs/models/aiming.md.

A judge's opinion of an item is its strength, times her reliability, plus her taste. The higher opinion wins but for a
slip. Slips are few, which makes the likelihood a step, and the curvature at its mode a poor guide. So this fit matches
moments instead, by expectation propagation (Minka 2001), with normal noise. Taste and slip have the variance 1.
"""

from __future__ import annotations

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.models.comparisons.judges import RELIABILITIES, Judges
from reva.models.comparisons.shrinkage import MEAN_DEVIATION, ridge_variance
from reva.models.comparisons.votes import Votes
from reva.models.posterior import Posterior
from reva.numerics.normal import normal_below

LOG_ODDS = 1.7 / 2**0.5  # in one unit of noise: a logistic curve is nearly a normal one of deviation 1.7
USUAL_TASTE = 0.95  # its share of the noise, until votes show another
USUAL_TIES = 5  # A judge's rate of ties starts as the panel's, with the weight of so many votes.
_PRIOR_WEIGHT = 2  # of the usual taste and slip, in degrees of freedom
_STEP_SIZE = 0.7
_TOLERANCE = 1e-3  # a round's greatest change in a strength, in units of its error
_WEIGHINGS = range(6, 31, 4)  # the rounds in which judges are weighed
_MOST_ROUNDS = 300


@dataclass(frozen=True)
class TasteFit:
    """In log-odds. `ridge` is the precision of the strengths' prior."""

    posterior: Posterior
    ridge: float
    taste_sd: float
    converged: bool


def is_by_taste(votes: Votes) -> bool:
    """Whether these are plain votes whose clusters are their judges, of whom there are several."""
    if votes.judge is None or votes.cluster is None or votes.weight is not None or votes.covariates is not None:
        return False
    return bool(np.ptp(votes.judge)) and np.array_equal(votes.judge, votes.cluster)


def tie_margin(rate: float) -> float:
    """The gap in opinion below which a judge calls a tie, if she does so at this rate in close pairs."""
    return 1.55 * NormalDist().inv_cdf((1 + rate) / 2)  # Such a pair's gap has about this deviation.


def truncated(lead: Floats | float, margin: Floats | float, tied: Flags | bool) -> tuple[Floats, Floats]:
    """How far a standard normal about `lead` shifts, and what share of its variance goes, once it is known to lie
    beyond the margin or, where `tied`, within it."""
    edge = np.maximum(margin, 0.05 * tied)
    lead = np.minimum(np.maximum(lead, edge * (1 - 2 * tied) - 4), 4 + edge)  # Nothing is a greater surprise than this.
    ends = np.array([edge * (1 - 2 * tied) - lead, np.where(tied, edge - lead, 8.0)])
    below = normal_below(-ends)
    low, high = np.exp(-(ends**2) / 2) / (np.sqrt(2 * np.pi) * np.maximum(below[0] - below[1], 1e-12))
    return low - high, np.minimum(np.maximum((low - high) ** 2 + ends[1] * high - ends[0] * low, 1e-9), 0.99)


def fit_tastes(votes: Votes, judges: Judges, offset: Floats) -> TasteFit:
    """`offset` is what the side adds to each vote's log-odds. The `judges` are weighed along the way."""
    assert votes.judge is not None
    size, judge, tied = votes.size, votes.judge.astype(np.int64), votes.result == 0.5
    keys, cell = np.unique(np.array([votes.a, votes.b]) + size * judge, return_inverse=True)
    cell, (owner, item) = cell.reshape(2, -1), np.divmod(keys, size)
    rates = (np.bincount(judge, tied) + USUAL_TIES * tied.mean()) / (np.bincount(judge) + USUAL_TIES + 1)
    margin = np.array([tie_margin(rate) for rate in rates.tolist()])[judge]
    won = np.where(votes.result < 0.5, -1.0, 1.0)
    sign, head_start = np.array([[1.0], [-1.0]]) * won, won * offset / LOG_ODDS

    # What each vote says of each of its two opinions, as a precision and that times a mean.
    said = np.zeros((2, *cell.shape))
    spread, taste, mean = 1.0, USUAL_TASTE, np.full(size, np.inf)
    for rounds in range(_MOST_ROUNDS):
        of_cell = _sums(cell.ravel(), said.reshape(2, -1), len(keys))
        slope = judges.reliability[owner]
        passed = of_cell * np.array([slope**2, slope]) / (1 + taste * of_cell[0])
        of_item = _sums(item, passed, size) + np.array([[1 / spread], [0]])
        before, mean, variance = mean, of_item[1] / of_item[0], 1 / of_item[0]
        if rounds > _WEIGHINGS[-1] and np.max((mean - before) ** 2 / variance) < _TOLERANCE**2:
            break
        others = of_item[:, item] - passed
        merit, error = others[1] / others[0], 1 / others[0]
        expected, unsure = slope * merit, slope**2 * error + taste
        rest = (np.array([1 / unsure, expected / unsure]) + of_cell)[:, cell] - said
        opinion, own, slip = rest[1] / rest[0], 1 / rest[0], 2 * (1 - taste)
        sd = np.sqrt(own.sum(0) + slip)
        shift, shrinkage = truncated(((sign * opinion).sum(0) + head_start) / sd, margin / sd, tied)
        precision = shrinkage / (sd**2 - own * shrinkage)
        news = np.array([precision, precision * opinion + sign * shift / sd * (1 + precision * own)])
        said += _STEP_SIZE * (news - said)
        if rounds in _WEIGHINGS and judges.can_be_weighed:
            # How her opinions follow what the other judges make of the same items.
            follows = np.array([of_cell[1], of_cell[0] * merit / 2]) * merit / (1 + of_cell[0] * (error + taste))
            gain, cost = _sums(owner, follows, len(judges.reliability))
            judges.weigh(np.outer(gain, RELIABILITIES) - np.outer(cost, RELIABILITIES**2))

        # MacKay's updates. The spread has the prior that `learn_ridge` gives it.
        if rounds > 1:
            weight = 1 / (1 + unsure * of_cell[0])
            surprise = (of_cell[1] - expected * of_cell[0]) * weight
            tastes = _updated(taste, surprise @ surprise, of_cell[0] @ weight, USUAL_TASTE)
            slips = _updated(slip, ((shift / sd) ** 2).sum(), (shrinkage / sd**2).sum(), 2 * (1 - USUAL_TASTE))
            known = float((1 - variance / spread).sum())
            spread = (mean @ mean + spread) / (known + LOG_ODDS * spread**0.5 / MEAN_DEVIATION) / (tastes + slips / 2)
            taste = tastes / (tastes + slips / 2)

    variance = variance + ridge_variance(mean * variance / spread, float((1 - variance / spread).sum()))
    edge = tie_margin(float(tied.mean()) * 0.99) / 2**0.5
    # Where there are ties, the odds of a win against a loss rise faster with the gap.
    steepness = float(np.exp(-(edge**2) / 2) / (2 * normal_below(-edge)))
    unit = LOG_ODDS * steepness
    mean, sd = unit * (mean - mean.mean()), unit * np.sqrt(variance)
    posterior = Posterior.independent(mean, sd, shared_sd=float(np.linalg.norm(sd)) / size, noise=2 * steepness)
    return TasteFit(posterior, 1 / (spread * unit**2), unit * taste**0.5, rounds < _MOST_ROUNDS - 1)


def _sums(group: Ints, rows: Floats, size: int) -> Floats:
    return np.array([np.bincount(group, row, size) for row in rows])


def _updated(variance: float, squares: float, information: float, usual: float) -> float:
    return float((variance**2 * squares + _PRIOR_WEIGHT * usual) / (variance * information + _PRIOR_WEIGHT))
