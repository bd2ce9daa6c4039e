"""What `calibrated` says of each item, in sentences that can be read out to a committee."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.scores import Scores
from reva.models.scores import PanelFit


def reasons(scores: Scores, fit: PanelFit, ratings: Floats, means: Floats, self_selected: bool) -> pl.Series:
    """Why each rating differs from its plain mean. The steps add up to the difference; trifles go unsaid."""
    digits = 2 - round(np.log10(np.hypot(fit.prior_quality_sd, fit.prior_noise) / 2))
    grain = 10.0**-digits
    fair = fit.screened_mean - fit.difficulty_met
    stages = np.array([means, fit.screened_mean, fair, fair - fit.leniency_met, fit.unshrunk, fit.quality, ratings])
    steps = np.rint(np.diff(stages, axis=0) / grain)
    steps[np.abs(steps) < 2] = 0
    screening, prompts, judges, weights, pull, ends = steps
    turn = int(scores.shown(np.ones(1))[0])

    def amount(grains: float, sign: str = "+") -> str:
        return f"{grains * grain:{sign}{f',.{max(digits, 0)}f' if abs(digits) < 7 else '.3g'}}"

    def opening(grains: float) -> str:
        side = "above" if grains * turn > 0 else "below"
        return f"Rated {amount(abs(grains), '')} {side} its mean" if grains else "Rated at its mean"

    def clause(if_better: str, if_worse: str) -> Callable[[float], str | None]:
        return lambda n: f"{if_better if n > 0 else if_worse} ({amount(n * turn)})" if n else None

    # Where the pull leads away from the overall average, it is the item's batch (or popularity) that pulls.
    inwards = pull * (fit.quality.mean() - fit.unshrunk) > 0
    peers = "items with a like audience" if self_selected else "the other items that its judges saw"
    weighing = f"weighing its judges' {'range and consistency' if scores.weight is None else 'confidence and habits'}"
    off_scale = "scores off the panel's scale do not count as given"
    clauses = [
        _worded(screening, clause(off_scale, off_scale)),
        _worded(prompts, clause("it drew hard prompts", "it drew easy prompts")),
        _worded(judges, clause("it drew harsh judges", "it drew generous judges")),
        _worded(weights, clause(f"{weighing} helps it", f"{weighing} hurts it")),
        _worded(
            pull * inwards, clause("part of its poor showing is likely bad luck", "part of its lead is likely luck")
        ),
        _worded(pull * ~inwards, clause(f"{peers} are strong", f"{peers} are weak")),
        _worded(ends, clause("the scale goes no further", "the scale goes no further")),
    ]
    change = _worded(np.rint((ratings - means) / grain), opening)
    colon = _worded(steps.any(0).astype(float), lambda has_steps: ": " if has_steps else "")
    body = pl.concat_str(clauses, separator="; ", ignore_nulls=True)
    return pl.select(why=pl.concat_str(change, colon, body, pl.lit("."), ignore_nulls=True))["why"]


def _worded(values: Floats, word: Callable[[float], str | None]) -> pl.Series:
    """Word each distinct value once: there are a few hundred, however many items there are."""
    if not values.any():
        return pl.Series([word(0)], dtype=pl.String).new_from_index(0, len(values))
    distinct, which = np.unique(values, return_inverse=True)
    return pl.Series([word(value) for value in distinct.tolist()], dtype=pl.String).gather(which)
