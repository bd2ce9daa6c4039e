"""Methods that add up what each position in a list is worth."""

from __future__ import annotations

import numpy as np

from reva.core.lists import Lists
from reva.ranking.options import Amount
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("average-rank", takes=Lists)
def average_rank(lists: Lists) -> Ratings:
    """Rate by the mean position in the lists. Lower is better.

    Tied items share their mean position. A list that leaves an item out does not count for it, so one high place
    in one list is enough to come first.
    """
    listings = lists.total(np.ones(len(lists.item)))
    unknown = np.full(lists.size, (lists.size + 1) / 2)  # For an item whose lists all weigh nothing.
    means = np.divide(lists.total(lists.position), listings, out=unknown, where=listings > 0)
    return Ratings(-means, shown=np.negative)


@method("borda", takes=Lists)
def borda(lists: Lists) -> Ratings:
    """Rate by the number of items outranked, summed over the lists.

    A tie counts half. In a partial list only the listed items count, which favours items that are listed often.
    """
    return Ratings(lists.total(lists.lengths[lists.judge] - lists.position))


@method("rrf", takes=Lists)
def rrf(lists: Lists, *, k: Amount = 60) -> Ratings:
    """Rate by reciprocal rank fusion: the sum of 1 / (k + position) over the lists.

    High places count for most, and a list that leaves an item out gives it nothing. Tied items share their mean
    position.

    Options:
        k: How little the first few places stand out from the rest.
    """
    return Ratings(lists.total(1 / (k + lists.position)))
