"""What adaptive dealing gains over dealing at random, and whether its chances stay honest.

    python benchmarks/efficiency.py cut|order|live|honesty|costs [--ask KIND] [--repeats N] [DENSE_SCORES.csv...]

Each round has as many reviews as there are items, and the first two bring every item to two reviews. With files (in
which every judge scored every item) up to 100 items and 25 judges are drawn, a review is the score that the judge
really gave, and the truth is the mean of all other judges. Without files, the panels are generated.

cut      Regret is the share of the best shortlist's lead over an average one that a pick gives away. A review's worth
         is the number of reviews that random dealing and averaging need for the same regret, over the number spent.
order    The share of pairs in the wrong order, with no cut. The change is against random dealing, calibrated.
live     As cut, but `Judging` deals one task at a time to judges who take turns: four scores, five comparisons or two
         orders of four an item. Comparisons follow the judge's scores, and are set against random pairs.
honesty  How often the items that were given a chance belong in the cut: after rounds, or with --ask, live.
costs    How many of the best five a budget of 1,000 finds, with judges at different costs. These panels are generated.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import reva
from reva.models.comparisons.bradley_terry import fit_votes
from reva.models.comparisons.votes import Votes

TASKS = {"score": 4, "pair": 5, "walk": 5, "order": 2}  # an item


@dataclass(frozen=True)
class Panel:
    """Every score that could be given, as items x judges."""

    pool: np.ndarray
    truth: np.ndarray
    top: int
    rounds: int = 4

    def loads(self, round_: int) -> np.ndarray:
        items, judges = self.pool.shape
        return np.bincount((round_ * items + np.arange(items)) % judges, minlength=judges)

    def regret(self, rating: np.ndarray) -> float:
        best = np.sort(self.truth)[-self.top :].mean()
        picked = np.argsort(-np.round(rating, 10), kind="stable")[: self.top]  # the items come shuffled
        return (best - self.truth[picked].mean()) / (best - self.truth.mean())

    def disorder(self, rating: np.ndarray) -> float:
        return np.mean(1 - np.sign(rating[:, None] - rating)[self.truth[:, None] > self.truth]) / 2


Source = Callable[[np.random.Generator], Panel]


def generated(rng, items, judges, top, rounds=4, noise=1.0, leniency=0.5, signal=1.0, stars=False) -> Panel:
    truth = rng.standard_normal(items)
    own_noise = noise * rng.lognormal(0, 0.25, judges)
    pool = signal * truth[:, None] + rng.normal(0, leniency, judges) + own_noise * rng.standard_normal((items, judges))
    return Panel(np.rint(3 + 0.8 * pool).clip(1, 5) if stars else pool, truth, top, rounds)


SHAPES: dict[str, Source] = {
    "120 x 25, top 10": partial(generated, items=120, judges=25, top=10),
    "40 x 20, top 3, five stars": partial(generated, items=40, judges=20, top=3, stars=True),
    "300 x 100, top 75": partial(generated, items=300, judges=100, top=75, leniency=0.7),
    "100 x 40, top 5, noisy, 6 rounds": partial(generated, items=100, judges=40, top=5, rounds=6, noise=2),
    "100 x 25, top 10, 3 rounds": partial(generated, items=100, judges=25, top=10, rounds=3),
}


def from_file(path: Path) -> Source:
    scores = reva.read(path)
    matrix = np.full((scores.size, len(scores.judges)), np.nan)
    matrix[scores.item, scores.judge] = scores.score
    if np.isnan(matrix).any():
        raise SystemExit(f"{path}: every judge must have scored every item.")
    judges = min(25, matrix.shape[1] // 2)

    def draw(rng):
        sample = matrix[np.ix_(rng.permutation(len(matrix))[:100], rng.permutation(matrix.shape[1]))]
        return Panel(sample[:, :judges], sample[:, judges:].mean(axis=1), len(sample) // 10)

    return draw


def by_reva(panel: Panel, seed: int, top: int | None, strategy: str = "adaptive"):
    """The final ranking's table, in the order of the items."""
    pairs, scores = np.zeros((2, 0), int), None
    for round_ in range(panel.rounds):
        loads = dict(enumerate(panel.loads(round_).tolist()))
        plan = reva.assign(range(len(panel.truth)), loads, scores=scores, top=top, strategy=strategy, seed=seed)
        item, judge = pairs = np.c_[pairs, [plan.table[side].cast(int) for side in ("item", "judge")]]
        scores = reva.Scores({"item": item, "judge": judge, "score": panel.pool[item, judge]})
    table = reva.rank(scores, top=top).table
    return table[table["item"].cast(int).arg_sort()]


def by_judging(panel: Panel, seed: int, top: int, ask: str):
    """The final ranking's table, in the order of the items. Equal scores in an order stay as they were shown."""
    items, judges = panel.pool.shape
    judging = reva.Judging([f"i{item}" for item in range(items)], ask=ask, top=top, seed=seed)
    for turn in range(TASKS[ask] * items):
        task = judging.next(f"j{turn % judges}")
        felt = {item: panel.pool[int(item[1:]), turn % judges] for item in task.items}
        order = sorted(felt, key=felt.get, reverse=True)
        winner = order[0] if felt[order[0]] > felt[order[-1]] else None
        judging.record(task, {"score": felt[order[0]], "order": order}.get(ask, winner))
    table = judging.ranking().table
    return table[table["item"].str.slice(1).cast(int).arg_sort()]


