"""A name that a list has twice: two who share it, or one listed again."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

import polars as pl

from reva.core.names import name_keys
from reva.core.notes import Note
from reva.core.wording import quoted
from reva.reading.table import Table

Cells = list[str | None]


def _keys(names: Cells, case_sensitive: bool) -> Cells:
    return name_keys(pl.Series(names, dtype=pl.String), case_sensitive).to_list()


def told_apart(names: Cells, marks: Cells, case_sensitive: bool, notes: list[Note]) -> Cells:
    """Namesakes with different marks, such as addresses, are two: add the mark to each one's name."""
    keys = _keys(names, case_sensitive)
    seen: defaultdict[str | None, set[str]] = defaultdict(set)
    for key, mark in zip(keys, _keys(marks, False), strict=True):
        seen[key].update([mark] if mark else [])
    is_shared = [key is not None and len(seen[key]) > 1 for key in keys]
    apart = [
        f"{name} ({mark})" if shared and mark else name
        for name, mark, shared in zip(names, marks, is_shared, strict=True)
    ]
    if renamed := dict.fromkeys(name for name, shared in zip(apart, is_shared, strict=True) if shared and name):
        notes.append(Note("namesakes", f"Some share a name, and are told apart as {quoted(renamed)}.", names=renamed))
    return apart


def one_row_each(
    table: Table, rows: list[tuple[Any, ...]], schema: dict[str, Any], case_sensitive: bool, notes: list[Note]
) -> tuple[pl.DataFrame, list[int]]:
    """The merged rows, and where each first stood. A repeat adds to the lists, and may not disagree on the rest."""
    noun, *columns = schema
    keys = _keys([row[0] for row in rows], case_sensitive)
    merged: dict[str, dict[str, Any]] = {}
    positions: dict[str, int] = {}
    for position, (key, values) in enumerate(zip(keys, rows, strict=True)):
        if not key:
            continue
        row = dict(zip(schema, values, strict=True))
        first = merged.setdefault(key, row)
        positions.setdefault(key, position)
        for column in columns:
            old, new = first[column], row[column]
            if isinstance(old, list):
                first[column] = list(dict.fromkeys(old + new))
            elif old is None:
                first[column] = new
            elif new not in (None, old) and column != "url" and len(set(_keys([str(old), str(new)], False))) > 1:
                cause = f"{row[noun]!r} is listed twice, with the {column}s {old!r} and {new!r}. Rename or remove one."
                raise table.error(None, cause, kind="listed-twice")
    if not merged:
        raise table.error(None, f"there is no {noun} in the list.", kind="empty")
    if repeated := [merged[key][noun] for key, times in Counter(keys).items() if key and times > 1]:
        notes.append(
            Note("listed-twice", f"Listed more than once, and taken as one: {quoted(repeated)}.", names=repeated)
        )
    return pl.DataFrame(list(merged.values()), schema), list(positions.values())
