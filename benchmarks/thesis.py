"""Rerun the four experiments of Martinez Torres (2014, chapter 6), and print the tables of docs/measurements/thesis.md.

    python benchmarks/thesis.py [--samples N] SCORES.csv...

Each file is a large set of scores, such as MovieLens. A last column is for generated judges. The baseline's cell is its
Kendall error; a signed one is the change from that on the same samples. All come with a standard error.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import reva

# A table's title, how many times the usual number of samples it takes (small panels vary more), and its settings.
TABLES = [
    ("Reviews, method", 1, {"experiment": "sample-size", "reviews": [1, 3, 10]}),
    ("10 items, 10 judges", 4, {"experiment": "aggregation"}),
    ("30 items, 10 judges", 4, {"experiment": "evaluation"}),
    ("The same, with the panel in the truth", 4, {"experiment": "evaluation", "truth": "all"}),
    ("Dealing, method", 1, {"experiment": "assignment"}),
]


def cells(result: reva.Simulation) -> dict[str, str]:
    table, experiment = result.readable(), result.info["experiment"]
    arm = table.columns[experiment != "sample-size" : table.columns.index("scores")]
    rows = table.iter_rows(named=True)
    found = {", ".join(row[name] for name in arm): row["change"] or row["kendall"] for row in rows}
    if experiment == "assignment":
        found["scores in blocks, of 500"] = f"{result.table.filter(dealing='blocks')['scores'][0]:.0f}"
    elif experiment != "sample-size":
        tally = result.differences.filter(method="reva").select("better", "same", "worse").row(0)
        found["reva better / same / worse"] = " / ".join(f"{count / sum(tally):.0%}" for count in tally)
        found["scores a panel"] = f"{result.table['scores'][0]:.0f}"
    return found


def main(paths: list[Path], samples: int) -> None:
    files = {path.stem: reva.read(path) for path in paths}
    for title, times, settings in TABLES:
        populations = files if "truth" in settings else files | {"generated": reva.Population()}
        columns = [cells(reva.simulate(one, samples=times * samples, **settings)) for one in populations.values()]
        print(f"\n| {title} | {' | '.join(populations)} |\n|---|{'--:|' * len(columns)}")
        for label in columns[0]:
            print(f"| {label} | {' | '.join(column[label] for column in columns)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--samples", type=int, default=200)
    main(**vars(parser.parse_args()))
