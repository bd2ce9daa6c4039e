"""The loops that fixed-point iterations run in."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reva.arrays import Floats
from reva.progress import task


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


def settle_damped(step: Callable[[Floats], Floats], start: Floats, limit: int, tolerance: float) -> Solution:
    """A fixed point of a `step` that overshoots. Each entry goes part of the way, and less far whenever it turns back.

    This is Rprop (Riedmiller and Braun 1993). Its constants settled the most generated panels for mHITS.
    """
    values, stride, last_gap = start, np.ones(len(start)), np.zeros(len(start))
    with task("Settling", limit) as advance:
        for taken in range(limit):
            gap = step(values) - values
            if np.abs(gap).max() <= tolerance * np.abs(values).max():
                return Solution(values, True)
            stride = np.minimum(stride * np.where(gap * last_gap < 0, 0.5, 1.05), 1 / 4 if taken < 2000 else 1 / 8)
            values, last_gap = values + stride * gap, gap
            advance()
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
