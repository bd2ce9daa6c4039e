"""Rank generated ratings of the Netflix prize's size from Parquet, through the command.

python benchmarks/netflix.py FOLDER [--ratings N] [--methods calibrated mhits]
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl

ITEMS, JUDGES, RATINGS = 17_770, 480_000, 100_000_000


def qualities() -> np.ndarray:
    return np.random.default_rng(1).normal(3.4, 0.5, ITEMS)


def write_ratings(path: Path, count: int) -> None:
    """Popularity and activity are both heavy-tailed, and the rows are in no order."""
    rng = np.random.default_rng(0)
    judges = JUDGES * count // RATINGS
    popularity, activity = (np.cumsum(rng.lognormal(0, spread, n)) for spread, n in ((1.8, ITEMS), (1.1, judges)))

    def draw(cumulative: np.ndarray, size: int) -> np.ndarray:
        return np.repeat(
            np.arange(len(cumulative)), rng.multinomial(size, np.diff(cumulative, prepend=0) / cumulative[-1])
        )

    size = int(1.5 * count)
    pairs = draw(activity, size) * ITEMS + rng.permutation(draw(popularity, size))
    pairs.sort()
    pairs = rng.permutation(pairs[np.r_[True, pairs[1:] != pairs[:-1]]])[:count]
    judge, item = np.divmod(pairs, ITEMS)
    stars = rng.normal(qualities()[item] + rng.normal(0, 0.45, judges)[judge], rng.uniform(0.6, 1.2, judges)[judge])
    pl.DataFrame({"user": judge, "movie": item, "rating": stars.round().clip(1, 5)}).write_parquet(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="where to keep the generated file")
    parser.add_argument("--ratings", type=int, default=RATINGS)
    parser.add_argument("--methods", nargs="*", default=["calibrated", "mhits"])
    arguments = parser.parse_args()
    path, out = arguments.folder / f"ratings-{arguments.ratings}.parquet", arguments.folder / "ranking.parquet"
    if not path.exists():  # in another process, or its memory would count towards the command's peak
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(write_ratings, path, arguments.ratings).result()
    for method in arguments.methods:
        start = time.perf_counter()
        command = subprocess.Popen([sys.executable, "-m", "reva", "rank", path, "-m", method, "-o", out])
        _, status, usage = os.wait4(command.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise SystemExit(f"{method} failed")
        table = pl.read_parquet(out)
        fit = np.corrcoef(table["rating"], qualities()[table["item"].cast(int)])[0, 1]
        print(f"{method}: {seconds:.0f} s, {usage.ru_maxrss / 2**20:.1f} GB, correlation with the truth {fit:.3f}")


if __name__ == "__main__":
    main()
