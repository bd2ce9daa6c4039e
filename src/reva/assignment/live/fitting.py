"""The one fit behind dealing, which is the one that `rank` makes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from reva.arrays import Ints
from reva.core.convert import Data
from reva.core.games import Games
from reva.core.names import locate
from reva.core.scores import Scores
from reva.models.posterior import Posterior
from reva.ranking.registry import find_method
from reva.ranking.result import Ranking

_HABITS = ("leniency", "scale", "noise", "reliability")


def method_for(data: Data) -> str:
    """The default for a panel, but that complete lists need a model too, and Borda's count is none."""
    return "calibrated" if isinstance(data, Scores) else "bradley-terry"


@dataclass(frozen=True)
class Fit:
    """The `posterior` of these `items`, the habits of the `judges`, and how far their tastes differ in log-odds."""

    posterior: Posterior
    items: Ints
    judges: dict[int, dict[str, float]]
    taste_sd: float

    @classmethod
    def of(cls, data: Data, items: pl.Series, judges: pl.Series) -> Fit:
        """The ratings alone, without the table, ranges and chances, which cost more than they do."""
        ratings = find_method(method_for(data)).function(data)
        assert ratings.posterior is not None
        habits = _habits(data, ratings.judge_columns, judges)
        return cls(ratings.posterior, locate(data.items, items), habits, _taste_sd(data, ratings.info))

    @classmethod
    def behind(cls, ranking: Ranking, items: pl.Series, judges: pl.Series) -> Fit:
        assert ranking.posterior is not None
        habits = _habits(ranking.data, ranking.judges.to_dict() if ranking.judges.height else {}, judges)
        return cls(
            ranking.posterior, locate(ranking.table["item"], items), habits, _taste_sd(ranking.data, ranking.info)
        )


def _habits(data: Data, columns: Mapping[str, Any], judges: pl.Series) -> dict[int, dict[str, float]]:
    if not (known := {name: columns[name] for name in _HABITS if name in columns}):
        return {}
    rows = pl.DataFrame(known).fill_nan(None).iter_rows(named=True)
    codes = locate(data.judges, judges).tolist()
    return {code: row for code, row in zip(codes, rows, strict=True) if code >= 0 and None not in row.values()}


def _taste_sd(data: Data, info: Mapping[str, Any]) -> float:
    return float(info["cluster_sd"]) if isinstance(data, Games) and data.cluster is data.judge else 0.0
