"""Scores repeated over prompts or tasks, as when several judges score every model's answer to every prompt.

    score = quality + leniency + difficulty[prompt] + knack[item, prompt] + taste[item, judge] + noise

Scores that share a knack or a taste are not independent. Each is given the weight that generalised least squares
gives it in a balanced design, and each judge's weighted mean for an item is then fitted as one score of known error.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reva.arrays import Floats, Ints
from reva.models.posterior import Posterior
from reva.models.scores.extras import Extras
from reva.models.scores.fit import PanelFit, fit_panel
from reva.models.scores.panel import reciprocal, sums_by
from reva.models.scores.screening import Screened, screen
from reva.models.scores.uncertainty import MOST_DENSE, centred
from reva.numerics.additive import additive_effects, cells

_LEAST = 1e-6  # variance, where the scores have variance 1


def fit_repeats(
    item: Ints,
    judge: Ints,
    prompt: Ints,
    score: Floats,
    weight: Floats | None,
    *,
    items: int,
    judges: int,
    extras: Extras,
) -> PanelFit:
    """As `fit_panel`, where a judge scores an item once in each `prompt`."""
    screened = screen(item, judge, score, weight, items, judges) if extras.screening else Screened(score)
    kept, extras = screened.kept, replace(extras, screening=False)
    item, judge, prompt, score = item[kept], judge[kept], prompt[kept], screened.score[kept]
    weight = np.ones(len(score)) if weight is None else weight[kept] / weight[kept].max()
    answer, _, answer_prompt = cells(item, prompt)
    # A prompt that one item met cannot be told from that item's knack for it.
    prompt = np.unique(np.where(np.bincount(answer_prompt)[prompt] > 1, prompt, -1), return_inverse=True)[1]

    # The judges' habits show in how they score the same answers.
    by_answer = fit_panel(answer, judge, score, weight, items=len(answer_prompt), judges=judges, extras=extras)
    weight = (weight * (by_answer.scale * (by_answer.prior_noise / by_answer.noise) ** 2)[judge]).clip(1e-9)
    weight /= weight.mean()
    unit = float(np.hypot(by_answer.prior_quality_sd, by_answer.prior_noise))
    standard, sound = (score - score.mean()) / unit, by_answer.scale[judge] > 0.25
    components = _components(item[sound], judge[sound], prompt[sound], answer[sound], standard[sound])
    noise, knack, taste, leniency, difficulty = components

    seat, seat_item, seat_judge = cells(item, judge)
    precision = weight / (noise + knack * np.bincount(answer, weight)[answer] + taste * np.bincount(seat)[seat])
    effects = additive_effects([item, judge, prompt], standard, precision, [0, 1 / leniency, 1 / difficulty])
    lift, seat_precision = unit * effects[2][prompt], sums_by(seat, precision, len(seat_item))
    fit = fit_panel(
        seat_item,
        seat_judge,
        sums_by(seat, precision / seat_precision[seat] * (score - lift), len(seat_item)),
        seat_precision,
        items=items,
        judges=judges,
        extras=replace(extras, habits=False),
        given=(unit / float(np.sqrt(seat_precision.mean())), unit * leniency**0.5),
    )
    share = reciprocal(np.bincount(item, minlength=items))
    return replace(
        fit,
        posterior=_with_prompts(fit.posterior, item, prompt, precision, difficulty, unit),
        screened=screened,
        screened_mean=np.bincount(item, score, items) * share + fit.quality * (share == 0),
        difficulty_met=np.bincount(item, lift, items) * share,
        scale=by_answer.scale,
        noise=by_answer.noise,
        contrary=by_answer.contrary,
    )


def _components(item: Ints, judge: Ints, prompt: Ints, answer: Ints, score: Floats) -> list[float]:
    """The variances of noise, knack, taste, leniency and difficulty.

    The first three equate sums of squared residuals to their expectations (Henderson 1953), exactly so if balanced.
    """
    from scipy.optimize import nnls

    quality, leniency, difficulty = additive_effects([item, judge, prompt], score)
    residual = score - quality[item] - leniency[judge] - difficulty[prompt]
    size, items, count = len(score), len(np.unique(item)), np.bincount(item)
    # For the cells of an item and a prompt, then for those of an item and a judge:
    squares, cell_count, degrees, in_means = np.zeros((4, 2))
    for k, (factor, within_item) in enumerate([(prompt, answer), (judge, judge)]):
        cell, cell_item, _ = cells(item, within_item)
        members = np.bincount(cell)
        squares[k], cell_count[k] = np.bincount(cell, residual) ** 2 @ (1 / members), len(members)
        degrees[k] = max(len(members) - items - len(np.unique(factor)) + 1, 0)
        in_means[k] = members**2 @ (1 / count[cell_item])  # the part of the interaction that the items' means take
    left = degrees / np.maximum(cell_count - items, 1)  # the share of the rest that fitting the factor leaves
    knack, taste = (size - in_means) * left
    knack_by_judge, taste_by_prompt = (cell_count[::-1] - in_means).clip(0) * left
    residual_degrees = max(size - cell_count.sum() + items + degrees.sum(), 0)
    expected = [
        [residual_degrees, knack, taste],
        [degrees[0], knack, taste_by_prompt],
        [degrees[1], knack_by_judge, taste],
    ]
    variances = nnls(np.array(expected), np.append(residual @ residual, squares))[0]
    # One made-up residual of the scores' whole variance keeps a handful of scores from showing no noise at all.
    variances[0] += 1 / (1 + residual_degrees) ** 2
    # Where judges have items of their own, the whole gap between their averages may be leniency.
    averages = np.bincount(judge, score - difficulty[prompt]) * reciprocal(np.bincount(judge))
    return [max(float(v), _LEAST) for v in (*variances, averages[judge].var(), difficulty[prompt].var())]


def _with_prompts(
    belief: Posterior, item: Ints, prompt: Ints, precision: Floats, difficulty: float, unit: float
) -> Posterior:
    """Add the error that comes from not knowing how hard the prompts are. It is shared by items that met the same."""
    from scipy.sparse import coo_array

    met = coo_array((precision, (item, prompt)), shape=(len(belief), prompt.max() + 1)).tocsr()
    total, unknown = np.maximum(met.sum(1), 1e-9), 1 / (met.sum(0) + 1 / difficulty)
    if len(belief) > MOST_DENSE:
        added = unit**2 * ((met * met) @ unknown) / total**2
        return replace(belief, sd=np.sqrt(belief.sd**2 + added), own=belief.own + added)
    added = np.linalg.inv(np.diag(total) - ((met * unknown) @ met.T).toarray()) - np.diag(1 / total)
    added *= unit**2
    covariance = np.diag(belief.own) + (0 if belief.factors is None else belief.factors @ belief.factors.T)
    joint = Posterior.from_covariance(belief.mean, centred(covariance + added), noise=belief.noise)
    return replace(joint, sd=np.sqrt(belief.sd**2 + added.diagonal().clip(0)))
