"""What a method hands back. Every array runs over the input's `items`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.notes import Note
from reva.models.posterior import Posterior
from reva.ranking.forecasts import Predictor


@dataclass(frozen=True)
class Ratings:
    """A method's result: `values`, an `order` (item numbers, best first), or both, when the order sets the rank.

    Higher `values` are better, and so it is in the `posterior`. `shown` maps them to the scale that the user sees.
    """

    values: Floats | None = None
    order: Ints | None = None
    shown: Callable[[Floats], Floats] = np.asarray
    posterior: Posterior | None = None
    columns: Mapping[str, Any] = field(default_factory=dict)
    judge_columns: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[Note] = ()
    info: Mapping[str, Any] = field(default_factory=dict)
    converged: bool = True
    predictor: Predictor | None = None
    history: Callable[[], pl.DataFrame] | None = None
    unrated: Flags | None = None  # Items to leave out of the table, as not yet having played.
    inactive: Flags | None = None  # Items whose values are held behind all the others', until `shown`.

    @property
    def lower_is_better(self) -> bool:
        """Whether the scale that the user sees runs the other way."""
        worst, best = self.shown(np.array([-1e300, 1e300]))
        return bool(best < worst)

    def take(self, items: Ints) -> Ratings:
        """As if only these items, in ascending order, had competed. The predictor keeps the old numbers."""
        return replace(
            self,
            values=None if self.values is None else self.values[items],
            order=None if self.order is None else np.searchsorted(items, self.order[np.isin(self.order, items)]),
            posterior=None if self.posterior is None else self.posterior.take(items),
            columns={name: column[items] for name, column in self.columns.items()},
        )
