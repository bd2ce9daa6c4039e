"""A row a review: an item, perhaps its judge, and a score or several criteria."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.errors import RevaError
from reva.core.names import MISSING, locate
from reva.core.notes import Setting
from reva.core.wording import counted, listed, quoted
from reva.reading.cells import leading_numbers
from reva.reading.choices import DoubtError
from reva.reading.columns import is_cost, plain
from reva.reading.criteria import criterion_weights, grade_values
from reva.reading.evidence import Evidence
from reva.reading.layouts import rubric, score_rows
from reva.reading.layouts.layout import Layout, Options, Proposal, encoded_names
from reva.reading.layouts.marks import Marks, Sheet, clusters
from reva.reading.layouts.review_columns import item_choices, judge_choices, value_choices
from reva.reading.layouts.scoring import MarkedScores, scores_of
from reva.reading.narrow import conditions
from reva.reading.sample import Column, names, repeated_share
from reva.reading.table import Table

PLAIN = {"judge": "judge", "item": "item", "score": "score"}
_MEASURES = ("metric", "metricname", "measure", "statistic", "indicator")


def propose(evidence: Evidence) -> Iterator[Proposal]:
    given = evidence.given
    if {"rank", "item", "rating", "count"} <= evidence.table.headings.keys() and "item" not in given:
        said = "this is a finished ranking, with no judges. `reva compare` takes two or more of those."
        raise evidence.table.error(None, said, kind="no-layout")
    criterion = _criterion(evidence.table, given)
    if criterion is None and len(evidence.said("score")) > 1:
        return
    rubric_rows = [] if criterion is None else [evidence[criterion]]
    for item, as_item in item_choices(evidence, rubric_rows):
        for judge, as_judge in judge_choices(evidence, item, rubric_rows):
            key = [*item, *judge, *rubric_rows]
            for values, as_values in value_choices(evidence, item, judge, criterion):
                yield as_item & as_judge & as_values & _fit(evidence, key if judge else [], values)


def _fit(evidence: Evidence, key: list[Column], values: list[Column]) -> Proposal:
    """A judge scores an item once, or once for each prompt."""
    if not key or evidence.said("cluster") or repeated_share(key) <= 0.2:
        return Proposal({}, 0)
    return Proposal({}, 0.25 if evidence.separating(key, values) else 1.5)


def build(table: Table, options: Options) -> MarkedScores:
    weights = criterion_weights(options.get("criteria"))
    grades = grade_values(options)
    criterion = _criterion(table, options)
    if "score" in options and weights and criterion is None:
        raise RevaError("Give either ", Setting("score"), " or ", Setting("criteria"), ", not both.", kind="bad-option")
    if criterion is not None and "score" in options and not table.matching(options["score"]):
        weights, values = weights or {options["score"]: 1.0}, [table.require("score")]
    elif "score" in options or criterion is not None:
        values = [table.require("score", *table.several(options.get("score"))[:1])]
    else:
        values = [table.column(name) for name in weights]

    if both := set(values) & {*table.several(options["item"]), *table.several(options.get("judge"))}:
        raise table.error(None, f"column {min(both)!r} cannot hold both names and scores.", kind="bad-option")
    tasks: list[Column] = []
    parts: list[str] = []
    if not is_plain(table, options):
        table, tasks, parts = _looked_over(table, options, values, criterion)
    table, item = table.named_by(options["item"])
    table, judge = (table, None) if options.get("anonymous") else table.named_by(options["judge"])
    named = [name for name in (judge, item) if name is not None]
    table = score_rows.without_headers(table, named, values[:1])
    if "as_written" not in options:
        table = score_rows.with_blocks_filled(score_rows.without_totals(table, judge, item, values[0]), named)
        table = score_rows.without_formula_zeros(table, values[0], parts)

    marks, table = _marks(
        table, judge, item, values, parts, [] if criterion else list(weights.values()), grades, options
    )
    described = f"{'' if judge is None else f'judge: {judge!r}; '}item: {item!r}; score: {quoted(values, 12)}"
    if tasks:
        marks = replace(marks, cluster=marks.of_rows(clusters(table, names(tasks))))
        described += f"; once for each {quoted([task.name for task in tasks])}"
    if criterion is not None and len(marks.score):
        marks, table, weights = rubric.from_rows(marks, table, criterion, weights, options)
        described += f"; criteria: {listed(weights, 8)}"
    if any(note.kind == "rescaled" for note in table.notes):
        described += ", stretched to one scale"
    if len(set(weights.values())) > 1:
        described += f", weighted {listed([f'{weight:g}' for weight in weights.values()], 8)}"
    return scores_of(marks, Sheet(table, described, (*named, *filter(None, [criterion])), tuple(values)), options)


def is_plain(table: Table, options: Options) -> bool:
    """A frame of `judge`, `item` and a numeric `score`, and nothing else, needs no evidence."""
    has_no_others = options.keys() <= {*PLAIN, "kind", "lower_is_better"}
    are_named = has_no_others and all(options.get(role, role) == role for role in PLAIN)
    return table.headings.keys() == PLAIN.keys() and table.frame.schema["score"].is_numeric() and are_named


def _looked_over(
    table: Table, options: Options, values: list[str], criterion: str | None
) -> tuple[Table, list[Column], list[str]]:
    """The table with one score a row, the columns that tell repeats apart, and those that the score sums up."""
    evidence = Evidence(table, options)
    key = [*evidence.said("item"), *evidence.said("judge"), *([evidence[criterion]] if criterion else [])]
    if len(set(key)) < len(key):
        raise table.error(None, "one column cannot hold both the judges and the items.", kind="bad-option")
    tasks = evidence.said("cluster") or _tasks(evidence, key, [evidence[name] for name in values])
    if criterion and not tasks:  # Each prompt may have criteria of its own, so that no row repeats another.
        tasks = [c for c in evidence.named("cluster")[:1] if c not in key and c.distinct > 1 and c.follows(key[-1])]
    parts = [] if len(values) > 1 or criterion else _parts_of(evidence, evidence[values[0]])

    if "as_written" not in options and "cluster" not in options:
        _check_one_measure(table, [*tasks, *key[1:]], options)
    if evidence[values[0]].is_number_list:
        table = _one_score_a_row(table, values[0])
    return table, tasks, parts


def _check_one_measure(table: Table, columns: Sequence[Column], options: Options) -> None:
    """Accuracies and times in one column of values are not repeats of one score."""
    measures = (c for c in columns if plain(c.name) in _MEASURES and c.distinct > 1)
    if column := next((c for c in measures if c.name != options.get("criterion")), None):
        held = table.text(column.name).drop_nulls().unique(maintain_order=True)
        ways: dict[str, dict[str, object]] = {
            f"Only {name!r} counts.": {"where": [*conditions(options), f"{column.name}={name}"]}
            | ({"lower_is_better": True} if is_cost(name) else {})
            for name in held[:2]
        }
        ways["They are criteria, to be averaged."] = {"criterion": column.name}
        raise DoubtError(
            table.error(None, f"{column.name!r} holds several: {quoted(held)}.", kind="measures").note, ways
        )


def _one_score_a_row(table: Table, column: str) -> Table:
    scores = table.text(column).fill_null("").str.extract_all(r"-?\d+(?:\.\d+)?")
    rows = np.repeat(np.arange(len(table)), scores.list.len().to_numpy())
    return table.take(rows).adding(scores.filter(scores.list.len() > 0).explode())


def _marks(
    table: Table,
    judge: str | None,
    item: str,
    values: list[str],
    parts: list[str],
    weights: list[float],
    grades: dict[str, float],
    options: Options,
) -> tuple[Marks, Table]:
    items = encoded_names(options, table.values(item))
    judges = None if judge is None else encoded_names(options, table.values(judge))
    table = table.noting(*(judges.notes if judges else ()), *items.notes)
    columns = {name: table.marks(name, grades) for name in values}
    behind: pl.DataFrame | None
    if len(values) > 1:
        score, notes = rubric.combined(table, columns, weights, np.arange(len(table)), options)
        table, behind = table.noting(*notes), pl.DataFrame(columns, nan_to_null=True)
    else:
        shown = {name: _shown_marks(table, name) for name in parts}
        score, behind = columns[values[0]], pl.DataFrame(shown, nan_to_null=True) if parts else None
    panel, who = (judges.names, judges.codes[0]) if judges else (pl.Series(dtype=pl.String), None)
    marks = Marks(panel, items.names, who, items.codes[0], score, parts=behind)
    if not (blank := np.isnan(score)).any():
        return marks, table
    said = f"Left out {counted(int(blank.sum()), 'row')} with no score ({table.where(blank)}): a blank is not a 0."
    return marks.take(~blank), table.noting(table.note("blank", blank, said))


def _shown_marks(table: Table, name: str) -> Floats:
    """The marks behind a score are only shown, so a cell that is no mark is left blank and stops nothing."""
    try:
        return table.marks(name)
    except RevaError:
        marks = leading_numbers(table.text(name))
        return np.where(np.isin(marks, leading_numbers(pl.Series(table.missing_codes, dtype=pl.String))), np.nan, marks)


def _criterion(table: Table, options: Options) -> str | None:
    """The column that says which criterion a row is, unless the user's criteria are columns and not its values."""
    named = [name for role in ("judge", "item", "cluster") for name in table.several(options.get(role))]
    found = table.find("criterion", options.get("criterion"), besides=named)
    wanted = list(criterion_weights(options.get("criteria")))
    if found and "criterion" not in options and wanted and all(map(table.matching, wanted)):
        return found if (locate(pl.Series(wanted), table.text(found).drop_nulls().unique()) != MISSING).all() else None
    return found


def _tasks(evidence: Evidence, key: Sequence[Column], values: Sequence[Column]) -> list[Column]:
    if evidence.given.get("anonymous") or evidence.given.get("repeats") == "last":
        return []
    found = evidence.separating(key, values)
    # A sample of a large table may hold no repeat.
    unseen = evidence.size < len(evidence.table) and not found
    return [c for c in evidence.named("cluster")[:1] if c not in key and not c.follows(key[0])] if unseen else found


def _parts_of(evidence: Evidence, score: Column) -> list[str]:
    """The marks that a score sums up: two or more other columns on small scales."""
    parts = [c.name for c in evidence.measures if c is not score and c.is_numeric and c.top <= max(score.top, 10)]
    return parts if 1 < len(parts) <= 50 else []


LAYOUT = Layout("reviews", "judge item score criteria criterion cluster weight title anonymous", propose, build)
