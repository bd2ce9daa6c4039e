"""Read a finished ranking: one that reva wrote, a table with ranks or ratings, or a bare list of names."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.errors import RevaError
from reva.core.names import as_text
from reva.core.notes import Note, Setting
from reva.core.standings import Standing
from reva.core.wording import counted, quoted
from reva.reading.columns import named_for, plain
from reva.reading.formats.sources import PARQUET, Content, Source, load
from reva.reading.formats.tables import table_in
from reva.reading.table import Table


def read_ranking(source: Source, *, sheet: str | None = None, encoding: str | None = None, **options: Any) -> Standing:
    """Other keywords are those of `ranking_in`."""
    content = load(source)
    table = table_in(content, sheet=sheet, encoding=encoding)
    if not (any(map(options.get, ("item", "rank", "score"))) or _name_columns(table)):
        table = _as_bare_list(table, content, encoding)
    return ranking_in(table, content.name, **options)


def ranking_in(
    table: Table,
    label: str,
    *,
    item: str | None = None,
    rank: str | None = None,
    score: str | None = None,
    within: str | None = None,
    lower_is_better: bool = False,
) -> Standing:
    """Ranks count before ratings, and ratings before the order of the rows. `lower_is_better` turns bare ratings."""
    if not len(table):
        raise table.error(None, "there is no item. Put one name on each line, best first.")
    rank = table.find("rank", rank) if rank or not score else None
    score = table.find("score", score, besides=[rank]) if score or not rank else _rating_beside(table, rank)
    item = table.column(item) if item else _item_column(table, (rank, score))
    names = as_text(table.values(item))
    if names.has_nulls():
        raise table.error(names.is_null().arg_max(), f"the name in column {item!r} is blank.")

    if rank:
        place, rating = _filled(table, rank), _ratings_if_whole(table, score)
        layout = f"by {rank!r}"
    elif score:
        rating = _filled(table, score)
        place = rating if lower_is_better else -rating
        layout = f"by {score!r} ({'lower' if lower_is_better else 'higher'} is better)"
    else:
        if numeric := [column for column in table.columns if column != item and table.is_numeric(column)]:
            cause = f"is {quoted(numeric)} a rank or a rating? Name one with "
            raise table.error(None, cause, Setting("rank"), " or ", Setting("score"), ".", kind="which-column")
        place, rating, layout = np.arange(len(table), dtype=float), None, "in the order of the rows, best first"
    group = _groups(table, within, place)
    is_first = pl.select(pl.struct(name=names, group=0 if group is None else group).is_first_distinct()).to_series()
    if not is_first.all():
        row = (~is_first).arg_max() or 0
        way_out = "For scores, games or lists, run `reva rank` first; for ranks within groups, give "
        raise table.error(
            row,
            f"{names[row]!r} has a place already, so this is not one finished ranking. ",
            way_out,
            Setting("within"),
            ".",
        )
    if rank and rating is not None:
        lower_is_better, rating = _direction(place, rating, group)
    layout += "" if group is None else f", within {group.name!r}"
    heading = "" if table.header is None else f", under {item!r}"
    summary = f"Read {counted(len(table), 'item')} from {label}{heading}, {layout}."
    is_revas_own = table.source.endswith(", table")  # a workbook whose other sheets are the judges and the notes
    notes = tuple(note for note in table.notes if not (is_revas_own and note.kind == "sheet-chosen"))
    if score and rating is None and table.frame[score].null_count() < len(table):
        said = f"Only the ranks count: {score!r} is not a finite number in every row, or does not follow them."
        notes += (Note("ranks-only", said),)
    return Standing(label, names, place, rating, lower_is_better, group, notes, summary)


def _name_columns(table: Table) -> list[str]:
    if {"rank", "item"}.issubset(table.columns):  # as reva writes it, whatever attributes follow
        return ["item"]
    names = [column for column in table.columns if plain(column) == "name"]
    return named_for("item", [c for c in table.columns if not (names and plain(c) == "title")]) or names


def _as_bare_list(table: Table, content: Content, encoding: str | None) -> Table:
    """Without a header, the first line is a name like the rest, and a comma in a name is part of it."""
    if table.frame.width == 1:
        is_heading = table.header and plain(table.columns[0]) in ("id", "names", "teams", "ranking", "order")
        return table if is_heading else table.headerless()
    has_numbers = any(map(table.is_numeric, table.columns))
    if (
        has_numbers
        or content.is_workbook
        or content.data.startswith(PARQUET)
        or not table.frame.null_count().sum_horizontal().item()
    ):
        return table
    lines = {row: line for row, line in enumerate(content.text(encoding)[0].splitlines(), 1) if line.strip()}
    return replace(table, frame=pl.DataFrame({"item": list(lines.values())}), rows=np.array(list(lines)), notes=())


def _rating_beside(table: Table, rank: str) -> str | None:
    found = named_for("score", [column for column in table.columns if column != rank])
    found = ["rating"] if "rating" in found else found
    return found[0] if len(found) == 1 else None


def _item_column(table: Table, used: tuple[str | None, ...]) -> str:
    free = [column for column in table.columns if column not in used]
    texts = [column for column in free if not table.is_numeric(column)]
    found = table.only("item", _name_columns(table) or (free if len(free) == 1 else texts))
    if found is None:
        raise table.missing("item")
    return found


def _filled(table: Table, column: str) -> Floats:
    values = table.numbers(column)
    if (blank := np.isnan(values)).any():
        raise table.error(int(blank.argmax()), f"{column!r} is blank. Fill it in, or remove the row.")
    return values


def _ratings_if_whole(table: Table, column: str | None) -> Floats | None:
    """Beside ranks, ratings are an extra, and may be blank or infinite."""
    try:
        return _filled(table, column) if column else None
    except RevaError:
        return None


def _groups(table: Table, within: str | None, place: Floats) -> pl.Series | None:
    """reva writes the group before `rank` and `item`, and each group starts at rank 1."""
    if within is not None:
        table.partition(within)  # refuses a blank
        return table.text(table.column(within))
    if table.columns[1:3] != ["rank", "item"]:
        return None
    group = table.text(table.columns[0])
    best = pl.DataFrame({"group": group, "place": place}).group_by("group").min()["place"]
    return group if not group.has_nulls() and (best == 1).all() else None


def _direction(place: Floats, rating: Floats, group: pl.Series | None) -> tuple[bool, Floats | None]:
    """Whether lower ratings go with better ranks. Ratings that follow the ranks neither way are dropped."""
    codes = np.zeros(len(place)) if group is None else group.rank("dense").to_numpy()
    for lower_is_better, cost in ((False, -rating), (True, rating)):
        order = np.lexsort((cost, place, codes))
        if (np.diff(cost[order])[np.diff(codes[order]) == 0] >= -1e-9 * np.abs(cost).max()).all():
            return lower_is_better, rating
    return False, None
