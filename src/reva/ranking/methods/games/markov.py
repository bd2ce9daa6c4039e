from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Literal, get_args

import numpy as np

from reva.arrays import Floats
from reva.core.errors import RevaError
from reva.core.game_totals import GameTotals
from reva.core.head_to_head import HeadToHead
from reva.core.notes import Setting
from reva.core.wording import listed
from reva.numerics.graph import Graph
from reva.numerics.perron import stationary
from reva.ranking.methods.games.schedule import points_scored, schedule
from reva.ranking.options import Share
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method

Votes = Literal["margins", "losses", "points", "loser-points"]


@method("markov", takes=HeadToHead)
def markov(totals: HeadToHead, *, votes: Votes | Mapping[str, float] | None = None, damping: Share = 0.9) -> Ratings:
    """Rate by where a fan spends time who keeps switching to a team that beat the current one.

    Each team shares one vote among its opponents; a team with nothing to vote with shares it among all. Ratings are
    the long-run shares, and sum to 1 (Langville and Meyer 2012).

    Options:
        votes: What a team votes with: `margins` of its losses (the default), `losses` (the default without
            points), `points` conceded, or `loser-points` conceded in losses. Or a weighted mix of these and of
            statistics in the file, as in `margins=2,yards=1`; a team votes with what its opponent gained.
        damping: The chance of following a vote, and not picking a team at random.
    """
    if votes is None:
        votes = "losses" if totals.margins is None else "margins"
    mix = {votes: 1.0} if isinstance(votes, str) else dict(votes)
    whole = sum(mix.values())
    if not 0 < whole < math.inf or min(mix.values()) < 0:
        cause = " must be finite, none below 0, and not all 0."
        raise RevaError("The weights in ", Setting("votes", of_method=True), cause, kind="bad-option")
    graph = schedule(totals)
    cast = np.sum([weight / whole * _shares(graph, _gains(totals, kind)) for kind, weight in mix.items()], axis=0)
    ratings, converged = stationary(graph.matrix(cast), damping)
    return Ratings(ratings, info={"votes": votes}, converged=converged)


def _shares(graph: Graph, gains: Floats) -> Floats:
    """Each side's vote for the other: what the other gained, as a share of all that it conceded."""
    conceded = graph.sums(gains[1], gains[0])
    conceded[conceded == 0] = 1
    return np.stack([gains[1] / conceded[graph.first], gains[0] / conceded[graph.second]])


def _gains(totals: HeadToHead, name: str) -> Floats:
    kind = name.lower().replace("_", "-")
    if kind not in get_args(Votes):
        if not isinstance(totals, GameTotals):
            raise RevaError(
                f"Only real games have further statistics; votes here are {listed(get_args(Votes))}.", kind="bad-option"
            )
        return totals.total(*totals.origin.statistic(name))
    if kind == "losses":
        return totals.wins
    if kind == "margins":
        gains = totals.margins
    else:
        points_scored(totals)  # Refuses negative points.
        gains = totals.points if kind == "points" else totals.winning_points
    if gains is None:
        raise RevaError(
            f"Voting with {kind} needs points, and these games have none. Give ",
            Setting("votes", "losses", of_method=True),
            ".",
            kind="no-points",
        )
    return gains
