"""The ways in which a table holds ranked lists, each read into the same entries."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.names import MISSING, Encoded, encode, name_keys
from reva.core.wording import counted, quoted
from reva.reading import columns
from reva.reading.layouts.game_rows import row_weights
from reva.reading.layouts.score_columns import counts_rows, spare_numbers
from reva.reading.table import Table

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
    unlisted: str = "unseen"


def from_table(table: Table, given: Mapping[str, str | None], exact_names: bool) -> Entries:
    named = [role for role, column in given.items() if column is not None]
    if has_ranks(table, named) or {"judge", "item"} <= set(named) or (given["rank"] and {"judge", "item"} & set(named)):
        return _from_rows(table, given, exact_names)
    if choices := _choices(table):
        return _from_ballots(table, choices, given["weight"], exact_names)
    if side := given["judge"] or given["item"]:
        return _from_grid(table, table.column(side), side == given["judge"], exact_names)
    rank = table.find("rank", given["rank"])
    texts = [column for column in table.columns if not table.is_numeric(column)]
    if len(texts) == 1 and len(table.columns) > 1 and table.columns != [rank, *texts]:
        return _from_grid(table, texts[0], bool(columns.named_for("judge", texts)), exact_names)
    if rank is None and (table.find("judge") or table.find("item")):
        raise table.missing("rank")
    return _from_columns(table, rank or next(iter(_counters(table) if texts else ()), None), exact_names)


def has_ranks(table: Table, given: Collection[str] = ()) -> bool:
    """Whether the header is that of one row a judge, item and rank. `given` are roles that the user named."""
    return all(role in given or columns.named_for(role, table.columns) for role in ("rank", "judge", "item"))


def _counters(table: Table) -> list[str]:
    return [column for column in table.columns[:1] if counts_rows(table, column)]


def _ranks(table: Table, column: str) -> Floats:
    """Also as `2nd`, `2nd choice`, or `T2` and `=2` for a tie."""
    if table.frame[column].dtype == pl.String:
        bare = table.frame[column].str.replace(r"^\s*(?:[T=#]-?)?(\d+)(?:(?:st|nd|rd|th)\b\D*|=)?$", "$1")
        table = replace(table, frame=table.frame.with_columns(bare))
    return table.numbers(column)


def _places(table: Table, names: Collection[str], exact_names: bool) -> Encoded:
    """Columns of names, where a dash or `N/A` fills an empty place."""
    encoded = encode(*map(table.values, names), case_sensitive=exact_names)
    is_filler = encoded.names.str.contains(r"(?i)^([-\u2013\u2014]+|#?n/a)$")
    if not is_filler.any():
        return encoded
    empty = np.append(is_filler.to_numpy(), True)
    note = f"Read {quoted(encoded.names.filter(is_filler))} as an empty place, not as a name."
    codes = tuple(np.where(empty[column], MISSING, column) for column in encoded.codes)
    return Encoded(encoded.names, codes, (*encoded.notes, note))


def has_columns_of_names(table: Table) -> bool:
    """Whether columns are ballots' choices, or each holds names that it does not repeat and that others share."""
    if _choices(table):
        return True
    lists = _filled_columns(table, columns.named_for("rank", table.columns) + _counters(table))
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
    ranks, notes = _ranks(table, rank), judges.notes + items.notes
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
    encoded = _places(table, lists, exact_names)
    ranks = _ranks(table, rank) if rank else np.arange(len(table), dtype=float)
    if (unranked := np.isnan(ranks) & (np.max(encoded.codes, axis=0) != MISSING)).any():
        raise table.error(int(unranked.argmax()), f"the rank in column {rank!r} is blank.")
    judge, rows = np.divmod(np.arange(len(lists) * len(table)), max(len(table), 1))
    layout = f"one list a column ({quoted(lists)}), best first"
    item = np.concatenate(encoded.codes)
    return Entries(encoded.names, pl.Series(lists), item, judge, ranks[rows], layout, encoded.notes, row=rows)


def _from_grid(table: Table, side: str, rows_are_lists: bool, exact_names: bool) -> Entries:
    others = [column for column in table.columns if column != side]
    ranked = spare_numbers(table, others, {})
    if not ranked or (len(ranked) == 1 and len(others) > 1):
        raise table.missing("rank")
    encoded = encode(table.values(side), case_sensitive=exact_names)
    if (nameless := encoded.codes[0] == MISSING).any():
        raise table.error(int(nameless.argmax()), f"the name in column {side!r} is blank.")
    notes = encoded.notes
    if skipped := [column for column in others if column not in ranked]:
        notes += (f"These columns were not read as ranks: {quoted(skipped, 12)}.",)
    across, rows = np.divmod(np.arange(len(ranked) * len(table)), max(len(table), 1))
    ranks, down = np.concatenate([_ranks(table, column) for column in ranked]), encoded.codes[0][rows]
    if rows_are_lists:
        layout = f"lists from {side!r}, one column of ranks an item ({quoted(ranked)}; lower is better)"
        return Entries(pl.Series(ranked), encoded.names, across, down, ranks, layout, notes, row=rows)
    layout = f"items from {side!r}, one column of ranks a list ({quoted(ranked)}; lower is better)"
    return Entries(encoded.names, pl.Series(ranked), down, across, ranks, layout, notes, row=rows)


def _from_ballots(table: Table, choices: Mapping[str, int], weighted: str | None, exact_names: bool) -> Entries:
    encoded = _places(table, choices, exact_names)
    every = np.arange(len(table))
    weight = row_weights(table, table.find("weight", weighted), every)
    rows, ranks = np.tile(every, len(choices)), np.repeat(list(choices.values()), len(table)).astype(float)
    judges = "row " + pl.Series(table.row_numbers(every)).cast(pl.String)
    layout = f"one list a row, from {quoted(choices)}"
    item = np.concatenate(encoded.codes)
    return Entries(encoded.names, judges, item, rows, ranks, layout, encoded.notes, weight, row=rows, unlisted="last")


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
