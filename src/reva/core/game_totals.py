"""Head-to-head totals of real games."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.head_to_head import HeadToHead
from reva.numerics.graph import distinct_pairs


class GameTotals(HeadToHead):
    origin: Games

    def __init__(self, games: Games) -> None:
        if games.players is not None:
            raise RevaError("Players who share sides have no record one against one.", kind="players")
        self.origin, self.items = games, games.items
        self.first, self.second, pair = distinct_pairs(games.a, games.b, games.size)
        if not games.weight.all():  # A pair whose games all weigh nothing has not met.
            met = np.bincount(pair, games.weight) > 0
            self.first, self.second, pair = self.first[met], self.second[met], np.maximum(np.cumsum(met) - 1, 0)[pair]
        self._slot = pair + max(len(self.first), 1) * (games.a > games.b)
        self._weight = games.weight if (games.weight != 1).any() else None

    def total(self, of_a: Floats | Flags, of_b: Floats | Flags) -> Floats:
        """Both sides' totals of anything that each side has in each game."""
        return self._sums(of_a) + self._sums(of_b)[::-1]

    def net(self, of_a: Floats | Ints) -> Floats:
        """The first item's total of something that b loses as a gains it."""
        return np.asarray(np.subtract(*self._sums(of_a)))

    def _sums(self, values: Floats | Flags | Ints) -> Floats:
        """Each pair's total over the games in which a is its first item, then over those in which a is its second."""
        pairs = len(self.first)
        weighted = values if self._weight is None else values * self._weight
        return np.bincount(self._slot, weighted, 2 * pairs)[: 2 * pairs].reshape(2, pairs).astype(float, copy=False)

    def groups(self) -> Ints:
        return self.origin.groups()

    @cached_property
    def games(self) -> Floats:
        return np.asarray(self._sums(np.ones(len(self._slot))).sum(axis=0))

    @cached_property
    def wins(self) -> Floats:
        return self.total(self.origin.result == 1, self.origin.result == 0)

    @cached_property
    def results(self) -> Floats:
        return self.total(self.origin.result, 1 - self.origin.result)

    @cached_property
    def draws(self) -> Floats:
        return np.asarray(self._sums(self.origin.result == 0.5).sum(axis=0))

    @cached_property
    def margins(self) -> Floats | None:
        if self.origin.points_a is None:
            return None
        lead = self.origin.margin
        return self.total(np.maximum(lead, 0), np.maximum(-lead, 0))

    @cached_property
    def points(self) -> Floats | None:
        of_a, of_b = self.origin.points_a, self.origin.points_b
        return None if of_a is None or of_b is None else self.total(of_a, of_b)

    @cached_property
    def winning_points(self) -> Floats | None:
        of_a, of_b, result = self.origin.points_a, self.origin.points_b, self.origin.result
        return None if of_a is None or of_b is None else self.total(of_a * (result == 1), of_b * (result == 0))
