"""Ranked lists from Python's own values: sequences, sets as ties, mappings to ratings, and Rankings."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.errors import RevaError
from reva.core.names import MISSING, encode
from reva.reading.frames import cell_text
from reva.reading.layouts.entries import Entries
from reva.reading.table import Table


def from_sequences(lists: Iterable[Any] | Mapping[str, Any], exact_names: bool) -> Entries:
    if isinstance(lists, str) or not isinstance(lists, Iterable):
        raise RevaError("Lists.of takes several lists, as in Lists.of([['x', 'y'], ['y', 'x']]).")
    named = dict(lists) if isinstance(lists, Mapping) else {f"list {n}": one for n, one in enumerate(lists, 1)}
    if not named:
        raise RevaError("There is no list to merge.")
    names, ranks, ratings = zip(*(_one_list(str(label), one) for label, one in named.items()), strict=True)
    encoded = encode(pl.concat(names), case_sensitive=exact_names)
    judges, (item,) = pl.Series([str(label) for label in named]), encoded.codes
    judge = np.repeat(np.arange(len(names)), [len(part) for part in names])
    if (blank := item == MISSING).any():
        raise RevaError(f"There is a missing name in {judges[int(judge[blank.argmax()])]}.")
    rank, rating = np.concatenate(ranks), np.concatenate(ratings)
    return Entries(encoded.names, judges, item, judge, rank, "best first", encoded.notes, rating=rating)


def _one_list(label: str, one: Any) -> tuple[pl.Series, Floats, Floats]:
    """Names, ranks and ratings (NaN where there are none) of a Ranking, a mapping to ratings, or a sequence."""
    if hasattr(one, "table") and hasattr(one, "order"):
        if one.within:
            raise RevaError(f"The ranks of {label} restart in each {one.within!r}, so it is not one list.")
        table = one.table
        ratings = np.full(len(table), np.nan)
        if "rating" in table.columns:
            ratings = table["rating"].cast(pl.Float64).to_numpy() * (-1 if one.info.get("lower_is_better") else 1)
        return table["item"].cast(pl.String), table["rank"].cast(pl.Float64).to_numpy(), ratings
    if isinstance(one, str | bytes | Set) or not isinstance(one, Iterable) or hasattr(one, "columns"):
        shown = "a frame" if hasattr(one, "columns") else f"{one!r:.60}"
        raise RevaError(f"{label!r} must be a sequence of names, best first, or a Ranking, not {shown}.")
    one = plain_series(one, label)
    one = one if isinstance(one, Mapping) else list(one)
    if isinstance(one, list) and all(map(_is_rated_pair, one)) and one:
        raise RevaError(f"{label!r} holds pairs of a name and a number. Pass dict(pairs), or the names alone.")
    if isinstance(one, Mapping):
        ratings = Table.of({label: list(one.values())}).numbers(label)
        return _names(one), -ratings, ratings
    places = [place if isinstance(place, Set | list | tuple) else (place,) for place in one]
    ranks = np.repeat(np.arange(len(places), dtype=float), [len(place) for place in places])
    return _names(name for place in places for name in place), ranks, np.full(len(ranks), np.nan)


def plain_series(given: Any, label: str) -> Any:
    """A pandas Series as a mapping if it holds ratings, or as a list if it holds names. Anything else as it is."""
    if not (hasattr(given, "index") and hasattr(given, "to_dict") and getattr(given, "ndim", 0) == 1):
        return given
    if given.index.has_duplicates and given.dtype.kind in "fiu":
        raise RevaError(f"A name is in {label} twice. Give each item one place.")
    is_rated = given.dtype.kind == "f" or (given.dtype.kind in "iu" and given.index.dtype.kind not in "iu")
    return given.to_dict() if is_rated else given.tolist()


def _is_rated_pair(place: Any) -> bool:
    return isinstance(place, tuple) and len(place) == 2 and isinstance(place[0], str) and isinstance(place[1], float)


def _names(names: Iterable[Any]) -> pl.Series:
    return pl.Series([name if type(name) is str else cell_text(name) for name in names], dtype=pl.String)
