"""One sample of an experiment. Every arm meets the same items and judges, and a pair always gets the same score."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from reva.ranking.rank import rank
from reva.studies.simulation.asking import judged
from reva.studies.simulation.dealing import play
from reva.studies.simulation.pool import Pool, Reviews, Source
from reva.studies.simulation.scenario import Scenario

_SEEDS = 2**31


@dataclass(frozen=True)
class Panel:
    """`rounds` holds all reviews so far, after each round. `arm` says how they were dealt, and how many."""

    arm: dict[str, Any]
    pool: Pool
    rounds: list[Reviews]
    seed: int


def panels(source: Source, scenario: Scenario, seed: int, number: int, stepwise: bool = False) -> Iterator[Panel]:
    """Random dealing looks at no score, so it is done in one round unless it is wanted `stepwise`."""
    rng = np.random.default_rng([seed, number])
    own_seed = int(rng.integers(_SEEDS))
    if not scenario.dealings:
        pool, reviews = _thinned(source, scenario, rng)
        for each in scenario.reviews:
            yield Panel({"reviews": float(each)}, pool, [reviews.first(round(each * scenario.items))], own_seed)
        return
    assert scenario.judges
    pool = source.pool(rng, scenario.items, scenario.judges)
    for load in scenario.load:
        for dealing in scenario.dealings:
            loads = scenario.loads(load)
            if dealing == "random" and not stepwise:
                loads = [np.sum(loads, axis=0)]
            rounds = list(play(pool, dealing, loads, scenario.top, own_seed))
            yield Panel({"load": load, "dealing": dealing}, pool, rounds, own_seed)


def measured(source: Source, scenario: Scenario, seed: int, number: int) -> list[dict[str, Any]]:
    """A row for each arm and method."""
    if scenario.asks:
        return list(_by_question(source, scenario, seed, number))
    rows = []
    for panel in panels(source, scenario, seed, number):
        pool, scores = panel.pool, panel.pool.scores(panel.rounds[-1])
        for method in scenario.methods:
            ranking = rank(scores, method, seed=panel.seed)
            errors = pool.errors(pool.places(ranking), scenario.top)
            facts = {
                "scores": len(scores.score),
                "unscored": pool.size - scores.size,
                "finished": bool(ranking.info["converged"] and ranking.info.get("optimal", True)),
            }
            rows.append({"sample": number + 1, **panel.arm, "method": method, **errors, **facts})
    return rows


def _by_question(source: Source, scenario: Scenario, seed: int, number: int) -> Iterator[dict[str, Any]]:
    rng = np.random.default_rng([seed, number])
    own_seed = int(rng.integers(_SEEDS))
    assert scenario.judges
    pool = source.pool(rng, scenario.items, scenario.judges)
    for load, ask in product(scenario.load, scenario.asks):
        judging, looks = judged(pool, ask, load, scenario.top, own_seed)
        ranking = judging.ranking()
        arm = {"sample": number + 1, "load": load, "ask": ask, "method": ranking.info["method"]}
        facts = {"scores": looks, "unscored": pool.size - ranking.data.size, "finished": ranking.info["converged"]}
        yield arm | pool.errors(pool.places(ranking), scenario.top) | facts


def _thinned(source: Source, scenario: Scenario, rng: np.random.Generator) -> tuple[Pool, Reviews]:
    most = max(scenario.reviews)
    if scenario.judges is None:
        return source.even(rng, scenario.items, math.ceil(most))
    # Ten items that ten strangers happened to rate would leave an aggregation almost no pair to compare.
    least = 2 if scenario.experiment == "aggregation" else 1
    return source.chosen(rng, scenario.items, scenario.judges, round(most * scenario.items), least)
