"""Run the dynamic model over a timeline, with given settings."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats
from reva.models.dynamic.settings import Settings
from reva.models.dynamic.sweeps import backward, forward
from reva.models.dynamic.timeline import Timeline

MEAN, VARIANCE, LIKELIHOOD, SCATTER = range(4)
_NOTHING = (np.empty((0, 5)), np.empty((0, 0, 2)), np.empty((0, 2)), np.empty((0, 2)))
_HOME_SD = 0.5
_STEP_SIZE = 0.8  # All in a game move at once, so full steps would overshoot, and the more so in larger sides.


def first_state(line: Timeline, settings: Settings, unit: float) -> Floats:
    """The belief about each item, and last the home ground, on the morning of its first game."""
    state = np.zeros((line.size + 1, 5))
    state[:-1, 0] = settings.newcomer * line.lateness
    state[:-1, 2], state[:-1, 4] = settings.spread**2, settings.form**2
    state[-1, 2] = (_HOME_SD * unit) ** 2
    return state


def run(
    line: Timeline,
    settings: Settings,
    state: Floats,
    first: int,
    last: int,
    smoothing: tuple[Floats, Floats, Floats, Floats] = _NOTHING,
    step_size: float = 0.0,
) -> Floats:
    """Carry `state` from the day numbered `first` to just before `last`. Gives four rows, MEAN and so on, of games."""
    offset = settings.effects @ line.traits[:, line.games_in(first, last)]
    expected = np.empty((4, len(offset)))
    forward(
        (line.day_games[first : last + 1], line.day_nodes[first : last + 1], line.item, line.step, line.novice),
        (line.member, line.sign, line.outcome, line.weight, line.overlap),
        (settings.moves(line.rests), settings.novice_drift, settings.noise, settings.draw_width),
        offset,
        state,
        expected,
        smoothing,
        step_size,
    )
    return expected


class Smoothed:
    """Beliefs from all the games before the day numbered `last`.

    `state` holds each item's after its latest game, and `marginal` the mean and variance of each node's strength,
    without the traits. `ahead` is what the filter expected of each game, and `expected` what all the others say of it.
    """

    def __init__(
        self, line: Timeline, settings: Settings, unit: float, last: int, sweeps: int, tolerance: float
    ) -> None:
        games, nodes = line.day_games[last], line.day_nodes[last]
        later, evidence, self.marginal = np.empty((nodes, 5)), np.empty((nodes, 2)), np.empty((nodes, 2))
        smoothing = later, np.zeros((games, line.member.shape[1], 2)), evidence, self.marginal
        moves, self.state = settings.moves(line.rests), first_state(line, settings, unit)
        self.ahead = self.expected = run(line, settings, self.state, 0, last, smoothing)
        self.converged = False
        for sweep in range(sweeps):
            backward(line.item, line.step, line.novice, moves, settings.novice_drift, evidence, later, line.size + 1)
            before, self.state = self.expected[MEAN], first_state(line, settings, unit)
            self.expected = run(line, settings, self.state, 0, last, smoothing, _STEP_SIZE / line.width)
            if sweep and np.sqrt(np.mean((self.expected[MEAN] - before) ** 2)) < tolerance * unit:
                self.converged = True
                break
