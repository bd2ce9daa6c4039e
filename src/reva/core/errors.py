"""The one error that reva raises."""

from __future__ import annotations

import math
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from reva.core.notes import Note, Part, Setting


class RevaError(ValueError):
    """Bad data or a bad option. Its `note` gives the place, the cause and the way out.

    Where a file can be read in several ways, `readings` holds them.
    """

    readings: tuple[Any, ...] = ()

    def __init__(self, *parts: Part, kind: str = "", rows: Iterable[int] = (), names: Iterable[str] = ()) -> None:
        self.note = Note(kind, *parts, rows=rows, names=names)
        super().__init__(self.note)


def as_float(number: Any) -> float:
    """NaN for a number that no float can hold, such as 10**400, so that it fails every check of range."""
    try:
        return float(number)
    except (OverflowError, ValueError):
        return math.nan


def whole_number(name: str, value: object, least: int, *, of: str | None = None) -> int:
    """An option's value, or its value for one judge or track. The upper limit keeps sums of such within 64 bits."""
    subject = Setting(name), "" if of is None else f" for {of!r}"
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise RevaError(*subject, f" must be a whole number, {least} or more, not {value!r}.", kind="bad-option")
    if int(value) > 10**15:
        raise RevaError(*subject, f" must be at most 1e15, not {value!r}.", kind="bad-option")
    return int(value)
