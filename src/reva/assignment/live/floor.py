"""Keep the floor of reviews within reach, whichever judge asks next.

The reviews still owed are matched to the judges' remaining loads. A judge with load to spare may take anything, and
any other takes only what the matching holds for her, so no deal ever makes the matching smaller.
"""

from __future__ import annotations

import math
from collections import Counter

import numpy as np
from scipy.sparse import csr_array

from reva.arrays import Ints
from reva.assignment.live.ledger import Ledger
from reva.assignment.live.panel import Panel
from reva.numerics.flow_matching import Slots, match
from reva.numerics.flow_pairs import Eligibility
from reva.numerics.grouping import counting

_DRAWS = 8  # matchings that are tried, until none holds the same question twice for a judge


class Reserve:
    """`held[judge]` are the reviews kept for her, and `short` is what each item will lack whatever is dealt.

    `tasks` is how many more each listed judge may take, `width` the reviews that a task gives, and `bonus` the further
    reviews that her next task gives. `shunned` are a judge and the items that are to be held for her only if need be.
    """

    def __init__(
        self,
        owed: Ints,
        tasks: Ints,
        width: int,
        bonus: Ints,
        panel: Panel,
        ledger: Ledger,
        shunned: tuple[int, Ints] | None = None,
    ) -> None:
        self.held: list[Counter[int]] = [Counter() for _ in tasks]
        self._holders: dict[int, list[int]] = {}
        self.short = owed.copy()
        # Different judges are better, but where they are too few, one may review an item in several of her tasks.
        for copies in dict.fromkeys([1, 1 if ledger.once else max(int(owed.max()), 2)]):
            judge, copy = counting(np.full(len(tasks), copies))
            room = (tasks[judge] + copy) // copies * width + bonus[judge]
            for seed in range(_DRAWS):
                item, seat = _matched(owed, judge, room, panel.eligible, ledger, shunned, seed)
                if copies == 1 or _can_differ(item, judge[seat], tasks, width):
                    break
            if len(item) == owed.sum():
                break
        for one, holder in zip(item.tolist(), judge[seat].tolist(), strict=True):
            self.held[holder][one] += 1
            self._holders.setdefault(one, []).append(holder)
        self.short -= np.bincount(item, minlength=len(owed))

    def take(self, judge: int, items: list[int]) -> None:
        """She is dealt these, so one review fewer need be held for each."""
        for item in items:
            if holders := self._holders.get(item):
                holder = judge if judge in holders else holders[-1]
                holders.remove(holder)
                self.held[holder][item] -= 1
                if not self.held[holder][item]:
                    del self.held[holder][item]


def _can_differ(item: Ints, judge: Ints, tasks: Ints, width: int) -> bool:
    """Whether each judge whose tasks are all taken up holds enough different items for as many different questions."""
    full = np.flatnonzero(np.bincount(judge, minlength=len(tasks)) == tasks * width)
    different = np.bincount(np.unique([judge, item], axis=1)[0], minlength=len(tasks))
    return all(math.comb(different[code], width) >= tasks[code] for code in full)


def _matched(
    owed: Ints,
    judge: Ints,
    room: Ints,
    eligible: Eligibility,
    ledger: Ledger,
    shunned: tuple[int, Ints] | None,
    seed: int,
) -> tuple[Ints, Ints]:
    """Items and seats, where each seat has a `judge` and so much `room`. Items with the most owed come first."""
    items, judges = eligible.shape
    copies = len(judge) // judges
    seen = [item * judges + code for code in range(judges) for item in ledger.desks[code].seen if copies == 1]
    barred = np.union1d(eligible.barred, np.array(seen, np.int64))
    seats = Eligibility(
        eligible.item_kind,
        eligible.judge_kind[judge],
        eligible.suit,
        (barred[:, None] * copies + np.arange(copies)).ravel(),
    )
    gains = None
    if shunned is not None:
        rows, columns = np.meshgrid(shunned[1], np.flatnonzero(judge == shunned[0]))
        gains = csr_array((np.full(rows.size, -1.0), (rows.ravel(), columns.ravel())), shape=(items, len(judge)))
    owner, place = counting(owed)
    return match(
        Slots(owner, place - owed[owner], np.ones(len(owner), np.int64)),
        Slots(np.arange(len(judge)), np.zeros(len(judge), np.int64), np.minimum(room, seats.choices[1])),
        seats,
        np.random.default_rng(seed),
        gains,
    )
