"""A finished comparison."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from reva.core.notes import Note
from reva.core.result import Result
from reva.core.standings import Standing
from reva.ranking.result import Ranking


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """Several rankings of the same items.

    `table` has a row an item: its `rank` in the aggregate, then its rank in each ranking. `distances` has a row a pair
    of rankings, and `to_aggregate` a row a ranking, the nearest first. `picks` is the table of a backtest from
    `test_from` on. `rankings` holds each method's own result, and is empty where finished rankings were compared.
    """

    table: pl.DataFrame
    distances: pl.DataFrame
    to_aggregate: pl.DataFrame
    picks: pl.DataFrame | None
    notes: tuple[Note, ...]
    info: Mapping[str, Any]
    rankings: Mapping[str, Ranking]
    standings: Mapping[str, Standing]
    top: int | None = None
    within: str | None = None

    @property
    def labels(self) -> list[str]:
        """The rankings' names, as in the columns of `table`."""
        return list(self.standings)

    @property
    def order(self) -> list[str]:
        """Item names in the order of the aggregate, best first."""
        return self.table["item"].to_list()

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table by name, the main one first."""
        tested = {} if self.picks is None else {"picks": self.picks}
        return {"table": self.table, "distances": self.distances, "to_aggregate": self.to_aggregate} | tested
