from __future__ import annotations

import numpy as np

from reva.core.head_to_head import HeadToHead
from reva.numerics.perron import perron
from reva.ranking.methods.games.schedule import points_notes, points_scored, schedule
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("keener", takes=HeadToHead)
def keener(totals: HeadToHead) -> Ratings:
    """Rate a team in proportion to its share of the points against each opponent, times that opponent's rating.

    Shares are smoothed, skewed so that running up a score gains little, and divided by the games played. Ratings
    are the Perron vector and sum to 1; each group of linked teams gets a part in proportion to its size. The
    method is Keener's (1993).
    """
    graph, points = schedule(totals), points_scored(totals)
    lead = (points - points[::-1]) / (points.sum(axis=0) + 2)
    shares = 0.5 + np.sign(lead) * np.sqrt(np.abs(lead)) / 2
    played = graph.sums(totals.games, totals.games)
    ratings, converged = perron(graph.matrix(shares / played[np.stack([graph.first, graph.second])]), graph.group)
    return Ratings(ratings / totals.size, notes=points_notes(totals), converged=converged)
