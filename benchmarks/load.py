"""Put a hall of judges on `reva serve`, and check that it is quick and loses nothing.

    python benchmarks/load.py [--ask pair] [--entries 1000] [--judges 200] [--every 5] [--seconds 60] [--head-start 0]

It starts a server of its own on loopback, on SQLite in a temporary folder. Each judge submits on schedule over HTTP,
and is timed until the next task's page has arrived. Meanwhile one organiser watches the overview and the standings,
and another has a file of 100,000 scores uploaded and ranked under Analyse, again and again.
"""

from __future__ import annotations

import argparse
import csv
import random
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import quantiles

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from web.wire import Served, Visitor, entry_on

TARGET = 0.2  # seconds, at the 95th percentile
WATCH_EVERY = 5
SHOWN = {"score": 1, "pair": 2, "walk": 2, "order": 4}
HEADERS = {"score": "judge,entry,Impact,Design", "order": "judge,first,second,third,fourth"}


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    acknowledged: list[tuple[str, ...]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    analyses: int = 0


def marks(judge: str, entry: str) -> list[int]:
    """Two marks from the entry's quality, the judge's leniency and noise."""
    expected = 5.5 + random.Random(entry).gauss(0, 1.5) + random.Random(judge).gauss(0, 1)
    noise = random.Random(judge + entry)
    return [min(max(round(expected + noise.gauss(0, 1.2)), 1), 10) for _ in range(2)]


def answer(ask: str, judge: str, shown: list[str]) -> tuple[dict[str, object], tuple[str, ...]]:
    """The form that the judge sends, and the row that the export must then hold."""
    if ask == "score":
        first, second = marks(judge, shown[0])
        return {"mark0": first, "mark1": second}, (judge, shown[0], f"{first}.0", f"{second}.0")
    order = sorted(shown, key=lambda entry: (-sum(marks(judge, entry)), random.Random(judge + entry).random()))
    if ask == "order":
        return {f"mark{at}": order.index(entry) + 1 for at, entry in enumerate(shown)}, (judge, *order)
    return {"choice": "first" if order == shown else "second"}, (judge, *shown, order[0])


def import_answers(organiser: Visitor, ask: str, entries: int, judges: int, each: int) -> None:
    """Give every entry `each` reviews at once."""
    draw, size, rows = random.Random(0), SHOWN[ask], {}
    for _ in range(each):
        names = [f"P{entry}" for entry in draw.sample(range(entries), entries)]
        for at in range(0, entries - size + 1, size):
            judge, shown = f"judge-{draw.randrange(judges)}", names[at : at + size]
            rows[judge, frozenset(shown)] = ",".join(answer(ask, judge, shown)[1])
    organiser.import_list("scores", "\n".join([HEADERS.get(ask, "judge,a,b,winner"), *rows.values()]))


def judge_on_schedule(ask: str, name: str, judge: Visitor, times: list[float], tally: Tally) -> None:
    time.sleep(max(times[0] - time.monotonic(), 0))
    page = judge.ask("/judge/")
    for at in times[1:]:
        time.sleep(max(at - time.monotonic(), 0))
        if not (found := entry_on(page)):
            raise RuntimeError(f"{name} was dealt nothing")
        form, row = answer(ask, name, found[1].split(" · "))
        page = judge.ask(found[0], **form, stamp=at)
        tally.seconds.append(time.monotonic() - at)  # from the schedule, so that a backlog counts too
        tally.acknowledged.append(row)


def ratings() -> str:
    draw = random.Random(0)
    quality = [draw.gauss(0, 1) for _ in range(10_000)]
    pairs = [(judge, item) for item in range(10_000) for judge in draw.sample(range(700), 10)]
    return "\n".join(["judge,item,score", *(f"j{j},i{i},{5 + quality[i] + draw.gauss(0, 1):.1f}" for j, i in pairs)])


def analyse(analyst: Visitor, file: str, is_over: Callable[[], bool], tally: Tally) -> None:
    def finished(page: str) -> str:
        while "data-live" in page:
            time.sleep(0.5)
            page = analyst.ask(analyst.at)
        return page

    while not is_over():
        finished(analyst.upload("/analyse/", "ratings.csv", file))
        ranking = {"ranking-methods": "calibrated", "ranking-top": 20}
        if "<iframe" not in finished(analyst.ask(analyst.at, action="rank", kind="scores", **ranking)):
            raise RuntimeError("the analysis gave no report")
        tally.analyses += 1


def run(ask: str, entries: int, judges: int, every: float, seconds: float, head_start: int) -> bool:
    tally, file = Tally(), ratings()
    with tempfile.TemporaryDirectory() as folder, Served(folder, "") as server:
        organiser, analyst = (Visitor(server.url, server.token) for _ in range(2))
        tokens = organiser.start_event(entries, judges, top=20, ask=ask)
        if head_start:
            import_answers(organiser, ask, entries, judges, head_start)
        phones = {name: Visitor(server.url, token) for name, token in tokens.items()}
        organiser.ask("/events/1/")
        start, draw = time.monotonic() + 1, random.Random(0)
        with ThreadPoolExecutor(judges + 1) as pool:
            work = []
            for name, phone in phones.items():
                first = start + draw.uniform(0, every)
                times = [first + turn * every for turn in range(1 + int(seconds / every))]
                work.append(pool.submit(judge_on_schedule, ask, name, phone, times, tally))

            def is_over() -> bool:
                return all(one.done() for one in work)

            analysis = pool.submit(analyse, analyst, file, is_over, tally)
            while not is_over():
                organiser.ask("/events/1/")
                organiser.ask("/events/1/standings/")
                time.sleep(WATCH_EVERY)
        tally.errors += [repr(one.exception()) for one in [*work, analysis] if one.exception()]
        tally.errors += [line for line in server.log().splitlines() if " ERROR " in line]
        lost = set(tally.acknowledged) - saved(organiser, ask)

    print(f"{entries:,} entries, {judges} judges, {ask}: {len(tally.acknowledged):,} answers acknowledged", end=", ")
    print(f"{len(lost)} lost, {tally.analyses} analyses, {len(tally.errors)} errors", *tally.errors[:5], sep="\n")
    cuts = quantiles(tally.seconds, n=100, method="inclusive")
    figures = {"median": cuts[49], "95th percentile": cuts[94], "99th": cuts[98], "slowest": max(tally.seconds)}
    print("Submit to next task:", ", ".join(f"{name} {1000 * value:.0f} ms" for name, value in figures.items()))
    return not lost and not tally.errors and cuts[94] < TARGET


def saved(organiser: Visitor, ask: str) -> set[tuple[str, ...]]:
    name = {"score": "scores", "order": "orders"}.get(ask, "comparisons")
    _, *rows = csv.reader(organiser.ask(f"/events/1/export/{name}.csv").splitlines())
    if ask != "order":
        return set(map(tuple, rows))
    orders: dict[str, list[str]] = {}
    for label, entry, _ in sorted(rows, key=lambda row: row[2]):
        orders.setdefault(label, [label.partition(" #")[0]]).append(entry)
    return set(map(tuple, orders.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ask", choices=SHOWN, default="pair")
    limits = {"entries": (1000, 10_000), "judges": (200, 800), "every": (5, 60), "seconds": (60, 1800)}
    for name, (default, most) in limits.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"1 to {most:,}")
    parser.add_argument("--head-start", type=int, default=0, help="reviews that every entry has at the start")
    given = vars(parser.parse_args())
    if not all(1 <= given[name] <= most for name, (_, most) in limits.items()) or given["seconds"] < 2 * given["every"]:
        parser.error("a figure is out of range, or --seconds leaves no time for two answers")
    sys.exit(0 if run(**given) else 1)


if __name__ == "__main__":
    main()
