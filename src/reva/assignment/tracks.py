"""Tracks: which items a judge may see, and which items compete for the same places."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags, Ints
from reva.assignment.roll import Roll, as_names
from reva.core.errors import RevaError
from reva.core.names import MISSING, encode, locate
from reva.core.notes import Note
from reva.core.wording import quoted, suggestion

TrackMap = Mapping[Any, str | Iterable[str] | None]


def memberships(given: TrackMap | None, what: str) -> tuple[pl.Series, pl.Series]:
    """A name and a track for each place in a track."""
    if not isinstance(given, Mapping | None):
        raise RevaError(f"{what} must map each name to its track or tracks, not be a {type(given).__name__}.")
    pairs = [
        (name, track)
        for name, tracks in (given or {}).items()
        for track in (tracks if isinstance(tracks, Iterable) and not isinstance(tracks, str) else [tracks])
        if track is not None and track == track and str(track).strip()  # NaN differs from itself.
    ]
    return as_names([name for name, _ in pairs], what), as_names([track for _, track in pairs], what)


class Tracks:
    """The items' tracks. `holder` and `track` list every place, also those of items outside this round."""

    def __init__(self, given: TrackMap | None, items: Roll) -> None:
        self.holder, tracks = memberships(given, "tracks")
        encoded = encode(tracks) if len(tracks) else None
        self.names = encoded.names if encoded else tracks
        self.track = encoded.codes[0] if encoded else np.zeros(0, np.int32)
        self.item = items.find(self.holder)
        self.size = len(items)

    def code(self, name: str) -> int:
        if (code := locate(pl.Series([str(name)]), self.names)[0]) == MISSING:
            raise RevaError(f"No item is in a track {name!r}.{suggestion(str(name), self.names)}")
        return int(code)

    def suiting(self, judge: Ints, tracks: pl.Series, judges: int, notes: list[Note]) -> tuple[Ints, Ints, Flags]:
        """Each item's kind, each judge's kind, and which suit. A judge with tracks sees only the items in them."""
        if not len(judge):
            return np.zeros(self.size, np.int64), np.zeros(judges, np.int64), np.ones((1, 1), bool)
        if not len(self.names):
            raise RevaError("Some judges keep to tracks, but no item has one. Give the items' tracks too.")
        track = locate(tracks, self.names)
        if len(empty := tracks.filter(track == MISSING).unique(maintain_order=True)):
            cause = f"No item is in the judges' track {quoted(empty)}.{suggestion(empty[0], self.names)}"
            notes.append(Note("unknown-name", cause, names=empty))
        listed = self.item != MISSING
        item_sets, item_kind = self._kinds(self.item[listed], self.track[listed], self.size)
        judge_sets, judge_kind = self._kinds(judge, track, judges)
        return item_kind, judge_kind, (item_sets @ judge_sets.T > 0) | ~judge_sets.any(axis=1)

    def _kinds(self, member: Ints, track: Ints, size: int) -> tuple[Any, Ints]:
        """The different sets of tracks, as rows of ones, and each member's. The last column is for unknown tracks."""
        sets: list[set[int]] = [set() for _ in range(size)]
        for one, code in zip(member.tolist(), track.tolist(), strict=True):
            sets[one].add(code)
        kinds: dict[frozenset[int], int] = {}
        kind = np.array([kinds.setdefault(frozenset(codes), len(kinds)) for codes in sets], np.int64)
        rows = np.zeros((len(kinds), len(self.names) + 1), np.float32)
        for codes, row in kinds.items():
            rows[row, list(codes)] = 1
        return rows, kind
