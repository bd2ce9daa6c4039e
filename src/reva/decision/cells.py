"""Whether quotas can be met, as a small integer program. A cell is the entries that share a group in every column."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.decision.limits import Limits


class Cells:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.groups, self.cell, self.size = np.unique(limits.group, axis=1, return_inverse=True, return_counts=True)

    def count(self, entries: Ints) -> Ints:
        return np.bincount(self.cell[entries], minlength=len(self.size))

    def can_complete(self, taken: Ints, places: int) -> bool:
        """Whether some `places` winners keep the quotas, with at least so many from each cell."""
        counts = np.bincount(self.groups.ravel(), np.tile(taken, len(self.groups)), len(self.limits.least))
        needed = np.bincount(self.limits.column, np.maximum(counts, self.limits.least)).max()
        if needed > places or (counts > self.limits.most).any():
            return False
        return self._solve(0, taken, places, places) is not None

    def sizes(self) -> tuple[int, ...]:
        """The fewest and the most winners that keep the quotas, or nothing if no number does."""
        ends = [self._solve(sign, 0, 0, self.limits.places) for sign in (1, -1)]
        return tuple(int(end.sum()) for end in ends if end is not None)

    def nearest(self, fewest: int, most: int) -> Ints:
        """Each group's winners in an outcome of this size that misses the quotas by the fewest places."""
        counts = self._solve(0, 0, fewest, most, may_miss=True)
        assert counts is not None
        return np.bincount(self.groups.ravel(), np.tile(counts, len(self.groups)), len(self.limits.least)).astype(int)

    def _solve(self, worth: int, taken: Ints | int, fewest: int, most: int, may_miss: bool = False) -> Floats | None:
        """The winners from each cell. Two further variables for each group are what it lacks and what it has over."""
        from scipy import sparse
        from scipy.optimize import Bounds, LinearConstraint, milp

        cells, groups = len(self.size), len(self.limits.least)
        places = (self.groups.ravel(), np.tile(np.arange(cells), len(self.groups)))
        members = sparse.coo_array((np.ones(self.groups.size), places), shape=(groups, cells))
        misses = sparse.eye_array(groups)
        matrix = sparse.block_array([[members, misses, -misses], [np.ones((1, cells)), None, None]])
        found = milp(
            np.r_[np.full(cells, worth), np.ones(2 * groups)],
            integrality=np.ones(cells + 2 * groups),
            bounds=Bounds(
                np.r_[np.broadcast_to(taken, cells), np.zeros(2 * groups)],
                np.r_[self.size, np.full(2 * groups, np.inf if may_miss else 0)],
            ),
            constraints=LinearConstraint(matrix, np.r_[self.limits.least, fewest], np.r_[self.limits.most, most]),
            options={"mip_rel_gap": 0},
        )
        return np.rint(found.x[:cells]) if found.success else None
