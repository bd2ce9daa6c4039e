"""The provenance of observations that were read from a table."""

from __future__ import annotations

from dataclasses import replace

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
