"""How many tasks each judge takes: a number, None for no limit, or the least and the most."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from reva.arrays import Floats, Ints
from reva.assignment.roll import Roll
from reva.core.errors import RevaError, whole_number
from reva.core.notes import Setting

Load = int | tuple[int | None, int | None] | None


def checked_loads(given: Mapping[Any, Load] | Iterable[Any], judges: Roll) -> tuple[Floats, Floats]:
    """The least and the most for each judge. A mere list of judges sets no limits."""
    if not isinstance(given, Mapping) or not given:
        return np.zeros(len(judges)), np.full(len(judges), np.inf)
    typed = np.array([_bounds(str(judge), load) for judge, load in given.items()])
    loads = typed[judges.listing_order()]
    if (differs := (loads[judges.codes] != typed).any(1)).any():
        name = judges.names[int(judges.codes[np.argmax(differs)])]
        raise RevaError(f"{name!r} is listed twice, with different loads. Keep one.", kind="bad-load", names=[name])
    return loads[:, 0], loads[:, 1]


def round_loads(
    given: Mapping[Any, Load] | Iterable[Any], judges: Roll, exact: bool, before: Ints | None
) -> tuple[Floats, Floats]:
    """The least and the most for each judge in one round. Where loads are totals, she has had so many `before`."""
    least, most = checked_loads(given, judges)
    if not exact and np.isinf(most).any():
        opening = "Say how much to deal: give every judge a load, or give the reviews an item with "
        raise RevaError(opening, Setting("reviews"), ".", kind="no-load")
    return (least, most) if before is None else ((least - before).clip(0), (most - before).clip(0))


def _bounds(judge: str, load: Any) -> tuple[float, float]:
    ends = load if isinstance(load, tuple | list) and len(load) == 2 else (None, load)
    least, most = (
        default if end is None else float(whole_number("load", _whole(end), 0, of=judge))
        for end, default in zip(ends, (0.0, np.inf), strict=True)
    )
    if least > most:
        raise RevaError(f"The least load of {judge!r} is above the most: {load!r}.", kind="bad-load", names=[judge])
    return least, most


def _whole(number: Any) -> Any:
    return int(number) if isinstance(number, float) and number.is_integer() else number
