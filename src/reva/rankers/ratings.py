"""What a method hands back. Every array runs over the input's `items`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from reva.arrays import Floats, Ints


class Uncertainty(Protocol):
    """How sure a model is of its ratings."""

    def columns(self, top: int | None) -> Mapping[str, Floats | Ints]:
        """90% `low`, `high`, `rank_low` and `rank_high`; with `top`, also the `chance` of a place in it."""


@dataclass(frozen=True)
class Prediction:
    """A coming game: the `chance` that `a` beats `b`, and by what `margin` where the method models points."""

    a: str
    b: str
    chance: float
    margin: float | None = None


# (a, b, home) to (chance, margin), one entry a game; home is 1 where a is at home, -1 where b is, else 0.
Predictor = Callable[[Ints, Ints, Ints], tuple[Floats, Floats | None]]


@dataclass(frozen=True)
class Ratings:
    """A method's result: `values`, an `order` (item numbers, best first), or both, when the order sets the rank."""

    values: Floats | None = None
    order: Ints | None = None
    lower_is_better: bool = False
    uncertainty: Uncertainty | None = None
    columns: Mapping[str, Any] = field(default_factory=dict)
    judge_columns: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()
    info: Mapping[str, Any] = field(default_factory=dict)
    converged: bool = True
    predictor: Predictor | None = None
