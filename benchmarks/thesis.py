"""Rerun the four experiments of Martinez Torres (2014, chapter 6), and print the tables of docs/experiments.md.

    python benchmarks/thesis.py [--samples N] [--plot OUT.png] SCORES.csv...

Each file is a large set of scores, such as MovieLens. A last column is for generated judges. The first method's cell
is its Kendall error; the others' are the change from that on the same samples. All come with a standard error.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import reva

SAMPLE_SHARES = {"sample-size": 1, "aggregation": 5, "evaluation": 5, "assignment": 1}  # small panels vary more


def cells(result: reva.Simulation) -> dict[str, str]:
    table = result.readable()
    arm = table.columns[result.info["experiment"] != "sample-size" : table.columns.index("scores")]
    return {
        ", ".join(row[name] for name in arm): row["change"] or row["kendall"] for row in table.iter_rows(named=True)
    }


def tally(result: reva.Simulation, method: str) -> str:
    row = result.differences.filter(method=method).row(0, named=True)
    return " / ".join(f"{row[word] / result.info['samples']:.0%}" for word in ("better", "same", "worse"))


def print_table(title: str, columns: dict[str, dict[str, str]]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for label in dict.fromkeys(label for column in columns.values() for label in column):
        print(f"| {label} | {' | '.join(column.get(label, '') for column in columns.values())} |", flush=True)


def main(paths: list[Path], samples: int, plot: Path | None) -> None:
    populations = {path.stem: reva.read(path) for path in paths} | {"generated": reva.Population()}
    for experiment, share in SAMPLE_SHARES.items():
        columns = {}
        for name, population in populations.items():
            result = reva.simulate(population, experiment, samples=share * samples)
            columns[name] = cells(result)
            if experiment == "sample-size" and plot and len(columns) == 1:
                result.write(plot)
            if experiment in ("aggregation", "evaluation"):
                columns[name]["reva better / same / worse"] = tally(result, "reva")
                columns[name]["scores a panel"] = f"{result.table['scores'][0]:.0f}"
            if experiment == "assignment":
                columns[name]["scores in blocks"] = f"{result.table.filter(dealing='blocks')['scores'][0]:.0f}"
        print_table(experiment, columns)

    # The thesis's truth is the mean over the whole data set, which includes the panel.
    own_truth = {}
    for name in list(populations)[:-1]:
        result = reva.simulate(populations[name], "evaluation", truth="all", samples=5 * samples)
        own_truth[name] = cells(result)
    print_table("evaluation, with the panel in the truth", own_truth)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--plot", type=Path, help="save the first file's curve of error against sample size")
    main(**vars(parser.parse_args()))
