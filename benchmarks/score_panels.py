"""Panels whose true order is known: thinned from a large file of real scores, or generated."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

Cells = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Panel:
    item: np.ndarray
    judge: np.ndarray
    score: np.ndarray
    truth: np.ndarray

    def frame(self) -> pl.DataFrame:
        codes = pl.DataFrame({"judge": self.judge, "item": self.item, "score": self.score})
        return codes.with_columns(judge=pl.format("j{}", "judge"), item=pl.format("i{}", "item"))


def read_matrix(path: Path) -> np.ndarray:
    """A judge,item,score file as items x judges, with NaN for no score."""
    frame = pl.read_csv(path, infer_schema=False)
    item, judge = (frame[name].rank("dense").to_numpy() - 1 for name in ("item", "judge"))
    matrix = np.full((item.max() + 1, judge.max() + 1), np.nan)
    matrix[item, judge] = frame["score"].cast(float).to_numpy()
    return matrix


def _halves(matrix: np.ndarray, rng: np.random.Generator, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The scores of half the judges, for the panel, and the other half's means, for the truth."""
    pool, others = np.array_split(matrix[:, rng.permutation(matrix.shape[1])], 2, axis=1)
    items = rng.permutation(np.flatnonzero((np.isfinite(others).sum(1) >= 6) & (np.isfinite(pool).sum(1) >= 4)))[:most]
    return pool[items], np.nanmean(others[items], axis=1)


def _thinned(pool: np.ndarray, truth: np.ndarray, dealt: np.ndarray) -> Panel:
    item, judge = np.nonzero(dealt & np.isfinite(pool))
    kept, renumbered = np.unique(item, return_inverse=True)
    return Panel(renumbered, judge, pool[item, judge], truth[kept])


def mixed(matrix: np.ndarray, rng: np.random.Generator, load: int) -> Panel:
    """Each judge in turn takes `load` of the least reviewed items, until all have three reviews."""
    pool, truth = _halves(matrix, rng, min(100, matrix.shape[1] // 2 * load // 3))
    dealt, reviews = np.zeros(pool.shape, dtype=bool), np.zeros(len(truth), dtype=int)
    for judge, scores in enumerate(pool.T):
        open_ = np.flatnonzero(np.isfinite(scores) & (reviews < 3))
        if len(open_) >= min(2, np.sum(reviews < 3)):
            batch = open_[np.argsort(reviews[open_] + rng.random(len(open_)))[:load]]
            dealt[batch, judge] = True
            reviews[batch] += 1
    return _thinned(pool, truth, dealt)


def crowd(matrix: np.ndarray, rng: np.random.Generator, judges: int = 300) -> Panel:
    """Up to `judges` judges each score every item."""
    pool, truth = _halves(matrix, rng, 100)
    return _thinned(pool, truth, np.broadcast_to(np.arange(pool.shape[1]) < judges, pool.shape))


def rooms(matrix: np.ndarray, rng: np.random.Generator, sorting: float = 1) -> Panel:
    """Closed rooms of twelve items and three judges, filled by quality plus as much luck, or by luck alone."""
    pool, truth = _halves(matrix, rng, min(96, matrix.shape[1] // 6 * 12))
    room = np.argsort(np.argsort(sorting * truth + rng.normal(0, truth.std(), len(truth)))) // 12
    return _thinned(pool, truth, room[:, None] == np.arange(pool.shape[1]) // 3)


def chosen(matrix: np.ndarray, rng: np.random.Generator) -> Panel:
    """Ten judges, and thirty of the items that they chose to rate (the thesis's experiment 6.4)."""
    judges = rng.choice(matrix.shape[1], 10, replace=False)
    rated = rng.permutation(np.flatnonzero(np.isfinite(matrix[:, judges]).any(1)))
    others = np.delete(matrix[rated], judges, axis=1)
    known = np.flatnonzero(np.isfinite(others).sum(1) >= 20)[:30]
    pool = matrix[np.ix_(rated[known], judges)]
    return _thinned(pool, np.nanmean(others[known], axis=1), np.isfinite(pool))


def dealt_at_random(rng: np.random.Generator, items: int, judges: int, reviews: int) -> Cells:
    """Each of an item's reviews comes from another part of the panel, so that none repeats."""
    part = judges // reviews
    return np.tile(np.arange(items), reviews), np.concatenate(
        [k * part + rng.permutation(items) % part for k in range(reviews)]
    )


def second_round_begun(rng: np.random.Generator, items: int, judges: int, seconded: int) -> Cells:
    """Every item has one review, and `seconded` of them have another."""
    first, again = rng.permutation(items) % judges, rng.choice(items, seconded, replace=False)
    second = (first[again] + rng.integers(1, judges, seconded)) % judges
    return np.r_[np.arange(items), again], np.r_[first, second]


def in_rooms(items: int, size: int = 12, step: int = 3, seats: int = 3) -> Cells:
    """`seats` judges see each run of `size` items. With a `step` under that, neighbouring rooms share judges."""
    item = np.repeat(np.arange(items), seats)
    return item, item // size * step + np.tile(np.arange(seats), items)


def tracks_with_a_chair(items: int, size: int = 12) -> Cells:
    """Each run of `size` items has a judge of its own, and one more judge scores the first item of each."""
    item, judge = in_rooms(items, size, step=1, seats=1)
    return np.r_[item, item[::size]], np.r_[judge, np.full(len(item[::size]), judge.max() + 1)]


def by_popularity(rng: np.random.Generator, items: int, judges: int, scores: int) -> Cells:
    """Both sides follow a power law, and every item has at least one score."""
    item, judge = ((size * rng.random(scores) ** 4).astype(int) for size in (items, judges))
    item[:items] = np.arange(items)
    return np.divmod(np.unique(item * judges + judge), judges)


def generated(
    rng: np.random.Generator,
    cells: Cells,
    *,
    quality: float = 1,
    leniency: float = 0.6,
    habits: float = 0.25,
    tails: float = 1e6,
    careless: float = 0,
    backwards: float = 0,
    sorting: float = 0,
) -> Panel:
    """Noise is about 1. `habits` spreads judges' scales and noise; some shares of them score at random or backwards."""
    item, judge = cells
    items, judges = item.max() + 1, judge.max() + 1
    truth = rng.normal(0, quality, items)
    truth = truth[np.argsort(sorting * truth + rng.normal(0, quality, items))]
    scale, noise = rng.lognormal(0, habits, (2, judges))
    draw = rng.random(judges)
    scale[draw < careless], noise[draw < careless] = 0, np.hypot(quality, 1)
    scale[draw > 1 - backwards] *= -1
    signal = rng.normal(0, leniency, judges)[judge] + scale[judge] * truth[item]
    return Panel(item, judge, 5 + signal + noise[judge] * rng.standard_t(tails, len(item)), truth)
