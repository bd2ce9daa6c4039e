"""Ranked lists, complete or partial, with or without ties."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.data import list_layouts
from reva.data.columns import named_for
from reva.data.groups import components
from reva.data.list_layouts import Entries
from reva.data.list_sequences import from_sequences
from reva.data.names import MISSING, drop_unused
from reva.data.table import Table
from reva.errors import RevaError, counted

MOST_FILLED = 50_000_000  # Entries, once every list is filled up with its unlisted items.


class Lists:
    """Lists from a frame: one row a judge, item and rank; one column a list; or one row a ballot.

    Arrays hold one entry an item in a list, list by list and best first: `judge` and `item` (positions in `judges`
    and `items`), `position` (from 1; tied items share their mean) and `rating` (higher is better: the list's own
    where it has any, else minus the position). `weight` and `lengths` hold one entry a list.
    """

    link = "share no list"

    def __init__(
        self,
        frame: Any,
        *,
        judge: str | None = None,
        item: str | None = None,
        rank: str | None = None,
        weight: str | None = None,
        case_sensitive: bool = False,
    ) -> None:
        table = Table.of(frame)
        table.check_widths()
        given = {"judge": judge, "item": item, "rank": rank, "weight": weight}
        entries = list_layouts.from_table(table, given, case_sensitive)
        self._load(replace(entries, notes=table.notes + entries.notes), table)

    @classmethod
    def of(cls, lists: Iterable[Any] | Mapping[str, Any], *, case_sensitive: bool = False) -> Self:
        """Lists from sequences of names, best first. A set is a tie. A Ranking or a mapping keeps its ratings."""
        return cls.from_entries(from_sequences(lists, case_sensitive))

    @classmethod
    def from_entries(cls, entries: Entries, table: Table | None = None) -> Self:
        lists = cls.__new__(cls)
        lists._load(entries, table)
        return lists

    @staticmethod
    def fits(table: Table, given: Collection[str] = ()) -> bool:
        """Whether a row is a judge, an item and a rank, with no score. `given` are roles that the user named."""
        return list_layouts.has_ranks(table, given) and not named_for("score", table.columns)

    @staticmethod
    def fits_columns(table: Table) -> bool:
        """Whether the columns hold names: each a list, or each a ballot's choice."""
        return list_layouts.has_columns_of_names(table)

    def _load(self, entries: Entries, table: Table | None) -> None:
        self._table, self._layout, self.notes = table, entries.layout, entries.notes
        kept: Ints = np.flatnonzero((entries.item != MISSING) & (entries.judge != MISSING) & ~np.isnan(entries.rank))
        if not len(kept):
            raise (
                table.error(None, "there is no ranked item.")
                if table is not None
                else RevaError("Every list is empty.")
            )
        kept = self._without_repeats(entries, kept)
        order = _list_order(_some(entries.judge, kept), _some(entries.rank, kept))
        kept = order if len(kept) == len(entries.item) else kept[order]
        self.items, (self.item,) = drop_unused(entries.items, entries.item.take(kept))
        self.judges, (self.judge,) = drop_unused(entries.judges, entries.judge.take(kept))
        self._row = None if entries.row is None else entries.row.take(kept)
        self.starts: Ints = np.searchsorted(self.judge, np.arange(len(self.judges), dtype=self.judge.dtype))
        self.lengths: Ints = np.diff(self.starts, append=len(kept))
        owners = entries.judge[kept[self.starts]]
        self.weight: Floats = np.ones(len(owners)) if entries.weight is None else entries.weight[owners]
        self.position = self._positions(entries.rank[kept])
        self.rating: Floats = -self.position
        if entries.rating is not None:
            ratings = entries.rating[kept]
            self.rating = np.where(self._in_full(np.isfinite(ratings)), ratings, self.rating)

    def _without_repeats(self, entries: Entries, kept: Ints) -> Ints:
        narrowest = np.int32 if len(entries.judges) * len(entries.items) < 2**31 else np.int64  # It sorts faster.
        keys = _some(entries.judge, kept).astype(narrowest) * len(entries.items) + _some(entries.item, kept)
        if np.diff(np.sort(keys)).all():
            return kept
        last = np.sort(len(keys) - 1 - np.unique(keys[::-1], return_index=True)[1])
        dropped = np.delete(kept, last)
        name, judge = entries.items[int(entries.item[dropped[0]])], entries.judges[int(entries.judge[dropped[0]])]
        if self._table is None or entries.row is None:
            raise RevaError(f"{name!r} is in {judge} twice. Give each item one place in a list.")
        if len(entries.row) > len(self._table):  # No row is a later word than another here.
            raise self._table.error(int(entries.row[dropped[0]]), f"{name!r} is in list {judge!r} twice. Remove one.")
        self.notes += (
            f"Where a judge ranked an item twice, as {judge!r} did {name!r}, the last counts: "
            f"{counted(len(dropped), 'repeat')} left out ({self._table.where(entries.row[dropped])}).",
        )
        return kept[last]

    def _positions(self, ranks: Floats) -> Floats:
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

    def __repr__(self) -> str:
        return f"<Lists: {self.summary}>"

    @property
    def size(self) -> int:
        return len(self.items)

    @property
    def is_complete(self) -> bool:
        return len(self.item) == len(self) * self.size

    @property
    def summary(self) -> str:
        lists = counted(round(self._copies.sum()), f"{'complete' if self.is_complete else 'partial'} list")
        return f"Read {lists} of {counted(self.size, 'item')}: {self._layout}."

    @property
    def _copies(self) -> Floats:
        """How many lists each one stands for: its weight, where weights are counts."""
        return self.weight if (self.weight % 1 == 0).all() else np.ones(len(self))

    def counts(self) -> Ints:
        return np.bincount(self.item, np.repeat(self._copies, self.lengths), self.size).astype(np.int64)

    def total(self, values: Floats) -> Floats:
        """Each item's weighted sum of its entries' values."""
        return np.bincount(self.item, np.repeat(self.weight, self.lengths) * values, self.size).astype(
            float, copy=False
        )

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
                "Leave unlisted items unseen."
            )
        rank = np.full((len(self), self.size), np.inf)
        rank[self.judge, self.item] = self.position
        judge, item = (index.ravel() for index in np.indices(rank.shape, dtype=np.int32))
        entries = Entries(self.items, self.judges, item, judge, rank.ravel(), self._layout, self.notes, self.weight)
        return self.from_entries(entries)

    def split(self, column: str) -> dict[str, Self]:
        """The lists cut down to the rows that share each value of a column."""
        if self._table is None or self._row is None:
            raise RevaError(f"These lists came from no table, so there is no column {column!r} to group by.")
        parts = self._table.take(self._row).partition(column)
        return {name: self.from_entries(self._entries(part)) for name, part in parts.items()}

    def _entries(self, part: Ints) -> Entries:
        item, judge, rank = self.item[part], self.judge[part], self.position[part]
        return Entries(self.items, self.judges, item, judge, rank, self._layout, self.notes, self.weight)


def _some(values: Any, kept: Ints) -> Any:
    """The values at ascending positions, with no copy where those are all."""
    return values if len(kept) == len(values) else values[kept]


def _list_order(judge: Ints, rank: Floats) -> Ints:
    """List by list, best first."""
    if np.abs(rank).max() < 2**31 and (rank == np.rint(rank)).all():  # One key sorts several times faster than two.
        return np.argsort((judge.astype(np.int64) << 32) + rank.astype(np.int64))
    return np.lexsort((rank, judge))
