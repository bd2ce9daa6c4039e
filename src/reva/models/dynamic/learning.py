"""Learn the settings under which each day's games were best foreseen from the days before."""

from __future__ import annotations

from collections.abc import Callable
from math import hypot

import numpy as np

from reva.arrays import Floats
from reva.models.dynamic.filtering import LIKELIHOOD, Smoothed, first_state, run
from reva.models.dynamic.settings import PRIORS, Settings
from reva.models.dynamic.timeline import Timeline

_MOST_JUDGED = 120_000  # The latest games, on which settings are judged.
_MOST_STEPS = 25
_NUDGE = 1e-4
_SETTLED = 0.05  # A gain in log posterior that no forecast would show.
_STATIC_SWEEPS = 12
_LEAST_NOISE = 0.05  # Of a typical margin. Made-up games may fit perfectly.
_MEMORY = 10_000  # Games. Enough to learn from, so beyond them the sport of today can count for more.

Likelihoods = Callable[[Floats], Floats]


def maximise(around: Callable[[Floats], Likelihoods], weight: Floats, centre: Floats, sd: Floats) -> Floats:
    """The posterior mode under independent normal priors, by the scoring of Berndt, Hall, Hall and Hausman (1974).

    `around(point)` gives the function from points near it to each game's log likelihood.
    """
    point = centre
    for _ in range(_MOST_STEPS):
        likelihoods = around(point)
        here = likelihoods(point)
        scores = np.array([likelihoods(point + nudge) - here for nudge in _NUDGE * np.eye(len(point))]) / _NUDGE
        slope = scores @ weight - (point - centre) / sd**2
        step = np.linalg.solve((scores * weight) @ scores.T + np.diag(sd**-2), slope)
        step /= max(np.abs(step).max(), 1)  # No setting moves by more than a factor of e at once.
        for tried in point + np.outer(0.5 ** np.arange(6), step):
            penalty = np.sum(((tried - centre) ** 2 - (point - centre) ** 2) / sd**2) / 2
            if (gain := weight @ (likelihoods(tried) - here) - penalty) > 0:
                point = tried
                break
        if not gain > _SETTLED:
            break
    return point


def scale_of(line: Timeline, last: int) -> float:
    """What stands for one unit of log-odds: a typical margin, which no wild one can move."""
    margins = np.abs(line.outcome[line.games_in(0, last)])
    if not line.has_points or not margins.any():
        return 1.0
    return float(np.minimum(margins, 3 * np.median(margins[margins > 0])).mean())


def is_static(line: Timeline, last: int) -> bool:
    """Whether most games are on one day, so that the earlier days foresee too little to learn from."""
    played = np.add.reduceat(line.weight[line.games_in(0, last)], line.day_games[:last])
    return bool(2 * played.max() > played.sum())


def learn(line: Timeline, last: int, unit: float) -> Settings:
    """From the days before the one numbered `last`. With too few days, each game is foreseen from all the others."""
    static, fixed = is_static(line, last), _fixed(line, last)
    free = {name: prior for name, prior in PRIORS.items() if name not in fixed}
    is_log = np.array([prior.is_log for prior in free.values()])
    units = np.array([unit if prior.is_strength else 1 for prior in free.values()])
    centre = np.array([np.log(prior.centre) if prior.is_log else prior.centre for prior in free.values()])
    first = 0 if static else judged_from(line, last)
    is_new = np.bincount(line.item[: line.day_nodes[first]], minlength=line.size + 1) == 0

    def settings_at(point: Floats) -> Settings:
        values = np.where(is_log, np.exp(point), point) * units
        settings = Settings(**fixed, **dict(zip(free, values.tolist(), strict=True)))
        return settings._replace(noise=settings.noise and hypot(settings.noise, _LEAST_NOISE * unit))

    def around(point: Floats) -> Likelihoods:
        earlier = first_state(line, settings_at(point), unit)
        run(line, settings_at(point), earlier, 0, first)

        def likelihoods(near: Floats) -> Floats:
            settings = settings_at(near)
            if static:
                return Smoothed(line, settings, unit, last, _STATIC_SWEEPS, 0).expected[LIKELIHOOD]
            state = np.where(is_new[:, None], first_state(line, settings, unit), earlier)
            return run(line, settings, state, first, last)[LIKELIHOOD]

        return likelihoods

    sd = np.array([prior.sd for prior in free.values()])
    return settings_at(maximise(around, relevance(line, first, last), centre, sd))


def judged_from(line: Timeline, last: int) -> int:
    """The first of the days whose games are learned from."""
    return max(int(np.searchsorted(line.day_games, line.day_games[last] - _MOST_JUDGED, "right")) - 1, 0)


def relevance(line: Timeline, first: int, last: int) -> Floats:
    """How much each game says of the settings that hold now."""
    ends = line.day_games[first : last + 1]
    fading = np.exp((ends[1:] - ends[-1]) / max(_MEMORY, ends[-1] / 3))
    return np.asarray(line.weight[line.games_in(first, last)] * np.repeat(fading, np.diff(ends)))


def _fixed(line: Timeline, last: int) -> dict[str, float]:
    """The settings of which these games can say nothing."""
    games = line.games_in(0, last)
    fixed = {"draw_width" if line.has_points else "noise": 0.0}
    if not (line.result[games] == 0.5).any():
        fixed["draw_width"] = 0.0
    if not line.home[games].any():
        fixed["home_drift"] = 0.0
    if not line.traits[-1, games].any():
        fixed["extra_player"] = 0.0
    if is_static(line, last):
        moving = ("drift", "novice_drift", "form", "home_drift", "newcomer", "experience", "activity", "rust")
        fixed |= dict.fromkeys(moving, 0.0) | {"reversion": 1e-9, "form_time": 1.0}
    return fixed
