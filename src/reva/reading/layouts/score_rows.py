"""Spreadsheet habits that hide among rows of scores: totals, repeated headers, names written once for a block."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.core.wording import quoted
from reva.reading.layouts.score_columns import TOTAL_WORDS, spare_numbers
from reva.reading.layouts.score_layout import Layout
from reva.reading.table import Table

TOTAL_LABEL = (
    r"(?i)^\s*(?:(?:grand|overall|weighted|column|judge'?s?'?) )?"
    rf"(?:{'|'.join(sorted(TOTAL_WORDS))}|std?\.? dev|standard deviation"
    r"|max(?:imum|\.)? (?:points|scores?|marks?|possible)|out of|weights)(?: scores?| ratings?)?[\s:.]*$"
)


def review_rows(table: Table, layout: Layout) -> Table:
    """The table's real reviews, each with its names, and notes on what that took."""
    table.check_widths()
    table = table.without(_repeated_headers(table, layout), "that repeated the header")
    table = table.without(_totals(table, layout), "of totals or averages, which are not reviews")
    table = _with_blocks_filled(table, layout)
    return _without_formula_zeros(table, layout)


def _repeated_headers(table: Table, layout: Layout) -> Flags:
    if layout.across == "criteria":
        return table.repeats_header(layout.values[0])
    repeats = table.repeats_header(*layout.names, *layout.values)
    others = table.repeats_header(*layout.names) & ~repeats & table.frame[layout.names[0]].is_not_null().to_numpy()
    if others.any():
        raise table.error(int(others.argmax()), "a second table starts here, with other columns. Join the two.")
    return repeats


def _says_total(table: Table, column: str) -> Flags:
    cells = table.frame[column]
    if cells.dtype != pl.String:
        return np.zeros(len(table), dtype=bool)
    return cells.str.contains(TOTAL_LABEL).fill_null(False).to_numpy()


def _totals(table: Table, layout: Layout) -> Flags:
    if layout.across in ("judges", "items"):
        names = table.text(layout.names[0]).str.to_lowercase().fill_null("")
        extremes = names.str.contains("^(min|max)(imum)?$").to_numpy()  # Max alone may be a judge
        is_margin = (names == "all").to_numpy() & ("All" in table.columns)  # as pandas writes it
        return np.asarray(_says_total(table, layout.names[0]) | (extremes & (extremes.sum() > 1)) | is_margin)
    totals = _says_total(table, layout.judges[0])
    assert layout.item is not None
    as_item = _says_total(table, layout.item)
    labels = [name for name in table.columns[:1] if name not in layout.values]
    if any(table.frame[name].null_count() for name in layout.names) or as_item.any():
        unnamed = np.any([table.text(name).is_null().to_numpy() for name in (layout.judges[0], layout.item)], axis=0)
        totals = totals | (unnamed & np.any([as_item, *(_says_total(table, name) for name in labels)], axis=0))
    if (as_item & ~totals).any() and _sum_up_their_judge(table.take(~totals), layout, as_item[~totals]):
        totals = totals | as_item
    return totals


def _sum_up_their_judge(table: Table, layout: Layout, suspect: Flags) -> bool:
    """An entry may be called Average, so such a row is a total only if its arithmetic says so."""
    score = table.text(layout.values[0]).str.replace(",", ".").cast(pl.Float64, strict=False)
    rest = pl.col("score").filter(~pl.col("suspect"))
    gaps = [(pl.col("score") - total.over("judge")).abs() for total in (rest.sum(), rest.mean(), rest.median())]
    frame = pl.DataFrame({"judge": table.text(layout.judges[0]), "score": score, "suspect": suspect})
    return bool(frame.select(pl.min_horizontal(gaps) < 0.051).to_series().filter(suspect).all())


def _with_blocks_filled(table: Table, layout: Layout) -> Table:
    """Merged cells leave a name on the first row of its block only."""
    if layout.across != "criteria" and layout.criterion is None:
        return table
    for column in layout.names:
        if 3 * table.frame[column].null_count() < len(table):
            continue
        names = table.text(column)
        blocks = (names.is_not_null() & names.is_null().shift(-1)).sum()  # one gap alone is a forgotten name
        if blocks > 1 and names[0] is not None and names.drop_nulls().is_unique().all():
            note = f"{column!r} names each block of rows once, so the blanks below a name were read as that name."
            table = replace(table, frame=table.frame.with_columns(names.forward_fill()), notes=(*table.notes, note))
    return table


def _without_formula_zeros(table: Table, layout: Layout) -> Table:
    """A sheet that adds up criteria shows 0 for a review that nobody wrote."""
    if layout.across != "criteria" or len(layout.values) > 1 or layout.criterion:
        return table
    others = [name for name in table.columns if name not in (*layout.names, *layout.values)]
    parts = spare_numbers(table, others, {})
    if len(parts) < 2 or not any(table.frame[name].null_count() for name in parts):
        return table
    blanks = np.sum([table.text(name).is_null().to_numpy() for name in parts], axis=0)
    score = table.text(layout.values[0])
    is_zero = score.str.contains("^0([.,]0*)?$").fill_null(False).to_numpy()
    partial = (blanks > 0) & (blanks < len(parts)) & score.is_not_null().to_numpy()
    if partial.any():
        note = (
            f"In {table.where(partial)}, some of {quoted(parts, 3)} are blank. If {layout.values[0]!r} is worked out "
            "from those, it may count a blank as 0; --criteria combines them without doing so."
        )
        table = replace(table, notes=(*table.notes, note))
    return table.without(is_zero & (blanks == len(parts)), f"where {layout.values[0]!r} is 0 and all else is blank")
