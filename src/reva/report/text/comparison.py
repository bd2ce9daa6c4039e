"""A comparison's tables in the words and precision that people read, for the terminal, the page and the plots."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.report.terminal import filled, frame_text
from reva.report.text.backtest import figures_text

if TYPE_CHECKING:
    from reva.studies.comparison import Comparison

_DECIMALS = {"footrule": 0, "weighted-footrule": 2, "shared": 0}


def kendall_matrix(comparison: Comparison) -> Floats:
    """The share of pairs in opposite order between every two rankings; NaN where they share too few items."""
    size = len(comparison.labels)
    matrix = np.zeros((size, size))
    matrix[np.triu_indices(size, 1)] = comparison.distances["kendall"].to_numpy()
    return matrix + matrix.T


def share(value: float | None) -> str:
    return "" if value is None or np.isnan(value) else f"{value:.1%}"


def worded(comparison: Comparison, table: pl.DataFrame) -> dict[str, list[str]]:
    """The figures of `distances` or `to_aggregate` as text."""

    def word(name: str, value: float | None) -> str:
        return "" if value is None else f"{value:z,.{_DECIMALS.get(name, 3)}f}"

    return {c.name: [word(c.name, value) for value in c] for c in shown(comparison, table) if c.dtype.is_numeric()}


def shown(comparison: Comparison, table: pl.DataFrame) -> pl.DataFrame:
    """Without columns that say nothing."""
    is_whole = "shared" in table and (table["shared"] == comparison.table.height).all()
    return filled(table.drop("shared") if is_whole else table)


def text(comparison: Comparison, most_rows: int | None = None) -> str:
    """The long table first, so that the short ones stay on the screen."""

    def figures(table: pl.DataFrame) -> str:
        return frame_text(shown(comparison, table), worded=worded(comparison, table))

    table = comparison.table.drop("title", strict=False) if comparison.rankings else comparison.table
    heading = f"Ranks side by side, in the order of their {comparison.info['aggregate']} aggregate"
    blocks = {heading: frame_text(table, most_rows)}
    if len(comparison.labels) > 1:
        labels, matrix = comparison.labels, kendall_matrix(comparison)
        numbers = [str(number) for number in range(1, len(labels) + 1)]
        frame = pl.DataFrame({"ranking": [f"{n}. {label}" for n, label in zip(numbers, labels, strict=True)]})
        frame = frame.hstack(pl.DataFrame(matrix, numbers, orient="row"))
        cells = {n: [share(v) if i != j else "-" for i, v in enumerate(matrix[j])] for j, n in enumerate(numbers)}
        blocks["Pairs in opposite order (kendall)"] = frame_text(frame, worded=cells)
        blocks["Distance to the aggregate"] = figures(comparison.to_aggregate)
    if comparison.picks is not None:
        blocks[f"Picks for the games from {comparison.info['test_from']}"] = figures_text(comparison.picks)
    return "\n\n".join(f"{heading}\n{text}" for heading, text in blocks.items())
