"""Match judges to items: as many pairs as can be, in the most urgent slots, and then with the greatest gain.

The flow runs from a hub to the items, on to the judges and back. It holds only a few candidate pairs an item; the
prices then show whether any other pair would do better, so the result is optimal over all of them.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.numerics.flow import Network
from reva.numerics.flow_pairs import Eligibility, Gains, block_cells, gain_of, gain_rows
from reva.numerics.grouping import counting, turns

_GAIN_STEPS = 2.0**12  # gains are told apart down to this share of a usual one
_FIRST_STEPS = 2
_NEAR_MISSES = 5
_REFINEMENT = 8.0
_SPARE = 4  # candidates beyond those that a node needs


@dataclass(frozen=True)
class Slots:
    """Room for `width` pairs at an item or a judge. Lower levels fill first; only their order matters."""

    owner: Ints
    level: Ints
    width: Ints

    def first(self, total: int, rng: np.random.Generator) -> Ints:
        """How full each slot is when `total` pairs go to the lowest levels, with ties drawn."""
        order = np.argsort(self.level + rng.random(len(self.level)))
        filled = np.empty(len(order), np.int64)
        filled[order] = np.clip(total - (np.cumsum(self.width[order]) - self.width[order]), 0, self.width[order])
        return filled


def match(
    items: Slots,
    judges: Slots,
    eligible: Eligibility,
    rng: np.random.Generator,
    gains: Gains | None = None,
    judge_levels_yield: bool = False,
) -> tuple[Ints, Ints]:
    """The pairs, as items and judges. With `judge_levels_yield`, their levels from 0 up only break ties in gain."""
    if not (items.width.any() and judges.width.any()):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    levels = np.unique(judges.level, return_inverse=True)[1]
    yields = judge_levels_yield and gains is not None
    firm = np.unique(judges.level.clip(max=0), return_inverse=True)[1] if yields else levels
    matching = _Matching(items, Slots(judges.owner, firm, judges.width), eligible, rng)
    matching.fill()
    if gains is not None and (span := float(gains.max() - gains.min())):
        matching.improve(gains, span, np.append(np.zeros(len(items.level)), levels * yields))
    return matching.pairs()


class _Matching:
    """Nodes are the items, the judges and the hub. Arcs are the slots and then the candidate pairs."""

    def __init__(self, items: Slots, judges: Slots, eligible: Eligibility, rng: np.random.Generator) -> None:
        self.eligible, self.rng = eligible, rng
        self.n, self.m = n, m = eligible.shape
        self.hub = hub = n + m
        self.fixed: Ints = np.zeros(0, np.int64)
        self.known: Ints = np.zeros(0, np.int64)

        # Start from the best that the slots allow, as if any judge could take any item.
        total = min(items.width.sum(), judges.width.sum())
        wanted, offered = items.first(total, rng), judges.first(total, rng)
        item_cost = np.unique(items.level, return_inverse=True)[1].astype(float)
        item_cost -= item_cost.max() + judges.level.max() + 1
        self.slot_cost = np.append(item_cost, judges.level)
        items_compete = total < items.width.sum()
        margin = item_cost[wanted > 0].max() if items_compete else -judges.level[offered > 0].max()
        self.network = Network(np.zeros(hub + 1, np.int64), np.append(np.full(hub, float(margin)), 0))
        self.network.add(
            np.append(np.full(len(wanted), hub), n + judges.owner),
            np.append(items.owner, np.full(len(offered), hub)),
            np.append(items.width, judges.width),
            np.append(wanted, offered),
        )
        self.needs = np.bincount(items.owner, wanted, n).astype(np.int64)
        self.takes = np.bincount(judges.owner, offered, m).astype(np.int64)
        self.open_items = np.flatnonzero(np.bincount(items.owner, items.width, n))
        self.open_judges = np.bincount(judges.owner, judges.width, m) > 0
        self._draw_candidates()

    def pairs(self) -> tuple[Ints, Ints]:
        return np.divmod(np.sort(np.append(self.fixed, self._keys(self.network.flow > 0))), self.m)

    def fill(self) -> None:
        """Fill the most urgent slots that the allowed pairs can."""
        network, phases = self.network, 6
        while True:
            cost = np.append(self.slot_cost, np.zeros(len(network.flow) - len(self.slot_cost)))
            settled = network.settle(cost, phases)
            phases *= 1 if settled else 3
            item_price, judge_price = np.split(network.price[:-1], [self.n])
            cheap = self.open_items[item_price[self.open_items] < judge_price[self.open_judges].max()]
            found = self._sample(cheap, lambda rows: item_price[rows, None] < judge_price)  # noqa: B023
            if settled and not len(found):
                return
            self._add(found)

    def improve(self, gains: Gains, span: float, slot_cost: Floats) -> None:
        """Among the matchings that fill the slots equally well, find the one with the greatest gain.

        Gains are rounded coarsely at first and then ever more finely, so that prices never have far to move.
        """
        tier, slot_cost = self._keep_ties(slot_cost)
        item_tier, judge_tier = np.split(tier[:-1], [self.n])
        is_split = np.ptp(np.append(item_tier[self.open_items], judge_tier[self.open_judges])) > 0
        network, slots = self.network, len(slot_cost)

        def in_tier(rows: Ints) -> Flags | bool:
            return item_tier[rows, None] == judge_tier if is_split else True

        def underpriced(rows: Ints) -> Flags:
            offer = gain_rows(gains, rows) + network.price[self.n : -1] * (step * unit)
            beyond = offer > (network.price[rows, None] + 0.51) * (step * unit)
            return np.asarray(beyond & in_tier(rows) if is_split else beyond)

        def costs() -> Floats:
            worth = gain_of(gains, network.tail[slots:], network.head[slots:] - self.n)
            return np.asarray(np.round(np.append(slot_cost, -worth / unit) / step))

        favourites = self._favourites(gains, in_tier)
        self._add(favourites)
        sizes = np.abs(gain_of(gains, *np.divmod(favourites, self.m)))
        usual = min(float(np.median(sizes[sizes > 0])), span) if sizes.any() else span
        # A power of two keeps equal bids exactly equal, so that the slots' small costs can break their ties.
        unit = 2 ** np.floor(np.log2(max(usual / _GAIN_STEPS / (slot_cost.max(initial=0) + 1), span / 2.0**40)))
        step = _REFINEMENT ** np.floor(np.log(span / unit / _FIRST_STEPS) / np.log(_REFINEMENT) + 0.5)
        found = favourites
        while True:
            cost, before = costs(), network.price
            while not network.settle(cost, phases=1000):
                pass
            if step == 1 or len(found) or network.price is not before:
                found = self._sample(self.open_items, underpriced)
            if step == 1 and not len(found):
                return
            if step > 1 and len(found) <= self.n:
                self._drop_dearest(network.reduced(cost), slots)
                step, network.price = step / _REFINEMENT, network.price * _REFINEMENT
            self._add(found)

    def _keep_ties(self, slot_cost: Floats) -> tuple[Floats, Floats]:
        """Freeze every arc on which the slots' levels insist. Return the prices that did it, and the costs left."""
        network, slots, tier = self.network, len(self.slot_cost), self.network.price
        free = network.reduced(np.append(self.slot_cost, np.zeros(len(network.flow) - slots))) == 0
        self.fixed = self._keys(~free & (network.flow > 0))
        self._keep(free & ((network.flow > 0) | (np.arange(len(free)) < slots)))
        network.supply, network.price = -network.excess(), np.zeros(self.hub + 1)
        return tier, slot_cost[free[:slots]]

    def _drop_dearest(self, reduced: Floats, slots: int) -> None:
        """Forget the unused pairs that are among the nearest misses of neither their item nor their judge."""
        network = self.network
        unused = slots + np.flatnonzero(network.flow[slots:] == 0)
        unused = unused[np.argsort(reduced[unused] + self.rng.random(len(unused)))]
        kept = np.ones(len(reduced), bool)
        kept[unused] = False
        for end in (network.tail[unused], network.head[unused]):
            kept[unused[turns(end) < _NEAR_MISSES]] = True
        self._keep(kept)

    def _keep(self, arcs: Flags) -> None:
        self.network.keep(arcs)
        self.known = np.sort(self._keys(np.ones(len(self.network.flow), bool)))

    def _draw_candidates(self) -> None:
        """Deal at random for a start, with a few spare pairs through which to mend its clashes."""
        item, judge = counting(self.needs)[0], counting(self.takes)[0]
        keys = np.concatenate([item * self.m + self.rng.permutation(judge) for _ in range(_SPARE)])
        self.known = np.unique(keys[self.eligible.allows(*np.divmod(keys, self.m))])
        lacking = np.flatnonzero(np.bincount(self.known // self.m, minlength=self.n) < 2 * self.needs)
        drawn = np.append(self.known, self._sample(lacking, lambda rows: True))
        drawn = drawn[np.argsort(drawn // self.m + self.rng.random(len(drawn)))]
        owner, place = counting(np.bincount(drawn // self.m, minlength=self.n))
        self.known = self.known[:0]
        self._add(drawn, flow=(place < self.needs[owner]).astype(np.int64))

    def _favourites(self, gains: Gains, in_tier: Callable[[Ints], Flags | bool]) -> Ints:
        """Each item's best judges, allowing for those whom every item wants."""
        popularity, found = np.asarray(gains.mean(axis=0)), []
        for rows in self.eligible.blocks(self.open_items):
            most = int(min(4 * np.median(self.needs[rows]) + _SPARE, self.m))
            fresh = self._fresh(rows) & in_tier(rows)
            best = np.argpartition(np.where(fresh, popularity - gain_rows(gains, rows), np.inf), most - 1)[:, :most]
            found.append((rows[:, None] * self.m + best)[np.take_along_axis(fresh, best, 1)])
        return np.concatenate(found)

    def _sample(self, items: Ints, wanted: Callable[[Ints], Flags | bool]) -> Ints:
        """New pairs that are `wanted`: all where they are few, else a draw that serves every item and judge."""
        found: list[Ints] = [np.zeros(0, np.int64)]
        for rows in self.eligible.blocks(items):
            row, judge = np.divmod(np.flatnonzero(self._fresh(rows) & wanted(rows)), self.m)
            if not len(row):
                continue
            for_item = (self.needs[rows] + _SPARE) / np.maximum(np.bincount(row, minlength=len(rows)), 1)
            for_judge = (self.takes + _SPARE) / np.maximum(np.bincount(judge, minlength=self.m), 1)
            kept = self.rng.random(len(row)) < np.maximum(for_item[row], for_judge[judge] * len(rows) / len(items))
            kept[self.rng.integers(len(row))] = True
            found.append(rows[row[kept]] * self.m + judge[kept])
        return np.concatenate(found)

    def _fresh(self, rows: Ints) -> Flags:
        fresh = self.eligible.rows(rows) & self.open_judges
        fresh[block_cells(self.known, rows, self.m)] = False
        return fresh

    def _add(self, keys: Ints, flow: Ints | int = 0) -> None:
        if len(keys):
            self.known = np.sort(np.append(self.known, keys))
            self.network.add(keys // self.m, self.n + keys % self.m, 1, flow)

    def _keys(self, arcs: Flags) -> Ints:
        tail, head = self.network.tail[arcs], self.network.head[arcs]
        return np.asarray((tail * self.m + head - self.n)[tail < self.n])
