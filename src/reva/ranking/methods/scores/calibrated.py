"""The default for scores: correct for who judged what, and say how sure the result is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.scores import Scores
from reva.models.scores import TEXTBOOK, Extras, PanelFit, fit_panel, fit_repeats
from reva.ranking.methods.scores.calibrated_notes import notes
from reva.ranking.methods.scores.calibrated_reasons import reasons
from reva.ranking.methods.scores.history import with_history, without_history
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("calibrated", takes=Scores)
def calibrated(
    scores: Scores,
    history: Scores | None = None,
    *,
    self_selected: bool = False,
    screen: bool = True,
    textbook: bool = False,
) -> Ratings:
    """Estimate what an average judge would give each item, allowing for each judge's habits.

    Each judge has a leniency, a scale (how far apart she puts good and bad items) and a level of noise. All are
    learned from the scores and drawn towards the panel's average, the more so the less she scored. Items that were
    dealt to the same judges may be alike, so a strong room is not mistaken for a lenient one. Ratings keep the
    judges' scale and direction, and come with 90% intervals and rank ranges.

    Options:
        self_selected: People chose what to rate, as with films, so an item's number of scores may tell of its quality.
            Leave it off where reviews were assigned.
        screen: Set aside a score that cannot be on the panel's scale, such as 555 for 5, and convert those of a judge
            who used another scale. A note names each. Turn it off if such scores are meant.
        textbook: Fit only the usual mixed model, with random effects for items and judges, by restricted maximum
            likelihood. It is less accurate, and is there to be checked against other software.
    """
    extras, groups = TEXTBOOK if textbook else Extras(screening=screen), scores.groups()
    if history is None:
        fit, about_history = _fit(scores, groups, extras, self_selected), []
    else:
        joined, note = with_history(scores, history)
        fit, about_history = without_history(_fit(joined, joined.groups(), extras, self_selected), scores), [note]
    used = fit.screened.score[fit.screened.kept]
    on_scale = _OnScale(fit.quality, used.min(), used.max())
    means, disagree = scores.means(), fit.disagree.copy()
    disagree[scores.item[fit.screened.wild]] = True
    return Ratings(
        fit.quality,
        shown=partial(_shown, scores, on_scale),
        posterior=fit.posterior,
        columns={"disagree": disagree, "why": reasons(scores, fit, on_scale(fit.quality), means, self_selected)},
        judge_columns={"leniency": fit.leniency, "noise": fit.noise, "scale": fit.scale},
        notes=[*about_history, *notes(scores, fit, means, groups, self_selected)],
        info={
            "quality_sd": fit.prior_quality_sd,
            "leniency_sd": 0.0 if scores.anonymous else fit.prior_leniency_sd,
            "noise_sd": fit.prior_noise,
            "solver": "exact" if fit.exact else "iterative",
        },
        converged=fit.converged,
    )


def _fit(scores: Scores, groups: Ints, extras: Extras, self_selected: bool) -> PanelFit:
    item, judge, judges = scores.item, scores.judge, len(scores.judges)
    if scores.anonymous:
        judge, judges, extras = np.zeros_like(judge), 1, replace(extras, leniency=False, habits=False, batches=False)
    if scores.has_repeats:
        assert scores.cluster is not None
        return fit_repeats(
            item, judge, scores.cluster, scores.score, scores.weight, items=scores.size, judges=judges, extras=extras
        )
    return fit_panel(
        item,
        judge,
        scores.score,
        scores.weight,
        items=scores.size,
        judges=judges,
        groups=groups,
        self_selected=self_selected,
        extras=extras,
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
