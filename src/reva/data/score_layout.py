"""Work out how a table holds its scores: a row a review, or a grid."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from reva.data import cells
from reva.data.columns import ITEM_WORDS, JUDGE_WORDS, hinting_at, named_for, plain, words
from reva.data.names import MISSING, locate
from reva.data.table import Table
from reva.errors import listed, quoted

_TOTALS = "total totals grandtotal subtotal sum average averages avg mean median count stdev stddev std sd"
TOTAL_WORDS = frozenset(_TOTALS.split())
_BOOKKEEPING = "id no number table booth room round year rank place position date time timestamp version reviews"
_NOT_SCORES = TOTAL_WORDS | {*_BOOKKEEPING.split(), "overall", "final", "variance", "minimum", "maximum", "budget"}
GRADES_HINT = " For letter grades or words, list them from best to worst, as in --grades A,B,C,D."
_LABELS = ("title", "track", "criterion", "weight", "confidence")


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
        values = quoted(self.values, 8 if self.across == "criteria" else 3)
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

    pairs = {} if judge or values else _numbered_pairs(table)
    if not pairs:
        judge = _name_column(table, "judge", judge, taken)
    item = _name_column(table, "item", item, [*taken, judge, *pairs, *pairs.values()])
    if judge is not None and judge == item:
        raise table.error(None, f"column {judge!r} cannot hold both the judges and the items.")
    if pairs:
        return Layout("reviews", tuple(pairs.values()), tuple(pairs), item or table.require("item"), criterion)

    free = [name for name in table.columns if name not in (*taken, judge, item)]
    if judge and item:
        return Layout("criteria", tuple(values or [_score_column(table, free, grades)]), (judge,), item, criterion)
    if values:
        raise table.missing("item" if judge else "judge")
    return replace(_grid(table, judge, item, free, grades, criterion), criterion=criterion)


def spare_numbers(table: Table, names: list[str], grades: dict[str, float]) -> list[str]:
    """The columns that could hold scores: numbers, but not a total, an ID or the like."""
    labels = {name for role in _LABELS for name in named_for(role, names)}
    extremes = [name for name in names if plain(name) in ("min", "max")]
    labels.update(extremes if len(extremes) > 1 else ())  # Max alone may be a judge
    return [name for name in names if name not in labels and not _is_bookkeeping(name) and _holds(table, name, grades)]


def _is_bookkeeping(header: str) -> bool:
    """`Total`, `Average score`, `Table #` or `Team ID`."""
    parts = words(header)
    stem = "".join(part for part in parts if part not in ("score", "rating", "points", "no", "number", "of"))
    return stem in _NOT_SCORES or parts[-1:] == ("id",)


def _holds(table: Table, column: str, grades: dict[str, float]) -> bool:
    if table.is_numeric(column):
        return True
    known = set(map(cells.simplified, grades))
    return bool(known) and any(cells.simplified(cell) in known for cell in table.text(column).drop_nulls().head(20))


def _name_column(table: Table, role: str, given: str | None, taken: list[str | None] | list[str]) -> str | None:
    if found := table.find(role, given, besides=taken):
        # An entry's contact address is no judge: in a grid each occurs once.
        is_contact = given is None and plain(found).startswith("email") and table.frame[found].is_unique().all()
        return None if is_contact and not table.find("score") else found
    free = [name for name in table.columns if name not in taken]
    return table.only(role, [name for name in hinting_at(role, free) if _holds_names(table, name)])


def _holds_names(table: Table, column: str) -> bool:
    is_remark = bool({"comment", "comments", "notes", "feedback"}.intersection(words(column)))
    is_numbered = any(word.isdigit() or len(word) == 1 for word in words(column)[-1:])
    is_filled = 2 * table.frame[column].null_count() < len(table)
    return is_filled and not is_remark and not is_numbered and not table.is_numeric(column)


def _numbered_pairs(table: Table) -> dict[str, str]:
    """`Reviewer 1, Score 1, Reviewer 2, Score 2`: each column of names with its column of scores."""
    slots: dict[str, dict[str, str]] = {"judge": {}, "score": {}}
    for name in table.columns:
        if match := re.fullmatch(r"(\D+)(\d+)(\D*)", plain(name)):
            role = "score" if named_for("score", match.groups()) else "judge"
            if named_for(role, [match[1] + match[3]] if role == "judge" else match.groups()):
                slots[role][match[2]] = name
    if len(slots["judge"]) < 2 or slots["judge"].keys() != slots["score"].keys():
        return {}
    return {name: slots["score"][number] for number, name in slots["judge"].items()}


def _score_column(table: Table, free: list[str], grades: dict[str, float]) -> str:
    if found := table.find("score", besides=set(table.columns) - set(free)):
        return found
    candidates = spare_numbers(table, free, grades)
    candidates = hinting_at("score", candidates) or candidates
    if len(candidates) > 1:
        raise table.error(
            None,
            f"the score could be {quoted(candidates, 12)}. Choose one with --score, "
            f'or combine several with --criteria "{",".join(candidates[:12])}".',
        )
    if not candidates:
        raise table.missing("score")
    return candidates[0]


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

    if not judge and not item:
        row_names = table.text(side).drop_nulls().head(20).to_list()
        rows_are_items = _mostly(values, JUDGE_WORDS) or _mostly(row_names, ITEM_WORDS + " team")
        if rows_are_items == (_mostly(row_names, JUDGE_WORDS) or _mostly(values, ITEM_WORDS + " team")):
            raise table.error(
                None,
                f"this looks like a grid, but nothing says which side is the judges. If the rows ({listed(row_names[:3])}) "
                f"are the items, pass --item {side!r}; if they are the judges, --judge {side!r}.",
            )
        item = side if rows_are_items else None
    skipped = [name for name in free if name not in values and not named_for("title", [name])]
    notes = (f"These columns of the grid were not read as scores: {quoted(skipped, 12)}.",) if skipped else ()
    if item:
        return Layout("judges", tuple(values), item=item, notes=notes)
    return Layout("items", tuple(values), (side,), notes=notes)


def _look_like_grades(table: Table, names: list[str]) -> bool:
    return all(table.text(name).drop_nulls().str.contains("^[A-Fa-f][+-]?$").all() for name in names[-2:])


def _mostly(names: list[str], telling: str) -> bool:
    starts = tuple(telling.split())
    return 2 * sum(plain(name).startswith(starts) for name in names) > len(names)
