"""A list of entries: a table with a header, a tool's export, or bare names, one a line."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import polars as pl

from reva.core.notes import Note
from reva.reading.columns import ITEM_WORDS, JUDGE_WORDS, hints_at, mentions, named_for, plain, words
from reva.reading.exports import cmt, devpost, openreview
from reva.reading.exports.withdrawn import out_of_running
from reva.reading.rosters import common
from reva.reading.rosters.columns import Cells, as_table, candidates, cells, find, first, full_names, lines, optional
from reva.reading.rosters.namesakes import one_row_each, told_apart
from reva.reading.table import Table

_NAMES = pl.List(pl.String)
_SCHEMA: dict[str, Any] = {"item": pl.String, "title": pl.String, "table": pl.String, "tracks": _NAMES}
_SCHEMA |= {"url": pl.String, "authors": _NAMES}
_MAKERS = re.compile(
    r"(co)?authors?|authorids|members?|teammates?|people|owners?|students?|applicants?|candidates?|investigators?|pi|"
    r"mentors?|advis[eo]rs?|supervisors?|coach|presenters?|speakers?|submitters?|creators?|participants?|contacts?|e?mails?"
)
_SALUTATION = r"(?i)^(mr|mrs|ms|mx|miss|dr|prof|professor|sir|dame|rev|herr|frau)\b\.?( dr\.?)?$"
_MADE_BY = re.compile(r"(written|submitted|created|made|built|presented)?by")
_NOT_MAKERS = {*JUDGE_WORDS.split(), *(word + "s" for word in JUDGE_WORDS.split()), "pc", "count", "feedback"}


def read_entries(
    source: Any,
    *,
    column: str | None = None,
    case_sensitive: bool = False,
    conflicts: common.Pairs | None = None,
    blind: bool = False,
) -> tuple[pl.DataFrame, list[Note]]:
    """A row an entry that is in the running, and notes.

    The frame has `item`, `title` (the item where there is none), `table` or null, a list of `tracks`, `url` or null,
    `authors` (a list of the cells that name its makers or their addresses), and then the list's other columns.
    `column` names the items. Where the list has a column of conflicts, each (judge, item) is added to `conflicts`.
    With `blind`, entries that have titles do not go by their makers' names.
    """
    table = plain_entries(common.records(as_table(source, "entries")))
    notes = list(table.notes)
    not_names = _not_names(table)
    titled = _title_column(table, not_names) if blind else None
    makers = _makers(table, titled) if titled else []
    item = table.column(column) if column else _item_column(table, makers, not_names) or titled
    names = cells(table, item) if item else full_names(table)
    if names is None:
        names = common.bare_names(table.headerless(), "entries", "item", notes)
        rows: list[tuple[Any, ...]] = [(name, name, None, [], None, []) for name in names]
        return one_row_each(table, rows, _SCHEMA, case_sensitive, notes)[0], notes
    table.check_widths()

    is_devpost = devpost.is_devpost(table)
    url = first(table, "url")
    out = np.zeros(len(table), bool) if is_devpost else common.total_row(table, names, notes)
    for said_in, marked in out_of_running(table).items():
        word = str(table.text(said_in).filter(marked)[0]).lower()
        notes.append(common.left_out(table, marked, f"whose {said_in!r} is {word!r}", names, cells(table, url)))
        out |= marked
    table, names = table.take(~out), common.kept(names, out)
    if None in names:
        raise table.error(names.index(None), f"{item or 'the name'!r} is blank, so the entry has no name.")

    title = first(table, "title", {item, *makers, *_not_names(table)}) or titled or first(table, "name", {item})
    asked = [name for name in table.columns if {"table", "number"} <= set(words(name))]
    place = first(table, "table") or next(iter(asked), None)
    places, links, tracks = cells(table, place), optional(table, url), common.tracks_of(table)
    if is_devpost:
        names, tracks = devpost.one_name_each(names, links), devpost.whole_prizes(tracks)
    titles = [text or name for text, name in zip(cells(table, title), names, strict=True)]
    marks = _numbers(cells(table, makers[0])) if makers and item == titled and not place else places
    marks = list(map(devpost.number_in, links)) if is_devpost else marks
    names = told_apart(names, marks, case_sensitive, notes)
    common.add_conflicts(table, names, "item", conflicts, notes)
    rows = list(zip(names, titles, places, tracks, links, _authors(table, item), strict=True))
    frame, positions = one_row_each(table, rows, _SCHEMA, case_sensitive, notes)

    others = [name for name in table.columns if name not in (item, title, place, url, *_SCHEMA)]
    return frame.hstack([table.frame[name].gather(positions) for name in others]), notes


def plain_entries(table: Table) -> Table:
    """A tool's list of entries as an ordinary one. Any other comes back as it is."""
    return openreview.submissions(cmt.papers(devpost.projects(table)))


