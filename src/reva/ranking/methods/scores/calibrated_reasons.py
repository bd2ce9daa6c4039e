"""What `calibrated` says of each item, in sentences that can be read out to a committee."""

from __future__ import annotations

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
    change = np.rint((ratings - means) / grain)

    # Where the pull leads away from the overall average, it is the item's batch (or popularity) that pulls.
    inwards = pull * (fit.quality.mean() - fit.unshrunk) > 0
    peers = "items with a like audience" if self_selected else "the other items that its judges saw"
    weighing = f"weighing its judges' {'range and consistency' if scores.weight is None else 'confidence and habits'}"
    off_scale, at_end = "scores off the panel's scale do not count as given", "the scale goes no further"
    clauses = [
        (screening, off_scale, off_scale),
        (prompts, "it drew hard prompts", "it drew easy prompts"),
        (judges, "it drew harsh judges", "it drew generous judges"),
        (weights, f"{weighing} helps it", f"{weighing} hurts it"),
        (pull * inwards, "part of its poor showing is likely bad luck", "part of its lead is likely luck"),
        (pull * ~inwards, f"{peers} are strong", f"{peers} are weak"),
        (ends, at_end, at_end),
    ]

    # Each distinct amount is worded once: there are a few hundred, however many items there are.
    grains = np.unique([*steps, change])
    form = f"+,.{max(digits, 0)}f" if abs(digits) < 7 else "+.3g"
    amounts = [format(amount, form) for amount in scores.shown(grains * grain).tolist()]
    openings = [f"Rated {amount[1:]} {'above' if amount[0] == '+' else 'below'} its mean" for amount in amounts]
    opening = pl.Series(openings).scatter(np.flatnonzero(grains == 0), "Rated at its mean")
    parts = [opening.gather(grains.searchsorted(change))]
    said, bracketed = np.zeros(len(change), dtype=bool), pl.Series(["", *(f" ({amount})" for amount in amounts)])
    for step, if_better, if_worse in clauses:
        if (says := step != 0).any():
            phrases = pl.Series(["", f": {if_better}", f": {if_worse}", f"; {if_better}", f"; {if_worse}"])
            parts.append(phrases.gather(says * (1 + (step < 0) + 2 * said)))
            parts.append(bracketed.gather(says * (1 + grains.searchsorted(step))))
            said |= says
    return pl.select(why=pl.concat_str(*parts, pl.lit(".")))["why"]
