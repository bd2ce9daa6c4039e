from __future__ import annotations

import math

import numpy as np

from reva.arrays import Floats
from reva.core.errors import RevaError
from reva.core.game_totals import GameTotals
from reva.core.head_to_head import HeadToHead
from reva.core.list_totals import ListTotals
from reva.core.wording import quoted
from reva.models.comparisons.strengths import StrengthFit
from reva.numerics.graph import Graph
from reva.ranking.methods.games.odds import Odds
from reva.ranking.methods.games.schedule import schedule, span_notes
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("bradley-terry", takes=HeadToHead)
def bradley_terry(totals: HeadToHead, *, prior: float | None = None) -> Ratings:
    """Rate by wins alone, so that a difference in rating is the log-odds of a win.

    Ratings are natural logs and average 0. A draw is half a win. A normal prior keeps unbeaten teams finite. It
    gives intervals, from the curvature of the likelihood, and predictions.

    Options:
        prior: The precision (1 / variance) of the prior on ratings. By default it is learned; 0 turns it off.
    """
    if prior is not None and not (prior == 0 or 1e-9 <= prior < math.inf):
        raise RevaError(f"prior must be 0, or a finite number from 1e-9 up, not {prior:g}.")
    graph, results = schedule(totals), _evidence(totals)
    if prior == 0:
        _check_bounded(totals, graph, results)
    fit = StrengthFit(graph, results, prior)
    return Ratings(
        fit.strengths,
        posterior=fit.posterior(),
        notes=span_notes(totals),
        info={"prior": fit.ridge},
        converged=fit.converged,
        predictor=Odds(fit.strengths, totals.origin),
    )


def _evidence(totals: HeadToHead) -> Floats:
    if isinstance(totals, GameTotals):
        return totals.results / totals.origin.weight_unit
    assert isinstance(totals, ListTotals)
    # At this weight the curvature that a list of like items adds equals the variance that it adds to the slope.
    return totals.discounted(lambda length: 3 / (length + 1)).results


def _check_bounded(totals: HeadToHead, graph: Graph, results: Floats) -> None:
    """With no prior, ratings are finite only if a chain of wins leads from every team to every opponent."""
    from scipy.sparse.csgraph import connected_components

    _, block = connected_components(graph.matrix(results), connection="strong")
    if (one_way := block[graph.first] != block[graph.second]).any():
        first_won = results[0, one_way] > 0
        first, second = graph.first[one_way], graph.second[one_way]
        ends = np.setxor1d(block[np.where(first_won, first, second)], block[np.where(first_won, second, first)])
        names = totals.items.filter(block == ends[np.bincount(block)[ends].argmin()])
        raise RevaError(
            f"With prior=0 there are no finite ratings: {quoted(names)} won every game, or lost every game, against "
            "the other teams. Leave prior at its default, or make it small, such as 0.01."
        )
