"""A finished ranking."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from reva.data.names import MISSING, locate
from reva.errors import RevaError, suggestion
from reva.rankers.ratings import Prediction, Predictor

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from reva.data.convert import Data
    from reva.files.write import Destination


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """`table` has a row an item, best first. `notes` are what a reader must know; `info` records the settings.

    `data` is what was ranked. With `within`, that column of `table` names each row's group, and ranks restart in each.
    """

    table: pl.DataFrame
    notes: tuple[str, ...]
    info: Mapping[str, Any]
    data: Data
    top: int | None = None
    within: str | None = None
    predictor: Predictor | None = None
    build_judges: Callable[[], pl.DataFrame] = field(default=pl.DataFrame)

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
        chance, margin = self.predictor(codes[:1], codes[1:2], np.array([ground]))
        first, second = self.data.items.gather(codes[:2])
        return Prediction(first, second, float(chance[0]), None if margin is None else float(margin[0]))

    def write(self, path: Destination) -> None:
        """Save as .csv, .tsv, .json, .jsonl, .parquet or .xlsx, as an .html report, or as a .png, .svg or .pdf plot."""
        from reva.report.output import write_result

        write_result(self, path)

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table by name, the main one first."""
        return {"table": self.table} | ({"judges": self.judges} if self.judges.height else {})

    def plot(self, kind: str | None = None) -> Figure:
        from reva.report.plots import plot

        return plot(self, kind)

    def _repr_html_(self) -> str:
        from reva.report.html import fragment

        return fragment(self)

    def __repr__(self) -> str:
        from reva.report.terminal import ranking_text

        return "\n".join([ranking_text(self, most_rows=20), *(f"Note: {note}" for note in self.notes)])
