"""Scores from a frame."""

from __future__ import annotations

from typing import Any

from reva.reading.door import Guessed
from reva.reading.layouts.scoring import MarkedScores


class Scores(MarkedScores, Guessed):
    """Scores from a frame with a row a review, or from a grid. The keywords are those of `reva.read`.

    `judge`, `item`, `score` and `title` name columns that are not found unaided. In a grid, name only the side that
    runs down the rows. `criteria` are averaged in place of one score: a list, or a mapping to weights, of columns or of
    the values in the column `criterion`. `weight` is a column of confidences, and `cluster` one of prompts or tasks.
    `grades` gives words or letters their values, as a mapping or as a list from best to worst.
    """

    _kind = "scores"

    def __init__(self, frame: Any, **options: Any) -> None:
        self._guess(frame, options)
