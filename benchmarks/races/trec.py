"""Fusing TREC runs, from the runs' files to the fused run's."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from race import Race

import reva

_FOLDER = TemporaryDirectory()


def run_files(runs: int, topics: int, depth: int, seed: int) -> list[Path]:
    """Each run sees the same candidates for a topic through its own noise, and gives its best third."""
    rng, paths = np.random.default_rng(seed), []
    documents = (rng.integers(8_000_000, size=(topics, 1)) + 2_671 * np.arange(3 * depth)) % 8_841_823
    relevance = rng.normal(size=documents.shape)
    for run in range(runs):
        scores = relevance + rng.normal(size=documents.shape)
        best = np.argsort(-scores)[:, :depth]
        columns = {
            "topic": np.repeat(np.arange(topics), depth),
            "iteration": "Q0",
            "document": np.take_along_axis(documents, best, 1).ravel(),
            "rank": np.tile(np.arange(1, depth + 1), topics),
            "score": np.take_along_axis(scores, best, 1).ravel().round(6),
            "tag": f"run{run}",
        }
        paths.append(Path(_FOLDER.name, f"{topics}-{seed}-{run}.trec"))
        pl.DataFrame(columns).write_csv(paths[-1], separator=" ", include_header=False)
    return paths


def ours(method: str, paths: list[Path]) -> None:
    reva.rank(reva.read(paths), method).write(Path(_FOLDER.name, "ours.trec"))


def ranx(method: str, paths: list[Path]) -> None:
    from ranx import Run, fuse

    runs = [Run.from_file(str(path)) for path in paths]
    fused = fuse(runs, norm=None if method == "rrf" else "min-max", method=method.removeprefix("comb"))
    fused.save(str(Path(_FOLDER.name, "ranx.trec")))


RACES = [
    Race(
        f"{method}, 4 runs of {depth:,} on {topics:,} topics",
        partial(run_files, 4, topics, depth),
        partial(ours, method),
        "ranx",
        partial(ranx, method),
        5,
        compiles=True,
    )
    for method, topics, depth in [("rrf", 200, 1_000), ("combmnz", 2_000, 100)]
]
