"""Solve a large panel with sparse products alone: conjugate gradients for means, belief propagation for variances.

Belief propagation needs no random probes, so the names and order of items change nothing. Each node's message leaves
out an average neighbour in place of the actual one, which makes a sweep two products and stores nothing a score.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.models.scores.panel import Panel, reciprocal
from reva.models.scores.system import Moments, System
from reva.numerics.conjugate_gradients import conjugate_gradients

_TOLERANCE = 5e-3  # of the residual, in posterior deviations
_MOST_STEPS = 2000


class Iterative:
    """Keeps its messages and its solution from one call to the next, since the variances change little."""

    def __init__(self, panel: Panel, item_group: Ints, judge_group: Ints) -> None:
        self._item_group, self._judge_group = item_group, judge_group
        self._item_rest = 1 - 1 / panel.item_count.clip(1)
        self._judge_rest = 1 - 1 / panel.judge_count.clip(1)
        self._evidence = np.zeros((3, panel.judges))
        """What the items say of each judge, as a precision: leniency, cross term, batch."""

    def solve(self, system: System, into: Moments) -> bool:
        """Write the moments, starting from the effects that it holds. False if the iteration fell short."""
        if not self._evidence.any():
            self._evidence[0] = system.precision * system.panel.judge_weight / 2
        self._sweep(system, into)
        covariance = _covariance(system.prior, self._evidence)
        into.effect_variance[:] = covariance[::2]
        self._add_group_levels(system, into)
        if system.panel.closedness > 0.001:
            _allow_for_rooms(system, into)
        return _improve(system, covariance, into.effects)

    def _sweep(self, system: System, into: Moments) -> None:
        panel, scale, share = system.panel, system.scale, system.panel.batch_share
        leniency, cross, batch = _covariance(system.prior, self._evidence * self._judge_rest)
        blur = leniency + 1 / system.precision
        messages = np.array([scale**2 / blur, scale * cross / blur, batch - cross**2 / blur])
        heard, leak, unknown = (panel.weights @ messages.T).T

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
        seen, *sums = (panel.weights_by_judge @ messages.T).T
        # A judge who dominates her items must leave out her own part in them, not an average one.
        seen = scale**2 * seen * reciprocal(panel.judge_count)
        unsure = seen / (1 - seen / blur).clip(1e-3)
        clarity = 1 / (1 / system.precision + unsure)
        on_batch = clarity * scale**2 * sums[1] + sums[2]
        self._evidence = np.array([clarity * panel.judge_weight, clarity * scale * sums[0], on_batch])
        into.leverage[:] = unsure * clarity

    def _add_group_levels(self, system: System, into: Moments) -> None:
        """Raising a whole group's items and lowering its judges changes no score. Local messages cannot see that."""
        groups = self._item_group.max() + 1
        items = np.bincount(self._item_group, system.panel.item_count > 0, groups).clip(1)
        judges = np.bincount(self._judge_group, system.panel.judge_count > 0, groups).clip(1)
        own, batch = system.own / items, system.prior[1] / judges * system.panel.size / system.panel.items
        level = 1 / (judges / system.prior[0] + 1 / (own + batch))
        # Where the messages leave a judge's leniency unknown, they have counted this already.
        pinned = 1 - into.effect_variance[0] / system.prior[0]
        level *= (np.bincount(self._judge_group, pinned, groups) / judges) ** 2
        into.with_total[:] = into.variance + (level * items)[self._item_group]
        into.variance[:] += level[self._item_group]
        own_share, scored = own / (own + batch), system.panel.item_count > 0
        into.own_known[:] -= (level * own_share**2 / system.own)[self._item_group] * scored
        lost = np.array([level, level * (1 - own_share) ** 2])[:, self._judge_group] * (system.panel.judge_count > 0)
        into.effect_variance[:] = np.minimum(into.effect_variance + lost, system.prior[:, None])


def _allow_for_rooms(system: System, into: Moments) -> None:
    """Judges who keep meeting echo one another, which messages mistake for fresh evidence.

    A closed room has a closed form: its judges' differences show their leniency alone, and their average is confounded
    with the room's strength. Blending that in by closedness gets the first two spectral moments right.
    """
    panel, scale = system.panel, system.scale
    closed, to_prior = panel.judge_closedness.clip(0, 1), 1 / (system.own * system.item_precision)
    part, heard = (panel.weights_by_judge @ np.array([panel.share, to_prior]).T).T
    part = part * reciprocal(panel.judge_count)
    lift = scale * np.sqrt(reciprocal(part))
    together = _covariance(system.prior, system.precision * heard * np.array([np.ones_like(scale), lift, lift**2]))
    apart = np.array([1 / system.leniency_precision, np.full_like(scale, system.prior[1])])
    into.effect_variance[:] += closed * (part * together[::2] + (1 - part) * apart - into.effect_variance)

    messages = np.array([closed, together[0] / scale**2, together[1] / scale, together[2]])
    closed, *sums = (panel.weights @ messages.T).T * panel.share
    leniency, cross, batch = np.array(sums) * [panel.share, panel.batch_share, panel.share > 0]
    alone, rest = 1 / system.item_precision, 1 - to_prior
    variance = alone + rest**2 * leniency - 2 * rest * to_prior * cross + to_prior**2 * batch
    own_known = 1 - (alone + rest**2 * (leniency + 2 * cross + batch)) / system.own
    into.variance[:] += closed * (variance - into.variance)
    into.own_known[:] += closed * (own_known - into.own_known)


def _covariance(prior: Floats, evidence: Floats) -> Floats:
    """Invert each judge's 2 x 2 precision."""
    leniency, cross, batch = evidence[0] + 1 / prior[0], evidence[1], evidence[2] + 1 / prior[1]
    return np.asarray(np.array([batch, -cross, leniency]) / (leniency * batch - cross**2))


def _improve(system: System, covariance: Floats, effects: Floats) -> bool:
    """Improve balanced `effects` in place, by steps that keep the balance. `covariance` is the preconditioner."""
    response = covariance[1:] * system.balance[1]
    response /= np.vdot(response, system.balance) or 1
    effects[:], converged = conjugate_gradients(
        system.times,
        system.right_side,
        lambda residual: covariance[:2] * residual[0] + covariance[1:] * residual[1],
        start=effects,
        project=lambda residual: residual - system.balance * np.vdot(response, residual),
        absolute=_TOLERANCE * system.panel.judges**0.5,
        limit=_MOST_STEPS,
    )
    return converged
