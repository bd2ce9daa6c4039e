"""The wording that messages share."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable
from itertools import islice


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 judge`, `1,200 judges`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(values: Collection[object], most: int = 5) -> str:
    """`a, b and c`, or `a, b and 12 more`."""
    shown = [str(value) for value in islice(values, most)]
    if len(values) > most:
        shown.append(f"{len(values) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def as_name(name: str) -> str:
    """`no. 13`, where a bare number would read as a count."""
    return f"no. {name}" if name.isdigit() else name


def names_listed(names: Iterable[str]) -> str:
    return listed([as_name(name) for name in names], 10)


def quoted(values: Collection[object], most: int = 5) -> str:
    """`listed`, for names that may hold commas or spaces."""
    return listed([repr(str(value)) for value in values], most)


def suggestion(typed: str, known: Iterable[str]) -> str:
    """` Did you mean 'x'?` where a known name is close to the typed one, else nothing."""
    spelling = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(typed.casefold(), spelling, n=3)
    close = close or [name for name in spelling if typed.casefold() in name.split()][:3]
    return f" Did you mean {' or '.join(repr(spelling[name]) for name in close)}?" if close else ""


def percent(chance: float) -> str:
    """Never 0% or 100%, which no panel can justify."""
    return "<1%" if chance < 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"


def rows_listed(rows: Collection[object]) -> str:
    """`row 7`, or `rows 7, 14 and 9 more`."""
    return f"{'rows' if len(rows) > 1 else 'row'} {listed(rows)}"
