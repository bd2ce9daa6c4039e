"""Lists with a row for a judge and an item: conflicts, pending reviews, bids and affinities."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.core.errors import RevaError
from reva.core.notes import Note
from reva.core.wording import counted
from reva.reading.cells import BLANKS, is_number, simplified
from reva.reading.columns import hints_at, named_for, plain, roles_named
from reva.reading.exports import easychair
from reva.reading.exports.conflicts import CONFLICT_WORDS, says_conflict
from reva.reading.formats.header import TITLE_SKIPPED, has_note
from reva.reading.rosters.columns import among, as_table, candidates, find, first, full_names, lines, names_in
from reva.reading.table import Table

Members = Mapping[str, str] | None  # the judges' names by their numbers in the tool that made the list

_CONFLICT = -100.0  # HotCRP's number for one
_BIDS: dict[str, float] = {"yes": 2, "maybe": 1, "no": -1, "no response": 0, "no bid": 0}
_BIDS |= dict.fromkeys((*CONFLICT_WORDS, "x"), _CONFLICT)
_BIDS |= {"very high": 2, "high": 1, "neutral": 0, "low": -1, "very low": -2}  # OpenReview
_BIDS |= {"eager": 3, "willing": 2, "in a pinch": 1, "not willing": -1, "not entered": 0}  # CMT
_TICKS = {"y", "true", "✓", "✔"}
_NO_CONFLICT = {"no", "n", "false", "0", "none", "unconflicted", "pinned unconflicted"}

# HotCRP's actions. A row with any other word is kept, since a lost row would let a review be dealt.
_REVIEW_ACTIONS = {"review", "pcreview"} | {
    kind + ending for kind in ("primary", "secondary", "optional", "external", "meta") for ending in ("", "review")
}
_OTHER_ACTIONS = {"none", "lead", "shepherd", "administrator", "tag", "decision"} | {
    undo + action for undo in ("clear", "no") for action in ("review", "conflict", "lead", "shepherd")
}


def read_conflicts(source: Any, members: Members = None) -> tuple[pl.DataFrame, list[Note]]:
    """`judge` and `item`. From a list of bids or of assignments, only the rows that declare a conflict."""
    table, notes = _with_header(as_table(source, "conflicts"), "constraint", members)
    if candidates(table, "bid"):
        conflicts = read_bids(table)[0].filter("conflict").select("judge", "item")
        said = f"The conflicts are a list of bids, which declare {len(conflicts):,} of them."
        return conflicts, [*notes, Note("conflicts-read", said)]
    table = _row_a_pair(table)
    kept = ~among(table, first(table, "conflicts"), _NO_CONFLICT)
    kept &= ~among(table, first(table, "action"), _REVIEW_ACTIONS | _OTHER_ACTIONS)
    if "constraint" in table.columns and len(table):
        kept &= _is_forbidden(table)
    return _pairs(_only(table, kept, "a conflict", notes)), notes


def read_pending(source: Any, members: Members = None) -> tuple[pl.DataFrame, list[Note]]:
    """`judge`, `item`, and whether the row is no review but a `conflict`; from a plan or a tool's assignments."""
    table, notes = _with_header(as_table(source, "pending"), "value", members)
    table = _only(table, ~among(table, first(table, "action"), _OTHER_ACTIONS), "a review", notes)
    return _pairs(table).with_columns(conflict=_declared(table)), notes


def read_bids(source: Any, members: Members = None) -> tuple[pl.DataFrame, list[Note]]:
    """`judge`, `item`, `bid` as a number, and whether it is a `conflict`."""
    table, notes = _with_header(as_table(source, "bids"), "bid", members)
    column, grades = _column(table, "bid"), None
    if table.frame[column].dtype == pl.String:
        # HotCRP puts a letter for expertise after its number, and CMT a number before its words.
        bare = table.text(column).str.replace(r"^([+-]?\d+) ?[XYZxyz]$", "$1")
        bare = bare.str.replace(r"(?i)^\d ?- ?(eager|willing|in a pinch|not willing|not entered)$", "$1")
        bare = bare.scatter(np.flatnonzero(says_conflict(bare)), "conflict")
        table = replace(table, frame=table.frame.with_columns(bare))
        grades = {word: float(bid) for word, bid in _BIDS.items()}
    try:
        bid = np.nan_to_num(table.numbers(column, grades))
    except RevaError as error:
        raise RevaError(error.note, " A bid is yes, maybe, no, conflict or a number.") from None
    conflict = (bid <= _CONFLICT) | _declared(table)
    return _pairs(table).with_columns(bid=np.where(conflict, 0, bid), conflict=conflict), notes


