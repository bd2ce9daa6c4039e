"""Solve a large panel with sparse products alone: conjugate gradients for means, belief propagation for variances.

Belief propagation needs no random probes, so the names and order of items change nothing. Each node's message leaves
out an average neighbour in place of the actual one, which makes a sweep two products and stores nothing a score.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.models.scores.design import Design, reciprocal
from reva.models.scores.model import Posterior, System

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
        if system.design.closedness > 0.001:
            _allow_for_rooms(system, into)
        return _conjugate_gradients(system, covariance, into.effects)

    def _sweep(self, system: System, into: Posterior) -> None:
        design, scale, share = system.design, system.scale, system.design.batch_share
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
        on_batch = share**2 / prior - follows**2 / variance
        messages = np.array([into.variance, follows, follows**2, on_batch])
        seen, *sums = (design.weights_by_judge @ messages.T).T
        # A judge who dominates her items must leave out her own part in them, not an average one.
        seen = scale**2 * seen * reciprocal(design.judge_count)
        unsure = seen / (1 - seen / blur).clip(1e-3)
        clarity = 1 / (1 / system.trust + unsure)
        on_batch = clarity * scale**2 * sums[1] + sums[2]
        self._evidence = np.array([clarity * design.judge_weight, clarity * scale * sums[0], on_batch])
        into.sway[:] = unsure * clarity

    def _add_group_levels(self, system: System, into: Posterior) -> None:
        """Raising a whole group's items and lowering its judges changes no score. Local messages cannot see that."""
        groups = self._item_group.max() + 1
        items = np.bincount(self._item_group, system.design.item_count > 0, groups).clip(1)
        judges = np.bincount(self._judge_group, system.design.judge_count > 0, groups).clip(1)
        own, batch = system.own / items, system.prior[1] / judges * system.design.size / system.design.items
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


def _allow_for_rooms(system: System, into: Posterior) -> None:
    """Judges who keep meeting echo one another, which messages mistake for fresh evidence.

    A closed room has a closed form: its judges' differences show their leniency alone, and their average is confounded
    with the room's strength. Blending that in by closedness gets the design's first two spectral moments right.
    """
    design, scale = system.design, system.scale
    closed, to_prior = design.judge_closedness.clip(0, 1), 1 / (system.own * system.item_precision)
    part, heard = (design.weights_by_judge @ np.array([design.share, to_prior]).T).T
    part = part * reciprocal(design.judge_count)
    lift = scale * np.sqrt(reciprocal(part))
    together = _covariance(system.prior, system.trust * heard * np.array([np.ones_like(scale), lift, lift**2]))
    apart = np.array([1 / system.judge_precision, np.full_like(scale, system.prior[1])])
    into.effect_variance[:] += closed * (part * together[::2] + (1 - part) * apart - into.effect_variance)

    messages = np.array([closed, together[0] / scale**2, together[1] / scale, together[2]])
    closed, *sums = (design.weights @ messages.T).T * design.share
    leniency, cross, batch = np.array(sums) * [design.share, design.batch_share, design.share > 0]
    alone, rest = 1 / system.item_precision, 1 - to_prior
    variance = alone + rest**2 * leniency - 2 * rest * to_prior * cross + to_prior**2 * batch
    own_known = 1 - (alone + rest**2 * (leniency + 2 * cross + batch)) / system.own
    into.variance[:] += closed * (variance - into.variance)
    into.own_known[:] += closed * (own_known - into.own_known)


def _covariance(prior: Floats, evidence: Floats) -> Floats:
    """Invert each judge's 2 x 2 precision."""
    leniency, cross, batch = evidence[0] + 1 / prior[0], evidence[1], evidence[2] + 1 / prior[1]
    return np.asarray(np.array([batch, -cross, leniency]) / (leniency * batch - cross**2))


def _conjugate_gradients(system: System, covariance: Floats, effects: Floats) -> bool:
    """Improve balanced `effects` in place, by steps that keep the balance. `covariance` is the preconditioner."""
    response = covariance[1:] * system.balance[1]
    response /= np.vdot(response, system.balance) or 1
    residual = system.right_side - system.times(effects)
    direction, last = np.zeros_like(effects), 1.0
    for _ in range(_MOST_STEPS):
        residual -= system.balance * np.vdot(response, residual)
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
