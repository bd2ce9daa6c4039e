"""Read an upload as the command would, and show what is in it even where that fails."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import fastexcel
import polars as pl

from reva.core.convert import Data, default_method, target_kind
from reva.core.errors import RevaError
from reva.core.notes import typed
from reva.core.wording import counted
from reva.ranking.rank import rank
from reva.ranking.registry import methods
from reva.reading.exports.export import Export
from reva.reading.exports.known import open_export
from reva.reading.formats.sources import load
from reva.reading.options import OPTIONS, from_typed
from reva.reading.read import read
from reva.reading.table import Table
from reva.report.terminal import printable
from reva.web.analysis.work.handover import Outcome, Upload

ROWS, SHOWN_COLUMNS, MOST_COLUMNS, CELL = 6, 40, 300, 40
_MOST_TRIED = 100_000  # Observations that are ranked just to show what a reading would give.
TINY = Upload("tiny.csv", b"judge,item,score\nj1,P1,1\nj1,P2,3\nj2,P1,2\nj2,P2,3\n", None, 1 << 20)


def data_of(upload: Upload, options: dict[str, Any]) -> Data:
    """`options` are the reading form's."""
    keywords = from_typed({name: value for name, value in options.items() if name != "criteria"})
    if "criteria" in options:
        keywords["criteria"] = dict(options["criteria"])
    return read(upload.content, name=upload.name, teams=upload.teams, most_bytes=upload.most_bytes, **keywords)


def warm_up() -> None:
    run(TINY, {})


def run(upload: Upload, options: dict[str, Any]) -> Outcome:
    """The first rows and the choices on offer; then either what was read, or the reader's `doubt`."""
    found: dict[str, Any] = {"kind": options.get("kind", "scores"), "layout": None, "columns": [], "sheets": []}
    with suppress(RevaError, fastexcel.FastExcelError):  # reading in full, below, says what is wrong
        _look_inside(upload, options, found)
    try:
        data = data_of(upload, options)
    except RevaError as error:
        readings = error.readings
        if readings and "kind" not in options:
            found["kind"] = readings[0].kind
        found |= {
            "doubt": printable(error.note),
            "doubted": [setting.name for setting in error.note.settings],
            "readings": [_tried(upload, options, reading) for reading in readings],
        }
        return Outcome(found)
    found |= {
        "kind": type(data).__name__.lower(),
        "summary": printable(data.summary),
        "notes": [printable(note) for note in data.notes],
        "default": default_method(data),
        "methods": [name for name, method in methods().items() if target_kind(data, method.takes)],
    }
    return Outcome(found)


def _tried(upload: Upload, given: dict[str, Any], reading: Any) -> dict[str, Any]:
    """A reading on offer: its options as the form holds them, and who would lead."""
    options = {name: _as_typed(name, value) for name, value in reading.options.items() if name in OPTIONS}
    data = data_of(upload, given | options)
    leaders = rank(data).order[:3] if data.counts().sum() <= _MOST_TRIED else []
    return {"sentence": printable(str(reading)), "options": options, "leaders": [_cell(name) for name in leaders]}


def _as_typed(name: str, value: Any) -> Any:
    if name == "criteria":
        weights = value if isinstance(value, dict) else dict.fromkeys([value] if isinstance(value, str) else value, 1)
        return [[criterion, float(weight)] for criterion, weight in weights.items()]
    return typed(value) if OPTIONS[name].type == "text" else value


def _look_inside(upload: Upload, options: dict[str, Any], found: dict[str, Any]) -> None:
    content = load(upload.content, upload.name, upload.most_bytes)
    if content.is_workbook:
        found["sheets"] = fastexcel.read_excel(content.data).sheet_names[:MOST_COLUMNS]
    of_file = {name: options[name] for name in ("kind", "sheet", "encoding") if name in options}
    opened = open_export(upload.content, {}, name=upload.name, most_bytes=upload.most_bytes, **of_file)
    if isinstance(opened, Export):
        found |= _first_rows(opened.table)
        found["criteria"] = _criteria(opened.table, options) or found["columns"]
    else:
        found["kind"] = type(opened).__name__.lower()
        found["layout"] = "massey" if found["kind"] == "games" else "preflib"


def _first_rows(table: Table) -> dict[str, Any]:
    head = table.frame.head(ROWS).select(pl.nth(range(min(table.frame.width, SHOWN_COLUMNS))))
    return {
        "columns": [name for name in table.columns if "\0" not in name][:MOST_COLUMNS],
        "header": [_cell(name) for name in head.columns],
        "rows": [[_cell(value) for value in row] for row in head.iter_rows()],
        "size": f"{counted(len(table), 'row')} and {counted(table.frame.width, 'column')}",
    }


def _criteria(table: Table, options: dict[str, Any]) -> list[str]:
    """Those that are held in rows, if any are."""
    column = table.find("criterion", options.get("criterion"))
    return (
        [] if column is None else table.text(column).drop_nulls().unique(maintain_order=True)[:MOST_COLUMNS].to_list()
    )


def _cell(value: object) -> str:
    text = "" if value is None else printable(str(value))
    return text if len(text) <= CELL else f"{text[: CELL - 1]}…"
