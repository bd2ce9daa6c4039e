"""Work out how a table holds its scores: a row a review, or a grid."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from reva.core.errors import RevaError
from reva.core.names import MISSING, locate
from reva.core.wording import listed, quoted
from reva.reading.columns import ITEM_WORDS, JUDGE_WORDS, hinting_at, named_for, plain
from reva.reading.layouts.score_columns import plain_columns, spare_numbers
from reva.reading.layouts.score_names import SAMPLE, holds_names, is_remark, name_column, numbered_pairs
from reva.reading.table import Table

GRADES_HINT = " For letter grades or words, list them from best to worst, as in --grades A,B,C,D."


@dataclass(frozen=True)
class Layout:
    """`values` are the columns of numbers, and `across` says what tells one from the next.

    With "reviews", each has its own column of judges' names in `judges`.
    """

    across: Literal["criteria", "judges", "items", "reviews"]
    values: tuple[str, ...]
    judges: tuple[str, ...] = ()
    item: str | None = None
    criterion: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.judges, *filter(None, [self.item]))

    def describe(self) -> str:
        values = quoted(self.values, 12)
        if self.across == "judges":
            return f"a grid with items in {self.item!r} and a column a judge: {values}"
        if self.across == "items":
            return f"a grid with judges in {self.judges[0]!r} and a column an item: {values}"
        return f"judge: {quoted(self.judges)}; item: {self.item!r}; score: {values}"


def find_layout(
    table: Table,
    *,
    judge: str | None,
    item: str | None,
    score: str | None,
    criteria: list[str],
    criterion: str | None,
    weight: str | None,
    grades: dict[str, float],
) -> Layout:
    """`score` and `criteria` may name columns or, where a column says which criterion a row is, its values."""
    named = [table.column(name) for name in (judge, item, weight) if name is not None]
    wanted = criteria or ([] if score is None else [score])
    found = table.find("criterion", criterion, besides=named)
    if criterion is None and found and criteria and all(map(table.matching, criteria)):
        are_its_values = (locate(pl.Series(criteria), table.text(found).drop_nulls().unique()) != MISSING).all()
        found = found if are_its_values else None
    criterion = found
    if criterion is None and wanted:
        values = [table.column(name) for name in wanted]
    else:
        values = [table.column(score)] if score is not None and table.matching(score) else []
    taken = [*named, *values, *filter(None, [criterion])]

    is_told = judge is not None or item is not None
    pairs = {} if judge or values else numbered_pairs(table)
    if not pairs:
        judge = name_column(table, "judge", judge, taken)
    item = name_column(table, "item", item, [*taken, judge, *pairs, *pairs.values()])
    if judge is not None and judge == item:
        raise table.error(None, f"column {judge!r} cannot hold both the judges and the items.")
    if pairs:
        return Layout("reviews", tuple(pairs.values()), tuple(pairs), item or table.require("item"), criterion)

    free = [name for name in table.columns if name not in (*taken, judge, item)]
    if judge and item:
        return Layout("criteria", tuple(values or [_score_column(table, free, grades)]), (judge,), item, criterion)
    if values:
        raise table.missing("item" if judge else "judge")
    if not is_told:
        _check_grid_is_plain(table, judge, item, free, criterion)
    return replace(_grid(table, judge, item, free, grades, criterion), criterion=criterion)


def _score_column(table: Table, free: list[str], grades: dict[str, float]) -> str:
    if found := table.find("score", besides=set(table.columns) - set(free)):
        if _is_all_zero(table, found) and (parts := spare_numbers(table, [n for n in free if n != found], grades)):
            raise table.error(
                None,
                f"{found!r} is 0 in every row, as a formula that was never worked out would be. "
                f'Choose the score with --score, or combine criteria with --criteria "{",".join(parts[:12])}".',
            )
        return found
    numbers = spare_numbers(table, free, grades)
    overall = [name for name in free if "overall" in name.casefold()]
    in_words = [name for name in plain_columns(free) if name not in numbers and _look_like_grades(table, [name])]
    candidates = [name for name in overall if name in numbers] or numbers + in_words
    candidates = candidates or [name for name in overall if not is_remark(name)]
    if len(candidates) > 1:
        raise table.error(
            None,
            f"the score could be {quoted(candidates, 12)}. Choose one with --score, "
            f'or combine several with --criteria "{",".join(candidates[:12])}".',
        )
    if not candidates:
        raise table.missing("score")
    return candidates[0]


def _is_all_zero(table: Table, column: str) -> bool:
    first = table.values(column).head(1).cast(pl.String).str.contains(r"^0(\.0*)?\s*(/.*)?$").all(ignore_nulls=False)
    return bool(first) and table.frame[column].n_unique() == 1


def _check_grid_is_plain(
    table: Table, judge: str | None, item: str | None, free: list[str], criterion: str | None
) -> None:
    """With no flag to go by, refuse a grid that could be read the other way round, or as a row a review."""
    if not (side := judge or item):
        return
    sample = table.head(SAMPLE)
    names = sample.text(side).drop_nulls()
    opposite = ITEM_WORDS + " team" if judge else JUDGE_WORDS
    if hinting_at("item" if judge else "judge", [side]) or _mostly(names.head(20).to_list(), opposite):
        raise _which_way(table, side)
    if criterion is None and not names.is_unique().all():
        asked = hinting_at("item", free) if judge else []
        for other in plain_columns(free):
            if holds_names(table, other) or asked == [other]:
                pairs = pl.DataFrame({"side": sample.text(side), "other": sample.text(other)}).drop_nulls()
                if pairs.n_unique() > names.n_unique():
                    raise table.missing("item" if judge else "judge")


def _which_way(table: Table, side: str) -> RevaError:
    rows = listed(table.text(side).drop_nulls().head(3))
    return table.error(
        None,
        f"this looks like a grid, but nothing says which side is the judges. If the rows ({rows}) "
        f"are the items, pass --item {side!r}; if they are the judges, --judge {side!r}.",
    )


def _grid(
    table: Table, judge: str | None, item: str | None, free: list[str], grades: dict[str, float], criterion: str | None
) -> Layout:
    if not judge and {"rank", "item", "rating", "count"}.issubset(table.columns):
        raise table.error(
            None, "this is a finished ranking, with no judges. `reva compare` takes two or more of those."
        )
    side = judge or item or table.columns[0]
    free = [name for name in free if name != side]
    summaries = named_for("score", free)
    values = spare_numbers(table, [name for name in free if name not in summaries], grades)
    # A grid names each row once. Where most names repeat, a row is a review and a column was not recognised.
    labels = table.text(side).drop_nulls()
    is_long = criterion is None and labels.n_unique() < 0.6 * len(labels)
    if len(values) < 2 or is_long:
        if not summaries and len(free) > 1 and _look_like_grades(table, free):
            table.numbers(free[-1], way_out=GRADES_HINT)
        raise table.missing("item" if judge else "judge")

    if [plain(name) for name in summaries] == ["mark"] and free.index(summaries[0]) < free.index(values[-1]):
        values = [name for name in free if name in (*values, *summaries)]  # among the judges, Mark is one
    typed = dict(zip(table.columns, table.header or table.columns, strict=True))
    if len(twice := [name for name, uses in Counter(typed[name] for name in values).items() if uses > 1]) > 1:
        raise table.error(
            None,
            f"{quoted(twice)} each head several columns, as under a header of two rows. Give every column one name of "
            "its own, or write a row a review, with a column for the judge and one for each criterion.",
        )
    if not judge and not item:
        row_names = table.text(side).drop_nulls().head(20).to_list()
        rows_are_items = _mostly(values, JUDGE_WORDS) or _mostly(row_names, ITEM_WORDS + " team")
        if rows_are_items == (_mostly(row_names, JUDGE_WORDS) or _mostly(values, ITEM_WORDS + " team")):
            raise _which_way(table, side)
        item = side if rows_are_items else None
    skipped = [name for name in free if name not in values and not named_for("title", [name])]
    notes = (f"These columns of the grid were not read as scores: {quoted(skipped, 12)}.",) if skipped else ()
    if item:
        return Layout("judges", tuple(values), item=item, notes=notes)
    return Layout("items", tuple(values), (side,), notes=notes)


def _look_like_grades(table: Table, names: list[str]) -> bool:
    columns = [table.head(SAMPLE).frame[name].drop_nulls() for name in names[-2:]]
    return all(c.dtype == pl.String and len(c) and c.str.contains(r"^\s*[A-Fa-f][+-]?\s*$").all() for c in columns)


def _mostly(names: list[str], telling: str) -> bool:
    starts = tuple(telling.split())
    return 2 * sum(plain(name).startswith(starts) for name in names) > len(names)
