"""Rank ranges and chances of a top place, for independent normal ratings, without drawing samples.

Were an item's true rating t, the number of others above it would be a sum of independent coin tosses: near normal,
with a mean and a variance that depend on t alone. One sort gives both at every t.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.numerics.normal import Z90, normal_below

# Each normal curve is cut into slices, with cuts at 0 and at Z90, so that an item's own share there is exact.
_CUTS = Z90 / 4 * np.arange(-8, 9)
_BELOW = np.r_[0, normal_below(_CUTS), 1]
_MASS = np.diff(_BELOW)
_CENTRES = -np.diff(np.r_[0, np.exp(-(_CUTS**2) / 2) / np.sqrt(2 * np.pi), 0]) / _MASS
_VARIANCE_STEP = np.diff(_BELOW * (1 - _BELOW))
_CUT_POINTS = 48
_RESOLUTION = 1e-9


class IndependentRanks:
    """Items whose true ratings are normal about `mean`, where higher is better."""

    def __init__(self, mean: Floats, sd: Floats) -> None:
        scale = max(np.ptp(mean), np.max(sd)) or 1.0
        # Negated, so that sorted order is rank order; rounded, so that float noise parts no equal items.
        self._place = np.round((np.max(mean) - mean) / scale / _RESOLUTION) * _RESOLUTION
        self._sd = np.maximum(sd / scale, 10 * _RESOLUTION)
        points = (self._place[:, None] + self._sd[:, None] * _CENTRES).ravel()
        order = np.argsort(points)
        piece = order % len(_CENTRES)
        self._points = points[order]
        self._ahead = np.r_[0, np.cumsum(_MASS[piece])]
        self._variance = np.r_[0, np.cumsum(_VARIANCE_STEP[piece])].clip(0)

    def rank_range(self) -> tuple[Ints, Ints]:
        """The 5th and 95th percentiles of each rank."""
        by_place = np.argsort(self._place)
        middle, _ = self._rank_at(0, by_place)
        ends = []
        for z in (-Z90, Z90):
            rank, variance = self._rank_at(z, by_place)
            ends.append(np.rint(middle + np.sign(z) * np.sqrt((rank - middle) ** 2 + z**2 * variance)))
        return ends[0].astype(np.int64), ends[1].astype(np.int64)

    def chance(self, top: int) -> Floats:
        """The chance that each item is among the best `top`."""
        if top >= len(self._place):
            return np.ones(len(self._place))
        grid = self._around_cut(top)
        chance: Floats = (self._place < grid[0]).astype(float)
        open_ = (self._place + 7 * self._sd > grid[0]) & (self._place - 7 * self._sd < grid[-1])
        places = top - chance[~open_].sum()
        ahead = normal_below((grid[:, None] - self._place[open_]) / self._sd[open_])
        fits = _room_left(ahead, places)
        between = (np.diff(ahead, axis=0) * (fits[1:] + fits[:-1])).sum(0) / 2
        chance[open_] = _summing_to(ahead[0] * fits[0] + between + (1 - ahead[-1]) * fits[-1], places)
        return chance

    def _rank_at(self, z: float, by_place: Ints) -> tuple[Floats, Floats]:
        """The mean and variance of each item's rank, were it z deviations worse than rated."""
        at = np.empty_like(by_place)
        at[by_place] = np.searchsorted(self._points, (self._place + z * self._sd)[by_place])  # near-sorted keys: faster
        own = normal_below(z)
        return 1 + self._ahead[at] - own, (self._variance[at] - own * (1 - own)).clip(0)

    def _around_cut(self, top: int) -> Floats:
        """Ratings that span where the cut may fall, closest together where most items lie."""
        reach = 4 * np.sqrt(self._variance) + 0.99
        possible = np.flatnonzero(np.abs(self._ahead - top) <= reach)
        span = self._points[max(possible[0] - 1, 0) : possible[-1] + 1]
        return np.asarray(np.interp(np.linspace(0, len(span) - 1, _CUT_POINTS), np.arange(len(span)), span))


def _room_left(ahead: Floats, places: float) -> Floats:
    """At each point (a row), the chance that fewer than `places` of an item's rivals are ahead of it."""
    if places == 1:  # exact, and just where the normal curve fits worst
        behind = np.log((1 - ahead).clip(1e-300))
        return np.asarray(np.exp(behind.sum(1, keepdims=True) - behind))
    toss = ahead * (1 - ahead)
    rivals, variance = ahead.sum(1, keepdims=True) - ahead, toss.sum(1, keepdims=True) - toss
    return np.asarray(normal_below((places - 0.5 - rivals) / np.sqrt(variance.clip(1e-12))))


def _summing_to(chance: Floats, total: float) -> Floats:
    """Scale all odds alike until the chances fill the places, which takes out most of the approximation's error."""
    chance = chance.clip(0, 1)
    for _ in range(3):
        odds = np.exp(np.clip((total - chance.sum()) / (chance @ (1 - chance) + 1e-6), -1, 1))
        chance = chance * odds / (1 - chance + chance * odds)
    return chance
