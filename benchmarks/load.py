"""Put a hall of judges on `reva serve`, and check that it is quick and loses nothing.

    python benchmarks/load.py [--entries 1000] [--judges 200] [--every 5] [--seconds 60] [--head-start 0]

It starts a server of its own on loopback, on SQLite in a temporary folder. Each judge submits on schedule over HTTP,
and is timed until the next entry's page has arrived. An organiser watches the overview and the standings meanwhile.
"""

from __future__ import annotations

import argparse
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import quantiles

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from web.wire import Served, Visitor, entry_on

TARGET = 0.2  # seconds, at the 95th percentile
WATCH_EVERY = 5


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    acknowledged: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def marks(judge: str, entry: str) -> list[int]:
    """Two marks from the entry's quality, the judge's leniency and noise."""
    expected = 5.5 + random.Random(entry).gauss(0, 1.5) + random.Random(judge).gauss(0, 1)
    noise = random.Random(judge + entry)
    return [min(max(round(expected + noise.gauss(0, 1.2)), 1), 10) for _ in range(2)]


def import_scores(organiser: Visitor, entries: int, judges: int, each: int) -> None:
    """Give every entry `each` scores at once."""
    draw = random.Random(0)
    pairs = [(f"judge-{judge}", f"P{entry}") for entry in range(entries) for judge in draw.sample(range(judges), each)]
    rows = [",".join(map(str, [*pair, *marks(*pair)])) for pair in pairs]
    organiser.import_list("scores", "\n".join(["judge,entry,Impact,Design", *rows]))


def judge_on_schedule(name: str, judge: Visitor, times: list[float], tally: Tally) -> None:
    page = judge.ask("/judge/")
    for at in times:
        time.sleep(max(at - time.monotonic(), 0))
        try:
            if not (found := entry_on(page)):
                raise RuntimeError("no entry was dealt")
            first, second = marks(name, found[1])
            page = judge.ask(found[0], mark0=first, mark1=second, stamp=at)
        except Exception as error:
            tally.errors.append(f"{name}: {error!r}")
            return
        tally.seconds.append(time.monotonic() - at)  # from the schedule, so that a backlog counts too
        tally.acknowledged.append(f"{name},{found[1]},{first}.0,{second}.0")


def run(entries: int, judges: int, every: float, seconds: float, head_start: int) -> bool:
    tally = Tally()
    with tempfile.TemporaryDirectory() as folder, Served(folder, "") as server:
        organiser = Visitor(server.url, server.token)
        tokens = organiser.start_event(entries, judges, top=20)
        if head_start:
            import_scores(organiser, entries, judges, head_start)
        phones = {name: Visitor(server.url, token) for name, token in tokens.items()}
        start, draw = time.monotonic() + 1 + judges / 200, random.Random(0)
        with ThreadPoolExecutor(judges) as pool:
            work = []
            for name, phone in phones.items():
                first = start + draw.uniform(0, every)
                times = [first + turn * every for turn in range(int(seconds / every))]
                work.append(pool.submit(judge_on_schedule, name, phone, times, tally))
            while not all(one.done() for one in work):
                organiser.ask("/events/1/")
                organiser.ask("/events/1/standings/")
                time.sleep(WATCH_EVERY)
        tally.errors += [repr(one.exception()) for one in work if one.exception()]
        tally.errors += [line for line in server.log().splitlines() if " ERROR " in line]
        lost = set(tally.acknowledged) - organiser.saved_scores()

    print(f"{entries:,} entries, {judges} judges: {len(tally.acknowledged):,} scores acknowledged", end=", ")
    print(f"{len(lost)} lost, {len(tally.errors)} errors", *tally.errors[:5], sep="\n")
    cuts = quantiles(tally.seconds, n=100, method="inclusive")
    figures = {"median": cuts[49], "95th percentile": cuts[94], "99th": cuts[98], "slowest": max(tally.seconds)}
    print("Submit to next entry:", ", ".join(f"{name} {1000 * value:.0f} ms" for name, value in figures.items()))
    return not lost and not tally.errors and cuts[94] < TARGET


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    limits = {"entries": (1000, 10_000), "judges": (200, 800), "every": (5, 60), "seconds": (60, 1800)}
    for name, (default, most) in limits.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"1 to {most:,}")
    parser.add_argument("--head-start", type=int, default=0, help="scores that every entry has at the start")
    given = vars(parser.parse_args())
    if not all(1 <= given[name] <= most for name, (_, most) in limits.items()) or given["seconds"] < 2 * given["every"]:
        parser.error("a figure is out of range, or --seconds leaves no time for two scores")
    sys.exit(0 if run(**given) else 1)


if __name__ == "__main__":
    main()
