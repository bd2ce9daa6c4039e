"""From ratings to places, and from chances to decisions."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.notes import Note
from reva.core.wording import listed
from reva.ranking.ratings import Ratings

SURE = 0.9


def places(ratings: Ratings, scale: float) -> tuple[Ints, Ints]:
    """The items from best to worst, and their ranks. `scale` is the size of the numbers that were rated."""
    if ratings.order is not None:
        return ratings.order, np.arange(1, len(ratings.order) + 1)
    assert ratings.values is not None
    cost = -ratings.values
    order = np.argsort(cost, kind="stable")
    steps = np.r_[True, _are_apart(cost[order], scale)]
    rank = np.maximum.accumulate(np.where(steps, np.arange(1, len(order) + 1), 0))
    return order[np.lexsort((order, rank))], rank


def _are_apart(ascending: Floats, scale: float) -> Flags:
    """Whether neighbours differ by more than float noise."""
    finite = np.isfinite(ascending)
    values = np.where(finite, ascending, 0)
    size = np.abs(values)
    spread = np.ptp(values[finite]) if finite.any() else 0
    noise = 1e-9 * np.minimum(spread, np.maximum(size[1:], size.mean())) + 1e-13 * scale
    return np.asarray(np.where(finite[1:] & finite[:-1], np.diff(values) > noise, ascending[1:] != ascending[:-1]))


def out_below(top: int, size: int) -> float:
    """Where few can win, every chance starts small, so a small one alone rules nothing out."""
    return min(1 - SURE, top / (4 * size))


def decisions(chance: Floats, top: int) -> pl.Series:
    verdict = np.where(chance > SURE, 0, np.where(chance < out_below(top, len(chance)), 2, 1))
    return pl.Series("decision", ["in", "borderline", "out"]).gather(verdict)


def cut_notes(table: pl.DataFrame, top: int) -> list[Note]:
    if top >= table.height:
        return [Note("cut-takes-all", f"The cut at {top:,} takes every item.")]
    rank = table["rank"]
    if rank[top - 1] != rank[top]:
        return []
    tied = table["item"].filter(rank == rank[top])
    cause = (
        f"A tie crosses the cut at {top:,}: {listed(tied, 8)} share rank {rank[top]:,}, and only "
        f"{top - rank[top] + 1:,} of them can be in. They are listed by name, which is no ground for choosing. "
        "Settle it by discussion, a further review or a draw."
    )
    return [Note("tie-at-cut", cause, names=tied)]
