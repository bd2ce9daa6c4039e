"""One round's problem, in numbers."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.numerics.flow_pairs import Eligibility, Gains


@dataclass(frozen=True)
class Round:
    """Who may review what, how much, and what has gone before.

    `past_item` and `past_judge` are the reviews that are in or pending; numbers beyond the lists stand for others.
    With `exact`, every item is brought to `floor` and no further. Without `capped`, the loads are kept even.
    Each judge should get her `least`, and no more than her load.
    """

    items: pl.Series
    judges: pl.Series
    loads: Ints
    least: Ints
    capped: bool
    floor: int
    exact: bool
    eligible: Eligibility
    past_item: Ints
    past_judge: Ints
    scored: Ints
    waiting: Ints
    gains: Gains | None

    @cached_property
    def counts(self) -> Ints:
        """Each item's reviews, in or pending. `scored` are those that are in; `waiting` is what each judge owes."""
        return np.bincount(self.past_item, minlength=len(self.items))[: len(self.items)]

    @cached_property
    def owed(self) -> Ints:
        return np.maximum(self.floor - self.counts, 0)
