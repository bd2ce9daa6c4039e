"""The page for a comparison: how far the rankings agree, and on which items they do not."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from reva.core.wording import counted
from reva.ranking.registry import find_method
from reva.report.html.backtest import figures_grid
from reva.report.html.method import method_view
from reva.report.html.parts import BRIEF_ROWS, MOST_ROWS, grid, picture
from reva.report.text.comparison import kendall_matrix, share, shown, worded

if TYPE_CHECKING:
    from reva.studies.comparison import Comparison

_MOST_CELLS, _MOST_DISPUTED = 200_000, 12


def view(comparison: Comparison, brief: bool) -> dict[str, Any]:
    table, labels = comparison.table, comparison.labels
    cut = comparison.top if comparison.within is None else None
    subject = counted(len(labels), "method" if comparison.rankings else "ranking")
    shared = {
        "heading": f"{subject} compared on {counted(table.height, 'item')}",
        "ranks": grid(table, BRIEF_ROWS if brief else min(MOST_ROWS, _MOST_CELLS // table.width), cut),
        "nearness": _figures(comparison, comparison.to_aggregate),
        "picks": None if comparison.picks is None else figures_grid(comparison.picks),
    }
    if brief:
        return shared
    matrix = kendall_matrix(comparison)
    shades = np.ceil(4 * np.nan_to_num(matrix) / (np.nanmax(matrix) or 1)).astype(int)
    pairs = comparison.distances.drop_nulls("kendall").sort("kendall", maintain_order=True)
    disputed, agreed = _disputed(comparison)
    return shared | {
        "top": comparison.top,
        "within": comparison.within,
        "labels": labels,
        "test_from": comparison.info.get("test_from"),
        "aggregate": find_method(comparison.info["aggregate"]),
        "nearest": comparison.to_aggregate["ranking"][0],
        "ends": [(a, b, share(value)) for a, b, value, *_ in (pairs[[0, -1]].rows() if pairs.height else ())],
        "matrix": [
            [(share(value), shade) for value, shade in zip(*row, strict=True)]
            for row in zip(matrix, shades, strict=True)
        ],
        "lines": picture(comparison.plot("lines")),
        "agreed": agreed,
        "disputed_count": disputed.height,
        "disputed": grid(disputed.head(_MOST_DISPUTED)),
        "methods": {label: method_view(ranking.info) for label, ranking in comparison.rankings.items()},
    }


def _figures(comparison: Comparison, table: pl.DataFrame) -> dict[str, Any]:
    return grid(shown(comparison, table), worded=worded(comparison, table))


def _disputed(comparison: Comparison) -> tuple[pl.DataFrame, int]:
    """The items whose side of the cut, or without one whose rank, depends on the ranking; and how many all put in."""
    table, top = comparison.table, comparison.top
    ranks = table[:, -len(comparison.labels) :].to_numpy().astype(float)
    best, worst = np.nanmin(ranks, axis=1), np.nanmax(ranks, axis=1)
    inside = (ranks <= (top or 0)).sum(axis=1)
    is_disputed = best < worst if top is None else (inside > 0) & (inside < ranks.shape[1])
    order = np.argsort(best - worst, kind="stable")
    return table[order[is_disputed[order]]], int((inside == ranks.shape[1]).sum())
