"""How strongly the judges who scored both items of a pair prefer one of them."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.numerics.jit import compiled
from reva.numerics.locking import pair_index
from reva.numerics.whole import FULL_SCALE
from reva.progress import task

_ITEMS_A_CALL = 64


def majority_strengths(item: Ints, judge: Ints, score: Floats, size: int, constant: float) -> Ints:
    """(wins - losses) / (wins + losses + ties + constant) for every pair, in the form that `lock_pairs` takes."""
    by_judge = np.lexsort((item, judge))
    item, judge, score = item[by_judge].astype(np.uint32), judge[by_judge], score[by_judge].astype(np.float64)
    judge_end = np.cumsum(np.bincount(judge))[judge]
    by_item = np.argsort(item)
    item_start = np.searchsorted(item[by_item], np.arange(size + 1))
    strengths = np.zeros(size * (size - 1) // 2, np.int32)
    with task("Counting majorities", size) as advance:
        for start in range(0, size, _ITEMS_A_CALL):
            stop = min(start + _ITEMS_A_CALL, size)
            _tally(start, stop, item, score, judge_end, by_item, item_start, float(constant), strengths)
            advance(stop - start)
    return strengths


@compiled
def _tally(
    start: int,
    stop: int,
    item: Ints,
    score: Floats,
    judge_end: Ints,
    by_item: Ints,
    item_start: Ints,
    constant: float,
    strengths: Ints,
) -> None:
    size = len(item_start) - 1
    net, met = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for first in range(start, stop):
        for review in by_item[item_start[first] : item_start[first + 1]]:
            own = score[review]
            for later in range(review + 1, judge_end[review]):
                net[item[later]] += int(own > score[later]) - int(own < score[later])
                met[item[later]] += 1
        for second in range(first + 1, size):
            if net[second]:
                share = net[second] / (met[second] + constant)
                strengths[pair_index(first, second, size)] = round(share * FULL_SCALE)
            net[second] = met[second] = 0
