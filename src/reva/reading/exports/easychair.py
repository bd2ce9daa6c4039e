"""EasyChair's review.csv, where one cell holds all of a review's scores as `Label: value` lines."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from reva.core.wording import counted
from reva.reading.columns import plain
from reva.reading.table import Table


def is_easychair(table: Table) -> bool:
    return {"submissionid", "membername", "scores"} <= set(map(plain, table.columns))


def unpack_easychair(table: Table) -> Table:
    """A column for each label. The judge is the sub-reviewer where there is one, else the committee member."""
    columns = {plain(name): name for name in table.columns}
    if "version" in columns:  # so that the latest version is the last
        table = table.take(table.numbers(columns["version"]).argsort(kind="stable"))

    def text(name: str) -> pl.Series:
        return (
            table.text(columns[name]) if name in columns else pl.repeat(None, len(table), dtype=pl.String, eager=True)
        )

    names = pl.concat_str(text("reviewerfirstname"), text("reviewerlastname"), separator=" ", ignore_nulls=True)
    deputy = pl.select(pl.coalesce(names.replace("", None), text("revieweremail"))).to_series()
    cells = table.values(columns["scores"]).cast(pl.String).fill_null("")
    reviews = [dict(_labelled(line) for line in cell.splitlines() if ":" in line) for cell in cells]
    labels = dict.fromkeys(label for review in reviews for label in review)
    frame = pl.DataFrame(
        {
            "reviewer": deputy.fill_null(text("membername")),
            columns["submissionid"]: text("submissionid"),
            **{label: pl.Series([review.get(label) for review in reviews], dtype=pl.String) for label in labels},
        }
    )
    delegated = len(deputy) - deputy.null_count()
    notes = [f"A sub-reviewer is the judge for {counted(delegated, 'review')}."] if delegated else []
    return replace(table, frame=frame, header=(), notes=(*table.notes, *notes))


def _labelled(line: str) -> tuple[str, str]:
    label, _, value = line.partition(":")
    return label.strip(), value.strip()
