"""Take each constant out of `calibrated` in turn, and measure what is lost.

    python benchmarks/constants.py [--repeats N] [--first-seed N] [--only WORD] SCORES.csv...

Every variant is fitted to the same panels, so the differences are paired. Figures are changes in the error over the
plain mean's: above 0, the constant earns its place. Use seeds and files that the constants were not chosen on.
"""

from __future__ import annotations

import argparse
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from accuracy import generated_designs, real_designs, wrong_pairs
from score_panels import Panel, crowd, read_matrix

from reva.models.scores import Extras, fit_panel

# What to put in each constant's place, so that it has no effect.
WITHOUT: dict[str, dict[str, object]] = {
    "screening": {"screening": False},
    "batches": {"batches": False},
    "habits": {"habits": False},
    "the prior on own and noise": {"variances._OWN_AND_NOISE": (0.4, 30)},
    "the prior on leniency": {"variances._LENIENCY": (0.25, 30)},
    "the prior on batches": {"variances._BATCH_DEVIATION": 30},
    "larger batches in rooms": {"variances._BATCH_IN_ROOMS": 0.02},
    "smaller batches if mixed": {"variances._BATCH_IF_MIXED": 1.0},
    "heavy tails of the priors": {"variances._TAIL": np.inf},
    "counting shared scores": {"variances._ENOUGH_SHARED": np.inf},
    "a judge's own scale": {"habits._SCALE_VARIANCE": 1e-9},
    "scale following leniency": {"habits._TILT_VARIANCE": 1e-9},
    "a judge's own noise": {"habits._NOISE_DEGREES": 1e9},
    "shrinking that noise": {"habits._NOISE_DEGREES": 0.5},
    "more so on a coarse scale": {"habits._DEGREES_IF_COARSE": 0},
    "random and backwards judges": {"habits._OUTLYING_ODDS": 0},
    "equal votes in a crowd": {"habits._MANY_REVIEWS": 1e9},
    "errors of the parameters": {"fit.from_estimates": lambda *_: 0},
}


def trial(panel: Panel, extras: Extras) -> tuple[float, float]:
    items, judges = len(panel.truth), panel.judge.max() + 1
    belief = fit_panel(panel.item, panel.judge, panel.score, items=items, judges=judges, extras=extras).posterior
    a, b = np.arange(items), np.roll(np.arange(items), items // 3)
    error = belief.mean - panel.truth
    covered = np.abs(error[a] - error[b]) < 1.645 * np.sqrt(belief.gap_variance(a, b))
    return wrong_pairs(belief.mean, panel.truth), float(covered.mean())


def measured(designs: dict[str, list[Panel]], change: dict[str, object]) -> np.ndarray:
    """Errors and coverage, each designs x panels."""
    with ExitStack() as stack:
        for name in filter(lambda name: "." in name, change):
            stack.enter_context(patch(f"reva.models.scores.{name}", change[name]))
        extras = Extras(**{name: value for name, value in change.items() if "." not in name})
        return np.moveaxis([[trial(panel, extras) for panel in panels] for panels in designs.values()], 2, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--repeats", type=int, default=40)
    parser.add_argument("--first-seed", type=int, default=5000)
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    draws = {name: draw for name, draw, _ in real_designs(arguments.paths)}
    is_real = np.arange(len(draws))
    crowds = {f"{path.stem}, a crowd": read_matrix(path) for path in arguments.paths}
    draws |= {name: partial(crowd, m) for name, m in crowds.items() if m.shape[1] > 400 and np.isfinite(m).all()}
    first_generated = len(draws)
    draws |= {name: draw for name, draw, _ in generated_designs() if name != "600 items, 150 judges"}
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.repeats)
    designs = {name: [draw(np.random.default_rng(seed)) for seed in seeds] for name, draw in draws.items()}
    means = [[np.bincount(p.item, p.score) / np.bincount(p.item) for p in panels] for panels in designs.values()]
    truths = [[panel.truth for panel in panels] for panels in designs.values()]
    plain = np.array([np.mean(list(map(wrong_pairs, *pair))) for pair in zip(means, truths, strict=True)])[:, None]

    errors, covered = measured(designs, {})
    ratio = np.exp(np.log((errors / plain)[is_real].mean(1)).mean())
    print(
        f"In full: {ratio:.4f} on real panels; on generated ones, gaps covered {covered[first_generated:].mean():.3f}\n"
    )
    print("| Without | Real panels | s.e. | Largest loss | Where | Gaps covered |\n|---|--:|--:|--:|---|--:|")
    for name, change in WITHOUT.items():
        if arguments.only in name:
            worse, covered = measured(designs, change)
            loss = (worse - errors) / plain
            error, worst = loss[is_real].mean(0).std(ddof=1) / len(seeds) ** 0.5, loss.mean(1).argmax()
            figures = f"{loss[is_real].mean():+.4f} | {error:.4f} | {loss[worst].mean():+.3f}"
            print(
                f"| {name} | {figures} | {list(designs)[worst]} | {covered[first_generated:].mean():.3f} |", flush=True
            )


if __name__ == "__main__":
    main()
