from __future__ import annotations

from typing import Literal

import numpy as np

from reva.core.lists import Lists
from reva.numerics.leads import Leads
from reva.numerics.perron import power, walk
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method

_DAMPING = 0.9


@method("rating-aggregation", takes=Lists)
def rating_aggregation(lists: Lists, *, by: Literal["perron", "markov", "ratio"] = "perron") -> Ratings:
    """Merge ratings on different scales by how far, as well as whether, one item leads another.

    Each list's leads, max(one rating - another, 0), are scaled to sum to 1, and the lists are averaged. Rankings
    and scores bring their own ratings; a plain list uses its positions.

    Options:
        by: How the averaged leads become ratings: their `perron` vector, of length 1; a `markov` chain in which
            items vote for those that lead them; or the `ratio` of an item's leads to its deficits, which is
            infinite for an item that tops every list.
    """
    size, ones = lists.size, np.ones(lists.size)
    leads = Leads(lists.item, lists.judge, lists.rating, lists.weight, size)
    if by == "perron":
        epsilon = 1.25 / size**2
        vector, converged = power(lambda x: leads.times(x) + epsilon * x.sum(), np.zeros(size, dtype=np.int32))
        return Ratings(vector / np.linalg.norm(vector), converged=converged)
    deficits = leads.transposed_times(ones)
    if by == "markov":
        deficits[deficits == 0] = 1
        shares, converged = walk(lambda x: leads.times(x / deficits), size, _DAMPING)
        return Ratings(shares, converged=converged)
    ahead = leads.times(ones)
    return Ratings(np.divide(ahead, deficits, out=np.where(ahead > 0, np.inf, 1.0), where=deficits > 0))
