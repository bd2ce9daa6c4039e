"""Named numbers that a user gives beside the data: criteria with their weights, and grades with their values."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from reva.core.errors import RevaError

Criteria = Mapping[str, float] | Iterable[str] | str
_SIGNS = {"+": 0.3, "": 0, "-": -0.3}


def criterion_weights(criteria: Criteria | None) -> dict[str, float]:
    """Names alone count equally."""
    if criteria is None:
        return {}
    given = criteria if isinstance(criteria, Mapping) else dict.fromkeys(_names(criteria), 1.0)
    weights = _finite(given, "weight of criterion")
    for name, weight in weights.items():
        if weight < 0:
            raise RevaError(f"The weight of criterion {name!r} is negative. Weights are 0 or more.")
    if not any(weights.values()):
        raise RevaError("At least one criterion needs a weight above 0.")
    return {name: weight for name, weight in weights.items() if weight}


def grade_values(options: Mapping[str, Any]) -> dict[str, float]:
    """Grades listed without values run from best to worst, one point apart."""
    grades, lower_is_better = options.get("grades"), options.get("lower_is_better")
    if grades is None or isinstance(grades, Mapping):
        return _finite(grades or {}, "value of grade")
    ordered = _names(grades)
    return {grade: float(value) for value, grade in enumerate(ordered if lower_is_better else ordered[::-1], 1)}


def _names(names: Iterable[str] | str) -> list[str]:
    return [str(name) for name in names] if isinstance(names, Iterable) and not isinstance(names, str) else [str(names)]


def _finite(given: Mapping[str, float], what: str) -> dict[str, float]:
    numbers = {}
    for name, value in given.items():
        try:
            numbers[str(name)] = float(value)
        except (TypeError, ValueError):
            numbers[str(name)] = math.nan
        if not math.isfinite(numbers[str(name)]):
            raise RevaError(f"The {what} {name!r} must be a number, not {value!r}.")
    return numbers


_LETTERS = {letter + sign: value + step for value, letter in enumerate("fedcba", 1) for sign, step in _SIGNS.items()}
_SCALES = (
    "strong reject|reject|weak reject|borderline,neutral|weak accept|accept|strong accept",
    "very poor,very bad,terrible,bad|poor|fair,average,satisfactory,ok|good|very good|excellent|outstanding",
    "strongly disagree|disagree|somewhat disagree|neutral,neither agree nor disagree"
    "|somewhat agree|agree|strongly agree",
)
_PASSES = {"false": 0, "fail": 0, "incorrect": 0, "true": 1, "pass": 1, "correct": 1}


def usual_grades(words: list[str]) -> Mapping[str, float] | None:
    """The values of these lower-case words, where all are letter grades or steps of one well-known scale."""
    worded = ({w: at for at, step in enumerate(s.split("|"), 1) for w in step.split(",")} for s in _SCALES)
    scales: list[Mapping[str, float]] = [_LETTERS, _PASSES, *worded]
    return next((scale for scale in scales if words and scale.keys() >= set(words)), None)
