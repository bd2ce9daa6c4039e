"""Lists with a row for a judge and an item: conflicts, pending reviews, bids and affinities."""

from __future__ import annotations

import os
import re
from collections.abc import Set
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.core.errors import RevaError
from reva.core.wording import counted
from reva.reading.cells import BLANKS, simplified
from reva.reading.columns import named_for, plain, roles_named
from reva.reading.table import Table

_CONFLICT = -100.0  # HotCRP's number for one
_BIDS: dict[str, float] = {"yes": 2, "maybe": 1, "no": -1, "no response": 0, "no bid": 0}
_BIDS |= dict.fromkeys(("conflict", "conflicted", "conflict of interest", "coi", "x"), _CONFLICT)
_BIDS |= {"very high": 2, "high": 1, "neutral": 0, "low": -1, "very low": -2}  # OpenReview
_BIDS |= {"eager": 3, "willing": 2, "in a pinch": 1, "not willing": -1, "not entered": 0}  # CMT
_NO_CONFLICT = {"no", "n", "false", "0", "none", "unconflicted", "pinned unconflicted"}
CONFLICT_HEADERS = "conflict conflicts conflicted conflicttype conflictofinterest conflictsofinterest pcconflicts coi"

# HotCRP's actions. A row with any other word is kept, since a lost row would let a review be dealt.
_REVIEW_ACTIONS = {"review", "pcreview"} | {
    kind + ending for kind in ("primary", "secondary", "optional", "external", "meta") for ending in ("", "review")
}
_OTHER_ACTIONS = {"lead", "shepherd", "administrator", "tag", "decision"} | {
    undo + action for undo in ("clear", "no") for action in ("review", "conflict", "lead", "shepherd")
}


def as_table(source: Any) -> Table:
    """A Table, a frame or a file."""
    if isinstance(source, str | bytes | os.PathLike):
        from reva.reading.formats.tables import read_table

        return read_table(source)
    return Table.of(source)


def column_called(table: Table, headers: str) -> str | None:
    """The first column whose plain name is one of these words."""
    return next((column for column in table.columns if plain(column) in headers.split()), None)


def names_in(cell: str | None) -> list[str]:
    """The names that one cell lists, such as a judge's conflicts."""
    if cell is None or simplified(cell) in ("", "-", "n", "no", "false", "none", "n/a"):
        return []
    return list(filter(None, map(str.strip, re.split(r"[;|]" if re.search(r"[;|]", cell) else ",", cell))))


def read_conflicts(source: Any) -> tuple[pl.DataFrame, list[str]]:
    """`judge` and `item`. From a list of bids or of assignments, only the rows that declare a conflict."""
    table, notes = _with_header(as_table(source), "constraint")
    if named_for("bid", table.columns):
        conflicts = read_bids(table)[0].filter("conflict").select("judge", "item")
        return conflicts, [*notes, f"The conflicts are a list of bids, which declare {len(conflicts):,} of them."]
    table = _row_a_pair(table)
    kept = ~_among(table, CONFLICT_HEADERS, _NO_CONFLICT) & ~_among(table, "action", _REVIEW_ACTIONS | _OTHER_ACTIONS)
    if "constraint" in table.columns and len(table):
        kept &= _is_forbidden(table)
    return _pairs(_only(table, kept, "a conflict", notes)), notes


def read_pending(source: Any) -> tuple[pl.DataFrame, list[str]]:
    """`judge` and `item`, from an earlier plan or HotCRP's list of assignments."""
    table, notes = _with_header(as_table(source), "value")
    return _pairs(_only(table, ~_among(table, "action", _OTHER_ACTIONS | {"conflict"}), "a review", notes)), notes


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
    if column_called(table, CONFLICT_HEADERS):
        conflict |= ~_among(table, CONFLICT_HEADERS, _NO_CONFLICT | BLANKS - {"conflict", "coi", "x"})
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
    """With no header, the columns are judge, item and any value; but before numbers they are in OpenReview's order."""
    notes = list(table.notes)
    if table.header != () and table.frame.width in (2, 3) and not _names_a_side(table.columns):
        is_cut = any(note.startswith("Skipped what is above") for note in notes)
        if is_cut and (table.frame.width == 3 or roles_named(table.columns) > 1):  # the "title" may be pairs
            raise table.error(None, "cannot tell where the list starts. Give it the header judge,item.")
        table = table.headerless()
        is_openreview = table.frame.width == 3 and table.is_numeric(table.columns[2])
        names = (["item", "judge", value] if is_openreview else ["judge", "item", value])[: table.frame.width]
        notes.append(f"{table.source} has no header, so its columns were taken as {', '.join(names)}.")
        table = replace(table, frame=table.frame.rename(dict(zip(table.columns, names, strict=True))), header=())
    table.check_widths()
    return table, notes


def _names_a_side(cells: list[str]) -> bool:
    """Whether a first row is a header. `Mark` and `Reviewer (2)` are judges, though they read like columns."""
    unnumbered = [cell for cell in cells if not any(map(str.isdigit, cell))]
    return bool(named_for("judge", unnumbered) or named_for("item", unnumbered)) or roles_named(unnumbered) > 1


def _row_a_pair(table: Table) -> Table:
    """A row a pair, where the table has a row a judge, or a row an item, with its conflicts in one cell."""
    column = column_called(table, CONFLICT_HEADERS)
    missing = [role for role in ("judge", "item") if not _candidates(table, role)]
    if column is None or len(missing) != 1:
        return table
    lists = [names_in(cell) for cell in table.text(column)]
    table = table.take(np.repeat(np.arange(len(table)), np.array(list(map(len, lists)), int)))
    names = pl.Series(missing[0], [name for names in lists for name in names], pl.String)
    return replace(table, frame=table.frame.drop(column).with_columns(names))


def _is_forbidden(table: Table) -> Flags:
    """OpenReview's constraints: -1 is a conflict, 0 is nothing and 1 forces the pair. Ones alone may mean "yes"."""
    if table.is_numeric("constraint"):
        values = table.numbers("constraint")
        if (values < 0).any() or not (values > 0).any():
            return ~(values >= 0)
    raise table.error(
        None,
        "the third column should hold -1 for a conflict, as in OpenReview. "
        "For a plain list, put one pair on each row, under the header judge,item.",
    )


def _candidates(table: Table, role: str) -> list[str]:
    return named_for(role, table.columns) or [
        name for name in table.columns if (role, plain(name)) == ("judge", "name")
    ]


def _column(table: Table, role: str) -> str:
    found = _candidates(table, role)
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


def _among(table: Table, headers: str, words: Set[str]) -> Flags:
    """Whether each row's cell is one of the words. None is, where there is no such column."""
    if (column := column_called(table, headers)) is None:
        return np.zeros(len(table), bool)
    cells = table.text(column).fill_null("")
    return cells.is_in([cell for cell in cells.unique() if simplified(cell) in words]).to_numpy().copy()


def _only(table: Table, kept: Flags, what: str, notes: list[str]) -> Table:
    if kept.all():
        return table
    notes.append(f"Passed over {counted(int((~kept).sum()), 'row')} ({table.where(~kept)}): not {what}.")
    return table.take(kept)
