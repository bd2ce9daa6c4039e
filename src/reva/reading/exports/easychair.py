"""EasyChair's exports, which know a member of the committee by `member #`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from reva.core.names import name_keys
from reva.core.notes import Note
from reva.core.wording import counted
from reva.reading.exports.export import Export
from reva.reading.rosters.namesakes import told_apart
from reva.reading.table import Table


def reviews(table: Table) -> Export | None:
    """In review.csv one cell holds all of a review's scores, as `Label: value` lines. Each label becomes a column.

    The judge is the sub-reviewer where there is one, else the member.
    """
    columns = table.plain_columns
    if not {"submissionid", "membername", "scores"} <= columns.keys():
        return None
    if "version" in columns:  # so that the latest version is the last
        table = table.take(table.numbers(columns["version"]).argsort(kind="stable"))

    def text(name: str) -> pl.Series:
        blank = pl.repeat(None, len(table), dtype=pl.String, eager=True)
        return table.text(columns[name]) if name in columns else blank

    names = pl.concat_str(text("reviewerfirstname"), text("reviewerlastname"), separator=" ", ignore_nulls=True)
    deputy = pl.select(pl.coalesce(names.replace("", None), text("revieweremail"))).to_series()
    notes: list[Note] = []
    members = told_apart(text("membername").to_list(), ("#" + text("memberid")).to_list(), False, notes)
    deputies = told_apart(deputy.to_list(), ("person #" + text("reviewerpersonid")).to_list(), False, notes)
    cells = table.values(columns["scores"]).cast(pl.String).fill_null("")
    scores = [dict(_labelled(line) for line in cell.splitlines() if ":" in line) for cell in cells]
    labels = dict.fromkeys(label for review in scores for label in review)
    frame = pl.DataFrame(
        {
            "reviewer": pl.Series([sub or own for sub, own in zip(deputies, members, strict=True)], dtype=pl.String),
            columns["submissionid"]: text("submissionid"),
            "Review text (committee only)": text("text"),  # One cell holds all of it, so it may hold private remarks.
            **{label: pl.Series([review.get(label) for review in scores], dtype=pl.String) for label in labels},
        }
    )
    if delegated := len(deputy) - deputy.null_count():
        notes.append(Note("sub-reviewers", f"A sub-reviewer is the judge for {counted(delegated, 'review')}."))
    handled = pl.DataFrame([text("membername").alias("judge"), text("submissionid").alias("item")])
    barred = handled.filter(deputy.is_not_null() | (pl.Series(members) != text("membername"))).drop_nulls().rows()
    table = replace(table, frame=frame, header=(), notes=(*table.notes, *notes))
    return Export(table, "EasyChair", barred=tuple(barred))


def _labelled(line: str) -> tuple[str, str]:
    label, _, value = line.partition(":")
    return label.strip(), value.strip()


def by_member(table: Table, members: Mapping[str, str]) -> Table:
    """A list of bids, conflicts or assignments, with each member named as in `members`, where the name agrees."""
    columns = table.plain_columns
    if not {"memberid", "membername"} <= columns.keys():
        return table
    numbers, typed = table.text(columns["memberid"]), table.text(columns["membername"])
    listed = numbers.replace_strict(dict(members), default=None, return_dtype=pl.String)
    agrees = (name_keys(listed.str.replace(r" \([^()]*\)$", "")) == name_keys(typed)).fill_null(False)
    names = listed.zip_with(agrees | typed.is_null(), typed).alias(columns["membername"])
    return replace(table, frame=table.frame.with_columns(names).drop(columns["memberid"]), header=())
