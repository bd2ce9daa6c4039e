"""How often the 90% intervals and rank ranges of the methods for games hold the truth, on generated data.

python benchmarks/game_intervals.py
"""

from __future__ import annotations

from functools import partial

import numpy as np
from leagues import ballots, league
from sports import seasons

import reva

LEAGUES = [(6, 15, "random"), (20, 380, "random"), (100, 300, "random"), (200, 2000, "power law"), (50, 200, "ladder")]
LEAGUES += [(40, 200, "groups"), (3000, 15000, "random")]
SEASONS = [(10, 2), (30, 6)]
LISTS = [(30, 5, 30), (100, 60, 6)]


def coverage(make, kind, method: str, size: int) -> str:
    held = []
    for seed in range(max(2, 2000 // size)):
        frame, strengths = make(seed)
        table = reva.rank(kind(frame), method).table
        truth = strengths[table["item"].str.slice(1).cast(int)]
        truth, place = truth - truth.mean(), np.argsort(np.argsort(-truth)) + 1
        low, high, best, worst = table.select("low", "high", "rank_low", "rank_high").to_numpy().T
        held.append([np.mean((low <= truth) & (truth <= high)), np.mean((best <= place) & (place <= worst))])
    return "{:.0%}, {:.0%}".format(*np.mean(held, axis=0))


def main() -> None:
    print("| Data | `spread` | `bradley-terry` |\n|---|---|---|")
    for teams, games, shape in LEAGUES:
        cells = [
            coverage(partial(league, teams, games, shape=shape, points=method == "spread"), reva.Games, method, teams)
            for method in ("spread", "bradley-terry")
        ]
        print(f"| {teams:,} teams, {games:,} games, {shape} | {' | '.join(cells)} |", flush=True)
    for items, lists, length in LISTS:
        cell = coverage(partial(ballots, items, lists, length), reva.Lists, "bradley-terry", items)
        print(f"| {lists} lists of {length} from {items} items | | {cell} |")
    print("\n| Data | `dynamic`, with points | without |\n|---|---|---|")
    for teams, years in SEASONS:
        makers = (partial(seasons, teams=teams, years=years, points=points) for points in (True, False))
        cells = [coverage(make, reva.Games, "dynamic", teams) for make in makers]
        print(f"| {teams} teams, {years} seasons | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
