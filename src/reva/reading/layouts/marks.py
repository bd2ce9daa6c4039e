"""The single marks in a table, and how they become one score for each judge and item."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints, positions_of
from reva.core.names import MISSING, encode
from reva.core.wording import counted, listed
from reva.reading.columns import plain
from reva.reading.layouts.score_layout import GRADES_HINT, Layout
from reva.reading.table import Table


@dataclass(frozen=True)
class Marks:
    """Parallel arrays in the table's order. `row` is each mark's position there; None means 0, 1, 2 and so on.

    Where a row holds one criterion, `criterion` numbers it and `share` is its weight.
    """

    judges: pl.Series
    items: pl.Series
    judge: Ints
    item: Ints
    score: Floats
    row: Ints | None = None
    weight: Floats | None = None
    criterion: Ints | None = None
    share: Floats | None = None

    @property
    def rows(self) -> Ints:
        return np.arange(len(self.score)) if self.row is None else self.row

    def take(self, chosen: Flags | Ints) -> Marks:
        if chosen.dtype == bool and chosen.all():
            return self
        arrays: dict[str, Any] = {
            name: value[chosen] for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        if self.row is None:
            arrays["row"] = positions_of(chosen)
        return replace(self, **arrays)

    def pairs(self) -> Ints:
        """One number for each judge and item."""
        pairs = self.judge.astype(np.int64)
        pairs *= len(self.items)
        pairs += self.item
        return pairs


def gather(
    table: Table, layout: Layout, shares: list[float], grades: dict[str, float], case_sensitive: bool
) -> tuple[Marks, list[str]]:
    """Every filled cell that has a judge and an item. Criteria in columns are averaged by `shares`."""
    notes: list[str] = []
    columns = (table.numbers(name, grades, way_out="" if grades else GRADES_HINT) for name in layout.values)
    headers = dict(zip(table.columns, table.header or table.columns, strict=True))
    headings = pl.Series([headers[name] or name for name in layout.values], dtype=pl.String)
    if (asked := headings.str.extract(r"^(.+) \[.+\]$")).n_unique() == 1 and not asked.has_nulls():
        headings = headings.str.extract(r"^.+ \[(.+)\]$")  # a form's grid repeats its question before each name
    judges = encode(*[table.values(name) for name in layout.judges] or [headings], case_sensitive=case_sensitive)
    items = encode(table.values(layout.item) if layout.item else headings, case_sensitive=case_sensitive)

    if layout.across == "criteria":
        score = _across_criteria(table, list(columns), shares, notes)
        marks = Marks(judges.names, items.names, judges.codes[0], items.codes[0], score)
        if (blank := np.isnan(score)).any():
            notes.append(
                f"Left out {counted(int(blank.sum()), 'row')} with no score ({table.where(blank)}): a blank is not a 0."
            )
            marks = marks.take(~blank)
    else:
        filled = [(rows, values[rows]) for values in columns for rows in [np.flatnonzero(~np.isnan(values))]]
        if layout.across == "judges":
            _check_one_scale(table, layout.values, [values for _, values in filled])
        row, score = map(np.concatenate, zip(*filled, strict=True))
        slot = np.repeat(np.arange(len(filled)), [len(rows) for rows, _ in filled])
        if layout.across == "judges":
            judge = judges.codes[0][slot]
        else:
            judge = np.stack(judges.codes)[slot if layout.across == "reviews" else 0, row]
        item = items.codes[0][row if layout.item else slot]
        marks = Marks(judges.names, items.names, judge, item, score, row).take(np.argsort(row, kind="stable"))

    for role in ("judge", "item"):
        if (unnamed := getattr(marks, role) == MISSING).any():
            where = table.where(marks.rows[unnamed])
            notes.append(f"Left out {counted(int(unnamed.sum()), 'score')} with no {role}'s name ({where}).")
            marks = marks.take(~unnamed)
    return marks, [*judges.notes, *items.notes, *notes]


def _check_one_scale(table: Table, names: tuple[str, ...], columns: list[Floats]) -> None:
    """A grid's column of costs or page counts would otherwise sit on the panel, and outvote it."""
    ranges = {
        name: np.quantile(values, [0, 0.5, 1]) for name, values in zip(names, columns, strict=True) if len(values)
    }
    if len(ranges) < 3:
        return
    lows, _, highs = np.array(list(ranges.values())).T
    low, high = np.median(lows), np.median(highs)
    span = max(high - low, abs(high), 5)  # judges with few scores each use little of the scale
    for name, (least, middle, most) in ranges.items():
        if middle > high + 3 * span:
            raise table.error(
                None,
                f"column {name!r} runs from {least:g} to {most:g}, and the other judges from about {low:g} to "
                f"{high:g}. If it is no judge, remove it; if it is one, put it on the same scale.",
            )


