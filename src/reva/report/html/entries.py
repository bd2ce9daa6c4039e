"""The rows of a ranking's main table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl

from reva.core.games import Games
from reva.core.scores import Scores
from reva.ranking.table import attribute_columns
from reva.report import places
from reva.report.html.parts import Axis, details, folds, mark
from reva.report.text.ranking import ranking_columns

if TYPE_CHECKING:
    from reva.ranking.result import Ranking

_BESIDE_THE_NAME = ("rank", "item", "title", "why", "disagree", "decision", "mean_rank", "mean_last", "risen")
_MOST_SCORES = 10


class Entry(NamedTuple):
    rank: int
    item: str
    title: str | None
    why: str | None
    disagree: bool | None
    risen: int | None
    decision: str | None
    scores: str | None
    verdict: str
    bar: tuple[float, float, float] | None
    cells: tuple[str, ...]
    details: str


def entries(ranking: Ranking, groups: dict[str, pl.DataFrame], most_rows: int) -> dict[str, Any]:
    """All groups share one axis and one precision, so that their tables read alike."""
    table = pl.concat(groups.values()).head(most_rows)
    attributes = [name for name in attribute_columns(table, ranking.data.attributes.columns) if name != ranking.within]
    beside_the_name = {*_BESIDE_THE_NAME, *attributes, ranking.within}
    figures = ranking_columns(pl.DataFrame([column for column in table if column.name not in beside_the_name]))
    names = sorted(figures, key=lambda name: name != "chance")
    axis = None
    bars: Any = [None] * table.height
    if places.is_rated(table):
        axis = Axis.over(np.concatenate(places.spans(table)), reverse=ranking.info["lower_is_better"])
        bars = zip(*map(axis.at, places.spans(table)), strict=True)
    beside = [table[name] if name in table else [None] * table.height for name in Entry._fields[:7]]
    verdicts = [verdict for rows in groups.values() for verdict in places.verdicts(rows, ranking.top)]
    cells = zip(*(figures[name] for name in names), strict=True)
    rows = list(map(Entry, *beside, _scores(ranking, table["item"]), verdicts, bars, cells, details(table, attributes)))

    shown, start = [], 0
    for name, group in groups.items():
        if not (own := rows[start : start + group.height]):
            break
        cut = places.cut_rating(group, ranking.top)
        line = axis.at([cut])[0] if axis and cut is not None and axis.holds(cut) else None
        cuts = places.cuts(group, ranking.top)
        shown.append({"name": name, "rows": own, "folds": folds(len(own), ranking.top), "line": line, "cuts": cuts})
        start += group.height
    data = ranking.data
    counts = "reviews" if isinstance(data, Scores) else f"{data.event}s" if isinstance(data, Games) else "lists"
    return {
        "groups": shown,
        "headings": [counts if name == "count" else name for name in names],
        "has_decisions": "decision" in table,
        "ticks": axis.ticks(6) if axis else None,
        "left_out": ranking.table.height - table.height,
    }


def _scores(ranking: Ranking, items: pl.Series) -> list[str | None]:
    """Each item's scores, where they are few enough to read. Sorted, they do not tell who gave which."""
    scores = ranking.data
    is_in_several_groups = ranking.table["item"].n_unique() < ranking.table.height
    if not isinstance(scores, Scores) or is_in_several_groups:
        return [None] * len(items)
    codes = items.replace_strict(scores.items, np.arange(scores.size)).to_numpy()
    wanted = np.zeros(scores.size, dtype=bool)
    wanted[codes] = scores.counts()[codes] <= _MOST_SCORES
    kept = np.flatnonzero(wanted[scores.item])
    kept = kept[np.argsort(scores.score[kept])[::-1]]
    given: dict[int, list[str]] = {}
    for item, score in zip(scores.item[kept].tolist(), scores.shown(scores.score[kept]).tolist(), strict=True):
        given.setdefault(item, []).append(mark(score))
    return [", ".join(given[code]) if code in given else None for code in codes.tolist()]
