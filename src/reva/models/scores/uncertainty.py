"""The joint errors of the items' qualities, in standard units."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reva.arrays import Floats
from reva.models.posterior import Posterior
from reva.models.scores.panel import Panel, reciprocal
from reva.models.scores.solver import Solver
from reva.models.scores.system import Moments, Parameters, System

MOST_DENSE = 300  # items
_MOST_PRECISE = 10  # times the median judge: a greater weight gives a judge more say, and the ratings no more certainty
_MOST_LEVELS = 30  # groups: among more, an item's rivals are nearly all in other groups, and err independently of it
_SLIGHT = 0.05  # a joint share of the variance that is not worth the error of drawing ranks


def from_estimates(system: System, parameters: Parameters, moments: Moments, ratios: tuple[float, float]) -> Floats:
    """The variance that each quality gains because the parameters are estimates (Kass and Steffey 1989).

    It is the squared slope of the quality in each parameter, times that parameter's variance. `ratios` are the
    variances of the logarithms of own / noise and of batch / leniency.
    """
    panel, habits, own = system.panel, parameters.habits, system.quality(moments.effects)[1]
    of_noise = habits.noise_variance + _overweight(panel)
    by_judge = [system.gain**2 * habits.scale_variance, system.gain * system.scale * of_noise]
    scales, noises, leniency, batch = (panel.weights @ np.array([*by_judge, *moments.effects]).T).T
    leniency, batch = leniency * panel.share, batch * panel.batch_share
    # Where the two explain one gap between them, their ratio says how it is divided.
    divided = (batch * leniency).clip(0) * reciprocal(batch + leniency)
    from_ratios = (own / (system.item_precision * system.own)) ** 2 * ratios[0] + divided**2 * ratios[1]
    return np.asarray(from_ratios + (own**2 * scales + noises) / system.item_precision**2)


def _overweight(panel: Panel) -> Floats | float:
    """By what share each judge's scores are noisier than the weight that the user gave her says."""
    if not panel.is_weighted.any():
        return 0.0
    weight = panel.judge_weight * reciprocal(panel.judge_count)
    typical = np.quantile(weight[weight > 0], 0.5, method="lower")
    return np.asarray(panel.is_weighted * (weight / typical / _MOST_PRECISE - 1).clip(0))


def joint_errors(system: System, solver: Solver, mean: Floats, extra: Floats) -> Posterior:
    """Errors about the average of all items, with `extra` variance for each. Exact where the items are few."""
    items, moments = system.panel.items, solver.moments
    if solver.exact and 0 < items <= MOST_DENSE:
        return Posterior.from_covariance(mean, centred(solver.covariance(system) + np.diag(extra)))

    # A group's items rise and fall together, and the rest of their errors is taken to be independent.
    group, sizes = solver.item_group, np.bincount(solver.item_group)
    with_level = (moments.with_total - 1 / system.item_precision).clip(0)
    loading = with_level / np.sqrt(np.bincount(group, with_level) + 1e-300)[group]
    own = np.maximum(moments.variance - loading**2, 1 / system.item_precision) + extra
    is_large = sizes > max(items / _MOST_LEVELS, 1)
    own += loading**2 * ~is_large[group]
    factors = loading[:, None] * (group[:, None] == np.flatnonzero(is_large))
    factors -= factors.sum(0) / max(items, 1)  # what all share moves no rank
    joint = np.vecdot(factors, factors)
    if joint.sum() <= _SLIGHT * own.sum():
        return Posterior.independent(mean, np.sqrt(own + joint))
    return Posterior(mean, np.sqrt(own + joint), own, factors)


def centred(covariance: Floats) -> Floats:
    """The covariance of values about their average."""
    covariance = covariance - covariance.mean(0)
    return np.asarray(covariance - covariance.mean(1, keepdims=True))


def in_units(errors: Posterior, mean: Floats, unit: float, shared_sd: float, noise: float) -> Posterior:
    """On the scores' own scale, with an error that all items share."""
    factors = None if errors.factors is None else unit * errors.factors
    sd = np.hypot(unit * errors.sd, shared_sd)
    own = (unit * np.sqrt(errors.own)).clip(1e-150, 1e150) ** 2  # a square has half the range
    return replace(errors, mean=mean, sd=sd, own=own, factors=factors, noise=noise)
