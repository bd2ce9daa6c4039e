"""A finished ranking."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, overload

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.games import Day
from reva.core.notes import Note, Setting
from reva.core.result import Result
from reva.models.posterior import Posterior
from reva.ranking.fixtures import Forecasts, Side, forecast_table, hindsight_notes, one_fixture
from reva.ranking.forecasts import Prediction, Predictor

_MOST_SAVED = 200_000  # Rows of history. A longer one is written to a file of its own, on request.


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Result):
    """`table` has a row an item, best first. `notes` are what a reader must know; `info` records the settings.

    `data` is what was ranked. `posterior` follows the rows of `table`, and `shown` puts its values on their scale.
    With `within`, that column of `table` names each row's group, and `parts` holds each group's own Ranking.
    """

    table: pl.DataFrame
    notes: tuple[Note, ...]
    info: Mapping[str, Any]
    data: Data
    top: int | None = None
    within: str | None = None
    predictor: Predictor | None = None
    build_judges: Callable[[], pl.DataFrame] = field(default=pl.DataFrame)
    posterior: Posterior | None = None
    shown: Callable[[Floats], Floats] = field(default=np.asarray)
    parts: Mapping[str, Ranking] = field(default_factory=dict)
    build_history: Callable[[], pl.DataFrame] | None = None
    past: Data | None = None  # The earlier scores that taught about the judges.

    @property
    def order(self) -> list[str]:
        """Item names, best first."""
        return self.table["item"].to_list()

    @cached_property
    def judges(self) -> pl.DataFrame:
        """A row a judge: count, mean, leniency (above 0 is generous) and noise. Votes have their own columns."""
        return self.build_judges()

    @property
    def has_history(self) -> bool:
        return self.build_history is not None or any(part.has_history for part in self.parts.values())

    @cached_property
    def history(self) -> pl.DataFrame:
        """`date`, `item`, `rating`, `low` and `high` on each day that an item played, in the light of all the games."""
        if not self.has_history:
            raise RevaError(
                "Only ", Setting("method", "dynamic"), " has a history, and it needs dates.", kind="no-history"
            )
        if self.build_history is not None:
            return self.build_history().filter(pl.col("item").is_in(self.table["item"].implode()))
        parts = {name: part.history for name, part in self.parts.items() if part.has_history}
        return pl.concat(rows.select(pl.lit(name).alias(str(self.within)), pl.all()) for name, rows in parts.items())

    @overload
    def predict(self, a: Side, b: Side, *, home: Side | None = None, date: Day | None = None) -> Prediction: ...
    @overload
    def predict(self, a: Any) -> pl.DataFrame: ...
    def predict(
        self, a: Any, b: Side | None = None, *, home: Side | None = None, date: Day | None = None
    ) -> Prediction | pl.DataFrame:
        """How `a` will fare against `b`. The ground is neutral unless `home` names one of them.

        A side of players is a list of names, or `Ann & Bo`. A frame or file of fixtures, given alone, gives a frame.
        """
        table = self.forecasts(a, b, home=home, date=date).table
        return table if b is None else Prediction(**table.drop("date", "home", strict=False).row(0, named=True))

    def forecasts(
        self, a: Any, b: Side | None = None, *, home: Side | None = None, date: Day | None = None
    ) -> Forecasts:
        """As `predict`, but as a result to print, plot or write."""
        if self.predictor is None:
            cause = "A ranking within groups" if self.within else self.info["method"]
            raise RevaError(f"{cause} gives no chances. dynamic, spread, bradley-terry and elo do.", kind="no-chances")
        if b is not None:
            named = one_fixture(self.data, a, b, home, date)
        elif home is None and date is None:
            from reva.reading.fixtures import read_fixtures

            named = read_fixtures(a, self.data.provenance)
        else:
            raise RevaError("Name two sides, or give fixtures with their own columns for home and date.")
        table, notes = forecast_table(self.predictor, self.data, named)
        notes += hindsight_notes(table, self.data, self.info.get("as_of"))
        return Forecasts(table, (*notes, *self.notes), self.info)

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table by name, the main one first."""
        tables = {"table": self.table} | ({"judges": self.judges} if self.judges.height else {})
        return tables | ({"history": self.history} if self.has_history and self.history.height <= _MOST_SAVED else {})
