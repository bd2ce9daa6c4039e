"""Who met whom, as the solvers see it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reva.arrays import Floats, Ints

Sparse = Any  # A scipy.sparse array: scipy ships no types, and is imported only where it is needed.

_FACTOR_WORK = 1e10  # Multiplications that a sparse factorisation may take: a few seconds.
_FEW_CYCLES = 1500


@dataclass(frozen=True)
class Graph:
    """One edge a pair, with `first` < `second`, sorted by both. `group` numbers each node's component from 0."""

    first: Ints
    second: Ints
    group: Ints

    @property
    def size(self) -> int:
        return len(self.group)

    def gaps(self, values: Floats) -> Floats:
        """Each edge's first value less its second."""
        at_first, at_second = self.ends(values)
        return at_first - at_second

    def ends(self, values: Floats) -> tuple[Floats, Floats]:
        """Each edge's first value, and its second."""
        return np.repeat(values, np.diff(self._row_starts)), values.take(self._second)

    def sums(self, at_first: Floats, at_second: Floats) -> Floats:
        """Each node's total of what its edges bring to their two ends."""
        totals = np.bincount(self._second, at_second, self.size).astype(float, copy=False)
        leading = np.flatnonzero(np.diff(self._row_starts))
        totals[leading] += np.add.reduceat(at_first, self._row_starts[leading])
        return totals

    def net(self, flow: Floats) -> Floats:
        """Each node's total of what first gains and second loses. What cancels is exactly 0, so that ties are exact."""
        total = self.sums(flow, -flow)
        gross = np.abs(flow)
        return np.where(np.abs(total) > 1e-14 * self.sums(gross, gross), total, 0.0)

    def upper(self, values: Floats) -> Sparse:
        """The matrix with `values` at (first, second). The edges' order makes this free."""
        from scipy.sparse import csr_array

        return csr_array((values, self.second, self._row_starts), shape=(self.size, self.size))

    def matrix(self, values: Floats) -> Sparse:
        """The matrix with `values[0]` at (first, second) and `values[1]` at (second, first), zeros left out."""
        return self.upper(values[0]) + self.upper(values[1]).T

    @cached_property
    def _second(self) -> Ints:
        """In numpy's own index type, which spares it a conversion at every use."""
        return self.second.astype(np.intp)

    @cached_property
    def _row_starts(self) -> Ints:
        nodes = np.arange(self.size + 1, dtype=self.first.dtype)
        return np.searchsorted(self.first, nodes).astype(self.second.dtype)


def distinct(keys: Ints, span: int) -> tuple[Ints, Ints]:
    """The different keys, sorted, and each key's position among them. Keys run from 0 to below `span`."""
    if span > 32 * len(keys):
        return np.unique(keys, return_inverse=True)
    seen = np.zeros(span, dtype=bool)
    seen[keys] = True
    met, position = np.flatnonzero(seen), np.empty(span, dtype=np.intp)
    position[met] = np.arange(len(met))
    return met, position[keys]


def distinct_pairs(a: Ints, b: Ints, size: int) -> tuple[Ints, Ints, Ints]:
    """The `first` and `second` of a Graph that links each a to its b, and the edge that does so."""
    met, edge = distinct(np.minimum(a, b).astype(np.int64) * size + np.maximum(a, b), size**2)
    first, second = np.divmod(met, size)
    return first.astype(np.int32), second.astype(np.int32), edge


def factors_cheaply(matrix: Sparse) -> bool:
    """Whether elimination stays sparse. It does on ladders, rings and trees, which is where iteration crawls."""
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    size = matrix.shape[0]
    links = (abs(matrix) + abs(matrix.T)).tocsr()
    if links.nnz / 2 - size <= _FEW_CYCLES:
        return True
    place = np.argsort(reverse_cuthill_mckee(links, symmetric_mode=True))
    rows, columns = links.nonzero()
    reach = np.zeros(size)
    np.maximum.at(reach, rows, (place[rows] - place[columns]).astype(float))
    return bool(reach @ reach <= _FACTOR_WORK)


def factor(diagonal: Floats, matrix: Sparse) -> Any:
    """Factor diag(`diagonal`) - `matrix`, an M-matrix, which needs no pivoting. The result has `solve`."""
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import splu

    return splu((diags_array(diagonal) - matrix).tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)
