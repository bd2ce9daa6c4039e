"""Weights that make later games count for more."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from reva.arrays import Floats
from reva.core.errors import RevaError, as_float
from reva.core.notes import Setting

# From the days gone since the first game, and the share of the season that they are.
KINDS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "linear": lambda days, share: share,
    "log": lambda days, share: np.log1p(share),
    "exponential": lambda days, share: np.exp(share),
    "step": lambda days, share: 1 + days // 14,
}
_MOST_HALVINGS = 100  # An ancient game still links its teams.


@dataclass(frozen=True)
class Recency:
    kind: str | None
    half_life: float | None

    def __post_init__(self) -> None:
        kinds, recency, half_life = ", ".join(KINDS), Setting("recency"), Setting("half_life")
        if (self.kind is None) == (self.half_life is None):
            raise RevaError("Give either ", recency, f" ({kinds}) or ", half_life, " in days.", kind="bad-option")
        if self.kind is not None and self.kind not in list(KINDS):
            cause = f" must be one of {kinds}, not {self.kind!r}. For a number of days use "
            raise RevaError(recency, cause, half_life, ".", kind="bad-option")
        is_days = isinstance(self.half_life, Real) and 0 < as_float(self.half_life) < math.inf
        if self.half_life is not None and not is_days:
            raise RevaError(half_life, f" must be a number of days above 0, not {self.half_life!r}.", kind="bad-option")

    def weights(self, dates: Floats) -> Floats:
        days = dates - dates.min()
        span = days.max()
        if self.half_life is not None:
            return np.asarray(0.5 ** (np.minimum(span - days, _MOST_HALVINGS * self.half_life) / self.half_life))
        return KINDS[str(self.kind)](days, days / span) if span else np.ones(len(days))

    def __str__(self) -> str:
        return f"{self.kind} recency weights" if self.kind else f"a half-life of {self.half_life:,g} days"
