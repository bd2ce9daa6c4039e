"""Each judge's scale and noise, from how her scores follow what the other judges make of the same items.

Both are posterior means given that view, shrunk towards the panel's (empirical Bayes; Efron and Morris 1973).
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from reva.arrays import Floats
from reva.models.scores.panel import Panel, reciprocal
from reva.models.scores.system import Habits, Moments, Parameters

_SCALE_VARIANCE = 0.12**2
_TILT_VARIANCE = 0.3**2  # of the slope of scale on leniency
_NOISE_DEGREES = 7  # as if each judge had this many more scores of the usual noise
_DEGREES_IF_COARSE = 300  # more, times the squared chance of a tie: such residuals tell more of rounding than of her
_OUTLYING = np.array([[0.0], [-1.0]])  # the scales of a judge who scores at random, and of one who scores backwards
_OUTLYING_ODDS = 0.002
_LEAST_SCALE = 0.05  # above zero, so that no judge's scores are turned round
_MANY_REVIEWS = 50  # habits count in full up to this many scores an item, and half at twice as many


def usual_habits(panel: Panel) -> Habits:
    ones, zeros = np.ones(panel.judges), np.zeros(panel.judges)
    return Habits(ones, zeros, ones, zeros, np.zeros(panel.judges, dtype=bool))


@dataclass(frozen=True)
class Sums:
    """For each judge, weighted sums of products of her scores and her items' values, each about its own mean."""

    scores: Floats
    both: Floats
    values: Floats
    mean_value: Floats

    @classmethod
    def of(cls, panel: Panel, values: Floats) -> Sums:
        total, squares = (panel.weights_by_judge @ np.array([values, values**2]).T).T
        per = reciprocal(panel.judge_weight)
        return cls(
            panel.judge_squares - panel.judge_total**2 * per,
            panel.marks_by_judge @ values - panel.judge_total * total * per,
            squares - total**2 * per,
            total * per,
        )

    def misfit(self, slope: Floats) -> Floats:
        """The sum of squares left about a line of that slope."""
        return np.maximum(self.scores - 2 * slope * self.both + slope**2 * self.values, 0)

    def without_own(self, leverage: Floats, scale: Floats) -> Sums:
        """The same for values that leave out the judge's own scores, or she would be found to agree with herself."""
        echo, rest = leverage / scale, 1 - leverage
        values = np.maximum(self.values - 2 * echo * self.both + echo**2 * self.scores, 0)
        return Sums(self.scores, (self.both - echo * self.scores) / rest, values / rest**2, self.mean_value)


def improved_habits(panel: Panel, old: Parameters, moments: Moments, sums: Sums, step_size: float) -> Habits:
    """A judge whom the user has weighted keeps the usual habits, since learning hers would undo the weight."""
    habits, leverage, free = old.habits, moments.leverage.clip(0, 0.98), ~panel.is_weighted
    others = sums.without_own(leverage, habits.scale)
    # Where no one else saw her items, `others` holds only a faint echo of her own scores.
    seconded = free & (panel.judge_seconded > 0)
    precision = seconded * (1 - leverage) / (old.noise * habits.noise)
    information, evidence = others.values * precision, others.both * precision

    # Scales: a regression on the others' view, shrunk towards what her leniency suggests.
    shrinkage = 1 / (1 + _SCALE_VARIANCE * information)
    leniency = moments.effects[0] * seconded
    # Where a scale has a floor or a ceiling, a judge's leniency and her range go together.
    tilt = leniency @ (shrinkage * (evidence - information))
    usual = 1 + leniency * tilt / (leniency**2 @ (shrinkage * information) + 1 / _TILT_VARIANCE)
    surprise = evidence - usual * information
    departure = _SCALE_VARIANCE * shrinkage * surprise
    # The log-likelihood of her being an ordinary judge, to set against her being an outlier.
    fits = usual * (evidence - usual * information / 2) + (departure * surprise + np.log(shrinkage)) / 2
    odds = _OUTLYING_ODDS * np.exp(np.minimum(_OUTLYING * (evidence - _OUTLYING * information / 2) - fits, 300))
    ordinary = 1 / (1 + odds.sum(0))
    scale = np.maximum(ordinary * (usual + departure), _LEAST_SCALE)

    # Noise: what her scale leaves unexplained, less the others' own error, shrunk towards the panel's.
    prior = _NOISE_DEGREES + _DEGREES_IF_COARSE * panel.tie_chance**2
    degrees = prior + seconded * np.maximum(panel.judge_count - 2 + shrinkage, 0) * (1 - leverage)
    noise = (prior + seconded * others.misfit(habits.scale) * (1 - leverage) ** 2 / old.noise) / degrees

    load = panel.load * seconded / (panel.load @ seconded or 1)
    scale = habits.scale + step_size * (scale - habits.scale)
    log_noise = np.log(habits.noise) + step_size * np.log(noise / habits.noise)
    return Habits(
        scale=np.where(seconded, scale / (scale @ load or 1), 1),
        scale_variance=free * _SCALE_VARIANCE * shrinkage,
        noise=np.exp(seconded * (log_noise - log_noise @ load)),
        noise_variance=free * 2 / degrees,
        contrary=(evidence < -2 * np.sqrt(information)) & (ordinary < 0.02),
    )


def evened(panel: Panel, parameters: Parameters) -> Habits | None:
    """Habits drawn back towards equal votes where items have many scores, or None if none has.

    Favouring steady judges cuts noise, which more scores cut anyway, but also favours their taste, which stays.
    """
    habits = parameters.habits
    reviews = panel.judge_weight * reciprocal(panel.weights_by_judge @ reciprocal(panel.item_count))
    kept = _MANY_REVIEWS / np.maximum(reviews, _MANY_REVIEWS)
    kept[habits.contrary | panel.is_weighted] = 1
    if kept.min(initial=1) == 1:
        return None
    usual = (habits.noise + (habits.scale - 1) ** 2 * parameters.own / parameters.noise) @ panel.load
    return replace(habits, scale=1 + kept * (habits.scale - 1), noise=habits.noise**kept * usual ** (1 - kept))
