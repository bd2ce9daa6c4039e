from __future__ import annotations

import numpy as np

from reva.core.head_to_head import HeadToHead
from reva.numerics.perron import authorities
from reva.ranking.methods.games.schedule import schedule
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("hits", takes=HeadToHead)
def hits(totals: HeadToHead) -> Ratings:
    """Rate by authority in the graph in which every item links to those placed above it.

    A link weighs the number of lists, or games, that agree with it. Ratings are Kleinberg's authority scores and
    sum to 1; an item that is never above another gets 0.
    """
    graph = schedule(totals)
    ratings, converged = authorities(graph.matrix(totals.wins), graph.group)
    shares = ratings / ratings.sum() if ratings.any() else np.full(totals.size, 1 / totals.size)
    return Ratings(shares, converged=converged)
