"""Solve a large panel with sparse products alone: conjugate gradients for means, belief propagation for variances.

Belief propagation needs no random probes, so the names and order of items change nothing. Each node's message leaves
out an average neighbour in place of the actual one, which makes a sweep two products and stores nothing a score.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.solvers.panel.design import Design, reciprocal
from reva.solvers.panel.model import Posterior, System

_TOLERANCE = 1e-3  # of the residual, in posterior deviations
_MOST_STEPS = 2000


class Iterative:
    """Keeps its messages and its solution from one call to the next, since the variances change little."""

    def __init__(self, design: Design, item_group: Ints, judge_group: Ints) -> None:
        self._item_group, self._judge_group = item_group, judge_group
        self._item_rest = 1 - 1 / design.item_count.clip(1)
        self._judge_rest = 1 - 1 / design.judge_count.clip(1)
        self._evidence = np.zeros((3, design.judges))
        """What the items say of each judge, as a precision: leniency, cross term, batch."""

    def solve(self, system: System, into: Posterior) -> bool:
        """Write the posterior, starting from the effects that it holds. False if the iteration fell short."""
        if not self._evidence.any():
            self._evidence[0] = system.trust * system.design.judge_weight / 2
        self._sweep(system, into)
        covariance = _covariance(system.prior, self._evidence)
        into.effect_variance[:] = covariance[::2]
        self._add_group_levels(system, into)
        return _conjugate_gradients(system, covariance, into.effects)

    def _sweep(self, system: System, into: Posterior) -> None:
        design, scale, share = system.design, system.scale, system.design.share
        leniency, cross, batch = _covariance(system.prior, self._evidence * self._judge_rest)
        blur = leniency + 1 / system.trust
        messages = np.array([scale**2 / blur, scale * cross / blur, batch - cross**2 / blur])
        heard, leak, unknown = (design.weights @ messages.T).T

        def belief(part: Floats | float) -> tuple[Floats, Floats, Floats]:
            """Given that part of its scores: stretch * quality has the variance `prior` before they are heard."""
            stretch, prior = 1 + part * share * leak, system.own + part * share**2 * unknown
            return stretch, prior, 1 / (stretch**2 / prior + part * heard)

        _, prior, into.variance[:] = belief(1.0)
        into.own_known[:] = system.own / prior * heard * into.variance

        stretch, prior, variance = belief(self._item_rest)
        follows = stretch * share / prior * variance
        usual = 1 / system.trust.mean()
        clarity = 1 / (usual + variance)
        on_batch = share**2 / prior - follows**2 / variance
        messages = np.array([clarity, clarity * follows, clarity * follows**2, on_batch])
        sums = (design.weights_by_judge @ messages.T).T
        # The sums are for a judge of usual noise and scale; move them to each judge's own.
        unsure = (design.judge_weight * reciprocal(sums[0]) - usual).clip(0)
        own = (usual + unsure) / (1 / system.trust + scale**2 * unsure)
        self._evidence = np.array([own * sums[0], own * scale * sums[1], own * scale**2 * sums[2] + sums[3]])
        weighed = scale**2 * unsure * design.judge_weight * reciprocal(design.judge_count)
        into.sway[:] = weighed / (1 / system.trust + weighed)

    def _add_group_levels(self, system: System, into: Posterior) -> None:
        """Raising a whole group's items and lowering its judges changes no score. Local messages cannot see that."""
        groups = self._item_group.max() + 1
        items = np.bincount(self._item_group, system.design.item_count > 0, groups).clip(1)
        judges = np.bincount(self._judge_group, system.design.judge_count > 0, groups).clip(1)
        own, batch = system.own / items, system.prior[1] / judges
        level = 1 / (judges / system.prior[0] + 1 / (own + batch))
        # Where the messages leave a judge's leniency unknown, they have counted this already.
        pinned = 1 - into.effect_variance[0] / system.prior[0]
        level *= (np.bincount(self._judge_group, pinned, groups) / judges) ** 2
        into.with_total[:] = into.variance + (level * items)[self._item_group]
        into.variance[:] += level[self._item_group]
        own_share, scored = own / (own + batch), system.design.item_count > 0
        into.own_known[:] -= (level * own_share**2 / system.own)[self._item_group] * scored
        lost = np.array([level, level * (1 - own_share) ** 2])[:, self._judge_group] * (system.design.judge_count > 0)
        into.effect_variance[:] = np.minimum(into.effect_variance + lost, system.prior[:, None])


def _covariance(prior: Floats, evidence: Floats) -> Floats:
    """Invert each judge's 2 x 2 precision."""
    leniency, cross, batch = evidence[0] + 1 / prior[0], evidence[1], evidence[2] + 1 / prior[1]
    return np.asarray(np.array([batch, -cross, leniency]) / (leniency * batch - cross**2))


def _conjugate_gradients(system: System, covariance: Floats, effects: Floats) -> bool:
    residual = system.right_side - system.times(effects)
    direction, last = np.zeros_like(effects), 1.0
    for _ in range(_MOST_STEPS):
        guess = covariance[:2] * residual[0] + covariance[1:] * residual[1]
        size = float(np.vdot(residual, guess))
        if size <= _TOLERANCE**2 * system.design.judges:
            return True
        direction, last = guess + size / last * direction, size
        product = system.times(direction)
        step = size / np.vdot(direction, product)
        effects += step * direction
        residual -= step * product
    return False
