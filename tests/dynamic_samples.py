"""Dated games whose true strengths are known."""

import numpy as np
import polars as pl

START = np.datetime64("2020-01-06")


def weekly(strengths, seed=0, noise=4.0, home=2.0):
    """A round a week. `strengths` has a row a week and a column a team; a team with NaN does not play."""
    random, rows = np.random.default_rng(seed), []
    for week, strength in enumerate(strengths):
        here = random.permutation(np.flatnonzero(~np.isnan(strength)))
        for a, b in here[: len(here) // 2 * 2].reshape(-1, 2):
            margin = round(strength[a] - strength[b] + home + random.normal(0, noise))
            rows.append(((START + 7 * week).item(), f"t{a:02}", f"t{b:02}", 50 + margin, 50))
    return pl.DataFrame(rows, ["date", "home", "away", "home_score", "away_score"], orient="row")


def wandering(teams=10, weeks=150, step=0.5, seed=0):
    random = np.random.default_rng(seed + 1000)
    return random.normal(0, 4, teams) + np.cumsum(random.normal(0, step, (weeks, teams)), axis=0)


def wins_only(frame):
    return frame.select("date", "home", "away", result=((pl.col("home_score") - 50).sign() + 1) / 2)


def by_name(ranking, column="rating"):
    return ranking.table.sort("item")[column].to_numpy()
