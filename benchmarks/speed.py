"""Time reva beside its peers and print one table.

    python benchmarks/speed.py [WORD...] [--ours]

WORDs pick the races whose subject or job holds them all. Each side runs in a process of its own: once on a cold start,
then again for the figure (the median of as many repeats as fit in a second). A side whose first run takes over
ten seconds is not repeated. Memory is the process's peak, the input included.
"""

from __future__ import annotations

import argparse
import json
import pkgutil
import resource
import subprocess
import sys
import time
from importlib import import_module
from statistics import median

import races
from race import Race

MEMORY_CAP = 16 << 30


def all_races() -> dict[str, Race]:
    modules = (import_module(f"races.{module.name}") for module in pkgutil.iter_modules(races.__path__))
    return {f"{m.__name__.removeprefix('races.')}: {race.job}": race for m in modules for race in m.RACES}


def measure(race: Race, side: str) -> dict[str, float | None]:
    run = getattr(race, side)

    def once(data: object) -> tuple[float, object]:
        start = time.perf_counter()
        result = run(data)
        return time.perf_counter() - start, result if isinstance(result, float) else None

    data = race.make(0)
    cold, value = once(data)
    medians = []
    for seed in range(race.seeds):
        data = race.make(seed) if seed else data
        times = [cold] if seed == 0 and cold > 10 and not race.compiles else []
        while sum(times) < 1 and len(times) < 50:
            times.append(once(data)[0])
        medians.append(median(times))
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return {"seconds": median(medians), "cold": cold, "megabytes": peak / 1024, "value": value}


def in_own_process(name: str, side: str) -> dict[str, float] | None:
    done = subprocess.run([sys.executable, __file__, "--run", name, side], capture_output=True, text=True)
    if done.returncode:
        print(f"{name} ({side}) failed: {done.stderr.strip()[-300:]}", file=sys.stderr)
        return None
    return json.loads(done.stdout.splitlines()[-1])


def row(name: str, race: Race, with_peer: bool) -> str:
    ours = in_own_process(name, "ours")
    if ours is None:
        return f"| {name} | failed | | | | | |"
    peer = ratio = target = ""
    if race.theirs and with_peer:
        theirs = in_own_process(name, "theirs")
        peer = f"{race.peer} " + (f"{theirs['seconds']:.3g}" if theirs else "failed")
        if theirs:
            times = theirs["seconds"] / ours["seconds"]
            ratio = f"{times:.1f}x"
            target = f"{race.target:g}x" + " **missed**" * (times < race.target) if race.target else ""
            if ours["value"] is not None and theirs["value"] is not None:
                peer += f" (result {theirs['value']:,.10g}; reva {ours['value']:,.10g})"
    if race.budget:
        target = f"{race.budget:g} s" + " **missed**" * (ours["seconds"] > race.budget)
    figures = f"{ours['seconds']:.3g} | {ours['cold']:.3g} | {ours['megabytes']:.0f}"
    return f"| {name} | {figures} | {peer} | {ratio} | {target} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--ours", action="store_true", help="leave the peers out")
    parser.add_argument("--run", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.run:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        print(json.dumps(measure(all_races()[arguments.run[0]], arguments.run[1])))
        return
    print("| Job | reva, s | cold, s | peak MB | Peer, s | Ratio | Target |\n|---|--:|--:|--:|---|--:|---|")
    for name, race in all_races().items():
        if all(word.lower() in name.lower() for word in arguments.words):
            print(row(name, race, not arguments.ours), flush=True)


if __name__ == "__main__":
    main()
