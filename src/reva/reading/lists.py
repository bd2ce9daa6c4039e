"""Ranked lists from a frame, or from Python's own values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Self

from reva.core import lists as core
from reva.reading.door import Guessed
from reva.reading.layouts.entries import Entries, lists_of
from reva.reading.layouts.list_sequences import from_sequences
from reva.reading.table import Table


class Lists(core.Lists, Guessed):
    """Lists from a frame: a row a place, a column a list, or a row a ballot. The keywords are those of `reva.read`."""

    _kind = "lists"

    def __init__(self, frame: Any, **options: Any) -> None:
        self._guess(frame, options)

    @classmethod
    def of(cls, lists: Iterable[Any] | Mapping[str, Any], *, case_sensitive: bool = False) -> Self:
        """Lists from sequences of names, best first. A set is a tie. A Ranking or a mapping keeps its ratings."""
        return cls.from_entries(from_sequences(lists, case_sensitive))

    @classmethod
    def from_entries(cls, entries: Entries, table: Table | None = None) -> Self:
        return cls.adopt(lists_of(entries, table))
