"""Which sheet of a workbook holds the table."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from reva.core.errors import RevaError
from reva.core.notes import Note, Setting
from reva.core.wording import quoted, suggestion
from reva.reading.columns import roles_named
from reva.reading.formats.cells import Cells
from reva.reading.formats.header import find_table
from reva.reading.table import Table


@dataclass(frozen=True)
class Sheet:
    cells: Cells
    is_hidden: bool = False
    notes: tuple[Note, ...] = ()


def choose_sheet(sheets: dict[str, Sheet], source: str, wanted: str | None, prefer: str | None) -> Table:
    """The sheet `wanted`, else one whose name matches `prefer`, else the one whose header has most usual names."""
    shown = [name for name, sheet in sheets.items() if not sheet.is_hidden]
    tables = {}
    for name in shown if wanted is None else [sheet_named(wanted, sheets, source)]:
        try:
            table = find_table(sheets[name].cells, source if len(sheets) == 1 else f"{source}, {name}")
        except RevaError:  # an empty sheet
            continue
        tables[name] = replace(table, notes=(*sheets[name].notes, *table.notes))
    if not tables:
        raise RevaError(f"{source} is empty.", kind="empty")
    if len(tables) > 1 and all(_is_track(sheets[name].cells, table) for name, table in tables.items()):
        return _stacked(tables, source)

    def fit(name: str) -> tuple[int, bool, int]:
        table, named = tables[name], bool(prefer and re.search(prefer, name, re.IGNORECASE))
        return named and len(table) > 0, table.frame.width > 1 and len(table) > 0, min(3, roles_named(table.columns))

    fits = {name: fit(name) for name in tables}
    best = [name for name in tables if fits[name] == max(fits.values())]
    if len(best) > 1:
        cause = f"{source}: the data could be on sheet {quoted(best, 12)}. Choose with "
        raise RevaError(cause, Setting("sheet"), ".", kind="doubtful-sheet", names=best)
    table = tables.pop(best[0])
    if others := [name for name in tables if fits[name][1]]:
        said = f"Read sheet {best[0]!r}, and not {quoted(others)}; "
        note = Note("sheet-chosen", said, Setting("sheet"), " chooses another.", names=others)
        return replace(table, notes=(note, *table.notes))
    return table


def sheet_named(wanted: str, names: Collection[str], source: str) -> str:
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    cause = f"{source} has no sheet {wanted!r}.{suggestion(wanted, names)} It has {quoted(names, 12)}."
    raise RevaError(cause, kind="no-sheet")


def _is_track(cells: Cells, table: Table) -> bool:
    """CMT gives each track a sheet, with the conference's name above the header."""
    return table.columns[:1] == ["Paper ID"] and "Paper Title" in table.columns and cells.grid[0, 0] != "Paper ID"


def _stacked(tables: dict[str, Table], source: str) -> Table:
    has_tracks = any("Track Name" in table.columns for table in tables.values())
    frames = [t.frame if has_tracks else t.frame.with_columns(pl.lit(n).alias("Track Name")) for n, t in tables.items()]
    numbers = [table.row_numbers(np.arange(len(table))) for table in tables.values()]
    before = np.cumsum([0, *(rows.max(initial=0) for rows in numbers[:-1])])
    said = f"Read sheets {quoted(tables)} as the tracks of one conference, with their rows numbered through. "
    note = Note("sheets-joined", said, Setting("sheet"), " reads one alone.", names=tables)
    rows = np.concatenate([rows + offset for rows, offset in zip(numbers, before, strict=True)])
    return Table(pl.concat(frames, how="diagonal"), source, rows, (note,))
