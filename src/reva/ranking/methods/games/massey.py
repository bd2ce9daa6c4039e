from __future__ import annotations

from reva.core.head_to_head import HeadToHead
from reva.numerics.laplacian import Laplacian
from reva.ranking.methods.games.schedule import net_margins, points_notes, schedule
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("massey", takes=HeadToHead)
def massey(totals: HeadToHead) -> Ratings:
    """Rate so that differences in rating fit the margins, by least squares.

    Ratings are in points, and sum to 0 in each group of teams that are linked by games. Nothing is shrunk, so one
    lucky game can put a team first; `spread` guards against that. The method is Massey's (1997).
    """
    graph = schedule(totals)
    system = Laplacian(graph, totals.games)
    ratings = system.solve(graph.net(net_margins(totals)))
    return Ratings(ratings, notes=points_notes(totals), converged=system.converged)
