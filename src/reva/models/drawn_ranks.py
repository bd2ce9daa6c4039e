"""Rank ranges and chances of a top place, counted over draws of the ratings."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.numerics.grouping import group_means


class DrawnRanks:
    """`draws` has a row a draw. Items with one label in `twins` are alike, and share their results exactly."""

    def __init__(self, draws: Floats, twins: Ints) -> None:
        count, size = draws.shape
        self._twins, self._order = twins, np.argsort(-draws, axis=1)
        self._ranks = np.empty((size, count), dtype=np.int32)
        self._ranks[self._order, np.arange(count)[:, None]] = np.arange(1, size + 1)

    def rank_range(self) -> tuple[Ints, Ints]:
        """The 5th and 95th percentiles of each rank."""
        tail = len(self._order) // 20
        low, high = np.sort(self._ranks, axis=1)[:, [tail, -1 - tail]].T
        low, high = (np.rint(group_means(end, self._twins)).astype(np.int64) for end in (low, high))
        return low, high

    def chance(self, top: int) -> Floats:
        """The chance that each item is among the best `top`."""
        wins = np.bincount(self._order[:, :top].ravel(), minlength=len(self._twins))
        return group_means(wins / len(self._order), self._twins)