def read_affinities(source: Any, members: Members = None) -> tuple[pl.DataFrame, list[Note]]:
    """`judge`, `item`, `affinity` and `conflict`. Names are left as stored: there may be millions."""
    table, notes = _with_header(as_table(source, "affinities"), "affinity", members)
    affinity, conflict = table.numbers(_column(table, "affinity")), _declared(table)
    if (blank := np.isnan(affinity) & ~conflict).any():
        notes.append(Note("blank-affinity", f"A blank affinity counts as 0 ({table.where(blank)})."))
    return _pairs(table, tidied=False).with_columns(affinity=np.nan_to_num(affinity), conflict=conflict), notes


def _declared(table: Table) -> Flags:
    """The rows with a mark in a column of conflicts, or with the word itself in any column but a name."""
    names = {_column(table, "judge"), _column(table, "item"), first(table, "title")}
    found = np.zeros(len(table), bool)
    for name in set(table.columns) - names:
        found |= says_conflict(table.frame[name])
    if column := first(table, "conflicts"):
        found |= ~among(table, column, _NO_CONFLICT | BLANKS - {*CONFLICT_WORDS, "x"})
    return found


def _with_header(table: Table, value: str, members: Members) -> tuple[Table, list[Note]]:
    """With no header, the columns are judge, item and any value; but before numbers they are in OpenReview's order."""
    notes = list(table.notes)
    if (
        table.header != ()
        and table.frame.width in (2, 3)
        and not _names_a_side(table.columns)
        and not _lists_conflicts(table)
    ):
        is_cut = has_note(table, TITLE_SKIPPED)
        if is_cut and (table.frame.width == 3 or roles_named(table.columns) > 1):  # the "title" may be pairs
            raise table.error(None, "cannot tell where the list starts. Give it the header judge,item.")
        table = table.headerless()
        is_openreview = table.frame.width == 3 and table.is_numeric(table.columns[2])
        names = (["item", "judge", value] if is_openreview else ["judge", "item", value])[: table.frame.width]
        if value == "constraint" and table.frame.width == 3 and among(table, table.columns[2], {"yes", "maybe"}).any():
            names[2] = "bid" if says_conflict(table.frame[:, 2]).any() else value
        notes.append(
            Note("no-header", f"{table.source} has no header, so its columns were taken as {', '.join(names)}.")
        )
        table = replace(table, frame=table.frame.rename(dict(zip(table.columns, names, strict=True))), header=())
    table.check_widths()
    table = easychair.by_member(table, members or {})
    if not _candidates(table, "judge") and (people := full_names(table)):
        table = replace(table, frame=table.frame.with_columns(judge=pl.Series(people, dtype=pl.String)), header=())
    return _from_grid(table, value, notes), notes


