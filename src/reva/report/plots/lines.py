"""The slides' two pictures of rankings: ratings on a number line, and lines that join each item's ranks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from reva.arrays import Floats
from reva.report.places import ordinal, padded_range
from reva.report.plots import style

_NAMED_ON_LINE, _ACROSS, _MOST_MARKS = 30, 4, 2_000


@dataclass(frozen=True)
class NumberLine:
    """`values` run from best to worst. `names` are those of the first, at least as many as are shown."""

    label: str
    names: Sequence[str]
    values: Floats
    lower_is_better: bool


def number_lines(title: str, lines: Sequence[NumberLine]) -> Figure:
    """Side by side, each on its own scale with the best on top."""
    most = max(len(line.values) for line in lines)
    across = min(len(lines), _ACROSS)
    down = -(-len(lines) // across)
    if most > _NAMED_ON_LINE:
        title += f" (the first {_NAMED_ON_LINE} are named)"
    height = max(3, 1.15 * style.ROW * min(most, _NAMED_ON_LINE)) + 0.4
    drawn = style.figure(title, max(6, 3.1 * across), 0.5 + down * height)
    for at, line in enumerate(lines, 1):
        _number_line(style.axes(drawn, down, across, at), line, height - 0.5, 24 if across > 1 else 48)
    return drawn


def _number_line(panel: Axes, line: NumberLine, inches: float, letters: int) -> None:
    low, high = padded_range(line.values, 0.04)
    values, sign = line.values.clip(low, high), 1 if line.lower_is_better else -1
    named = values[:_NAMED_ON_LINE]
    ends = sorted((sign * low, sign * high))
    gap = (high - low) * 0.85 * style.ROW / inches
    heights = sign * style.apart(sign * named, gap, ends[0] + gap / 2, ends[1] - gap / 2)

    panel.axvline(0.04, color=style.SOFT, linewidth=1)
    rest = values[_NAMED_ON_LINE :: 1 + len(values) // _MOST_MARKS]
    panel.plot(np.full(len(rest), 0.04), rest, "_", color=style.SOFT, alpha=0.4, markersize=8)
    leads = [[(0.04, value), (0.18, height)] for value, height in zip(named, heights, strict=True)]
    panel.add_collection(LineCollection(leads, colors=style.SOFT, linewidths=0.5, alpha=0.6))
    panel.plot(
        np.full(len(named), 0.04), named, "o", color=style.ACCENT, markersize=5, mec="white", mew=0.5, clip_on=False
    )
    names = [
        style.short(name, letters) + (" (off the scale)" if np.isinf(v) else "")
        for name, v in zip(line.names, line.values[:_NAMED_ON_LINE], strict=False)
    ]
    style.write_column(panel, names, heights, 0.18, "right")
    panel.set(xlim=(0, 1), xticks=[], ylim=(high, low) if line.lower_is_better else (low, high))
    panel.set_title(style.short(line.label), loc="left", **style.lettering([line.label], size=10))


def _heading(label: str) -> str:
    """Broken at its first space and, if it is long, after its first hyphen."""
    heading = style.short(label, 28).replace(" ", "\n", 1)
    return heading.replace("-", "-\n", 1) if len(label) > 13 else heading


def line_graph(title: str, names: Sequence[str], columns: Mapping[str, Floats], top: int | None = None) -> Figure:
    """A line an item through its rank in each column; NaN where it has none. Ranks far down share a bottom row."""
    ranks = np.array(list(columns.values()), dtype=float).T
    count, width = ranks.shape
    deepest = np.nanmax(ranks)
    depth = max(count, min(deepest, round(1.3 * count)))
    floor = depth + 1.5 if deepest > depth else depth
    heights = np.where(ranks > depth, floor, ranks)
    drawn = style.figure(title, max(8.5, 5 + 0.95 * width), 1.3 + style.ROW * max(floor, 8))
    panel = style.axes(drawn, grid="x")
    colors = [style.SERIES[at % len(style.SERIES)] for at in range(count)]
    across = np.arange(width)
    paths = [np.column_stack([across, row]) for row in heights]
    panel.add_collection(LineCollection(paths, colors=colors, linewidths=1.3, alpha=0.8))
    panel.scatter(np.tile(across, count), heights.ravel(), s=16, c=np.repeat(colors, width), zorder=3, clip_on=False)

    reach = 0.07 * max(width - 1, 1)
    for column, side, x in ((0, "left", -reach), (width - 1, "right", width - 1 + reach)):
        shown = np.array([at for at in np.argsort(ranks[:, column], kind="stable") if ranks[at, column] > 0], int)
        placed = style.apart(heights[shown, column], min(1, 0.9 * floor / max(floor, 8)), 0.7, floor + 0.3)
        pattern = "{1} · {0}" if side == "left" else "{0} · {1}"
        labels = [pattern.format(ordinal(ranks[at, column]), style.short(names[at], 26)) for at in shown]
        own = [colors[at] for at in shown]
        style.write_column(panel, labels, placed, float(side == "right"), side, own)
        leads = [[(column, heights[at, column]), (x, y)] for at, y in zip(shown, placed, strict=True)]
        panel.add_collection(LineCollection(leads, colors=own, linewidths=0.5, alpha=0.5))
    if floor > depth:
        panel.axhspan(floor - 0.6, floor + 0.6, color=style.LINE, linewidth=0, zorder=0)
        panel.set_xlabel(f"The grey row stands for any rank beyond {depth:,.0f}.", **style.lettering(color=style.SOFT))
    if top is not None and top < depth:
        panel.axhline(top + 0.5, color=style.INK, linewidth=1, linestyle="--")
    headings = [_heading(label) for label in columns]
    panel.xaxis.tick_top()
    panel.set_xticks(across, headings, **style.lettering(headings))
    panel.tick_params(length=0)
    panel.set(xlim=(-reach, width - 1 + reach), ylim=(floor + 0.7, 0.3), yticks=[])
    return drawn
