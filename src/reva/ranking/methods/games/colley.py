from __future__ import annotations

from reva.core.head_to_head import HeadToHead
from reva.numerics.laplacian import Laplacian
from reva.ranking.methods.games.schedule import net_results, schedule
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("colley", takes=HeadToHead)
def colley(totals: HeadToHead) -> Ratings:
    """Rate by the share of games won, corrected for the opponents' strength.

    Every team starts as if it had won one game and lost one, so ratings average 1/2. Points play no part, and a
    draw is half a win. The method is Colley's (2002).
    """
    graph = schedule(totals)
    system = Laplacian(graph, totals.games, ridge=2)
    ratings = 0.5 + system.solve(graph.net(net_results(totals)) / 2)
    return Ratings(ratings, converged=system.converged)
