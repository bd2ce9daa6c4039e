"""How far apart two rankings are. `measures.py` has the same for arrays."""

from __future__ import annotations

import os
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np

from reva.arrays import Floats
from reva.core.errors import RevaError, whole_number
from reva.core.notes import Setting
from reva.core.standings import Lineup, Standing
from reva.core.wording import quoted
from reva.reading.rankings import ranking_in, read_ranking
from reva.reading.standings import standing_of
from reva.reading.table import Table
from reva.studies.measures import MEASURES, TOP_MEASURES, find_measure, measured


def distance(a: Any, b: Any, measure: str = "kendall", *, top: int | None = None) -> float:
    """How far apart two rankings are: each a Ranking, a list of names, a mapping to ratings, a table or a path.

    `kendall` is the share of pairs in opposite order, and `tau` the matching correlation. `weighted-kendall` weighs
    each pair by its gap in the ratings of `b`. `footrule` sums the places moved, and `weighted-footrule` makes a move
    near the top count for more. With `top`, `tau` and `weighted-footrule` compare the first places alone, which may
    hold different items. A ranking made `within` groups is compared within them.
    """
    return distances(a, b, [measure], top=top).popitem()[1]


def distances(a: Any, b: Any, measures: Iterable[str] | None = None, *, top: int | None = None) -> dict[str, float]:
    """Several measures at once; by default, all that apply."""
    top = None if top is None else whole_number("top", top, least=1)
    wanted = [find_measure(measure, top) for measure in measures or ()]
    first, second = standing(a, "the first ranking"), standing(b, "the second ranking")
    if not wanted:
        usual = MEASURES if top is None else TOP_MEASURES
        wanted = [measure for measure in usual if measure != "weighted-kendall" or _has_gaps(second)]
    lineup = Lineup.of([first, second], by_name=False)
    places = lineup.spread(0, first.place), lineup.spread(1, second.place)
    if top is None:
        _require_same_items(lineup, places, first.label, second.label)
    elif any(np.isnan(side[part]).all() for side in places for part in lineup.parts):
        raise RevaError(f"The groups of {first.label} and {second.label} differ, so they cannot be compared.")

    found: dict[str, float] = {}
    for is_weighted, names in groupby(wanted, lambda measure: measure == "weighted-kendall"):
        other = lineup.spread(1, -_gaps(second)) if is_weighted else places[1]
        found |= measured(((places[0][part], other[part]) for part in lineup.parts), names, top=top)
    return found


def standing(given: Any, label: str) -> Standing:
    """Anything that can be compared, in one form."""
    if isinstance(given, str | os.PathLike):
        return read_ranking(given)
    if hasattr(given, "columns"):
        return ranking_in(Table.of(given), label)
    return given if isinstance(given, Standing) else standing_of(given, label)


def _has_gaps(second: Standing) -> bool:
    return second.rating is not None and bool(np.isfinite(second.rating).all())


def _gaps(second: Standing) -> Floats:
    if second.merit is None or not _has_gaps(second):
        raise RevaError(
            f"weighted-kendall weighs each pair by its gap in ratings, so {second.label} needs a finite rating for "
            "every item, in the order of its ranks. Put a ranking with ratings second, or use kendall."
        )
    return second.merit


def _require_same_items(lineup: Lineup, places: tuple[Floats, Floats], *labels: str) -> None:
    names = lineup.items if lineup.group is None else lineup.group + ": " + lineup.items
    alone = [
        f"{quoted(names.filter(np.isnan(other)))} only in {label}"
        for label, other in zip(labels, reversed(places), strict=True)
        if np.isnan(other).any()
    ]
    if alone:
        raise RevaError(
            f"The rankings hold different items: {'; '.join(alone)}. To compare only their first places, give ",
            Setting("top"),
            f" with {' or '.join(TOP_MEASURES)}.",
            kind="different-items",
        )
