"""What the lists of entries and of judges have in common."""

from __future__ import annotations

import re

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.core.notes import Note
from reva.core.wording import counted
from reva.reading.cells import is_number
from reva.reading.columns import plain, roles_named
from reva.reading.exports import canvas
from reva.reading.formats.header import REMARKS_SKIPPED, TITLE_SKIPPED, has_note
from reva.reading.rosters.columns import Cells, candidates, cells, find, lines, names_in, optional
from reva.reading.table import Table

Pairs = list[tuple[str, str]]
LEFT_OUT = "not-in-round"
_LIST_MARKER = re.compile(r"^(\d+[.)]|[-*•]) +(?=\S)")


def records(table: Table) -> Table:
    """Without the rows that stand for nobody."""
    if not table.header or not roles_named(table.columns):
        return table
    table = canvas.students(table)
    return table.without(table.repeats_header(*table.columns), "with the header again")


def one_name_a_row(table: Table) -> Table:
    """Three or more names, or addresses, that were typed on one line."""
    if len(table) + bool(table.header) != 1 or table.header == () or roles_named(table.columns):
        return table
    names = [name.strip() for name in table.headerless().frame.row(0) if name]
    if len(names) < 3 or any(map(is_number, names)) or len({"@" in name for name in names}) > 1:
        return table
    return Table(pl.DataFrame({"column_1": names}), table.source, np.ones(len(names), np.int64), header=None)


def left_out(table: Table, rows: Flags, why: str, *known_as: Cells) -> Note:
    """Its `names` let other lists mention those who were left out without seeming misspelt."""
    names = [name for column in known_as for name, is_out in zip(column, rows, strict=True) if is_out and name]
    said = f"Left out {counted(int(rows.sum()), 'row')} {why} ({table.where(rows)})."
    return Note(LEFT_OUT, said, rows=table.row_numbers(np.flatnonzero(rows)), names=names)


def total_row(table: Table, names: Cells, notes: list[Note]) -> Flags:
    """Marks the last row, if it holds totals."""
    rows = np.zeros(len(names), bool)
    label = (names[-1] or str(table.frame[-1, 0])) if len(names) > 1 and table.frame.width > 1 else ""
    if plain(label) in ("total", "totals", "grandtotal", "sum"):
        notes.append(Note("totals-row", f"Left out the last row, {label!r}, as a row of totals."))
        rows[-1] = True
    return rows


def kept(column: Cells, out: Flags) -> Cells:
    return [cell for cell, is_out in zip(column, out, strict=True) if not is_out]


def add_conflicts(table: Table, names: Cells, role: str, conflicts: Pairs | None, notes: list[Note]) -> None:
    column = find(table, "conflicts")
    pairs = [
        (str(name), other) if role == "judge" else (other, str(name))
        for name, cell in zip(names, lines(table, column), strict=True)
        for other in names_in(cell)
    ]
    if pairs and conflicts is None:
        said = f"The conflicts in column {column!r} were not read. Give this list as the conflicts too."
        notes.append(Note("conflicts-unread", said))
    elif pairs and conflicts is not None:
        conflicts += pairs
        notes.append(Note("conflicts-read", f"Read {counted(len(pairs), 'conflict')} from column {column!r}."))


def track_columns(table: Table) -> list[str]:
    numbered = [name for name in table.columns if re.fullmatch(r"track(id)?\d+", plain(name))]
    return [*candidates(table, "track")[:1], *numbered]


def tracks_of(table: Table, every: str = "") -> list[list[str]]:
    """Each row's tracks, from one cell or from numbered columns. A word of `every` stands for no restriction."""
    tracks: list[list[str]] = [[] for _ in range(len(table))]
    for column in track_columns(table):
        is_nested = table.frame[column].dtype.is_nested()
        for found, cell in zip(tracks, lines(table, column) if is_nested else optional(table, column), strict=True):
            if cell and cell.lower() not in every.split():
                found += filter(None, map(str.strip, re.split(r"[;|]" if is_nested else r"[,;|]", cell)))
    return tracks


def bare_names(table: Table, what: str, header: str, notes: list[Note]) -> Cells:
    """Each line as one name. A comma in a name splits some lines and not others, unlike a table's columns."""
    rows = list(zip(*(cells(table, column) for column in table.columns), strict=True))
    is_cut = has_note(table, TITLE_SKIPPED, REMARKS_SKIPPED)  # those rows may be names
    if is_cut or (len(rows) > 1 and table.frame.width > 1 and all(row[1] for row in rows)):
        cause = f"cannot tell which column names the {what}. Give it the header {header!r}."
        raise table.error(None, cause, kind="no-column")
    names: Cells = [("; " if table.decimal_comma else ", ").join(filter(None, row)) or None for row in rows]
    unmarked = [_LIST_MARKER.sub("", name or "") for name in names]
    if table.source and len(set(unmarked)) == len(names) and all(_LIST_MARKER.match(name or "") for name in names):
        names = list(unmarked)
    if table.source and names:
        said = f"The list of {what} has no header that reva knows, so its first line, {names[0]!r}, is a name."
        notes.append(Note("no-header", said))
    return names
