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
