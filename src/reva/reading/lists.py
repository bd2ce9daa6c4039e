"""Ranked lists from a frame, or from Python's own values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from reva.arrays import Ints
from reva.core import lists as core
from reva.core.errors import RevaError
from reva.core.names import MISSING
from reva.core.provenance import Provenance
from reva.core.wording import counted
from reva.reading.layouts import list_layouts
from reva.reading.layouts.list_layouts import Entries
from reva.reading.layouts.list_sequences import from_sequences
from reva.reading.provenance import TableProvenance
from reva.reading.table import Table


class Lists(core.Lists):
    """Lists from a frame: one row a judge, item and rank; one column a list; or one row a ballot."""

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

    def _load(self, entries: Entries, table: Table | None) -> None:
        self._table, self.notes = table, entries.notes
        kept: Ints = np.flatnonzero((entries.item != MISSING) & (entries.judge != MISSING) & ~np.isnan(entries.rank))
        if not len(kept):
            raise (
                table.error(None, "there is no ranked item.")
                if table is not None
                else RevaError("Every list is empty.")
            )
        kept = self._without_repeats(entries, kept)
        has_rows = table is not None and entries.row is not None
        super().__init__(
            entries.items,
            entries.judges,
            _some(entries.item, kept),
            _some(entries.judge, kept),
            _some(entries.rank, kept),
            weight=entries.weight,
            rating=None if entries.rating is None else _some(entries.rating, kept),
            unlisted=entries.unlisted,
            notes=self.notes,
            provenance=TableProvenance(table, entries.layout) if table and has_rows else Provenance(entries.layout),
            positions=_some(entries.row, kept) if has_rows else None,
        )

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


def _some(values: Any, kept: Ints) -> Any:
    """The values at ascending positions, with no copy where those are all."""
    return values if len(kept) == len(values) else values[kept]
