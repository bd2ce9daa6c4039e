"""The page for a ranking: the decision first, then what a reader needs to question it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from reva.core.scores import Scores
from reva.core.wording import counted, percent
from reva.decision.decide import decide
from reva.report import places
from reva.report.html.agenda import agenda
from reva.report.html.entries import entries
from reva.report.html.method import method_view
from reva.report.html.parts import BRIEF_ROWS, MOST_ROWS, Axis, folds, picture
from reva.report.terminal import decimals_for, filled, formatted

if TYPE_CHECKING:
    from reva.ranking.result import Ranking

_MOST_NAMED, _MOST_MOVES, _FEW_GROUPS, _MOST_JUDGES, _MOST_MARKS = 14, 6, 6, 5_000, 400
_MOST_WINNERS = 500


def view(ranking: Ranking, brief: bool) -> dict[str, Any]:
    table, top, noun = places.with_moves(ranking), ranking.top, places.noun(ranking)
    groups = places.by_group(table, ranking.within)
    shared = {
        "heading": _heading(ranking, len(groups)),
        "noun": noun,
        "top": top,
        "within": ranking.within,
        "method": method_view(ranking.info),
        "lower_is_better": ranking.info["lower_is_better"],
        **entries(ranking, groups, BRIEF_ROWS if brief else MOST_ROWS),
    }
    if brief:
        return shared
    is_small = len(groups) <= _FEW_GROUPS
    has_judges = isinstance(ranking.data, Scores) and ranking.judges.height
    has_ratings = places.is_rated(table)
    return shared | {
        "size": table.height,
        "columns": filled(table).columns,
        "tally": _tally(table),
        "outcomes": [_outcome(name, rows, top) for name, rows in groups.items()][: len(shared["groups"])],
        "is_small": is_small,
        "agenda": agenda(decide(ranking)) if top and is_small and top < table.height <= MOST_ROWS else None,
        "overview": _overview(ranking) if has_ratings and len(groups) == 1 and table.height >= 15 else None,
        "matrix": None if has_ratings or len(groups) > 1 or table.height < 2 else picture(ranking.plot("matrix")),
        "over_time": picture(ranking.plot("history")) if ranking.has_history else None,
        "moves": _moves(table, ranking) if "risen" in table else None,
        "voters": _voters(ranking.judges, ranking.within) if "agreement" in ranking.judges else None,
        "judges": _judges(ranking.judges, ranking.within) if has_judges else None,
    }


def _heading(ranking: Ranking, groups: int) -> str:
    size, top = ranking.table.height, ranking.top
    items = counted(size, places.noun(ranking))
    if ranking.within is not None:
        return f"{f'The top {top:,} in each of' if top else 'Rankings within'} {counted(groups, 'group')}"
    return f"The top {top:,} of {items}" if top and top < size else f"A ranking of {items}"


def _tally(table: pl.DataFrame) -> dict[str, int] | None:
    return {word: int((table["decision"] == word).sum()) for word in places.DECISIONS} if "decision" in table else None


def _outcome(name: str, rows: pl.DataFrame, top: int | None) -> dict[str, Any]:
    """Who is on the shortlist, or without a cut who leads; and who is in a tie that crosses the cut."""
    rows = rows.with_row_index("at")
    start, stop = places.tie_at_cut(rows, top or 3)
    sure, tied = (rows[:start], rows[start:stop]) if top else (rows[:stop], rows.clear())
    return {
        "name": name,
        "size": rows.height,
        "tally": _tally(rows),
        "leaders": _named(sure, _MOST_WINNERS if top else _MOST_NAMED),
        "tied": _named(tied, _MOST_WINNERS),
        "places_left": (top or 0) - sure.height,
    }


def _named(rows: pl.DataFrame, most: int) -> dict[str, Any]:
    named = [
        {
            **{name: row.get(name) for name in ("at", "rank", "item", "title", "decision")},
            "chance": percent(row["chance"]) if "chance" in row else "",
            "ranks": (row["rank_low"], row["rank_high"]) if "rank_low" in row else None,
        }
        for row in rows.head(most).iter_rows(named=True)
    ]
    return {"rows": named, "count": rows.height, "more": rows.height - len(named)}


def _overview(ranking: Ranking) -> dict[str, Any]:
    """Every rating against its rank, as paths on a square of 100, thinned to what a screen can show."""
    table, top = ranking.table, ranking.top
    size = table.height
    axis = Axis.over(np.concatenate(places.spans(table)), reverse=not ranking.info["lower_is_better"])
    across = Axis(0.5 - size / 100, size * 1.01 + 0.5)
    shown = places.evenly(size, _MOST_MARKS)
    verdicts = places.verdicts(table, top)
    paths: dict[str, tuple[list[str], list[str]]] = {}
    heights = (axis.at(values[shown]) for values in places.spans(table))
    for at, x, low, y, high in zip(shown, across.at(shown + 1.0), *heights, strict=True):
        ranges, dots = paths.setdefault(verdicts[at], ([], []))
        ranges.append(f"M{x} {low}V{high}")
        dots.append(f"M{x} {y}h0")
    return {
        "paths": {word: ("".join(ranges), "".join(dots)) for word, (ranges, dots) in paths.items()},
        "heights": axis.ticks(6),
        "ranks": [(across.at([1])[0], "1"), *(tick for tick in across.ticks(7, 1) if tick[0] > 8)],
        "cut": across.at([top + 0.5])[0] if top and top < size else None,
        "is_dense": size > 120,
        "is_thinned": size > _MOST_MARKS,
    }


def _moves(table: pl.DataFrame, ranking: Ranking) -> dict[str, Any]:
    """Those that the plain means would put on the other side of the cut, then the longest moves."""
    top = ranking.top or 0
    gains, loses = pl.col("mean_rank") > top, pl.col("mean_last") <= top
    side = pl.when(pl.col("rank") <= top).then(gains.cast(pl.Int8)).otherwise(-loses.cast(pl.Int8))
    moved = table.filter(pl.col("risen") != 0).with_columns(crossed=side)
    shown = moved.sort(pl.col("crossed").abs(), pl.col("risen").abs(), descending=True, maintain_order=True)
    crossed = int((moved["crossed"] != 0).sum())
    return {
        "count": moved.height,
        "gained": int((moved["crossed"] > 0).sum()),
        "lost": int((moved["crossed"] < 0).sum()),
        "rows": shown.head(min(max(crossed, _MOST_MOVES), 2 * _MOST_MOVES)).to_dicts(),
    }


def _voters(judges: pl.DataFrame, within: str | None) -> dict[str, Any]:
    """The judges of comparisons: those with a flag first, then the least reliable."""
    shown = judges.sort(pl.col("flag").is_null(), "reliability", maintain_order=True).head(_MOST_JUDGES)
    cells = {
        name: formatted(shown[name], 2) for name in (within, "count", "reliability", "lean") if name and name in shown
    }
    cells["agreement"] = ["" if share is None else f"{share:.0%}" for share in shown["agreement"]]
    return {
        "headings": ["votes" if name == "count" else name for name in cells],
        "rows": list(zip(shown["judge"], shown["flag"], zip(*cells.values(), strict=True), strict=True)),
        "folds": folds(shown.height),
        "left_out": judges.height - shown.height,
    }


def _judges(judges: pl.DataFrame, within: str | None) -> dict[str, Any]:
    shown = judges.sort("leniency", descending=True, nulls_last=True, maintain_order=True)
    if shown.height > _MOST_JUDGES:
        shown = pl.concat([shown.head(_MOST_JUDGES // 2), shown.tail(_MOST_JUDGES // 2)])
    leniency = shown["leniency"].fill_null(0).to_numpy()
    reach = np.abs(leniency).max()
    axis = Axis.over(np.array([-reach, reach]))
    names = [name for name in (within, "count", "mean", "leniency", "noise", "scale") if name and name in shown]
    digits = decimals_for(shown["mean"])
    cells = {name: formatted(shown[name], 2 if name == "scale" else digits) for name in names}
    cells["leniency"] = ["" if value is None else f"{value:+z.{digits}f}" for value in shown["leniency"]]
    return {
        "count": judges.height,
        "headings": ["scores" if name == "count" else name for name in names],
        "rows": list(zip(shown["judge"], axis.at(leniency), zip(*cells.values(), strict=True), strict=True)),
        "folds": folds(shown.height),
        "left_out": judges.height - shown.height,
    }
