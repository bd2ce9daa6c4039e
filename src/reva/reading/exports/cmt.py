"""The exports of Microsoft's Conference Management Toolkit."""

from __future__ import annotations

import re
from dataclasses import replace

import polars as pl

from reva.core.notes import Note
from reva.reading.columns import plain
from reva.reading.exports.export import Export
from reva.reading.frames import distinct
from reva.reading.table import Table

_QUESTION = re.compile(r"Q\d+ \((?P<text>.*?)(?P<value> ?- Value)?\)", re.DOTALL)
_VERDICT = re.compile(r"(?i)\b(overall|recommendation|final (rating|score))\b|^(rating|score)$")
_OPERATORS = ["preferredover", "preferredto", "comparable"]


def reviews(table: Table) -> Export | None:
    """A question has a column of words and, where its options have values, one of those beside it."""
    columns = table.plain_columns
    questions = {name: match for name in table.columns if (match := _QUESTION.fullmatch(name))}
    if not questions or "paperid" not in columns or not columns.keys() & {"revieweremail", "reviewername"}:
        return None
    valued = {match["text"].strip() for match in questions.values() if match["value"]}
    kept = [name for name, match in questions.items() if match["value"] or match["text"].strip() not in valued]
    named = (columns.get(name) for name in ("revieweremail", "reviewername"))
    judge = [name for name in named if name and not table.text(name).null_count()]
    # `Reviewer Number` counts a paper's reviews, and is nobody's number.
    others = [name for name in table.columns if name not in questions and not plain(name).startswith("reviewer")]
    labels = [_label(name, questions[name]["text"]) for name in kept]
    frame = table.frame.select(table.frame[name] for name in (*judge, *others, *kept))
    frame.columns = distinct([*judge, *others, *labels])
    table = replace(table, frame=frame, header=())
    asked = frame.columns[-len(kept) :]
    verdicts = [label for label in asked if _VERDICT.search(label) and table.is_numeric(label)]
    options = {"score": verdicts[0]} if len(verdicts) == 1 else {}
    return Export(table, "CMT", options | ({"judge": judge[0]} if len(judge) > 1 else {}))


def _label(header: str, text: str) -> str:
    """Forms often open a long question with its [topic]."""
    topic = re.match(r"\s*\[([^\]]+)\]", text)
    return (topic[1] if topic else text).strip() or header


def comparisons(table: Table) -> Export | None:
    """Reviewers' comparisons of two submissions: `1 PreferredOver 2`, or `2 Comparable 3` for a tie."""
    columns = table.plain_columns
    if not {"revieweremail", "left", "operator", "right"} <= columns.keys():
        return None
    operator = table.text(columns["operator"]).str.to_lowercase()
    if (unknown := ~operator.is_in(_OPERATORS).fill_null(False)).any():
        raise table.error(unknown.arg_max(), "the operator is neither PreferredOver nor Comparable.")
    left, right = table.text(columns["left"]), table.text(columns["right"])
    winner = pl.when(operator == "comparable").then(pl.lit("tie")).otherwise(left)
    frame = pl.select(judge=table.text(columns["revieweremail"]), a=left, b=right, winner=winner)
    return Export(replace(table, frame=frame, header=()), "CMT")


def papers(table: Table) -> Table:
    """In the list of submissions, `Conflicts` says only how many there are."""
    columns = table.plain_columns
    if not {"paperid", "conflicts"} <= columns.keys() or not columns.keys() & {"authoremails", "assigned", "bids"}:
        return table
    if not table.is_numeric(columns["conflicts"]):
        return table
    said = "CMT's list of submissions only counts the conflicts. Give its export of reviewer conflicts too."
    notes = (Note("conflicts-unread", said),) if (table.numbers(columns["conflicts"]) > 0).any() else ()
    frame = table.frame.rename({columns["conflicts"]: "Number of Conflicts"}, strict=False)
    return replace(table, frame=frame, header=(), notes=(*table.notes, *notes))
