"""The default for scores: correct for who judged what, and say how sure the result is."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from reva.arrays import Floats
from reva.core.scores import Scores
from reva.models.posterior import Posterior
from reva.models.scores import fit_panel
from reva.ranking.methods.scores.calibrated_notes import notes
from reva.ranking.methods.scores.calibrated_reasons import disagreements, reasons
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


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
    on_scale = _OnScale(fit.quality, scores.score.min(), scores.score.max())
    ratings, means, counts = on_scale(fit.quality), scores.means(), scores.counts()
    noise = float(np.median(np.hypot(fit.noise, fit.leniency_sd)))
    return Ratings(
        fit.quality,
        shown=partial(_shown, scores, on_scale),
        posterior=Posterior.independent(fit.quality, fit.quality_sd, shared_sd=fit.shared_sd, noise=noise),
        columns={
            "disagree": disagreements(scores, fit, means, counts),
            "why": reasons(scores, fit, ratings, means, self_selected),
        },
        judge_columns={
            "leniency": fit.leniency,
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

    ratings: Floats
    lowest: float
    highest: float

    def __call__(self, values: Floats) -> Floats:
        quarter = (self.highest - self.lowest) / 4
        for end, outwards in ((self.highest, 1), (self.lowest, -1)):
            if (over := np.max(outwards * (self.ratings - end))) > 0:
                room = min(over, quarter)
                values = values - outwards * over * ((outwards * (values - end) + room) / (over + room)).clip(0, 1)
        return values


def _shown(scores: Scores, on_scale: _OnScale, values: Floats) -> Floats:
    return scores.shown(on_scale(values))
