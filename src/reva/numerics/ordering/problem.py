"""What the ordering solvers take and give."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.numerics.jit import running_time


@dataclass(frozen=True)
class Budget:
    """When to stop. A `thrifty` search also stops once more effort has ceased to pay."""

    seconds: float
    deadline: float
    thrifty: bool = False

    @classmethod
    def of(cls, seconds: float, thrifty: bool = False) -> Budget:
        return cls(seconds, running_time() + seconds, thrifty)

    @property
    def left(self) -> float:
        return max(self.deadline - running_time(), 0.0)

    def share(self, part: float) -> Budget:
        """A part of the time left. It keeps the whole's `seconds`, so that choices made by them are repeatable."""
        return Budget(self.seconds, running_time() + self.left * part, self.thrifty)


@dataclass(frozen=True)
class Problem:
    """A whole-number matrix, the `value` of an order under it (to be maximised), and the moves that raise it.

    `sweep(matrix, order, visits, temperatures, noise)` is one of the functions in `moves`.
    """

    matrix: Ints
    value_of: Callable[[Ints, Ints], int]
    sweep: Callable[[Ints, Ints, Ints, Floats, Floats], bool]

    @property
    def size(self) -> int:
        return len(self.matrix)

    def value(self, order: Ints) -> int:
        return self.value_of(self.matrix, order.astype(np.uint32, copy=False))


@dataclass(frozen=True)
class Solution:
    """An order, its `objective`, and a `bound` that no order's objective is below."""

    order: Ints
    objective: float
    bound: float
    optimal: bool
    drawn: Flags  # Items known to have an equally good place elsewhere.
    timed_out: bool = False
    nearest: bool = False  # Proved to be, of all optimal orders, nearest the preferred one.


def line_up(matrix: Ints, preferred: Floats, rng: np.random.Generator) -> Ints:
    """Sort the items by `preferred`, then by their rows, then at random, so that their names steer nothing."""
    return np.lexsort((rng.permutation(len(matrix)), np.abs(matrix).sum(axis=0), -matrix.sum(axis=1), -preferred))
