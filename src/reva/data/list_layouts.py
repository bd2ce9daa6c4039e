"""The ways in which a table or a Python sequence holds ranked lists, each read into the same entries."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.data import columns
from reva.data.game_rows import row_weights
from reva.data.names import MISSING, as_text, encode, name_keys
from reva.data.table import Table
from reva.errors import RevaError, counted, quoted

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_REMARKS = ("note", "notes", "remark", "remarks", "comment", "comments")
_CHOICE = re.compile(
    r"(?:choice|rank|place|preference|pick)(\d+)|(\d+)(?:st|nd|rd|th)(?:choice|place|preference|pick)?"
)


@dataclass(frozen=True)
class Entries:
    """One entry an item in a list. A lower `rank` is better; NaN or MISSING marks an empty place."""

    items: pl.Series
    judges: pl.Series
    item: Ints
    judge: Ints
    rank: Floats
    layout: str
    notes: tuple[str, ...] = ()
    weight: Floats | None = None  # One a list.
    rating: Floats | None = None  # Higher is better.
    row: Ints | None = None  # Positions in the table.


def from_table(table: Table, given: Mapping[str, str | None], exact_names: bool) -> Entries:
    if given["judge"] or given["item"] or has_ranks(table):
        return _from_rows(table, given, exact_names)
    if choices := _choices(table):
        return _from_ballots(table, choices, given["weight"], exact_names)
    rank = table.find("rank", given["rank"])
    texts = [column for column in table.columns if not table.is_numeric(column)]
    if len(texts) == 1 and len(table.columns) > 1 and table.columns != [rank, *texts]:
        return _from_grid(table, texts[0], exact_names)
    if rank is None and (table.find("judge") or table.find("item")):
        raise table.missing("rank")
    return _from_columns(table, rank, exact_names)


def has_ranks(table: Table) -> bool:
    """Whether the header is that of one row a judge, item and rank."""
    return all(columns.named_for(role, table.columns) for role in ("rank", "judge", "item"))


def has_columns_of_names(table: Table) -> bool:
    """Whether columns are ballots' choices, or each holds names that it does not repeat and that others share."""
    if _choices(table):
        return True
    lists = _filled_columns(table, columns.named_for("rank", table.columns))
    if len(lists) < 2 or columns.named_for("score", lists) or any(map(table.is_numeric, lists)):
        return False
    names = [name_keys(table.text(column).drop_nulls()) for column in lists]
    if any(part.n_unique() < 0.8 * len(part) for part in names):
        return False
    # A column that shares no name with the rest labels the rows, as in a grid of grades.
    every = pl.concat([part.unique() for part in names])
    common = every.filter(every.is_duplicated()).implode()
    return len(every) > every.n_unique() and bool(names[0].is_in(common).any())


def _filled_columns(table: Table, besides: Collection[str | None]) -> list[str]:
    filled = (column for column in table.columns if table.frame[column].null_count() < len(table))
    return [column for column in filled if column not in besides and columns.plain(column) not in _REMARKS]


def _from_rows(table: Table, given: Mapping[str, str | None], exact_names: bool) -> Entries:
    rank = table.require("rank", given["rank"])
    judge = table.require("judge", given["judge"], besides=[rank, given["item"]])
    item = table.require("item", given["item"], besides=[rank, judge])
    judges, items = (encode(table.values(column), case_sensitive=exact_names) for column in (judge, item))
    ranks, notes = table.numbers(rank), judges.notes + items.notes
    unusable = np.isnan(ranks) | (judges.codes[0] == MISSING) | (items.codes[0] == MISSING)
    if unusable.any():
        skipped = counted(int(unusable.sum()), "row")
        notes += (f"Skipped {skipped} with a blank rank or a missing name ({table.where(unusable)}).",)
    layout, weight = f"lists from {judge!r}, items from {item!r}, ranks from {rank!r} (lower is better)", None
    if (weighted := table.find("weight", given["weight"])) and not unusable.all():
        used, weight = np.flatnonzero(~unusable), np.zeros(len(judges.names))
        of_rows, owner = row_weights(table, weighted, used)[used], judges.codes[0][used]
        weight[owner] = of_rows
        if (differs := weight[owner] != of_rows).any():
            raise table.error(int(used[differs.argmax()]), f"{weighted!r} must be the same in every row of one list.")
        layout += f", each list counted {weighted!r} times"
    rows = np.arange(len(table))
    return Entries(items.names, judges.names, items.codes[0], judges.codes[0], ranks, layout, notes, weight, row=rows)


