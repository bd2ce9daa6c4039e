"""Join groups of judges who share no item, by trading reviews between them.

A review that closes a cycle is spare: its group holds together without it. Swapping it with any review of another
group makes the two groups one and changes nobody's count. Where that cannot be done, one end of it is moved instead.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from reva.arrays import Flags, Floats, Ints
from reva.assignment.round import Round
from reva.core.groups import components
from reva.numerics.flow_pairs import Gains, gain_of
from reva.numerics.grouping import turns

_NOBODY = -1
_TRADES = 200_000  # weighed in one pass
_ATTEMPTS = 6  # fruitless passes, each with other spares, before giving up


class Deal:
    """The new reviews, as `item` and `judge`, on top of the earlier ones. `links` marks those traded to join groups."""

    def __init__(self, round_: Round, item: Ints, judge: Ints) -> None:
        self.round, self.item, self.judge = round_, item.copy(), judge.copy()
        self.links = np.zeros(len(item), bool)
        n, m = round_.eligible.shape
        first_judge = max(n, round_.past_item.max(initial=0) + 1)
        size = first_judge + max(m, round_.past_judge.max(initial=0) + 1)
        rooms = components(round_.past_item, first_judge + round_.past_judge, size)
        self._item_room, self._judge_room = rooms[:n], rooms[first_judge : first_judge + m]
        self._rooms = int(rooms.max()) + 1
        self._has_past = np.bincount(round_.past_judge, minlength=m)[:m] > 0

    def counts(self) -> Ints:
        return self.round.counts + np.bincount(self.item, minlength=len(self._item_room))

    def taken(self) -> Ints:
        return np.bincount(self.judge, minlength=len(self._judge_room))

    def groups(self) -> int:
        """How many groups the listed items and judges fall into, leaving out those with no review."""
        return len(np.unique(self._labels()[self._active_rooms()]))

    def connect(self, gains: Gains | None, rng: np.random.Generator) -> None:
        """Make as few groups as trades can, at the least loss of gain."""
        failures = 0
        while failures < _ATTEMPTS and self.groups() > 1 and self.groups() > self._fewest_groups():
            spare = self._spare(gains if not failures else None, rng)
            if not len(spare):
                return
            failures = 0 if self._trade(spare, gains, rng, move_items=failures >= 2) else failures + 1

    def _labels(self) -> Ints:
        return components(self._item_room[self.item], self._judge_room[self.judge], self._rooms)

    def _active_rooms(self) -> Ints:
        return np.append(self._item_room[self.counts() > 0], self._judge_room[self._has_past | (self.taken() > 0)])

    def _fewest_groups(self) -> int:
        """The groups that tracks would keep apart whatever was dealt."""
        eligible = self.round.eligible
        item_kinds, judge_kinds = self._rooms, self._rooms + len(eligible.suit)
        suited_item, suited_judge = np.nonzero(eligible.suit)
        working = self.round.loads > 0
        first = np.concatenate([self._item_room, self._judge_room[working], item_kinds + suited_item])
        second = np.concatenate(
            [item_kinds + eligible.item_kind, judge_kinds + eligible.judge_kind[working], judge_kinds + suited_judge]
        )
        return len(np.unique(components(first, second, judge_kinds + eligible.suit.shape[1])[self._active_rooms()]))

    def _spare(self, gains: Gains | None, rng: np.random.Generator) -> Ints:
        """The new reviews outside a spanning forest that keeps the most valued ones, the least valued first."""
        order = np.lexsort((rng.random(len(self.item)), -_gain(gains, self.item, self.judge)))
        low, high = np.sort([self._item_room[self.item[order]], self._judge_room[self.judge[order]]], axis=0)
        best = np.unique(low.astype(np.int64) * self._rooms + high, return_index=True)[1]
        best = best[low[best] != high[best]]
        graph = csr_array((best + 1.0, (low[best], high[best])), shape=(self._rooms, self._rooms))
        return np.delete(order, minimum_spanning_tree(graph).data.astype(np.int64) - 1)[::-1]

    def _partners(self, move_items: bool) -> tuple[Ints, Ints]:
        """What a spare can trade with: first each new review, then judges with room, then items."""
        judges = np.flatnonzero((self._has_past | (self.taken() > 0)) & (self.taken() < self.round.loads))
        items = np.flatnonzero((self.counts() > 0) & move_items)
        return (
            np.concatenate([self.item, np.full(len(judges), _NOBODY), items]),
            np.concatenate([self.judge, judges, np.full(len(items), _NOBODY)]),
        )

    def _trade(self, spare: Ints, gains: Gains | None, rng: np.random.Generator, move_items: bool) -> bool:
        """Make each group's best trade, so far as the trades do not touch. Say whether there was any."""
        labels = self._labels()
        item, judge = self._partners(move_items)
        group = labels[np.where(item == _NOBODY, self._judge_room[judge], self._item_room[item])]
        spare = spare[_from_each(group[spare], max(int(_TRADES**0.5), _TRADES // len(group)))]
        shuffled = rng.permutation(len(group))
        partner = shuffled[_from_each(group[shuffled], _TRADES // len(spare))]
        # Among many groups, each looks at its own share of the spares, lest all want the same one.
        lanes = max(1, min(len(spare), len(np.unique(group)) // 8))
        in_lane = (np.arange(len(spare)) % lanes)[:, None] == (rng.permutation(len(labels)) % lanes)[group[partner]]
        row, column = np.nonzero(in_lane & (group[spare, None] != group[partner]))
        spare, partner = spare[row], partner[column]
        fits = self._fits(spare, item[partner], judge[partner])
        spare, partner = spare[fits], partner[fits]

        i, j, other_i, other_j = self.item[spare], self.judge[spare], item[partner], judge[partner]
        loss = _gain(gains, i, j) + _gain(gains, other_i, other_j) - _gain(gains, i, other_j) - _gain(gains, other_i, j)
        order = np.lexsort((rng.random(len(loss)), loss, other_j == _NOBODY))
        best = order[np.sort(np.unique(group[partner[order]], return_index=True)[1])]
        touched: set[tuple[str, int]] = set()
        merged = np.arange(len(labels))
        for trade in best.tolist():
            mine, theirs = spare[trade], partner[trade]
            named = [("item", i[trade]), ("item", other_i[trade]), ("judge", j[trade]), ("judge", other_j[trade])]
            ends = {(side, int(code)) for side, code in named if code != _NOBODY}
            if merged[group[mine]] == merged[group[theirs]] or not touched.isdisjoint(ends):
                continue
            touched |= ends
            merged[merged == merged[group[theirs]]] = merged[group[mine]]
            self.links[mine] = True
            if other_j[trade] == _NOBODY:
                self.item[mine] = other_i[trade]
                continue
            self.judge[mine] = other_j[trade]
            if other_i[trade] != _NOBODY:
                self.judge[theirs], self.links[theirs] = j[trade], True
        return bool(touched)

    def _fits(self, spare: Ints, other_item: Ints, other_judge: Ints) -> Flags:
        """Whether each trade keeps the hard rules, the floor and even loads."""
        round_, item, judge, counts = self.round, self.item[spare], self.judge[spare], self.counts()
        work = round_.waiting + self.taken()
        takes_item = round_.eligible.allows(item, np.maximum(other_judge, 0))
        gives_judge = round_.eligible.allows(np.maximum(other_item, 0), judge)
        judge_moves = round_.capped | (work[other_judge] < work[judge])
        item_moves = (not round_.exact) & ((counts[item] > round_.floor) | (counts[other_item] < counts[item]))
        return np.asarray(
            np.where(other_judge == _NOBODY, item_moves, takes_item)
            & np.where(other_item == _NOBODY, judge_moves, gives_judge)
        )


def _gain(gains: Gains | None, item: Ints, judge: Ints) -> Floats:
    if gains is None:
        return np.zeros(len(item))
    return np.where((item == _NOBODY) | (judge == _NOBODY), 0, gain_of(gains, item, judge))


def _from_each(group: Ints, most: int) -> Ints:
    """At most so many positions, taking from the groups in turn."""
    return np.lexsort((group, turns(group)))[: max(most, 1)]
