"""What a model believes of the ratings. Rank ranges, chances, dealing and lotteries need nothing else of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reva.arrays import Floats, Ints
from reva.models.drawn_ranks import DrawnRanks
from reva.models.rank_ranges import IndependentRanks
from reva.numerics.grouping import alike
from reva.numerics.normal import Z90
from reva.numerics.whole import coarse_levels, levels

# Draws times items. A chance then has a standard error of at most 0.008 up to 250 items, and 0.016 up to 1,000.
_DRAWN_CELLS = 1_000_000
_DRAWS = 400, 4000
# Where independent errors give every gap its variance to within this share, on average, they are taken as the truth:
# drawing would add more error to a chance than it takes away.
_SLIGHT_MISFIT = 0.05


@dataclass(frozen=True, eq=False)
class Posterior:
    """Ratings that are jointly normal about `mean`, where higher is better.

    `sd` is each rating's error, as its interval shows it. The errors that decide the order have the covariance
    diag(`own`) + `factors` @ `factors`.T, which leaves out any error that all share. `factors` has a row an item, and
    few columns unless the items are few; None means that errors are independent. `noise` is the deviation of one
    further observation, in units of rating: of a score about its item's rating, or of a game about its two sides' gap.
    """

    mean: Floats
    sd: Floats
    own: Floats
    factors: Floats | None = None
    noise: float = np.inf

    @classmethod
    def independent(cls, mean: Floats, sd: Floats, *, shared_sd: float = 0.0, noise: float = np.inf) -> Posterior:
        """`shared_sd` is an error common to all: it widens intervals and moves no rank."""
        return cls(mean, np.hypot(sd, shared_sd), sd**2, None, noise)

    @classmethod
    def from_covariance(cls, mean: Floats, covariance: Floats, *, noise: float = np.inf) -> Posterior:
        """For a few hundred items at most, since it is dense."""
        size, variance = len(mean), covariance.diagonal().clip(0)
        gaps = (variance[:, None] + variance - 2 * covariance).clip(0)
        # The independent errors that come closest to giving every gap its variance, by least squares.
        own = ((gaps.sum(1) - gaps.sum() / max(2 * size - 2, 1)) / (size - 2)).clip(0) if size > 2 else gaps.sum(1) / 2
        misfit = np.divide(own[:, None] + own - gaps, gaps, out=np.zeros_like(gaps), where=gaps > 1e-12 * gaps.max())
        if np.mean(misfit**2) <= _SLIGHT_MISFIT**2:
            return cls(mean, np.sqrt(variance), own, None, noise)
        order, factors = _canonical(mean, variance)[0], np.empty_like(covariance)
        factors[order] = np.linalg.cholesky(covariance[np.ix_(order, order)] + 1e-9 * variance.max() * np.eye(size))
        return cls(mean, np.sqrt(variance), np.zeros(size), factors, noise)

    def __len__(self) -> int:
        return len(self.mean)

    def take(self, items: Ints) -> Posterior:
        """The belief about these items alone, in this order."""
        factors = None if self.factors is None else self.factors[items]
        return replace(self, mean=self.mean[items], sd=self.sd[items], own=self.own[items], factors=factors)

    def interval(self) -> tuple[Floats, Floats]:
        """Each rating's 90% interval."""
        return self.mean - Z90 * self.sd, self.mean + Z90 * self.sd

    def gap_variance(self, a: Ints, b: Ints) -> Floats:
        """The variance of a's rating less b's, for two different items."""
        joint = 0 if self.factors is None else ((self.factors[a] - self.factors[b]) ** 2).sum(-1)
        return np.asarray(self.own[a] + self.own[b] + joint)

    def lead_variance(self) -> Floats:
        """The variance of each rating's lead over the others: its error, less what all of them share."""
        joint = 0 if self.factors is None else ((self.factors - self.factors.mean(0)) ** 2).sum(-1)
        return np.asarray(self.own + joint)

    def rank_range(self) -> tuple[Ints, Ints]:
        """The 5th and 95th percentiles of each rank, stretched where needed to hold the rank of the rating itself."""
        low, high = self._ranks.rank_range()
        behind = -levels(self.mean)
        shown = 1 + np.searchsorted(np.sort(behind), behind)
        return low.clip(1, shown), high.clip(shown, len(self))

    def chance(self, top: int) -> Floats:
        """The chance that each item is among the best `top`."""
        return self._ranks.chance(top)

    def draws(self, count: int, seed: int = 0) -> Floats:
        """Ratings as they may truly be, but for any error that all share: a row a draw, in mirrored pairs."""
        random, half = np.random.default_rng(seed), (count + 1) // 2
        errors = np.zeros((half, len(self)), dtype=np.float32)
        unit = float(self.sd.max()) or 1.0  # Single precision is twice as fast, and has a narrow range.
        if self.own.any():
            errors[:, self._canonical[0]] = random.standard_normal(errors.shape, dtype=np.float32)
            errors *= np.sqrt(self.own) / unit
        if self.factors is not None:
            shocks = random.standard_normal((half, self.factors.shape[1]), dtype=np.float32)
            errors += shocks @ (self._canonical_factors / unit).T.astype(np.float32)
        return np.asarray(self.mean + np.float64(unit) * np.concatenate([errors, -errors])[:count])

    @cached_property
    def _canonical(self) -> tuple[Ints, Ints]:
        return _canonical(self.mean, self.sd**2)

    @cached_property
    def _canonical_factors(self) -> Floats:
        """Any rotation of the factors gives the same errors. This one does not depend on which of them was given."""
        assert self.factors is not None
        if self.factors.shape[1] >= len(self):  # `from_covariance` has seen to it.
            return self.factors
        probes = np.random.default_rng(0).standard_normal(self.factors.shape)
        turn, triangle = np.linalg.qr(self.factors[self._canonical[0]].T @ probes)
        return np.asarray(self.factors @ (turn * np.copysign(1, triangle.diagonal())))

    @cached_property
    def _ranks(self) -> IndependentRanks | DrawnRanks:
        if self.factors is None:
            return IndependentRanks(self.mean, np.sqrt(self.own))
        return DrawnRanks(self.draws(int(np.clip(_DRAWN_CELLS // len(self), *_DRAWS))), self._canonical[1])


def _canonical(mean: Floats, variance: Floats) -> tuple[Ints, Ints]:
    """An order of the items that owes nothing to their names, and one label for those that it cannot tell apart."""
    return alike(levels(mean), coarse_levels(variance))
