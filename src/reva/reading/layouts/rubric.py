"""Criteria, in columns or in rows, combined into one score a review."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.names import MISSING, encode, locate
from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed, quoted, suggestion
from reva.numerics.grouping import turns
from reva.reading import doubts
from reva.reading.columns import named_for
from reva.reading.layouts.layout import Options
from reva.reading.layouts.marks import Marks
from reva.reading.table import Table

_MOST_SHOWN = 50


def combined(
    table: Table, parts: dict[str, Floats], weights: list[float], rows: Ints, options: Options
) -> tuple[Floats, list[Note]]:
    """The weighted average of each review's filled criteria, as shares of their scales where those differ."""
    values, shares, notes = np.column_stack(list(parts.values())), np.array(weights), []
    if len(parts) == 1:
        return values[:, 0], []
    if "as_written" not in options:
        doubts.check_codes(table, values.ravel(), lambda chosen: rows[np.flatnonzero(chosen) // len(parts)])
    present = ~np.isnan(values)
    if len(partial := rows[present.any(1) & ~present.all(1)]):
        said = f"A criterion is blank in {counted(len(partial), 'review')} ({table.where(partial)})"
        notes.append(table.note("blank-criterion", partial, f"{said}, scored by averaging the others."))
    scale = 1.0
    if (tops := doubts.criterion_tops(list(parts.values()))) is not None:
        values, scale = values / tops, float(tops.max())
        if options.get("rescale", "as_written" not in options):
            ends = listed([f"{name} to {top:g}" for name, top in zip(parts, tops, strict=True)], 8)
            said = f"The criteria run on different scales ({ends}), so each was stretched to {scale:g}. "
            notes.append(Note("rescaled", said, Setting("rescale", False), " counts their points as they stand."))
        else:
            shares, scale = shares * tops, float(np.average(tops, weights=shares))
    with np.errstate(invalid="ignore"):
        return np.asarray(scale * (np.nan_to_num(values) * shares).sum(1) / (present * shares).sum(1)), notes


def from_rows(
    marks: Marks, table: Table, column: str, weights: dict[str, float], options: Options
) -> tuple[Marks, Table, dict[str, float]]:
    """Marks whose rows each hold one criterion, as one mark a review; the table with its notes; the weights used."""
    encoded = encode(table.values(column))
    names, criterion = encoded.names, marks.of_rows(encoded.codes[0])
    if (blank := criterion == MISSING).any():
        raise table.error(int(marks.rows(blank)[0]), f"the score has no {column!r}.")
    if not weights:
        weights, table = _unaided(table, column, names, encoded.codes[0], "weight" in options)
    slot = np.full(len(names), -1)
    for at, (name, code) in enumerate(zip(weights, locate(pl.Series(list(weights)), names), strict=True)):
        if code == MISSING:
            hint = suggestion(name, names)
            raise table.error(None, f"there is no criterion {name!r}.{hint} {column!r} holds {quoted(names, 12)}.")
        slot[code] = at
    if len(weights) == 1 and len(names) > 1 and marks.judge is not None:
        return _beside_the_others(marks, names, criterion, slot[criterion] >= 0), table, weights
    marks, slot = marks.take(slot[criterion] >= 0), slot[criterion][slot[criterion] >= 0]
    if len(weights) == 1 or not len(slot):
        return marks, table, weights
    # A judge's second pass through the criteria is a second review, and so a repeat like any other.
    keys = np.unique(marks.reviews(), return_inverse=True)[1]
    later = turns((keys * len(weights) + slot)[::-1])[::-1]
    _, first, review = np.unique(keys * (later.max() + 1) + later.max() - later, return_index=True, return_inverse=True)
    values = np.full((len(weights), len(first)), np.nan)
    values[slot, review] = marks.score
    parts = dict(zip(weights, values, strict=True))
    score, notes = combined(table, parts, list(weights.values()), marks.rows(first), options)
    reviews = replace(marks.take(first), score=score, parts=pl.DataFrame(parts, nan_to_null=True))
    return reviews, table.noting(*notes), weights


def _beside_the_others(marks: Marks, names: pl.Series, criterion: Ints, is_used: Flags) -> Marks:
    """The marks of the one criterion that counts, each with its review's other criteria to show."""
    if len(names) > _MOST_SHOWN:
        return marks.take(is_used)
    keys, review = np.unique(marks.reviews(), return_inverse=True)
    values = np.full((len(names), len(keys)), np.nan)
    values[criterion, review] = marks.score
    others = {name: values[at, review[is_used]] for at, name in enumerate(names) if at not in criterion[is_used]}
    others = {name: own for name, own in others.items() if not np.isnan(own).all()}
    return replace(marks.take(is_used), parts=pl.DataFrame(others, nan_to_null=True) if others else None)


def _unaided(
    table: Table, column: str, names: pl.Series, codes: Ints, is_weighed: bool
) -> tuple[dict[str, float], Table]:
    """An overall mark alone; else all criteria, by the weights that a column gives them."""
    if len(overall := named_for("score", names)) == 1 and len(names) > 1:
        said = f"Of the criteria in {column!r}, only {overall[0]!r} was used, as the overall mark. "
        others = quoted([name for name in names if name != overall[0]], 12)
        note = Note("overall", said, Setting("criteria"), f" can combine the others instead: {others}.")
        return {overall[0]: 1.0}, table.noting(note)
    if not is_weighed and (stated := table.find("weight")):
        numbers = table.numbers(stated)
        own = [np.unique(numbers[(codes == code) & (numbers >= 0)]) for code in range(len(names))]
        if all(len(values) == 1 for values in own) and any(values[0] for values in own):
            weights = {name: float(values[0]) for name, values in zip(names, own, strict=True) if values[0]}
            return weights, replace(table, hidden=table.hidden | {stated})
    return dict.fromkeys(names, 1.0), table
