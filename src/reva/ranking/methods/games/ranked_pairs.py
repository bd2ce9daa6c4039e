"""Tideman's ranked pairs."""

from __future__ import annotations

import numpy as np

from reva.core.head_to_head import HeadToHead
from reva.numerics.whole import whole_numbers
from reva.ranking.ordered import LOCKING_LIMIT, ORDER_ONLY, require_at_most, standings, tie_notes
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("ranked-pairs", takes=HeadToHead, exempt=ORDER_ONLY)
def ranked_pairs(games: HeadToHead, *, seed: int = 0) -> Ratings:
    """Lock pairs by their net wins, largest first, unless the reverse already follows.

    Among equal pairs, the one whose winner leads by more in overall record (on scores, in mean) goes first. A pair
    that is level or never met follows the records too. It gives an order and no ratings, for up to 20,000 items.

    Options:
        seed: Settles perfect ties.
    """
    require_at_most(LOCKING_LIMIT, games.size, "ranked-pairs")
    from reva.numerics.locking import lock_pairs, pair_index

    size, (won, lost) = games.size, games.wins
    strengths = np.zeros(size * (size - 1) // 2, np.int32)
    met = pair_index(games.first.astype(np.int64), games.second, size)
    strengths[met], _ = whole_numbers(won - lost, won)
    locked = lock_pairs(
        strengths, standings(games), games.origin.counts(), np.random.default_rng(seed).permutation(size)
    )
    return Ratings(order=locked.order, notes=tie_notes(games.items, locked.drawn))
