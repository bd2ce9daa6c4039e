"""Play an event: deal a round, collect its scores, deal the next."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl

from reva.arrays import Flags, Ints
from reva.assignment import STRATEGIES, assign
from reva.core.errors import RevaError
from reva.studies.simulation.archive import GENERATE_INSTEAD
from reva.studies.simulation.pool import Pool, Reviews

DEALINGS = ("blocks", *STRATEGIES)
FLOOR = 2  # reviews that every item gets before any is aimed
MOST_GAPPED_PAIRS = 2_000_000


def all_together(items: int, judges: int, load: int, rounds: int) -> list[Ints]:
    """Every judge sits in every round. The first is long enough for the floor, as nothing can be aimed before it."""
    first = load if rounds == 1 else min(load, max(-(-FLOOR * items // judges), load // rounds))
    later = [len(part) for part in np.array_split(np.arange(load - first), max(rounds - 1, 1))]
    return [np.full(judges, each) for each in (first, *later) if each]


def in_shifts(judges: int, load: int, rounds: int) -> list[Ints]:
    """Each judge sits in one round, and the rounds share the judges 4 : 3 : 3 and so on, as in the thesis."""
    ends = np.round((1 + 3 * np.arange(1, rounds + 1)) / (1 + 3 * rounds) * judges)
    shift = np.searchsorted(ends, np.arange(judges), "right")
    return [load * (shift == number) for number in np.unique(shift)]


def play(pool: Pool, dealing: str, rounds: list[Ints], top: int | None, seed: int) -> Iterator[Reviews]:
    """All reviews so far, after each round of loads."""
    if dealing == "blocks":
        yield _blocks(pool, int(np.sum(rounds, axis=0).max()), _given(pool))
        return
    conflicts = gaps(pool)
    reviews = Reviews(np.zeros(0, np.int64), np.zeros(0, np.int64))
    for loads in rounds:
        plan = assign(
            pool.items,
            dict(zip(pool.judges, loads.tolist(), strict=True)),
            scores=pool.scores(reviews) if len(reviews) else None,
            top=top,
            min_reviews=FLOOR,
            strategy=dealing,
            conflicts=conflicts,
            seed=seed,
        )
        reviews += pool.reviews(plan.table)
        yield reviews


def gaps(pool: Pool) -> pl.DataFrame | None:
    """The pairs of judge and item that a file has no score for, which so cannot be dealt."""
    given = _given(pool)
    return None if given is None else pool.frame(Reviews(*np.nonzero(~given)))


def _given(pool: Pool) -> Flags | None:
    """Which of the panel's pairs a file has a score for, unless it has all."""
    if not pool.has_gaps:
        return None
    if pool.size * pool.seats > MOST_GAPPED_PAIRS:
        raise RevaError(
            f"From a file with gaps, a panel's items times its judges may be at most {MOST_GAPPED_PAIRS:,}. "
            f"{GENERATE_INSTEAD}"
        )
    return ~np.isnan(pool.score(*np.divmod(np.arange(pool.size * pool.seats), pool.seats))).reshape(pool.size, -1)


def _blocks(pool: Pool, load: int, given: Flags | None) -> Reviews:
    """Closed rooms that share no judge (the thesis's Table 9). A judge joins the room that she can score most of."""
    rooms = np.array_split(np.arange(pool.size), -(-pool.size // load))
    free = np.bincount(np.arange(pool.seats) % len(rooms))
    batches = []
    for judge in range(pool.seats):
        if given is None:
            batches.append(rooms[judge % len(rooms)])
            continue
        offers = [room[given[room, judge]] for room in rooms]
        best = max(np.flatnonzero(free), key=lambda room: (len(offers[room]), free[room]))
        free[best] -= 1
        batches.append(offers[best])
    return Reviews(np.concatenate(batches), np.repeat(np.arange(pool.seats), [len(batch) for batch in batches]))