def by_random_pairs(panel: Panel, each: int, rng: np.random.Generator) -> np.ndarray:
    items, judges = panel.pool.shape
    a, b = np.concatenate([rng.permutation(items)[: items // 2 * 2] for _ in range(2 * each)]).reshape(-1, 2).T
    judge = np.arange(len(a)) % judges
    result = (np.sign(panel.pool[a, judge] - panel.pool[b, judge]) + 1) / 2
    return fit_votes(Votes(items, a, b, result), 0.35, ties=False).strengths


def by_halving(panel: Panel, rng: np.random.Generator) -> np.ndarray:
    """Successive halving on averages: after two even rounds, review an ever smaller field of leaders."""
    size = len(panel.truth)
    seen = np.zeros(panel.pool.shape, bool)
    for round_ in range(panel.rounds):
        priority = -seen.sum(axis=1) + rng.random(size) / 2
        if round_ >= 2:
            field = max(size / 3, 2 * panel.top) * 0.55 ** (round_ - 2)
            means = panel.pool.mean(axis=1, where=seen)
            priority[np.argsort(-means)[: int(max(field, 1.5 * panel.top))]] += 1000
        for judge in rng.permutation(np.repeat(np.arange(seen.shape[1]), panel.loads(round_))):
            item = np.where(seen[:, judge], -np.inf, priority).argmax()
            seen[item, judge] = True
            priority[item] -= 1
    return panel.pool.mean(axis=1, where=seen)


def panels(source: Source, repeats: int):
    for seed in range(repeats):
        rng = np.random.default_rng(seed)
        yield seed, source(rng), rng


def cut(sources: dict[str, Source], repeats: int) -> None:
    print("| Panel | Regret: random | halving | adaptive | Worth: halving | adaptive |\n|---|--:|--:|--:|--:|--:|")
    worths = []
    for name, source in sources.items():
        runs = []
        for seed, panel, rng in panels(source, repeats):
            budgets = [panel.rounds, *(k for k in (2, 6, 9, 13, 18) if k <= panel.pool.shape[1])]
            draws = [rng.permuted(panel.pool, axis=1) for _ in range(5)]
            curve = [np.mean([panel.regret(draw[:, :k].mean(axis=1)) for draw in draws]) for k in budgets]
            adaptive = by_reva(panel, seed, panel.top)["rating"].to_numpy()
            runs.append([*curve, panel.regret(by_halving(panel, rng)), panel.regret(adaptive)])
        *curve, halving, ours = np.mean(runs, axis=0)
        slope, level = np.polyfit(np.log(budgets), np.log(curve), 1)
        worths.append(np.exp((np.log([halving, ours]) - level) / slope) / panel.rounds)
        error = worths[-1][1] * np.std(runs, axis=0)[-1] / ours / np.sqrt(repeats) / -slope
        worth = f"{worths[-1][0]:.2f} | {worths[-1][1]:.2f} ± {error:.2f}"
        print(f"| {name} | {curve[0]:.3f} | {halving:.3f} | {ours:.3f} | {worth} |", flush=True)
    print("| Geometric mean | | | | {:.2f} | {:.2f} |".format(*np.exp(np.log(worths).mean(axis=0))))


def live(sources: dict[str, Source], repeats: int, ask: str) -> None:
    print(f"| Panel | Regret: random | {ask} | Worth |\n|---|--:|--:|--:|")
    worths = []
    for name, source in sources.items():
        runs = []
        for seed, panel, rng in panels(source, repeats):
            if ask == "score":
                budgets = [k for k in (2, 4, 6, 9, 13, 18) if k <= panel.pool.shape[1]]
                ratings = [rng.permuted(panel.pool, axis=1)[:, :k].mean(axis=1) for k in budgets]
            else:
                budgets = [3, 5, 8, 13, 21, 35]
                ratings = [by_random_pairs(panel, k, rng) for k in budgets]
            ratings.append(by_judging(panel, seed, panel.top, ask)["rating"].to_numpy())
            runs.append([panel.regret(rating) for rating in ratings])
        *curve, ours = np.mean(runs, axis=0)
        slope, level = np.polyfit(np.log(budgets), np.log(curve), 1)
        worths.append(np.exp((np.log(ours) - level) / slope) / TASKS[ask])
        error = worths[-1] * np.std(runs, axis=0)[-1] / ours / np.sqrt(repeats) / -slope
        print(f"| {name} | {curve[1]:.3f} | {ours:.3f} | {worths[-1]:.2f} ± {error:.2f} |", flush=True)
    print(f"| Geometric mean | | | {np.exp(np.log(worths).mean()):.2f} |")


def order(sources: dict[str, Source], repeats: int) -> None:
    print("| Panel | Random, averaged | Random, calibrated | Adaptive | Change |\n|---|--:|--:|--:|--:|")
    for name, source in sources.items():
        runs = []
        for seed, panel, _ in panels(source, repeats):
            dealt, aimed = (by_reva(panel, seed, None, strategy) for strategy in ("random", "adaptive"))
            runs.append([panel.disorder(by.to_numpy()) for by in (dealt["mean"], dealt["rating"], aimed["rating"])])
        plain, even, ours = np.mean(runs, axis=0)
        error = np.diff(runs)[:, -1].std() / np.sqrt(repeats) / even
        print(f"| {name} | {plain:.3f} | {even:.3f} | {ours:.3f} | {ours / even - 1:+.1%} ± {error:.1%} |", flush=True)


def honesty(sources: dict[str, Source], repeats: int, ask: str | None) -> None:
    play = partial(by_judging, ask=ask) if ask else by_reva
    bands = [(0.1, 0.3), (0.3, 0.7), (0.7, 0.9), (0.9, 1.0)]
    print("| Panel |", " | ".join(f"Given {low:.0%} to {high:.0%}" for low, high in bands), "| Called in, a panel |")
    print("|---" + "|--:" * (len(bands) + 1) + "|")
    for name, source in (sources | {"pure noise": partial(generated, items=100, judges=25, top=10, signal=0)}).items():
        runs = [
            (play(panel, seed, panel.top)["chance"], panel.truth >= np.sort(panel.truth)[-panel.top])
            for seed, panel, _ in panels(source, repeats)
        ]
        chance, belongs = np.concatenate(runs, axis=1)
        inside = [(low < chance) & (chance <= high) for low, high in bands]
        cells = [
            f"{belongs[band].mean():.0%} for {chance[band].mean():.0%} ({band.sum():,})" if band.any() else "none"
            for band in inside
        ]
        print(f"| {name} | {' | '.join(cells)} | {(chance > 0.9).sum() / repeats:.2f} |", flush=True)


# A judge's cost, how far she follows the truth, and the deviations of her lasting error and of her fresh one.
EXPERT, GUESSER, DECENT = (25, 1, 0, 0.3), (1, 0, 0, 1), (1, 1, 0.7, 0.7)
PAID = {
    "expert alone": [EXPERT],
    "guesser": [GUESSER, EXPERT],
    "consistent, unrelated": [(1, 0, 1, 0), EXPERT],
    "decent": [DECENT, EXPERT],
    "weak": [(1, 1, 1.4, 1.4), EXPERT],
    "guesser and decent": [GUESSER, DECENT, EXPERT],
    "decent, and the expert guesses": [DECENT, (25, 0, 0, 1)],
}


def found_for_money(judges: list[tuple], ask: str, items: int, seed: int) -> tuple[int, float]:
    """How many of the best five are found, and what the first judge is paid."""
    rng = np.random.default_rng(seed)
    truth, lasting = rng.standard_normal(items), rng.standard_normal((len(judges), items))
    prices = {str(code): judge[0] for code, judge in enumerate(judges)}
    judging, paid = reva.Judging(range(items), list(prices), ask=ask, top=5, costs=prices, budget=1000, seed=seed), 0
    while task := judging.next():
        cost, signal, taste, slip = judges[code := int(task.judge)]
        view = signal * truth + taste * lasting[code]
        felt = {item: view[int(item)] + slip * rng.standard_normal() for item in task.items}
        order = sorted(felt, key=felt.get, reverse=True)
        judging.record(task, {"score": felt[order[0]], "order": order}.get(ask, order[0]))
        paid += cost * (code == 0)
    return np.isin([int(item) for item in judging.ranking().order[:5]], np.argsort(truth)[-5:]).sum(), paid


def costs(repeats: int, asks: list[str], items: int) -> None:
    print("| Judges |", " | ".join(asks), "|\n|---" + "|--:" * len(asks) + "|")
    for name, judges in PAID.items():
        runs = [np.array([found_for_money(judges, ask, items, seed) for seed in range(repeats)]).T for ask in asks]
        cells = [f"{found.mean():.2f} ± {found.std() / repeats**0.5:.2f} ({paid.mean():.0f})" for found, paid in runs]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("study", choices=["cut", "order", "live", "honesty", "costs"])
    parser.add_argument("--ask", choices=TASKS)
    parser.add_argument("--shape", choices=SHAPES, help="Only this generated panel.")
    parser.add_argument("paths", type=Path, nargs="*")
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--items", type=int, default=30, help="For costs.")
    given = parser.parse_intermixed_args()
    if given.study == "costs":
        costs(given.repeats, [given.ask] if given.ask else list(TASKS), given.items)
        parser.exit()
    studies = {"live": partial(live, ask=given.ask or "score"), "honesty": partial(honesty, ask=given.ask)}
    shapes = {given.shape: SHAPES[given.shape]} if given.shape else SHAPES
    study = (studies | {"cut": cut, "order": order})[given.study]
    study({path.stem: from_file(path) for path in given.paths} or shapes, given.repeats)
