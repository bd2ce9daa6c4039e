"""Search results: for each topic, a ranked list of documents from each run."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.lists import Lists
from reva.core.notes import Setting
from reva.core.wording import counted
from reva.numerics.grouping import members

TOPIC = "topic"


class Runs(Lists):
    """Lists that are only ever merged within a topic. `topic` has an entry a list: its position in `topics`.

    Unlike other lists' `items`, these are not sorted.
    """

    def __init__(
        self,
        items: pl.Series,
        runs: pl.Series,
        topics: pl.Series,
        item: Ints,
        run: Ints,
        topic: Ints,
        rank: Floats,
        rating: Floats,
        **shared: Any,
    ) -> None:
        """`item`, `run`, `topic`, `rank` and `rating` have an entry for each document that a run gives for a topic."""
        lists = run.astype(np.int64) * len(topics) + topic
        used = np.flatnonzero(np.bincount(lists))
        self.runs, self.topics, self.topic = runs, topics, used % len(topics)
        judge = np.zeros(used[-1] + 1, dtype=np.int32)
        judge[used] = np.arange(len(used))
        judges = runs.gather(used // len(topics)) + " on " + topics.gather(self.topic)
        super().__init__(items, judges, item, judge[lists], rank, rating=rating, **shared)

    @property
    def summary(self) -> str:
        sizes = f"{counted(len(self.runs), 'run')} on {counted(len(self.topics), 'topic')}"
        return f"Read {sizes}, with {counted(len(self.item), 'result')}: {self.provenance.layout}."

    def apart(self) -> tuple[Lists, Ints]:
        """The same lists, with a document one item for each topic that has it; and each such item's topic."""
        keys = np.repeat(self.topic, self.lengths) * self.size + self.item
        order = np.argsort(keys)
        ascending = keys[order]
        is_new = np.append(True, ascending[1:] != ascending[:-1])
        topic, document = np.divmod(ascending[is_new], self.size)
        lists: Lists = copy.copy(self)
        lists.items, lists.item = self.items.gather(document), np.empty_like(self.item)
        lists.item[order] = np.cumsum(is_new, dtype=self.item.dtype) - 1
        return lists, topic

    def split(self, column: str) -> dict[str, Any]:
        if column.lower() not in (TOPIC, "query", "qid"):
            raise RevaError("Runs can only be ranked by topic. Leave out ", Setting("within"), ".", kind="no-column")
        by_topic = members(self.topic[self.judge])
        return {name: self._of(entries) for name, entries in zip(self.topics, by_topic, strict=True)}

    def _of(self, entries: Ints) -> Lists:
        (items, item), (judges, judge) = (np.unique(c[entries], return_inverse=True) for c in (self.item, self.judge))
        by_name = self.items.gather(items).arg_sort().to_numpy()
        names = self.items.gather(items[by_name]), self.judges.gather(judges)
        return Lists(
            *names,
            np.argsort(by_name)[item],
            judge,
            self.position[entries],
            rating=self.rating[entries],
            notes=self.notes,
        )
