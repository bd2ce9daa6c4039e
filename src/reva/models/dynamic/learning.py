"""Learn the settings under which each day's games were best foreseen from the days before."""

from __future__ import annotations

from functools import partial
from math import exp, hypot
from typing import NamedTuple

import numpy as np

from reva.arrays import Floats
from reva.models.dynamic.filtering import LIKELIHOOD, Smoothed, first_state, run
from reva.models.dynamic.scoring import Mode, maximise
from reva.models.dynamic.settings import NO_CHANGE, NO_TRAITS, PRIORS, Settings
from reva.models.dynamic.timeline import Timeline

_ENOUGH = 120_000  # Games, to bring the settings within a few steps of their best.
_MOST_STEPS, _FINAL_STEPS = 25, 3
_MEMORY = 10_000  # Games. Enough to learn from, so beyond them the sport of today can count for more.
_STATIC_SWEEPS = 12
_LEAST_NOISE = 0.05  # Of a typical margin. Made-up games may fit perfectly.
# Simpler and simpler accounts, each taken unless it loses this much log posterior, which luck seldom gains in generated
# leagues. Otherwise a league in which nothing changes would be rated by the noise in these settings.
_SIMPLER = ((NO_TRAITS, 3.0), (NO_TRAITS | NO_CHANGE, 1.5))
_HOPELESS = 50.0  # A loss that learning the other settings again would not make up.


class Learned(NamedTuple):
    """Where `settings` have nothing change, a `rival` account in which it does keeps some `chance` of being right."""

    settings: Settings
    rival: Settings | None = None
    chance: float = 0.0


def scale_of(line: Timeline, last: int) -> float:
    """What stands for one unit of log-odds: a typical margin, which no wild one can move."""
    margins = np.abs(line.outcome[line.games_in(0, last)])
    if not line.has_points or not margins.any():
        return 1.0
    return float(np.minimum(margins, 3 * np.median(margins[margins > 0])).mean())


def is_one_day(line: Timeline, last: int) -> bool:
    """Whether most games are on one day, so that the earlier days foresee too little to learn from."""
    played = np.add.reduceat(line.weight[line.games_in(0, last)], line.day_games[:last])
    return bool(2 * played.max() > played.sum())


def relevance(line: Timeline, last: int) -> Floats:
    """How much each game says of the settings that hold now."""
    ends = line.day_games[: last + 1]
    fading = np.exp((ends[1:] - ends[-1]) / max(_MEMORY, ends[-1] / 3))
    return np.asarray(line.weight[line.games_in(0, last)] * np.repeat(fading, np.diff(ends)))


def learn(line: Timeline, last: int, unit: float) -> Learned:
    """From the days before the one numbered `last`. With too few days, each game is foreseen from all the others."""
    fixed = _untold(line, last)
    if is_one_day(line, last):
        return Learned(_Search(line, unit, fixed | NO_TRAITS | NO_CHANGE).best(last)[0])
    search = _Search(line, unit, fixed)
    settings, merit = search.best(last)
    for simpler, allowance in _SIMPLER:
        if relevance(line, last) @ search.likelihoods(settings._replace(**simpler), last) < merit - _HOPELESS:
            break
        plain, plain_merit = _Search(line, unit, fixed | simpler).best(last)
        if plain_merit < merit - allowance:
            break
        if not plain.drift:
            return Learned(plain, settings, 1 - 1 / (1 + exp(merit - plain_merit)))
        settings, merit = plain, plain_merit
    return Learned(settings)


def _untold(line: Timeline, last: int) -> dict[str, float]:
    """The settings of which these games can say nothing."""
    games = line.games_in(0, last)
    is_told = {
        "noise": line.has_points,
        "draw_width": not line.has_points and (line.result[games] == 0.5).any(),
        "home_drift": line.home[games].any(),
        "extra_player": line.traits[-1, games].any(),
    }
    return {name: 0.0 for name, told in is_told.items() if not told}


class _Search:
    """For the settings that are not `fixed`. A point holds them, or their logs, as their priors do."""

    def __init__(self, line: Timeline, unit: float, fixed: dict[str, float]) -> None:
        self._line, self._unit, self._fixed = line, unit, fixed
        self._free = {name: prior for name, prior in PRIORS.items() if name not in fixed}
        self._centre, self._sd, self._is_log, is_strength = map(np.array, zip(*self._free.values(), strict=True))
        self._centre[self._is_log] = np.log(self._centre[self._is_log])
        self._units = np.where(is_strength, unit, 1)

    def best(self, last: int) -> tuple[Settings, float]:
        """The likeliest settings, and their log posterior. With many games, the early ones bring them close first."""
        games, start, steps = self._line.day_games, self._centre, _MOST_STEPS
        if games[last] > 2 * _ENOUGH and (early := int(np.searchsorted(games, _ENOUGH))) < last:
            start, steps = self._mode(early, start, steps).point, _FINAL_STEPS
        mode = self._mode(last, start, steps)
        # These two set the intervals. Where few games leave them in doubt, their mean squares exceed their modes'.
        is_scale = np.isin(list(self._free), ["noise", "spread"])
        return self._settings(mode.point + mode.variance * is_scale), mode.log_posterior

    def likelihoods(self, settings: Settings, last: int, from_all: bool = False) -> Floats:
        """Each game's, given the earlier days or `from_all` the other games."""
        if from_all:
            return np.asarray(Smoothed(self._line, settings, self._unit, last, _STATIC_SWEEPS, 0).expected[LIKELIHOOD])
        state = first_state(self._line, settings, self._unit)
        return np.asarray(run(self._line, settings, state, 0, last)[LIKELIHOOD])

    def _mode(self, last: int, start: Floats, steps: int) -> Mode:
        likelihoods = partial(self.likelihoods, last=last, from_all=is_one_day(self._line, last))
        weight = relevance(self._line, last)
        return maximise(lambda point: likelihoods(self._settings(point)), weight, self._centre, self._sd, start, steps)

    def _settings(self, point: Floats) -> Settings:
        values = np.where(self._is_log, np.exp(point), point) * self._units
        settings = Settings(**self._fixed, **dict(zip(self._free, values.tolist(), strict=True)))
        return settings._replace(noise=settings.noise and hypot(settings.noise, _LEAST_NOISE * self._unit))
