"""What the methods that yield an order share: limits, the matrix of margins, and how ties are settled."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats
from reva.core.errors import RevaError
from reva.core.head_to_head import HeadToHead
from reva.core.notes import Note, Setting
from reva.core.scores import Scores
from reva.core.wording import counted, quoted

LOCKING_LIMIT = 20_000
ORDER_ONLY = {"cycle-tie": "An order cannot show a tie, so the seed breaks it."}


def require_at_most(limit: int, size: int, name: str) -> None:
    if size > limit:
        raise RevaError(
            f"{name} weighs every pair of items, so it takes at most {limit:,} items, and here are {size:,}. "
            "Use the default method, which has no such limit, or rank smaller groups with ",
            Setting("within"),
            ".",
            kind="too-large",
        )


def differential(games: HeadToHead) -> Floats:
    """The matrix whose (i, j) is the summed margin of i's wins over j. Without points, a win's margin is 1."""
    return games.dense(games.wins if games.margins is None else games.margins)


def standings(games: HeadToHead) -> Floats:
    """What settles ties before the seed does, higher first: the mean on scores, else the record of wins."""
    if isinstance(games.origin, Scores):
        return games.origin.means()
    net, size = games.wins[0] - games.wins[1], games.size
    lead = np.bincount(games.first, net, size) - np.bincount(games.second, net, size)
    played = np.bincount(games.first, games.games, size) + np.bincount(games.second, games.games, size)
    # The mean in the divisor keeps a team that won its only game from heading the list.
    return np.asarray(lead / (played + (played.mean() or 1))).round(14)


def tie_notes(items: pl.Series, drawn: Flags) -> list[Note]:
    if not drawn.any():
        return []
    tied = items.filter(drawn)
    cause = f"An order cannot show a tie, so the seed broke perfect ties among {counted(len(tied), 'item')}: "
    return [Note("seed-broke-ties", cause, f"{quoted(tied)}. Another seed may place them differently.", names=tied)]
