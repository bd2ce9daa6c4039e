"""The one loop that every fixed-point iteration runs in."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reva.arrays import Floats


class Solution(NamedTuple):
    values: Floats
    converged: bool


def settle(
    step: Callable[[Floats], Floats], start: Floats, limit: int, tolerance: float = 1e-13, *, unit: float = 0.0
) -> Solution:
    """Repeat `step`, at most `limit` times, until no entry moves by over `tolerance` of the largest, or of `unit`."""
    values = start
    for _ in range(limit):
        previous, values = values, step(values)
        if np.abs(values - previous).max(initial=0) <= tolerance * np.abs(values).max(initial=unit):
            return Solution(values, True)
    return Solution(values, False)


def minimise(
    newton_step: Callable[[Floats], Floats], loss: Callable[[Floats], float], start: Floats, tolerance: float
) -> Solution:
    """Newton's method for a convex loss of log-odds. The error left after a step is about the square of that step."""

    def step(values: Floats) -> Floats:
        move = newton_step(values)
        # Curvature changes by at most e^move, so a short step is sure to gain. A long one is halved until it does.
        if np.abs(move).max(initial=0) > 0.5:
            before = loss(values)
            while np.abs(move).max() > 0.5 and loss(values + move) > before:
                move /= 2
        return values + move

    return settle(step, start, 200, tolerance, unit=1)
