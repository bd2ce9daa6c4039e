"""A grid of scores: a row an item and a column a judge, or the other way round."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reva.core.notes import Note, Setting
from reva.core.wording import listed, quoted
from reva.reading.columns import words
from reva.reading.criteria import criterion_weights, grade_values
from reva.reading.evidence import Evidence
from reva.reading.layouts import rubric, score_rows
from reva.reading.layouts.grid_sides import cells_of, headings, rank_evidence, sides, without_sums
from reva.reading.layouts.layout import Layout, Options, Proposal, encoded_names
from reva.reading.layouts.marks import Marks, Sheet, clusters
from reva.reading.layouts.review_columns import directions
from reva.reading.layouts.scoring import MarkedScores, scores_of
from reva.reading.sample import Column, on_one_scale
from reva.reading.table import Table

_SLOT = re.compile(r"(score|rating|review|mark|grade|rev|r|reviewer|referee|)\d\d?(score|rating)?")


def propose(evidence: Evidence) -> Iterator[Proposal]:
    given = evidence.given
    if len(values := cells_of(evidence)) < 2 or (criterion_weights(given.get("criteria")) and not _criterion(evidence)):
        return
    base = Proposal({"layout": "grid"}, 0.25)
    if not on_one_scale(values) and len({re.sub(r"\d+", "", column.name) for column in values}) > 1:
        # One column on another scale is asked about when the grid is read. Several make it a table of facts.
        is_scored = bool(evidence.named("score")) or not on_one_scale(sorted(values, key=lambda c: c.top)[:-1])
        base &= Proposal({}, 3 if is_scored or len(values) < 3 else 0.5)
    for role, side, as_side in sides(evidence, values):
        if not given.get("lower_is_better"):
            as_side &= Proposal({}, rank_evidence(values, across=role == "judge"))
        if role == "item" and "anonymous" not in given and _are_slots(values):
            yield base & as_side & Proposal({}, 2)
            as_side &= Proposal({"anonymous": True}, 0)
        if role == "item" or not given.get("anonymous"):
            yield from (base & as_side & direction for direction in directions(evidence, values))
        for family in _families(values) if "keep" not in given and side else ():
            keep = Proposal(
                {"layout": "grid", "keep": [column.name for column in family]},
                2.1 if 2 * len(family) >= len(values) else 3,
            )
            yield from (keep & as_side & direction for direction in directions(evidence, family))


def _are_slots(values: Sequence[Column]) -> bool:
    """Columns such as `Score 1` or `0`, or `Reviewer 1` filled from the left, hold each item's reviews in turn."""
    matches = [_SLOT.fullmatch("".join(words(column.name))) for column in values[:13]]
    if len(values) > 12 or not all(matches):
        return False
    filled = np.array([~np.isnan(column.values) for column in values])
    is_ragged = not filled.all() and (filled[:-1] >= filled[1:]).all(0).mean() >= 0.95
    return bool(is_ragged or all(match and match[1] in ("score", "rating", "review", "mark") for match in matches))


def _families(values: Sequence[Column]) -> list[list[Column]]:
    """In a table of many measures, those whose headers share a word."""
    shared = Counter(word for column in values for word in set(words(column.name)) if word.isalpha() and len(word) > 2)
    found = [
        [c for c in values if word in words(c.name) and c.distinct > 1]
        for word, uses in shared.most_common(2)
        if 1 < uses <= 60
    ]
    return [without_sums(family) for family in found if 1 < len(family) < len(values) and on_one_scale(family)]


def _criterion(evidence: Evidence) -> str | None:
    return evidence.table.find("criterion", evidence.given.get("criterion"))


def build(table: Table, options: Options) -> MarkedScores:
    evidence, role = Evidence(table, options), "item" if "item" in options else "judge"
    values, criterion = [column.name for column in cells_of(evidence)], _criterion(evidence)
    if len(values) < 2:
        raise table.error(None, "a grid needs two or more columns of scores.", kind="no-layout")
    typed = Counter(table.headings[name] for name in values)
    if len(twice := [name for name, uses in typed.items() if uses > 1]) > 1:
        raise table.error(
            None,
            f"{quoted(twice)} each head several columns, as under a header of two rows. Give every column one name of "
            "its own, or write a row a review, with a column for the judge and one for each criterion.",
        )
    key = [*evidence.said(role), *([evidence[criterion]] if criterion else [])]
    tasks = [task.name for task in evidence.said("cluster") or evidence.separating(key, cells_of(evidence))]
    table, side = table.named_by(options[role])
    table = score_rows.without_headers(table, [side], values)
    if "as_written" not in options:
        table = score_rows.without_margins(table, side)
        table = score_rows.with_blocks_filled(table, [side] if criterion else [])
    table = table.noting(*_skipped(evidence, {side, criterion, *values, *tasks}))

    is_anonymous = options.get("anonymous")
    down, across = (encoded_names(options, names) for names in (table.values(side), headings(table, values)))
    row, position, score = table.grid(values, grade_values(options))
    table, shown = table.noting(*down.notes, *across.notes), quoted(headings(table, values), 12)
    if role == "item":
        judge = None if is_anonymous else across.codes[0][position]
        marks = Marks(across.names, down.names, judge, down.codes[0][row], score, row)
        described = f"a grid with items in {side!r} and a column a {'review' if is_anonymous else 'judge'}: {shown}"
    else:
        marks = Marks(down.names, across.names, down.codes[0][row], across.codes[0][position], score, row)
        described = f"a grid with judges in {side!r} and a column an item: {shown}"
    if tasks:
        marks = replace(marks, cluster=clusters(table, tasks)[row])
        described += f"; once for each {quoted(tasks)}"
    if criterion is not None and len(score):
        marks, table, weights = rubric.from_rows(
            marks, table, criterion, criterion_weights(options.get("criteria")), options
        )
        described += f"; criteria: {listed(weights, 8)}"
    columns = dict(zip(across.names.gather(across.codes[0]), values, strict=True)) if role == "item" else None
    return scores_of(marks, Sheet(table, described, (side,), tuple(values), columns, role == "item"), options)


def _skipped(evidence: Evidence, used: set[str | None]) -> list[Note]:
    left = [c.name for c in evidence.columns if c.name not in used and c.is_numeric and c not in evidence.spoken_for]
    said = f"These columns of the grid were not read as scores: {quoted(left, 12)}. "
    return [Note("columns-left-out", said, Setting("keep"), " chooses the columns.", names=left)] if left else []


LAYOUT = Layout("grid", "judge item criteria criterion cluster weight title anonymous", propose, build)
