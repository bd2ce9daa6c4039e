"""The plots of one ranking."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reva.arrays import Ints
from reva.core.games import Games
from reva.core.scores import Scores
from reva.core.wording import counted
from reva.report import places
from reva.report.plots import style
from reva.report.plots.history import history
from reva.report.plots.lines import NumberLine, line_graph, number_lines
from reva.report.plots.matrix import matrix

if TYPE_CHECKING:
    from reva.ranking.result import Ranking

_ALL_NAMED, _CLOSE_UP, _MOST_GROUPS, _ROWS_A_GROUP, _MOST_MARKS, _MOST_JUDGES = 70, 40, 12, 16, 1_000, 60


def kinds(ranking: Ranking) -> dict[str, Callable[[Ranking], Figure]]:
    found: dict[str, Callable[[Ranking], Figure]] = {}
    if places.is_rated(ranking.table):
        found |= {"ratings": ratings, "number-line": number_line}
    if not isinstance(ranking.data, Games) or ranking.data.players is None:
        found["matrix"] = matrix
    if ranking.has_history:
        found["history"] = history
    if isinstance(ranking.data, Scores):
        found |= {"judges": judges} | ({} if ranking.within else {"lines": lines})
    return found


def _groups(ranking: Ranking, most: int) -> tuple[dict[str, pl.DataFrame], str]:
    """The groups that fit in a picture, and words for the title if some do not."""
    groups = places.by_group(ranking.table, ranking.within)
    rest = f": the first {most} of {len(groups):,} groups" if len(groups) > most else ""
    return dict(list(groups.items())[:most]), rest


def row_names(table: pl.DataFrame, letters: int) -> list[str]:
    titles, statuses = (table[name] if name in table else [None] * table.height for name in ("title", "status"))
    names = []
    for item, title, status in zip(table["item"], titles, statuses, strict=True):
        name = style.short(item, letters)
        room = letters - len(name) - 2
        if title and room > 3:
            name += f" {style.short(title[:room], room)}{'…' if len(title) > room else ''}"
        names.append(f"{name} (inactive)" if status == "inactive" else name)
    return names


def ratings(ranking: Ranking) -> Figure:
    """Ratings with their intervals and the cut. A long ranking is drawn whole, beside its rows at the cut by name."""
    table, top = ranking.table, ranking.top
    title = f"Ratings by {ranking.info['method']}" + (", with 90% intervals" if "low" in table else "")
    groups, rest = _groups(ranking, _MOST_GROUPS)
    if ranking.within is not None:
        across = min(len(groups), 3)
        down, most = -(-len(groups) // across), _ALL_NAMED if len(groups) <= across else _ROWS_A_GROUP
        rows = min(most, max(group.height for group in groups.values()))
        drawn = style.figure(title + rest, max(7.5, 4.6 * across), 0.8 + down * (0.9 + style.ROW * rows))
        for at, (name, group) in enumerate(groups.items(), 1):
            _named_rows(style.axes(drawn, down, across, at, grid="x"), ranking, group, most, name, 22)
    elif table.height <= _ALL_NAMED:
        drawn = style.figure(title, 8, 1.4 + style.ROW * max(table.height, 7))
        _named_rows(style.axes(drawn, grid="x"), ranking, table, _ALL_NAMED, "", 40)
    else:
        drawn = style.figure(title, 11, 1.6 + style.ROW * _CLOSE_UP)
        _whole_field(style.axes(drawn, 1, 2, 1, grid="x"), ranking)
        _named_rows(style.axes(drawn, 1, 2, 2, grid="x"), ranking, table, _CLOSE_UP, "", 32)

    words = places.DECISIONS if "decision" in table else ()
    keys = [Line2D([], [], color=style.VERDICTS[word], marker="o", linestyle="", label=word) for word in words]
    if top is not None and top < table.height:
        keys.append(Line2D([], [], color=style.INK, linewidth=1, linestyle="--", label=f"the cut: top {top:,}"))
    if keys:
        drawn.legend(handles=keys, loc="outside lower center", ncols=4, frameon=False, fontsize=style.SIZE)
    return drawn


def _named_rows(panel: Axes, ranking: Ranking, table: pl.DataFrame, most: int, label: str, letters: int) -> None:
    top = ranking.top if ranking.top and ranking.top < table.height else None
    start = max(0, min((top or 0) - most // 2, table.height - most))
    rows = table.slice(start, most)
    colors = [style.VERDICTS[verdict] for verdict in places.verdicts(table, top)[start : start + most]]
    marks(panel, ranking, rows, np.arange(rows.height), colors, thickness=4)
    style.name_rows(
        panel,
        [f"{name} · {places.ordinal(rank)}" for name, rank in zip(row_names(rows, letters), rows["rank"], strict=True)],
    )
    for row in places.cuts(table, top):
        if start <= row <= start + rows.height:
            panel.axhline(row - start - 0.5, color=style.INK, linewidth=1, linestyle="--")
    part = f"rows {start + 1:,} to {start + rows.height:,} of {table.height:,}" if rows.height < table.height else ""
    heading = "\n".join(filter(None, [style.short(label, 36), part]))
    panel.set_title(heading, loc="left", **style.lettering([heading]))


def _whole_field(panel: Axes, ranking: Ranking) -> None:
    table, top = ranking.table, ranking.top
    shown = places.evenly(table.height, _MOST_MARKS)
    verdicts = places.verdicts(table, top)
    marks(panel, ranking, table[shown], shown + 1, [style.VERDICTS[verdicts[at]] for at in shown], thickness=1.5)
    if top is not None and top < table.height:
        panel.axhline(top + 0.5, color=style.INK, linewidth=1, linestyle="--")
    panel.set_ylim(1.01 * table.height, -0.01 * table.height)
    panel.set_ylabel("rank", **style.lettering(color=style.SOFT))
    panel.set_title(f"all {counted(table.height, places.noun(ranking))}", loc="left", **style.lettering())


def marks(
    panel: Axes, ranking: Ranking, rows: pl.DataFrame, heights: Ints, colors: list[str], thickness: float
) -> None:
    low, rating, high = places.spans(rows)
    if "low" in rows:
        panel.hlines(heights, low, high, colors=colors, linewidth=thickness, alpha=0.3, capstyle="round")
    panel.scatter(rating, heights, s=6 * thickness, c=colors, linewidths=0, zorder=3)
    for height in heights[np.isinf(rating)]:
        panel.text(
            1, height, "infinite →", transform=panel.get_yaxis_transform(), ha="right", va="center", **style.lettering()
        )
    if ranking.info["lower_is_better"]:
        panel.invert_xaxis()
    panel.set_xlabel(
        "rating (lower is better)" if ranking.info["lower_is_better"] else "rating", **style.lettering(color=style.SOFT)
    )


def number_line(ranking: Ranking) -> Figure:
    groups, rest = _groups(ranking, 8)
    lower = ranking.info["lower_is_better"]
    drawn = [
        NumberLine(
            name, row_names(rows.head(_ALL_NAMED), 24 if len(groups) > 1 else 48), rows["rating"].to_numpy(), lower
        )
        for name, rows in groups.items()
    ]
    return number_lines(f"Ratings by {ranking.info['method']}{rest}", drawn)


def lines(ranking: Ranking) -> Figure:
    """Each item's rank by its plain mean, joined to its rank here."""
    table = places.with_moves(ranking)
    rows = table if table.height <= _ALL_NAMED else table.head(_CLOSE_UP)
    method = ranking.info["method"]
    part = "" if rows is table else f": the first {rows.height} of {table.height:,}"
    title = f"From the plain means to {method}{part}"
    columns = {"plain mean": rows["mean_rank"].to_numpy(), method: rows["rank"].to_numpy()}
    return line_graph(title, row_names(rows, 26), columns, ranking.top)


