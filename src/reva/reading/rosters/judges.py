"""A list of judges: a table with a header, a tool's committee, or bare names, one a line."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.core.names import EMAIL
from reva.core.notes import Note
from reva.core.wording import quoted
from reva.reading.cells import is_number
from reva.reading.columns import words
from reva.reading.rosters import common
from reva.reading.rosters.columns import Cells, among, as_table, candidates, cells, find, first, full_names, optional
from reva.reading.rosters.namesakes import one_row_each, told_apart
from reva.reading.table import Table

_NAMES = pl.List(pl.String)
_SCHEMA: dict[str, Any] = {"judge": pl.String, "load": pl.Int64, "tracks": _NAMES, "email": pl.String, "ids": _NAMES}
_SCHEMA |= {"teams": _NAMES}
_ROLES = ("id", "name", "first name", "last name", "conflicts", "team", "roles", "disabled", "available")
# `Review load` is one, and the topic `Load balancing` is not.
_LOAD_HINT = re.compile(
    r"((?<!up)(?<!down)load|quota|capacity)s?($| (of|per|for|in|this|limit|max)\b)|"
    r"(max|number|num|limit).*(reviews|papers|entries|projects|assignments)"
)


def read_judges(
    source: Any, *, column: str | None = None, case_sensitive: bool = False, conflicts: common.Pairs | None = None
) -> tuple[pl.DataFrame, list[Note]]:
    """A row a judge who can be dealt to, and notes.

    The frame has `judge`, `load` or null, a list of `tracks` (empty for any), `email` or null, a list of `ids`
    that other files may know the judge by, and a list of the judge's own `teams`. `column` names the judges. Where the
    list has a column of conflicts, each (judge, item) is added to `conflicts`.
    """
    table = common.records(as_table(source, "judges"))
    notes = list(table.notes)
    email = find(table, "email")
    names = cells(table, table.column(column)) if column else _names(table, email)
    if names is None:
        table = _labelled(table.headerless(), notes)
        email, names = "email", cells(table, "judge")
    table.check_widths()

    out = common.total_row(table, names, notes)
    for why, rows in _not_serving(table).items():
        if rows.any():
            known_as = names, cells(table, email), cells(table, first(table, "id"))
            notes.append(common.left_out(table, rows, why, *known_as))
            out |= rows
    table, names = table.take(~out), common.kept(names, out)

    emails = optional(table, email)
    for row, address in enumerate(emails):
        if address and not re.match(EMAIL, address):
            raise table.error(row, f"{address!r} in column {email!r} is not an email address.")
    names = [name or address for name, address in zip(names, emails, strict=True)]
    if None in names:
        raise table.error(names.index(None), "the judge has no name.")
    names = told_apart(names, emails, case_sensitive, notes)
    common.add_conflicts(table, names, "judge", conflicts, notes)
    ids = [[number] if number else [] for number in cells(table, first(table, "id"))]
    teams = [[team] if team else [] for team in optional(table, first(table, "team"))]
    load = _load_column(table, notes)
    judges = zip(names, _loads(table, load), common.tracks_of(table, every="all any"), emails, ids, teams, strict=True)
    if unread := _unread(table, {column, load, email}):
        said = f"These columns of the judges were not used: {quoted(unread)}. "
        notes.append(Note("columns-unused", said, "Head one 'conflicts', 'tracks' or 'load' if it holds those."))
    return one_row_each(table, list(judges), _SCHEMA, case_sensitive, notes)[0], notes


def _names(table: Table, email: str | None) -> Cells | None:
    if column := find(table, "judge", {email}) or first(table, "name"):
        return cells(table, column)
    if (names := full_names(table)) is not None:
        return names
    return cells(table, column) if (column := email or first(table, "id")) else None


def _unread(table: Table, used: set[str | None]) -> list[str]:
    """A conflict under a header that is not understood must not be lost in silence."""
    used = used | {
        *common.track_columns(table),
        *candidates(table, "judge"),
        find(table, "judge", {find(table, "email")}),
    }
    used |= {name for role in _ROLES for name in candidates(table, role)}
    return [name for name in table.columns if name not in used and any(optional(table, name))]


def _not_serving(table: Table) -> dict[str, Flags]:
    """HotCRP's list of users has everyone. Those on the committee have `pc` among their roles."""
    roles = [set((cell or "").lower().split()) for cell in cells(table, first(table, "roles"))]
    has_committee = any("pc" in held for held in roles)
    return {
        "of disabled users": among(table, first(table, "disabled"), {"yes", "y", "true", "1"}),
        "of judges who are not available": among(table, first(table, "available"), {"no", "n", "false"}),
        "of users who are not on the committee": np.array(
            [has_committee and not held & {"pc", "chair"} for held in roles], bool
        ),
    }


def _load_column(table: Table, notes: list[Note]) -> str | None:
    column = find(table, "load")
    if column is None:
        others = [name for name in table.columns if not name.lower().startswith("topic")]
        hinted = [name for name in others if _LOAD_HINT.search(" ".join(words(name))) and table.is_numeric(name)]
        if len(hinted) > 1:
            cause = f"the load could be {quoted(hinted)}. Give one column the header 'load'."
            raise table.error(None, cause, kind="which-column")
        if hinted:
            column = hinted[0]
            notes.append(Note("load-column", f"Took column {column!r} as each judge's load in this round."))
    return column


def _loads(table: Table, column: str | None) -> list[int | None]:
    loads = table.numbers(column) if column else np.full(len(table), np.nan)
    if (bad := (loads < 0) | (loads % 1 > 0) | (loads > 1e9)).any():
        raise table.error(int(np.argmax(bad)), f"a load must be a whole number, 0 or more, not {loads[bad][0]:g}.")
    return [None if np.isnan(value) else int(value) for value in loads]


def _labelled(table: Table, notes: list[Note]) -> Table:
    """Judges with no header. Numbers are ids before the name and loads after it, and addresses are emails."""
    roles: dict[str, Cells] = {"email": cells(table, None)}
    filled = {name: [cell for cell in cells(table, name) if cell] for name in table.columns}
    numeric = [name for name, texts in filled.items() if all(map(is_number, texts))]
    addresses = [name for name in table.columns[1:] if name not in numeric and all("@" in c for c in filled[name])]
    rest = [name for name in table.columns if name not in (*numeric, *addresses)] or table.columns[:1]
    if table.columns[0] not in rest:
        roles["id"] = cells(table, table.columns[0])
    if loads := [name for name in numeric if name != table.columns[0]]:
        roles["load"] = cells(table, loads[0])
        rest += loads[1:]
    if addresses:
        roles["email"] = cells(table, addresses[0])
    if "id" in roles and addresses == table.columns[2:3]:  # EasyChair's reviewer.csv: id, name, email, role
        rest = rest[:1]
    roles["judge"] = common.bare_names(replace(table, frame=table.frame.select(rest)), "judges", "judge", notes)
    for row, name in enumerate(roles["judge"]):
        if pasted := re.fullmatch(r"(?:(.*?)\s*<)?([^\s<>]+@[^\s<>]+)>?", name or ""):  # Name <address>, as from a mail
            roles["judge"][row], roles["email"][row] = pasted.groups()
    return Table(pl.DataFrame(roles, dict.fromkeys(roles, pl.String)), table.source, table.rows)
