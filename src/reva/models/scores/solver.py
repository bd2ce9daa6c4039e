"""Choose, for each group of linked items, between the exact and the iterative solver."""

from __future__ import annotations

from typing import Literal

import numpy as np

from reva.arrays import Floats, Ints
from reva.models.scores.exact import stacks
from reva.models.scores.iterative import Iterative
from reva.models.scores.panel import Panel
from reva.models.scores.system import Moments, System

Choice = Literal["auto", "exact", "iterative"]

# The work of an exact solve, counted as judges squared times (items + judges).
_TRIFLING_WORK = 2.5e5
_SMALL_WORK = 2.5e6
_AFFORDABLE_WORK = 1e8


class Solver:
    """Exact where a group is small, and for rooms while affordable, since their short loops blur the messages."""

    def __init__(self, panel: Panel, groups: Ints | None, choice: Choice) -> None:
        item_group, judge_group = np.zeros(panel.items, dtype=np.int32), np.zeros(panel.judges, dtype=np.int32)
        if groups is not None and groups.any() and panel.judges**2 * (panel.items + panel.judges) > _TRIFLING_WORK:
            judge_group[panel.judge] = groups[panel.item]
            item_group[:] = groups
        items = np.bincount(item_group)
        judges = np.bincount(judge_group, minlength=len(items)).astype(float)
        work = judges**2 * (items + judges)
        exact = (work <= _SMALL_WORK) | (panel.closedness > 0.1 and work.sum() <= _AFFORDABLE_WORK)
        if choice != "auto":
            exact[:] = choice == "exact"
        self.exact = bool(exact.all())
        self.converged = True
        self.item_group = item_group if groups is None else groups
        self.moments = Moments.blank(panel.items, panel.judges)
        self._stacks = stacks(panel, item_group, judge_group, exact)
        self._iterative = None if self.exact else Iterative(panel, item_group, judge_group)

    def solve(self, system: System) -> None:
        """Bring `moments` up to date."""
        if self._iterative:
            self.converged = self._iterative.solve(system, self.moments)
        solutions = np.zeros((2, *system.right_side.shape))
        for stack in self._stacks:
            stack.solve(system, self.moments, solutions)
        if self.exact:
            free, response = solutions
            multiplier = np.vdot(system.balance, free) / (np.vdot(system.balance, response) or 1)
            self.moments.effects[:] = free - multiplier * response

    def covariance(self, system: System) -> Floats:
        """Of the items' qualities. It is dense, and needs every group to be solved exactly."""
        covariance = np.diag(1 / system.item_precision)
        for stack in self._stacks:
            stack.add_covariance(system, covariance)
        return covariance
