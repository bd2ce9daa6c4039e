"""Merging lists, from a frame of text names to a ranked table."""

from __future__ import annotations

from functools import partial

import polars as pl
from leagues import ballots
from race import Race

import reva


def lists_frame(items: int, lists: int, length: int, seed: int) -> pl.DataFrame:
    return ballots(items, lists, length, seed)[0]


def ours(method: str, frame: pl.DataFrame) -> object:
    return reva.rank(reva.Lists(frame), method).table


def ranx(frame: pl.DataFrame) -> object:
    from ranx import Run, fuse

    scores = [(part["item"].to_list(), (-1.0 * part["rank"]).to_list()) for part in frame.partition_by("judge")]
    return fuse([Run({"query": dict(zip(*pair, strict=True))}) for pair in scores], norm=None, method="rrf")


RACES = [
    Race(
        f"{method}, 20 lists of 10,000",
        partial(lists_frame, 10_000, 20, 10_000),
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
        partial(lists_frame, items, lists, length),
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
