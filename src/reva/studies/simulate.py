"""How close does a thin panel come to the truth?"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial

import polars as pl

from reva.core.errors import RevaError, whole_number
from reva.core.scores import Scores
from reva.progress import listening, task
from reva.studies.simulation import words
from reva.studies.simulation.design import design_of, source_of
from reva.studies.simulation.population import Population
from reva.studies.simulation.result import Simulation, against_first, averaged
from reva.studies.simulation.sample import measured
from reva.studies.workers import cores, spread

MOST_SAMPLES = 100_000
_MOST_COPIED_SCORES = 100_000_000  # each worker holds a copy of a file's scores, at 32 bytes each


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
    truth: str = "others",
    samples: int = 100,
    seed: int = 0,
    workers: int | None = None,
) -> Simulation:
    """Draw many thin panels, rank each, and measure the errors. What is left out takes the experiment's usual value.

    Args:
        population: a large set of real scores, or a Population; by default `Population()`.
        experiment: `event` says how much of the true top an event will find. The thesis's are `sample-size`,
            `aggregation`, `evaluation` and `assignment`.
        items: the entries of a panel.
        judges: the judges of a panel.
        load: the items that each judge sees, in `event` and `assignment`. Several are compared.
        reviews: the reviews an item, in the other experiments. Several are compared.
        top: how many will be chosen.
        rounds: how many rounds the reviews are dealt in.
        dealings: any of `random`, `blocks`, `layered` and `adaptive`. The first is the baseline.
        methods: names from `reva.methods()`. The first is the baseline.
        truth: for real scores, an item's mean over the `others`, who are not on the panel, or over `all` judges.
        samples: how many panels to draw.
        seed: the same seed gives the same result, whatever the number of workers.
        workers: how many processes to use; by default one a core.
    """
    samples, seed = whole_number("samples", samples, least=2), whole_number("seed", seed, least=0)
    if samples > MOST_SAMPLES:
        raise RevaError(f"samples may be at most {MOST_SAMPLES:,}.")
    processes = cores() if workers is None else min(whole_number("workers", workers, least=1), 4 * cores())
    if isinstance(population, Scores) and workers is None:
        processes = min(processes, 1 + _MOST_COPIED_SCORES // len(population.score))
    source = source_of(population, truth)
    sizes = {"items": items, "judges": judges, "load": load, "reviews": reviews, "top": top, "rounds": rounds}
    design = design_of(experiment, source, sizes | {"dealings": dealings, "methods": methods})

    with task("Simulating", samples) as advance, listening(None):  # one bar, not one for each step
        drawn = spread(partial(measured, source, design, seed), samples, processes, advance)
    rows = pl.DataFrame([row for sample in drawn for row in sample])
    table, differences = averaged(rows), against_first(rows)
    summary, notes = words.finding(design, table, differences), words.notes(source, design, rows)
    info = {name: value for name, value in asdict(design).items() if value} | {"samples": samples, "seed": seed}
    if isinstance(population, Scores):
        info["truth"] = truth
        notes = [*population.notes, *notes]
        if population.weight is not None:
            notes.append("The scores' weights play no part.")
    else:
        info["population"] = asdict(population or Population())
    return Simulation(
        summary, table, differences, rows, tuple(notes), info | {"input": source.summary, "summary": summary}
    )
