"""The plots of a simulation: each arm's mean, with a 90% interval."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from reva.numerics.normal import Z90
from reva.report.plots import style

if TYPE_CHECKING:
    from reva.studies.simulation.result import Simulation

_TITLES = {
    "found": "How many of the true top {top:,} are found",
    "kendall": "Pairs in the wrong order, % (lower is better)",
    "weighted_kendall": "Pairs in the wrong order, weighted by their true gap, % (lower is better)",
}
_EFFORTS = {"load": "Items a judge", "reviews": "Reviews an item"}


def kinds(simulation: Simulation) -> dict[str, Callable[[Simulation], Figure]]:
    return {name.replace("_", "-"): partial(draw, measure=name) for name in _TITLES if name in simulation.table}


def draw(simulation: Simulation, measure: str) -> Figure:
    table, unit = simulation.table, 1 if measure == "found" else 100
    rows = table.select(
        arm=pl.concat_str([name for name in ("ask", "dealing", "method") if name in table], separator=", "),
        effort=table.columns[0],
        mean=unit * pl.col(measure),
        reach=unit * Z90 * pl.col(f"{measure}_se"),
    )
    title = _TITLES[measure].format(top=simulation.info.get("top", 0))
    caption = f"Means of {simulation.info['samples']:,} samples, with 90% intervals"
    if rows["effort"].n_unique() == 1:
        return _dots(title, caption, rows)
    return _curves(title, f"{_EFFORTS[table.columns[0]]}. {caption}", rows)


def _dots(title: str, caption: str, rows: pl.DataFrame) -> Figure:
    drawn = style.figure(title, 7.5, 1.3 + 0.3 * rows.height)
    panel, heights = style.axes(drawn, grid="x"), np.arange(rows.height)
    mean, reach = rows["mean"].to_numpy(), rows["reach"].to_numpy()
    colors = [style.SOFT, *[style.ACCENT] * (rows.height - 1)]
    panel.axvline(mean[0], color=style.SOFT, linewidth=0.8, linestyle="--")
    panel.hlines(heights, mean - reach, mean + reach, colors=colors, linewidth=5, alpha=0.3)
    panel.scatter(mean, heights, color=colors, zorder=3)
    style.name_rows(panel, rows["arm"].to_list())
    style.write_column(panel, [f"{value:.1f}" for value in mean], heights, 1, "right")
    panel.set_xlabel(caption, **style.lettering(color=style.SOFT))
    return drawn


def _curves(title: str, caption: str, rows: pl.DataFrame) -> Figure:
    arms = rows.partition_by("arm", maintain_order=True)
    inches = max(3.4, style.ROW * len(arms))
    drawn = style.figure(title, 7.5, inches + 1)
    panel = style.axes(drawn, grid="y")
    colors = [style.SERIES[(at - 1) % len(style.SERIES)] for at in range(len(arms))]  # the baseline is grey
    for arm, color in zip(arms, colors, strict=True):
        effort, mean, reach = (arm[name].to_numpy() for name in ("effort", "mean", "reach"))
        panel.fill_between(effort, mean - reach, mean + reach, color=color, alpha=0.15, linewidth=0)
        panel.plot(effort, mean, "o-", color=color, markersize=4)
    low, high = panel.get_ylim()
    gap = 0.85 * (high - low) * style.ROW / inches
    heights = style.apart(np.array([arm["mean"][-1] for arm in arms]), gap, low, high)
    style.write_column(panel, [arm["arm"][0] for arm in arms], heights, 1, "right", colors)
    panel.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    panel.set_xlabel(caption, **style.lettering(color=style.SOFT))
    return drawn
