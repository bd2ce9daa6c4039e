"""The dynamic model, fitted to the games up to some day."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.names import MISSING
from reva.models.dynamic.filtering import MEAN, VARIANCE, Smoothed, run
from reva.models.dynamic.learning import Learned, is_one_day, learn, relevance, scale_of
from reva.models.dynamic.scoring import maximise
from reva.models.dynamic.sweeps import LOGISTIC_VARIANCE, OUTLIER
from reva.models.dynamic.timeline import Timeline, novice, recent_share, traits
from reva.numerics.logistic import logistic
from reva.progress import task

_TOLERANCE = 1e-3  # Of the change that a sweep makes to a typical expected gap, in log-odds or the like.
_SWEPT_GAMES, _SWEEPS = 8_000_000, (8, 400)  # The work allowed for smoothing, and the fewest and most sweeps.
_LINK_GAMES, _LINK_STEPS = 50_000, 12  # The latest games, which are plenty for two numbers.
# In a walk, once the games have grown by these factors. The filter runs daily.
_LEARN_AGAIN, _SMOOTH_AGAIN = 1.15, 1.02


class DynamicFit:
    """From the days before the one numbered `last`, and nothing later. The settings are `learned` unless given."""

    def __init__(self, line: Timeline, last: int, learned: Learned | None = None) -> None:
        self.line, self.last, self.unit = line, last, scale_of(line, last)
        self.learned = learned or learn(line, last, self.unit)
        self.settings = self.learned.settings
        self.noise = self.settings.noise or LOGISTIC_VARIANCE**0.5
        sweeps = int(np.clip(_SWEPT_GAMES // line.day_games[last], *_SWEEPS))
        self.smoothed = Smoothed(line, self.settings, self.unit, last, sweeps, _TOLERANCE / line.width)
        self.home_advantage = float(self.smoothed.state[-1, 0])

    @cached_property
    def latest(self) -> Ints:
        """Each item's latest node, or MISSING."""
        nodes, latest = np.arange(self.line.day_nodes[self.last]), np.full(self.line.size + 1, MISSING)
        np.maximum.at(latest, self.line.item[nodes], nodes)
        return latest[:-1]

    def strengths(self, items: Ints, day: Floats | float) -> tuple[Floats, Floats]:
        """Means and variances on a day no earlier than the last game's."""
        line, node, state = self.line, self.latest[items], self.smoothed.state[items]
        rest = np.where(node == MISSING, 0, day - line.day[node])
        experience, recent = (
            (part[node] + line.played[node]) * (node != MISSING) for part in (line.experience, line.recent)
        )
        keep1, keep2, added1, added2 = self.settings.moves(rest)[: len(items)].T
        mean = keep1 * state[:, 0] + keep2 * state[:, 1]
        mean += self.settings.effects @ traits(experience, recent * recent_share(rest), rest)
        kept = keep1**2 * state[:, 2] + 2 * keep1 * keep2 * state[:, 3] + keep2**2 * state[:, 4]
        return mean, kept + added1 * (1 + self.settings.novice_drift * novice(experience)) + added2

    def gaps(self, sides: Ints, home: Ints, day: Floats) -> tuple[Floats, Floats]:
        """The mean and variance of a's strength less b's, in games whose `sides` are as in Games."""
        game, side, _ = places = np.nonzero(sides != MISSING)
        mean, variance = self.strengths(sides[places], day[game])
        gap = np.bincount(game, (1 - 2 * side) * mean, len(sides)) + self.home_advantage * home
        return gap, np.bincount(game, variance, len(sides)) + self.smoothed.state[-1, 2] * home**2

    def gaps_until(self, end: int) -> tuple[Floats, Floats]:
        """As `gaps`, for the timeline's own games up to the day numbered `end`, each from the days before it."""
        expected = run(self.line, self.settings, self.smoothed.state.copy(), self.last, end)
        return expected[MEAN], expected[VARIANCE]

    def chances(self, gap: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """Of a win and of a draw."""
        return _ordered_logit(gap / np.sqrt(self.noise**2 + variance), *self._link)

    @cached_property
    def _link(self) -> tuple[float, float]:
        """The slope and draw width that best turn the past's expected gaps into its results."""
        line, smoothed = self.line, self.smoothed
        foreseen = smoothed.expected if is_one_day(line, self.last) else smoothed.ahead
        games = slice(max(line.day_games[self.last] - _LINK_GAMES, 0), line.day_games[self.last])
        lead, result = (foreseen[MEAN] / np.sqrt(self.noise**2 + foreseen[VARIANCE]))[games], line.result[games]
        has_draws = float((result == 0.5).any())

        def link(point: Floats) -> tuple[float, float]:
            return float(np.exp(point[0])), float(np.exp(point[1])) * has_draws

        def likelihoods(point: Floats) -> Floats:
            win, draw = _ordered_logit(np.where(result == 0, -lead, lead), *link(point))
            return np.log(np.maximum(np.where(result == 0.5, draw, win), 1e-300))

        centre, sd = np.log([LOGISTIC_VARIANCE**0.5, 0.3]), np.array([0.1, 2.0])
        return link(maximise(likelihoods, relevance(line, self.last)[games], centre, sd, centre, _LINK_STEPS).point)

    def outliers(self) -> Ints:
        """The games whose margins are too wild to have counted, by their places in the Games."""
        if not self.line.has_points:
            return np.zeros(0, dtype=np.intp)
        games, expected = self.line.games_in(0, self.last), self.smoothed.expected
        surprise = np.abs(self.line.outcome[games] - expected[MEAN])
        # Lopsided games vary more.
        reach = OUTLIER * np.sqrt(self.noise**2 + expected[VARIANCE] + (expected[MEAN] / 2) ** 2)
        return np.sort(self.line.order[games][surprise > reach])


def walk(line: Timeline, first: int) -> Floats:
    """Rows of win, draw and margin for the games from the day numbered `first`, each from the days before it."""
    foreseen, learned, learned_on = [], None, 0
    with task("Testing dynamic", line.day_games[-1] - line.day_games[first]) as advance:
        while first < len(line.days):
            if (seen := line.day_games[first]) >= _LEARN_AGAIN * learned_on:
                learned, learned_on = None, seen
            fit = DynamicFit(line, first, learned)
            end = min(int(np.searchsorted(line.day_games, _SMOOTH_AGAIN * seen)), len(line.days))
            gap, variance = fit.gaps_until(end)
            foreseen.append([*fit.chances(gap, variance), gap])
            learned, first = fit.learned, end
            advance(len(gap))
    return np.hstack(foreseen)


def _ordered_logit(lead: Floats, slope: float, draw_width: float) -> tuple[Floats, Floats]:
    win = logistic(slope * lead - draw_width)
    return win, logistic(slope * lead + draw_width) - win
