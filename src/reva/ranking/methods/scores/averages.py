"""The plain summaries that everything else is measured against."""

from __future__ import annotations

import numpy as np

from reva.core.pooling import comparable
from reva.core.scores import Scores
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("mean", takes=Scores)
def mean(scores: Scores) -> Ratings:
    """Average each item's scores.

    Ratings are on the judges' scale. Nothing corrects for a harsh or a generous judge.
    """
    return Ratings(scores.average(scores.score), shown=scores.shown)


@method("median", takes=Scores)
def median(scores: Scores) -> Ratings:
    """Take each item's middle score.

    Ratings are on the judges' scale. One odd score does no harm, but short scales give many ties. With weights, the
    middle is where half the weight lies on each side.
    """
    order = np.lexsort((scores.score, scores.item))
    item, score, counts = scores.item[order], scores.score[order], scores.counts()
    starts = np.cumsum(counts) - counts
    if scores.weight is None:
        below, above = (counts - 1) // 2, counts // 2
    else:
        weight = scores.weight[order] / np.bincount(item, scores.weight[order])[item]
        passed = np.cumsum(weight)
        passed -= (passed - weight)[starts][item]
        below, above = (np.bincount(item[passed < 0.5 + slack], minlength=scores.size) for slack in (-1e-9, 1e-9))
    return Ratings((score[starts + below] + score[starts + above]) / 2, shown=scores.shown)


@method("zscore", takes=Scores)
def zscore(scores: Scores) -> Ratings:
    """Standardise each judge's scores, then average them.

    Ratings are in standard deviations about 0. It assumes that every judge saw equally good items, so it punishes
    the entries of a strong batch. A judge whose scores do not vary counts as 0 for each item.
    """
    if scores.anonymous:  # There are no judges to standardise.
        scores = comparable(scores)[0]
    counts = scores.judge_counts()
    centre = np.bincount(scores.judge, scores.score) / counts
    centred = scores.score - centre[scores.judge]
    spread = np.sqrt(np.bincount(scores.judge, centred**2) / counts)
    spread[spread <= 1e-12 * np.abs(centre)] = np.inf
    return Ratings(scores.average(centred / spread[scores.judge]), shown=scores.shown)
