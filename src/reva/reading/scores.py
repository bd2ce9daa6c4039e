"""Scores from a frame."""

from __future__ import annotations

import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
import polars as pl

from reva.core import scores as core
from reva.core.errors import RevaError
from reva.core.names import drop_unused, encode
from reva.core.wording import counted, listed
from reva.reading import details
from reva.reading.columns import named_for, plain, words
from reva.reading.criteria import Criteria, Grades, criterion_weights, grade_values
from reva.reading.layouts.mark_weights import with_confidence, with_criteria
from reva.reading.layouts.marks import Marks, gather, one_score_each
from reva.reading.layouts.score_layout import find_layout
from reva.reading.layouts.score_rows import review_rows
from reva.reading.provenance import TableProvenance
from reva.reading.table import Table


class Scores(core.Scores):
    """At most one score for each judge and item, from a frame with a row a review or from a grid.

    `judge`, `item`, `score` and `title` name columns that are not found by their usual names. In a grid, name only
    the side that runs down the rows. `criteria` are averaged in place of one score: a list, or a mapping to weights,
    of columns or of the values in the column `criterion`. `weight` is a column of confidences. `grades` gives words
    or letters their values, as a mapping or as a list from best to worst.
    """

    def __init__(
        self,
        frame: Any,
        *,
        judge: str | None = None,
        item: str | None = None,
        score: str | None = None,
        criteria: Criteria | None = None,
        criterion: str | None = None,
        weight: str | None = None,
        title: str | None = None,
        cluster: str | None = None,
        anonymous: bool = False,
        grades: Grades | None = None,
        lower_is_better: bool = False,
        case_sensitive: bool = False,
    ) -> None:
        table = Table.of(frame)
        if not len(table):
            raise table.error(None, "there are no rows of scores.")
        if anonymous and judge is None:
            slots = pl.int_range(pl.len()).over(table.require("item", item)).alias(judge := "slot")
            table = replace(table, frame=table.frame.with_columns(slots), header=())
        shares, values = criterion_weights(criteria), grade_values(grades, lower_is_better)
        layout = find_layout(
            table,
            judge=judge,
            item=item,
            score=score,
            criteria=list(shares),
            criterion=criterion,
            weight=weight,
            grades=values,
        )
        if score is not None and shares and layout.criterion is None:
            raise RevaError("Give either one score column or several criteria, not both.")
        is_grid = layout.across in ("judges", "items")
        if is_grid and not lower_is_better and all({"rank", "ranking"} & set(words(name)) for name in layout.values):
            raise table.error(None, "these columns seem to hold ranks. Pass --kind lists, or --lower-is-better.")
        table = review_rows(table, layout)
        marks, notes = gather(table, layout, list(shares.values()), values, case_sensitive)
        columns = layout.describe()

        used = (*layout.names, *layout.values, layout.criterion)
        weight_column = table.find("weight", weight, besides=used)
        if layout.criterion is not None and len(marks.score):
            if not shares and score is not None and not table.matching(score):
                shares = {score: 1.0}
            stated, weight_column = (weight_column, None) if weight is None else (None, weight_column)
            marks, shares, more = with_criteria(marks, table, layout.criterion, shares, stated)
            notes += more
            columns += f"; criteria: {listed(shares, 8)}"
        if len(set(shares.values())) > 1:
            columns += f", weighted {listed([f'{share:g}' for share in shares.values()], 8)}"
        if not len(marks.score):
            raise table.error(None, f"no row has a judge, an item and a score ({columns}).")
        if weight_column is not None:
            marks, more = with_confidence(marks, table, weight_column)
            notes += more
            columns += f"; weight: {weight_column!r}"
        elif confidence := named_for("confidence", [name for name in table.columns if name not in used]):
            notes.append(f"Every score counts equally. To weigh them by confidence, pass --weight {confidence[0]!r}.")

        self._by_row, self._anonymous = bool(layout.item), anonymous
        several = layout.values if layout.across == "criteria" and len(layout.values) > 1 else ()
        self._criteria = pl.DataFrame({name: table.numbers(name, values) for name in several}, nan_to_null=True)
        task = table.find("cluster", cluster, besides=used) if layout.criterion is None else None
        self._cluster = None if task is None else encode(table.values(task)).codes[0]
        self._columns, self._used = columns, set(filter(None, used))
        self._title = _title_column(table, title, used) if layout.item else None
        self._table = replace(table, frame=table.frame.drop(self._used - {self._title}))
        self._reading_notes = (*table.notes, *layout.notes, *notes, *_unscored(marks), *_strays(marks, table))
        self._fill(marks, lower_is_better)

    def _fill(self, marks: Marks, lower_is_better: bool) -> None:
        self._marks = marks
        marks, notes = one_score_each(marks, self._table) if self._cluster is None else (marks, [])
        items, (item,) = drop_unused(marks.items, marks.item)
        judges, (judge,) = drop_unused(marks.judges, marks.judge)
        spare = [name for name in self._table.columns if name not in self._used]
        super().__init__(
            items,
            judges,
            item,
            judge,
            marks.score,
            weight=marks.weight,
            lower_is_better=lower_is_better,
            attributes=details.attributes(self._table, spare, item, marks.row, self._title) if self._by_row else None,
            comments=details.comments(self._table, spare, marks.row),
            criteria=self._criteria[marks.rows] if self._criteria.width else None,
            cluster=None if self._cluster is None else self._cluster[marks.rows],
            anonymous=self._anonymous,
            notes=(*self._reading_notes, *notes),
            provenance=TableProvenance(self._table, self._columns),
            positions=marks.row,
        )

    def split(self, column: str) -> dict[str, Self]:
        """A judge who scored an item in two groups made no repeat, so each group is read again from the marks."""
        if any(plain(name) == plain(column) for name in self._used) and not self._table.matching(column):
            raise self._table.error(None, f"{column!r} was read as names or scores, so it cannot also name groups.")
        parts = {}
        for name, chosen in self.provenance.partition(column, self._marks.rows).items():
            parts[name] = copy.copy(self)
            parts[name]._fill(self._marks.take(chosen), self.lower_is_better)
        return parts


def _title_column(table: Table, given: str | None, used: tuple[str | None, ...]) -> str | None:
    if given is not None:
        return table.column(given)
    return next(iter(named_for("title", [name for name in table.columns if name not in used])), None)


def _unscored(marks: Marks) -> list[str]:
    scored = np.zeros(len(marks.items), dtype=bool)
    scored[marks.item] = True
    if scored.all():
        return []
    names = marks.items.filter(~scored)
    return [f"Not ranked, for lack of any score: {counted(len(names), 'item')} ({listed(names, 10)})."]


def _strays(marks: Marks, table: Table) -> list[str]:
    """A 44 on a five-point scale is a slip of the finger, and would decide the ranking."""
    sample = np.sort(marks.score[:: len(marks.score) // 100_000 + 1])
    trim = len(sample) // 20 + 1
    if len(sample) < 10 or (low := sample[trim]) == (high := sample[-1 - trim]):
        return []
    stray = (marks.score > high + 3 * (high - low)) | (marks.score < low - 3 * (high - low))
    if not stray.any():
        return []
    values = listed([f"{value:g}" for value in np.unique(marks.score[stray])], 3)
    return [
        f"Check {table.where(marks.rows[stray])} for a typing slip: {values} is far from the other scores, "
        f"which mostly run from {low:g} to {high:g}. It was used as written."
    ]
