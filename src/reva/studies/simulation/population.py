"""Generated items and judges."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError, as_float
from reva.core.notes import Setting
from reva.core.scores import Scores
from reva.ranking.rank import rank
from reva.studies.simulation.pool import Pool, Reviews

_BATCH = 10  # items a judge, where only the reviews an item are given
_MOST_SPREAD = 1000


@dataclass(frozen=True)
class Population:
    """Endless items and judges: a score is the item's quality, plus the judge's leniency, plus noise, all normal.

    `bias` and `noise` are the standard deviations of leniency and of noise, where that of quality is 1. Scores are
    rounded to the whole numbers of `scale`, which spans five of their standard deviations; None leaves them as drawn.
    """

    bias: float = 0.7
    noise: float = 1.0
    scale: tuple[int, int] | None = (1, 10)

    def __post_init__(self) -> None:
        for name in ("bias", "noise"):
            value = getattr(self, name)
            if not isinstance(value, Real) or not 0 <= as_float(value) <= _MOST_SPREAD:
                raise RevaError(Setting(name), f" must be a number from 0 to {_MOST_SPREAD:,}, not {value!r}.")
        ends = self.scale if isinstance(self.scale, tuple | list) else ()
        is_scale = len(ends) == 2 and all(isinstance(end, Integral) for end in ends) and -1e9 < ends[0] < ends[1] < 1e9
        if self.scale is not None and not is_scale:
            raise RevaError(
                Setting("scale"), f" must be the lowest and the highest score, such as (1, 5), not {self.scale!r}."
            )

    @classmethod
    def like(cls, scores: Scores) -> Population:
        """Judges as biased and as noisy as those of a past event. That noise includes their rounding."""
        if not isinstance(scores, Scores):
            raise RevaError(f"Bias and noise are learned from judges' scores, not {type(scores).__name__.lower()}.")
        if min(scores.counts().max(), scores.judge_counts().max()) < 2 or not np.ptp(scores.score):
            raise RevaError("To learn bias and noise, scores must vary, and some items and judges must have several.")
        fit = rank(scores, "calibrated").info
        bias, noise = (min(fit[name] / fit["quality_sd"], _MOST_SPREAD) for name in ("leniency_sd", "noise_sd"))
        return cls(round(float(bias), 2), round(float(noise), 2), None)

    @property
    def summary(self) -> str:
        scale = "" if self.scale is None else f", scoring from {self.scale[0]} to {self.scale[1]}"
        return f"Generated judges with bias {self.bias:g} and noise {self.noise:g}, where quality varies by 1{scale}."

    def pool(self, rng: np.random.Generator, items: int, judges: int) -> Pool:
        quality, leniency = rng.standard_normal(items), self.bias * rng.standard_normal(judges)
        key = rng.integers(2**63, dtype=np.uint64)

        def opinion(item: Ints, judge: Ints) -> Floats:
            noise = _normal(key + 2 * (item.astype(np.int64) * judges + judge).astype(np.uint64))
            return self._on_scale(quality[item] + leniency[judge] + self.noise * noise)

        def score(item: Ints, judge: Ints) -> Floats:
            return opinion(item, judge) if self.scale is None else opinion(item, judge).round().clip(*self.scale)

        return Pool(self._on_scale(quality), judges, score, opinion=opinion)

    def chosen(self, rng: np.random.Generator, items: int, judges: int, most: int, least: int) -> tuple[Pool, Reviews]:
        pool, first = self.pool(rng, items, judges), rng.integers(judges, size=items)
        step, item = np.divmod(rng.choice(items * (judges - 1), min(most, items * judges) - items, False), items)
        return pool, Reviews(np.arange(items), first) + Reviews(item, (first[item] + 1 + step) % judges)

    def even(self, rng: np.random.Generator, items: int, each: int) -> tuple[Pool, Reviews]:
        batches = -(-items // _BATCH)
        item = np.concatenate([rng.permutation(items) for _ in range(each)])
        judge = np.add.outer(np.arange(each) * batches, np.arange(items) % batches).ravel()
        return self.pool(rng, items, each * batches), Reviews(item, judge)

    def _on_scale(self, values: Floats) -> Floats:
        if self.scale is None:
            return values
        low, high = self.scale
        return np.asarray((low + high) / 2 + values * (high - low + 1) / 5 / np.sqrt(1 + self.bias**2 + self.noise**2))


def _normal(counter: Ints) -> Floats:
    """A standard normal for each even counter, so that a pair's noise is fixed without a table of all pairs."""
    return np.asarray(np.sqrt(-2 * np.log(_uniform(counter))) * np.cos(2 * np.pi * _uniform(counter + 1)))


def _uniform(counter: Ints) -> Floats:
    """SplitMix64, in (0, 1]."""
    state = counter.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray((((state ^ (state >> np.uint64(31))) >> np.uint64(11)) + np.uint64(1)) / 2.0**53)
