"""The last fit's Posterior, carried forward one answer at a time until the next fit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.answers import Answer
from reva.models.posterior import Posterior
from reva.numerics.logistic import logistic

_FIRST_SPREAD = 1.5  # of the ratings in log-odds, before any fit: the better of two wins about four times in five


class Belief:
    """Independent normal ratings. `noise` is the variance of an answer about one item, from a usual judge."""

    def __init__(self, items: int, scored: bool) -> None:
        self.scored, self.fitted = scored, False
        self.mean, self.variance = np.zeros(items), np.full(items, _FIRST_SPREAD**2)
        self.noise = 4.0
        self._habits: dict[int, tuple[float, float, float]] = {}
        self._centre = 0.0

    def adopt(self, posterior: Posterior, items: Ints, judges: Ints, habits: Mapping[str, Any]) -> None:
        """Start again from a fit of these items and judges. Any other item is taken to be as various as they are."""
        variance = posterior.own
        if posterior.factors is not None:
            variance = variance + ((posterior.factors - posterior.factors.mean(0)) ** 2).sum(1)
        spread = float(posterior.mean.var() + variance.mean()) or 1.0
        self._centre = float(posterior.mean.mean())
        self.mean, self.variance = np.zeros(len(self.mean)), np.full(len(self.mean), spread)
        self.mean[items], self.variance[items] = posterior.mean - self._centre, variance.clip(1e-12 * spread)
        self.noise, self.fitted = max(posterior.noise**2, 1e-12 * spread), True
        if self.scored:
            columns = (np.asarray(habits[name], float).tolist() for name in ("leniency", "scale", "noise"))
            self._habits = dict(zip(judges.tolist(), zip(*columns, strict=True), strict=True))

    def noise_of(self, judge: int) -> float:
        if judge not in self._habits:
            return self.noise
        _, scale, noise = self._habits[judge]
        return max((noise / max(scale, 1e-3)) ** 2, 1e-3 * self.noise)

    def observe(self, answer: Answer, direction: float = 1.0) -> None:
        """A step of a Kalman filter: for comparisons, one Newton step on the log-odds."""
        items, values = list(answer.items), direction * np.array(answer.values)
        mean, variance = self.mean[items], self.variance[items]
        if not self.scored:
            chance, weight = logistic(mean[:, None] - mean), 3 / (len(items) + 1)
            information = weight * chance * (1 - chance)
            damping = 1 / (1 + information * variance)  # an unsure rival tells less
            slope = (weight * ((np.sign(values[:, None] - values) + 1) / 2 - chance) * damping).sum(1)
            precision = (information * damping).sum(1) - (information * damping).diagonal()
        elif self.fitted:
            leniency, scale, _ = self._habits.get(answer.judge, (0.0, 1.0, 0.0))
            precision = np.array(1 / self.noise_of(answer.judge))
            slope = ((values - self._centre - leniency) / max(scale, 1e-3) - mean) * precision
        else:
            return
        self.variance[items] = variance = variance / (1 + variance * precision)
        self.mean[items] += variance * slope

    def variance_after(self, awaited: Ints) -> Floats:
        """What will be left once the answers that are out come in."""
        return self.variance / (1 + awaited * self.variance / self.noise)
