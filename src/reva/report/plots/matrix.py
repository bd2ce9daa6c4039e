"""The differential matrix, reordered by a ranking. A perfect order leaves nothing below the diagonal."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from reva.core.convert import Data, convert
from reva.core.games import Games
from reva.core.head_to_head import HeadToHead
from reva.core.lists import Lists
from reva.core.scores import Scores
from reva.report import places
from reva.report.plots import style

if TYPE_CHECKING:
    from reva.ranking.result import Ranking

_NUMBERED, _NAMED, _MOST_CELLS, _MOST_ITEMS = 12, 60, 200, 1_000


def matrix(ranking: Ranking) -> Figure:
    """Cell (i, j) is the summed margin of i's wins over j. In a long ranking, neighbours share a cell."""
    order, unlisted = ranking.table["item"].unique(maintain_order=True), ranking.info.get("unlisted", "unseen")
    data, stride = _sampled(ranking.data, order, unlisted)
    totals, _ = convert(data, (HeadToHead,), unlisted)
    size = len(order)
    position = totals.items.replace_strict(order, np.arange(size)).to_numpy()
    wins, what = (totals.wins, "wins") if totals.margins is None else (totals.margins, "winning margins")
    winner = position[np.concatenate([totals.first, totals.second])]
    loser, amounts = np.roll(winner, len(totals.first)), wins.ravel()
    shared = stride * -(-size // (stride * _MOST_CELLS))
    side = -(-size // shared)
    cells = np.bincount(winner // shared * side + loser // shared, amounts, side**2).reshape(side, side)

    inches = 5.5 if size <= _NUMBERED else min(2.5 + 0.15 * max(size, 26), 11.5) if size <= _NAMED else 7.5
    drawn = style.figure(
        f"Differential matrix in the order of {ranking.info['method']}", max(inches, 6.5), inches + 0.5
    )
    panel = style.axes(drawn)
    strength = np.minimum(cells / (np.quantile(cells[cells > 0], 0.98) if cells.any() else 1), 1)
    tones = np.where(np.tri(side, k=-1, dtype=bool)[..., None], to_rgb(style.AGAINST), to_rgb(style.ACCENT))
    depth = np.where(cells > 0, 0.12 + 0.88 * strength, 0)[..., None]
    edge = side * shared + 0.5
    panel.imshow(1 - depth * (1 - tones), extent=(0.5, edge, edge, 0.5), interpolation="nearest", aspect="auto")
    panel.plot([0.5, edge], [0.5, edge], color=style.SOFT, linewidth=0.6)
    panel.spines[:].set(visible=True, color=style.LINE)
    panel.xaxis.tick_top()
    panel.tick_params(length=0)
    if size <= _NAMED:
        names, at = [style.short(name, 20) for name in order], np.arange(1, size + 1)
        style.write_column(panel, names, at, 0, "left")
        panel.set_yticks([])
        panel.set_xticks(
            at, names, rotation=90 if size > 6 or max(map(len, names)) > 8 else 0, **style.lettering(names)
        )
    else:
        label = f"rank ({shared} {places.noun(ranking)}s to a cell)" if shared > 1 else "rank"
        panel.set_ylabel(label, **style.lettering())
    for row, column in np.argwhere(cells) if size <= _NUMBERED else ():
        value, color = cells[row, column], "white" if strength[row, column] > 0.55 else style.INK
        text = f"{value:.{3 if value < 100 else 5}g}"
        panel.text(column + 1, row + 1, text, ha="center", va="center", **style.lettering(color=color))
    against = amounts[winner > loser].sum() / (amounts.sum() or 1)
    verdict = f"In red, the {against:.1%} that go against the order." if against else "None go against the order."
    sample = f", from one item in {stride}" if stride > 1 else ""
    caption = f"Each row's {what} over each column{sample}. {verdict}"
    panel.set_xlabel(caption, loc="right", labelpad=8, **style.lettering(size=8, color=style.SOFT))
    return drawn


def _sampled(data: Data, order: pl.Series, unlisted: str) -> tuple[Data, int]:
    """Long lists make every pair meet. One item in so many, evenly along the order, gives the same picture."""
    if isinstance(data, Games) or data.size <= _MOST_ITEMS:
        return data, 1
    if unlisted == "unseen" and (np.bincount(data.judge).astype(float) ** 2).sum() <= 10 * _MOST_ITEMS**2:
        return data, 1
    stride = -(-data.size // _MOST_ITEMS)
    kept = data.items.is_in(order.gather_every(stride).implode()).to_numpy()
    if isinstance(data, Scores):
        return data.only(np.flatnonzero(kept)), stride
    own = kept[data.item]
    sample = Lists(data.items, data.judges, data.item[own], data.judge[own], data.position[own], weight=data.weight)
    return sample, stride
