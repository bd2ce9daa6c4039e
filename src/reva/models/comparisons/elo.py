"""Elo's (1978) updates, one game after another."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from reva.arrays import Floats, Ints

_WORTH_COMPILING = 300_000  # Fewer games are played out in less time than numba takes to load.


def play(size: int, a: Ints, b: Ints, result: Floats, stake: Floats, edge: Floats) -> Floats:
    """Ratings, in log-odds, after games in which `a` starts `edge` ahead and wins `stake` times its surprise."""
    if len(a) >= _WORTH_COMPILING:
        return np.asarray(_compiled_updates()(np.zeros(size), a, b, result, stake, edge))
    return np.array(_updates([0.0] * size, *(column.tolist() for column in (a, b, result, stake, edge))))


def morning_leads(size: int, day_games: Ints, *columns: Any) -> Floats:
    """How far `a` led before each game's day began. `columns` are those of `play`; `day_games` are the days' starts."""
    ratings, leads, lists = [0.0] * size, [], [column.tolist() for column in columns]
    for start, stop in pairwise([*day_games.tolist(), len(columns[0])]):
        a, b, result, stake, edge = (column[start:stop] for column in lists)
        leads += [ratings[i] - ratings[j] + ahead for i, j, ahead in zip(a, b, edge, strict=True)]
        _updates(ratings, a, b, result, stake, edge)
    return np.array(leads)


def _updates(ratings: Any, a: Any, b: Any, result: Any, stake: Any, edge: Any) -> Any:
    for game in range(len(a)):
        behind = min(ratings[b[game]] - ratings[a[game]] - edge[game], 500.0)
        gain = stake[game] * (result[game] - 1 / (1 + math.exp(behind)))
        ratings[a[game]] += gain
        ratings[b[game]] -= gain
    return ratings


@cache
def _compiled_updates() -> Callable[..., Any]:
    from reva.numerics.jit import compiled

    return compiled(_updates)
