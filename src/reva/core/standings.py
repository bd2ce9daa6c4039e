"""Finished rankings from any source, and several of them lined up item by item."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.names import MISSING, encode
from reva.core.notes import Note
from reva.core.wording import quoted


@dataclass(frozen=True)
class Standing:
    """One entry an item. A lower `place` is better. `rating` keeps its own scale, and is None for a bare order.

    `group` names each entry's group where ranks restart in each. `label` is what messages call the ranking.
    """

    label: str
    items: pl.Series
    place: Floats
    rating: Floats | None = None
    lower_is_better: bool = False
    group: pl.Series | None = None
    notes: tuple[Note, ...] = ()
    summary: str = ""

    def named(self, label: str) -> Standing:
        return replace(self, label=label)

    def ranks(self) -> Floats:
        """From 1 in each group; tied items share the first of their positions."""
        frame = pl.DataFrame({"place": self.place, "group": 0 if self.group is None else self.group})
        return frame.select(pl.col("place").rank("min").over("group").cast(float)).to_series().to_numpy()

    @property
    def merit(self) -> Floats | None:
        """The ratings, turned so that higher is better."""
        return -self.rating if self.rating is not None and self.lower_is_better else self.rating


@dataclass(frozen=True)
class Lineup:
    """One row for each item of any ranking, or for each item in each group. `parts` holds the rows of each group.

    `entries[k]` is each row's entry in ranking k, or MISSING. A ranking without groups serves every group.
    """

    items: pl.Series
    group: pl.Series | None
    entries: list[Ints]
    parts: list[Ints]

    @classmethod
    def of(cls, standings: Sequence[Standing], *, by_name: bool = True) -> Lineup:
        """Rows are in order of name, unless the caller does not care."""
        names, codes = (None if by_name else _same_spellings(standings)) or _item_codes(standings)
        size = len(names)
        grouped = {at: s.group for at, s in enumerate(standings) if s.group is not None}
        if not grouped:
            rows = np.arange(size)
            return cls(names, None, [_entry_of(own, rows, size) for own in codes], [rows])

        groups = encode(*grouped.values())
        keys = {at: group.astype(np.int64) * size + codes[at] for at, group in zip(grouped, groups.codes, strict=True)}
        rows = np.unique(np.concatenate(list(keys.values())))
        group, item = np.divmod(rows, size)
        if len(strays := np.setdiff1d(np.arange(size), item)):
            raise RevaError(f"One ranking is within groups, and no group holds {quoted(names.gather(strays))}.")
        every = np.arange(len(rows))
        entries = [
            _entry_of(np.searchsorted(rows, keys[at]), every, len(rows)) if at in keys else _entry_of(own, item, size)
            for at, own in enumerate(codes)
        ]
        first = next(iter(grouped.values()))
        parts = np.split(every, np.flatnonzero(np.diff(group)) + 1)
        as_first_seen = np.unique(np.concatenate(groups.codes), return_index=True)[1].argsort()
        labels = groups.names.gather(group).alias(first.name)
        return cls(names.gather(item), labels, entries, [parts[at] for at in as_first_seen])

    def spread(self, at: int, values: Floats) -> Floats:
        """Ranking `at`'s values over the rows, NaN where it lacks the item."""
        return np.where(self.entries[at] == MISSING, np.nan, values[self.entries[at]])


def _entry_of(codes: Ints, wanted: Ints, size: int) -> Ints:
    entry = np.full(size, MISSING)
    entry[codes] = np.arange(len(codes))
    return entry[wanted]


def _same_spellings(standings: Sequence[Standing]) -> tuple[pl.Series, tuple[Ints, ...]] | None:
    """Where all hold the very same names, once each, sorting their hashes lines them up several times faster."""
    names = standings[0].items
    if any(len(one.items) != len(names) for one in standings) or not names.str.contains(r"\S").all(ignore_nulls=False):
        return None
    hashes = [one.items.hash().to_numpy() for one in standings]
    first, *others = map(np.argsort, hashes)
    if not np.diff(hashes[0][first]).all():
        return None
    codes = [np.arange(len(names))]
    for one, order in zip(standings[1:], others, strict=True):
        codes.append(np.empty_like(first))
        codes[-1][order] = first
        if not names.gather(codes[-1]).equals(one.items):
            return None
    return names, tuple(codes)


def _item_codes(standings: Sequence[Standing]) -> tuple[pl.Series, tuple[Ints, ...]]:
    """Case and spaces do not tell names apart, unless one ranking holds both spellings."""
    for case_sensitive in (False, True):
        encoded = encode(*(standing.items for standing in standings), case_sensitive=case_sensitive)
        repeats = [(s, _repeated(s, codes)) for s, codes in zip(standings, encoded.codes, strict=True)]
        if not any(len(names) for _, names in repeats):
            return encoded.names, encoded.codes
    standing, names = next(repeat for repeat in repeats if len(repeat[1]))
    raise RevaError(f"In {standing.label}, {quoted(names)} cannot have more than one place. Give each item one.")


def _repeated(standing: Standing, codes: Ints) -> pl.Series:
    if (codes == MISSING).any():
        raise RevaError(f"There is a missing name in {standing.label}.")
    if standing.group is None:
        is_repeated = np.bincount(codes)[codes] > 1
    else:
        is_repeated = pl.DataFrame({"group": standing.group, "item": codes}).is_duplicated().to_numpy()
    return standing.items.filter(is_repeated).unique(maintain_order=True)
