"""Games as the models of comparisons take them."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.games import Games
from reva.core.notes import Note
from reva.models.comparisons.votes import Votes

_WILD = 8  # Times the 90th percentile of a covariate's differences, or 13 deviations if they are normal.


def as_votes(games: Games, *, side: bool, judges: bool, clusters: bool, covariates: bool) -> tuple[Votes, list[Note]]:
    """With only what is asked for, and notes on any covariates that had to be limited."""
    gaps, notes = _limited_covariates(games) if covariates and games.covariates else (None, [])
    votes = Votes(
        games.size,
        games.a,
        games.b,
        games.result,
        weight=None if (games.weight == games.weight_unit).all() else games.weight / games.weight_unit,
        side=_side(games) if side else None,
        covariates=gaps,
        judge=games.judge if judges else None,
        judges=len(games.judges),
        cluster=games.cluster if clusters else None,
        group=games.groups(),
    )
    return votes, notes


def one_side_always_won(games: Games) -> bool:
    """Whether the file may just list each winner on one side. Under five such wins happen too often by chance."""
    fewer, more = sorted(np.count_nonzero(games.result == result) for result in (0, 1))
    return bool(fewer == 0 and more >= 5 and not games.home.any())


def is_side_listed(games: Games) -> bool:
    """Whether the position stands in for a home side. A table of sports results often just lists the winner first."""
    return games.ordered and not games.home.any() and (games.points_a is None or games.is_judged)


def _side(games: Games) -> Ints | None:
    return np.ones(len(games), dtype=np.int8) if is_side_listed(games) else games.home if games.home.any() else None


def _limited_covariates(games: Games) -> tuple[Floats, list[Note]]:
    """The covariates, less any excess that would let one wild cell decide what a covariate is worth."""
    covariates = np.array(list(games.covariates.values()), float)
    notes: list[Note] = []
    for name, values in zip(games.covariates, covariates, strict=True):
        size = np.abs(values)
        if size.max() * np.count_nonzero(size) <= _WILD * size.sum():
            continue
        limit = _WILD * float(np.quantile(size[size > 0], 0.9))
        if len(wild := np.flatnonzero(size > limit)):
            values.clip(-limit, limit, out=values)
            cause = f"A difference in {name} far beyond the rest ({games.where(wild)}) was counted as {limit:.3g}."
            notes.append(Note("outlier", cause, rows=games.rows(wild)))
    return covariates, notes
