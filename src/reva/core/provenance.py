"""Where observations came from, so that a message can name the row and an option can name a column."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.notes import Part
from reva.core.wording import listed


class Provenance:
    """That of observations built from arrays. Reading supplies one that knows its table.

    `positions` count the source's records from 0. `layout` says how they were read.
    """

    def __init__(self, layout: str = "as given") -> None:
        self.layout = layout

    def row_numbers(self, positions: Ints) -> Ints:
        return positions + 1

    def where(self, positions: Ints) -> str:
        """`row 7`, or `rows 7, 14 and 9 more`."""
        rows = np.unique(self.row_numbers(positions))
        return f"{'rows' if len(rows) > 1 else 'row'} {listed(rows)}"

    def error(self, position: int | None, *parts: Part) -> RevaError:
        """An error about one record, or about them all."""
        return RevaError("In these data, " if position is None else f"Row {position + 1}: ", *parts)

    def partition(self, column: str, positions: Ints) -> dict[str, Ints]:
        """Which of these records share each value of a column, as positions among them."""
        raise self._no_column(column)

    def statistic(self, name: str) -> tuple[Floats, Floats]:
        """Both sides' figures for a further statistic of every game."""
        raise self._no_column(name)

    def numbers(self, column: str) -> Floats:
        """A further column's figure for every record, NaN where blank."""
        raise self._no_column(column)

    def dates(self) -> Floats | None:
        """Every record's date in days since 1970, NaN where blank."""
        return None

    def day(self, typed: str) -> float:
        """A date that the user typed, in the style of the source. NaN if it is none."""
        with suppress(ValueError):
            return float((np.datetime64(typed) - np.datetime64(0, "D")) / np.timedelta64(1, "D"))
        return np.nan

    def dates_alike(self, cells: pl.Series) -> Floats | None:
        """Another table's dates, if they can be read as the source's are, which may show that the day comes first."""
        return None

    def _no_column(self, name: str) -> RevaError:
        return RevaError(f"These data came from no table, so there is no column {name!r}.", kind="no-column")
