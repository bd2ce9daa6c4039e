"""The table of judges."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from reva.core.games import Games
from reva.core.scores import Scores


def judge_table(data: object, columns: Mapping[str, Any]) -> pl.DataFrame:
    """A method's own columns where it has them, else a plain comparison with the other judges of the same items."""
    if isinstance(data, Games) and data.judge is not None:
        votes = np.bincount(data.judge, minlength=len(data.judges))
        return pl.DataFrame({"judge": data.judges, "count": votes, **columns}).fill_nan(None)
    if not isinstance(data, Scores) or data.anonymous:
        return pl.DataFrame(schema={"judge": pl.String, "count": pl.Int64, "leniency": pl.Float64, "noise": pl.Float64})
    counts = data.judge_counts()
    basics = {"judge": data.judges, "count": counts, "mean": data.shown(np.bincount(data.judge, data.score) / counts)}
    observed = {} if "leniency" in columns else _gaps_from_others(data)
    return pl.DataFrame({**basics, **observed, **columns}).fill_nan(None)


def _gaps_from_others(scores: Scores) -> dict[str, Any]:
    counts = scores.counts()
    gap = scores.score - scores.means()[scores.item]
    gap *= (counts / np.maximum(counts - 1, 1))[scores.item]
    shared = np.bincount(scores.judge[(counts > 1)[scores.item]], minlength=len(scores.judges))
    with np.errstate(invalid="ignore", divide="ignore"):
        lean = np.bincount(scores.judge, gap) / shared
        squares = np.maximum(np.bincount(scores.judge, gap**2) - shared * lean**2, 0)
        noise = np.sqrt(squares / np.where(shared > 1, shared - 1, np.nan))
    return {"leniency": lean, "noise": noise}
