"""Distances, comparisons, plots and pages."""

from __future__ import annotations

import io
from functools import partial

import numpy as np
import polars as pl
from race import Race

import reva


def ratings(size: int, seed: int, decimals: int = 12) -> tuple[np.ndarray, np.ndarray]:
    truth, noise = np.random.default_rng(seed).normal(size=(2, size))
    return (truth + noise).round(decimals), truth.round(decimals)


def orders(size: int, seed: int) -> list[list[str]]:
    return [[f"item-{at}" for at in np.argsort(values)] for values in ratings(size, seed)]


def on_arrays(measure: str, top: int | None, pair: tuple[np.ndarray, np.ndarray]) -> None:
    from reva.studies.measures import between

    between(*pair, measure, top=top)


def scipy_on_arrays(pair: tuple[np.ndarray, np.ndarray]) -> None:
    from scipy.stats import kendalltau

    kendalltau(*pair)


def scipy_on_names(pair: list[list[str]]) -> float:
    from scipy.stats import kendalltau

    position = {name: at for at, name in enumerate(pair[1])}
    return float(kendalltau(np.arange(len(position)), [position[name] for name in pair[0]]).statistic)


def panel(size: int, seed: int, groups: int = 1) -> reva.Scores:
    random = np.random.default_rng(seed)
    item, judge = np.repeat(np.arange(size), 3), random.integers(size // 3, size=3 * size)
    score = np.rint(
        5 + 1.5 * random.normal(size=size)[item] + random.normal(size=size)[judge] + random.normal(size=3 * size)
    )
    return reva.Scores({"judge": judge, "item": item, "score": score, "track": item % groups})


def season(teams: int, seed: int) -> reva.Games:
    random, games = np.random.default_rng(seed), 16 * teams
    a, strength = random.integers(teams, size=games), 8 * random.normal(size=teams)
    b = (a + random.integers(1, teams, size=games)) % teams
    points = [np.rint(90 + strength[side] + 8 * random.normal(size=games)) for side in (a, b)]
    date = np.datetime64("2025-01-01") + np.sort(random.integers(120, size=games))
    return reva.Games(pl.DataFrame({"a": a, "b": b, "score_a": points[0], "score_b": points[1], "date": date}))


def ranking(size: int, seed: int) -> reva.Ranking:
    return reva.rank(panel(size, seed), top=size // 5)


def comparison(teams: int, seed: int) -> reva.Comparison:
    return reva.compare(season(teams, seed), test_from="2025-04-01")


def draw(kind: str, result: reva.Ranking | reva.Comparison) -> None:
    result.plot(kind).savefig(io.BytesIO(), format="png", dpi=150)


def write_page(result: reva.Ranking | reva.Comparison) -> None:
    from reva.report.html import page

    page(result)


RACES = [
    *(
        Race(f"{measure}, arrays of {size:,}", partial(ratings, size), partial(on_arrays, measure, None), *peer)
        for measure in ("kendall", "tau", "weighted-kendall", "footrule", "weighted-footrule")
        for size in (100_000, 1_000_000)
        for peer in [("scipy", scipy_on_arrays) if measure == "tau" else ()]
    ),
    *(
        Race(f"{measure}, top 1,000 of {size:,}", partial(ratings, size), partial(on_arrays, measure, 1_000))
        for measure in ("tau", "weighted-footrule")
        for size in (100_000, 1_000_000)
    ),
    Race(
        "tau, arrays of 1,000,000 with many ties",
        partial(ratings, 1_000_000, decimals=0),
        partial(on_arrays, "tau", None),
        "scipy",
        scipy_on_arrays,
    ),
    *(
        Race(
            f"tau, lists of {size:,} names",
            partial(orders, size),
            lambda pair: reva.distance(*pair, "tau"),
            "scipy",
            scipy_on_names,
        )
        for size in (100_000, 1_000_000)
    ),
    *(
        race
        for size, teams in ((500, 350), (5_000, 3_500))
        for race in (
            Race(f"compare the usual methods, {size:,} items", partial(panel, size), reva.compare),
            Race(
                f"compare picks, {teams:,} teams",
                partial(season, teams),
                lambda games: reva.compare(games, test_from="2025-04-01"),
            ),
            Race(f"ranking page, {size:,} items", partial(ranking, size), write_page),
            Race(f"comparison page, {teams:,} teams", partial(comparison, teams), write_page),
            *(
                Race(f"{kind} plot, {size:,} items", partial(ranking, size), partial(draw, kind))
                for kind in ("ratings", "number-line", "matrix", "judges", "lines")
            ),
        )
    ),
    *(
        Race(f"{kind} plot of a comparison, 3,500 teams", partial(comparison, 3_500), partial(draw, kind))
        for kind in ("number-line", "distances", "picks")
    ),
    Race(
        "ranking page, 500 groups of 10",
        lambda seed: reva.rank(panel(5_000, seed, 500), "mean", top=3, within="track"),
        write_page,
    ),
    Race(
        "compare two methods, 500 groups of 10",
        partial(panel, 5_000, groups=500),
        lambda scores: reva.compare(scores, ["mean", "median"], within="track"),
    ),
]
