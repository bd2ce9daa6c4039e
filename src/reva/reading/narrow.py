"""The ways out that any table has: several files as one, only some rows, only some columns, codes for blanks."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.core.errors import RevaError
from reva.core.names import name_keys
from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed, quoted
from reva.reading.columns import named_for, plain, roles_named, words
from reva.reading.frames import cell_text, distinct
from reva.reading.options import OPTIONS
from reva.reading.table import Table

_CONDITION = re.compile(r"(.+?)\s*(!=|>=|<=|==?|>|<)\s*(.*)", re.DOTALL)
_WHOSE = r"(?P<whose>(\w+ )*?)(legal |preferred )?"
_FAMILY_NAME = re.compile(rf"{_WHOSE}((last|family|l) ?name|surname|nachname)|last")
_GIVEN_NAME = re.compile(rf"{_WHOSE}((first|given|f) ?name|forename|vorname)|first")
_ORDERS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


def joined(tables: Sequence[Table]) -> Table:
    """Several files' rows under one header, with a column `file` that says where each came from."""
    if len(tables) == 1:
        return tables[0]
    spelling: dict[str, str] = {}
    stems = distinct([PurePath(table.source).stem for table in tables])
    origin = distinct([*dict.fromkeys(name for table in tables for name in table.columns), "file"])[-1]
    frames: list[pl.DataFrame] = []
    for table, stem in zip(tables, stems, strict=True):
        table.check_widths()
        if frames and table.header is not None and spelling.keys().isdisjoint(map(str.casefold, table.columns)):
            raise table.error(None, f"no column is also in {tables[0].source}, so the files are not one table.")
        same = distinct([spelling.setdefault(name.casefold(), name) for name in table.columns])
        frame = table.frame.rename(dict(zip(table.columns, same, strict=True)))
        frames.append(frame.with_columns(pl.lit(stem).alias(origin)))
    return Table(
        pl.concat(frames, how="diagonal_relaxed"),
        listed([table.source for table in tables], 3),
        np.concatenate([table.row_numbers(np.arange(len(table))) for table in tables]),
        tuple(Note("", f"{table.source}: ", note) for table in tables for note in table.notes),
        None if tables[0].header is None else (),
        decimal_comma=all(table.decimal_comma for table in tables),
        origin=origin,
        caption="\n".join(table.caption for table in tables),
    )


def narrowed(table: Table, given: Mapping[str, Any]) -> Table:
    table = _without_false_header(table)
    for column, sign, wanted in _conditions(given.get("where")):
        rows = _holds(table, table.column(column), sign, wanted)
        condition = Setting("where", f"{column}{sign}{','.join(wanted)}")
        if not rows.any():
            held = quoted(table.text(table.column(column)).drop_nulls().unique(maintain_order=True), 8)
            raise table.error(None, "no row meets ", condition, f". The column holds {held}.", kind="no-rows")
        note = Note("filtered", f"Read {counted(int(rows.sum()), 'row')} of {len(table):,}, by ", condition, ".")
        table = table.take(rows).noting(note)
    table = with_whole_names(table, given)
    hidden = set(table.several(given.get("ignore")))
    if kept := table.several(given.get("keep")):
        first_text = next((name for name in table.columns if not table.is_numeric(name)), None)
        names = [first_text, *(name for role in ("judge", "item") for name in named_for(role, table.columns))]
        hidden |= set(table.columns) - {*kept, *names}
    codes = tuple(cell_text(code) or "" for code in _as_list(given.get("missing")))
    return replace(table, hidden=frozenset(hidden), missing_codes=codes) if hidden or codes else table


def _without_false_header(table: Table) -> Table:
    """A first row of names, all of which come again below, is a ballot or a game like the rest."""
    if not table.header or not 1 < len(table.header) < 200 or None in table.header or roles_named(table.columns):
        return table
    below = pl.concat([column.cast(pl.String) for column in table.frame.head(200)[:, 1:]])
    is_row = set(table.header) <= set(below) and not any(map(table.is_numeric, table.columns[1:]))
    return table.headerless() if is_row and not any(plain(name).isdigit() for name in table.columns) else table


def with_whole_names(table: Table, options: Mapping[str, Any]) -> Table:
    """A first name or a surname alone would merge namesakes, so the two become one column unless an option names it."""
    spelled = {name: " ".join(words(name)) for name in table.columns[:200]}
    families, givens = (
        {found["whose"] or "": name for name, text in spelled.items() if (found := half.fullmatch(text))}
        for half in (_FAMILY_NAME, _GIVEN_NAME)
    )
    if not families or "second" in spelled.values():  # Beside a second, first and last are places.
        return table
    if bare := table.plain_columns.get("name"):
        givens.setdefault("", bare)
    said = plain(" ".join(str(value) for name, value in options.items() if OPTIONS[name].type.startswith("column")))
    for whose in [whose for whose in families if whose in givens]:
        both, whole = [givens[whose], families[whose]], f"{whose}full name".capitalize()
        if not any(plain(name) in said.replace(plain(whole), "") for name in both) and not table.matching(whole):
            table = table.merging(both, whole)
    return table


def _as_list(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple | set) else [given]


def conditions(given: Mapping[str, Any]) -> list[str]:
    """The user's conditions, each as it would be typed."""
    return [f"{column}{sign}{','.join(wanted)}" for column, sign, wanted in _conditions(given.get("where"))]


def _conditions(where: Any) -> list[tuple[str, str, list[str]]]:
    if isinstance(where, Mapping):
        return [(name, "=", [cell_text(v) or "" for v in _as_list(values)]) for name, values in where.items()]
    found = []
    for text in _as_list(where):
        if not (match := _CONDITION.fullmatch(str(text).strip())):
            raise RevaError(
                Setting("where"), f" takes a condition such as round=final, not {text!r}.", kind="bad-option"
            )
        found.append((match[1], match[2].replace("==", "="), [match[3]]))
    return found


def _holds(table: Table, column: str, sign: str, wanted: list[str]) -> Flags:
    if sign in _ORDERS:
        bound = Table(pl.DataFrame({column: wanted}))
        read = Table.numbers if bound.is_numeric(column) and table.is_numeric(column) else Table.dates
        return np.asarray(_ORDERS[sign](read(table, column), read(bound, column)[0]))
    either = pl.Series([*wanted, *(part for text in wanted for part in text.split(","))], dtype=pl.String)
    held = name_keys(table.text(column).fill_null(""))
    return np.asarray(held.is_in(name_keys(either).implode()).to_numpy() == (sign == "="))
