"""What a method expects of games yet to be played."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.games import Games


@dataclass(frozen=True)
class Fixtures:
    """Coming games. `a`, `b`, `home` and `players` are as in Games, and `day` is like its `date`."""

    a: Ints
    b: Ints
    home: Ints
    day: Floats | None = None
    players: Ints | None = None


@dataclass(frozen=True)
class Forecast:
    """For each fixture, the chances that a wins and that it is drawn, and a's margin where the method has points."""

    win: Floats
    draw: Floats
    margin: Floats | None = None

    @classmethod
    def from_chance(cls, chance: Floats, draws: float, margin: Floats | None = None) -> Forecast:
        """For a model that counts a draw as half a win. `draws` is their share among even games; see `even_draws`."""
        draw = draws * 4 * chance * (1 - chance)
        return cls(chance - draw / 2, draw, margin)

    @property
    def loss(self) -> Floats:
        return np.maximum(1 - self.win - self.draw, 0)

    @property
    def chance(self) -> Floats:
        """a's expected result, with a draw as half a win."""
        return self.win + self.draw / 2


@dataclass(frozen=True)
class Prediction:
    """One coming game, from a's side. `chance` counts a draw as half a win; `margin` needs a method with points."""

    a: str
    b: str
    chance: float
    margin: float | None
    win: float
    draw: float
    loss: float


Predictor = Callable[[Fixtures], Forecast]


def even_draws(games: Games, chance: Floats) -> float:
    """The `draws` at which games with these chances are drawn as often as they were. Above 1/2 no win is left."""
    drawn, closeness = games.weight @ (games.result == 0.5), games.weight @ (4 * chance * (1 - chance))
    return float(min(drawn / closeness, 0.5)) if drawn and closeness else 0.0
