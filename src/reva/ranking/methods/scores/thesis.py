"""REVA, from chapter 3 of Martinez Torres, "Investigating Comparison-Based Evaluation for Sparse Data" (2014)."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.notes import Note
from reva.core.pooling import comparable
from reva.core.scores import Scores
from reva.core.wording import counted, quoted
from reva.numerics.whole import FULL_SCALE, levels
from reva.ranking.options import Amount, Share
from reva.ranking.ordered import LOCKING_LIMIT, ORDER_ONLY, require_at_most, tie_notes
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method

COMPARISON_LIMIT = 50_000_000_000


@method("reva", takes=Scores, exempt=ORDER_ONLY)
def reva(scores: Scores, *, constant: Amount = 10, threshold: Share = 0.09, seed: int = 0) -> Ratings:
    """Order items by how the judges who scored both of a pair compared them, as published in 2014.

    A pair's strength is |wins - losses| / (judges who scored both + constant). Pairs are locked from the strongest
    down, unless the reverse already follows. An item that shares no judge with another is placed by its mean.
    `rank` is the place in that order; the ratings are the means, pooled wherever the order contradicts them.
    It takes up to 20,000 items.

    Options:
        constant: Added to a pair's number of judges, so that a majority of few is weak.
        threshold: A pair weaker than this follows the means instead of its majority.
        seed: Settles perfect ties.
    """
    scores, pooled = comparable(scores)
    require_at_most(LOCKING_LIMIT, scores.size, "reva")
    load = scores.judge_counts()
    if (comparisons := int(load @ (load - 1)) // 2) > COMPARISON_LIMIT:
        raise RevaError(
            f"reva compares every two scores of a judge, at most {COMPARISON_LIMIT:,} pairs in all, "
            f"and here are {comparisons:,}. Use the default method, which has no such limit."
        )

    from scipy.optimize import isotonic_regression

    from reva.numerics.locking import lock_pairs
    from reva.numerics.majorities import majority_strengths

    points = scores.score.round(12)  # Pooled criteria that are equal must tie.
    means, counts = scores.average(points), scores.counts()
    draw = np.random.default_rng(seed).permutation(scores.size)
    shared = load[scores.judge] > 1
    is_linked = np.bincount(scores.item[shared], minlength=scores.size) > 0
    linked, isolated = np.flatnonzero(is_linked), np.flatnonzero(~is_linked)

    renumbered = (np.cumsum(is_linked) - 1)[scores.item[shared]]
    strengths = majority_strengths(renumbered, scores.judge[shared], points[shared], len(linked), constant)
    locked = lock_pairs(strengths, means[linked], counts[linked], draw[linked], round(threshold * FULL_SCALE))

    level = levels(means)
    isolated = isolated[np.lexsort((draw[isolated], counts[isolated], level[isolated]))[::-1]]
    order = _insert_by_mean(linked[locked.order], isolated, level)

    drawn = np.zeros(scores.size, np.bool_)
    drawn[linked] = locked.drawn
    level_with_next = (np.diff(level[isolated]) == 0) & (np.diff(counts[isolated]) == 0)
    drawn[isolated[:-1][level_with_next]] = drawn[isolated[1:][level_with_next]] = True

    ratings = np.empty(scores.size)
    ratings[order] = isotonic_regression(means[order], weights=counts[order], increasing=False).x
    notes = [*filter(None, [pooled]), *_notes(scores, isolated), *tie_notes(scores.items, drawn)]
    return Ratings(ratings, order, shown=scores.shown, notes=notes)


def _insert_by_mean(order: Ints, isolated: Ints, means: Floats) -> Ints:
    """Put each isolated item, best first, just below the last item whose mean is at least its own."""
    best_from_the_end = np.maximum.accumulate(means[order[::-1]])
    return np.insert(order, len(order) - np.searchsorted(best_from_the_end, means[isolated]), isolated)


def _notes(scores: Scores, isolated: Ints) -> list[Note]:
    notes = []
    if len(isolated) and scores.size > 1:
        names = quoted(scores.items.gather(isolated))
        cause = f"{counted(len(isolated), 'item')} shared no judge with another and went by the mean: {names}."
        notes.append(Note("isolated", cause, names=scores.items.gather(isolated)))
    if scores.weight is not None:
        cause = "reva gives each judge one vote on a pair, so the weights count only in the means."
        notes.append(Note("weights-unused", cause))
    return notes