def judges(ranking: Ranking) -> Figure:
    """Each judge's leniency. Of many, the most generous and the harshest are named, beside a histogram of all."""
    table = ranking.judges.drop_nulls("leniency").sort("leniency", descending=True, maintain_order=True)
    is_long = table.height > _MOST_JUDGES
    rows = pl.concat([table.head(_CLOSE_UP // 2), table.tail(_CLOSE_UP // 2)]) if is_long else table
    drawn = style.figure("Judges' leniency", 11 if is_long else 7.5, 1.3 + style.ROW * max(rows.height, 7))
    label = "← harsh      points of the scale      generous →"
    if is_long:
        whole = style.axes(drawn, 1, 2, 1, grid="y")
        reach = max(float(np.abs(table["leniency"].to_numpy()).max()), 1e-9)
        counts, edges = np.histogram(table["leniency"].to_numpy(), 30, (-reach, reach))
        colors = [style.AGAINST] * 15 + [style.ACCENT] * 15
        whole.bar(edges[:-1], counts, 0.9 * np.diff(edges), align="edge", color=colors, alpha=0.8)
        whole.set_title(f"all {table.height:,} judges", loc="left", **style.lettering())
        whole.set_xlabel(label, **style.lettering(color=style.SOFT))
    panel = style.axes(drawn, 1, 1 + is_long, 1 + is_long, grid="x")
    leniency = rows["leniency"].to_numpy()
    panel.barh(
        np.arange(rows.height),
        leniency,
        0.65,
        color=[style.ACCENT if v > 0 else style.AGAINST for v in leniency],
        alpha=0.8,
    )
    panel.axvline(0, color=style.INK, linewidth=0.8)
    names = rows["judge"] if ranking.within is None else rows["judge"] + ", " + rows[ranking.within]
    style.name_rows(
        panel, [f"{style.short(name)} ({count:,})" for name, count in zip(names, rows["count"], strict=True)]
    )
    heading = "the most generous and the harshest" if is_long else "each judge"
    heading = f"{heading}, with the number of scores" if rows.height else "No two judges scored the same item."
    panel.set_title(heading, loc="left", **style.lettering())
    panel.set_xlabel(label, **style.lettering(color=style.SOFT))
    return drawn
