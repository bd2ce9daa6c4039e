"""Play an event in which judges take turns, and each task is dealt when the one before it is answered."""

from __future__ import annotations

from itertools import cycle, islice
from typing import Any

import numpy as np

from reva.assignment import Judging, Task
from reva.assignment.live.engine import USUAL_SIZE
from reva.studies.simulation.dealing import FLOOR, gaps
from reva.studies.simulation.pool import Pool


def judged(pool: Pool, ask: str, load: int, top: int | None, seed: int) -> tuple[Judging, int]:
    """The finished run, and how many looks it took. A `load` counts the items that a judge looks at, whatever she is
    asked, so that all kinds of question cost about the same time."""
    size = min(USUAL_SIZE, pool.size, max(load, 2))
    tasks = max({"score": load, "walk": load - 1, "pair": load // 2, "order": load // size}[ask], 1)
    judging = Judging(
        pool.items,
        dict.fromkeys(pool.judges, tasks),
        ask=ask,
        top=top,
        min_reviews=FLOOR,
        size=size if ask == "order" else None,
        conflicts=gaps(pool),
        lower_is_better=pool.lower_is_better,
        seed=seed,
    )
    codes, looks = {name: code for code, name in enumerate(pool.items)}, 0
    for seat, judge in islice(cycle(enumerate(pool.judges)), tasks * pool.seats):
        if task := judging.next(judge):
            item = np.array([codes[name] for name in task.items])
            felt = (pool.score if ask == "score" else pool.opinion or pool.score)(item, np.full(len(item), seat))
            judging.record(task, float(felt[0]) if ask == "score" else _compared(task, ask, felt, pool.lower_is_better))
            looks += len(item) - task.known
    return judging, looks


def _compared(task: Task, ask: str, felt: Any, lower_is_better: bool) -> Any:
    order = [task.items[place] for place in np.argsort(felt if lower_is_better else -felt, kind="stable")]
    return order if ask == "order" else None if felt[0] == felt[1] else order[0]
