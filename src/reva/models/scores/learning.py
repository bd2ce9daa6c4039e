"""One step towards the variances that best explain the scores (restricted likelihood, with weak priors).

The priors are in standard units, where the scores have variance 1. They steady a tiny panel and fade in a large one.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import exp, log

import numpy as np

from reva.arrays import Floats
from reva.models.scores.design import Design, reciprocal
from reva.models.scores.habits import Sums, improved_habits, usual_habits
from reva.models.scores.model import Parameters, Posterior


@dataclass(frozen=True)
class Prior:
    """A log-normal belief about a variance: its median, and the deviation of its logarithm.

    It lets go of a variance that proves far larger, as the leniency of precise judges may.
    """

    median: float
    doubt: float

    def times(self, factor: float) -> Prior:
        return Prior(self.median * factor, self.doubt)

    def step(self, variance: float, effects: Floats, free: float, stride: float) -> float:
        """A Newton step in the logarithm. At rest, the effects' squares are `free` times their variance."""
        squares, free, excess = float(effects @ effects) / variance, max(free, 0), log(variance / self.median)
        stiffness = 2 / self.doubt**2 / (1 + (max(excess, 0) / (3.5 * self.doubt)) ** 4)
        slope = squares - free - stiffness * excess
        return variance * exp(stride * max(slope / (max(squares, free) + stiffness), -2))


_OWN = Prior(0.35, 1.5)
_NOISE = 0.45
_POPULARITY = 0.15  # where people choose: the rise in quality with the log of the count, give or take as much
_LENIENCY = Prior(0.25, 0.6)  # over the noise variance
# The batch variance over the items' own. Closed rooms often hold tracks or divisions of unequal strength.
_BATCH_IF_MIXED, _BATCH_IN_ROOMS = 0.04, 2.5
# Where judges share no items, batch and leniency fit alike, and the looser prior would take every gap between judges.
_DOUBT_IF_ALONE, _DOUBT_IF_SHARED = 0.5, 1.5


def starting_point(design: Design, covariates: int) -> Parameters:
    batch = _batch_prior(design, _OWN.median).median
    leniency = _LENIENCY.median * _NOISE
    return Parameters(np.zeros(covariates), _OWN.median, batch, leniency, _NOISE, usual_habits(design))


def improved(
    design: Design,
    old: Parameters,
    posterior: Posterior,
    covariates: Floats,
    quality: Floats,
    own: Floats,
    stride: float,
) -> Parameters:
    """`own` is the items' own part of `quality`. A `stride` below 1 shortens the step."""
    items, judges = (int(np.count_nonzero(count)) or 1 for count in (design.item_count, design.judge_count))
    size, (leniency, batch) = max(design.size, 1), posterior.effects
    variances = np.array([old.own, old.leniency, old.batch, old.noise])

    # The overall level is uncertain through all four, and takes its degree of freedom from each in proportion.
    level = variances / [items, judges, judges * items / size, size]
    used = np.array([posterior.own_known.sum(), *(1 - posterior.effect_variance / variances[1:3, None]).sum(1)])
    free = np.append(used, design.size - used.sum()) - level / level.sum()
    level[2] = 0  # the batches are balanced, so they take up none of a change in it
    pull = covariates @ own / old.own + np.append(0, (_POPULARITY - old.trend[1:]) / _POPULARITY**2)
    curvature = np.append(1 / level.sum(), covariates[1:] ** 2 @ posterior.own_known / old.own + _POPULARITY**-2)

    sums, scale = Sums.of(design, quality), old.habits.scale
    offset = design.judge_total - (scale * sums.mean_value + leniency) * design.judge_weight
    misfit = (sums.misfit(scale) + offset**2 * reciprocal(design.judge_weight)) @ (1 / old.habits.noise)
    # One made-up residual, which fades as real ones come in, keeps perfect agreement from meaning no noise at all.
    left = max(free[3], 0)
    noise = (misfit + _NOISE / (1 + min(left, 4000) / 4)) / (left + 1)

    own_variance = _OWN.step(old.own, own, free[0], stride)
    return Parameters(
        trend=old.trend + stride * pull / curvature,
        own=own_variance,
        batch=_batch_prior(design, own_variance).step(old.batch, batch, free[2], stride),
        leniency=_LENIENCY.times(noise).step(old.leniency, leniency - old.habits.offset, free[1], stride),
        noise=old.noise * (noise / old.noise) ** stride,
        habits=improved_habits(design, old, posterior, sums, stride),
    )


def own_doubt(design: Design, posterior: Posterior) -> float:
    """The variance of the logarithm of the items' own variance over the noise: how unsure the shrinkage is."""
    known = posterior.own_known[design.item_count > 0]
    about_noise = (1 - known) @ (1 - known) + design.size - len(known) + 1
    information = known @ known - (known @ (1 - known)) ** 2 / about_noise
    return float(1 / (information / 2 + 1 / _OWN.doubt**2))


def _batch_prior(design: Design, own: float) -> Prior:
    median = _BATCH_IF_MIXED + design.in_rooms * (_BATCH_IN_ROOMS - _BATCH_IF_MIXED)
    return Prior(own * median, _DOUBT_IF_ALONE + design.overlap * (_DOUBT_IF_SHARED - _DOUBT_IF_ALONE))
