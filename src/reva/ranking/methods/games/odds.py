"""Predictions from ratings whose differences are log-odds."""

from __future__ import annotations

from dataclasses import dataclass

from reva.arrays import Floats, Ints
from reva.models.comparisons.strengths import logistic


@dataclass(frozen=True)
class Odds:
    ratings: Floats
    home: float = 0.0

    def __call__(self, a: Ints, b: Ints, home: Ints) -> tuple[Floats, None]:
        return logistic(self.ratings[a] - self.ratings[b] + self.home * home), None
