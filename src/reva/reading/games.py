"""Games from a frame."""

from __future__ import annotations

from typing import Any

from reva.core import games as core
from reva.reading.door import Guessed


class Games(core.Games, Guessed):
    """Games from a frame with two sides and either their points or a winner. The keywords are those of `reva.read`.

    `a`, `b`, `score_a`, `score_b`, `winner`, `loser`, `judge` and `cluster` name columns that are not found unaided.
    `covariates` are pairs of columns, such as `length` for `length_a` and `length_b`. With `lower_is_better`, each side
    is credited with the other's points.
    """

    _kind = "games"

    def __init__(self, frame: Any, **options: Any) -> None:
        self._guess(frame, options)
