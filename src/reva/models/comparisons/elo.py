"""Elo's updates, one game after another."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from reva.arrays import Floats, Ints

_WORTH_COMPILING = 300_000  # Fewer games are played out in less time than numba takes to load.


def play(size: int, a: Ints, b: Ints, result: Floats, stake: Floats, edge: Floats) -> Floats:
    """Ratings, in log-odds, after games in which `a` starts `edge` ahead and wins `stake` times its surprise."""
    if len(a) >= _WORTH_COMPILING:
        return np.asarray(_compiled_updates()(np.zeros(size), a, b, result, stake, edge))
    return np.array(_updates([0.0] * size, *(column.tolist() for column in (a, b, result, stake, edge))))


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
