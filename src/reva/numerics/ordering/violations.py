"""The costs that make rating-differential a linear ordering problem."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.numerics.jit import compiled
from reva.numerics.whole import whole_numbers

_ROWS_A_CALL = 32


def violations(margins: Floats) -> Floats:
    """For i above j: the items that j beat by more, those that beat i by more, and 1 if j ever beat i."""
    whole = whole_numbers(margins)[0].astype(np.int32)
    # i's row is what it beat, then the negative of what beat it. Each entry below j's is a violation.
    records, costs = np.hstack([whole, np.ascontiguousarray(-whole.T)]), (whole.T > 0).astype(np.float64, order="C")
    for start in range(0, len(records), _ROWS_A_CALL):
        _count_lesser(records[start : start + _ROWS_A_CALL], records, costs[start : start + _ROWS_A_CALL])
    return costs


@compiled
def _count_lesser(some: Ints, records: Ints, costs: Floats) -> None:
    for j in range(len(records)):
        for i in range(len(some)):
            own, other, lesser = some[i], records[j], np.int32(0)
            for k in range(len(own)):
                lesser = np.int32(lesser + (own[k] < other[k]))
            costs[i, j] += lesser
