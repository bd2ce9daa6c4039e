"""How much each mark counts: by its criterion, where rows hold criteria, and by the judge's confidence."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.names import MISSING, encode, locate
from reva.core.wording import counted, quoted, suggestion
from reva.reading.columns import named_for
from reva.reading.layouts.marks import Marks
from reva.reading.table import Table


def with_criteria(
    marks: Marks, table: Table, column: str, weights: dict[str, float], weight_column: str | None
) -> tuple[Marks, dict[str, float], list[str]]:
    """Keep the marks of the criteria that count, and return those with their weights."""
    encoded = encode(table.values(column))
    names, criterion = encoded.names, encoded.codes[0][marks.rows]
    if (criterion == MISSING).any():
        raise table.error(int(marks.rows[np.argmax(criterion == MISSING)]), f"the score has no {column!r}.")
    notes = []
    if not weights:
        overall = named_for("score", names)
        weights = dict.fromkeys(overall if len(overall) == 1 else names, 1.0)
        if len(weights) < len(names):
            others = [name for name in names if name not in weights]
            notes.append(
                f"Of the criteria in {column!r}, only {overall[0]!r} was used, as the overall mark. "
                f"--criteria can combine the others instead: {quoted(others, 12)}."
            )
        elif weight_column is not None:
            weights = _stated_weights(table, names, encoded.codes[0], weight_column)

    share = np.zeros(len(names))
    for (name, weight), code in zip(weights.items(), locate(pl.Series(list(weights)), names), strict=True):
        if code == MISSING:
            hint = suggestion(name, names)
            raise table.error(None, f"there is no criterion {name!r}.{hint} {column!r} holds {quoted(names, 12)}.")
        share[code] = weight
    marks = replace(marks, criterion=criterion, share=share[criterion]).take(share[criterion] > 0)
    return marks, weights, notes


def _stated_weights(table: Table, names: pl.Series, codes: Ints, column: str) -> dict[str, float]:
    stated = _weights(table, column)
    weights = {}
    for code, name in enumerate(names):
        values = np.unique(stated[(codes == code) & ~np.isnan(stated)])
        if len(values) != 1:
            raise table.error(
                None,
                f"{column!r} does not give criterion {name!r} one weight. If it is the judge's confidence, "
                f"pass --weight {column!r}; else give the weights with --criteria.",
            )
        weights[name] = float(values[0])
    return weights


def with_confidence(marks: Marks, table: Table, column: str) -> tuple[Marks, list[str]]:
    """Weigh each mark by a column. A blank is the average weight, and 0 leaves the mark out."""
    weight, notes = _weights(table, column)[marks.rows], []
    blank, zero = np.isnan(weight), weight == 0
    if (blank | zero).all():
        raise table.error(None, f"{column!r} holds no weight above 0.")
    if blank.any():
        notes.append(f"{column!r} is blank in {table.where(marks.rows[blank])}, where the average weight was used.")
        weight[blank] = weight[weight > 0].mean()
    if zero.any():
        notes.append(f"Left out {counted(int(zero.sum()), 'score')} of weight 0 ({table.where(marks.rows[zero])}).")
    return replace(marks, weight=weight).take(~zero), notes


def _weights(table: Table, column: str) -> Floats:
    weight = table.numbers(column)
    if (weight < 0).any():
        raise table.error(int(np.argmax(weight < 0)), f"the weight in {column!r} is negative. Weights are 0 or more.")
    return weight
