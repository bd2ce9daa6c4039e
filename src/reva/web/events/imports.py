"""Lists that the organiser pastes or uploads. The library reads them; all of a list is taken, or none."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import IO, Any

import numpy as np
import polars as pl
from django.conf import settings

from reva.core.errors import RevaError
from reva.core.wording import counted, listed, suggestion
from reva.reading.cells import is_number
from reva.reading.columns import roles_named
from reva.reading.formats.tables import read_table
from reva.reading.rosters.entries import read_entries
from reva.reading.rosters.judges import read_judges
from reva.reading.rosters.pairs import read_conflicts
from reva.reading.table import Table
from reva.web.events import log, roster
from reva.web.events.models import Entry, Event, Judge
from reva.web.events.transactions import locked

MOST_ROWS = 50_000
PASTED = "The list"


def entries(event: Event, text: str = "", file: IO[bytes] | None = None) -> str:
    barred: list[tuple[str, str]] = []
    frame, notes = read_entries(_table(text, file, "title", "table", "track"), conflicts=barred)
    rows = [
        _given(name=item if item.startswith(title) else f"{item}: {title}", table=table, tracks=tracks)
        for item, title, table, tracks in frame.select("item", "title", "table", "tracks").iter_rows()
    ]
    return " ".join([_add_members(event, Entry, rows, barred), *notes])


def judges(event: Event, text: str = "", file: IO[bytes] | None = None) -> str:
    barred: list[tuple[str, str]] = []
    frame, notes = read_judges(_table(text, file, "judge", "load", "track"), conflicts=barred)
    rows = [_given(name=row["judge"], load=row["load"], tracks=row["tracks"]) for row in frame.to_dicts()]
    return " ".join([_add_members(event, Judge, rows, barred), *notes])


def conflicts(event: Event, text: str = "", file: IO[bytes] | None = None) -> str:
    frame, notes = read_conflicts(_table(text, file, "judge", "entry"))
    return " ".join([f"Added {counted(_add_conflicts(event, frame.rows()), 'conflict')}.", *notes])


def _add_members(
    event: Event, model: type[roster.Member], rows: list[dict[str, Any]], barred: list[tuple[str, str]]
) -> str:
    """A list's own column of conflicts is taken with it, so that nobody is dealt one in between."""
    with locked(event):
        done = roster.add(event, model, rows)
        if barred:
            try:
                _add_conflicts(event, barred)
            except RevaError as error:
                raise RevaError(
                    f"The list has a column of conflicts. {error} Add that name first, or take the column out and "
                    "give the conflicts on their own page."
                ) from None
    return done


def _add_conflicts(event: Event, pairs: Sequence[tuple[str, ...]]) -> int:
    judge_ids = _find([judge for judge, _ in pairs], event.judges.values_list("name", "pk"), "judge")
    entry_ids = _find([entry for _, entry in pairs], event.entries.values_list("name", "pk"), "entry")
    return roster.add_conflicts(event, zip(judge_ids, entry_ids, strict=True))


def scores(event: Event, text: str = "", file: IO[bytes] | None = None) -> str:
    table = _table(text, file, "judge", "entry", *event.weights, "note")
    table.check_widths()
    columns = _mark_columns(event, table)
    marks = np.column_stack([table.numbers(column) for column in columns])
    blank = np.asarray(np.isnan(marks).all(axis=1))
    notes = [*table.notes, *[f"Passed over {table.where(blank)}, with no marks."] * bool(blank.any())]
    table, marks = table.take(~blank), marks[~blank]
    if (bad := ~((marks >= event.low) & (marks <= event.high))).any():
        row, column = np.argwhere(bad)[0]
        raise table.error(int(row), f"{columns[column]!r} needs a score from {event.low} to {event.high}.")

    remarks = [""] * len(table)
    for column_name in [*table.matching("note"), *table.matching("notes")][:1]:
        remarks = [(remark or "")[:5000] for remark in table.text(column_name)]
    found: dict[tuple[int, int], tuple[list[float], str]] = {}
    for position, pair in enumerate(_pairs(event, table, columns)):
        if pair in found:
            raise table.error(position, "an earlier row has the same judge and entry. Keep one of them.")
        found[pair] = (marks[position].tolist(), remarks[position])
    return " ".join([_record(event, found), *notes])


