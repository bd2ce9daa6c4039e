"""Find games that are in a file twice because they were pasted twice, and not because they were played twice."""

from __future__ import annotations

import math
from contextlib import suppress

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.notes import Note
from reva.core.wording import counted
from reva.numerics.grouping import turns

_FEWEST_SCORELINES = 5  # So many different dated games do not all repeat, point for point, by chance.
_FEWEST_GAMES = 20  # Without such evidence it takes this many, and more where the file is full of swept double-headers:
_BY_CHANCE = 1e-4  # so many that a run of them would be this rare.
_BEYOND_CHANCE = 10  # Without dates, repeats must be so many times as common as equal scorelines would make them.
_MOST_UNDATED = 100_000  # Nobody pastes a part of more games than this, and looking would slow the reading.


def count_once(games: Games) -> None:
    """Drop the copies from games that were just read, and say so."""
    if not len(copies := pasted_again(games)):
        return
    cause = (
        f"Left out {counted(len(copies), 'row')} that only repeat others ({games.where(copies)}): whole runs of games "
        "are in the file more than once, as when a season is pasted twice. If they were really played again, list "
        "each once with a weight column."
    )
    notes = (*games.notes, Note("pasted-twice", cause, rows=games.rows(copies)))
    kept = games.take(np.delete(np.arange(len(games)), copies))
    vars(games).update(vars(kept), notes=notes, _period_chosen=games._period_chosen)


def pasted_again(games: Games) -> Ints:
    """The later copies, where every game of an unbroken run of days is there the same number of times, or a multiple.

    So a double-header that repeats a result stays, and is kept as two inside a pasted season. Votes with neither dates
    nor points all stay, since nothing tells a copy from a second opinion. The order of the rows plays no part.
    """
    dates = None
    with suppress(RevaError):
        dates = games.date
    is_large = len(games) > _MOST_UNDATED
    if dates is None and (games.points_a is None or (is_large and np.gcd.reduce(np.bincount(games.a)) == 1)):
        return np.zeros(0, dtype=np.intp)
    facts = [games.a, games.b, games.result, games.home, games.weight, games.judge, games.cluster]
    facts += [*games.covariates.values(), *([] if games.players is None else games.players.reshape(len(games), -1).T)]
    points = [values for values in (games.points_a, games.points_b) if values is not None]
    day = np.zeros(len(games)) if dates is None else np.nan_to_num(np.floor(dates), nan=np.inf)
    key = pl.DataFrame([values for values in (*facts, *points, dates) if values is not None], orient="col").hash_rows()
    if np.count_nonzero(np.diff(np.sort(key.to_numpy())) == 0) < _FEWEST_SCORELINES:
        return np.zeros(0, dtype=np.intp)

    _, first, kind, counts = np.unique(key.to_numpy(), return_index=True, return_inverse=True, return_counts=True)
    by_day = np.argsort(day[first])
    day_starts = np.unique(day[first][by_day], return_index=True)[1]
    copies = np.gcd.reduceat(counts[by_day], day_starts)
    bounds, kept = np.append(day_starts, len(first)), counts.copy()
    for start, end in np.flatnonzero(np.diff(copies > 1, prepend=False, append=False)).reshape(-1, 2):
        run = by_day[bounds[start] : bounds[end]]
        scorelines = np.unique([values[first[run]] for values in points], axis=1).shape[1] if points else 0
        is_exact = dates is not None and scorelines >= _FEWEST_SCORELINES
        repeating = (np.count_nonzero(counts > 1) - len(run) + 1) / (len(first) - len(run) + 2)
        if is_exact or (len(run) >= _FEWEST_GAMES and len(first) * repeating ** len(run) < _BY_CHANCE):
            shared = np.gcd.reduce(copies[start:end])
            kept[run] //= shared if shared > 1 else np.repeat(copies[start:end], np.diff(bounds[start : end + 1]))
    if dates is None and np.array_equal(kept, counts) and _is_part_pasted(games, points, first, counts):
        kept -= counts // 2
    return np.flatnonzero(turns(kind) >= kept[kind])


def _is_part_pasted(games: Games, points: list[Floats], first: Ints, counts: Ints) -> bool:
    """Whether many undated games are there just twice. `first` is one game of each kind, and `counts` how many."""
    twice = np.count_nonzero(counts == 2)
    if twice < _FEWEST_GAMES or twice < _BEYOND_CHANCE * np.count_nonzero(counts > 2):
        return False

    def couples(*columns: Floats | Ints) -> int:
        alike = np.unique([values[first] for values in columns], axis=1, return_counts=True)[1]
        return int(alike @ (alike - 1)) // 2

    same_scoreline = couples(*points) / math.comb(len(first), 2)
    return bool(twice > _BEYOND_CHANCE * same_scoreline * (couples(games.a, games.b) + twice))
