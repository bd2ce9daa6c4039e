"""Entries that fall into numbered groups."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints


def counting(lengths: Ints) -> tuple[Ints, Ints]:
    """For lengths 2, 0, 3: the owners 0 0 2 2 2 and their places 0 1 0 1 2."""
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) - (np.cumsum(lengths) - lengths)[owner]


def turns(group: Ints, by: np.ndarray | None = None) -> Ints:
    """How many of its own group come before each entry, as they stand or `by` a key."""
    order = np.argsort(group, kind="stable") if by is None else np.lexsort((by, group))
    found = np.empty(len(order), dtype=np.intp)
    found[order] = np.arange(len(order)) - firsts(group[order])
    return found


def firsts(ascending: Ints) -> Ints:
    """For each value, the position of the first that equals it."""
    is_first = np.ones(len(ascending), dtype=bool)
    is_first[1:] = ascending[1:] != ascending[:-1]
    return np.maximum.accumulate(np.where(is_first, np.arange(len(ascending)), 0))


def members(group: Ints) -> list[Ints]:
    """The positions of each group's entries."""
    return np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1])


def alike(*keys: np.ndarray) -> tuple[Ints, Ints]:
    """The order that sorts by these keys, and a number for each entry that it shares with those equal in all."""
    table = np.array(keys, dtype=float)
    order, label = np.lexsort(table[::-1]), np.empty(table.shape[1], dtype=np.int64)
    label[order] = np.cumsum(np.diff(table[:, order], prepend=table[:, order[:1]]).any(0))
    return order, label


def group_means(values: Floats | Ints, group: Ints) -> Floats:
    """For each entry, the mean of its group."""
    return (np.bincount(group, values) / np.bincount(group))[group]
