"""Prove an order optimal, or find a better one, with HiGHS.

There is a variable for each pair, 1 if the pair is to be reversed. An order is a choice of reversals that leaves no
cycle of three items. Those triangle constraints are too many to state, so they are added as solutions violate them:
first to the linear relaxation, which is usually enough, then to the integer program (Groetschel, Juenger and Reinelt,
1984, "A cutting plane algorithm for the linear ordering problem").
"""

from __future__ import annotations

import math
import threading

import numpy as np
from highspy import Highs, HighsModelStatus, HighsVarType

from reva.arrays import Flags, Floats, Ints
from reva.numerics.jit import compiled
from reva.numerics.ordering.problem import Budget

_TOLERANCE = 1e-6
_LARGEST_COST = 1e6  # HiGHS loses accuracy above this.
_CUTS_A_PAIR = 3  # In one round. Cuts that are spread out move the bound most.
_MOST_CANDIDATES = 500_000
_MOST_ITEMS, _CONTRADICTED_IN_A_SECOND = 500, 700
_SOLVER_TURN = threading.Lock()  # highspy allows one background solve in a process.


def is_worth_trying(net: Ints, seconds: float) -> bool:
    """Whether a proof has a chance. Its time grows as about the square of the pairs that the order contradicts."""
    contradicted = int(np.count_nonzero(np.triu(net) < 0))
    return len(net) <= _MOST_ITEMS and contradicted <= _CONTRADICTED_IN_A_SECOND * math.sqrt(seconds)


def prove(net: Ints, budget: Budget) -> tuple[Ints, int]:
    """The best order found for an antisymmetric matrix, and the most that any order gains on the one it stands in."""
    program = _Program(net, budget)
    while program.bound > 0 and program.solve():
        if program.bound == 0 or program.add_violated_triangles():
            continue
        if program.is_integral:
            return program.order(), program.gain()
        program.require_integers()
    return np.arange(len(net)), program.bound


