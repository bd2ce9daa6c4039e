"""Lists of entries and of judges: a table with a header, Devpost's export, or bare names, one a line."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reva.core.names import EMAIL
from reva.core.wording import counted, quoted
from reva.reading.cells import BLANKS, is_number, simplified
from reva.reading.columns import named_for, plain, roles_named, words
from reva.reading.rosters.namesakes import Cells, one_row_each, told_apart
from reva.reading.rosters.pairs import CONFLICT_HEADERS, as_table, column_called, names_in
from reva.reading.table import Table

_ENTRIES: dict[str, Any] = {"item": pl.String, "title": pl.String, "table": pl.String, "tracks": pl.List(pl.String)}
_JUDGES: dict[str, Any] = {"judge": pl.String, "load": pl.Int64, "tracks": pl.List(pl.String), "email": pl.String}
_NOT_ENTERED = {"projectstatus": "draft", "judgingstatus": "don't judge", "status": "withdrawn"}
_LOAD_HINT = re.compile(
    r"(?<!up)(?<!down)load|quota|capacity|(max|number|num|limit).*(reviews|papers|entries|projects|assignments)"
)


def read_entries(
    source: Any, *, case_sensitive: bool = False, conflicts: list[tuple[str, str]] | None = None
) -> tuple[pl.DataFrame, list[str]]:
    """A row an entry: `item`, `title` (the item where there is none), `table` or null, and a list of `tracks`.

    Where the list has a column of conflicts, each (judge, item) is added to `conflicts`.
    """
    table = _without_repeated_headers(as_table(source))
    notes, key = list(table.notes), str if case_sensitive else str.lower
    item = _entry_column(table)
    if item is None:
        names = _bare_names(table.headerless(), "entries", "item", notes)
        return one_row_each(table, [(name, name, None, []) for name in names], _ENTRIES, key, notes), notes

    url = column_called(table, "submissionurl")
    if url is None:  # Devpost's rows run on past the header, a team member at a time
        table.check_widths()
    table = _without_drafts(table, notes)
    names = _cells(table, item)
    if url is None and _ends_in_total(table, names, notes):
        table, names = table.take(np.arange(len(table) - 1)), names[:-1]
    if None in names:
        raise table.error(names.index(None), f"{item!r} is blank, so the entry has no name.")
    others = [name for name in table.columns if name != item]
    title = next(iter(named_for("title", others)), column_called(table, "name"))
    titles = [text or name for text, name in zip(_cells(table, title), names, strict=True)]
    asked = [name for name in table.columns if {"table", "number"} <= set(words(name))]
    places = _cells(table, next(iter(named_for("table", table.columns) or asked), None))
    numbers = [re.sub(r".*/submissions/(\d+).*|.*/", r"\1", link or "") or None for link in _cells(table, url)]
    names = told_apart(names, numbers if url else places, key, notes)
    _add_conflicts(table, names, "item", conflicts, notes)
    return one_row_each(
        table, list(zip(names, titles, places, _tracks(table), strict=True)), _ENTRIES, key, notes
    ), notes


def read_judges(
    source: Any, *, case_sensitive: bool = False, conflicts: list[tuple[str, str]] | None = None
) -> tuple[pl.DataFrame, list[str]]:
    """A row a judge: `judge`, `load` or null, a list of `tracks` (empty for any), and `email` or null.

    Where the list has a column of conflicts, each (judge, item) is added to `conflicts`.
    """
    table = _without_repeated_headers(as_table(source))
    notes, key = list(table.notes), str if case_sensitive else str.lower
    email = table.only("email", named_for("email", table.columns))
    names = _judge_names(table, email)
    if names is None:
        table = _labelled(table.headerless(), notes)
        email, names = "email", _cells(table, "judge")
    table.check_widths()
    if _ends_in_total(table, names, notes):
        table, names = table.take(np.arange(len(table) - 1)), names[:-1]
    emails = _optional(table, email)
    for row, address in enumerate(emails):
        if address and not re.match(EMAIL, address):
            raise table.error(row, f"{address!r} in column {email!r} is not an email address.")
    names = [name or address for name, address in zip(names, emails, strict=True)]
    if None in names:
        raise table.error(names.index(None), "the judge has no name.")
    names = told_apart(names, emails, key, notes)
    _add_conflicts(table, names, "judge", conflicts, notes)
    rows = zip(names, _loads(table, notes), _tracks(table, every="all any"), emails, strict=True)
    return one_row_each(table, list(rows), _JUDGES, key, notes), notes


def _without_repeated_headers(table: Table) -> Table:
    if not table.header or not roles_named(table.columns):
        return table
    return table.without(table.repeats_header(*table.columns), "with the header again")


def _loads(table: Table, notes: list[str]) -> list[int | None]:
    column = table.only("load", named_for("load", table.columns))
    if column is None:
        hinted = [name for name in table.columns if _LOAD_HINT.search(plain(name)) and table.is_numeric(name)]
        if len(hinted) > 1:
            raise table.error(None, f"the load could be {quoted(hinted)}. Give one column the header 'load'.")
        if hinted:
            column = hinted[0]
            notes.append(f"Took column {column!r} as each judge's load in this round.")
    loads = table.numbers(column) if column else np.full(len(table), np.nan)
    if (bad := (loads < 0) | (loads % 1 > 0) | (loads > 1e9)).any():
        raise table.error(int(np.argmax(bad)), f"a load must be a whole number, 0 or more, not {loads[bad][0]:g}.")
    return [None if np.isnan(value) else int(value) for value in loads]


def _add_conflicts(
    table: Table, names: Cells, role: str, conflicts: list[tuple[str, str]] | None, notes: list[str]
) -> None:
    column = column_called(table, CONFLICT_HEADERS)
    pairs = [
        (str(name), other) if role == "judge" else (other, str(name))
        for name, cell in zip(names, _cells(table, column), strict=True)
        for other in names_in(cell)
    ]
    if pairs and conflicts is None:
        notes.append(f"The conflicts in column {column!r} were not read. Give this list as the conflicts too.")
    elif pairs and conflicts is not None:
        conflicts += pairs
        notes.append(f"Read {counted(len(pairs), 'conflict')} from column {column!r}.")


def _cells(table: Table, column: str | None) -> Cells:
    return table.text(column).to_list() if column else [None] * len(table)


def _optional(table: Table, column: str | None) -> Cells:
    return [None if simplified(cell or "") in BLANKS else cell for cell in _cells(table, column)]


def _entry_column(table: Table) -> str | None:
    found = table.only("item", named_for("item", table.columns))
    if found is None or plain(found) == "title":
        return (
            column_called(table, "id no number")
            or found
            or column_called(table, "name names teams projects papers submissions")
        )
    return found


def _without_drafts(table: Table, notes: list[str]) -> Table:
    for name, word in _NOT_ENTERED.items():
        left_out = np.array(
            [simplified(cell or "") == word for cell in _cells(table, column_called(table, name))], bool
        )
        if left_out.any():
            notes.append(f"Left out {counted(int(left_out.sum()), 'row')} marked {word!r} ({table.where(left_out)}).")
            table = table.take(~left_out)
    return table


def _ends_in_total(table: Table, names: Cells, notes: list[str]) -> bool:
    is_total = len(names) > 1 and table.frame.width > 1 and plain(names[-1] or "") in ("total", "grandtotal", "sum")
    if is_total:
        notes.append(f"Left out the last row, {names[-1]!r}, as a row of totals.")
    return is_total


def _tracks(table: Table, every: str = "") -> list[list[str]]:
    """Each row's tracks, from one cell or from numbered columns. A word of `every` stands for no restriction."""
    numbered = [name for name in table.columns if re.fullmatch(r"track(id)?\d+", plain(name))]
    columns = [_optional(table, name) for name in named_for("track", table.columns)[:1] + numbered]
    tracks: list[list[str]] = [[] for _ in range(len(table))]
    for column in columns:
        for found, cell in zip(tracks, column, strict=True):
            if cell and cell.lower() not in every.split():
                found += filter(None, map(str.strip, re.split(r"[,;|]", cell)))
    return tracks


