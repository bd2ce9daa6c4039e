"""Entries that a table says are out of the running: withdrawn, deleted, desk rejected or never submitted."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.core.convert import Data
from reva.core.games import Games
from reva.core.notes import Note
from reva.core.wording import counted, names_listed
from reva.reading.columns import ITEM_WORDS, plain
from reva.reading.table import Table

_STATES = {"status", "decision", "state", "judgingstatus", "finaldecision"}
_STATES |= {thing + word for thing in ITEM_WORDS.split() for word in ("status", "decision", "state")}
_OUT = r"(?i)^\s*(withdrawn\b|deleted\b|desk[ _-]?reject|disqualified\b|not submitted\b|draft\s*$|don.t judge\b)"
_SWITCHES = {is_ + word for is_ in ("", "is") for word in ("withdrawn", "deleted", "deskrejected", "disqualified")}
_YES = r"(?i)^\s*(y|yes|true|1|1\.0|x|✔|✓)\s*$"


def out_of_running(table: Table) -> dict[str, Flags]:
    """For each column that says so of any, the rows that are out."""
    patterns = {name: _OUT if plain(name) in _STATES else _YES for name in table.columns if _tells(name)}
    found = {
        name: table.frame[name].cast(pl.String).str.contains(pattern).fill_null(False).to_numpy()
        for name, pattern in patterns.items()
        if not table.frame[name].dtype.is_nested() and table.frame[name].dtype != pl.Object
    }
    return {name: rows for name, rows in found.items() if rows.any()}


def _tells(column: str) -> bool:
    return plain(column) in _STATES or plain(column) in _SWITCHES


def mark_withdrawn(data: Data, table: Table) -> None:
    """Set `data.withdrawn` from the table that it was read from: the items that are out on every one of their rows."""
    if isinstance(data, Games) or not (columns := out_of_running(table)):
        return
    out_rows = table.row_numbers(np.flatnonzero(np.any(list(columns.values()), axis=0)))
    is_running = ~np.isin(data.rows(np.arange(len(data.item))), out_rows)
    names = data.items.filter(np.bincount(data.item, is_running, data.size) == 0)
    if 0 < len(names) < data.size:
        said = f"Column {next(iter(columns))!r} marks {counted(len(names), 'item')} as withdrawn or the like"
        data.withdrawn = (*data.withdrawn, *names)
        data.notes = (*data.notes, Note("withdrawn", f"{said}: {names_listed(names)}.", names=names))
