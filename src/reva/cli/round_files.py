"""The files of `reva assign`, as keywords of `reva.assign`."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import polars as pl

from reva.assignment.lists import RoundLists, read_lists
from reva.cli import common
from reva.cli.console import say
from reva.cli.reading import AnyReadingFlags, ReadingFlags
from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.names import encode
from reva.core.notes import Setting
from reva.reading.formats.tables import read_table
from reva.reading.rosters.columns import SHEETS
from reva.reading.rosters.pairs import read_affinities, read_bids
from reva.reading.table import Table

_FOR_ANY_LIST = {"case_sensitive", "lower_is_better", "item", "judge", "sheet", "encoding", "ignore"}


def read_so_far(path: str | None, reading: ReadingFlags) -> Data | None:
    if path is None:
        if misplaced := reading.given.keys() - _FOR_ANY_LIST:
            raise RevaError(
                Setting(min(misplaced)), " says how to read --scores, which was not given.", kind="bad-option"
            )
        return None
    given = {name: value for name, value in reading.given.items() if name != "sheet" or _is_workbook(path)}
    so_far = AnyReadingFlags(given, reading.arguments).read(path)
    say(so_far.summary)
    common.say_notes(so_far.notes)
    return so_far


def read_round(
    reading: ReadingFlags,
    entries: str | None,
    judges: str | None,
    so_far: Data | None,
    load: int | None,
    conflicts: str | None,
    pending: str | None,
    bids: str | None,
    affinities: str | None,
) -> RoundLists:
    """With no scores, the flags for the item and the judge name columns of the two lists."""
    paths = {"entries": entries, "judges": judges, "conflicts": conflicts, "pending": pending, "bids": bids}
    tables = _tables(
        {what: path for what, path in (paths | {"affinities": affinities}).items() if path}, reading, so_far
    )
    if so_far is None and (ignored := reading.given.get("ignore")):
        tables = _without(tables, ignored)
    items, panel = (
        tables.pop(what) if what in tables else {role: _names_in(tables, so_far, role, reading)}
        for what, role in (("entries", "item"), ("judges", "judge"))
    )
    named = {role: name for role, name in reading.given.items() if role in ("item", "judge") and so_far is None}
    columns = {role: name if isinstance(name, str) else name[0] for role, name in named.items()}
    lists = read_lists(items, panel, load=load, columns=columns, case_sensitive=reading.case_sensitive, **tables)
    common.say_notes(lists.notes)
    return lists


def _without(tables: dict[str, Table], ignored: str | list[str]) -> dict[str, Table]:
    """Each column is dropped from every list that has it."""
    for name in map(str.strip, (ignored if isinstance(ignored, str) else ",".join(ignored)).split(",")):
        if not any(table.matching(name) for table in tables.values()):
            raise RevaError(Setting("ignore", name), " names no column of the lists.", kind="no-column")
        for what, table in tables.items():
            kept = [column for column in table.columns if column not in table.matching(name)]
            header = table.header and tuple(table.headings[column] for column in kept)
            tables[what] = replace(table, frame=table.frame.select(kept), header=header)
    return tables


def _is_workbook(path: str) -> bool:
    return path.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods"))


def _tables(paths: dict[str, str], reading: ReadingFlags, so_far: Data | None) -> dict[str, Any]:
    """A sheet that is asked for goes to the list that its name suits, else to any whose own sheet is in doubt."""
    sheet, encoding = reading.given.get("sheet"), reading.given.get("encoding") if so_far is None else None
    books = [what for what, path in paths.items() if _is_workbook(path)]
    suited = [what for what in books if sheet and re.search(SHEETS[what], sheet, re.IGNORECASE)]
    if sheet and so_far is None and not books:
        raise RevaError(Setting("sheet"), " chooses from a workbook, and none was given.", kind="bad-option")

    def read(what: str, chosen: str | None = None) -> Table:
        return read_table(paths[what], sheet=chosen, prefer=SHEETS[what], encoding=encoding)

    tables, is_used = {}, bool(suited) or so_far is not None
    for what in paths:
        try:
            tables[what] = read(what, sheet if what in suited else None)
        except RevaError as error:
            if sheet is None or error.note.kind != "doubtful-sheet":
                raise
            tables[what], is_used = read(what, sheet), True
    return tables | ({books[0]: read(books[0], sheet)} if sheet and not is_used else {})


def _names_in(tables: dict[str, Table], so_far: Data | None, role: str, reading: ReadingFlags) -> pl.Series:
    readers = {"bids": read_bids, "affinities": read_affinities}
    names = [read(tables[what])[0][role].cast(pl.String) for what, read in readers.items() if what in tables]
    if (judged := getattr(so_far, f"{role}s", None)) is not None:
        names.append(judged)
    if not names:
        raise RevaError("Give the entries and the judges, as in: reva assign entries.csv judges.csv --reviews 3")
    return encode(*names, case_sensitive=reading.case_sensitive).names
