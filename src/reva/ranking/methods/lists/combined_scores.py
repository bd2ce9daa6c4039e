"""CombSUM and CombMNZ: Fox and Shaw (1994), Combination of multiple searches; scaled as in Lee (1997)."""

from __future__ import annotations

from typing import Literal

import numpy as np

from reva.arrays import Floats
from reva.core.lists import Lists
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method

Norm = Literal["min-max", "z-score", "none"]


@method("combsum", takes=Lists)
def combsum(lists: Lists, *, norm: Norm = "min-max") -> Ratings:
    """Rate by the sum of an item's scores in the lists, once each list's scores are on one scale.

    A list that leaves an item out gives it nothing, and so does a list whose scores are all equal. A list with no
    scores uses minus its positions.

    Options:
        norm: How each list's scores are scaled: `min-max`, from 0 to 1; `z-score`, to mean 0 and standard
            deviation 1; or `none`.
    """
    return Ratings(lists.total(_scaled(lists, norm)))


@method("combmnz", takes=Lists)
def combmnz(lists: Lists, *, norm: Norm = "min-max") -> Ratings:
    """Rate by `combsum` times the number of lists that hold the item, which rewards agreement.

    Options:
        norm: How each list's scores are scaled, as in `combsum`.
    """
    return Ratings(lists.total(_scaled(lists, norm)) * lists.total(np.ones(len(lists.item))))


def _scaled(lists: Lists, norm: Norm) -> Floats:
    if norm == "none":
        return lists.rating
    above = lists.rating - np.repeat(np.minimum.reduceat(lists.rating, lists.starts), lists.lengths)
    spread = np.maximum.reduceat(above, lists.starts)
    if norm == "z-score":
        above -= np.repeat(np.add.reduceat(above, lists.starts) / lists.lengths, lists.lengths)
        spread = np.sqrt(np.add.reduceat(above**2, lists.starts) / lists.lengths)
    return np.asarray(above / np.repeat(np.where(spread > 0, spread, 1), lists.lengths))
