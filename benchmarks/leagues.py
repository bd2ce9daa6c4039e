"""Generated games and lists whose true strengths are known. Team `t7` has strength `strengths[7]`."""

from __future__ import annotations

import numpy as np
import polars as pl


def names(numbers: np.ndarray) -> pl.Series:
    return "t" + pl.Series(numbers).cast(pl.String)


def pairings(teams: int, games: int, shape: str, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    if shape == "ladder":
        a = np.arange(games) % (teams - 1)
        b = a + 1
    elif shape == "groups":  # Of four teams, which never meet another group.
        a = random.integers(teams, size=games)
        b = a // 4 * 4 + (a + random.integers(1, 4, games)) % 4
    elif shape == "power law":
        a, b = (teams * random.random((2, games)) ** 3).astype(int)
        b = np.where(a == b, (b + 1) % teams, b)
    else:
        a = random.integers(teams, size=games)
        b = (a + random.integers(1, teams, games)) % teams
    swap = random.random(games) < 0.5
    return np.where(swap, a, b), np.where(swap, b, a)


def league(
    teams: int, games: int, seed: int, shape: str = "random", points: bool = True, deviation: float = 1.0
) -> tuple[pl.DataFrame, np.ndarray]:
    """With points, strengths are in points, beside noise of 11 and a home advantage of 3. Without, in log-odds."""
    random = np.random.default_rng(seed)
    strengths = random.normal(0, deviation * (8 if points else 1), teams)
    a, b = pairings(teams, games, shape, random)
    lead, frame = strengths[a] - strengths[b], {"home": names(a), "away": names(b)}
    if points:
        margin, base = np.rint(lead + random.normal(3, 11, games)), random.integers(50, 70, games)
        frame |= {"home_score": base + np.maximum(margin, 0), "away_score": base + np.maximum(-margin, 0)}
    else:
        frame["winner"] = pl.Series(["away", "home"]).gather((lead + random.logistic(size=games) > 0).astype(int))
    return pl.DataFrame(frame), strengths


def ballots(items: int, lists: int, length: int, seed: int) -> tuple[pl.DataFrame, np.ndarray]:
    """Plackett-Luce lists, each of `length` items drawn at random. Strengths are in log-odds."""
    random = np.random.default_rng(seed)
    strengths = random.normal(size=items)
    shown = np.array([random.choice(items, length, replace=False) for _ in range(lists)])
    ranks = np.argsort(np.argsort(-strengths[shown] - random.gumbel(size=shown.shape))) + 1
    judges = "judge-" + pl.Series(np.repeat(np.arange(lists), length)).cast(pl.String)
    return pl.DataFrame({"judge": judges, "item": names(shown.ravel()), "rank": ranks.ravel()}), strengths