def _judge_names(table: Table, email: str | None) -> Cells | None:
    others = [name for name in table.columns if name != email]
    if column := table.only("judge", named_for("judge", others)) or column_called(table, "name names fullname"):
        return _cells(table, column)
    first, last = (
        column_called(table, "first firstname givenname"),
        column_called(table, "last lastname familyname surname"),
    )
    if first and last:
        parts = zip(_cells(table, first), _cells(table, last), strict=True)
        return [" ".join(filter(None, both)) or None for both in parts]
    return _cells(table, column) if (column := email or column_called(table, "id")) else None


def _bare_names(table: Table, what: str, header: str, notes: list[str]) -> Cells:
    """Each line as one name. A comma in a name splits some lines and not others, unlike a table's columns."""
    rows = list(zip(*(_cells(table, column) for column in table.columns), strict=True))
    is_cut = any(note.startswith("Skipped") for note in table.notes)  # what looked like a title may be names
    if is_cut or (len(rows) > 1 and table.frame.width > 1 and all(row[1] for row in rows)):
        raise table.error(None, f"cannot tell which column names the {what}. Give it the header {header!r}.")
    names: Cells = [("; " if table.decimal_comma else ", ").join(filter(None, row)) or None for row in rows]
    if table.source and names:
        notes.append(f"The list of {what} has no header that reva knows, so its first line, {names[0]!r}, is a name.")
    return names


def _labelled(table: Table, notes: list[str]) -> Table:
    """Judges with no header: a column of numbers holds loads, one of addresses emails, and the rest is the name."""
    roles: dict[str, Cells] = {"email": _cells(table, None)}
    rest = table.columns[:1]
    for column in table.columns[1:]:
        filled = [cell for cell in _cells(table, column) if cell]
        if all(map(is_number, filled)) and "load" not in roles:
            roles["load"] = _cells(table, column)
        elif all("@" in cell for cell in filled):
            roles["email"] = _cells(table, column)
        else:
            rest.append(column)
    roles["judge"] = _bare_names(replace(table, frame=table.frame.select(rest)), "judges", "judge", notes)
    for row, name in enumerate(roles["judge"]):
        if pasted := re.fullmatch(r"(?:(.*?)\s*<)?([^\s<>]+@[^\s<>]+)>?", name or ""):  # Name <address>, as from a mail
            roles["judge"][row], roles["email"][row] = pasted.groups()
    return Table(pl.DataFrame(roles, dict.fromkeys(roles, pl.String)), table.source, table.rows)
