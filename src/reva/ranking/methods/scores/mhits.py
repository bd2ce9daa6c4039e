"""mHITS for star ratings, from Langville's slides."""

from __future__ import annotations

from functools import partial

import numpy as np

from reva.arrays import Floats
from reva.core.notes import Note
from reva.core.scores import Scores
from reva.numerics.iteration import settle, settle_damped
from reva.ranking.options import Positive
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method

STARS = 5
_TOLERANCE = 1e-11
_PUBLISHED_STEPS = 300
_MOST_STEPS = 6000
_MOST_WORK = 1_000_000_000  # steps times scores


@method("mhits", takes=Scores)
def mhits(scores: Scores, *, floor: Positive = 0.08) -> Ratings:
    """Sum each item's stars, trusting most the judges who agree with the result.

    Ratings run from 0 to 5, and a scale other than 1 to 5 is first mapped onto that one. A sum favours much-rated
    items, and the weights favour judges who scored few: it suits large sets of ratings and does badly on small panels.
    Where the published iteration swings for ever, shorter steps are taken, and a note says if those fail too.

    Options:
        floor: The least squared distance that a judge is credited with, so that one who fits exactly does not take
            all the weight. The default is about the error of rounding to whole stars.
    """
    from scipy.sparse import coo_array

    stars = _as_stars(scores)
    weight = np.ones(len(stars)) if scores.weight is None else scores.weight
    weighted = stars if scores.weight is None else stars * weight
    cells, shape = (scores.item, scores.judge), (scores.size, len(scores.judges))
    given, scored = coo_array((weighted, cells), shape), coo_array((weight, cells), shape)
    squares = np.bincount(scores.judge, weighted * stars)
    given_by, scored_by = given.T, scored.T

    def weights(rating: Floats) -> Floats:
        return np.asarray(1 / np.maximum(squares - 2 * (given_by @ rating) + scored_by @ rating**2, floor))

    def step(rating: Floats) -> Floats:
        return _rescaled(given @ weights(rating))

    start = _rescaled(given @ np.ones(shape[1]))
    rating, converged = settle(step, start, _PUBLISHED_STEPS, _TOLERANCE)
    if not converged:  # On thin data the published step can swing for ever.
        rating, converged = settle_damped(step, start, min(_MOST_STEPS, _MOST_WORK // len(stars)), _TOLERANCE)
    counts = scores.counts()
    uneven = Note("uneven-counts", "mhits sums scores, so an item gains from having more of them.")
    return Ratings(
        rating,
        shown=partial(np.subtract, STARS) if scores.lower_is_better else np.asarray,
        judge_columns={"weight": weights(rating)},
        notes=[uneven] if counts.min() < counts.max() else [],
        converged=converged,
    )


def _as_stars(scores: Scores) -> Floats:
    stars = scores.shown(scores.score)
    low, high = stars.min(), stars.max()
    if low < 1 or high > STARS:
        stars = np.interp(stars, (low, high), (1, STARS))
    return STARS + 1 - stars if scores.lower_is_better else stars


def _rescaled(sums: Floats) -> Floats:
    sums = np.atleast_1d(sums)
    spread = np.ptp(sums)
    return STARS * (sums - sums.min()) / spread if spread > 1e-12 * sums.max() else np.full(len(sums), STARS / 2)
