"""One question for one judge."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Task:
    """The `items` are in the order in which to show them. She has seen the first `known` of them before.

    The `reason` gives away the standings, so it is for the organiser. A judge and her items identify a task, so one
    can be made again from a stored row: `Task("ana", ("p1", "p2"))`.
    """

    judge: str
    items: tuple[str, ...]
    reason: str = field(default="", compare=False)
    known: int = field(default=0, compare=False)
