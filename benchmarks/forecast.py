"""Rate all games before a year, predict that year's, and average over the last ten whole years of each file.

python benchmarks/forecast.py FILE...

`picks` is the share of decided games whose winner was favoured, `error` the root mean square error of the margin, and
`log loss` that of the chance given to the winner of a decided game. Games of teams not seen before are left out.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np

import reva
from reva.core.names import MISSING, locate

YEARS = 10
CONTENDERS = [("massey", None), ("spread", None), ("massey", 730), ("spread", 730), ("elo", None)]


def measure(games: reva.Games, year: int, method: str, half_life: float | None) -> list[float]:
    past, coming = games.before(f"{year}-01-01"), games.since(f"{year}-01-01").before(f"{year + 1}-01-01")
    ranking = reva.rank(past.by_recency(half_life=half_life) if half_life else past, method)
    known = locate(coming.items, past.items)
    coming = coming.take((known[coming.a] != MISSING) & (known[coming.b] != MISSING))
    a, b = (locate(coming.items, past.items)[side] for side in (coming.a, coming.b))
    if ranking.predictor is None:
        ratings = ranking.table["rating"].to_numpy()[locate(past.items, ranking.table["item"])]
        chance, margin = None, ratings[a] - ratings[b]
    else:
        chance, margin = ranking.predictor(a, b, coming.home)
    decided, won = coming.result != 0.5, coming.result == 1
    return [
        np.mean(((margin > 0 if chance is None else chance > 0.5) == won)[decided]),
        np.nan if margin is None else np.sqrt(np.mean((margin - coming.margin) ** 2)),
        np.nan if chance is None else -np.log(np.where(won, chance, 1 - chance)[decided]).mean(),
    ]


def report(path: Path) -> None:
    games = reva.read(path)
    end = 1970 + int(np.datetime64(int(games.date.max()), "D").astype("datetime64[Y]").astype(int))
    print(f"\n{path.name}, {end - YEARS} to {end - 1}\n")
    print("| Method | Half-life, days | Picks | Error | Log loss |\n|---|--:|--:|--:|--:|")
    errors = {}
    for method, half_life in CONTENDERS:
        years = np.array([measure(games, year, method, half_life) for year in range(end - YEARS, end)])
        errors[method, half_life] = years[:, 1]
        picks, error, loss = years.mean(axis=0)
        print(f"| `{method}` | {half_life or ''} | {picks:.1%} | {error:.3f} | {loss:.3f} |".replace("nan", ""))
    wins = np.sum(errors["spread", None] < errors["massey", None])
    print(f"\nspread's error is below massey's in {wins} of {YEARS} years. The top ten (games) on the whole file:")
    for method in ("massey", "spread"):
        rows = reva.rank(games, method).table.select("item", "count").head(10).rows()
        print(f"{method}: {', '.join(f'{team} ({count})' for team, count in rows)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    for path in parser.parse_args().files:
        report(path)


if __name__ == "__main__":
    main()
