"""How the errors of a small league's ratings go together, which beliefs held item by item cannot show."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from reva.arrays import Floats
from reva.core.groups import components
from reva.models.comparisons.divisions import Divisions
from reva.models.dynamic.filtering import SCATTER
from reva.models.dynamic.fit import DynamicFit
from reva.models.dynamic.timeline import Timeline, novice
from reva.numerics.graph import Graph
from reva.numerics.weak_modes import weak_modes

MOST_TEAMS, MOST_PLAYERS = 400, 1000  # The work grows with the cube. Teammates' errors are the most entangled.
# In days. The older the games, the less their dates matter.
_AGES = np.append(np.inf, 14 * 1.7 ** np.arange(12, -1, -1))


def covariance(fit: DynamicFit, day: float, level_variance: float) -> Floats:
    """Of the strengths on a day, by a full Kalman filter that takes each period's games at once.

    Divisions that seldom meet may differ in level, with that variance. What the filter would miss of it is error too.
    """
    line, settings, size = fit.line, fit.settings, fit.line.size
    days = np.repeat(line.days[: fit.last], np.diff(line.day_games[: fit.last + 1]))
    starts = np.searchsorted(days, days[-1] - _AGES) if settings.drift else np.array([0])
    edges = np.unique(np.append(starts, len(days)))
    levels, experience, now = _divisions(line, len(days)), np.zeros(size), days[0]
    joint: Floats = np.diag(np.repeat([settings.spread**2, settings.form**2], size))
    caught: Floats = np.zeros((2 * size, levels.shape[1]))

    def moved(to: float) -> tuple[Floats, Floats]:
        keep1, keep2, added1, added2 = settings.moves(np.array([to - now]))[0]
        has_played = np.tile(experience > 0, 2)
        keep = np.where(has_played, np.repeat([keep1, keep2], size), 1)
        added = np.append(added1 * (1 + settings.novice_drift * novice(experience)), np.full(size, added2))
        return joint * np.outer(keep, keep) + np.diag(added * has_played), caught * keep[:, None]

    for start, stop in pairwise(edges):
        middle, games = days[start:stop].mean(), slice(start, stop)
        (joint, caught), now = moved(middle), middle
        precision = _gram(line, games, line.weight[games] / fit.smoothed.expected[SCATTER, games])
        crossed = joint[:size] + joint[size:]
        gain = crossed.T @ np.linalg.solve(
            np.eye(size) + precision @ (crossed[:, :size] + crossed[:, size:]), precision
        )
        joint -= gain @ crossed
        caught += gain @ (levels - caught[:size] - caught[size:])
        experience += _gram(line, games, line.weight[games]).diagonal()
    joint, caught = moved(day)
    total, missed = joint.reshape(2, size, 2, size).sum(axis=(0, 2)), levels - caught[:size] - caught[size:]
    return np.asarray((total + total.T) / 2 + level_variance * missed @ missed.T)


def _gram(line: Timeline, games: slice, weight: Floats) -> Floats:
    """For each two items, the weight of their games on one side less that of their games on opposite sides."""
    size, sign = line.size, line.sign[games, : 2 * line.width]
    item = line.item[line.member[games, : 2 * line.width]].astype(np.intp) % size  # An empty place has a sign of 0.
    pairs, products = item[:, :, None] * size + item[:, None], weight[:, None, None] * sign[:, :, None] * sign[:, None]
    return np.bincount(pairs.ravel(), products.ravel(), size**2).reshape(size, size).astype(float)


def _divisions(line: Timeline, games: int) -> Floats:
    """A row an item, which says how far it shares in each division's level."""
    met = _gram(line, slice(games), line.weight[:games])
    here = np.flatnonzero(met.diagonal())
    opposed = np.triu(-met[np.ix_(here, here)], 1)
    first, second = np.nonzero(opposed > 0)
    graph = Graph(first, second, components(first, second, len(here)))
    membership = Divisions(weak_modes(graph, opposed[first, second]), len(here)).membership
    levels = np.zeros((line.size, membership.shape[1]))
    levels[here] = membership
    return levels
