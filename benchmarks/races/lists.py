"""Merging lists, from a frame of text names to a ranked table."""

from __future__ import annotations

from functools import cached_property, partial

from leagues import ballots
from race import Race

import reva


class Ballots:
    def __init__(self, items: int, lists: int, length: int, seed: int) -> None:
        self.frame = ballots(items, lists, length, seed)[0]

    @cached_property
    def runs(self):
        """ranx's own input. It is built once, so only the fusion is timed for ranx."""
        from ranx import Run

        parts = self.frame.partition_by("judge")
        return [Run({"query": dict(zip(part["item"], -1.0 * part["rank"], strict=True))}) for part in parts]


def ours(method: str, data: Ballots) -> object:
    return reva.rank(reva.Lists(data.frame), method).table


def ranx(data: Ballots) -> object:
    from ranx import fuse

    return fuse(data.runs, norm=None, method="rrf")


RACES = [
    Race(
        f"{method}, 20 lists of 10,000",
        partial(Ballots, 10_000, 20, 10_000),
        partial(ours, method),
        "ranx RRF",
        ranx,
        5,
        compiles=True,
    )
    for method in ("borda", "rrf")
]
RACES += [
    Race(
        f"{method}, {lists:,} lists of {length:,} from {items:,}",
        partial(Ballots, items, lists, length),
        partial(ours, method),
        budget=budget,
    )
    for method, items, lists, length, budget in [
        ("average-rank", 100_000, 20, 100_000, 1),
        ("rating-aggregation", 10_000, 20, 10_000, 1),
        ("hits", 1_000, 11, 1_000, 0.5),
        ("bradley-terry", 200, 100, 20, 0.1),
        ("bradley-terry", 2_000, 20, 1_000, 3),
        ("bradley-terry", 20_000, 50_000, 5, 2),
    ]
]
