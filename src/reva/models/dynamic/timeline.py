"""Games laid out by day, with what was known of each entrant on the morning of its game."""

from __future__ import annotations

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.core.games import Games
from reva.core.names import MISSING
from reva.models.dynamic.sweeps import carried, number_nodes

YEAR = 365.25
_NOVICE_GAMES = 20
_RECENT_DAYS = 365
_RUST_DAYS = 90


class Timeline:
    """Arrays over games run in order of day, and `order` gives their places in the Games. Nothing looks ahead.

    The home ground is one more item, the last, which plays beside the home side. Its slot is the last too.
    """

    def __init__(self, games: Games, dates: Floats, weight: Floats) -> None:
        self.size, self.has_points = games.size, games.points_a is not None
        counted = np.flatnonzero(weight > 0)
        self.order = order = counted[np.argsort(dates[counted], kind="stable")]
        self.days, starts = np.unique(dates[order], return_index=True)
        self.day_games = np.append(starts, len(order))
        self.result, self.weight, self.home = games.result[order], weight[order], games.home[order]
        self.outcome = (games.margin if self.has_points else games.result)[order].astype(float)

        sides = games.sides[order]
        self.width = width = sides.shape[2]
        entrants = sides.reshape(len(order), -1)
        sign = np.broadcast_to(np.repeat([1, -1], width), entrants.shape)
        if self.home.any():
            entrants = np.column_stack([entrants, np.where(self.home, self.size, MISSING)])
            sign = np.column_stack([sign, self.home])
        self.sign = (sign * (entrants != MISSING)).astype(np.int8, order="C")
        self.member, self.day_nodes, self.item, self.previous, self.played = number_nodes(
            self.day_games, entrants.astype(np.int32, order="C"), self.weight, self.size + 1
        )
        self.day: Floats = np.repeat(self.days, np.diff(self.day_nodes))
        self.is_ground, is_first = self.item == self.size, self.previous == MISSING
        self.rest: Floats = np.where(is_first, 0, self.day - self.day[self.previous])
        rests = self.rest.astype(np.intp)
        is_used = np.bincount(rests) > 0
        self.rests: Floats = np.flatnonzero(is_used).astype(float)
        self.step: Ints = ((np.cumsum(is_used) - 1)[rests] + len(self.rests) * self.is_ground).astype(np.int32)

        self.experience = carried(self.previous, self.played, np.ones(len(self.item)))
        self.recent = carried(self.previous, self.played, recent_share(self.rest))
        self.novice = novice(self.experience) * ~self.is_ground
        of_nodes = traits(self.experience, self.recent, self.rest)
        self.traits = np.zeros((len(of_nodes), len(order)))
        self.overlap = np.full(len(order), np.inf)
        for nodes, side in zip(self.member.T[: 2 * width], self.sign.T, strict=False):
            self.traits += of_nodes.take(nodes, axis=1) * side
            np.minimum(self.overlap, self.played[nodes], out=self.overlap, where=side != 0)
        self.lateness = self._lateness(is_first)

    def _lateness(self, is_first: Flags) -> Floats:
        """How far each item is a newcomer and no founder: the share of earlier appearances that were not debuts."""
        debuts, seen = (np.append(0, np.cumsum(flags & ~self.is_ground)) for flags in (is_first, np.True_))
        settled = (seen - debuts)[self.day_nodes] / np.maximum(seen[self.day_nodes], 1)
        lateness = np.zeros(self.size + 1)
        lateness[self.item[is_first]] = settled[np.searchsorted(self.days, self.day[is_first])]
        return lateness[: self.size]

    def games_in(self, first: int, last: int) -> slice:
        return slice(self.day_games[first], self.day_games[last])


def novice(experience: Floats) -> Floats:
    return _NOVICE_GAMES / (_NOVICE_GAMES + experience)


def recent_share(days: Floats) -> Floats:
    return np.exp(-days / _RECENT_DAYS)


def traits(experience: Floats, recent: Floats, rest: Floats) -> Floats:
    """What may go with strength, a row each: games played, games played lately, time off, and being there at all."""
    return np.array([np.log1p(experience), np.log1p(recent), rest / (rest + _RUST_DAYS), np.ones(len(rest))])
