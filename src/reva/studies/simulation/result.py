"""A finished simulation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from reva.core.notes import Note
from reva.core.result import Result

_ARM = ("load", "reviews", "ask", "dealing", "method")
_DIGITS = {"found": 2, "kendall": 3, "weighted_kendall": 3}


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Result):
    """`summary` is the finding in words. `table` has each arm's mean errors and their standard errors (`_se`).

    `kendall` is the share of pairs in the wrong order, `weighted_kendall` counts each by its true gap, and `found` is
    how many of the true top made the shortlist. `differences` sets each arm against the first, sample by sample, which
    is much surer than two rows of `table`. `samples` has every measurement.
    """

    summary: str
    table: pl.DataFrame
    differences: pl.DataFrame
    samples: pl.DataFrame
    notes: tuple[Note, ...]
    info: Mapping[str, Any]

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table by name, the main one first."""
        return {"table": self.table, "differences": self.differences, "samples": self.samples}

    def readable(self) -> pl.DataFrame:
        """The table as people read it: each mean beside its standard error, and the change from the first arm."""
        table, main = self.table, "found" if "found" in self.table else "kendall"
        arm = [name for name in _ARM if name in table]
        changes = table.select(arm).join(self.differences, on=arm, how="left", maintain_order="left")
        columns: dict[str, Any] = {name: table[name] for name in arm}
        columns[arm[0]] = [f"{effort:g}" for effort in table[arm[0]]]
        columns["looks" if "ask" in table else "scores"] = table["scores"].round().cast(pl.Int64)
        for measure in (name for name in _DIGITS if name in table):
            columns[measure.replace("_", " ")] = _with_errors(table, measure, "")
            if measure == main and self.differences.height:
                columns["change"] = _with_errors(changes, measure, "+")
        return pl.DataFrame(columns)

    @property
    def legend(self) -> str:
        means = f"Means of {self.info['samples']:,} samples ± standard errors."
        change = f" change is from the first row with the same {self.table.columns[0]}."
        return f"{means} kendall is the share of pairs in the wrong order.{change if self.differences.height else ''}"


def averaged(samples: pl.DataFrame) -> pl.DataFrame:
    return _by_arm(samples, pl.col("scores").mean(), *_means(samples))


def against_first(samples: pl.DataFrame) -> pl.DataFrame:
    """Paired differences, and in how many samples the arm was better, the same or worse on the main measure."""
    same_effort = ["sample", next(name for name in _ARM if name in samples)]
    measures = pl.col([name for name in _DIGITS if name in samples])
    changes = samples.with_columns((measures - measures.first().over(same_effort)).round(12))
    gain = pl.col("found") if "found" in samples else -pl.col("kendall")
    tally = {"better": gain > 0, "same": gain == 0, "worse": gain < 0}
    rivals = changes.filter(pl.int_range(pl.len()).over(same_effort) > 0)
    return _by_arm(rivals, *_means(samples), *(is_so.sum().alias(word) for word, is_so in tally.items()))


def _by_arm(samples: pl.DataFrame, *figures: pl.Expr) -> pl.DataFrame:
    return samples.group_by([name for name in _ARM if name in samples], maintain_order=True).agg(figures)


def _means(samples: pl.DataFrame) -> list[pl.Expr]:
    return [
        figure.round(12)
        for name in _DIGITS
        if name in samples
        for figure in (pl.col(name).mean(), (pl.col(name).std() / pl.len().sqrt()).alias(f"{name}_se"))
    ]


def _with_errors(table: pl.DataFrame, measure: str, sign: str) -> list[str]:
    digits = _DIGITS[measure]
    pairs = table.select(measure, f"{measure}_se").iter_rows()
    return ["" if mean is None else f"{mean:{sign}z.{digits}f} ± {error:.{digits}f}" for mean, error in pairs]
