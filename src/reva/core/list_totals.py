"""Head-to-head totals of lists: every two items in a list play a game. The games are summed, never stored."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.core.errors import RevaError
from reva.core.head_to_head import HeadToHead
from reva.core.lists import Lists
from reva.progress import task

if TYPE_CHECKING:
    from reva.core.scores import Scores

MOST_PAIRS = 32_000_000  # Different pairs: 8,000 items that all meet, which takes several GB.
MOST_GAMES = 3_000_000_000  # Pairs counted once a list.
_BATCH = 1 << 17

Statistic = Callable[[Floats, Floats], Floats | Flags]  # Of one side, from its value and the other's.


class ListTotals(HeadToHead):
    """With `scores`, one an entry, items play with those as points. Otherwise the winner scores their distance."""

    def __init__(self, lists: Lists, origin: Scores | Lists, scores: Floats | None = None) -> None:
        _check_size(lists)
        self.origin, self.items, self.lists, self.weight = origin, lists.items, lists, lists.weight
        self._is_scored = scores is not None
        by_item = np.argsort(lists.judge.astype(np.int64) * lists.size + lists.item)
        self._item = lists.item[by_item]
        self._value = (-lists.position if scores is None else scores)[by_item]
        self.first, self.second = self._pairs()

    def _pairs(self) -> tuple[Ints, Ints]:
        lists = self.lists
        if self.weight[lists.lengths == lists.size].any():
            first, second = np.triu_indices(lists.size, 1)
            return first.astype(np.int32), second.astype(np.int32)
        from scipy.sparse import csr_array, triu

        holds = csr_array((self.weight[lists.judge] > 0, (lists.item, lists.judge)), shape=(lists.size, len(lists)))
        met = triu(holds @ holds.T, 1, format="csr")
        met.eliminate_zeros()
        met.sort_indices()
        return np.repeat(np.arange(lists.size, dtype=np.int32), np.diff(met.indptr)), met.indices.astype(np.int32)

    def discounted(self, share: Callable[[Ints], Floats]) -> Self:
        """The totals in which each game from a list of k items counts `share(k)`, as its games are not independent."""
        totals = copy.copy(self)
        for name in ("games", "wins", "draws", "results", "margins", "points", "winning_points"):
            totals.__dict__.pop(name, None)
        totals.weight = self.weight * share(self.lists.lengths)
        return totals

    def squared_margins(self) -> float:
        """The weighted sum of every game's squared margin."""
        judge, lengths = self.lists.judge, self.lists.lengths
        deviations = self._value - (np.bincount(judge, self._value) / lengths)[judge]
        return float((self.weight * lengths) @ np.bincount(judge, deviations**2))

    def groups(self) -> Ints:
        return self.lists.groups()

    @cached_property
    def games(self) -> Floats:
        return np.asarray(self.wins.sum(axis=0) + self.draws)

    @cached_property
    def wins(self) -> Floats:
        return self._total(np.greater)

    @cached_property
    def draws(self) -> Floats:
        has_ties = (np.diff(self.lists.position)[np.diff(self.lists.judge) == 0] == 0).any()
        return np.asarray(self._total(np.equal, sides=1)[0]) if has_ties else np.zeros(len(self.first))

    @cached_property
    def margins(self) -> Floats:
        return self._total(lambda own, other: np.maximum(own - other, 0))

    @cached_property
    def points(self) -> Floats:
        return self._total(lambda own, other: own) if self._is_scored else self.margins

    @cached_property
    def winning_points(self) -> Floats:
        return self._total(lambda own, other: own * (own > other)) if self._is_scored else self.margins

    def _total(self, statistic: Statistic, sides: int = 2) -> Floats:
        totals = np.zeros((sides, len(self.first)))
        with task("Comparing items", _games(self.lists)) as advance:
            for pairs, weight, of_first, of_second in self._batches():
                for total, values in zip(totals, [(of_first, of_second), (of_second, of_first)], strict=False):
                    if isinstance(pairs, slice):
                        total[pairs] += weight @ statistic(*values)
                    else:
                        np.add.at(total, pairs.ravel(), (weight[:, None] * statistic(*values)).ravel())
                advance(of_first.size)
        return totals

    def _batches(self) -> Iterator[tuple[Ints | slice, Floats, Floats, Floats]]:
        """For lists of one length: their games' pairs, their weights, and both sides' values, as lists x games."""
        lists, counts = self.lists, self.weight > 0
        for length in np.unique(lists.lengths[counts & (lists.lengths > 1)]):
            alike = np.flatnonzero(counts & (lists.lengths == length))
            is_full = length == self.size
            left, right = (self.first, self.second) if is_full else np.triu_indices(length, 1)
            together = max(_BATCH // len(left), 16)
            for chosen in np.split(alike, range(together, len(alike), together)):
                entries = lists.starts[chosen, None] + np.arange(length)
                item, value = self._item[entries], self._value[entries]
                width = max(_BATCH // len(chosen), 1)
                for start in range(0, len(left), width):
                    part = slice(start, start + width)
                    pairs = part if is_full else self._locate(item.take(left[part], 1), item.take(right[part], 1))
                    yield pairs, self.weight[chosen], value.take(left[part], 1), value.take(right[part], 1)

    def _locate(self, first: Ints, second: Ints) -> Ints:
        keys = first.astype(np.int64) * self.size + second
        is_dense = self.size**2 <= min(32 * len(self.first), 4 * MOST_PAIRS)
        return self._lookup.take(keys) if is_dense else np.searchsorted(self._keys, keys)

    @cached_property
    def _keys(self) -> Ints:
        return self.first.astype(np.int64) * self.size + self.second

    @cached_property
    def _lookup(self) -> Ints:
        lookup = np.empty(self.size**2, dtype=np.int32)
        lookup[self._keys] = np.arange(len(self._keys))
        return lookup


def _games(lists: Lists) -> int:
    return int(lists.lengths @ (lists.lengths - 1)) // 2


def _check_size(lists: Lists) -> None:
    games = _games(lists)
    pairs = min(games, lists.size * (lists.size - 1) // 2)
    if pairs > MOST_PAIRS or games > MOST_GAMES:
        raise RevaError(
            f"This method compares items two by two, and here that is {games:,} comparisons among up to {pairs:,} "
            f"pairs; the limits are {MOST_GAMES:,} and {MOST_PAIRS:,}. borda, rrf and average-rank take any size.",
            kind="too-large",
        )
