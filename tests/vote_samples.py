"""Generated votes whose true strengths are known. Item `i007` has strength `strengths[7]`."""

import numpy as np
import polars as pl

from reva.core.games import Games


def names(prefix, count):
    return pl.Series([f"{prefix}{number:04}" for number in range(count)])


def pairs(size, count, random):
    a = random.integers(size, size=count)
    return a, (a + random.integers(1, size, count)) % size


def voted(a, b, log_odds, random, tie_odds=0.0, judge=None, **more):
    """Outcomes by Davidson's model, of which `a` was shown first."""
    odds = np.array([np.exp(-log_odds / 2), np.full(len(a), tie_odds), np.exp(log_odds / 2)])
    result = (random.random(len(a)) * odds.sum(axis=0) > odds.cumsum(axis=0)).sum(axis=0) / 2
    panel = {} if judge is None else {"judge": judge, "judges": names("j", judge.max() + 1)}
    return Games(names("i", max(a.max(), b.max()) + 1), a, b, result, ordered=True, **panel, **more)


def column(ranking, name="rating"):
    return ranking.table.sort("item")[name].to_numpy()


def kinds(ranking):
    return {note.kind: note for note in ranking.notes}


def rank_coverage(ranking, strengths):
    place = 1 + (strengths > strengths[:, None]).sum(axis=1)
    return np.mean((column(ranking, "rank_low") <= place) & (place <= column(ranking, "rank_high")))
