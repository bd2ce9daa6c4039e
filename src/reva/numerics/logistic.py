"""The logistic function."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats


def logistic(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -500, 500))))
