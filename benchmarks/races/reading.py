"""Reading: a very wide grid, and a long frame."""

from __future__ import annotations

from functools import partial

import numpy as np
import polars as pl
from race import Race

import reva


def wide_grid(judges: int, seed: int) -> bytes:
    marks = np.random.default_rng(seed).integers(1, 6, (20, judges))
    rows = (",".join([f"p{number}", *map(str, row)]) for number, row in enumerate(marks))
    return "\n".join([",".join(["item", *(f"j{judge}" for judge in range(judges))]), *rows]).encode()


def ratings(count: int, seed: int) -> pl.DataFrame:
    rng, row = np.random.default_rng(seed), np.arange(count, dtype=np.int32)
    movie = row % 200 * 50 + rng.integers(50, size=count, dtype=np.int32)
    return pl.DataFrame({"user": row // 200, "movie": movie, "rating": rng.integers(1, 6, count, dtype=np.int8)})


RACES = [
    Race("Read a grid of 20,000 columns", partial(wide_grid, 20_000), reva.read, budget=5),
    Race("Read a frame of 20 million ratings", partial(ratings, 20_000_000), reva.Scores, budget=3),
]
