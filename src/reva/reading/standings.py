"""A finished ranking from Python's own values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
import polars as pl

from reva.core.errors import RevaError
from reva.core.standings import Standing
from reva.core.wording import quoted
from reva.reading.layouts.list_sequences import from_sequences, plain_series


def standing_of(given: Any, label: str) -> Standing:
    """From a Ranking, a sequence of names (a set is a tie), or a mapping of name to rating."""
    if hasattr(given, "table") and hasattr(given, "order"):
        table = given.table
        rating = table["rating"].to_numpy() if "rating" in table and not table["rating"].has_nulls() else None
        group = table[given.within] if given.within else None
        place = table["rank"].cast(float).to_numpy()
        return Standing(label, table["item"], place, rating, bool(given.info.get("lower_is_better")), group)
    given = plain_series(given, label)
    if isinstance(given, Set | bytes) or not isinstance(given, Iterable):
        raise RevaError(
            f"Cannot take this {type(given).__name__} as {label}. Give a Ranking, a list of names with the best "
            "first, a mapping of name to rating, a table or a path."
        )
    given = given if isinstance(given, Mapping | list) else list(given)
    if not given:
        raise RevaError(f"There is no item in {label}.")
    if isinstance(given, list) and set(map(type, given)) == {str}:
        return Standing(label, pl.Series(given), np.arange(len(given), dtype=float))
    entries = from_sequences({label: given}, exact_names=True)
    items = entries.items.gather(entries.item)
    if np.isnan(entries.rank).any():
        raise RevaError(f"There is no rating for {quoted(items.filter(np.isnan(entries.rank)))} in {label}.")
    return Standing(label, items, entries.rank, entries.rating if isinstance(given, Mapping) else None)
