"""Judges' scores of items."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints, positions_of
from reva.core.groups import components
from reva.core.names import drop_unused
from reva.core.observations import Observations
from reva.core.wording import counted


class Scores(Observations):
    """Arrays hold one entry a score: `item` and `judge` (positions in `items` and `judges`), `score` and `weight`.

    A higher `score` is always better: where the judges' scale runs the other way it is negated here, and `shown` turns
    it back. Every name occurs. A judge scores an item at most once, or once in each `cluster` (a prompt or a task).
    If the scores are `anonymous`, `judge` is a mere slot and says nothing of who gave them. `criteria` (the marks
    behind each score, as given) and `comments` have a row a score, or no columns.
    """

    link = "share no judge"

    aliases: tuple[str, ...] = ()
    """The judges' other names in the source, such as the name beside an address. Letters must hide these too."""

    def __init__(
        self,
        items: pl.Series,
        judges: pl.Series,
        item: Ints,
        judge: Ints,
        score: Floats,
        *,
        weight: Floats | None = None,
        cluster: Ints | None = None,
        lower_is_better: bool = False,
        anonymous: bool = False,
        criteria: pl.DataFrame | None = None,
        comments: pl.DataFrame | None = None,
        **shared: Any,
    ) -> None:
        super().__init__(items, **shared)
        self.judges, self.item, self.judge, self.cluster = judges, item, judge, cluster
        self.lower_is_better, self.anonymous = bool(lower_is_better), anonymous
        self.score = self.shown(score)
        self.weight = None if weight is None else weight / weight.mean()
        self.criteria, self.comments = (pl.DataFrame() if frame is None else frame for frame in (criteria, comments))

    def shown(self, values: Floats) -> Floats:
        """Values on the judges' own scale."""
        return 0 - values if self.lower_is_better else values

    @property
    def summary(self) -> str:
        direction = "Lower" if self.lower_is_better else "Higher"
        judges = "anonymous judges" if self.anonymous else counted(len(self.judges), "judge")
        return (
            f"Read {counted(len(self.score), 'score')} of {counted(self.size, 'item')} by {judges} "
            f"({self.provenance.layout}). {direction} is better."
        )

    @property
    def table(self) -> pl.DataFrame:
        """The scores as read: judge, item, score and any weight."""
        weight = {} if self.weight is None else {"weight": self.weight}
        names = {"judge": self.judges.gather(self.judge), "item": self.items.gather(self.item)}
        return pl.DataFrame({**names, "score": self.shown(self.score), **weight})

    @property
    def has_repeats(self) -> bool:
        """Whether any item was scored on more than one prompt."""
        if self.cluster is None:
            return False
        one = np.empty(self.size, dtype=self.cluster.dtype)
        one[self.item] = self.cluster
        return bool((one[self.item] != self.cluster).any())

    def counts(self) -> Ints:
        return np.bincount(self.item, minlength=self.size)

    def judge_counts(self) -> Ints:
        return np.bincount(self.judge, minlength=len(self.judges))

    def means(self) -> Floats:
        """Each item's plain average, without weights."""
        return np.bincount(self.item, self.score, self.size) / self.counts()

    def average(self, values: Floats) -> Floats:
        """Each item's weighted average of one value a score."""
        weighted = values if self.weight is None else values * self.weight
        return np.bincount(self.item, weighted, self.size) / np.bincount(self.item, self.weight, self.size)

    def groups(self) -> Ints:
        """Label the items so that those linked by a chain of judges share a label."""
        if self.anonymous:  # Nothing is known of judges, so nothing keeps items apart.
            return np.zeros(self.size, dtype=np.int32)
        anchor = np.empty(len(self.judges), dtype=np.int32)
        anchor[self.judge] = self.item
        return components(self.item, anchor[self.judge], self.size)

    def take(self, chosen: Flags | Ints) -> Self:
        """Some of the scores. Items and judges left without one are dropped."""
        kept = positions_of(chosen)
        part, (item,) = self._part(kept, self.item[kept])
        part.item = item
        part.judges, (part.judge,) = drop_unused(self.judges, self.judge[kept])
        part.score = self.score[kept]
        part.cluster = None if self.cluster is None else self.cluster[kept]
        part.weight = None if self.weight is None else self.weight[kept] / self.weight[kept].mean()
        part.criteria, part.comments = (
            frame[kept] if frame.width else frame for frame in (self.criteria, self.comments)
        )
        return part

    def only(self, items: Ints) -> Self:
        """The scores of these items alone."""
        return self.take(np.isin(self.item, items))

    def split(self, column: str) -> dict[str, Self]:
        parts = self.provenance.partition(column, self.positions(np.arange(len(self.score))))
        return {name: self.take(part) for name, part in parts.items()}
