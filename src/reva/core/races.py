"""Finishing orders as games between each two who took part."""

from __future__ import annotations

import numpy as np

from reva.arrays import Ints
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.lists import Lists

_MOST_RIVALS = 24  # In a larger field each meets this many, which places it nearly as well as meeting all.


def races_as_games(lists: Lists) -> Games:
    """Each list is a cluster. Its games weigh 3 / (length + 1), so that they are worth no more than the list itself."""
    firsts, seconds, weights = [], [], []
    for length in np.unique(lists.lengths[lists.lengths > 1]).tolist():
        (first, second), starts = _pairs(length), lists.starts[lists.lengths == length, None]
        firsts.append((starts + first).ravel())
        seconds.append((starts + second).ravel())
        weights.append(np.full(len(firsts[-1]), 3 / (length + 1) * length * (length - 1) / (2 * len(first))))
    if not firsts:
        raise RevaError("No list holds two items, so there is nothing to compare.")
    a, b = np.concatenate(firsts), np.concatenate(seconds)
    race = lists.judge[a]
    return Games(
        lists.items,
        lists.item[a],
        lists.item[b],
        (1 + np.sign(lists.position[b] - lists.position[a])) / 2,
        weight=np.concatenate(weights) * lists.weight[race],
        date=None if lists.date is None else lists.date[race],
        cluster=race,
        provenance=lists.provenance,
        positions=lists.positions(a),
    )


def _pairs(length: int) -> tuple[Ints, Ints]:
    """Places that meet. In a large field, the rivals of each are spread evenly over the rest of it."""
    if length <= 2 * _MOST_RIVALS:
        first, second = np.triu_indices(length, 1)
        return first, second
    steps = np.ceil((np.arange(_MOST_RIVALS // 2) + 0.5) * (length - 1) / _MOST_RIVALS).astype(np.intp)
    first = np.repeat(np.arange(length), len(steps))
    return first, (first + np.tile(steps, length)) % length
