"""The plots of a backtest."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from reva.arrays import Floats
from reva.numerics.normal import Z90
from reva.report.plots import style

if TYPE_CHECKING:
    from reva.studies.backtest import Backtest


def kinds(backtest: Backtest) -> dict[str, Callable[[Backtest], Figure]]:
    found: dict[str, Callable[[Backtest], Figure]] = {"calibration": calibration} if backtest.calibration.height else {}
    return found | {"picks": lambda tested: picks(tested.table, tested.info["since"])}


def _wilson(share: Floats, count: Floats | int) -> tuple[Floats, Floats]:
    """A 90% interval in percent, which stays honest at 0% and 100%."""
    middle = (share * count + Z90**2 / 2) / (count + Z90**2)
    reach = Z90 * np.sqrt(count * share * (1 - share) + Z90**2 / 4) / (count + Z90**2)
    return 100 * (middle - reach), 100 * (middle + reach)


def calibration(backtest: Backtest) -> Figure:
    drawn = style.figure("Did favourites win as often as was said? With 90% intervals", 7, 5)
    panel = style.axes(drawn, grid="y")
    panel.plot([50, 100], [50, 100], color=style.SOFT, linewidth=0.8, linestyle="--")
    labels = backtest.table.drop_nulls("log_loss")["method"].head(len(style.SERIES)).to_list()
    lines = []
    for label, color in zip(labels, style.SERIES, strict=False):
        bands = backtest.calibration.filter(method=label)
        said, won = 100 * bands["chance"].to_numpy(), bands["won"].to_numpy()
        panel.vlines(said, *_wilson(won, bands["games"].to_numpy()), colors=color, linewidth=3, alpha=0.2)
        lines += panel.plot(said, 100 * won, "o-", color=color, markersize=4, linewidth=1.2)
    names = [style.short(label) for label in labels]
    for text in panel.legend(lines, names, loc="lower right", frameon=False).get_texts():
        text.update(style.lettering(names))
    panel.set_xlabel("the favourite's chance, %", **style.lettering(color=style.SOFT))
    panel.set_ylabel("% of decided games that it won", **style.lettering(color=style.SOFT))
    return drawn


def picks(table: pl.DataFrame, since: str) -> Figure:
    accuracy, games = table["accuracy"].to_numpy(), table["games"][0]
    drawn = style.figure(f"Winners picked in {games:,} games from {style.short(since)}", 7.5, 1.5 + 0.3 * len(accuracy))
    panel, rows = style.axes(drawn, grid="x"), np.arange(len(accuracy))
    panel.hlines(rows, *_wilson(accuracy, games), colors=style.ACCENT, linewidth=5, alpha=0.3)
    panel.plot(100 * accuracy, rows, "o", color=style.ACCENT)
    style.name_rows(panel, [style.short(label) for label in table["method"]])
    style.write_column(panel, [f"{share:.1%}" for share in accuracy], rows, 1, "right")
    panel.set_xlabel("% right, with 90% intervals", **style.lettering(color=style.SOFT))
    return drawn
