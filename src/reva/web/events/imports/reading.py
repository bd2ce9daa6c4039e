"""Turn what the organiser pasted or uploaded into plain rows. This runs in a worker process, without Django."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from reva.core.errors import RevaError
from reva.core.names import as_text, name_keys
from reva.core.notes import Note
from reva.core.wording import quoted
from reva.reading.cells import is_number
from reva.reading.columns import named_for, plain, roles_named
from reva.reading.formats.tables import read_table
from reva.reading.rosters.entries import read_entries
from reva.reading.rosters.judges import read_judges
from reva.reading.rosters.pairs import read_conflicts
from reva.reading.table import Table
from reva.web.events.imports import work

Rows = dict[str, list[Any]]  # by kind: entries, judges, conflicts or answers
Read = tuple[Rows, list[Note]]

MOST_ROWS = 50_000
PASTED = "The list"
_NOTES = re.compile(r"(judges?|reviewers?)?(notes?|comments?|remarks?|feedback)")
_TEXTS = ("text", "essay", "answer", "response", "abstract", "description", "summary")
_TIES = ("tie", "draw", "equal", "same", "=")


@dataclass(frozen=True)
class Given:
    """Pasted text, or a file's name and bytes."""

    name: str
    content: str | bytes
    most_bytes: int


def entries(given: Given) -> Read:
    barred: list[tuple[str, str]] = []
    frame, notes = read_entries(_table(given, "title", "table", "track"), conflicts=barred, blind=True)
    own = ["item", "title", "table", "tracks", "url", "authors"]
    others = [
        name
        for name in frame.columns
        if name not in own and not named_for("track", [name]) and not frame[name].dtype.is_nested()
    ]
    text = next((name for wanted in _TEXTS for name in others if plain(name) == wanted), None)
    if text:
        notes.append(Note("text-shown", f"Judges will be shown the column {text!r}."))
    rows = []
    for row in frame.with_columns(as_text(frame[name]).str.replace_all("\0", "") for name in others).to_dicts():
        item, title = row["item"], row["title"]
        fields = {"name": item if item.startswith(title) else f"{item}: {title}", "title": title}
        fields |= {"table": row["table"], "tracks": row["tracks"], "people": row["authors"]}
        fields |= {"url": row["url"], "text": text and row[text]}
        rows.append(_filled(fields | {"attributes": _filled({name: row[name] for name in others if name != text})}))
    return {"entries": rows, "conflicts": barred}, notes


def judges(given: Given) -> Read:
    barred: list[tuple[str, str]] = []
    frame, notes = read_judges(_table(given, "judge", "load", "track"), conflicts=barred)
    rows = frame.select(pl.col("judge").alias("name"), "load", "tracks", "email").to_dicts()
    return {"judges": list(map(_filled, rows)), "conflicts": barred}, notes


def conflicts(given: Given) -> Read:
    frame, notes = read_conflicts(_table(given, "judge", "entry"))
    return {"conflicts": frame.select("judge", "item").rows()}, notes


def scores(given: Given, criteria: list[str], low: int, high: int) -> Read:
    table = _table(given, "judge", "entry", *criteria, "note")
    table.check_widths()
    usual = table.find("score") if len(criteria) == 1 and not table.matching(criteria[0]) else None
    columns = [usual] if usual else [table.column(name) for name in criteria]
    marks = np.column_stack([table.numbers(column) for column in columns])
    blank = np.asarray(np.isnan(marks).all(axis=1))
    table, marks = table.without(blank, "with no marks"), marks[~blank]
    if (bad := ~((marks >= low) & (marks <= high))).any():
        row, column = np.argwhere(bad)[0]
        raise table.error(int(row), f"{columns[column]!r} needs a score from {low} to {high}.")
    judge, entry, place = (table.find(role, besides=columns) for role in ("judge", "item", "table"))
    if judge is None or (named := entry or place) is None:
        raise table.error(None, "the header needs a column named judge, and one named entry or table.")
    shown = [[name] for name in table.text(named)]
    return _answers(table, judge, shown, marks.tolist(), [*columns, named, place], by_table=entry is None)


