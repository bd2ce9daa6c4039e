"""Each judge's scale and noise, from how her scores follow what the other judges make of the same items."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from reva.arrays import Floats
from reva.models.scores.design import Design, reciprocal
from reva.models.scores.model import Habits, Parameters, Posterior

_SCALE_SPREAD = 0.15**2
_NOISE_SPREAD = 0.3  # as if each judge had about 7 more scores of the usual noise
_SPREAD_WEIGHT = 30  # well-known judges needed before the panel's own spreads count for half
_SCALE_ON_NOISE = 0.3  # who uses more of the scale is noisier in points, and the other way round
_NOISE_ON_SCALE = 0.5
_TILT_SPREAD = 0.3**2  # of the slope of scale on leniency
_ASTRAY = np.array([[0.0], [-1.0]])  # the scales of a judge who scores at random, and of one who scores backwards
_ASTRAY_ODDS = np.array([[0.003], [0.001]])
_LEAST_SCALE = 0.05  # above zero, so that no judge's scores are turned round
_FEW_REVIEWS, _MANY_REVIEWS = 6, 50  # habits count in full up to the first, and about half at the second


def usual_habits(design: Design) -> Habits:
    return Habits(
        scale=np.ones(design.judges),
        scale_variance=np.full(design.judges, _SCALE_SPREAD),
        offset=np.zeros(design.judges),
        noise=np.ones(design.judges),
        contrary=np.zeros(design.judges, dtype=bool),
        scale_spread=_SCALE_SPREAD,
        noise_spread=_noise_spread(design),
    )


@dataclass(frozen=True)
class Sums:
    """For each judge, weighted sums of products of her scores and her items' values, each about its own mean."""

    scores: Floats
    both: Floats
    values: Floats
    mean_value: Floats

    @classmethod
    def of(cls, design: Design, values: Floats) -> Sums:
        total, squares = (design.weights_by_judge @ np.array([values, values**2]).T).T
        per = reciprocal(design.judge_weight)
        return cls(
            design.judge_squares - design.judge_total**2 * per,
            design.marks_by_judge @ values - design.judge_total * total * per,
            squares - total**2 * per,
            total * per,
        )

    def misfit(self, slope: Floats) -> Floats:
        """The sum of squares left about a line of that slope."""
        return np.maximum(self.scores - 2 * slope * self.both + slope**2 * self.values, 0)

    def without_own(self, sway: Floats, scale: Floats) -> Sums:
        """The same for values that leave out the judge's own scores, or she would be found to agree with herself."""
        echo, rest = sway / scale, 1 - sway
        values = np.maximum(self.values - 2 * echo * self.both + echo**2 * self.scores, 0)
        return Sums(self.scores, (self.both - echo * self.scores) / rest, values / rest**2, self.mean_value)


def improved_habits(design: Design, old: Parameters, posterior: Posterior, sums: Sums, stride: float) -> Habits:
    habits, sway = old.habits, posterior.sway.clip(0, 0.98)
    others = sums.without_own(sway, habits.scale)
    # Where no one else saw her items, `others` holds only a faint echo of her own scores.
    clarity = (design.judge_seconded > 0) * (1 - sway) / (old.noise * habits.noise)
    information, evidence = others.values * clarity, others.both * clarity

    # Scales: a regression on the others' view, shrunk towards what her noise and her leniency suggest.
    damping = 1 / (1 + habits.scale_spread * information)
    usual, leniency = habits.noise**_SCALE_ON_NOISE, posterior.effects[0] - habits.offset
    # Where a scale has a floor or a ceiling, a judge's leniency and her range go together.
    tilt = leniency @ (damping * (evidence - usual * information))
    usual = usual + leniency * tilt / (leniency**2 @ (damping * information) + 1 / _TILT_SPREAD)
    surprise = evidence - usual * information
    departure = habits.scale_spread * damping * surprise
    # The log-likelihood of her being an ordinary judge, to set against her being astray.
    fits = usual * (evidence - usual * information / 2) + (departure * surprise + np.log(damping)) / 2
    odds = _ASTRAY_ODDS * np.exp(np.minimum(_ASTRAY * (evidence - _ASTRAY * information / 2) - fits, 300))
    sound = 1 / (1 + odds.sum(0))
    scale = np.maximum(sound * (usual + departure), _LEAST_SCALE)

    # Noise: what her scale leaves unexplained, less the others' own error, shrunk towards the panel's.
    free = np.maximum(design.judge_count - 2 + damping, 0) * (1 - sway)
    squares = others.misfit(habits.scale) * (1 - sway) ** 2 / old.noise
    pseudo, expected = 2 / habits.noise_spread, (usual + departure).clip(0.3) ** _NOISE_ON_SCALE
    noise = (squares + pseudo * expected) / (free + pseudo)

    scale = habits.scale + stride * (scale - habits.scale)
    log_noise = np.log(habits.noise) + stride * np.log(noise / habits.noise)
    scale /= scale @ design.load or 1
    return Habits(
        scale=scale,
        scale_variance=habits.scale_spread * damping,
        offset=(1 - scale) * sums.mean_value,
        noise=np.exp(log_noise - log_noise @ design.load),
        contrary=(evidence < -2 * np.sqrt(information)) & (sound < 0.02),
        scale_spread=_spread(sound * departure, sound * (1 - damping), _SCALE_SPREAD),
        noise_spread=_spread(np.log(noise / expected), free / (free + pseudo), _noise_spread(design)),
    )


def evened(design: Design, parameters: Parameters) -> Habits | None:
    """Habits drawn back towards equal votes where items have many scores, or None if none has.

    Favouring steady judges cuts noise, which more scores cut anyway, but also favours their taste, which stays.
    """
    habits = parameters.habits
    reviews = design.judge_count * reciprocal(design.weights_by_judge @ design.share)
    kept = np.where(habits.contrary, 1, (_MANY_REVIEWS + _FEW_REVIEWS) / (_MANY_REVIEWS + reviews)).clip(max=1)
    if kept.min(initial=1) == 1:
        return None
    usual = (habits.noise + (habits.scale - 1) ** 2 * parameters.own / parameters.noise) @ design.load
    noise = habits.noise**kept * usual ** (1 - kept)
    return replace(habits, scale=1 + kept * (habits.scale - 1), offset=kept * habits.offset, noise=noise)


def _noise_spread(design: Design) -> float:
    """On a short scale, a judge's residuals tell more of rounding and of the scale's ends than of her."""
    return _NOISE_SPREAD * max(1 - (design.coarseness / 0.27) ** 2, 0.25)


def _spread(departures: Floats, known: Floats, usual: float) -> float:
    return float((departures @ departures + _SPREAD_WEIGHT * usual) / (known.sum() + _SPREAD_WEIGHT))