def _from_grid(table: Table, value: str, notes: list[Note]) -> Table:
    """A row a filled cell, where the first column names one side and the other headers name the other."""
    sides = [role for role in ("judge", "item") if _candidates(table, role)]
    if (
        value == "value"
        or len(sides) != 1
        or table.frame.width < 3
        or _candidates(table, sides[0]) != table.columns[:1]
    ):
        return table
    side, *others = table.columns
    if any(candidates(table, role) for role in ("bid", "affinity", "conflicts")):
        return table
    marks = pl.concat([table.text(name) for name in others])
    said = {simplified(mark) for mark in marks.drop_nulls().unique()} - (BLANKS - {*CONFLICT_WORDS, "x"})
    known = {*_BIDS, *_NO_CONFLICT, *_TICKS}
    if not all(word in known or is_number(word) for word in said) or (value != "constraint" and said <= {"x"}):
        return table
    if value == "constraint":
        value = "bid" if "maybe" in said or ("yes" in said and says_conflict(marks).any()) else "conflict"
    filled = np.flatnonzero(marks.is_in([mark for mark in marks.drop_nulls().unique() if simplified(mark) in said]))
    other = "item" if sides == ["judge"] else "judge"
    notes.append(Note("grid", f"{table.source} was read as a grid, with a column for each {other}."))
    headers = pl.Series(other, others).gather(filled // len(table))
    rows = table.take(filled % len(table))
    frame = pl.DataFrame([rows.text(side).alias(sides[0]), headers, marks.gather(filled).alias(value)])
    return replace(rows, frame=frame, header=())


def _names_a_side(cells: list[str]) -> bool:
    """Whether a first row is a header. `Mark` and `Reviewer (2)` are judges, though they read like columns."""
    unnumbered = [cell for cell in cells if not any(map(str.isdigit, cell))]
    return bool(named_for("judge", unnumbered) or named_for("item", unnumbered)) or roles_named(unnumbered) > 1


def _lists_conflicts(table: Table) -> bool:
    """Whether the second of two columns is headed as conflicts."""
    return table.frame.width == 2 and candidates(table, "conflicts") == table.columns[1:]


def _row_a_pair(table: Table) -> Table:
    """A row a pair, where the table has a row a judge, or a row an item, with its conflicts in one cell."""
    column = find(table, "conflicts")
    if _lists_conflicts(table) and not _names_a_side(table.columns[:1]):  # as `PC member`
        side = next((role for role in ("judge", "item") if hints_at(role, table.columns[0])), table.columns[0])
        table = replace(table, frame=table.frame.rename({table.columns[0]: side}), header=())
    missing = [role for role in ("judge", "item") if not _candidates(table, role)]
    if column is None or len(missing) != 1:
        return table
    lists = [names_in(cell) for cell in lines(table, column)]
    table = table.take(np.repeat(np.arange(len(table)), np.array(list(map(len, lists)), int)))
    names = pl.Series(missing[0], [name for names in lists for name in names], pl.String)
    return replace(table, frame=table.frame.drop(column).with_columns(names))


def _is_forbidden(table: Table) -> Flags:
    """OpenReview's constraints: -1 is a conflict, 0 is nothing and 1 forces the pair. Ones alone may mean "yes"."""
    if says_conflict(table.frame["constraint"]).all():
        return np.ones(len(table), bool)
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
    found = candidates(table, role)
    if role == "item" and len(found) == 1 and plain(found[0]) in ("title", "abstract"):
        return candidates(table, "id") or found
    return found or (candidates(table, "name") if role == "judge" else [])


def _column(table: Table, role: str) -> str:
    found = _candidates(table, role)
    if len(found) != 1:
        seen = f"could be {' or '.join(map(repr, found))}" if found else f"is not among {', '.join(table.columns[:15])}"
        raise table.error(None, f"the {role} column {seen}. Give one column the header {role!r}.", kind="no-column")
    return found[0]


def _pairs(table: Table, tidied: bool = True) -> pl.DataFrame:
    columns = {}
    for role in ("judge", "item"):
        column = _column(table, role)
        columns[role] = table.text(column) if tidied else table.values(column)
        if columns[role].null_count():
            raise table.error(columns[role].is_null().arg_max(), f"there is no {role} in column {column!r}.")
    return pl.DataFrame(columns)


def _only(table: Table, kept: Flags, what: str, notes: list[Note]) -> Table:
    if kept.all():
        return table
    said = f"Passed over {counted(int((~kept).sum()), 'row')} ({table.where(~kept)}): not {what}."
    notes.append(Note("rows-passed-over", said, rows=table.row_numbers(np.flatnonzero(~kept))))
    return table.take(kept)
