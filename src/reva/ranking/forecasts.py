"""What a method expects of games yet to be played."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.games import Games

MOST_DRAWS = 0.5  # Any more would leave an outsider less than no chance to win.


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
    def from_chance(cls, chance: Floats, draws: Floats | float, margin: Floats | None = None) -> Forecast:
        """For a model that counts a draw as half a win. `draws` is their share among even games; see `even_draws`."""
        draw = draws * closeness(chance)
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
# (games, their days, a day, **options) to a Forecast of the games from that day on, each from the days before its own.
Walk = Callable[..., Forecast]


def closeness(chance: Floats) -> Floats:
    return 4 * chance * (1 - chance)


def even_draws(games: Games, chance: Floats) -> float:
    """The `draws` at which games with these chances are drawn as often as they were."""
    drawn, even = games.weight @ (games.result == 0.5), games.weight @ closeness(chance)
    return float(min(drawn / even, MOST_DRAWS)) if drawn and even else 0.0
