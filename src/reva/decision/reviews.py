"""Each entry's own reviews, for the agenda and for feedback."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.names import locate
from reva.core.scores import Scores

if TYPE_CHECKING:
    from reva.decision.result import Decision

OVERALL = "Overall"


class Reviews:
    """`marks` has the criteria and then the overall score, each with one value a score, as the judges gave them."""

    def __init__(self, decision: Decision) -> None:
        scores = decision.ranking.data
        assert isinstance(scores, Scores)
        self.scores, self.code = scores, locate(decision.table["item"], scores.items)
        self.marks: dict[str, Floats] = {
            column.name: column.cast(pl.Float64).to_numpy() for column in scores.criteria if column.dtype.is_numeric()
        }
        overall = scores.shown(scores.score)
        if not any(np.allclose(values, overall) for values in self.marks.values()):
            self.marks[f"{OVERALL} score" if OVERALL in self.marks else OVERALL] = overall
        self._order = np.lexsort((-scores.score, scores.item))
        self._starts = np.r_[0, np.cumsum(scores.counts())]

    def of(self, row: int) -> Ints:
        """The positions of the scores of a row of the decision's table, best first."""
        return self._order[self._starts[self.code[row]] : self._starts[self.code[row] + 1]]

    @cached_property
    def means(self) -> dict[str, Floats]:
        """Each row's average of each mark, NaN where it has none."""
        found: dict[str, Floats] = {}
        for name, values in self.marks.items():
            parts = np.nan_to_num(values), ~np.isnan(values)
            total, count = (np.bincount(self.scores.item, part, self.scores.size)[self.code] for part in parts)
            found[name] = total / np.where(count, count, np.nan)
        return found

    def sticking_point(self, row: int) -> str:
        """The mark on which the entry's judges are furthest apart, for the size of its scale."""
        own, widest = self.of(row), (0.0, "")
        if len(own) == 1:
            return "It has only one review."
        for name, values in self.marks.items():
            if len(given := values[own][~np.isnan(values[own])]) > 1 and (spread := np.ptp(given)):
                subject = "" if name == OVERALL else f" on {name}"
                said = f"Its reviews run from {given.min():.3g} to {given.max():.3g}{subject}: which is right?"
                widest = max(widest, (float(spread / (np.nanmax(values) - np.nanmin(values))), said))
        return widest[1] if widest[0] >= 1 / 3 else ""
