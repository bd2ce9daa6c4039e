"""The provenance of observations that were read from a table."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.notes import Part
from reva.core.provenance import Provenance
from reva.reading.table import Table


class TableProvenance(Provenance):
    def __init__(self, table: Table, layout: str) -> None:
        super().__init__(layout)
        self.table = table

    def row_numbers(self, positions: Ints) -> Ints:
        return self.table.row_numbers(positions)

    def where(self, positions: Ints) -> str:
        return self.table.where(positions)

    def error(self, position: int | None, *parts: Part) -> RevaError:
        return self.table.error(position, *parts)

    def numbers(self, column: str) -> Floats:
        return self.table.numbers(self.table.column(column))

    def partition(self, column: str, positions: Ints) -> dict[str, Ints]:
        column = self.table.column(column)
        return replace(self.table, frame=self.table.frame.select(column)).take(positions).partition(column)


class DatedProvenance(TableProvenance):
    """That of games or races. `options` may say which column holds the dates, and how they are written."""

    def __init__(self, table: Table, layout: str, options: Mapping[str, Any]) -> None:
        super().__init__(table, layout)
        self._given, self._style = options.get("date"), (options.get("day_first"), options.get("date_format"))

    def dates(self) -> Floats | None:
        column = self.table.date_column(self._given)
        return None if column is None else self.table.dates(column, *self._style)

    def dates_alike(self, cells: pl.Series) -> Floats | None:
        with suppress(RevaError):
            column = self.table.date_column(self._given)
            both = cells if column is None else pl.concat([cells, self.table.text(column).unique()])
            return Table(both.to_frame("date")).dates("date", *self._style)[: len(cells)]
        return None
