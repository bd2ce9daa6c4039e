"""What plots and pages both work out from a ranking's table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.games import Games
from reva.core.scores import Scores
from reva.core.wording import counted

if TYPE_CHECKING:
    from reva.ranking.result import Ranking

DECISIONS = ("in", "borderline", "out")


def noun(ranking: Ranking) -> str:
    return ranking.data.noun if isinstance(ranking.data, Games) else "item"


def ordinal(rank: float) -> str:
    """Beside an item that is named by a number, `3rd` cannot be mistaken for the name."""
    number = int(rank)
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"


def is_rated(table: pl.DataFrame) -> bool:
    return not table["rating"].has_nulls()


def by_group(table: pl.DataFrame, within: str | None) -> dict[str, pl.DataFrame]:
    """Each group's rows by its name. Without groups, all rows under the name ''."""
    if within is None:
        return {"": table}
    return {str(name): rows for (name,), rows in table.partition_by(within, as_dict=True).items()}


def spans(table: pl.DataFrame) -> tuple[Floats, Floats, Floats]:
    """The low end of each interval, the rating and the high end; all the rating where there are no intervals."""
    low, rating, high = (table[name if name in table else "rating"].to_numpy() for name in ("low", "rating", "high"))
    return low, rating, high


def padded_range(values: Floats, margin: float) -> tuple[float, float]:
    """The ends of an axis: a `margin` of the range beyond the finite values, and some room if they are all alike."""
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0, 0)
    pad = margin * (high - low) if high - low > 1e-9 * abs(high) else max(1, abs(high) / 10)
    return low - pad, high + pad


def evenly(size: int, most: int) -> Ints:
    """At most `most` of so many rows, spread evenly from the first to the last."""
    return np.unique(np.linspace(0, size - 1, most).round().astype(int))


def verdicts(table: pl.DataFrame, top: int | None) -> list[str]:
    """The decision where there is one, else the side of the cut, else `plain`."""
    if "decision" in table:
        return table["decision"].to_list()
    start, stop = tie_at_cut(table, top or table.height)
    return ["plain" if at < start else "borderline" if at < stop else "out" for at in range(table.height)]


def tie_at_cut(table: pl.DataFrame, top: int) -> tuple[int, int]:
    """The rows that a tie across the cut spans, or an empty span at the cut."""
    rank = table["rank"]
    if top >= table.height or rank[top - 1] != rank[top]:
        return top, top
    return int((rank < rank[top]).sum()), int((rank <= rank[top]).sum())


def cuts(table: pl.DataFrame, top: int | None) -> dict[int, str]:
    """The lines to draw, by the row that each stands before. A tie is fenced off whole, and never cut by name."""
    if top is None or top >= table.height:
        return {}
    start, stop = tie_at_cut(table, top)
    tie = {start: f"{stop - start:,} tie for {counted(top - start, 'place')}"} if start < stop else {}
    return tie | {stop: f"cut: top {top:,}"}


def cut_rating(table: pl.DataFrame, top: int | None) -> float | None:
    """Halfway between the last rating that is in and the first that is not."""
    if top is None or top >= table.height or not is_rated(table):
        return None
    around = table["rating"][top - 1 : top + 1]
    return float(around.sum()) / 2 if around.is_finite().all() else None


def with_moves(ranking: Ranking) -> pl.DataFrame:
    """The table, and for scores `mean_rank`, `mean_last` (the end of its tie), and the places that each has `risen`.

    Parting a tie of means is no move.
    """
    if not isinstance(ranking.data, Scores):
        return ranking.table
    group = pl.lit(0) if ranking.within is None else pl.col(ranking.within)
    mean, best_first = pl.col("mean").round_sig_figs(11), not ranking.data.lower_is_better
    own_last = pl.col("rank").rank("max").over(group).cast(pl.Int64)
    return ranking.table.with_columns(
        mean_rank=mean.rank("min", descending=best_first).over(group).cast(pl.Int64),
        mean_last=mean.rank("max", descending=best_first).over(group).cast(pl.Int64),
    ).with_columns(risen=(pl.col("mean_rank") - own_last).clip(0) - (pl.col("rank") - pl.col("mean_last")).clip(0))
