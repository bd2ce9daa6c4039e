"""What scores, games and lists have in common."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Self

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.names import drop_unused
from reva.core.notes import Note
from reva.core.provenance import Provenance


class Observations(ABC):
    """`items` are the names of what is ranked, and `attributes` has a row for each: a title, an amount, a track.

    `withdrawn` names the items that the source says do not compete. `notes` are what reading had to say.
    `positions` gives each observation's record in the `provenance`, where that is not simply 0, 1, 2 and so on.
    """

    link: ClassVar[str]
    """What two groups of items lack if nothing compares them."""

    barred: tuple[tuple[str, str], ...] = ()
    """(judge, item) pairs that the source says must not be dealt, such as a review that the judge delegated."""

    def __init__(
        self,
        items: pl.Series,
        *,
        attributes: pl.DataFrame | None = None,
        withdrawn: Iterable[str] = (),
        notes: Iterable[Note] = (),
        provenance: Provenance | None = None,
        positions: Ints | None = None,
    ) -> None:
        self.items, self.withdrawn, self.notes = items, tuple(withdrawn), tuple(notes)
        self.attributes = pl.DataFrame() if attributes is None else attributes
        self.provenance, self._positions = provenance or Provenance(), positions

    @property
    def size(self) -> int:
        return len(self.items)

    @property
    @abstractmethod
    def summary(self) -> str: ...

    @abstractmethod
    def counts(self) -> Ints:
        """How often each item was observed."""

    @abstractmethod
    def groups(self) -> Ints:
        """Label the items so that those linked by a chain of observations share a label."""

    @abstractmethod
    def split(self, column: str) -> dict[str, Self]:
        """The observations that share each value of a column. An item may be in several parts."""

    def positions(self, chosen: Ints) -> Ints:
        """These observations' records in the provenance."""
        return chosen if self._positions is None else self._positions[chosen]

    def rows(self, chosen: Ints) -> Ints:
        """These observations' row numbers, as the user knows them."""
        return self.provenance.row_numbers(self.positions(chosen))

    def where(self, chosen: Ints) -> str:
        return self.provenance.where(self.positions(chosen))

    def _part(self, chosen: Ints, *codes: Ints) -> tuple[Self, list[Ints]]:
        """A copy for the chosen observations, less the items that their `codes` never name, and the new codes."""
        part = copy.copy(self)
        kept, renumbered = drop_unused(pl.int_range(self.size, eager=True), *codes)
        part.items, part._positions = self.items[kept], self.positions(chosen)
        part.attributes = self.attributes[kept] if self.attributes.width else self.attributes
        return part, [column.astype(np.int32, copy=False) for column in renumbered]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summary}>"