def _from_columns(table: Table, rank: str | None, exact_names: bool) -> Entries:
    lists = _filled_columns(table, [rank])
    if not lists:
        raise table.error(None, "there is no column of names.")
    encoded = encode(*map(table.values, lists), case_sensitive=exact_names)
    ranks = table.numbers(rank) if rank else np.arange(len(table), dtype=float)
    if (unranked := np.isnan(ranks) & (np.max(encoded.codes, axis=0) != MISSING)).any():
        raise table.error(int(unranked.argmax()), f"the rank in column {rank!r} is blank.")
    judge, rows = np.divmod(np.arange(len(lists) * len(table)), max(len(table), 1))
    layout = f"one list a column ({quoted(lists)}), best first"
    item = np.concatenate(encoded.codes)
    return Entries(encoded.names, pl.Series(lists), item, judge, ranks[rows], layout, encoded.notes, row=rows)


def _from_grid(table: Table, item: str, exact_names: bool) -> Entries:
    lists = [column for column in table.columns if column != item]
    encoded = encode(table.values(item), case_sensitive=exact_names)
    if (nameless := encoded.codes[0] == MISSING).any():
        raise table.error(int(nameless.argmax()), f"the name in column {item!r} is blank.")
    judge, rows = np.divmod(np.arange(len(lists) * len(table)), max(len(table), 1))
    ranks = np.concatenate([table.numbers(column) for column in lists])
    layout = f"items from {item!r}, one column of ranks a list ({quoted(lists)}; lower is better)"
    return Entries(
        encoded.names, pl.Series(lists), encoded.codes[0][rows], judge, ranks, layout, encoded.notes, row=rows
    )


def _from_ballots(table: Table, choices: Mapping[str, int], weighted: str | None, exact_names: bool) -> Entries:
    encoded = encode(*map(table.values, choices), case_sensitive=exact_names)
    every = np.arange(len(table))
    weight = row_weights(table, table.find("weight", weighted), every)
    rows, ranks = np.tile(every, len(choices)), np.repeat(list(choices.values()), len(table)).astype(float)
    judges = "row " + pl.Series(table.row_numbers(every)).cast(pl.String)
    layout = f"one list a row, from {quoted(choices)}"
    return Entries(
        encoded.names, judges, np.concatenate(encoded.codes), rows, ranks, layout, encoded.notes, weight, row=rows
    )


def _choices(table: Table) -> dict[str, int]:
    """The place that each column such as `1st choice` stands for, if they hold names and there are several."""
    places = {}
    for column in table.columns:
        name = columns.plain(column)
        for place, ordinal in enumerate(_ORDINALS, 1):
            name = name.replace(ordinal, f"{place}th")
        if (match := _CHOICE.fullmatch(name)) and not table.is_numeric(column):
            places[column] = int(match[1] or match[2])
    return places if len(places) > 1 else {}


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
        table = one.table
        ratings = np.full(len(table), np.nan)
        if "rating" in table.columns:
            ratings = table["rating"].cast(pl.Float64).to_numpy() * (-1 if one.info.get("lower_is_better") else 1)
        return table["item"].cast(pl.String), table["rank"].cast(pl.Float64).to_numpy(), ratings
    if isinstance(one, str | bytes | Set) or not isinstance(one, Iterable):
        raise RevaError(f"{label!r} must be a sequence of names, best first, or a Ranking, not {one!r:.60}.")
    if isinstance(one, Mapping):
        ratings = Table.of({label: list(one.values())}).numbers(label)
        return _names(one), -ratings, ratings
    places = [place if isinstance(place, Set | list | tuple) else (place,) for place in one]
    ranks = np.repeat(np.arange(len(places), dtype=float), [len(place) for place in places])
    return _names(name for place in places for name in place), ranks, np.full(len(ranks), np.nan)


def _names(names: Iterable[Any]) -> pl.Series:
    texts = [name if name is None or type(name) is str else _name(name) for name in names]
    return pl.Series(texts, dtype=pl.String)


def _name(name: Any) -> str | None:
    return as_text(pl.Series([name]))[0] if isinstance(name, float) else str(name)
