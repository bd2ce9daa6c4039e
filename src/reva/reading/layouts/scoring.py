"""From a table's marks to Scores: on one scale, weighed, and with one score for each review."""

from __future__ import annotations

import copy
from dataclasses import replace
from typing import Self

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core import scores as core
from reva.core.names import MISSING, drop_unused
from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed
from reva.numerics.grouping import turns
from reva.reading import details, doubts
from reva.reading.choices import DoubtError
from reva.reading.columns import named_for
from reva.reading.layouts.direction import states_lower_is_better
from reva.reading.layouts.layout import Options
from reva.reading.layouts.marks import Marks, Sheet, superseded
from reva.reading.layouts.weights import unweighted_note, weight_column
from reva.reading.provenance import TableProvenance
from reva.reading.table import Table


def scores_of(marks: Marks, sheet: Sheet, options: Options) -> MarkedScores:
    table = sheet.table
    for role in ("judge", "item"):
        if (codes := getattr(marks, role)) is not None and (unnamed := codes == MISSING).any():
            said = f"Left out {counted(int(unnamed.sum()), 'score')} with no {role}'s name"
            table = table.noting(
                table.note("unnamed", marks.rows(unnamed), f"{said} ({table.where(marks.rows(unnamed))}).")
            )
            marks = marks.take(~unnamed)
    if not len(marks.score):
        raise table.error(None, f"no row has a judge, an item and a score ({sheet.described}).", kind="no-rows")
    is_settled = "lower_is_better" in options or "grades" in options
    if not is_settled and states_lower_is_better(table, sheet.marked, marks.score):
        options = {**options, "lower_is_better": True}
    marks, table = _on_one_scale(marks, replace(sheet, table=table), options)
    marks, sheet = _weighed(marks, replace(sheet, table=table), options)
    table = sheet.table.noting(*_unscored(marks), *doubts.slips(table, marks.score, marks.rows))
    return MarkedScores(marks, replace(sheet, table=table), options)


class MarkedScores(core.Scores):
    """Scores that keep their marks, so that each group of `split` can be read again."""

    def __init__(self, marks: Marks, sheet: Sheet, options: Options) -> None:
        table = sheet.table
        used = set(sheet.used)
        self._spare = [name for name in table.visible if name not in used]
        self._title = table.column(options["title"]) if "title" in options else None
        self._title = self._title or next(iter(named_for("title", self._spare)), None)
        # The marks are held as numbers now, so their cells can go.
        groups = [name for role in ("round", "cluster") for name in named_for(role, sheet.used[:2])]
        frame = table.frame.drop(used - {self._title, table.origin, *groups})
        self._sheet, self._options = replace(sheet, table=replace(table, frame=frame, header=())), options
        self._fill(marks)

    def _fill(self, marks: Marks) -> None:
        self._marks, table = marks, self._sheet.table
        is_anonymous = marks.judge is None
        marks, notes = (marks, []) if is_anonymous else _without_repeats(marks, table, self._options)
        slots = turns(marks.item).astype(np.int32) if marks.judge is None else marks.judge
        judges = "review " + pl.int_range(1, slots.max() + 2, eager=True).cast(str) if is_anonymous else marks.judges
        items, (item,) = drop_unused(marks.items, marks.item)
        judges, (judge,) = drop_unused(judges, slots)
        facts = [name for name in self._spare if marks.parts is None or name not in marks.parts]
        about_items = self._sheet.rows_are_items
        super().__init__(
            items,
            judges,
            item,
            judge,
            marks.score,
            weight=marks.weight,
            cluster=marks.cluster,
            lower_is_better=bool(self._options.get("lower_is_better")),
            anonymous=is_anonymous,
            criteria=marks.parts,
            comments=details.comments(table, self._spare, marks.row) if self._sheet.judge_columns is None else None,
            attributes=details.attributes(table, facts, item, marks.row, self._title) if about_items else None,
            notes=(*table.notes, *notes),
            provenance=TableProvenance(table, self._sheet.described),
            positions=marks.row,
        )
        self.aliases = details.aliases(table, self._spare, item, judge, marks.row)

    def split(self, column: str) -> dict[str, Self]:
        """A judge who scored an item in two groups made no repeat."""
        table = self._sheet.table
        if column.casefold() in map(str.casefold, self._sheet.used) and not table.matching(column):
            raise table.error(None, f"{column!r} was read as names or scores, so it cannot also name groups.")
        parts, rows = {}, self._marks.rows(np.arange(len(self._marks.score)))
        for name, chosen in self.provenance.partition(column, rows).items():
            parts[name] = copy.copy(self)
            parts[name]._spare = [other for other in self._spare if other not in table.matching(column)]
            parts[name]._fill(self._marks.take(chosen))
        return parts


