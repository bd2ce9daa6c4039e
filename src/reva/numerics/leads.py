"""The average of several rating vectors' matrices max(r_i - r_j, 0), applied without being formed."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints


class Leads:
    """Entries come list by list (`owner` numbers them from 0). Each list's matrix is scaled to sum to its weight."""

    def __init__(self, item: Ints, owner: Ints, rating: Floats, weight: Floats, size: int) -> None:
        order = np.lexsort((rating, owner))
        self._item, rating, self._size = item[order], rating[order], size
        lengths = np.bincount(owner)
        self._last = (np.cumsum(lengths) - 1)[owner]
        self._first = self._last + 1 - lengths[owner]
        # A lead is the sum of the gaps between the neighbours that it spans, so a product is two running sums.
        here = np.arange(len(item))
        gaps = np.where(here > self._first, np.diff(rating, prepend=0), 0)
        whole = np.bincount(owner, gaps * (here - self._first) * (self._last + 1 - here))
        share = np.divide(weight / weight.sum(), whole, out=np.zeros(len(whole)), where=whole > 0)
        self._gaps = gaps * share[owner]

    def times(self, vector: Floats) -> Floats:
        running = _running(vector[self._item])
        spanned = _running(self._gaps * (running[:-1] - running[self._first]))
        return self._by_item(spanned[1:] - spanned[self._first])

    def transposed_times(self, vector: Floats) -> Floats:
        running = _running(vector[self._item])
        spanned = _running(self._gaps * (running[self._last + 1] - running[:-1]))
        return self._by_item(spanned[self._last + 1] - spanned[1:])

    def _by_item(self, values: Floats) -> Floats:
        return np.bincount(self._item, values.astype(float), self._size).astype(float, copy=False)


def _running(values: Floats) -> Floats:
    """Entry i is the sum of the values before i. The wider float keeps differences of long sums exact enough."""
    return np.cumsum(np.append(0, values), dtype=np.longdouble)
