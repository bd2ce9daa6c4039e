"""Scale a non-negative matrix so that every row and column sums to 1 (Sinkhorn and Knopp, 1967)."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats
from reva.numerics.graph import Graph, Sparse
from reva.numerics.iteration import Solution, settle
from reva.numerics.laplacian import Laplacian

_QUICK_STEPS = 150


def has_total_support(matrix: Sparse) -> bool:
    """Whether every entry lies on a diagonal of positive entries. Without that there is no such scaling."""
    from scipy.sparse.csgraph import connected_components, maximum_bipartite_matching

    row_of_column = maximum_bipartite_matching(matrix, perm_type="row")
    if (row_of_column < 0).any():
        return False
    matched = matrix[row_of_column]
    count, block = connected_components(matched, connection="strong")
    return bool(count == 1 or np.array_equal(np.repeat(block, np.diff(matched.indptr)), block[matched.indices]))


class Balance:
    """Finds `rows` and `columns` such that (matrix + epsilon)_ij / (rows_i columns_j) is doubly stochastic."""

    def __init__(self, matrix: Sparse, epsilon: float) -> None:
        self._matrix, self._transposed, self._epsilon = matrix, matrix.T, epsilon
        settled = settle(self._sinkhorn, np.zeros(matrix.shape[0]), _QUICK_STEPS, unit=1)
        logs, self.converged = settled if settled.converged else self._newton(settled.values)
        self.rows = np.exp(logs)
        self.columns = self._across(self._transposed, self.rows)

    def _across(self, matrix: Sparse, divisors: Floats) -> Floats:
        inverse = 1 / divisors
        return np.asarray(matrix @ inverse + self._epsilon * inverse.sum())

    def _sinkhorn(self, logs: Floats) -> Floats:
        return np.log(self._across(self._matrix, self._across(self._transposed, np.exp(logs))))

    def _newton(self, start: Floats) -> Solution:
        """The scaling minimises a convex function whose Hessian is a Laplacian, with rows and columns as its nodes."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        size, entries = len(start), self._matrix.sorted_indices().tocoo()
        ends = entries.row, entries.col + size
        graph = Graph(*ends, connected_components(coo_array((entries.data, ends), shape=(2 * size,) * 2))[1])
        zeros = np.zeros(size)

        def loss(logs: Floats) -> float:
            return float(logs.sum() + np.log(self._across(self._transposed, np.exp(logs))).sum())

        def step(logs: Floats) -> Floats:
            by_row = np.exp(-logs)
            by_column = 1 / self._across(self._transposed, 1 / by_row)
            flows = entries.data * by_row[entries.row] * by_column[entries.col]
            of_rows = np.append(self._epsilon * by_row * by_column.sum(), zeros)
            of_columns = np.append(zeros, self._epsilon * by_column * by_row.sum())
            system = Laplacian(graph, flows, of_rows + of_columns)
            move = system.solve(np.append(by_row * self._across(self._matrix, 1 / by_column) - 1, zeros), 1e-6)
            if self._epsilon:  # Its term links every row with every column, but has rank one.
                echo = system.solve(of_rows, 1e-8)
                move -= echo * (of_rows @ move) / (of_rows @ echo)
            move = move[:size] * min(1, 30 / np.abs(move).max(initial=1))
            before = loss(logs)
            while np.abs(move).max() > 1e-3 and loss(logs + move) > before:
                move /= 2
            return self._sinkhorn(logs + move)

        return settle(step, start, 300, 1e-8, unit=1)
