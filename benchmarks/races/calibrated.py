"""`calibrated` from a frame of text names, uncertainty included, beside gpboost's crossed random effects."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl
from race import Race
from score_panels import Cells, by_popularity, dealt_at_random, generated, in_rooms

import reva


def frame(deal: Callable[[np.random.Generator], Cells]) -> Callable[[int], pl.DataFrame]:
    def make(seed: int) -> pl.DataFrame:
        rng = np.random.default_rng(seed)
        return generated(rng, deal(rng)).frame().sample(fraction=1, shuffle=True, seed=seed)

    return make


def ours(scores: pl.DataFrame) -> None:
    reva.rank(reva.Scores(scores), top=20)


def gpboost(scores: pl.DataFrame) -> None:
    """Its fit and its effects' means. Their variances would cost it more."""
    from gpboost import GPModel

    model = GPModel(group_data=scores.select("item", "judge").to_numpy().astype(str), likelihood="gaussian")
    model.fit(y=scores["score"].to_numpy(), X=np.ones((len(scores), 1)))
    model.predict_training_data_random_effects()


def beside_gpboost(items: int, judges: int, reviews: int, target: float) -> Race:
    make = frame(partial(dealt_at_random, items=items, judges=judges, reviews=reviews))
    return Race(
        f"{items:,} items, {judges:,} judges, {items * reviews:,} scores", make, ours, "gpboost", gpboost, target
    )


def with_hubs(rng: np.random.Generator) -> Cells:
    hubs, others = dealt_at_random(rng, 20_000, 3, 3), dealt_at_random(rng, 20_000, 8_000, 2)
    return np.r_[hubs[0], others[0]], np.r_[hubs[1], others[1] + 3]


def on_prompts(seed: int) -> pl.DataFrame:
    rng = np.random.default_rng(seed)
    model, judge, prompt = np.indices((50, 4, 1000)).reshape(3, -1)
    score = model / 25 + rng.normal(0, 1, (50, 1000))[model, prompt] + rng.normal(prompt % 3 + judge / 2, 1)
    frame = pl.DataFrame({"model": model, "judge": judge, "prompt": prompt, "score": score})
    return frame.with_columns(pl.format(name[0] + "{}", name).alias(name) for name in ("model", "judge", "prompt"))


LOPSIDED = {
    "20,000 items, 3 judges who scored all and 8,000 who did not": with_hubs,
    "20,000 items of power-law popularity": partial(by_popularity, items=20_000, judges=10_000, scores=100_000),
    "2,500 closed rooms": lambda _: in_rooms(30_000),
    "a chain of 2,500 rooms": lambda _: in_rooms(30_000, step=2),
    "a ladder of 30,000 items": lambda _: in_rooms(30_000, size=1, step=1),
    "20 items, 5,000 judges": partial(dealt_at_random, items=20, judges=5_000, reviews=5_000),
}

RACES = [
    Race("120 items, 24 judges, 360 scores", frame(lambda rng: dealt_at_random(rng, 120, 24, 3)), ours, budget=0.02),
    beside_gpboost(500, 150, 3, target=2),
    beside_gpboost(10_000, 8_000, 4, target=7),
    beside_gpboost(100_000, 50_000, 10, target=10),
    Race("50 models, 4 judges, 1,000 prompts", on_prompts, ours, budget=1),
    *(Race(job, frame(deal), ours, budget=1) for job, deal in LOPSIDED.items()),
]
