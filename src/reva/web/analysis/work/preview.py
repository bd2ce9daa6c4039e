"""Read an upload as the command would, and show what is in it even where that fails."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import fastexcel
import polars as pl

from reva.core.convert import Data, default_method, target_kind
from reva.core.errors import RevaError
from reva.core.wording import counted
from reva.ranking.registry import methods
from reva.reading.exports.massey import is_massey
from reva.reading.formats.sources import load
from reva.reading.formats.tables import table_in
from reva.reading.read import is_preflib, kind_of, read, recognised
from reva.reading.typed import by_date, criteria_of, grades_of
from reva.report.terminal import printable
from reva.web.analysis.work.handover import Outcome, Upload

ROWS, SHOWN_COLUMNS, MOST_COLUMNS, CELL = 6, 40, 300, 40
TINY = Upload("tiny.csv", b"judge,item,score\nj1,P1,1\nj1,P2,3\nj2,P1,2\nj2,P2,3\n", None, 1 << 20)


def data_of(upload: Upload, options: dict[str, Any]) -> Data:
    """`options` are the reading form's: those of `reva.read`, with criteria, grades and dates as typed."""
    options = dict(options)
    dates = [options.pop(name, None) for name in ("since", "recency", "half_life")]
    criteria = dict.fromkeys(options.pop("criteria", ()), "1")
    if "weights" in options:
        criteria |= criteria_of([options.pop("weights")])
    if criteria:
        options["criteria"] = criteria
    if "grades" in options:
        options["grades"] = grades_of(options["grades"])
    if "day_first" in options:
        options["day_first"] = options["day_first"] == "day"
    data = read(upload.content, name=upload.name, teams=upload.teams, most_bytes=upload.most_bytes, **options)
    return by_date(data, *dates)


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
        return Outcome(found | {"doubt": printable(str(error))})
    found |= {
        "kind": type(data).__name__.lower(),
        "summary": printable(data.summary),
        "notes": [printable(note) for note in data.notes],
        "default": default_method(data),
        "methods": [name for name, method in methods().items() if target_kind(data, method.takes)],
    }
    return Outcome(found)


def _look_inside(upload: Upload, options: dict[str, Any], found: dict[str, Any]) -> None:
    content = load(upload.content, upload.name, upload.most_bytes)
    if is_preflib(content):
        found |= {"layout": "preflib", "kind": "lists"}
        return
    if content.is_workbook:
        found["sheets"] = fastexcel.read_excel(content.data).sheet_names[:MOST_COLUMNS]
    table = table_in(
        content, sheet=options.get("sheet"), encoding=options.get("encoding"), most_bytes=upload.most_bytes
    )
    if is_massey(table) and options.get("kind", "games") == "games":
        found |= {"layout": "massey", "kind": "games"}
        table = table.headerless()
    else:
        table = recognised(table)
        found["kind"] = options.get("kind") or kind_of(table, {})
    head = table.frame.head(ROWS).select(pl.nth(range(min(table.frame.width, SHOWN_COLUMNS))))
    found |= {
        "columns": [name for name in table.columns if "\0" not in name][:MOST_COLUMNS],
        "header": [_cell(name) for name in head.columns],
        "rows": [[_cell(value) for value in row] for row in head.iter_rows()],
        "size": f"{counted(len(table), 'row')} and {counted(table.frame.width, 'column')}",
    }


def _cell(value: object) -> str:
    text = "" if value is None else printable(str(value))
    return text if len(text) <= CELL else f"{text[: CELL - 1]}…"