def _record(event: Event, given: dict[tuple[int, int], tuple[list[float], str]]) -> str:
    """Save scores, and name those that replace another or do not count. A blank note erases none."""
    before = {pair: old for pair, old in log.by_pair(event).items() if pair in given}
    kept = {pair: (given[pair][0], given[pair][1] or old.note) for pair, old in before.items()}
    saved = log.score_many(event, given | kept)
    replaced = [
        f"{old.judge} on {old.entry} (was {log.written(old.marks)})"
        for pair, old in before.items()
        if old.marks != given[pair][0]
    ]
    after = [one for pair, one in log.by_pair(event).items() if pair in given]
    idle = [f"{one.judge} on {one.entry} ({one.left_out})" for one in after if one.left_out]
    said = f"Saved {counted(saved, 'score')}" + f"; {len(given) - saved:,} already recorded" * (saved < len(given))
    if replaced:
        said += f". Replaced {counted(len(replaced), 'earlier score')}: {listed(replaced, 3)}"
    if idle:
        said += f". Not counted: {listed(idle, 3)}"
    return f"{said}."


def _table(text: str, file: IO[bytes] | None, *header: str) -> Table:
    table = read_table(file, most_bytes=settings.MAX_UPLOAD_BYTES) if file else _pasted(text.strip("\r\n"), header)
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
        return replace(table, notes=(*table.notes, f"Took the first line, {first[0]!r}, for a heading."))
    if has_header or (width == 1 and len(first) > 1):
        return read_table(text.encode(), name=PASTED)
    if width == 1:
        return Table(pl.DataFrame({header[0]: [line for line in lines if line.strip()]}), PASTED)
    table = read_table(("\t".join(header[:width]) + "\n" + text).encode(), name=PASTED)
    return replace(table, rows=table.row_numbers(np.arange(len(table))) - 1)


def _given(**fields: Any) -> dict[str, Any]:
    """A blank cell leaves what is known as it is."""
    return {name: value for name, value in fields.items() if value or value == 0}


def _mark_columns(event: Event, table: Table) -> list[str]:
    names = list(event.weights)
    if len(names) == 1 and not table.matching(names[0]) and (usual := table.find("score")):
        return [usual]
    return [table.column(name) for name in names]


def _pairs(event: Event, table: Table, marks: list[str]) -> Iterable[tuple[int, int]]:
    judge, entry, place = (table.find(role, besides=marks) for role in ("judge", "item", "table"))
    if judge is None or (column := entry or place) is None:
        raise table.error(None, "the header needs a column named judge, and one named entry or table.")
    judge_ids = _find(table.text(judge).to_list(), event.judges.values_list("name", "pk"), "judge", table)
    known = event.entries.values_list("name" if entry else "table", "pk")
    entry_ids = _find(table.text(column).to_list(), known, "entry" if entry else "entry at table", table)
    return zip(judge_ids, entry_ids, strict=True)


def _find(
    wanted: Sequence[str | None], known: Iterable[tuple[str, int]], noun: str, table: Table | None = None
) -> list[int]:
    """Ids by name. An entry listed as `P17: A title` also answers to either part."""
    pairs = [(name, pk) for name, pk in known if name]
    whole, parts = defaultdict(set), defaultdict(set)
    for key, (_, pk) in zip(roster.folded([name for name, _ in pairs]), pairs, strict=True):
        whole[key].add(pk)
        for part in key.split(": ", 1):
            parts[part].add(pk)
    ids = []
    for position, key in enumerate(roster.folded([name or "" for name in wanted])):
        matches, name = whole.get(key) or parts[key], wanted[position] or ""
        if len(matches) != 1:
            hint = suggestion(name, dict(pairs))
            cause = f"There is more than one {noun} {name!r}." if matches else f"There is no {noun} {name!r}.{hint}"
            raise table.error(position, cause) if table is not None else RevaError(cause)
        ids.append(min(matches))
    return ids
