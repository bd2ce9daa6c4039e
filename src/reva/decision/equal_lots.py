"""Tickets on which all who tie at the line win equally often.

A random order alone does not do that: a large request is likelier not to fit when its turn comes. So the tie's places
are dealt again, the dearest entry first, each onto the tickets with the most room (as in Graham's rule for scheduling,
1969). All of this is in whole numbers, since a record must give the same tickets in every release.
"""

from __future__ import annotations

from bisect import bisect_left

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.decision.limits import Limits


def equalised(limits: Limits, place: Floats | Ints, order: Ints, outcomes: Flags) -> Flags:
    """`outcomes` keep the rules, and follow `place`. Each is dealt again in the tie where its places or money end."""
    is_full = limits.counts(outcomes) >= limits.most
    is_next = ~(outcomes | is_full[:, limits.group].any(1))
    ends = np.where(is_next, place, np.inf).min(1)
    for end in np.unique(ends[np.isfinite(ends)]):
        tied, rows = order[place[order] == end][::-1], ends == end
        if len(tied) > 1 and np.ptp(outcomes[:, tied].sum(0)):
            outcomes[rows] = _Tie(limits, tied, outcomes[rows]).best()
    return outcomes


class _Tie:
    """`tied` has the dearest entry first. The places count as one more group, to which they all belong."""

    def __init__(self, limits: Limits, tied: Ints, outcomes: Flags) -> None:
        self.limits, self.outcomes, self.others = limits, outcomes, outcomes.copy()
        self.others[:, tied] = False
        self.money = (limits.budget or 0) - limits.spent(self.others)
        self.tied = tied = tied[limits.cost[tied] <= self.money.max()]
        counts = np.c_[limits.counts(self.others), self.others.sum(1)].T
        self.room = np.r_[limits.most, limits.places][:, None] - counts
        lack = (np.r_[limits.least, 0][:, None] - counts).clip(0)
        groups = np.r_[limits.group[:, tied], np.full((1, len(tied)), len(limits.least))].T
        members = np.bincount(groups.ravel(), minlength=len(counts))
        can_bind = lack.any(1) | (self.room.min(1) < members)
        self.groups = [own[can_bind[own]] for own in groups]
        fitting = len(outcomes) - np.searchsorted(np.sort(self.money), limits.cost[tied])
        needed, allowed = -(-lack.sum(1) // members.clip(1)), self.room.sum(1) // members.clip(1)  # Wins a member.
        self.fewest = needed[groups].max(1)
        self.most = np.minimum(allowed[groups[:, :-1]].min(1, initial=len(outcomes)), fitting)

    def best(self) -> Flags:
        """The deal with the most wins each, or the outcomes as they were if no deal uses half as much money."""
        cost, places = self.limits.cost[self.tied].astype(object), self.room[-1].sum()
        spent, money = self.outcomes[:, self.tied].sum(0) @ cost, self.money.astype(object).sum()

        def is_too_many(each: int) -> bool:
            return bool(self._wins(each) @ cost > money or self._wins(each).sum() > places)

        failed = bisect_left(range(len(self.outcomes) + 1), True, key=is_too_many)
        best, reached, step = self.outcomes, -1, 1
        while failed - reached > 1:  # Down from the bound in growing steps, and then by halves.
            each = max(failed - step, (reached + failed) // 2)
            wins = self._wins(each)
            is_enough = wins.sum() == places if self.limits.budget is None else 2 * (wins @ cost) >= spent
            if not is_enough:
                reached = each
            elif (dealt := self._dealt(wins)) is None:
                failed, step = each, 2 * step
            else:
                best, reached = dealt, each
        return best

    def _wins(self, each: int) -> Ints:
        """So many each, but for those whom a quota lifts or holds down, or whose request seldom fits."""
        return np.asarray(np.maximum(np.minimum(each, self.most), self.fewest))

    def _dealt(self, wins: Ints) -> Flags | None:
        dealt, money, room = self.others.copy(), self.money.copy(), self.room.copy()
        for entry, groups, count in zip(self.tied, self.groups, wins, strict=True):
            cost, own = self.limits.cost[entry], room[groups]
            able = np.flatnonzero((money >= cost) & own.all(0))
            if len(able) < count:
                return None
            taken = able[np.lexsort((-money[able], -own.sum(0)[able]))[:count]]
            dealt[taken, entry] = True
            money[taken] -= cost
            room[groups[:, None], taken] -= 1
        return dealt if self.limits.are_kept(dealt).all() else None
