"""A lottery as numbered tickets, each a whole outcome that keeps the rules, of which the seed picks one.

An entry's probability is then a count of tickets, and so it is exact under any rules (Flanigan, Kehne and Procaccia,
2021, Fair sortition made transparent). Entries that neither merit nor rules tell apart form a pool: a ticket says how
many of each pool win, and the seed says which. Records rest on all this, so it cannot change within a format.
"""

from __future__ import annotations

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.decision.equal_lots import equalised
from reva.decision.limits import Limits
from reva.decision.selection import select, with_leftovers
from reva.numerics.grouping import alike, turns

TICKETS = 1000
_FEWEST_TICKETS, _MOST_CELLS = 200, 4_000_000  # Tickets times entries: a long list has fewer tickets, to stay quick.


@dataclass(frozen=True, eq=False)
class Lottery:
    """`pool` has each entry's pool. `tickets` has a row a ticket, and in it the number of winners from each pool."""

    pool: Ints
    tickets: Ints

    @classmethod
    def of(cls, pool: Ints, outcomes: Flags) -> Lottery:
        order = np.argsort(pool, kind="stable")
        starts = np.flatnonzero(np.diff(pool[order], prepend=-1))
        tickets = np.add.reduceat(outcomes[:, order], starts, axis=1, dtype=np.int32)
        return cls(pool, tickets[:1] if (tickets == tickets[0]).all() else tickets)

    @cached_property
    def probability(self) -> Floats:
        sizes = np.bincount(self.pool, minlength=self.tickets.shape[1])
        return np.asarray((self.tickets.sum(0) / (len(self.tickets) * sizes))[self.pool])

    @property
    def is_open(self) -> Flags:
        """The entries whose outcome is left to the draw."""
        return (self.probability > 0) & (self.probability < 1)

    def ticket(self, seed: str, track: str) -> int:
        """The winning ticket, numbered from 1."""
        return int(lot(seed, "ticket", track)[:15], 16) % len(self.tickets) + 1

    def draw(self, seed: str, track: str, names: Sequence[str]) -> Flags:
        """The winning ticket's places go, in each pool, to those with the lowest lots."""
        lots = [lot(seed, "entry", track, name) if own else "" for name, own in zip(names, self.is_open, strict=True)]
        return np.asarray(
            turns(self.pool, by=np.array(lots, dtype="S64")) < self.tickets[self.ticket(seed, track) - 1, self.pool]
        )

    def outcomes(self) -> Flags:
        """One way for each ticket to come out. The others are alike to the rules."""
        return np.asarray(turns(self.pool) < self.tickets[:, self.pool])


def lot(*parts: str) -> str:
    return hashlib.sha256("|".join(parts).encode()).hexdigest()


def how_many(limits: Limits, most: int = TICKETS) -> int:
    return min(max(_MOST_CELLS // max(len(limits), limits.group.size, 1), _FEWEST_TICKETS), most)


def pools(limits: Limits, *merit: Floats | Ints | Flags) -> Ints:
    """Number the sets of entries that are alike in merit, cost and groups, in that order. Names play no part."""
    return alike(*merit, limits.cost, *limits.group)[1]


def in_order(limits: Limits, place: Floats | Ints) -> Flags:
    """One outcome by `place`, lowest first, with ties in an arbitrary order."""
    return np.asarray(select(limits, np.argsort(pools(limits, place), kind="stable")[None])[0])


def among_equals(limits: Limits, place: Floats | Ints, otherwise: Flags) -> Lottery:
    """Follow `place`, and give those who share one the same odds. `otherwise` keeps the rules."""
    pool = pools(limits, place)
    order = np.argsort(pool, kind="stable")
    orders, strict = order[None], replace(limits, fill=False)
    _, starts, sizes = np.unique(place[order], return_index=True, return_counts=True)
    is_mixed = pool[order[starts]] != pool[order[starts + sizes - 1]]
    winners = np.array([np.add.reduceat(select(own, orders)[0, order], starts, dtype=int) for own in (strict, limits)])
    if (is_parted := is_mixed & ((winners > 0) & (winners < sizes)).any(0)).any():
        count, cycle = how_many(limits), math.lcm(*sizes[is_parted].tolist())
        orders = np.tile(order.astype(np.int32), (-(-count // cycle) * cycle if cycle <= count else count, 1))
        for start, size in zip(starts[sizes > 1].tolist(), sizes[sizes > 1].tolist(), strict=True):
            orders[:, start : start + size] = order[start + _rotations(start, size, len(orders))]
    outcomes = select(strict, orders)
    if not (is_valid := limits.are_kept(outcomes)).any():
        return Lottery.of(pools(limits, place, otherwise), otherwise[None])
    outcomes = equalised(limits, place, order, outcomes[is_valid]) if is_parted.any() else outcomes
    return Lottery.of(pool, with_leftovers(limits, orders[is_valid], outcomes))


def _rotations(start: int, size: int, count: int) -> Ints:
    """Shuffles, each in all its rotations, so that everyone has every turn equally often."""
    ticket = np.arange(count)[:, None]
    noise = hashlib.shake_256(str(start).encode()).digest(8 * size * -(-count // size))  # The same in every release.
    shuffles = np.argsort(np.frombuffer(noise, "<u8").reshape(-1, size), axis=1, kind="stable")
    return shuffles[ticket // size, (np.arange(size) + ticket * max(size, count) // count) % size]


def tied_at_the_line(limits: Limits, rank: Ints, mean: Floats, sd: Floats, level: float) -> Floats:
    """Places in which all whose interval holds their line are tied at it (after Heyard and others, 2022).

    Entries come in the order of rank. A group that its quota holds down or lifts up has a line of its own.
    """
    chosen = in_order(replace(limits, fill=False), rank)
    is_full, counts = limits.in_full_group(chosen), limits.counts(chosen[None])[0]
    next_up = np.flatnonzero(~chosen & ~is_full)[:1]
    cut = int(next_up[0]) if len(next_up) else len(chosen)
    line = np.full(len(chosen), np.nan)
    ahead = np.flatnonzero(chosen[:cut])
    if len(next_up):
        line[:] = (mean[ahead[-1]] + mean[cut]) / 2 if len(ahead) else np.inf
    for is_held, tighter in ((False, np.fmin), (True, np.fmax)):
        for group in np.flatnonzero(counts == (limits.most if is_held else limits.least)):
            members = np.flatnonzero(limits.group[limits.column[group]] == group)
            if not counts[group]:
                line[members] = np.inf if is_held else line[members]
                continue
            last = members[chosen[members]][-1]
            if len(after := members[members > last]) and (after[0] < cut if is_held else last > cut):
                line[members] = tighter(line[members], (mean[last] + mean[after[0]]) / 2)
    holds = np.abs(mean - line) <= NormalDist().inv_cdf((1 + level) / 2) * sd
    return np.where(holds, -line, -mean[np.searchsorted(rank, rank)])
