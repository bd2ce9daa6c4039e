"""A finished ranking."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.names import MISSING, locate
from reva.core.result import Result
from reva.core.wording import suggestion
from reva.models.posterior import Posterior
from reva.ranking.forecasts import Fixtures, Prediction, Predictor


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Result):
    """`table` has a row an item, best first. `notes` are what a reader must know; `info` records the settings.

    `data` is what was ranked. `posterior` follows the rows of `table`, and `shown` puts its values on their scale.
    With `within`, that column of `table` names each row's group, and `parts` holds each group's own Ranking.
    """

    table: pl.DataFrame
    notes: tuple[str, ...]
    info: Mapping[str, Any]
    data: Data
    top: int | None = None
    within: str | None = None
    predictor: Predictor | None = None
    build_judges: Callable[[], pl.DataFrame] = field(default=pl.DataFrame)
    posterior: Posterior | None = None
    shown: Callable[[Floats], Floats] = field(default=np.asarray)
    parts: Mapping[str, Ranking] = field(default_factory=dict)

    @property
    def order(self) -> list[str]:
        """Item names, best first."""
        return self.table["item"].to_list()

    @cached_property
    def judges(self) -> pl.DataFrame:
        """A row a judge: count, mean, leniency (above 0 is generous) and noise. Empty for games and lists."""
        return self.build_judges()

    def predict(self, a: str, b: str, *, home: str | None = None) -> Prediction:
        """The chance that `a` beats `b`, and any margin. The ground is neutral unless `home` names one of them."""
        if self.predictor is None:
            cause = "A ranking within groups" if self.within else self.info["method"]
            raise RevaError(f"{cause} gives no chances. spread, bradley-terry and elo do.")
        names = [str(name) for name in (a, b, a if home is None else home)]
        codes = locate(pl.Series(names), self.data.items)
        for name, code in zip(names, codes, strict=True):
            if code == MISSING:
                raise RevaError(f"{name!r} is not in the ranking.{suggestion(name, self.data.items)}")
        if codes[0] == codes[1] or codes[2] not in codes[:2]:
            raise RevaError("Name two different sides, and as home one of those two.")
        ground = 0 if home is None else 1 if codes[2] == codes[0] else -1
        game = self.predictor(Fixtures(codes[:1], codes[1:2], np.array([ground])))
        first, second = self.data.items.gather(codes[:2])
        margin = None if game.margin is None else game.margin.item()
        return Prediction(
            first, second, game.chance.item(), margin, game.win.item(), game.draw.item(), game.loss.item()
        )

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table by name, the main one first."""
        return {"table": self.table} | ({"judges": self.judges} if self.judges.height else {})
