"""Lists with a row for a judge and an item: conflicts, pending reviews, bids and affinities."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.data.cells import BLANKS, simplified
from reva.data.columns import named_for, plain, roles_named
from reva.data.table import Table
from reva.errors import RevaError, counted

_CONFLICT = -100.0  # HotCRP's number for one
_BIDS = {
    "yes": 2,
    "maybe": 1,
    "no": -1,
    "conflict": _CONFLICT,
    "coi": _CONFLICT,
    "x": _CONFLICT,
    "no response": 0,
    "no bid": 0,
}
_BIDS |= {"very high": 2, "high": 1, "neutral": 0, "low": -1, "very low": -2}  # OpenReview
_BIDS |= {"eager": 3, "willing": 2, "in a pinch": 1, "not willing": -1, "not entered": 0}  # CMT
_NO_CONFLICT = {"no", "n", "false", "0", "none", "unconflicted", "pinned unconflicted"}


def as_table(source: Any) -> Table:
    """A Table, a frame or a file."""
    if isinstance(source, str | bytes | os.PathLike):
        from reva.files.tables import read_table

        return read_table(source)
    return Table.of(source)


def refuse_spills(table: Table) -> None:
    if table.overlong:
        raise table.error(None, f"row {table.overlong[0]} has more cells than the header. Quote any cell with a comma.")


def read_conflicts(source: Any) -> tuple[pl.DataFrame, list[str]]:
    """`judge` and `item`. From a list of bids or of assignments, only the rows that declare a conflict."""
    table = as_table(source)
    if named_for("bid", table.columns):
        bids, notes = read_bids(table)
        return bids.filter("conflict").select("judge", "item"), notes
    table, notes = _with_header(table, "constraint")
    kept = ~_among(table, "conflict conflicttype conflicted coi", _NO_CONFLICT) & _is_action(table, ("conflict",))
    if "constraint" in table.columns:  # OpenReview: -1 is a conflict, 0 is nothing and 1 forces the pair
        kept &= ~(table.numbers("constraint") >= 0)
    return _pairs(_only(table, kept, "a conflict", notes)), notes


def read_pending(source: Any) -> tuple[pl.DataFrame, list[str]]:
    """`judge` and `item`, from an earlier plan or HotCRP's list of assignments."""
    table, notes = _with_header(as_table(source), "value")
    kept = _is_action(table, ("primary", "secondary", "optional", "pcreview", "review", "external", "meta"))
    return _pairs(_only(table, kept, "a review", notes)), notes


def read_bids(source: Any) -> tuple[pl.DataFrame, list[str]]:
    """`judge`, `item`, `bid` as a number, and whether it is a `conflict`."""
    table, notes = _with_header(as_table(source), "bid")
    column = _column(table, "bid")
    grades = {word: float(value) for word, value in _BIDS.items()}
    try:
        bid = np.nan_to_num(table.numbers(column, grades if table.frame[column].dtype == pl.String else None))
    except RevaError as error:
        raise RevaError(f"{error} A bid is yes, maybe, no, conflict or a number.") from None
    conflict = bid <= _CONFLICT
    conflict |= ~_among(table, "conflict", _NO_CONFLICT | BLANKS - {"conflict", "coi", "x"}, otherwise=True)
    return _pairs(table).with_columns(bid=np.where(conflict, 0, bid), conflict=conflict), notes


def read_affinities(source: Any) -> tuple[pl.DataFrame, list[str]]:
    """`judge`, `item` and `affinity`. Names are left as stored: there may be millions."""
    table, notes = _with_header(as_table(source), "affinity")
    affinity = table.numbers(_column(table, "affinity"))
    if (blank := np.isnan(affinity)).any():
        notes.append(f"A blank affinity counts as 0 ({table.where(blank)}).")
        affinity = np.nan_to_num(affinity)
    return _pairs(table, tidied=False).with_columns(affinity=affinity), notes


def _with_header(table: Table, value: str) -> tuple[Table, list[str]]:
    """Two columns with no header are judge and item. Three are in OpenReview's order: item, judge and value."""
    notes = list(table.notes)
    if table.header != () and not roles_named(table.columns) and table.frame.width in (2, 3):
        table = table.headerless()
        names = ["judge", "item"] if table.frame.width == 2 else ["item", "judge", value]
        notes.append(f"{table.source} has no header, so its columns were taken as {', '.join(names)}.")
        table = Table(
            table.frame.rename(dict(zip(table.columns, names, strict=True))),
            table.source,
            table.rows,
            overlong=table.overlong,
            decimal_comma=table.decimal_comma,
        )
    refuse_spills(table)
    return table, notes


def _column(table: Table, role: str) -> str:
    found = named_for(role, table.columns) or [
        name for name in table.columns if role == "judge" and plain(name) == "name"
    ]
    if len(found) != 1:
        seen = f"could be {' or '.join(map(repr, found))}" if found else f"is not among {', '.join(table.columns[:15])}"
        raise table.error(None, f"the {role} column {seen}. Give one column the header {role!r}.")
    return found[0]


def _pairs(table: Table, tidied: bool = True) -> pl.DataFrame:
    columns = {}
    for role in ("judge", "item"):
        column = _column(table, role)
        columns[role] = table.text(column) if tidied else table.values(column)
        if columns[role].null_count():
            raise table.error(columns[role].is_null().arg_max(), f"there is no {role} in column {column!r}.")
    return pl.DataFrame(columns)


def _among(table: Table, headers: str, words: set[str] | frozenset[str], otherwise: bool = False) -> Flags:
    """Whether each row's cell is one of the words, or `otherwise` where there is no such column."""
    column = next((name for name in table.columns if plain(name) in headers.split()), None)
    if column is None:
        return np.full(len(table), otherwise)
    cells = table.text(column).fill_null("")
    return cells.is_in([cell for cell in cells.unique() if simplified(cell) in words]).to_numpy().copy()


def _is_action(table: Table, actions: tuple[str, ...]) -> Flags:
    return _among(table, "action", {action + ending for action in actions for ending in ("", "review")}, otherwise=True)


def _only(table: Table, kept: Flags, what: str, notes: list[str]) -> Table:
    if kept.all():
        return table
    notes.append(f"Passed over {counted(int((~kept).sum()), 'row')} ({table.where(~kept)}): not {what}.")
    return table.take(kept)
