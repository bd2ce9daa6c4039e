"""Which judge may review which item, and what each pair is worth, without holding a table of all pairs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from reva.arrays import Flags, Floats, Ints
from reva.numerics.grouping import counting

# Items x judges. A dense one is as large as the input that gave it; in a sparse one, a pair left out is worth 0.
Gains: TypeAlias = Floats | csr_array

_BLOCK = 1 << 16


@dataclass(frozen=True)
class Eligibility:
    """A pair is allowed where its kinds `suit` each other and it is not `barred` (sorted item * judges + judge)."""

    item_kind: Ints
    judge_kind: Ints
    suit: Flags
    barred: Ints

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.item_kind), len(self.judge_kind)

    def allows(self, item: Ints, judge: Ints) -> Flags:
        keys = item.astype(np.int64) * self.shape[1] + judge
        is_barred = np.searchsorted(self.barred, keys, "right") > np.searchsorted(self.barred, keys)
        return np.asarray(self.suit[self.item_kind[item], self.judge_kind[judge]] & ~is_barred)

    def rows(self, items: Ints) -> Flags:
        """A row for each of these items, over all judges."""
        allowed = self.suit[self.item_kind[items]].take(self.judge_kind, axis=1)
        allowed[block_cells(self.barred, items, self.shape[1])] = False
        return allowed

    def blocks(self, items: Ints) -> Iterator[Ints]:
        """These items, so few at a time that their rows stay in the cache."""
        step = max(1, _BLOCK // max(1, self.shape[1]))
        return (items[start : start + step] for start in range(0, len(items), step))

    @cached_property
    def choices(self) -> tuple[Ints, Ints]:
        """How many judges each item may go to, and how many items each judge may take."""
        item, judge = np.divmod(self.barred, self.shape[1])
        lost = self.suit[self.item_kind[item], self.judge_kind[judge]]
        judges = (self.suit @ np.bincount(self.judge_kind, minlength=self.suit.shape[1]))[self.item_kind]
        items = (np.bincount(self.item_kind, minlength=self.suit.shape[0]) @ self.suit)[self.judge_kind]
        return (
            judges - np.bincount(item[lost], minlength=len(judges)),
            items - np.bincount(judge[lost], minlength=len(items)),
        )


def block_cells(keys: Ints, items: Ints, judges: int) -> tuple[Ints, Ints]:
    """Where sorted pair keys fall in a block with a row for each of `items`."""
    starts = np.searchsorted(keys, items.astype(np.int64) * judges)
    row, place = counting(np.searchsorted(keys, (items.astype(np.int64) + 1) * judges) - starts)
    return row, keys[starts[row] + place] % judges


def gain_rows(gains: Gains, items: Ints) -> Floats:
    """The rows of these items, which are in rising order."""
    if isinstance(gains, np.ndarray):
        is_run = items[-1] - items[0] == len(items) - 1
        return gains[items[0] : items[-1] + 1] if is_run else gains[items]  # a slice copies nothing
    row, place = counting(gains.indptr[items + 1] - gains.indptr[items])
    rows, at = np.zeros((len(items), gains.shape[1])), gains.indptr[items][row] + place
    rows[row, gains.indices[at]] = gains.data[at]
    return rows


def gain_of(gains: Gains, item: Ints, judge: Ints) -> Floats:
    return np.asarray(gains[item, judge]) if len(item) else np.zeros(0)
