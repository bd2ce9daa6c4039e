"""A frame that knows where it came from, so that every message can name the file and the row."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints, positions_of
from reva.core.errors import RevaError
from reva.core.names import as_text, encode, tidy
from reva.core.notes import Note, Part, Setting
from reva.core.wording import counted, listed, quoted, rows_listed, suggestion
from reva.numerics.grouping import members
from reva.reading import cells, columns, dates
from reva.reading.columns import Tiers
from reva.reading.frames import as_frame

Parsed = TypeVar("Parsed")
ROW = "row"  # As a judge or an item, this stands for the rows' numbers, unless a column has the name.
_MOST_NOTED, _MOST_SEARCHED = 1000, 100
_NOT_EVENTS = "birth birthday birthdate born dob updated modified edited entered exported founded joined"
_WHEN = "date day gameday when played start started kickoff kick created"
_NO_NUMBER = (
    " If it means not scored, give it to ",
    Setting("missing"),
    ". List grades from best to worst, as in ",
    Setting("grades", ["A", "B", "C"]),
    ".",
)


@dataclass(frozen=True, eq=False)
class Table:
    """Columns and their origin. A file's cells are all text; `rows` are their row numbers there.

    `header` is the header row as typed, or None where the file has none and columns are `column_1` and so on.
    `overlong` lists the file's rows that have more cells than its header. No guess uses the `hidden` columns.
    `missing_codes` mean "not scored". Where several files were joined, the column `origin` names each row's.
    `caption` is whatever stood above and below the table.
    """

    frame: pl.DataFrame
    source: str = ""
    rows: Ints | None = None
    notes: tuple[Note, ...] = ()
    header: tuple[str | None, ...] | None = ()
    overlong: tuple[int, ...] = ()
    decimal_comma: bool = False
    hidden: frozenset[str] = frozenset()
    missing_codes: tuple[str, ...] = ()
    origin: str | None = None
    caption: str = ""

    @classmethod
    def of(cls, frame: Any) -> Table:
        return frame if isinstance(frame, Table) else cls(as_frame(frame))

    @cached_property
    def columns(self) -> list[str]:
        return self.frame.columns

    @cached_property
    def visible(self) -> list[str]:
        return [name for name in self.columns if name not in self.hidden]

    @cached_property
    def headings(self) -> dict[str, str]:
        """Each column's header as typed, which two columns may share."""
        typed = dict(zip(self.columns, self.header or (), strict=False))
        return {name: typed.get(name) or name for name in self.columns}

    @cached_property
    def plain_columns(self) -> dict[str, str]:
        """Each column by its header without case or punctuation, such as `paperid`."""
        return {columns.plain(name): name for name in self.columns}

    def noting(self, *notes: Note) -> Table:
        return replace(self, notes=(*self.notes, *notes))

    def adding(self, *columns: pl.Series) -> Table:
        return replace(self, frame=self.frame.with_columns(columns))

    def note(self, kind: str, chosen: Flags | Ints, *parts: Part) -> Note:
        """A note about some rows."""
        return Note(kind, *parts, rows=np.unique(self.row_numbers(positions_of(chosen)[:_MOST_NOTED])))

    def __len__(self) -> int:
        return self.frame.height

    def take(self, chosen: Flags | Ints) -> Table:
        positions = positions_of(chosen)
        return replace(self, frame=self.frame[positions], rows=self.row_numbers(positions))

    def head(self, count: int) -> Table:
        return self.take(np.arange(min(count, len(self))))

    def without(self, unwanted: Flags, which: str, *way_out: Part) -> Table:
        """The table less some rows, with a note that says `which` they were."""
        if not unwanted.any():
            return self
        said = f"Left out {counted(int(unwanted.sum()), 'row')} {which} ({self.where(unwanted)})."
        return self.take(~unwanted).noting(self.note("rows-left-out", unwanted, said, *way_out))

    def repeats_header(self, *names: str) -> Flags:
        """The rows in which each of these columns holds its own header, as where files were pasted together."""
        repeats = np.zeros(len(self), dtype=bool)
        for at, name in enumerate(names):
            if self.frame[name].dtype != pl.String:
                return np.zeros(len(self), dtype=bool)
            same = self.frame[name].eq_missing(self.headings[name]).to_numpy()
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
        if given in self.headings:
            return [given]
        same_letters = [name for name in self.columns if name.casefold() == given.strip().casefold()]
        return same_letters or [name for name in self.columns if columns.plain(name) == columns.plain(given)]

    def several(self, given: Any) -> list[str]:
        """The columns that a user means by a list, by names with commas between, or by a pattern such as `user*`."""
        if isinstance(given, Iterable) and not isinstance(given, str):
            return [name for one in given for name in self.several(one)]
        if given is None or (given == ROW and not self.matching(ROW)):
            return [] if given is None else [ROW]
        text = str(given)
        if text not in self.headings and "*" in text and "," not in text:
            pattern = re.compile(re.escape(text.strip()).replace(r"\*", ".*"), re.IGNORECASE)
            return list(filter(pattern.fullmatch, self.columns)) or [self.column(text)]
        return [self.column(text)] if "," not in text or self.matching(text) else self.several(text.split(","))

    def named_by(self, given: Any) -> tuple[Table, str]:
        """One column of names, made if need be from several columns or from the rows' numbers."""
        parts = self.several(given)
        if parts == [ROW] and ROW not in self.headings:
            numbers = self.row_names()
            return self.adding((self.text(self.origin) + " " + numbers if self.origin else numbers).alias(ROW)), ROW
        if len(parts) == 1:
            return self, parts[0]
        name = " + ".join(parts)
        return self.adding(self._joined(parts).alias(name)), name

    def merging(self, parts: Sequence[str], name: str) -> Table:
        """With one column of names in place of its parts."""
        place = min(parts, key=self.columns.index)
        frame = self.frame.drop(set(parts) - {place}).with_columns(self._joined(parts).alias(place))
        frame = frame.rename({place: name})
        header = self.header and tuple(self.headings.get(own, own) for own in frame.columns)
        return replace(self, frame=frame, header=header)

    def _joined(self, parts: Sequence[str]) -> pl.Series:
        whole = pl.select(pl.concat_str(map(self.text, parts), separator=" ", ignore_nulls=True)).to_series()
        return whole.replace("", None)

    def find(
        self, role: str, given: str | None = None, *, besides: Collection[str | None] = (), names: Tiers | None = None
    ) -> str | None:
        """The column for a role: the one `given`, else the one with a usual name (or one of `names`), else None."""
        if given is not None:
            return self.column(given)
        tiers = names or role
        free = [name for name in self.visible if name not in besides and columns.tier_of(tiers, name) is not None]
        filled = [name for name in free if self.frame[name].null_count() < len(self)]
        return self.only(role, columns.named_for(tiers, filled) or columns.named_for(tiers, free))

    def date_column(self, given: str | None = None, besides: Collection[str | None] = ()) -> str | None:
        """The one `given`, else the one with a usual name, else the first that holds dates of something happening."""
        named = self.find("date", given, besides=besides)
        if named is not None and (given is not None or columns.plain(named) != "time"):  # That may be just 15:00.
            return named
        free = (n for n in self.visible[:_MOST_SEARCHED] if n not in besides and not columns.mentions(n, _NOT_EVENTS))
        return next((name for name in free if dates.are_dates(self.frame[name], columns.mentions(name, _WHEN))), named)

    def require(self, role: str, given: str | None = None, *, besides: Collection[str | None] = ()) -> str:
        if (found := self.find(role, given, besides=besides)) is None:
            raise self.missing(role)
        return found

    def only(self, role: str, candidates: list[str]) -> str | None:
        if len(candidates) > 1:
            cause = f"the {role} column could be {quoted(candidates, 12)}. Choose with "
            raise self.error(None, cause, Setting(role), ".", kind="which-column")
        return candidates[0] if candidates else None

    def missing(self, role: str) -> RevaError:
        cause = f"found no {role} column among {quoted(self.columns, 15)}. Name it with "
        return self.error(None, cause, Setting(role), ".", kind="no-column")

    def values(self, column: str) -> pl.Series:
        """A column of single values, as stored."""
        series = self.frame[column]
        if series.dtype.is_nested() or series.dtype in (pl.Object, pl.Binary, pl.Duration):
            raise self.error(None, f"column {column!r} must hold one name or number a row, not {series.dtype}.")
        return series

    def text(self, column: str) -> pl.Series:
        """A column as tidy text, null where blank."""
        return tidy(as_text(self.values(column))).replace("", None)

    def numbers(self, column: str, grades: Mapping[str, float] | None = None) -> Floats:
        """A column as floats, NaN where blank."""
        return self._parsed(column, lambda series: cells.numbers(series, grades, self.decimal_comma))

    def marks(self, column: str, grades: Mapping[str, float] | None = None) -> Floats:
        """A column of scores or points: floats, NaN where blank or coded as missing."""
        return self._parsed(column, lambda series: self._marks(series, grades), _NO_NUMBER)

    def grid(self, names: Sequence[str], grades: Mapping[str, float] | None = None) -> tuple[Ints, Ints, Floats]:
        """The row, the position among `names` and the mark of every filled cell in these columns, row by row."""
        parts = [self.values(name) for name in names]
        is_text = any(part.dtype == pl.String for part in parts)
        stacked = pl.concat([as_text(p) if is_text else p.cast(pl.Float64, strict=False) for p in parts])
        try:
            marks = self._marks(stacked, grades).reshape(len(names), len(self)).T
        except cells.CellError:  # Each column may have its own habits. If not, this names the cell.
            marks = np.column_stack([self.marks(name, grades) for name in names])
        row, position = np.nonzero(~np.isnan(marks))
        return row, position, marks[row, position]

    def _marks(self, series: pl.Series, grades: Mapping[str, float] | None) -> Floats:
        if not self.missing_codes:
            return cells.numbers(series, grades, self.decimal_comma)
        codes = cells.leading_numbers(pl.Series(self.missing_codes, dtype=pl.String))
        words = {code: np.nan for code, number in zip(self.missing_codes, codes, strict=True) if np.isnan(number)}
        marks = cells.numbers(series, {**(grades or {}), **words}, self.decimal_comma)
        return np.where(np.isin(marks, codes), np.nan, marks)

    def dates(self, column: str, day_first: bool | None = None, date_format: str | None = None) -> Floats:
        """A column as days since 1970, NaN where blank."""
        return self._parsed(column, lambda series: dates.days(series, day_first, date_format))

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
        return dict(zip(encoded.names, members(codes), strict=True))

    def row_numbers(self, positions: Ints) -> Ints:
        return positions + 1 if self.rows is None else self.rows[positions]

    def row_names(self) -> pl.Series:
        """`row 2`, `row 3` and so on, for rows that nothing else names."""
        return "row " + pl.Series(self.row_numbers(np.arange(len(self)))).cast(pl.String)

    def where(self, chosen: Flags | Ints) -> str:
        """`row 7`, or `rows 7, 14 and 9 more`, for a note."""
        positions = positions_of(chosen)
        if self.origin is not None:
            files = self.frame[self.origin].gather(positions)
            places = (f"row {row} of {file}" for row, file in zip(self.row_numbers(positions), files, strict=True))
            return listed(dict.fromkeys(places), 3)
        return rows_listed(np.unique(self.row_numbers(positions)))

    def error(self, position: int | None, opening: Part, *parts: Part, kind: str = "") -> RevaError:
        """An error about the row at `position` in the frame, or about the whole table."""
        rows = [] if position is None else [int(self.row_numbers(np.array([position]))[0])]
        source = self.source if self.origin is None or position is None else self.frame[self.origin][position]
        if place := ", ".join(filter(None, [source, *(f"row {row}" for row in rows)])):
            opening, parts = f"{place}: ", (opening, *parts)
        if not self.source and type(opening) is str:
            opening = opening[0].upper() + opening[1:]
        return RevaError(opening, *parts, kind=kind, rows=rows)

    def _parsed(self, column: str, parse: Callable[[pl.Series], Parsed], way_out: tuple[Part, ...] = ()) -> Parsed:
        series = self.values(column)
        try:
            return parse(series)
        except cells.CellError as bad:
            position = ((series.cast(pl.String) == bad.cell) | (as_text(series) == bad.cell)).arg_max()
            way_out = way_out if bad.cause == cells.NOT_A_NUMBER and not any(map(str.isdigit, bad.cell)) else ()
            cell = f"{bad.cell[:60]!r} in column {column!r} "
            raise self.error(position, cell, bad.cause, ".", *way_out, kind="bad-cell") from None
