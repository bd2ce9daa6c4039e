"""The plot of forecasts."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from reva.core.wording import percent
from reva.ranking.fixtures import Forecasts
from reva.report.plots import style

_MOST_DRAWN = 40
_WIDE_ENOUGH = 0.07  # For a label.


def kinds(forecasts: Forecasts) -> dict[str, Callable[[Forecasts], Figure]]:
    return {"chances": chances}


def chances(forecasts: Forecasts) -> Figure:
    known = forecasts.table.drop_nulls("win")
    table, rows = known.head(_MOST_DRAWN), np.arange(min(known.height, _MOST_DRAWN))
    title = "Each side's chance to win" + (", and in grey that of a draw" if table["draw"].sum() else "")
    title += f": the first {table.height} of {known.height:,}" if known.height > table.height else ""
    drawn = style.figure(title, 7.5, 0.9 + 0.3 * table.height)
    panel, left = style.axes(drawn), np.zeros(table.height)
    for name, color in (("win", style.ACCENT), ("draw", style.VERDICTS["out"]), ("loss", style.AGAINST)):
        shares = table[name].to_numpy()
        labels = [percent(share) if share >= _WIDE_ENOUGH else "" for share in shares]
        bars = panel.barh(rows, shares, 0.75, left, color=color)
        panel.bar_label(bars, labels, label_type="center", **style.lettering(color="white"))
        left = left + shares
    first, second = (
        [style.short(name) + (" (home)" if name == home else "") for name, home in table.select(side, "home").rows()]
        for side in "ab"
    )
    style.name_rows(panel, first)
    style.write_column(panel, second, rows, 1, "right")
    panel.set(xlim=(0, 1), xticks=[])
    return drawn
