"""Who scored what, as the matrices and sums that every step of the fit reuses."""

from __future__ import annotations

from typing import Any

import numpy as np

from reva.arrays import Floats, Ints

_DENSE_CELLS = 20_000
_MOST_SORTED = 200_000
_MOST_PAIRS = 5_000_000
_WEIGHT_RANGE = 1e6  # past this a weight decides alone anyway, and the equations would lose their digits


class Panel:
    """Scores in standard units. `weights` and `marks` (weight times score) are items x judges, sparse unless tiny."""

    def __init__(self, item: Ints, judge: Ints, score: Floats, weight: Floats | None, items: int, judges: int) -> None:
        if weight is not None and len(weight):
            weight = (weight / weight.max()).clip(1 / _WEIGHT_RANGE)
            weight /= weight.mean()
        self.item, self.judge, self.weight = item, judge, weight
        self.items, self.judges, self.size = items, judges, len(score)
        self.centre, self.unit, standard = _standardised(score)
        self.tie_chance, self.step = _coarseness(standard)
        marks = standard if weight is None else weight * standard
        self.marks = self._matrix(marks)
        self.marks_by_judge = self.marks.T
        standard *= marks
        self.judge_squares = sums_by(judge, standard, judges)
        del standard, marks
        pattern = self._pattern()
        self.weights = pattern if weight is None else self._matrix(weight)
        self.weights_by_judge = self.weights.T

        each_item, each_judge = np.ones(items), np.ones(judges)
        self.item_count, self.judge_count = pattern @ each_judge, pattern.T @ each_item
        self.item_weight, self.judge_weight = self.weights @ each_judge, self.weights_by_judge @ each_item
        self.judge_total = self.marks_by_judge @ each_item
        self.share = reciprocal(self.item_weight)
        """What one unit of weight counts for in its item's average."""
        self.batch_share = np.sqrt(self.share)
        """Its part in the item's batch term, which so has one variance however many judges there are."""
        self.load = self.judge_count / max(self.size, 1)
        self.judge_closedness = self._closedness(pattern)
        self.closedness = max(float(self.judge_closedness @ self.judge_count) / max(self.size, 1), 0)
        self.judge_seconded = pattern.T @ (self.item_count > 1).astype(float)
        """How many of her items have another score. Only those can tell her habits from the strength of her batch."""
        seconded = float(self.judge_seconded.sum())
        self.overlap = seconded / max(self.size, 1)
        self.in_rooms = float(np.clip(self.judge_closedness @ self.judge_seconded / max(seconded, 1), 0, 1))
        """The `closedness` of those who share items: a judge who meets no one is no sign of a room."""
        self.is_weighted = stated_weights(judge, weight, judges) != 0

    def _matrix(self, values: Floats) -> Any:
        if self.items * self.judges <= _DENSE_CELLS:
            cells = sums_by(self.item * self.judges + self.judge, values, self.items * self.judges)
            return cells.reshape(self.items, self.judges)
        from scipy.sparse import coo_array

        entries = coo_array((values, (self.judge, self.item)), shape=(self.judges, self.items))
        entries.has_canonical_format = True  # spares a sort within each row, which products do not need
        return entries.tocsr().T

    def _pattern(self) -> Any:
        marks, ones = self.marks, np.ones(self.size)
        if isinstance(marks, np.ndarray):
            return self._matrix(ones)
        return type(marks)((ones, marks.indices, marks.indptr), shape=marks.shape)

    def _closedness(self, pattern: Any) -> Floats:
        """How far each judge keeps to the same colleagues: about 0 when dealt at random, 1 in a closed room.

        A panel too large to count its pairs of judges is taken as dealt at random.
        """
        if min(self.size, self.items, self.judges) < 2 or self.item_count @ self.item_count > _MOST_PAIRS:
            return np.zeros(self.judges)
        shared, load = pattern.T @ pattern, self.judge_count
        meetings = shared.sum(1) - load
        # Of her meetings, how many are with a colleague who also scored another of her items, picked at random.
        again = ((shared * shared).sum(1) - load**2 - meetings) * reciprocal((load - 1).clip(0))
        by_chance = (shared @ (load - 1) - load * (load - 1)) / (self.items - 1) * (load > 1)
        return np.asarray(np.where(meetings > 0, (again - by_chance) / (meetings - by_chance + 0.1), load > 0))


def reciprocal(values: Floats | Ints) -> Floats:
    """1 / values, with 0 for 0: an average over nothing counts for nothing."""
    return np.asarray(np.divide(1.0, values, out=np.zeros(values.shape), where=values != 0))


def sums_by(group: Ints, values: Floats, size: int) -> Floats:
    """As `bincount`, which would first copy the codes to 64 bits."""
    sums = np.zeros(size)
    np.add.at(sums, group, values)
    return sums


def stated_weights(judge: Ints, weight: Floats | None, judges: int) -> Ints:
    """1 for each judge whom the user has weighted up, -1 for one weighted down, and 0 for the rest.

    Her weights stand apart from the median judge's by more than twice what one judge's weights vary, so that a
    confidence which goes up and down from score to score is not taken for a verdict on the judge.
    """
    if weight is None or not len(weight):
        return np.zeros(judges, dtype=int)
    logs, count = np.log(weight), np.bincount(judge, minlength=judges)
    usual = sums_by(judge, logs, judges) * reciprocal(count)
    gap = (usual - np.median(usual[count > 0])) * (count > 0)
    within = np.sqrt(np.sum((logs - usual[judge]) ** 2) / max(len(judge) - int(np.count_nonzero(count)), 1))
    return np.asarray(np.sign(gap) * (np.abs(gap) > 2 * within + 1e-9), dtype=int)


def _coarseness(standard: Floats) -> tuple[float, float]:
    """The chance that two scores are equal, and the least step between two. A crowd needs neither."""
    if not 1 < len(standard) <= _MOST_SORTED:
        return 0.0, 0.0
    values, counts = np.unique(standard.round(9), return_counts=True)
    step = float(np.diff(values).min()) if len(values) > 1 else 1.0
    return float(counts @ (counts - 1)) / len(standard) / (len(standard) - 1), min(step, 1.0)


def _standardised(score: Floats) -> tuple[float, float, Floats]:
    """The scores' mean and deviation, and the scores in those terms. With no spread to go by, the unit is 1."""
    if not len(score) or (span := float(np.ptp(score))) <= 1e-13 * abs(score[0]):
        return float(score[0]) if len(score) else 0.0, 1.0, np.zeros(len(score))
    centre = float(score.mean())
    standard = score - centre
    standard /= span  # first, or the squares of a huge or tiny scale would leave the range of a float
    deviation = float(np.sqrt(standard @ standard / len(score)))
    standard /= deviation
    return centre, span * deviation, standard
