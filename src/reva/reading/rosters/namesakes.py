"""A name that a list has twice: two who share it, or one listed again."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

import polars as pl

from reva.core.wording import quoted
from reva.reading.table import Table

Cells = list[str | None]
Key = Callable[[str], str]  # what two spellings of one name have in common


def told_apart(names: Cells, marks: Cells, key: Key, notes: list[str]) -> Cells:
    """Namesakes with different marks, such as addresses, are two: add the mark to each one's name."""
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for name, mark in zip(names, marks, strict=True):
        seen[key(str(name))].update([mark.lower()] if mark else [])
    is_shared = [len(seen[key(str(name))]) > 1 for name in names]
    apart = [
        f"{name} ({mark})" if shared and mark else name
        for name, mark, shared in zip(names, marks, is_shared, strict=True)
    ]
    if any(is_shared):
        renamed = dict.fromkeys(name for name, shared in zip(apart, is_shared, strict=True) if shared)
        notes.append(f"Some share a name, and are told apart as {quoted(renamed)}. Use these names in the scores.")
    return apart


def one_row_each(
    table: Table, rows: list[tuple[Any, ...]], schema: dict[str, Any], key: Key, notes: list[str]
) -> pl.DataFrame:
    """A repeat adds its tracks, and may not disagree on the rest."""
    merged: dict[str, dict[str, Any]] = {}
    for row in (dict(zip(schema, row, strict=True)) for row in rows if row[0]):
        name = next(iter(row.values()))
        first = merged.setdefault(key(name), row)
        first["tracks"] = list(dict.fromkeys(first["tracks"] + row["tracks"]))
        for column in list(schema)[1:]:
            if first[column] is None:
                first[column] = row[column]
            elif column != "tracks" and row[column] is not None and key(str(row[column])) != key(str(first[column])):
                both = f"{first[column]!r} and {row[column]!r}"
                raise table.error(None, f"{name!r} is listed twice, with the {column}s {both}. Rename or remove one.")
    if not merged:
        raise table.error(None, f"there is no {next(iter(schema))} in the list.")
    if repeated := [name for name, times in Counter(key(row[0]) for row in rows if row[0]).items() if times > 1]:
        shown = [next(iter(merged[name].values())) for name in repeated]
        notes.append(f"Listed more than once, and taken as one: {quoted(shown)}.")
    return pl.DataFrame(list(merged.values()), schema)
