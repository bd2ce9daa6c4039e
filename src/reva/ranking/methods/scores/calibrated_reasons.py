"""What `calibrated` says of each item, in sentences that can be read out to a committee."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.scores import Scores
from reva.models.scores import PanelFit

_SLICE = 1 << 20


def reasons(scores: Scores, fit: PanelFit, ratings: Floats, means: Floats, self_selected: bool) -> pl.Series:
    """Why each rating differs from its plain mean. The steps add up to the difference; trifles go unsaid."""
    digits = 2 - round(np.log10(np.hypot(fit.prior_quality_sd, fit.prior_noise) / 2))
    grain = 10.0**-digits
    stages = np.array([means, means - fit.leniency_met, fit.unshrunk, fit.quality, ratings])
    steps = np.rint(np.diff(stages, axis=0) / grain).astype(np.int64)
    change = np.rint((ratings - means) / grain).astype(np.int64)
    steps[np.abs(steps) < 2] = 0
    turn = int(scores.shown(np.ones(1))[0])

    def amount(grains: int, sign: str = "+") -> str:
        return f"{grains * grain:{sign}{f',.{max(digits, 0)}f' if abs(digits) < 7 else '.3g'}}"

    def opening(grains: int) -> str:
        side = "above" if grains * turn > 0 else "below"
        return f"Rated {amount(abs(grains), '')} {side} its mean" if grains else "Rated at its mean"

    def clause(if_better: str, if_worse: str) -> Callable[[int], str | None]:
        return lambda n: f"{if_better if n > 0 else if_worse} ({amount(n * turn)})" if n else None

    # Where the pull leads away from the overall average, it is the item's batch (or popularity) that pulls.
    inwards = steps[2] * (fit.quality.mean() - fit.unshrunk) > 0
    peers = "items with a like audience" if self_selected else "the other items that its judges saw"
    weighing = f"weighing its judges' {'range and consistency' if scores.weight is None else 'confidence and habits'}"
    clauses = [
        _worded(steps[0], clause("it drew harsh judges", "it drew generous judges")),
        _worded(steps[1], clause(f"{weighing} helps it", f"{weighing} hurts it")),
        _worded(
            steps[2] * inwards, clause("part of its poor showing is likely bad luck", "part of its lead is likely luck")
        ),
        _worded(steps[2] * ~inwards, clause(f"{peers} are strong", f"{peers} are weak")),
        _worded(steps[3], clause("the scale goes no further", "the scale goes no further")),
    ]
    colon = _worded(steps.any(0).astype(np.int64), lambda has_steps: ": " if has_steps else "")
    body = pl.concat_str(clauses, separator="; ", ignore_nulls=True)
    return pl.select(why=pl.concat_str(_worded(change, opening), colon, body, pl.lit("."), ignore_nulls=True))["why"]


def _worded(values: Ints, word: Callable[[int], str | None]) -> pl.Series:
    """Word each distinct value once: there are a few hundred, however many items there are."""
    distinct, which = np.unique(values, return_inverse=True)
    return pl.Series([word(value) for value in distinct.tolist()], dtype=pl.String).gather(which)


def disagreements(scores: Scores, fit: PanelFit, means: Floats, counts: Ints) -> Flags:
    """Items whose scores lie further apart than noise explains, both as given and with leniency taken out."""
    given, corrected, total = np.zeros((3, scores.size))
    for start in range(0, len(scores.score), _SLICE):
        rows = slice(start, start + _SLICE)
        item, judge, score = scores.item[rows], scores.judge[rows], scores.score[rows]
        gap = (score - means[item]) / fit.prior_noise
        given += np.bincount(item, gap**2, scores.size)
        gap -= fit.leniency[judge] / fit.prior_noise
        corrected += np.bincount(item, gap**2, scores.size)
        total += np.bincount(item, gap, scores.size)
    free = (counts - 1).clip(1)
    # The 95th percentile of a sample variance (Wilson and Hilferty). With many scores, a slight excess is no news.
    limit = (1 - 2 / (9 * free) + 1.645 * np.sqrt(2 / (9 * free))) ** 3
    return np.asarray(np.minimum(given, corrected - total**2 / counts) / free > limit.clip(1.5))
