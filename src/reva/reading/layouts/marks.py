"""The single marks in a table, whatever its layout."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints, positions_of
from reva.core.names import MISSING, encode
from reva.reading.table import Table


@dataclass(frozen=True)
class Marks:
    """Parallel arrays in the table's order. `row` is each mark's position there; None means 0, 1, 2 and so on.

    `judge` is None for anonymous marks. `parts` has the criteria behind each mark, or no columns.
    """

    judges: pl.Series
    items: pl.Series
    judge: Ints | None
    item: Ints
    score: Floats
    row: Ints | None = None
    weight: Floats | None = None
    cluster: Ints | None = None
    parts: pl.DataFrame | None = None

    def rows(self, chosen: Flags | Ints) -> Ints:
        return positions_of(chosen) if self.row is None else self.row[chosen]

    def of_rows(self, values: Any) -> Any:
        """One value a row, as one a mark."""
        return values if self.row is None else values[self.row]

    def take(self, chosen: Flags | Ints) -> Marks:
        if chosen.dtype == bool and chosen.all():
            return self
        kept = positions_of(chosen)
        taken: dict[str, Any] = {k: v[kept] for k, v in vars(self).items() if isinstance(v, np.ndarray | pl.DataFrame)}
        taken["row"] = self.rows(kept)
        return replace(self, **taken)

    def reviews(self) -> Ints:
        """One number for each judge, item and cluster."""
        keys = self.item.astype(np.int64)
        for codes in (self.judge, self.cluster):
            if codes is not None:
                keys *= int(codes.max()) + 2
                keys += codes
        return keys


@dataclass(frozen=True)
class Sheet:
    """Where marks came from. The table holds the notes so far; `naming` and `marked` are its columns in use.

    `judge_columns` has each judge's column, where the layout gives them one. `rows_are_items` is false for a grid with
    a row a judge, whose other columns say nothing of the items.
    """

    table: Table
    described: str
    naming: tuple[str, ...]
    marked: tuple[str, ...]
    judge_columns: dict[str, str] | None = None
    rows_are_items: bool = True

    @property
    def used(self) -> tuple[str, ...]:
        return (*self.naming, *self.marked)


def clusters(table: Table, given: Any) -> Ints:
    """Each row's prompt or task, numbered. Blanks are one more."""
    table, column = table.named_by(given)
    encoded = encode(table.values(column))
    return np.where(encoded.codes[0] == MISSING, len(encoded.names), encoded.codes[0])


def superseded(marks: Marks) -> Flags | None:
    # Sorting in place shows whether there are any, in a fraction of the time and memory that finding them takes.
    ordered = marks.reviews()
    ordered.sort()
    repeats = ordered[1:][ordered[1:] == ordered[:-1]]
    del ordered
    if not len(repeats):
        return None
    keys = pl.Series(marks.reviews())
    involved = keys.is_in(pl.Series(repeats).implode()).arg_true()
    earlier = np.zeros(len(keys), dtype=bool)
    earlier[involved.to_numpy()] = ~keys.gather(involved).is_last_distinct().to_numpy()
    return earlier
