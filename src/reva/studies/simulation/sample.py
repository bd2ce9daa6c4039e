"""One sample of an experiment. Every arm meets the same items and judges, and a pair always gets the same score."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from reva.ranking.rank import rank
from reva.studies.simulation.dealing import play
from reva.studies.simulation.design import Design
from reva.studies.simulation.pool import Pool, Reviews, Source

_SEEDS = 2**31


@dataclass(frozen=True)
class Panel:
    """`rounds` holds all reviews so far, after each round. `arm` says how they were dealt, and how many."""

    arm: dict[str, Any]
    pool: Pool
    rounds: list[Reviews]
    seed: int


def panels(source: Source, design: Design, seed: int, number: int, stepwise: bool = False) -> Iterator[Panel]:
    """Random dealing looks at no score, so it is done in one round unless it is wanted `stepwise`."""
    rng = np.random.default_rng([seed, number])
    own_seed = int(rng.integers(_SEEDS))
    if not design.dealings:
        pool, reviews = _thinned(source, design, rng)
        for each in design.reviews:
            yield Panel({"reviews": float(each)}, pool, [reviews.first(round(each * design.items))], own_seed)
        return
    assert design.judges
    pool = source.pool(rng, design.items, design.judges)
    for load in design.load:
        for dealing in design.dealings:
            loads = design.loads(load)
            if dealing == "random" and not stepwise:
                loads = [np.sum(loads, axis=0)]
            rounds = list(play(pool, dealing, loads, design.top, own_seed))
            yield Panel({"load": load, "dealing": dealing}, pool, rounds, own_seed)


def measured(source: Source, design: Design, seed: int, number: int) -> list[dict[str, Any]]:
    """A row for each arm and method."""
    rows = []
    for panel in panels(source, design, seed, number):
        pool, scores = panel.pool, panel.pool.scores(panel.rounds[-1])
        for method in design.methods:
            ranking = rank(scores, method, seed=panel.seed)
            errors = pool.errors(pool.places(ranking), design.top)
            facts = {
                "scores": len(scores.score),
                "unscored": pool.size - scores.size,
                "finished": bool(ranking.info["converged"] and ranking.info.get("optimal", True)),
            }
            rows.append({"sample": number + 1, **panel.arm, "method": method, **errors, **facts})
    return rows


def _thinned(source: Source, design: Design, rng: np.random.Generator) -> tuple[Pool, Reviews]:
    most = max(design.reviews)
    if design.judges is None:
        return source.even(rng, design.items, math.ceil(most))
    # Ten items that ten strangers happened to rate would leave an aggregation almost no pair to compare.
    least = 2 if design.experiment == "aggregation" else 1
    return source.chosen(rng, design.items, design.judges, round(most * design.items), least)