def pairs(given: Given) -> Read:
    table = _table(given, "judge", "a", "b", "winner", "note")
    table.check_widths()
    sides = ("winner", "loser") if table.matching("loser") else ("a", "b")
    judge, *columns = map(table.column, ("judge", *sides, "winner"))
    table = table.without(table.text(columns[2]).is_null().to_numpy(), "with no winner")
    places = []
    for position, (a, b, winner) in enumerate(zip(*(name_keys(table.text(name)) for name in columns), strict=True)):
        meanings = dict.fromkeys(_TIES, (1, 1)) | {"a": (1, 2), "b": (2, 1)} | {a: (1, 2), b: (2, 1)}
        if winner not in meanings:
            raise table.error(position, "the winner must be one of the two entries, or a, b or tie.")
        places.append(list(meanings[winner]))
    shown = [list(both) for both in zip(*map(table.text, columns[:2]), strict=True)]
    return _answers(table, judge, shown, places, columns)


def orders(given: Given, headings: Sequence[str]) -> Read:
    table = _table(given, "judge", *headings)
    table.check_widths()
    judge, *_ = map(table.column, ("judge", *headings[:2]))
    columns = [column for heading in headings for column in table.matching(heading)]
    shown = [[name for name in row if name] for row in zip(*map(table.text, columns), strict=True)]
    table = table.without(np.array([not row for row in shown], bool), "with no entries")
    shown = [row for row in shown if row]
    return _answers(table, judge, shown, [list(range(1, len(row) + 1)) for row in shown], columns)


def _answers(
    table: Table, judge: str, shown: list[Any], marks: list[Any], used: Sequence[str | None], by_table: bool = False
) -> Read:
    remarks = [name for name in table.columns if name not in used and _NOTES.fullmatch(plain(name))]
    cells = [as_text(table.values(name)).str.replace_all("\0", "").str.strip_chars() for name in remarks]
    comments = ["\n".join(filter(None, row))[:5000] for row in zip(*cells, strict=True)] or [""] * len(table)
    numbers = table.row_numbers(np.arange(len(table))).tolist()
    rows = [
        {"row": row, "judge": who, "tables" if by_table else "entries": names, "marks": given, "note": note}
        for row, who, names, given, note in zip(numbers, table.text(judge), shown, marks, comments, strict=True)
    ]
    unread = [name for name in table.columns if name not in (judge, *used, *remarks)]
    unused = [Note("columns-unused", f"These columns are not read: {quoted(unread)}.")] if unread else []
    return {"answers": rows}, [*table.notes, *unused]


def _table(given: Given, *header: str) -> Table:
    if isinstance(given.content, str):
        table = _pasted(given.content.strip("\r\n"), header)
    elif given.content.startswith(work.PDF):
        raise RevaError(
            f"{given.name} is a PDF, and a list must be CSV or xlsx. An entry's PDF goes under Upload the work."
        )
    else:
        table = read_table(given.content, name=given.name, most_bytes=given.most_bytes)
    if len(table) > MOST_ROWS:
        raise table.error(None, f"there are {len(table):,} rows, and one import takes up to {MOST_ROWS:,}.")
    return table


def _pasted(text: str, header: Sequence[str]) -> Table:
    """Cells without a header get the one that the page names. Where the first line is one name, every line is."""
    lines = text.splitlines()
    first, *cells = (re.split(r"[\t,;]", line) for line in lines[:10])
    opens_with_label = roles_named(first[:1]) and not any(map(is_number, first))  # "Paper, 7" is an entry and its table
    has_header = opens_with_label or any(roles_named(line) > 1 for line in [first, *cells])
    width = max(line.count("\t") for line in lines) + 1
    if has_header and len(first) == 1:
        table = read_table(text.encode(), name=PASTED)
        return table.noting(Note("heading", f"Took the first line, {first[0]!r}, for a heading."))
    if has_header or (width == 1 and len(first) > 1):
        return read_table(text.encode(), name=PASTED)
    if width == 1:
        return Table(pl.DataFrame({header[0]: [line for line in lines if line.strip()]}), PASTED)
    table = read_table(("\t".join(header[:width]) + "\n" + text).encode(), name=PASTED)
    return replace(table, rows=table.row_numbers(np.arange(len(table))) - 1)


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    """A blank cell leaves what is known as it is."""
    return {name: value for name, value in fields.items() if value or value == 0}
