"""Fuse runs in one pass over all topics, by a method that only adds up what each list gives its own items."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reva.core.notes import Note
from reva.core.runs import TOPIC, Runs
from reva.core.wording import counted, listed
from reva.numerics.grouping import firsts
from reva.numerics.whole import FULL_SCALE, levels
from reva.progress import task
from reva.ranking.registry import Method
from reva.ranking.result import Ranking
from reva.ranking.within import within_note

ADDITIVE = ("average-rank", "borda", "combmnz", "combsum", "rrf")


def fuse(runs: Runs, method: Method, settings: dict[str, Any], top: int | None, excluded: Collection[str]) -> Ranking:
    with task(f"Fusing by {method.name}"):
        lists, topic = runs.apart()
        ratings = method.function(lists, **settings)
        assert ratings.values is not None
        keys = topic * 2 * FULL_SCALE - levels(ratings.values).astype(np.int64)
        order = np.argsort(keys)
        if excluded:
            order = order[~lists.items.is_in(list(excluded)).to_numpy()[order]]
        first_tied, first_of_topic = firsts(keys[order]), firsts(topic[order])
        tied = np.flatnonzero(np.bincount(first_tied)[first_tied] > 1)
        ties = pl.DataFrame({"tie": first_tied[tied], "name": lists.items.gather(order[tied]), "item": order[tied]})
        order[tied] = ties.sort("tie", "name")["item"].to_numpy()
        table = pl.DataFrame(
            {
                TOPIC: runs.topics.gather(topic[order]),
                "rank": first_tied - first_of_topic + 1,
                "item": lists.items.gather(order),
                "rating": ratings.shown(ratings.values)[order[first_tied]],
                "count": np.bincount(lists.item)[order],
            }
        )
    notes = [within_note(TOPIC, len(runs.topics), "topic"), *runs.notes]
    if len(lacking := runs.topics.filter(np.bincount(runs.topic) < len(runs.runs))):
        said = f"Not every run has results for {counted(len(lacking), 'topic')}: {listed(lacking)}."
        notes.append(Note("topics-lacking", said, names=lacking))
    info = {"method": method.name, "options": settings, "top": top, "input": runs.summary, "converged": True}
    info["lower_is_better"] = ratings.lower_is_better
    whole = Ranking(table, tuple(notes), info | {"within": TOPIC}, runs, top=top, within=TOPIC, shown=ratings.shown)
    return replace(whole, parts=_Topics(replace(whole, info=info, notes=(), within=None)))


class _Topics(Mapping[str, Ranking]):
    """Each topic's own Ranking, made when it is asked for."""

    def __init__(self, whole: Ranking) -> None:
        self._whole = whole
        names, lengths = whole.table[TOPIC].rle().struct.unnest().select("value", "len")
        self._spans = dict(zip(names, zip(lengths.cum_sum() - lengths, lengths, strict=True), strict=True))

    def __getitem__(self, topic: str) -> Ranking:
        return replace(self._whole, table=self._whole.table.slice(*self._spans[topic]).drop(TOPIC))

    def __iter__(self) -> Iterator[str]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)
