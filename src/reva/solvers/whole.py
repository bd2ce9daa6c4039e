"""Turn floats into whole numbers, so that values which differ by float noise alone compare as equal."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from reva.arrays import Floats, Ints

FULL_SCALE = 2**30  # A power of two, so that no simple fraction of it falls halfway between whole numbers.
_NOISE = 1e-12


def rescaled(values: Floats) -> Floats:
    """Map values onto 0 to FULL_SCALE, where they and their differences can be rounded."""
    # The floor on the span keeps values that differ by noise alone from being pulled apart.
    span = max(np.ptp(values), 1e-4 * np.abs(values).max()) if len(values) else 0
    return (values - values.min()) * (FULL_SCALE / span) if span else np.zeros(len(values))


def levels(values: Floats) -> Floats:
    """Whole numbers in the same order as the values."""
    return np.rint(rescaled(values))


def whole_numbers(values: Floats, magnitudes: Floats | float = 0) -> tuple[Ints, float]:
    """`values` as multiples of a unit, and the unit: their common divisor, or else a billionth of the largest.

    A value that is mere float noise beside its entry in `magnitudes` becomes 0. No other value does.
    """
    values = np.where(np.abs(values) > _NOISE * magnitudes, values, 0.0)
    largest = float(np.abs(values).max(initial=0))
    if not largest:
        return np.zeros(values.shape, np.int64), 1.0
    values /= largest
    distinct, steps = np.unique(values), 1
    while steps < FULL_SCALE:
        error = np.abs(distinct * steps - np.rint(distinct * steps))
        worst = error.argmax()
        if error[worst] <= _NOISE * steps:
            break
        finer = math.lcm(steps, Fraction(distinct[worst]).limit_denominator(10**6).denominator)
        steps = min(finer, FULL_SCALE) if finer > steps else FULL_SCALE
    whole = np.rint(values * steps)
    return np.where(whole == 0, np.sign(values), whole).astype(np.int64), largest / steps
