"""A frame that knows where it came from, so that every message can name the file and the row."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints, positions_of
from reva.core.errors import RevaError
from reva.core.names import as_text, encode, tidy
from reva.core.notes import Part
from reva.core.wording import counted, listed, quoted, suggestion
from reva.reading import cells, columns, dates
from reva.reading.frames import as_frame

Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class Table:
    """Columns and their origin. A file's cells are all text; `rows` are their row numbers there.

    `header` is the header row as typed, or None where the file has none and columns are `column_1` and so on.
    `overlong` lists the file's rows that have more cells than its header.
    """

    frame: pl.DataFrame
    source: str = ""
    rows: Ints | None = None
    notes: tuple[str, ...] = ()
    header: tuple[str | None, ...] | None = ()
    overlong: tuple[int, ...] = ()
    decimal_comma: bool = False

    @classmethod
    def of(cls, frame: Any) -> Table:
        return frame if isinstance(frame, Table) else cls(as_frame(frame))

    @property
    def columns(self) -> list[str]:
        return self.frame.columns

    def __len__(self) -> int:
        return self.frame.height

    def take(self, chosen: Flags | Ints) -> Table:
        positions = positions_of(chosen)
        return replace(self, frame=self.frame[positions], rows=self.row_numbers(positions))

    def head(self, count: int) -> Table:
        return self.take(np.arange(min(count, len(self))))

    def without(self, unwanted: Flags, kind: str) -> Table:
        """The table less some rows, with a note that says of what `kind` they were."""
        if not unwanted.any():
            return self
        note = f"Left out {counted(int(unwanted.sum()), 'row')} {kind} ({self.where(unwanted)})."
        return replace(self.take(~unwanted), notes=(*self.notes, note))

    def repeats_header(self, *names: str) -> Flags:
        """The rows in which each of these columns holds its own header, as where files were pasted together."""
        typed = dict(zip(self.columns, self.header or self.columns, strict=True))
        repeats = np.zeros(len(self), dtype=bool)
        for at, name in enumerate(names):
            if self.frame[name].dtype != pl.String:
                return np.zeros(len(self), dtype=bool)
            same = self.frame[name].eq_missing(typed[name]).to_numpy()
            repeats = repeats & same if at else same
            if not repeats.any():
                break
        return repeats

    def check_widths(self) -> None:
        if self.overlong:
            raise self.error(
                None,
                f"row {self.overlong[0]} has more cells than the header, so they may be under the wrong columns. "
                "Put quotes round any cell that holds the separator, or name the extra column.",
            )

    def headerless(self) -> Table:
        """The same file, with the row that was taken for a header put back as data."""
        if not self.header:
            return self
        names = [f"column_{position}" for position in range(1, self.frame.width + 1)]
        first = pl.DataFrame([self.header], schema=dict.fromkeys(names, pl.String), orient="row")
        frame = pl.concat([first, self.frame.rename(dict(zip(self.columns, names, strict=True)))])
        rows = self.row_numbers(np.arange(len(self)))
        return replace(self, frame=frame, rows=np.r_[rows[0] - 1 if len(rows) else 1, rows], header=None)

    def column(self, given: str) -> str:
        """The column that a user means by `given`."""
        found = self.matching(given)
        if len(found) == 1:
            return found[0]
        if found:
            raise self.error(None, f"{given!r} could be {quoted(found)}. Give the exact name.")
        hint = suggestion(str(given), self.columns)
        raise self.error(None, f"there is no column {given!r}.{hint} The columns are {quoted(self.columns, 15)}.")

    def matching(self, given: str) -> list[str]:
        given = str(given)
        if given in self.columns:
            return [given]
        same_letters = [name for name in self.columns if name.casefold() == given.strip().casefold()]
        return same_letters or [name for name in self.columns if columns.plain(name) == columns.plain(given)]

    def find(self, role: str, given: str | None = None, *, besides: Collection[str | None] = ()) -> str | None:
        """The column for a role: the one `given`, else the one with a usual name, else None."""
        if given is not None:
            return self.column(given)
        free = [name for name in self.columns if name not in besides]
        filled = [name for name in free if self.frame[name].null_count() < len(self)]
        return self.only(role, columns.named_for(role, filled) or columns.named_for(role, free))

    def require(self, role: str, given: str | None = None, *, besides: Collection[str | None] = ()) -> str:
        if (found := self.find(role, given, besides=besides)) is None:
            raise self.missing(role)
        return found

    def only(self, role: str, candidates: list[str]) -> str | None:
        if len(candidates) > 1:
            raise self.error(None, f"the {role} column could be {quoted(candidates, 12)}. Choose with {_flag(role)}.")
        return candidates[0] if candidates else None

    def missing(self, role: str) -> RevaError:
        return self.error(None, f"found no {role} column among {quoted(self.columns, 15)}. Name it with {_flag(role)}.")

    def values(self, column: str) -> pl.Series:
        """A column of single values, as stored."""
        series = self.frame[column]
        if series.dtype.is_nested() or series.dtype in (pl.Object, pl.Binary, pl.Duration):
            raise self.error(None, f"column {column!r} must hold one name or number a row, not {series.dtype}.")
        return series

    def text(self, column: str) -> pl.Series:
        """A column as tidy text, null where blank."""
        return tidy(as_text(self.values(column))).replace("", None)

    def numbers(self, column: str, grades: Mapping[str, float] | None = None, *, way_out: str = "") -> Floats:
        """A column as floats, NaN where blank."""
        return self._parsed(column, lambda series: cells.numbers(series, grades, self.decimal_comma), way_out)

    def dates(self, column: str, day_first: bool | None = None) -> Floats:
        """A column as days since 1970, NaN where blank."""
        return self._parsed(column, lambda series: dates.days(series, day_first))

    def flags(self, column: str) -> Flags:
        return self._parsed(column, cells.flags)

    def is_numeric(self, column: str) -> bool:
        """Whether most of a column's filled cells are numbers."""
        series = self.frame[column]
        if series.dtype != pl.String:
            return series.dtype.is_numeric() and series.null_count() < len(series)
        sample = [cell for cell in series.drop_nulls().head(50) if cells.simplified(cell) not in cells.BLANKS]
        return 2 * sum(map(cells.is_number, sample)) > len(sample)

    def partition(self, column: str) -> dict[str, Ints]:
        """The positions of the rows that share each value of a column."""
        encoded = encode(self.values(self.column(column)))
        (codes,) = encoded.codes
        if (codes < 0).any():
            raise self.error(int(np.argmax(codes < 0)), f"{column!r} is blank, so the row belongs to no group.")
        parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        return dict(zip(encoded.names, parts, strict=True))

    def row_numbers(self, positions: Ints) -> Ints:
        return positions + 1 if self.rows is None else self.rows[positions]

    def where(self, chosen: Flags | Ints) -> str:
        """`row 7`, or `rows 7, 14 and 9 more`, for a note."""
        rows = np.unique(self.row_numbers(positions_of(chosen)))
        return f"row{'s' * (len(rows) > 1)} {listed(rows)}"

    def error(self, position: int | None, opening: Part, *parts: Part, kind: str = "") -> RevaError:
        """An error about the row at `position` in the frame, or about the whole table."""
        rows = [] if position is None else [int(self.row_numbers(np.array([position]))[0])]
        if place := ", ".join(filter(None, [self.source, *(f"row {row}" for row in rows)])):
            opening, parts = f"{place}: ", (opening, *parts)
        if not self.source and type(opening) is str:
            opening = opening[0].upper() + opening[1:]
        return RevaError(opening, *parts, kind=kind, rows=rows)

    def _parsed(self, column: str, parse: Callable[[pl.Series], Parsed], way_out: str = "") -> Parsed:
        series = self.values(column)
        try:
            return parse(series)
        except cells.CellError as bad:
            position = ((series.cast(pl.String) == bad.cell) | (as_text(series) == bad.cell)).arg_max()
            way_out = way_out if bad.cause == cells.NOT_A_NUMBER and not any(map(str.isdigit, bad.cell)) else ""
            raise self.error(position, f"{bad.cell[:60]!r} in column {column!r} {bad.cause}.{way_out}") from None


def _flag(role: str) -> str:
    return "--" + role.replace("_", "-")
