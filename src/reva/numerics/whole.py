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


def coarse_levels(spreads: Floats) -> Floats:
    """Levels of about a millionth of the range, for telling which spreads are alike."""
    return levels(spreads) // 1024


def whole_numbers(values: Floats, magnitudes: Floats | float = 0) -> tuple[Ints, float]:
    """`values` as multiples of a unit, and the unit: their common divisor, or else a billionth of the largest.

    A value that is mere float noise beside its entry in `magnitudes` becomes 0. No other value does.
    """
    whole, matters = np.zeros(values.shape, np.int64), values != 0
    shares = values[matters].astype(np.float64, copy=False)
    shares[np.abs(shares) <= _NOISE * np.broadcast_to(magnitudes, values.shape)[matters]] = 0
    distinct = np.unique(shares)
    largest = float(np.abs(distinct).max(initial=0)) or 1.0
    unit = largest / _common_denominator(distinct / largest)
    shares /= unit
    np.sign(shares, out=shares, where=(shares > -1) & (shares < 1))
    whole[matters] = np.rint(shares, out=shares)
    return whole, unit


def _common_denominator(shares: Floats) -> int:
    steps = 1
    while steps < FULL_SCALE:
        error = np.abs(shares * steps - np.rint(shares * steps))
        if error.max(initial=0) <= _NOISE * steps:
            break
        finer = math.lcm(steps, Fraction(shares[error.argmax()]).limit_denominator(10**6).denominator)
        steps = min(finer, FULL_SCALE) if finer > steps else FULL_SCALE
    return steps
