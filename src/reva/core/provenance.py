"""Where observations came from, so that a message can name the row and an option can name a column."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.notes import Part
from reva.core.wording import rows_listed


class Provenance:
    """That of observations built from arrays. Reading supplies one that knows its table.

    `positions` count the source's records from 0. `layout` says how they were read.
    """

    side_columns: tuple[str, ...] = ()  # Of games.

    def __init__(self, layout: str = "as given") -> None:
        self.layout = layout

    def row_numbers(self, positions: Ints) -> Ints:
        return positions + 1

    def where(self, positions: Ints) -> str:
        return rows_listed(np.unique(self.row_numbers(positions)))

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

    def day(self, date: object) -> float:
        """A date that the user gave, in days since 1970. A year alone stands for its first day."""
        typed = str(date).strip()
        if np.isnan(day := self._day(f"{typed}-01-01" if len(typed) == 4 and typed.isdigit() else typed)):
            cause = f"{str(date)!r} is not a clear date. Write it year first, as in 2024-03-01."
            raise RevaError(cause, kind="bad-date")
        return day

    def _day(self, typed: str) -> float:
        """In the style of the source. NaN if it is no date."""
        with suppress(ValueError):
            return float((np.datetime64(typed) - np.datetime64(0, "D")) / np.timedelta64(1, "D"))
        return np.nan

    def dates_alike(self, cells: pl.Series) -> Floats | None:
        """Another table's dates, if they can be read as the source's are, which may show that the day comes first."""
        return None

    def _no_column(self, name: str) -> RevaError:
        return RevaError(f"These data came from no table, so there is no column {name!r}.", kind="no-column")
