"""Run `kemeny` on linear ordering instances and compare with their best known values.

    python benchmarks/lolib.py FOLDER [INSTANCE...] [--time-limit 10] [--seed 0]

The folder holds best_known.csv (instance, n, best_known, proved_optimal) and a file for each instance: n, then an
n x n matrix. Entry (i, j) becomes a game that i won against j, with that weight.
"""

import argparse
import csv
import time
from pathlib import Path

import numpy as np

import reva


def weighted_games(path):
    size, *entries = map(int, path.read_text().split())
    matrix = np.reshape(entries, (size, size))
    winner, loser = np.nonzero(matrix * (1 - np.eye(size)))
    return {"winner": winner.astype(str), "loser": loser.astype(str), "weight": matrix[winner, loser]}, matrix


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("instances", nargs="*")
    parser.add_argument("--time-limit", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    reva.rank(reva.Games({"winner": ["a", "b", "c"], "loser": ["b", "c", "a"]}), "kemeny")  # Load the solver untimed.

    print("| Instance | Items | Best known | reva | Short by | Proved | Seconds |\n|---|--:|--:|--:|--:|---|--:|")
    for known in csv.DictReader((arguments.folder / "best_known.csv").read_text().splitlines()):
        if arguments.instances and known["instance"] not in arguments.instances:
            continue
        frame, matrix = weighted_games(arguments.folder / known["instance"])
        start = time.perf_counter()
        ranking = reva.rank(reva.Games(frame), "kemeny", time_limit=arguments.time_limit, seed=arguments.seed)
        seconds = time.perf_counter() - start
        order = [int(item) for item in ranking.order]
        best, agreed = int(known["best_known"]), int(np.triu(matrix[np.ix_(order, order)], 1).sum())
        figures = f"{best:,} | {agreed:,} | {1 - agreed / best:.3%} | {'yes' if ranking.info['optimal'] else 'no'}"
        print(f"| {known['instance']} | {known['n']} | {figures} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
