"""How the ratings of a ranking's leaders have moved."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from matplotlib import dates
from matplotlib.figure import Figure

from reva.report.plots import style

if TYPE_CHECKING:
    from reva.ranking.result import Ranking

LEADERS = 5
_MOST_POINTS = 400  # On one line.
_YEARS = 25  # Over more, the leaders' lines are a tangle.


def history(ranking: Ranking) -> Figure:
    group, part = next(((name, part) for name, part in ranking.parts.items() if part.has_history), ("", ranking))
    names = part.table["item"].head(LEADERS).to_list()
    rows = part.history.filter(pl.col("item").is_in(names))
    recent = rows.filter(pl.col("date") >= pl.col("date").max().dt.offset_by(f"-{_YEARS}y"))
    title = f"Ratings of the first {len(names)}" + (f" in {style.short(group)}" if group else "")
    title += " over time" if recent.height == rows.height else f" over the last {_YEARS} years"
    drawn = style.figure(f"{title}, with 90% intervals", 8, 4)
    panel, ends = style.axes(drawn, grid="y"), []
    for name, color in zip(names, style.SERIES, strict=False):
        own = recent.filter(item=name)
        own = own.reverse().gather_every(1 + own.height // _MOST_POINTS).reverse()
        date, rating, low, high = (own[column].to_numpy() for column in ("date", "rating", "low", "high"))
        panel.fill_between(date, low, high, color=color, alpha=0.1, linewidth=0)
        panel.plot(date, rating, color=color, linewidth=1.6, marker="o" if own.height == 1 else None)
        ends.append(rating[-1] if own.height else 0)
    locator = dates.AutoDateLocator()  # type: ignore[no-untyped-call]
    panel.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    panel.margins(x=0)
    bottom, top = panel.get_ylim()
    heights = style.apart(np.array(ends), (top - bottom) / 20, bottom, top)
    style.write_column(panel, [style.short(name, 24) for name in names], heights, 1, "right", style.SERIES)
    panel.set_ylabel("rating, against the average of the time", **style.lettering(color=style.SOFT))
    return drawn
