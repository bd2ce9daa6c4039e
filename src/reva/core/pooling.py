"""Scores as batches within which items can fairly be compared, for methods that know of no repeats."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.notes import Note
from reva.core.scores import Scores
from reva.numerics.additive import additive_effects, cells


def comparable(scores: Scores) -> tuple[Scores, Note | None]:
    """Scores in which each `judge` stands for one batch and has an item once, and a note if that took any pooling.

    A prompt is the batch, since scores on one prompt share its difficulty and are one piece of evidence.
    """
    if not scores.has_repeats and not scores.anonymous:
        return scores, None
    score = scores.score
    batch: Ints
    if scores.cluster is not None and scores.has_repeats and _share_prompts(scores):
        batch = np.unique(scores.cluster, return_inverse=True)[1]
        names = pl.Series([f"prompt {number + 1}" for number in range(batch.max() + 1)])
        cause = "Items were compared within each prompt, by their judges' average there."
        if not scores.anonymous:
            factors = [scores.item, batch, scores.judge]
            score = score - additive_effects(factors, score - score.mean(), penalties=[0, 0, 1])[2][scores.judge]
    elif scores.anonymous:
        batch, names = np.zeros_like(scores.judge), pl.Series(["all"])
        cause = "The scores do not say who gave them, so items were compared by their averages alone."
    else:
        batch, names, cause = scores.judge, scores.judges, "A judge's several scores of an item were averaged."
    cell, item, batch = cells(scores.item, batch)
    weight = np.ones(len(score)) if scores.weight is None else scores.weight
    means = np.bincount(cell, weight * score) / np.bincount(cell, weight)
    pooled = Scores(scores.items, names, item, batch, scores.shown(means), lower_is_better=scores.lower_is_better)
    return pooled, Note("pooled", cause)


def _share_prompts(scores: Scores) -> bool:
    """Whether most of the items' prompts were also put to another item."""
    assert scores.cluster is not None
    prompt = cells(scores.item, scores.cluster)[2]
    return bool(np.mean(np.bincount(prompt)[prompt] > 1) > 0.5)
