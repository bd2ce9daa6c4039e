"""The last fit's Posterior, carried forward one answer at a time until the next fit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from reva.arrays import Floats, Ints
from reva.assignment.live.fitting import Fit
from reva.core.answers import Answer


@dataclass(frozen=True)
class View:
    """What one judge is expected to make of each item, and the `variance` of that.

    `covariance` is that of her view with the item's rating. `noise` is the variance that one answer adds of its own.
    """

    mean: Floats
    variance: Floats
    covariance: Floats
    noise: float


class Belief(ABC):
    """Independent normal ratings. `noise` is the variance of what one usual review says of an item's rating."""

    noise: float

    def __init__(self, items: int, spread: float) -> None:
        self.mean, self.variance = np.zeros(items), np.full(items, spread)

    @abstractmethod
    def observe(self, answer: Answer) -> None: ...

    @abstractmethod
    def view(self, judge: int, variance: Floats, unanswered: dict[int, int]) -> View:
        """`variance` is that of the ratings, and `unanswered` counts each item in the tasks that she has out."""

    def variance_after(self, awaited: Ints) -> Floats:
        """What will be left once the answers that are out come in."""
        return np.asarray(self.variance / (1 + awaited * self.variance / self.noise))

    def _start_from(self, fit: Fit, unit: float) -> None:
        """An item that the fit does not have is taken to be like the others, and as uncertain as they are various."""
        mean, variance = fit.posterior.mean / unit, fit.posterior.lead_variance() / unit**2
        spread = float(mean.var() + variance.mean()) or 1.0
        self.mean[:], self.variance[:] = 0, spread
        self.mean[fit.items], self.variance[fit.items] = mean - mean.mean(), variance.clip(1e-12 * spread)


class ScoreBelief(Belief):
    """A Kalman filter, with each judge's habits as the fit found them. Before any fit, scores have no scale."""

    def __init__(self, items: int, fit: Fit | None, direction: float = 1.0) -> None:
        super().__init__(items, 1.0)
        self.noise, self._fit, self._direction = 1.0, fit, direction
        if fit:
            self._unit = float(np.hypot(fit.posterior.mean.std(), fit.posterior.sd.mean())) or 1.0
            self._centre = float(fit.posterior.mean.mean())
            self._start_from(fit, self._unit)
            self.noise = max((fit.posterior.noise / self._unit) ** 2, 1e-12)

    def observe(self, answer: Answer) -> None:
        if self._fit:
            (item,), (leniency, scale, noise) = answer.items, self._habits(answer.judge)
            seen = (self._direction * answer.values[0] - self._centre - leniency) / (scale * self._unit)
            gain = self.variance[item] / (self.variance[item] + noise)
            self.mean[item] += gain * (seen - self.mean[item])
            self.variance[item] *= 1 - gain

    def view(self, judge: int, variance: Floats, unanswered: dict[int, int]) -> View:
        return View(self.mean, variance, variance, self._habits(judge)[2])

    def _habits(self, judge: int) -> tuple[float, float, float]:
        """Her leniency and scale, and the variance of what her score says of a rating."""
        if not self._fit or not (own := self._fit.judges.get(judge)):
            return 0.0, 1.0, self.noise
        scale = max(own["scale"], 1e-3)
        return own["leniency"], scale, max((own["noise"] / (scale * self._unit)) ** 2, 1e-3 * self.noise)
