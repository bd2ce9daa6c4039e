"""How close does a thin panel come to the truth?"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial
from typing import Any

import polars as pl
from threadpoolctl import threadpool_limits

from reva.core.errors import RevaError, whole_number
from reva.core.notes import Note, Setting
from reva.core.scores import Scores
from reva.progress import listening, task
from reva.studies.simulation import words
from reva.studies.simulation.population import Population
from reva.studies.simulation.result import Simulation, against_first, averaged
from reva.studies.simulation.sample import measured
from reva.studies.simulation.scenario import scenario_of, source_of

Rows = list[dict[str, Any]]

MOST_SAMPLES = 100_000
_WORTH_SPREADING = 4.0  # seconds of work, below which starting other processes would not pay


def simulate(
    population: Population | Scores | None = None,
    experiment: str = "event",
    *,
    items: int | None = None,
    judges: int | None = None,
    load: int | Iterable[int] | None = None,
    reviews: float | Iterable[float] | None = None,
    top: int | None = None,
    rounds: int | None = None,
    dealings: str | Iterable[str] | None = None,
    methods: str | Iterable[str] | None = None,
    ask: str | Iterable[str] | None = None,
    truth: str = "others",
    samples: int = 100,
    seed: int = 0,
    workers: int | None = None,
) -> Simulation:
    """Draw many thin panels, rank each, and measure the errors. What is left out takes the experiment's usual value.

    Args:
        population: a large set of real scores, or a Population; by default `Population()`.
        experiment: `event` says how much of the true top an event will find, and `questions` says so for each kind
            of question. The thesis's are `sample-size`, `aggregation`, `evaluation` and `assignment`.
        items: the entries of a panel.
        judges: the judges of a panel.
        load: the items that each judge sees, in `event` and `assignment`. Several are compared.
        reviews: the reviews an item, in the other experiments. Several are compared.
        top: how many will be chosen.
        rounds: how many rounds the reviews are dealt in.
        dealings: any of `random`, `blocks`, `layered` and `adaptive`. The first is the baseline.
        methods: names from `reva.methods()`. The first is the baseline.
        ask: any of `score`, `pair`, `walk` and `order`, dealt one at a time. It makes the experiment `questions`.
        truth: for real scores, an item's mean over the `others`, who are not on the panel, or over `all` judges.
        samples: how many panels to draw.
        seed: the same seed gives the same result, whatever the number of workers.
        workers: how many processes to use; by default one a core, or all of those in a `joblib.parallel_config`.
    """
    samples, seed = whole_number("samples", samples, least=2), whole_number("seed", seed, least=0)
    if samples > MOST_SAMPLES:
        raise RevaError(Setting("samples"), f" may be at most {MOST_SAMPLES:,}.", kind="bad-option")
    workers = None if workers is None else whole_number("workers", workers, least=1)
    source = source_of(population, truth)
    sizes = {"items": items, "judges": judges, "load": load, "reviews": reviews, "top": top, "rounds": rounds}
    scenario = scenario_of(experiment, source, sizes | {"dealings": dealings, "methods": methods, "asks": ask})

    rows = pl.DataFrame(_spread(partial(measured, source, scenario, seed), samples, workers))
    table, differences = averaged(rows), against_first(rows)
    summary = words.finding(scenario, table, differences)
    notes: list[Note] = [*words.notes(source, scenario, rows)]
    info = {name: value for name, value in asdict(scenario).items() if value} | {"samples": samples, "seed": seed}
    if isinstance(population, Scores):
        info["truth"] = truth
        notes[:0] = population.notes
        if population.weight is not None:
            notes.append(Note("weights-unused", "The scores' weights play no part."))
    else:
        info["population"] = asdict(population or Population())
    return Simulation(
        summary, table, differences, rows, tuple(notes), info | {"input": source.summary, "summary": summary}
    )


def _spread(measure: Callable[[int], Rows], samples: int, workers: int | None) -> Rows:
    """The rows of all samples. The first two are drawn here, to meet any error and to time the rest."""
    from joblib import Parallel, cpu_count, delayed

    rows: Rows = []
    with task("Simulating", samples) as advance, listening(None):  # one bar, not one for each step
        for number in range(2):
            started = time.perf_counter()
            rows += _on_one_thread(measure, number)
            advance()
        is_quick = (time.perf_counter() - started) * samples < _WORTH_SPREADING
        jobs = (1 if is_quick else -1) if workers is None else min(workers, 4 * cpu_count())
        rest = (delayed(_on_one_thread)(measure, number) for number in range(2, samples))
        for sample in Parallel(jobs, return_as="generator")(rest):
            rows += sample
            advance()
    return rows


def _on_one_thread(measure: Callable[[int], Rows], number: int) -> Rows:
    """So that sums come out the same to the last bit, wherever they are taken."""
    with threadpool_limits(1):
        return measure(number)
