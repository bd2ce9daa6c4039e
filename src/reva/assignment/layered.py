"""The layered assignment of Martinez Torres (2014, chapter 4): overlapping runs of neighbours, round a ring."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from reva.arrays import Ints
from reva.assignment.round import Round
from reva.numerics.grouping import counting


def runs(round_: Round, order: Ints, seats: Ints, loads: Ints) -> csr_array:
    """Mark the run that each judge takes along `order`. Judges start in the order of `seats`, as far apart as their
    loads, and pass over whatever they may not review."""
    size, loads = len(order), loads[seats]
    starts = (np.cumsum(loads) - loads) * size // max(loads.sum(), 1)
    items, judges = [], []
    short, reach = np.flatnonzero(loads), np.minimum(loads, size)
    while len(short):
        which, step = counting(reach[short])
        item, judge = order[(starts[short][which] + step) % size], seats[short][which]
        allowed = round_.eligible.allows(item, judge)
        found = np.bincount(which[allowed], minlength=len(short))
        done = (found >= loads[short]) | (reach[short] == size)
        taken = done[which[allowed]] & (counting(found)[1] < loads[short][which[allowed]])
        items.append(item[allowed][taken])
        judges.append(judge[allowed][taken])
        short, reach = short[~done], np.minimum(2 * reach, size)
    item, judge = (np.concatenate([np.zeros(0, np.int64), *parts]) for parts in (items, judges))
    return csr_array((np.ones(len(item)), (item, judge)), shape=round_.eligible.shape)