def _on_one_scale(marks: Marks, sheet: Sheet, options: Options) -> tuple[Marks, Table]:
    table, is_grid = sheet.table, sheet.judge_columns is not None or not sheet.rows_are_items
    if is_questioned := "as_written" not in options:
        doubts.check_codes(table, marks.score, marks.rows)
    if marks.judge is None:
        if is_questioned and is_grid:
            doubts.check_zeros(table, marks.score, 0, is_grid)
        return marks, table
    if is_questioned:
        doubts.check_zeros(table, marks.score, len(marks.items) * len(marks.judges), is_grid)
        doubts.check_stray_zeros(table, marks.item, marks.judge, marks.score)
    if not options.get("rescale", is_questioned):
        return marks, table
    factors = doubts.judge_factors(marks.judge, marks.score, len(marks.judges))
    if not (odd := factors != 1).any():
        return marks, table
    if "rescale" not in options:
        columns = [(sheet.judge_columns or {}).get(name) for name in marks.judges.filter(odd)]
        raise doubts.other_scale(table, marks.judges, odd, marks.judge, marks.score, list(filter(None, columns)))
    table = table.noting(doubts.rescaled_note(marks.judges, factors))
    return replace(marks, score=marks.score * factors[marks.judge]), table


def _weighed(marks: Marks, sheet: Sheet, options: Options) -> tuple[Marks, Sheet]:
    """A blank is the average weight, and 0 leaves the mark out."""
    table = sheet.table
    column, notes = weight_column(table, options.get("weight"), sheet.used)
    weight = None if column is None else np.array(marks.of_rows(table.numbers(column)))
    if weight is not None and "weight" not in options and _describes_items(marks, weight):
        weight, notes = None, [unweighted_note(str(column))]
    if weight is None:
        notes = notes or [
            unweighted_note(name) for name in named_for("confidence", table.visible) if name not in sheet.used
        ]
        return marks, replace(sheet, table=table.noting(*notes[:1]))
    if (negative := weight < 0).any():
        raise table.error(int(marks.rows(negative)[0]), f"the weight in {column!r} is negative. Weights are 0 or more.")
    blank, zero = np.isnan(weight), weight == 0
    if (blank | zero).all():
        raise table.error(None, f"{column!r} holds no weight above 0.")
    if len(rows := marks.rows(blank)):
        said = f"{column!r} is blank in {table.where(rows)}, where the average weight was used."
        notes.append(table.note("blank-weight", rows, said))
        weight[blank] = weight[weight > 0].mean()
    if len(rows := marks.rows(zero)):
        said = f"Left out {counted(len(rows), 'score')} of weight 0 ({table.where(rows)})."
        notes.append(table.note("rows-left-out", rows, said))
    described = f"{sheet.described}; weight: {column!r}"
    return replace(marks, weight=weight).take(~zero), replace(sheet, table=table.noting(*notes), described=described)


def _describes_items(marks: Marks, values: Floats) -> bool:
    own = np.zeros(len(marks.items))
    own[marks.item] = values
    return bool((own[marks.item] == values).all())


def _unscored(marks: Marks) -> list[Note]:
    scored = np.zeros(len(marks.items), dtype=bool)
    scored[marks.item] = True
    if not len(names := marks.items.filter(~scored)):
        return []
    said = f"Not ranked, for lack of any score: {counted(len(names), 'item')} ({listed(names, 10)})."
    return [Note("unscored", said, names=names)]


def _without_repeats(marks: Marks, table: Table, options: Options) -> tuple[Marks, list[Note]]:
    """A few repeats are corrections, and the last counts. Many may be trials, so the user is asked."""
    if (earlier := superseded(marks)) is None:
        return marks, []
    if options.get("repeats", "all" if "as_written" in options else None) == "all":
        again = turns(marks.reviews())
        return replace(marks, cluster=again if marks.cluster is None else marks.cluster * (again.max() + 1) + again), []
    gone, rows = marks.take(earlier), marks.rows(earlier)
    assert gone.judge is not None
    examples = dict.fromkeys(
        f"{marks.judges[int(judge)]} on {marks.items[int(item)]}"
        for judge, item in zip(gone.judge[:3], gone.item, strict=False)
    )
    if "repeats" not in options and len(rows) > max(3, 0.2 * len(earlier)):
        copies = pl.DataFrame({"review": marks.reviews(), "score": marks.score}).n_unique() == len(earlier) - len(rows)
        if not copies:
            cause = (
                f"{len(rows):,} of the {len(earlier):,} scores repeat a judge and an item, such as {listed(examples)}."
            )
            ways = {
                "Every repeat counts.": {"repeats": "all"},
                "Only a judge's last score counts.": {"repeats": "last"},
            }
            raise DoubtError(table.error(None, cause, kind="repeats").note, ways)
    said = (
        f"A judge scored the same item twice or more, so the last counts and {counted(len(rows), 'earlier score')} did "
        f"not ({table.where(rows)}), such as {listed(examples)}. "
    )
    return marks.take(~earlier), [table.note("repeats", rows, said, Setting("repeats", "all"), " counts each.")]
