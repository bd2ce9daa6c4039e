"""The normal distribution."""

from __future__ import annotations

from math import erfc

import numpy as np

from reva.arrays import Floats

Z90 = 1.6448536269514722

_REACH, _STEPS = 8, 128
_TABLE = np.array([erfc(-z / 2**0.5) / 2 for z in np.linspace(-_REACH, _REACH, 2 * _REACH * _STEPS + 1).tolist()])
_RISE = np.append(np.diff(_TABLE), 0)


def normal_below(z: Floats | float) -> Floats:
    """The normal distribution function, within 2e-6. Importing scipy's would take a fifth of a small command's time."""
    position = (np.clip(z, -_REACH, _REACH) + _REACH) * _STEPS
    row = position.astype(np.intp)
    return np.asarray(_TABLE[row] + _RISE[row] * (position - row))
