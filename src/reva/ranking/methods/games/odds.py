"""Predictions from ratings whose differences are log-odds."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from reva.arrays import Floats
from reva.core.convert import Data
from reva.core.games import Games
from reva.numerics.logistic import logistic
from reva.ranking.forecasts import Fixtures, Forecast, even_draws


@dataclass(frozen=True)
class Odds:
    """`past` is what was rated, which shows how common draws are."""

    ratings: Floats
    past: Data
    home: float = 0.0

    def __call__(self, fixtures: Fixtures) -> Forecast:
        return Forecast.from_chance(self._chance(fixtures), self._draws)

    def _chance(self, games: Fixtures | Games) -> Floats:
        return logistic(self.ratings[games.a] - self.ratings[games.b] + self.home * games.home)

    @cached_property
    def _draws(self) -> float:
        return even_draws(self.past, self._chance(self.past)) if isinstance(self.past, Games) else 0.0
