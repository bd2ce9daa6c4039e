"""Learn from the data how far ratings should be shrunk towards their mean."""

from __future__ import annotations

import math
from collections.abc import Callable

from reva.arrays import Floats

MEAN_DEVIATION = 2.0  # Of the ratings, in units of noise, before any data.
ROUGH = 3e-2  # The tolerance of a fit that only serves to learn the ridge.
_TOLERANCE = 0.02  # On the log of the ridge, and so far inside its statistical error.
_LONGEST_STEP = 2.0
_BOUND = 30.0


def learn_ridge(refit: Callable[[float], tuple[float, float]], start: float = 1.0) -> float:
    """The ridge (noise variance over rating variance) with the greatest posterior marginal likelihood (MacKay 1992).

    `refit(ridge)` fits the model and returns the ratings' sum of squares, in units of the noise variance, and their
    effective number. Its last call is at the ridge returned. The ratings' deviation, in the same units, has an
    exponential prior: it keeps unbeaten teams finite, and never lets all teams be declared equal.
    """

    def excess(at: float) -> float:
        """How far the log of MacKay's update lies above `at`. It is 0 at the optimum."""
        ridge = math.exp(at)
        squares, degrees_of_freedom = refit(ridge)
        return math.log((max(degrees_of_freedom, 0) + ridge**-0.5 / MEAN_DEVIATION) / (ridge * squares + 1))

    at, slope = math.log(start), -1.0
    low, high = -_BOUND, _BOUND
    gap = excess(at)
    for attempt in range(40):
        low, high = (at, high) if gap > 0 else (low, at)
        step = max(-_LONGEST_STEP, min(_LONGEST_STEP, -gap / slope))
        if attempt == 0:  # A small gap may only mean a flat curve, so measure the slope before stopping.
            step = math.copysign(max(abs(step), 0.1), step)
        if abs(step) < _TOLERANCE or high - low < _TOLERANCE:
            break
        if not low < at + step < high:
            step = (low + high) / 2 - at
        at += step
        previous, gap = gap, excess(at)
        slope = min((gap - previous) / step, -0.01)
    return math.exp(at)


def ridge_variance(pull: Floats, degrees_of_freedom: float) -> Floats:
    """The variance that each rating gains because the ridge was learned, and is not known.

    `pull` is how far the ratings fall as the log of the ridge rises: ridge x covariance @ ratings.
    """
    information = 1 + 2 * degrees_of_freedom**2 / max(len(pull) - 1, 1)  # About the log of the ratings' deviation.
    return (2 * pull) ** 2 / information
