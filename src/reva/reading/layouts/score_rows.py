"""Spreadsheet habits that hide among rows of scores: totals, repeated headers, names written once for a block."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.core.notes import Note, Setting
from reva.core.wording import quoted
from reva.reading.columns import TOTAL_WORDS
from reva.reading.table import Table

TOTAL_LABEL = (
    r"(?i)^\s*(?:(?:grand|overall|weighted|column|judge'?s?'?) )?"
    rf"(?:{'|'.join(sorted(TOTAL_WORDS))}|std?\.? dev|standard deviation"
    r"|max(?:imum|\.)? (?:points|scores?|marks?|possible)|out of|weights)(?: scores?| ratings?)?[\s:.]*$"
)
_INITIALS = r"(?i)^\s*(sd|std|sum|count)\s*$"  # These may be people, unless a surer total stands beside them.
_TOTALS = ("of totals or averages, which are not reviews", " ", Setting("as_written", True), " keeps every row.")


def without_headers(table: Table, names: Sequence[str], values: Sequence[str]) -> Table:
    """Less the header rows of files that were pasted together."""
    table.check_widths()
    repeats = table.repeats_header(*values[:20])
    if len(values) > 1 and names:
        others = table.repeats_header(*names) & ~repeats & table.frame[names[0]].is_not_null().to_numpy()
        if others.any():
            raise table.error(int(others.argmax()), "a second table starts here, with other columns. Join the two.")
        repeats &= table.repeats_header(*names)
    return table.without(repeats, "that repeated the header")


def without_margins(table: Table, side: str) -> Table:
    """A grid less its rows of totals."""
    names = table.text(side).str.to_lowercase().fill_null("")
    extremes = names.str.contains("^(min|max)(imum)?$").to_numpy()  # Max alone may be a judge.
    totals = _says_total(table, side) | (extremes & (extremes.sum() > 1))
    totals |= (names == "all").to_numpy() & ("All" in table.headings)  # as pandas writes it
    is_sure = (totals & ~names.str.contains(_INITIALS).to_numpy()).any() or (names[-1] == "sum")
    return table.without(totals, *_TOTALS) if is_sure else table


def without_totals(table: Table, judge: str | None, item: str, value: str) -> Table:
    """Rows of reviews less the totals among them: those that lack a name, and those that the arithmetic gives away."""
    names = [name for name in (judge, item) if name is not None]
    said = {name: _says_total(table, name) for name in {*names, *table.columns[:1]} - {value}}
    if not any(rows.any() for rows in said.values()):
        return table
    unnamed = np.any([table.text(name).is_null().to_numpy() for name in names], axis=0)
    totals = np.any(list(said.values()), axis=0) & (unnamed | np.all([said[name] for name in names], axis=0))
    for name, other in zip(names, names[::-1], strict=True):
        labels, is_plain = table.text(name).str.to_lowercase(), ~said[name] & ~totals
        for label in labels.filter(said[name] & ~totals).unique(maintain_order=True):
            suspect = (labels == label).fill_null(False).to_numpy()
            if _sum_up(table, None if other == name else other, value, label, suspect, is_plain):
                totals |= suspect
            elif not re.match(_INITIALS, label):
                kept = f"{label!r} ({table.where(suspect)}) was read as a name: its scores do not sum up the others."
                table = table.noting(table.note("not-a-total", suspect, kept))
    return table.without(totals, *_TOTALS)


def _says_total(table: Table, column: str) -> Flags:
    cells = table.frame[column]
    if cells.dtype != pl.String:
        return np.zeros(len(table), dtype=bool)
    return cells.str.contains(TOTAL_LABEL).fill_null(False).to_numpy(writable=True)


def _sum_up(table: Table, group: str | None, value: str, label: str, suspect: Flags, is_plain: Flags) -> bool:
    """A judge may be called SD and an entry Average, so such rows are totals only if their numbers mostly say so."""
    score = table.text(value).str.replace(",", ".").cast(pl.Float64, strict=False)
    rest = pl.col("score").filter(pl.col("is_plain"))
    if re.search("max|out of|weights", label):
        return True
    totals = [rest.count()] if "count" in label else [rest.sum(), rest.mean(), rest.median()]
    totals = [rest.std(), rest.std(ddof=0)] if re.search(r"\bsd\b|std|dev", label) else totals
    frame = pl.DataFrame({"group": table.text(group) if group else 0, "score": score, "is_plain": is_plain})
    rounding = 0.501 if suspect.sum() > 3 and (score.filter(suspect) % 1 == 0).all() else 0.051
    fits = (frame.select((pl.col("score") - total.over("group")).abs() < rounding).to_series() for total in totals)
    return any(agrees.sum() >= 0.8 * agrees.count() for agrees in (fit.filter(suspect) for fit in fits))


def with_blocks_filled(table: Table, names: Sequence[str]) -> Table:
    """Merged cells leave a name on the first row of its block only."""
    for column in names:
        if 3 * table.frame[column].null_count() < len(table):
            continue
        cells = table.text(column)
        blocks = (cells.is_not_null() & cells.is_null().shift(-1)).sum()  # One gap alone is a forgotten name.
        if blocks > 1 and cells[0] is not None and cells.drop_nulls().is_unique().all():
            said = f"{column!r} names each block of rows once, so the blanks below a name were read as that name."
            table = table.adding(cells.forward_fill()).noting(Note("blocks", said))
    return table


def without_formula_zeros(table: Table, total: str, parts: Sequence[str]) -> Table:
    """A sheet that adds up criteria shows 0 for a review that nobody wrote. Then no other total lacks all its parts."""
    if len(parts) < 2 or not any(table.frame[name].null_count() for name in parts):
        return table
    blanks = np.sum([table.text(name).is_null().to_numpy() for name in parts], axis=0)
    score = table.text(total)
    is_zero = score.str.contains("^0([.,]0*)?$").fill_null(False).to_numpy()
    is_filled, is_bare = score.is_not_null().to_numpy(), blanks == len(parts)
    if (is_bare & is_filled & ~is_zero).any():
        return table
    if (partial := (blanks > 0) & ~is_bare & is_filled).any():
        said = (
            f"In {table.where(partial)}, some of {quoted(parts, 3)} are blank. If {total!r} is worked out from those, "
            "it may count a blank as 0; "
        )
        table = table.noting(table.note("blank-criterion", partial, said, Setting("criteria"), " does not."))
    return table.without(is_zero & is_bare, f"where {total!r} is 0 and all else is blank")
