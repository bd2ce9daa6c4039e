"""Every reader and writer, and every method through the command, at a usual size and ten times that."""

from __future__ import annotations

import gzip
import io
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import sports
from leagues import ballots, league
from race import Race
from score_panels import dealt_at_random, generated

import reva
from reva.report.output import result_bytes
from reva.report.write import table_bytes

SCRATCH = tempfile.TemporaryDirectory()
EXAMPLE = Path(__file__).parents[2] / "examples" / "conference.csv"


def reviews(items: int, seed: int) -> pl.DataFrame:
    rng = np.random.default_rng(seed)
    return generated(rng, dealt_at_random(rng, items, items // 3, 3)).frame()


def saved_in_europe(frame: pl.DataFrame) -> bytes:
    return ("Résumé\n\n" + frame.write_csv(separator=";", decimal_comma=True, quote_style="always")).encode("cp1252")


def as_grid(frame: pl.DataFrame) -> bytes:
    judges = pl.col("judge").rank("dense") % 50
    return table_bytes(frame.with_columns(judges).pivot("judge", index="item", aggregate_function="last"), ".csv")


FORMS: dict[str, Callable[[pl.DataFrame], bytes]] = {
    **{suffix: partial(table_bytes, suffix=suffix) for suffix in (".csv", ".jsonl", ".parquet", ".xlsx")},
    ".csv.gz": lambda frame: gzip.compress(table_bytes(frame, ".csv")),
    "CSV with semicolons, decimal commas and a Windows encoding": saved_in_europe,
    "a CSV grid": as_grid,
}
INPUTS: dict[str, Callable[[int, int], pl.DataFrame]] = {
    "scores": reviews,
    "games": lambda items, seed: league(items, 15 * items, seed)[0],
    "lists": lambda items, seed: ballots(items, 11, items, seed)[0],
}


def on_disk(family: str, items: int, seed: int) -> Path:
    path = Path(SCRATCH.name) / f"{family}.csv"
    INPUTS[family](items, seed).write_csv(path)
    return path


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "reva", *map(str, arguments)], check=True, capture_output=True)


def first_run(path: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        arguments = [sys.executable, "-m", "reva", "rank", path, "-m", "kemeny"]
        subprocess.run(arguments, check=True, capture_output=True, env={"NUMBA_CACHE_DIR": cache})


RACES = [
    Race("command: the example", lambda _: EXAMPLE, lambda path: command("rank", path, "--top", 20), budget=1),
    Race("command: --help", lambda _: "--help", command),
    Race("command: kemeny's first run, compiling included, 100 items", partial(on_disk, "lists", 100), first_run),
]
RACES += [
    Race(
        f"read {name}, {3 * items:,} scores",
        lambda seed, save=save, items=items: save(reviews(items, seed)),
        lambda data: reva.read(io.BytesIO(data)),
    )
    for name, save in FORMS.items()
    for items in (10_000, 100_000)
]
RACES += [
    Race(
        f"write {suffix}, {items:,} items",
        lambda seed, items=items: reva.rank(reva.Scores(reviews(items, seed)), top=20),
        partial(result_bytes, suffix=suffix),
    )
    for suffix in (".csv", ".json", ".parquet", ".xlsx")
    for items in (2_000, 20_000)
]
RACES += [
    Race(
        f"{name}, {3 * items:,} scores",
        partial(reviews, items),
        lambda frame, name=name: reva.rank(reva.Scores(frame), name),
    )
    for name in ("mean", "median", "zscore", "mhits")
    for items in (10_000, 100_000)
]
RACES += [
    Race(
        f"command: {method.name}, {items:,} items",
        partial(on_disk, method.family, items),
        lambda path, name=method.name: command("rank", path, "-m", name),
    )
    for method in reva.methods().values()
    for items in (100, 1_000)
]


def sport_on_disk(games: int, seed: int) -> Path:
    path = Path(SCRATCH.name) / "dated.csv"
    sports.server(seed, players=games // 20, games=games).write_csv(path)
    return path


def decided(path: Path) -> None:
    record, report = path.with_suffix(".reva"), path.with_suffix(".html")
    command("decide", path, "--top", 50, "--lottery", "equal", "--seed", "public", "-o", record, "-o", report)


RACES += [
    Race(
        f"command: decide with a lottery, record and report, {items:,} items",
        partial(on_disk, "scores", items),
        decided,
    )
    for items in (1_000, 10_000)
]
RACES += [
    Race(f"command: {job} on {games:,} dated games", partial(sport_on_disk, games), partial(command, job))
    for job in ("rank", "backtest")
    for games in (10_000, 100_000)
]
RACES += [
    Race("command: rank 600,000 scores", partial(on_disk, "scores", 200_000), partial(command, "rank")),
]
