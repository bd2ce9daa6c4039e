"""Measure how well `calibrated` recovers a true order, beside the plain mean.

    python benchmarks/accuracy.py [--repeats N] [--history] [SCORES.csv...]

Each file (judge,item,score) is thinned to small panels, and judges who are not on the panel give the truth. With no
file, the panels are generated. Error is the share of pairs in the wrong order. Coverage is how often the 90% rank
range holds the true rank; it is shown only where the truth is firm (an item usually has 100 scores or more).
`--history` ranks two fifths of each panel's items, first alone and then with the rest as earlier scores.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from score_panels import (
    Panel,
    chosen,
    dealt_at_random,
    generated,
    in_rooms,
    mixed,
    read_matrix,
    rooms,
    second_round_begun,
    tracks_with_a_chair,
)

import reva

Draw = Callable[[np.random.Generator], Panel]


def real_designs(paths: list[Path]) -> Iterator[tuple[str, Draw, bool]]:
    for path in paths:
        matrix = read_matrix(path)
        if np.isfinite(matrix).mean() < 0.4:
            designs = {"load 10": partial(mixed, load=10), "self-chosen": chosen}
        else:
            designs = {f"load {load}": partial(mixed, load=load) for load in (5, 10, 25)} | {"rooms": rooms}
        firm = np.median(np.isfinite(matrix).sum(1)) >= 100
        for name, design in designs.items():
            yield f"{path.stem}, {name}", partial(design, matrix), firm


def generated_designs() -> Iterator[tuple[str, Draw, bool]]:
    def at_random(items: int = 100, judges: int = 30, reviews: int = 3, **population: float) -> Draw:
        return lambda rng: generated(rng, dealt_at_random(rng, items, judges, reviews), **population)

    def flawed(change: Callable[[Panel], np.ndarray]) -> Draw:
        return lambda rng: replace(panel := at_random()(rng), score=change(panel))

    designs = {
        "100 items, 30 judges, 3 reviews": at_random(),
        "identical judges": at_random(leniency=0, habits=0),
        "very uneven leniency": at_random(leniency=1.5),
        "heavy-tailed noise": at_random(tails=3),
        "one judge in ten scores at random": at_random(quality=2, careless=0.1),
        "one judge in ten scores backwards": at_random(quality=2, backwards=0.1),
        "one score typed 111 times too large": flawed(lambda p: np.r_[111 * p.score[0], p.score[1:]]),
        "one score in seven is 99": flawed(lambda p: np.where(np.arange(len(p.score)) % 7, p.score, 99)),
        "one judge in five on a scale ten times as long": flawed(lambda p: np.where(p.judge % 5, 1, 10) * p.score),
        "little noise": at_random(quality=5, leniency=2),
        "mostly noise": at_random(quality=0.4),
        "2 reviews": at_random(reviews=2),
        "1 review": at_random(reviews=1),
        "1 review, and a second of one item in ten": lambda rng: generated(rng, second_round_begun(rng, 100, 30, 10)),
        "1 review, batches of unequal strength": partial(generated, cells=in_rooms(96, step=1, seats=1), sorting=1),
        "1 review, sorted tracks linked by a chair": partial(generated, cells=tracks_with_a_chair(60), sorting=9),
        "600 items, 1 review and 60 second ones, very uneven leniency": lambda rng: generated(
            rng, second_round_begun(rng, 600, 60, 60), leniency=1.5
        ),
        "12 items, 6 judges": at_random(12, 6),
        "600 items, 150 judges": at_random(600, 150),
        "closed rooms filled at random": partial(generated, cells=in_rooms(96)),
        "closed rooms of unequal strength": partial(generated, cells=in_rooms(96), sorting=1),
        "a chain of rooms of unequal strength": partial(generated, cells=in_rooms(96, step=2), sorting=1),
    }
    return ((name, draw, True) for name, draw in designs.items())


def wrong_pairs(rating: np.ndarray, truth: np.ndarray) -> float:
    """A pair that the rating ties counts half."""
    gaps = np.subtract.outer(rating, rating)[np.greater.outer(truth, truth)]
    return float(1 - np.sign(gaps.round(10)).mean()) / 2


def trial(panel: Panel) -> tuple[float, float, float]:
    table = reva.rank(reva.Scores(panel.frame(), as_written=True)).table.sort(pl.col("item").str.slice(1).cast(int))
    true_rank = pl.Series(panel.truth).rank("min", descending=True)
    covered = (table["rank_low"] <= true_rank) & (true_rank <= table["rank_high"])
    mean, ours = (wrong_pairs(table[name].to_numpy(), panel.truth) for name in ("mean", "rating"))
    return mean, ours, covered.mean()


def history_trial(panel: Panel, rng: np.random.Generator) -> list[float]:
    is_today = rng.random(len(panel.truth)) < 0.4
    today, earlier = (reva.Scores(panel.frame().filter(chosen[panel.item])) for chosen in (is_today, ~is_today))
    alone, taught = (
        reva.rank(today, history=history).table.sort(pl.col("item").str.slice(1).cast(int))
        for history in (None, earlier)
    )
    return [
        wrong_pairs(x.to_numpy(), panel.truth[is_today]) for x in (alone["mean"], alone["rating"], taught["rating"])
    ]


def measure_history(paths: list[Path], repeats: int) -> None:
    print("| Panel | Ratio alone | With history |\n|---|--:|--:|")
    for name, draw, _ in real_designs(paths):
        if name.endswith("load 25"):
            runs = [history_trial(draw(rng), rng) for rng in map(np.random.default_rng, range(repeats))]
            mean, alone, taught = np.mean(runs, axis=0)
            print(f"| {name} | {alone / mean:.3f} | {taught / mean:.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="*")
    parser.add_argument("--repeats", type=int, default=300)
    parser.add_argument("--history", action="store_true")
    arguments = parser.parse_args()
    if arguments.history:
        measure_history(arguments.paths, arguments.repeats)
        return
    print("| Panel | Mean's error | Calibrated | Ratio | s.e. | Coverage |\n|---|--:|--:|--:|--:|--:|")
    ratios = []
    for name, draw, firm in real_designs(arguments.paths) if arguments.paths else generated_designs():
        runs = np.array([trial(draw(np.random.default_rng(seed))) for seed in range(arguments.repeats)])
        mean, ours, covered = runs.mean(0)
        ratios.append(ours / mean)
        error = np.std(runs[:, 1] - ratios[-1] * runs[:, 0]) / np.sqrt(len(runs)) / mean
        figures = " | ".join(f"{value:.3f}" for value in (mean, ours, ratios[-1], error))
        print(f"| {name} | {figures} | {f'{covered:.2f}' if firm else ''} |", flush=True)
    print(f"\nRatio: {np.exp(np.log(ratios).mean()):.3f} overall (geometric mean), {max(ratios):.3f} at worst.")


if __name__ == "__main__":
    main()
