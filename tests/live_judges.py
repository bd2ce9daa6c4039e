"""Made-up judges who answer the tasks of a `Judging`."""

import itertools

import numpy as np

ASKS = ["score", "pair", "walk", "order"]
ITEMS = [f"p{i:02}" for i in range(30)]
JUDGES = [f"j{j}" for j in range(8)]


def opinion(ask, task, rng, noise=3.0, signal=1.0):
    """Higher numbers are better items."""
    felt = {item: signal * int(item[1:]) + noise * rng.standard_normal() for item in task.items}
    order = sorted(felt, key=felt.get, reverse=True)
    return felt[order[0]] if ask == "score" else order if ask == "order" else order[0]


def run(judging, turns, judges=JUDGES, seed=0, **panel):
    rng, tasks = np.random.default_rng(seed), []
    for judge in itertools.islice(itertools.cycle(judges), turns):
        if task := judging.next(judge):
            judging.record(task, opinion(judging.ask, task, rng, **panel))
            tasks.append(task)
    return tasks