def _item_column(table: Table, besides: list[str], not_names: set[str]) -> str | None:
    if devpost.is_devpost(table):
        return devpost.title_column(table)
    found = find(table, "item", {*besides, *not_names})
    if found is None or plain(found) == "title":
        named = (name for name in table.columns if words(name)[-1:] in [("title",), ("name",)] and name not in besides)
        hinted = next((name for name in named if hints_at("item", name)), None)  # as `Essay title`
        return first(table, "id") or found or first(table, "name", besides) or first(table, "entries") or hinted
    return found


def _title_column(table: Table, not_names: set[str]) -> str | None:
    """The work's title. That of its maker, such as Dr or Lecturer, is shared by many."""
    free = [name for name in table.columns if name not in not_names and "job" not in words(name)]
    asked = [name for name in free if mentions(name, ITEM_WORDS) and mentions(name, "name called")]
    headed = [*named_for("title", free), *(name for name in free if mentions(name, "title")), *asked]
    for name in (name for name in headed if mentions(name, "title") or not _is_of_makers(name)):
        if not table.is_numeric(name) and 2 * table.text(name).drop_nulls().n_unique() >= len(table):
            return name
    return None


def _makers(table: Table, title: str) -> list[str]:
    """Beside a title, a bare `Name` is a person's."""
    return [name for name in table.columns if name != title and _is_of_makers(name)] + candidates(table, "name")


def _numbers(makers: Cells) -> Cells:
    """To tell apart entries of one title, without telling whose they are."""
    numbers: dict[str | None, str] = {}
    return [numbers.setdefault(maker, str(len(numbers) + 1)) for maker in makers]


def _is_of_makers(header: str) -> bool:
    said = {word.rstrip("0123456789") for word in words(header)}
    return not said & _NOT_MAKERS and bool(any(map(_MAKERS.fullmatch, said)) or _MADE_BY.fullmatch(plain(header)))


def _not_names(table: Table) -> set[str]:
    """Beside a title or an ID, `Abstract` holds prose, and `Paper` only a tick, and `Title` may say Dr."""
    if not any(plain(name) in ("title", "id") for name in table.columns):
        return set()
    ticks: set[str] = set()
    while first(table, "id") and (found := candidates(table, "item", ticks)):
        if not (more := {name for name in found if table.text(name).drop_nulls().n_unique() < min(2, len(table))}):
            break
        ticks |= more
    salutations = {name for name in candidates(table, "title") if table.text(name).str.contains(_SALUTATION).all()}
    return ticks | salutations | {name for name in table.columns if plain(name) == "abstract"}


def _authors(table: Table, item: str | None) -> list[list[str]]:
    columns: list[Cells] = [full_names(table) or cells(table, None), lines(table, first(table, "name", {item}))]
    plains = table.plain_columns
    for name in table.columns:
        if name == item or not _is_of_makers(name):
            continue
        if family := "firstname" in plain(name) and plains.get(plain(name).replace("firstname", "lastname")):
            parts = zip(cells(table, name), cells(table, family), strict=True)
            columns.append([" ".join(filter(None, both)) for both in parts])
        elif "lastname" not in plain(name):
            columns.append(lines(table, name))
    return [[cell for cell in row if cell] for row in zip(*columns, strict=True)]
