"""Join groups of items that never meet, by swapping items between the tasks of a round of comparisons.

Where the floor takes up every load, dealing one task at a time can close a cycle early. A swap between that cycle and
a task of another group makes the two one. It changes no count, load or side, and its questions are new.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np

from reva.arrays import Ints
from reva.assignment.live.engine import Choice, Engine
from reva.core.groups import components

_TRIES = 3  # tasks of each group, and partners for each


def joined(choices: list[Choice], engine: Engine, before: Ints) -> list[Choice]:
    """`before` labels the groups as they were before these tasks. Aimed tasks are left as they are."""
    if not choices or engine.groups() == 1:
        return choices
    shown, judge = np.array([one.items for one in choices]), np.array([one.judge for one in choices])
    free = np.flatnonzero([one.for_floor for one in choices])
    open_to = cache(engine.panel.open_to)

    def groups() -> int:
        first, rest = before[shown[:, :1]].repeat(engine.size - 1), before[shown[:, 1:]].ravel()
        return len(np.unique(components(first, rest, int(before.max()) + 1)))

    def swap(mine: int, theirs: int) -> bool:
        count, both = groups(), [mine, theirs]
        shown[both, 0] = shown[both[::-1], 0]
        if groups() < count:
            engine.link(shown[mine].tolist())
            return True
        shown[both, 0] = shown[both[::-1], 0]
        return False

    # A group has a cycle if it has as many links as parts, and its last tasks are those that closed it.
    parts = np.bincount(engine.group[np.unique(before, return_index=True)[1]])
    links = np.bincount(engine.group[shown[:, 0]], minlength=len(parts)) * (engine.size - 1)
    for label in np.flatnonzero((links >= parts) & (parts > 0)):
        for mine in free[engine.group[shown[free, 0]] == label][-_TRIES:]:
            item = shown[mine, 0]
            others = free[(engine.group[shown[free, 0]] != engine.group[item]) & open_to(judge[mine])[shown[free, 0]]]
            partners = (theirs for theirs in others if open_to(judge[theirs])[item])
            if any(swap(mine, theirs) for theirs in islice(partners, _TRIES)):
                break
    return [replace(one, items=tuple(items)) for one, items in zip(choices, shown.tolist(), strict=True)]
