"""Solve small groups exactly, many of about one size at a time."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.models.scores.panel import Panel, reciprocal
from reva.models.scores.system import Moments, System
from reva.numerics.grouping import turns


@dataclass(frozen=True)
class Stack:
    """Groups padded to one shape: a row of `items` and of `judges` a group, with -1 where there is none."""

    items: Ints
    judges: Ints
    weights: Floats

    def _eliminated(self, system: System) -> tuple[Floats, Floats, Floats]:
        """The items' loadings on the batches, how their qualities follow the effects, and the effects' covariance."""
        items, judges, size = self.items, self.judges, self.judges.shape[1]
        batches = self.weights * system.panel.batch_share[items][..., None]
        pull = np.concatenate([-self.weights * system.gain[judges][:, None], batches / system.own], axis=2)
        follows = pull / system.item_precision[items][..., None]
        matrix = -pull.mT @ follows
        matrix[:, size:, size:] += batches.mT @ batches / system.own
        seat = np.arange(size)
        matrix[:, seat, seat] += system.leniency_precision[judges]
        matrix[:, size + seat, size + seat] += 1 / system.prior[1]
        return batches, follows, np.linalg.inv(matrix)

    def add_covariance(self, system: System, into: Floats) -> None:
        """Add the part of the qualities' covariance that comes from not knowing the judges' effects."""
        _, follows, covariance = self._eliminated(system)
        for items, block in zip(self.items, follows @ covariance @ follows.mT, strict=True):
            size = np.count_nonzero(items >= 0)
            into[np.ix_(items[:size], items[:size])] += block[:size, :size]

    def solve(self, system: System, into: Moments, solutions: Floats) -> None:
        """Write the groups' variances, and the `solutions` for two right sides: the system's own, and its balance."""
        items, judges, size = self.items, self.judges, self.judges.shape[1]
        precision = system.item_precision[items]
        batches, follows, covariance = self._eliminated(system)
        sides = np.array([system.right_side, system.balance])[..., judges] * (judges >= 0)
        solved = covariance @ sides.transpose(2, 1, 3, 0).reshape(-1, 2 * size, 2)
        with_effects = follows @ covariance
        variance = 1 / precision + np.vecdot(with_effects, follows)
        with_total = 1 / precision + np.vecdot(with_effects, follows.sum(1, keepdims=True))
        batch_part = np.vecdot(batches @ covariance[:, size:, size:] - 2 * with_effects[..., size:], batches)
        effect_variance = np.diagonal(covariance, axis1=1, axis2=2)
        given_leniency = variance[..., None] - with_effects[..., :size] ** 2 / effect_variance[:, None, :size]
        leverage = (self.weights * given_leniency).sum(1) * (system.gain * system.scale)[judges]

        is_item, is_judge = items >= 0, judges >= 0
        items, judges = items[is_item], judges[is_judge]
        into.variance[items], into.with_total[items] = variance[is_item], with_total[is_item]
        into.own_known[items] = 1 - (variance + batch_part)[is_item] / system.own
        solutions[..., judges] = solved.reshape(-1, 2, size, 2).transpose(3, 1, 0, 2)[..., is_judge]
        into.effect_variance[:, judges] = effect_variance.reshape(-1, 2, size).swapaxes(0, 1)[:, is_judge]
        into.leverage[judges] = leverage[is_judge] * reciprocal(system.panel.judge_count[judges])


def stacks(panel: Panel, item_group: Ints, judge_group: Ints, chosen: Flags) -> list[Stack]:
    """Lay out the chosen groups densely, stacking those of nearly one shape."""
    item_seat, judge_seat = turns(item_group), turns(judge_group)
    item_counts, judge_counts = (np.bincount(group, minlength=len(chosen)) for group in (item_group, judge_group))
    height, width = np.ceil(2 * np.log2(np.maximum([item_counts, judge_counts], 1)))  # in half doublings
    shape = 1000 * height + width
    laid_out = []
    for key in np.unique(shape[chosen]):
        member = chosen & (shape == key)
        layer = np.cumsum(member) - 1
        items, judges = (
            _members(group, seat, member, layer) for group, seat in ((item_group, item_seat), (judge_group, judge_seat))
        )
        weights = np.zeros((*items.shape, judges.shape[1]))
        rows = np.flatnonzero(member[item_group][panel.item])
        item, judge = panel.item[rows], panel.judge[rows]
        cells = layer[item_group[item]], item_seat[item], judge_seat[judge]
        np.add.at(weights, cells, 1.0 if panel.weight is None else panel.weight[rows])
        laid_out.append(Stack(items, judges, weights))
    return laid_out


def _members(group: Ints, seat: Ints, chosen: Flags, layer: Ints) -> Ints:
    inside = np.flatnonzero(chosen[group])
    members = np.full((chosen.sum(), seat[inside].max(initial=0) + 1), -1)
    members[layer[group[inside]], seat[inside]] = inside
    return members