def _across_criteria(table: Table, columns: list[Floats], shares: list[float], notes: list[str]) -> Floats:
    if len(columns) == 1:
        return columns[0]
    values = np.column_stack(columns)
    present = ~np.isnan(values)
    if (partial := present.any(1) & ~present.all(1)).any():
        notes.append(_partial_note(int(partial.sum()), table.where(np.flatnonzero(partial))))
    with np.errstate(invalid="ignore"):
        return np.asarray((np.nan_to_num(values) * shares).sum(1) / (present * shares).sum(1))


def _partial_note(count: int, where: str) -> str:
    return f"A criterion is blank in {counted(count, 'review')} ({where}), scored by averaging the others."


def one_score_each(marks: Marks, table: Table) -> tuple[Marks, list[str]]:
    """Keep the last of any repeats, then average the criteria of each review."""
    notes = []
    repeated = _superseded(marks)
    if repeated is not None:
        earlier = marks.take(repeated)
        examples = dict.fromkeys(
            f"{marks.judges[int(judge)]} on {marks.items[int(item)]}"
            for judge, item in zip(earlier.judge[:3], earlier.item[:3], strict=True)
        )
        notes.append(
            f"A judge scored the same item twice or more, so the last counts and "
            f"{counted(len(earlier.score), 'earlier score')} did not ({table.where(earlier.rows)}), "
            f"such as {listed(examples)}."
        )
        parts = [name for name in table.columns if plain(name) in ("category", "question", "metric")]
        if parts and marks.criterion is None:
            notes[-1] += f" If those are criteria, pass --criterion {parts[0]!r}."
        marks = marks.take(~repeated)
    if marks.criterion is None or marks.share is None:
        return marks, notes

    marks = marks.take(np.lexsort((marks.criterion, marks.pairs())))  # a fixed order, so that sums are repeatable
    assert marks.criterion is not None and marks.share is not None
    _, first, review = np.unique(marks.pairs(), return_index=True, return_inverse=True)
    if (partial := np.bincount(review) < len(np.unique(marks.criterion))).any():
        notes.append(_partial_note(int(partial.sum()), table.where(marks.rows[first[partial]])))
    total = np.bincount(review, marks.share)
    score = np.bincount(review, marks.share * marks.score) / total
    weight = None if marks.weight is None else np.bincount(review, marks.share * marks.weight) / total
    return replace(marks.take(first), score=score, weight=weight, criterion=None, share=None), notes


def _superseded(marks: Marks) -> Flags | None:
    def keys() -> Ints:
        if marks.criterion is None:
            return marks.pairs()
        return marks.pairs() * (int(marks.criterion.max()) + 1) + marks.criterion

    # Sorting in place shows whether there are any, in a fraction of the time and memory that finding them takes.
    ordered = keys()
    ordered.sort()
    repeats = ordered[1:][ordered[1:] == ordered[:-1]]
    del ordered
    if not len(repeats):
        return None
    all_keys = pl.Series(keys())
    involved = all_keys.is_in(pl.Series(repeats).implode()).arg_true()
    superseded = np.zeros(len(all_keys), dtype=bool)
    superseded[involved.to_numpy()] = ~all_keys.gather(involved).is_last_distinct().to_numpy()
    return superseded