class _Program:
    def __init__(self, net: Ints, budget: Budget) -> None:
        self._net, self._budget = net, budget
        self._pairs = np.triu_indices(len(net), 1)
        self._costs = net[self._pairs]
        self._scale = max(1.0, np.abs(self._costs).max() / _LARGEST_COST)
        self._columns = np.arange(len(self._costs), dtype=np.int32)
        self._column_of = np.zeros(net.shape, np.int32)
        self._column_of[self._pairs] = self._columns
        self._reversed: Floats = np.zeros(net.shape)
        self._integer = False
        self._relaxed_gain = math.inf
        self._reduced_costs: Floats = np.zeros(len(self._costs))
        self._slack: Ints = np.zeros(0, np.int64)
        self.bound = -int(self._costs[self._costs < 0].sum())

        self._highs = highs = Highs()  # type: ignore[no-untyped-call]
        highs.silent()
        highs.setOptionValue("presolve", "off")  # It would discard the basis between rounds.
        highs.setOptionValue("mip_rel_gap", 0.0)
        highs.setOptionValue("mip_abs_gap", 0.9 / self._scale)
        highs.HandleUserInterrupt = True
        count = len(self._columns)
        highs.addVars(count, np.zeros(count), np.ones(count))
        highs.changeColsCost(count, self._columns, self._costs / self._scale)

    def solve(self) -> bool:
        """Solve with the constraints so far and tighten `bound`. False if the time ran out."""
        highs = self._highs
        if self._integer:
            highs.setSolution(len(self._columns), self._columns, np.zeros(len(self._columns)))
        with _SOLVER_TURN:
            if not (seconds := self._budget.left):
                return False
            # The simplex solver's limit counts all runs so far; the integer solver's counts this one.
            highs.setOptionValue("time_limit", seconds + (0 if self._integer else highs.getRunTime()))
            _run_interruptibly(highs)
        solved = highs.getModelStatus() == HighsModelStatus.kOptimal
        if self._integer and highs.getModelStatus() in (HighsModelStatus.kOptimal, HighsModelStatus.kTimeLimit):
            self._tighten(-highs.getInfo().mip_dual_bound * self._scale)
        if not solved:
            return False
        solution = highs.getSolution()
        self._reversed[self._pairs] = solution.col_value
        if not self._integer:
            gain = -highs.getObjectiveValue() * self._scale
            self._tighten(gain)
            self._reduced_costs = np.array(solution.col_dual) * self._scale
            # Dropping slack rows keeps the program small. Doing so only after progress rules out cycling.
            activity = np.array(solution.row_value)
            progressed = gain < 0.98 * self._relaxed_gain
            self._slack = np.flatnonzero(progressed & (np.abs(activity - 0.5) < 0.5 - _TOLERANCE))
            self._relaxed_gain = gain
        return True

    def _tighten(self, gain: float) -> None:
        if gain < self.bound:
            self.bound = max(math.floor(gain + 0.01), 0)

    @property
    def is_integral(self) -> bool:
        return self._integer or bool(np.abs(self._reversed - np.rint(self._reversed)).max() < _TOLERANCE)

    def order(self) -> Ints:
        flips = np.rint(self._reversed)
        return np.argsort(np.arange(len(flips)) + flips.sum(axis=1) - flips.sum(axis=0))

    def gain(self) -> int:
        return -int(self._costs[self._reversed[self._pairs] > 0.5].sum())

    def add_violated_triangles(self) -> bool:
        values = np.rint(self._reversed) if self._integer else self._reversed
        triangles, urgency = np.empty((_MOST_CANDIDATES, 3), np.int64), np.empty(_MOST_CANDIDATES)
        found = _violated(values, self._net, triangles, urgency)
        if not found:
            return False
        triangles = triangles[np.argsort(-urgency[:found], kind="stable")]
        if not self._integer:
            self._highs.deleteRows(len(self._slack), self._slack.astype(np.int32))
            triangles = triangles[_spread_out(triangles, np.zeros(self._net.shape, np.int64))]
        count, (i, j, k) = len(triangles), triangles.T
        columns = np.column_stack([self._column_of[i, j], self._column_of[j, k], self._column_of[i, k]]).ravel()
        starts, signs = 3 * np.arange(count), np.tile([1.0, 1.0, -1.0], count)
        self._highs.addRows(count, np.zeros(count), np.ones(count), 3 * count, starts, columns, signs)
        return True

    def require_integers(self) -> None:
        """Also fix each pair whose reversal costs more than the relaxation has to gain."""
        highs, count = self._highs, len(self._columns)
        free = self._reduced_costs <= self._relaxed_gain
        highs.changeColsBounds(count, self._columns, np.zeros(count), free.astype(float))
        highs.changeColsIntegrality(count, self._columns, np.full(count, HighsVarType.kInteger.value, np.uint8))
        highs.setOptionValue("presolve", "on")
        self._integer = True


def _run_interruptibly(highs: Highs) -> None:
    """HiGHS swallows a Ctrl-C that arrives in its own thread, so wait for it in this one."""
    thread = highs.startSolve()
    try:
        while thread.is_alive():
            thread.join(0.1)
    finally:
        highs.cancelSolve()  # type: ignore[no-untyped-call]
        highs.wait()


@compiled
def _violated(flips: Floats, net: Ints, triangles: Ints, urgency: Floats) -> int:
    """List triangles i < j < k that break 0 <= x_ij + x_jk - x_ik <= 1. Those of heavy pairs are the most urgent."""
    size, found = len(flips), 0
    for i in range(size):
        for j in range(i + 1, size):
            for k in range(j + 1, size):
                excess = abs(flips[i, j] + flips[j, k] - flips[i, k] - 0.5) - 0.5
                if excess > _TOLERANCE and found < len(urgency):
                    triangles[found, 0], triangles[found, 1], triangles[found, 2] = i, j, k
                    lightest = min(abs(net[i, j]), abs(net[j, k]), abs(net[i, k]))
                    urgency[found] = excess * (lightest + 0.1 / (k - i))
                    found += 1
    return found


@compiled
def _spread_out(triangles: Ints, uses: Ints) -> Flags:
    kept = np.empty(len(triangles), np.bool_)
    for at in range(len(triangles)):
        i, j, k = triangles[at, 0], triangles[at, 1], triangles[at, 2]
        kept[at] = max(uses[i, j], uses[j, k], uses[i, k]) < _CUTS_A_PAIR
        uses[i, j] += kept[at]
        uses[j, k] += kept[at]
        uses[i, k] += kept[at]
    return kept
