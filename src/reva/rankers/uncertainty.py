"""Intervals, rank ranges and chances for a model whose ratings have normal errors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reva.arrays import Floats, Ints
from reva.solvers.rank_ranges import Z90, Field


@dataclass(frozen=True)
class NormalUncertainty:
    """`sd` is each item's own error. `shared_sd` is an error common to all: it widens intervals and moves no rank."""

    mean: Floats
    sd: Floats
    lower_is_better: bool = False
    shared_sd: float = 0.0

    def columns(self, top: int | None) -> dict[str, Floats | Ints]:
        """90% `low`, `high`, `rank_low` and `rank_high`; with `top`, also the `chance` of a place in it."""
        field = Field(-self.mean if self.lower_is_better else self.mean, self.sd)
        reach = Z90 * np.hypot(self.sd, self.shared_sd)
        rank_low, rank_high = field.rank_range()
        ranges: dict[str, Floats | Ints] = {"low": self.mean - reach, "high": self.mean + reach}
        ranges |= {"rank_low": rank_low, "rank_high": rank_high}
        return ranges if top is None else ranges | {"chance": field.chance(top)}
