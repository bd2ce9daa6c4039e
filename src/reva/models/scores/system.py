"""The model with its variances given, when all else is one linear system in the judges' effects."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reva.arrays import Flags, Floats
from reva.models.scores.panel import Panel


@dataclass(frozen=True)
class Habits:
    """How each judge departs from the usual one, leniency aside. `scale` and `noise` average 1."""

    scale: Floats
    scale_variance: Floats
    noise: Floats
    """A factor on the noise variance."""
    noise_variance: Floats
    """Of the logarithm of that factor."""
    contrary: Flags


@dataclass(frozen=True)
class Parameters:
    """What the fit learns, in standard units. `own`, `batch`, `leniency` and `noise` are variances."""

    trend: Floats
    """Coefficients of the items' expected level: a constant, then any covariate."""
    own: float
    batch: float
    leniency: float
    noise: float
    habits: Habits


@dataclass(frozen=True)
class Moments:
    """A solver's answer, which it writes in place.

    The rows of `effects` and `effect_variance` are each judge's leniency, then her batch.
    """

    effects: Floats
    effect_variance: Floats
    variance: Floats
    """Of each item's quality."""
    with_total: Floats
    """The covariance of each item's quality with the sum of its group's."""
    own_known: Floats
    """The share of each item's own variance that the scores explain away."""
    leverage: Floats
    """For each judge, the average share that her score has in an item's quality."""

    @classmethod
    def blank(cls, items: int, judges: int) -> Moments:
        effects, effect_variance = np.zeros((2, 2, judges))
        variance, with_total, own_known = np.zeros((3, items))
        return cls(effects, effect_variance, variance, with_total, own_known, np.zeros(judges))


class System:
    """The normal equations. Items are independent once the judges' effects are known, so they are eliminated."""

    def __init__(self, panel: Panel, parameters: Parameters, covariates: Floats) -> None:
        self._expected = expected = parameters.trend @ covariates
        self.panel, self.own, self.scale = panel, parameters.own, parameters.habits.scale
        self.prior = np.array([parameters.leniency, parameters.batch])
        """The variances of one judge's two effects."""
        self.balance = np.array([np.zeros(panel.judges), panel.load])
        """The effects are held at right angles to this. If batches did not average 0, more reviews would mean more."""
        self.precision = 1 / (parameters.noise * parameters.habits.noise)
        self.gain = self.precision * self.scale
        self.item_precision = 1 / self.own + panel.weights @ (self.gain * self.scale)
        self.leniency_precision = 1 / parameters.leniency + self.precision * panel.judge_weight
        self._at_face_value = (expected / self.own + panel.marks @ self.gain) / self.item_precision
        self.right_side = self._to_judges(-self._at_face_value, self._at_face_value - expected)
        self.right_side[0] += self.precision * panel.judge_total

    def times(self, effects: Floats) -> Floats:
        """The system's matrix applied to the judges' effects."""
        shift, batch = self._to_items(effects)
        product = self._to_judges(shift, batch - shift)
        product[0] += self.leniency_precision * effects[0]
        product[1] += effects[1] / self.prior[1]
        return product

    def quality(self, effects: Floats) -> tuple[Floats, Floats]:
        """Each item's quality given the judges' effects, and its own part in that."""
        shift, batch = self._to_items(effects)
        quality = self._at_face_value + shift
        return quality, quality - batch - self._expected

    def _to_items(self, effects: Floats) -> tuple[Floats, Floats]:
        leniency, batch = (self.panel.weights @ np.array([self.gain * effects[0], effects[1]]).T).T
        batch = batch * self.panel.batch_share
        return (batch / self.own - leniency) / self.item_precision, batch

    def _to_judges(self, quality: Floats, own: Floats) -> Floats:
        sums = (self.panel.weights_by_judge @ np.array([quality, self.panel.batch_share * own]).T).T
        return np.array([self.gain * sums[0], sums[1] / self.own])
