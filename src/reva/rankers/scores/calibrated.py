"""The default for scores: correct for who judged what, and say how sure the result is."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reva.arrays import Floats, Ints
from reva.data.scores import Scores
from reva.rankers.ratings import Ratings
from reva.rankers.registry import method
from reva.rankers.scores.calibrated_notes import notes
from reva.rankers.scores.calibrated_reasons import disagreements, reasons
from reva.rankers.uncertainty import NormalUncertainty
from reva.solvers.panel import fit_panel


@method("calibrated", takes=Scores)
def calibrated(scores: Scores, *, self_selected: bool = False) -> Ratings:
    """Estimate what an average judge would give each item, allowing for each judge's habits.

    Each judge has a leniency, a scale (how far apart she puts good and bad items) and a level of noise. All are
    learned from the scores and drawn towards the panel's average, the more so the less she scored. Items that were
    dealt to the same judges may be alike, so a strong room is not mistaken for a lenient one. Ratings keep the
    judges' scale and direction, and come with 90% intervals and rank ranges.

    Options:
        self_selected: People chose what to rate, as with films, so an item's number of scores may tell of its quality.
            Leave it off where reviews were assigned.
    """
    groups = scores.groups()
    fit = fit_panel(
        scores.item,
        scores.judge,
        scores.score,
        scores.weight,
        items=scores.size,
        judges=len(scores.judges),
        groups=groups,
        self_selected=self_selected,
    )
    errors = NormalUncertainty(fit.quality, fit.quality_sd, scores.lower_is_better, fit.shared_sd)
    on_scale = _OnScale(errors, scores.score.min(), scores.score.max())
    ratings, means, counts = on_scale.place(fit.quality), scores.means(), scores.counts()
    return Ratings(
        ratings,
        lower_is_better=scores.lower_is_better,
        uncertainty=on_scale,
        columns={
            "disagree": disagreements(scores, fit, means, counts),
            "why": reasons(scores, fit, ratings, means, self_selected),
        },
        judge_columns={
            "leniency": -fit.leniency if scores.lower_is_better else fit.leniency,
            "noise": fit.noise,
            "scale": fit.scale,
        },
        notes=notes(scores, fit, means, counts, groups, self_selected),
        info={
            "quality_sd": fit.prior_quality_sd,
            "leniency_sd": fit.prior_leniency_sd,
            "noise_sd": fit.prior_noise,
            "solver": "exact" if fit.exact else "iterative",
        },
        converged=fit.converged,
    )


@dataclass(frozen=True)
class _OnScale:
    """Top marks from harsh judges would rate 5.2 out of 5. Squeeze such ratings back, keeping their order."""

    errors: NormalUncertainty
    lowest: float
    highest: float

    def place(self, values: Floats) -> Floats:
        quarter = (self.highest - self.lowest) / 4
        for end, outwards in ((self.highest, 1), (self.lowest, -1)):
            if (over := np.max(outwards * (self.errors.mean - end))) > 0:
                room = min(over, quarter)
                values = values - outwards * over * ((outwards * (values - end) + room) / (over + room)).clip(0, 1)
        return values

    def columns(self, top: int | None) -> dict[str, Floats | Ints]:
        columns = self.errors.columns(top)
        return columns | {end: self.place(np.asarray(columns[end], dtype=float)) for end in ("low", "high")}
