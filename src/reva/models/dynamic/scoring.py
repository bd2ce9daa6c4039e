"""Find a posterior mode by the scoring of Berndt, Hall, Hall and Hausman (1974), which needs no second derivatives."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reva.arrays import Floats

_NUDGE = 1e-4
_SETTLED = 0.05  # A gain in log posterior that no forecast would show.


class Mode(NamedTuple):
    point: Floats
    variance: Floats
    log_posterior: float


def maximise(
    likelihoods: Callable[[Floats], Floats], weight: Floats, centre: Floats, sd: Floats, start: Floats, steps: int
) -> Mode:
    """The mode under independent normal priors. `likelihoods` gives each game's log."""

    def merit(point: Floats, logs: Floats) -> float:
        return float(weight @ logs - np.sum(((point - centre) / sd) ** 2) / 2)

    point, here, root = start, likelihoods(start), np.sqrt(weight)
    for _ in range(steps):
        scores = np.empty((len(point), len(here)))
        for row, nudge in zip(scores, _NUDGE * np.eye(len(point)), strict=True):
            row[:] = (likelihoods(point + nudge) - here) * (root / _NUDGE)
        covariance = np.linalg.inv(scores @ scores.T + np.diag(sd**-2))
        step = covariance @ (scores @ root - (point - centre) / sd**2)
        step /= max(np.abs(step).max(), 1)  # No setting moves by more than a factor of e at once.
        before = merit(point, here)
        for tried in point + np.outer(0.5 ** np.arange(6), step):
            if merit(tried, there := likelihoods(tried)) > before:
                point, here = tried, there
                break
        if merit(point, here) - before < _SETTLED:
            break
    return Mode(point, covariance.diagonal(), merit(point, here))
