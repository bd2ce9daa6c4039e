"""The plots of a comparison."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from reva.report.places import by_group
from reva.report.plots import backtest, style
from reva.report.plots.lines import NumberLine, line_graph, number_lines
from reva.report.text.comparison import kendall_matrix, share

if TYPE_CHECKING:
    from reva.studies.comparison import Comparison

_ALL_DRAWN, _FIRST_DRAWN, _MOST_RANKINGS, _NUMBERED = 30, 25, 12, 14


def kinds(comparison: Comparison) -> dict[str, Callable[[Comparison], Figure]]:
    found: dict[str, Callable[[Comparison], Figure]] = {"lines": lines, "distances": distances}
    if comparison.within is None:
        found["number-line"] = number_line
    return found if comparison.picks is None else found | {"picks": picks}


def _some(comparison: Comparison) -> tuple[list[str], str]:
    labels = comparison.labels
    rest = f", by {_MOST_RANKINGS} of {len(labels)} rankings" if len(labels) > _MOST_RANKINGS else ""
    return labels[:_MOST_RANKINGS], rest


def lines(comparison: Comparison) -> Figure:
    """Two rankings face each other. More are drawn after their aggregate."""
    group, table = next(iter(by_group(comparison.table, comparison.within).items()))
    rows = table if table.height <= _ALL_DRAWN else table.head(_FIRST_DRAWN)
    labels, rest = _some(comparison)
    columns = {} if len(labels) == 2 else {"(aggregate)": rows["rank"].to_numpy()}
    columns |= {label: rows[label].to_numpy() for label in labels}
    title = "Ranks" if rows is table else f"Ranks of the aggregate's first {rows.height}, of {table.height:,}"
    title += f" in {style.short(group)}{rest}" if group else rest
    return line_graph(title, rows["item"].to_list(), columns, comparison.top)


def number_line(comparison: Comparison) -> Figure:
    """A ranking without ratings is drawn by its ranks."""
    labels, rest = _some(comparison)
    drawn = []
    for label in labels:
        one = comparison.standings[label]
        order = np.argsort(one.place, kind="stable")
        names = one.items.gather(order[:100]).to_list()
        if one.rating is None:
            drawn.append(NumberLine(f"{label} (ranks)", names, one.ranks()[order], True))
        else:
            drawn.append(NumberLine(label, names, one.rating[order], one.lower_is_better))
    return number_lines(f"Ratings{rest}", drawn)


def distances(comparison: Comparison) -> Figure:
    names, matrix = [style.short(label, 28) for label in comparison.labels], kendall_matrix(comparison)
    size, largest = len(names), float(np.nanmax(matrix)) or 1
    inches = 3 + size * (0.5 if size <= _NUMBERED else 0.18)
    drawn = style.figure("Share of pairs in opposite order", inches + 1, inches)
    panel = style.axes(drawn)
    tones = LinearSegmentedColormap.from_list("", ["white", style.ACCENT])
    image = panel.imshow(100 * matrix, cmap=tones, vmin=0, vmax=100 * largest, aspect="auto", interpolation="nearest")
    style.write_column(panel, names, range(size), 0, "left")
    panel.set_yticks([])
    panel.set_xticks(range(size), names, rotation=40, ha="right", rotation_mode="anchor", **style.lettering(names))
    if size > _NUMBERED:
        drawn.colorbar(image, label="%")
        return drawn
    for row, column in np.argwhere(~np.eye(size, dtype=bool)):
        color = "white" if matrix[row, column] > 0.6 * largest else style.INK
        panel.text(column, row, share(matrix[row, column]), ha="center", va="center", **style.lettering(color=color))
    return drawn


def picks(comparison: Comparison) -> Figure:
    assert comparison.picks is not None
    return backtest.picks(comparison.picks, comparison.info["test_from"])
