"""Ranked lists, complete or partial, with or without ties."""

from __future__ import annotations

import copy
from typing import Any, Self

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.errors import RevaError
from reva.core.groups import components
from reva.core.names import drop_unused
from reva.core.notes import Setting
from reva.core.observations import Observations
from reva.core.wording import counted

MOST_FILLED = 50_000_000  # Entries, once every list is filled up with its unlisted items.


class Lists(Observations):
    """Built from entries in any order: a list (`judge`), an `item` that it holds once, and a `rank`, lowest first.

    Arrays hold one entry an item in a list, list by list and best first: `judge` and `item` (positions in `judges`
    and `items`), `position` (from 1; tied items share their mean) and `rating` (higher is better: the list's own
    where it has any, else minus the position). `weight` and `lengths` hold one entry a list.
    `unlisted` says what the lists' makers meant by leaving an item out: that it is "unseen", or "last" as on a ballot.
    `date` is like that of Games, for lists that are races.
    """

    link = "share no list"

    def __init__(
        self,
        items: pl.Series,
        judges: pl.Series,
        item: Ints,
        judge: Ints,
        rank: Floats,
        *,
        weight: Floats | None = None,
        rating: Floats | None = None,
        unlisted: str = "unseen",
        date: Floats | None = None,
        **shared: Any,
    ) -> None:
        super().__init__(items, **shared)
        self.judges, self.unlisted, self._date = judges, unlisted, date
        self.weight = np.ones(len(judges)) if weight is None else weight
        self._arrange(np.arange(len(item)), item, judge, rank, rating)

    def _arrange(self, records: Ints, item: Ints, judge: Ints, rank: Floats, rating: Floats | None) -> None:
        """Sort the entries, and drop the names that do not occur."""
        order = _list_order(judge, rank)
        part, (self.item,) = self._part(records.take(order), item.take(order))
        self.items, self.attributes, self._positions = part.items, part.attributes, part._positions
        self.judges, (self.judge,) = drop_unused(self.judges, judge.take(order))
        self.starts: Ints = np.searchsorted(self.judge, np.arange(len(self.judges), dtype=self.judge.dtype))
        self.lengths: Ints = np.diff(self.starts, append=len(order))
        kept = judge[order[self.starts]]
        self.weight, self._date = self.weight[kept], None if self._date is None else self._date[kept]
        self.position = self._shared_positions(rank[order])
        self.rating: Floats = -self.position
        if rating is not None:
            self.rating = np.where(self._in_full(np.isfinite(rating[order])), rating[order], self.rating)

    def _shared_positions(self, ranks: Floats) -> Floats:
        begins = np.append(True, ranks[1:] != ranks[:-1])
        begins[self.starts] = True
        positions = np.arange(1.0, len(ranks) + 1)
        if not begins.all():
            tied = np.diff(np.flatnonzero(begins), append=len(ranks))
            positions = np.repeat(positions[begins] + (tied - 1) / 2, tied)
        return np.asarray(positions - np.repeat(self.starts, self.lengths))

    def _in_full(self, holds: Flags) -> Flags:
        """For each entry, whether something holds throughout its list."""
        return np.asarray(np.logical_and.reduceat(holds, self.starts)[self.judge])

    def __len__(self) -> int:
        return len(self.judges)

    @property
    def date(self) -> Floats | None:
        """Each list's, in days since 1970, NaN where blank. Read on first use, as for Games."""
        if self._date is None and (dates := self.provenance.dates()) is not None:
            self._date = np.fmin.reduceat(dates[self.positions(np.arange(len(self.item)))], self.starts)
        return self._date

    @property
    def is_complete(self) -> bool:
        return len(self.item) == len(self) * self.size

    @property
    def summary(self) -> str:
        lists = counted(round(self._copies.sum()), f"{'complete' if self.is_complete else 'partial'} list")
        return f"Read {lists} of {counted(self.size, 'item')}: {self.provenance.layout}."

    @property
    def _copies(self) -> Floats:
        """How many lists each one stands for: its weight, where weights are counts."""
        return self.weight if (self.weight % 1 == 0).all() else np.ones(len(self))

    def counts(self) -> Ints:
        return np.bincount(self.item, np.repeat(self._copies, self.lengths), self.size).astype(np.int64)

    def total(self, values: Floats) -> Floats:
        """Each item's weighted sum of its entries' values."""
        weighted = np.repeat(self.weight, self.lengths) * values
        return np.bincount(self.item, weighted, self.size).astype(float, copy=False)

    def groups(self) -> Ints:
        """Who is linked to whom by lists that have any weight."""
        if self.weight[self.lengths == self.size].any():
            return np.zeros(self.size, dtype=np.int32)
        linked = self.weight[self.judge] > 0
        return components(self.item[self.starts][self.judge][linked], self.item[linked], self.size)

    def completed(self) -> Self:
        """The same lists, each with its unlisted items tied in last place."""
        if self.is_complete:
            return self
        if len(self) * self.size > MOST_FILLED:
            raise RevaError(
                f"Filling {len(self):,} lists up to {self.size:,} items passes the limit of {MOST_FILLED:,} entries. "
                "Give ",
                Setting("unlisted", "unseen"),
                ".",
                kind="too-large",
            )
        rank = np.full((len(self), self.size), np.inf)
        rank[self.judge, self.item] = self.position
        judge, item = (index.ravel() for index in np.indices(rank.shape, dtype=np.int32))
        full = copy.copy(self)
        own = self.starts[judge]  # An added entry is credited to its list's first record.
        full._arrange(own, item, judge, rank.ravel(), None)
        return full

    def split(self, column: str) -> dict[str, Self]:
        parts = {}
        # Ratings that only stand in for positions must follow the positions within each part.
        given = np.where(self._in_full(self.rating == -self.position), np.nan, self.rating)
        for name, kept in self.provenance.partition(column, self.positions(np.arange(len(self.item)))).items():
            parts[name] = copy.copy(self)
            parts[name]._arrange(kept, self.item[kept], self.judge[kept], self.position[kept], given[kept])
        return parts


def _list_order(judge: Ints, rank: Floats) -> Ints:
    """List by list, best first."""
    if np.abs(rank).max() < 2**31 and (rank == np.rint(rank)).all():  # One key sorts several times faster than two.
        return np.argsort((judge.astype(np.int64) << 32) + rank.astype(np.int64))
    return np.lexsort((rank, judge))
