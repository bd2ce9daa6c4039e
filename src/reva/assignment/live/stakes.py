"""How much each item's error matters: at a cut, or in the whole order."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reva.arrays import Floats, Ints
from reva.assignment.reasons import chance_reason, range_reason
from reva.numerics.normal import Z90, normal_below

# Later answers will settle only part of what is unknown now, so the ratings will move by less than their errors.
# See docs/measurements/aiming.md.
_FORESIGHT = 0.65


@dataclass(frozen=True)
class Rivals:
    """Items that compete for `top` places, or with no `top` for their order."""

    members: Ints
    top: int | None
    track: str | None = None

    def stakes(self, mean: Floats, variance: Floats, left: Floats) -> Floats:
        """The expected loss that each unit of a member's variance causes: its density where it could be misplaced.

        `left` is the variance that the tasks which are out will leave.
        """
        mean, variance, left = mean[self.members], variance[self.members], left[self.members]
        if self.top is None:
            spread, blur = mean.var(), variance + variance.mean()
            crowding = np.exp(-((mean - mean.mean()) ** 2) / (2 * (spread + blur)))
            return np.asarray(crowding ** (spread / (spread + variance.mean())) / np.sqrt(blur))
        if self.top >= len(mean):
            return np.zeros(len(mean))
        sd = np.sqrt(variance - (1 - _FORESIGHT**2) * left)
        return np.asarray(np.exp(-(((mean - _cut(mean, sd, self.top)) / sd) ** 2) / 2) / sd)

    def misses(self, mean: Floats, variance: Floats) -> float:
        """Roughly, how many of the best-rated are expected not to belong among them."""
        if self.top is None or self.top >= len(self.members):
            return 0.0
        mean, sd = mean[self.members], np.sqrt(variance[self.members])
        return float(normal_below(-np.abs(mean - _cut(mean, sd, self.top)) / sd).sum() / 2)

    def reason(self, item: int, mean: Floats, variance: Floats) -> str:
        own, own_sd = mean[item], np.sqrt(variance[item])
        mean, sd = mean[self.members], np.sqrt(variance[self.members])
        if self.top is None:
            low, high = (1 + int((mean[self.members != item] > own + z * own_sd).sum()) for z in (Z90, -Z90))
            return range_reason(low, high, self.track)
        sure = self.top >= len(mean)
        return chance_reason(1 if sure else float(normal_below((own - _cut(mean, sd, self.top)) / own_sd)), self.track)


def _cut(mean: Floats, sd: Floats, top: int) -> float:
    """The level that `top` of the true ratings are expected to exceed, by Newton's method."""
    cut = float(np.partition(mean, (-top - 1, -top))[-top - 1 :][:2].mean())
    longest = float(sd.mean())
    for _ in range(6):
        z = (mean - cut) / sd
        surplus = float(normal_below(z).sum()) - top
        if abs(surplus) < 0.02 * top**0.5:
            break
        density = float((np.exp(-z * z / 2) / sd).sum()) / np.sqrt(2 * np.pi)
        cut += max(-longest, min(longest, surplus / (density + 1e-300)))
    return cut
