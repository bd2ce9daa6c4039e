"""One job, done by reva and by another tool on the same generated input."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Race:
    """`make(seed)` builds the input, untimed. `ours` and `theirs` take it and are timed; import a peer inside `theirs`.

    `target` is the wanted ratio of their seconds to ours. Without a peer, `budget` is the wanted seconds.
    `ours` and `theirs` may return a float, such as an objective, which is shown beside the times.
    """

    job: str
    make: Callable[[int], Any]
    ours: Callable[[Any], object]
    peer: str | None = None
    theirs: Callable[[Any], object] | None = None
    target: float | None = None
    budget: float | None = None
    seeds: int = 1
    compiles: bool = False  # A side compiles on first use, so its first run is never the figure, however long.
