"""The order in which items and judges fill up."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from reva.arrays import Floats, Ints
from reva.assignment.round import Round
from reva.numerics.flow_matching import Slots
from reva.numerics.grouping import counting

# What one more review of each item is worth, given how many it has whose scores are not yet known.
Worth = Callable[[Ints, Ints], Floats]

_SINGLE_SLOTS = 20_000
_LEVELS_PER_DOUBLING = 24


def item_slots(round_: Round, worth: Worth | None = None, *, even: bool = True) -> Slots:
    """The floor first, fewest reviews first. Beyond it: by `worth`, else evenly, else with no preference."""
    room, total = round_.eligible.choices[0], int(round_.loads.sum())
    room = np.minimum(room, round_.owed if round_.exact else total)
    item, place, width = _ladder(room, total, at_least=round_.floor)
    level = round_.counts[item] + place
    beyond = level >= round_.floor
    if worth is not None:
        unscored = (level - round_.scored[item])[beyond]
        level[beyond] = round_.floor + _graded(worth(item[beyond], unscored), total - int(round_.owed.sum()))
    elif not even:
        level[beyond] = round_.floor
    return Slots(item, level, width)


def judge_slots(round_: Round) -> Slots:
    """Where not all of the loads are needed, each judge gets her least, and then a like share of her load."""
    room = np.minimum(round_.loads, round_.eligible.choices[1])
    if not round_.exact:
        return Slots(np.arange(len(room)), np.zeros(len(room), np.int64), room)
    total = int(round_.owed.sum())
    judge, place, width = _ladder(np.minimum(room, total), total, at_least=int(round_.least.max()))
    if not round_.capped:
        return Slots(judge, round_.waiting[judge] + place, width)
    limited = round_.loads[round_.loads < len(round_.items)]
    share = np.minimum(round_.loads, max(limited.max(initial=0), 1))
    level = np.unique((place + 0.5) / share[judge], return_inverse=True)[1]
    return Slots(judge, np.where(place < round_.least[judge], level - level.max(initial=0) - 1, level), width)


def _ladder(room: Ints, total: int, at_least: int = 0) -> tuple[Ints, Ints, Ints]:
    """Each slot's owner, place and width: one review wide as far as is likely to be used, and then ever wider."""
    most = int(room.max(initial=0))
    single = max(at_least, (2 * total + _SINGLE_SLOTS) // max(len(room), 1) + 6)
    edges = list(range(min(single, most) + 1))
    while edges[-1] < most:
        edges.append(edges[-1] + 1 + (edges[-1] - single) // 2)
    starts = np.array(edges)
    owner, step = counting(np.searchsorted(starts, room))
    return owner, starts[step], np.minimum(starts[step + 1], room[owner]) - starts[step]


def _graded(worth: Floats, budget: int) -> Ints:
    """Levels by falling worth. Slots of nearly the same rank share one, which leaves preferences a say."""
    order = np.argsort(-worth)
    rank = np.empty(len(worth))
    rank[order] = np.searchsorted(-worth[order], -worth[order])
    return (_LEVELS_PER_DOUBLING * np.log2(1 + rank / max(budget, 1))).astype(np.int64)
