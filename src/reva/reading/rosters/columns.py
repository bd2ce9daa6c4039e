"""The columns of lists of entries, judges and pairs."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Set
from typing import Any

import numpy as np

from reva.arrays import Flags
from reva.core.errors import RevaError
from reva.core.names import as_text
from reva.core.wording import quoted
from reva.reading.cells import BLANKS, simplified
from reva.reading.columns import named_for
from reva.reading.formats.tables import read_table
from reva.reading.table import Table

Cells = list[str | None]

_BARS = (
    "conflict conflicts conflicted conflicting coi cois recusal recusals recused "
    "cantjudge cannotjudge donotjudge cantreview cannotreview donotreview cantmark cannotmark donotassign"
)
_WHOM = "with from papers paperids submissions entries projects proposals teams judges reviewers"
# Tiers of names, as in `SYNONYMS`, for the roles that only these lists have.
_NAMES: dict[str, tuple[str, ...]] = {
    "id": ("id", "no number"),
    "name": ("name fullname studentname yourname", "names student students"),
    "entries": ("teams projects papers submissions proposals essay essays",),
    "first name": ("firstname givenname", "first"),
    "last name": ("lastname familyname surname", "last"),
    "url": ("submissionurl projecturl", "url", "link projectlink"),
    "action": ("action",),
    "disabled": ("disabled",),
    "roles": ("roles",),
    "available": ("available attending active",),
    "team": ("team teamname teamno teamnumber teamid", "group groupname groupno groupnumber groupid"),
    "conflicts": (
        "conflict conflicts conflicted conflictofinterest conflictsofinterest pcconflicts coi",
        " ".join(bar + whom for bar in _BARS.split() for whom in ("", *_WHOM.split())),
        " ".join(bar + whom for bar in ("exclude", "excluded", "avoid") for whom in _WHOM.split()),
        "conflicttype",
    ),
}
# What the sheet that holds each list is called, in a workbook of several.
SHEETS = {
    "entries": r"submissions|papers|entries|projects|proposals|teams|items",
    "judges": r"committee|judges|reviewers|jury|panel",
    "conflicts": r"conflict|\bcoi\b",
    "bids": r"\bbid|preference",
    "affinities": r"affinit|similarit|relevance",
    "pending": r"assignment|pending|plan",
}


def as_table(source: Any, what: str) -> Table:
    """A Table, a frame or a file. `what` is a key of SHEETS."""
    if isinstance(source, str | bytes | os.PathLike):
        return read_table(source, prefer=SHEETS[what])
    return Table.of(source)


def find(table: Table, role: str, besides: Collection[str | None] = ()) -> str | None:
    """The column for a role. A list is read with no options, so a doubt is settled in its header."""
    try:
        return table.find(role, besides=besides, names=_NAMES.get(role))
    except RevaError as doubt:
        found = quoted(candidates(table, role, besides), 12)
        cause = f"the {role} column could be {found}. Keep that meaning for one, and rename the others."
        raise table.error(None, cause, kind=doubt.note.kind) from None


def candidates(table: Table, role: str, besides: Collection[str | None] = ()) -> list[str]:
    return named_for(_NAMES.get(role, role), [name for name in table.columns if name not in besides])


def first(table: Table, role: str, besides: Collection[str | None] = ()) -> str | None:
    """For a role in which the wrong column does no harm."""
    return next(iter(candidates(table, role, besides)), None)


def cells(table: Table, column: str | None) -> Cells:
    return table.text(column).to_list() if column else [None] * len(table)


def optional(table: Table, column: str | None) -> Cells:
    return [None if simplified(cell or "") in BLANKS else cell for cell in cells(table, column)]


def lines(table: Table, column: str | None) -> Cells:
    """Cells that may list several names, with a semicolon in place of each line break. A frame's may be lists."""
    if column is None:
        return cells(table, None)
    if table.frame[column].dtype.is_nested():
        return ["; ".join(map(str, names or ())) or None for names in table.frame[column].to_list()]
    return as_text(table.values(column)).str.strip_chars().str.replace_all(r"\s*\n\s*", "; ").to_list()


def names_in(cell: str | None) -> list[str]:
    """The names that one cell lists, such as a judge's conflicts."""
    if cell is None or simplified(cell) in ("", "-", "n", "no", "false", "none", "n/a"):
        return []
    return list(filter(None, map(str.strip, re.split(r"[;|]" if re.search(r"[;|]", cell) else ",", cell))))


def among(table: Table, column: str | None, words: Set[str]) -> Flags:
    """Whether each row's cell is one of the words. None is, where there is no such column."""
    if column is None:
        return np.zeros(len(table), bool)
    texts = table.text(column).fill_null("")
    return texts.is_in([cell for cell in texts.unique() if simplified(cell) in words]).to_numpy().copy()


def full_names(table: Table) -> Cells | None:
    """Where first and last names have a column each."""
    given, family = first(table, "first name"), first(table, "last name")
    if not given or not family:
        return None
    return [
        " ".join(filter(None, both)) or None for both in zip(cells(table, given), cells(table, family), strict=True)
    ]
