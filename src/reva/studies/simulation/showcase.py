"""One sample laid open, round by round, for showing how a method or a way of dealing behaves."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from reva.assignment import STRATEGIES
from reva.core.scores import Scores
from reva.ranking.rank import rank
from reva.studies.measures import ranks
from reva.studies.simulation.pool import Reviews
from reva.studies.simulation.population import Population
from reva.studies.simulation.sample import Panel, panels
from reva.studies.simulation.scenario import scenario_of, source_of

METHODS = ("reva", "mean", "calibrated")


@dataclass(frozen=True)
class Verdict:
    """A method's `order` of item numbers with their `ranks`, and its `errors`."""

    method: str
    order: list[int]
    ranks: list[int]
    errors: dict[str, float]


@dataclass(frozen=True)
class Step:
    """The (item, judge, score) that a round added, and what each method makes of all so far."""

    added: list[tuple[int, int, float]]
    verdicts: list[Verdict]


@dataclass(frozen=True)
class Showcase:
    """Items are numbered in their true order. `rivals` are the final errors of `calibrated` under each dealing."""

    source: str
    items: list[str]
    judges: list[str]
    truth: list[float]
    true_ranks: list[int]
    top: int | None
    steps: list[Step]
    rivals: dict[str, dict[str, float]]


def showcase(population: Population | Scores | None, dealing: str | None, seed: int, **sizes: Any) -> Showcase:
    """Without a `dealing`, one thin panel as in the experiment `evaluation`; with one, an event in rounds."""
    source = source_of(population, "others")
    # Every dealing is played in the same event, so that the rivals do not depend on which one is shown.
    asked = sizes | {"dealings": STRATEGIES if dealing else None}
    scenario = scenario_of("event" if dealing else "evaluation", source, asked)
    played = list(panels(source, scenario, seed, 0, stepwise=True))
    shown = next(panel for panel in played if panel.arm.get("dealing") == dealing)
    pool = shown.pool
    best_first = np.argsort(pool.true_places, kind="stable")
    number = np.argsort(best_first)

    def verdict(panel: Panel, reviews: Reviews, method: str) -> Verdict:
        places = pool.places(rank(pool.scores(reviews), method, seed=panel.seed))
        order = np.argsort(places, kind="stable")  # the pool's order is random, so ties do not borrow from the truth
        return Verdict(
            method, number[order].tolist(), ranks(places)[0][order].tolist(), pool.errors(places, scenario.top)
        )

    steps, done = [], 0
    for reviews in shown.rounds:
        item, judge = reviews.item[done:], reviews.judge[done:]
        added = list(zip(number[item].tolist(), judge.tolist(), pool.score(item, judge).tolist(), strict=True))
        steps.append(Step(added, [verdict(shown, reviews, method) for method in METHODS]))
        done = len(reviews)
    rivals = {p.arm["dealing"]: verdict(p, p.rounds[-1], "calibrated").errors for p in played if dealing}
    items, judges = pool.labels or (pool.items, pool.judges)
    truth, true_ranks = pool.truth[best_first].tolist(), ranks(pool.true_places)[0][best_first].tolist()
    names = items.gather(best_first).to_list()
    return Showcase(source.summary, names, judges.to_list(), truth, true_ranks, scenario.top, steps, rivals)
