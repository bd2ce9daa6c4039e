"""Score the 2008 NCAA bracket as Langville's slides do, beside the figures that they print.

python benchmarks/bracket.py FOLDER

FOLDER holds ncaa_2008_season.csv and ncaa_2008_tournament.csv. The exit status is 1 if a reproducible figure differs.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from pathlib import Path

import reva

ROUND_POINTS = [10, 20, 40, 80, 120, 160]
REPRODUCIBLE = {
    ("massey", None): 1310,
    ("massey", "linear"): 1450,
    ("massey", "log"): 1450,
    ("massey", "exponential"): 1400,
    ("offense-defense", None): 1310,
    ("offense-defense", "log"): 1450,
    ("colley", "linear"): 1100,
}
OTHERS = {
    ("massey", "step"): 1420,
    ("offense-defense", "step"): 1320,
    ("offense-defense", "linear"): 1310,
    ("colley", "log"): 1010,
}


def score(ranking: reva.Ranking, tournament: reva.Games) -> int:
    """Fill in the whole bracket beforehand, always picking the higher rating."""
    place = {team: position for position, team in enumerate(ranking.order)}
    picked = {team: team for team in tournament.items}  # Our pick for the slot that a team really holds.
    wins: dict[str, int] = defaultdict(int)
    total = 0
    for game in tournament.dates_for("the bracket").argsort(kind="stable"):
        a, b = (tournament.items[int(side[game])] for side in (tournament.a, tournament.b))
        winner = a if tournament.result[game] == 1 else b
        picked[winner] = min(picked[a], picked[b], key=place.__getitem__)
        total += ROUND_POINTS[wins[winner]] * (picked[winner] == winner)
        wins[winner] += 1
    return total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    season, tournament = (reva.read(folder / f"ncaa_2008_{part}.csv") for part in ("season", "tournament"))
    print("| Method | Recency | reva | Slides |\n|---|---|--:|--:|")
    scores = {}
    for (method, kind), printed in (REPRODUCIBLE | OTHERS | {("spread", None): "", ("spread", "log"): ""}).items():
        scores[method, kind] = score(reva.rank(season.by_recency(kind) if kind else season, method), tournament)
        print(f"| `{method}` | {kind or 'none'} | {scores[method, kind]} | {printed} |")
    return any(scores[case] != printed for case, printed in REPRODUCIBLE.items())


if __name__ == "__main__":
    raise SystemExit(main())
