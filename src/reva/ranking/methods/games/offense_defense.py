from __future__ import annotations

from reva.core.head_to_head import HeadToHead
from reva.core.notes import Note
from reva.numerics.balancing import Balance, has_total_support
from reva.ranking.methods.games.schedule import points_notes, points_scored, schedule
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method

_PADDING = 1e-3  # The points added, as a share of all that were scored.


@method("offense-defense", takes=HeadToHead)
def offense_defense(totals: HeadToHead) -> Ratings:
    """Rate offense by the points scored on good defenses, and defense by the points allowed to weak offenses.

    The rating is `offense` (high is good) over `defense` (low is good). Where the points do not determine these, as
    when a team never scored, a thousandth of all points is spread evenly over every pair of teams. The method is
    that of Govan, Langville and Meyer (2009).
    """
    points = schedule(totals).matrix(points_scored(totals))
    notes, epsilon = points_notes(totals), 0.0
    if not has_total_support(points):
        epsilon = _PADDING * (points.sum() or 1) / totals.size**2
        cause = (
            f"Too few teams scored on each other to fix every rating, so {epsilon:.2g} points were added to each "
            "pair. Ratings of teams with few games, or no points, depend on that."
        )
        notes.append(Note("points-added", cause))
    balance = Balance(points, epsilon)
    return Ratings(
        balance.rows / balance.columns,
        columns={"offense": balance.rows, "defense": balance.columns},
        notes=notes,
        info={"epsilon": float(epsilon)},
        converged=balance.converged,
    )
