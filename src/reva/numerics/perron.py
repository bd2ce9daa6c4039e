"""Dominant eigenvectors of non-negative matrices: power iteration, then elimination where that crawls."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from reva.arrays import Floats, Ints
from reva.numerics.graph import Sparse, factor, factors_cheaply
from reva.numerics.grouping import group_means
from reva.numerics.iteration import Solution, settle

_QUICK_STEPS = 400
_PATIENT_STEPS = 20_000


def walk(
    follow: Callable[[Floats], Floats], size: int, damping: float, limit: int = _PATIENT_STEPS, stay: float = 0.0
) -> Solution:
    """The long-run shares of a random walk. `follow` moves shares along the votes; what it drops is spread evenly.

    A walker who may `stay` put reaches the same shares, and does so on a periodic chain too.
    """

    def step(shares: Floats) -> Floats:
        moved = damping * follow(shares)
        return np.asarray(stay * shares + (1 - stay) * (moved + max(1 - moved.sum(), 0) / size))

    return settle(step, np.full(size, 1 / size), limit)


def stationary(votes: Sparse, damping: float) -> Solution:
    """`walk` on a matrix whose rows sum to at most 1."""
    size, received = votes.shape[0], votes.T
    quick = walk(received.dot, size, damping, _QUICK_STEPS)
    if quick.converged:
        return quick
    if not factors_cheaply(votes):
        return walk(received.dot, size, damping, stay=0.2)
    # Undamped, the system is singular. This is then inverse iteration, whose second round removes the nudge's bias.
    factors = factor(np.full(size, 1 + 1e-11 * (damping == 1)), damping * received)
    shares = factors.solve(np.ones(size))
    if damping == 1 and shares.sum() > 1e8 * size:
        shares = factors.solve(shares)
    return Solution(shares / shares.sum(), True)


def power(times: Callable[[Floats], Floats], group: Ints, limit: int = _PATIENT_STEPS) -> Solution:
    """Each group's Perron vector, with mean 1. Keeping a little of the last vector stops oscillation."""
    return settle(
        lambda vector: _mean_one(_mean_one(times(vector), group) + vector / 4, group), np.ones(len(group)), limit
    )


def perron(matrix: Sparse, group: Ints) -> Solution:
    """`power` on a matrix that has no entry between groups."""
    quick = power(matrix.dot, group, _QUICK_STEPS)
    if quick.converged:
        return quick
    if not factors_cheaply(matrix):
        return power(matrix.dot, group)
    return _noda(matrix, group, quick.values)


def _noda(matrix: Sparse, group: Ints, start: Floats) -> Solution:
    """Inverse iteration, shifted by the Collatz-Wielandt bound on the root so that entries stay positive (Noda, 1971).

    Down a ladder the entries shrink past the smallest float, so they are kept as logs and rescale the matrix.
    """
    logs, scaled = np.log(np.maximum(start, 1e-100)), matrix.tocoo(copy=True)
    entries, ones = scaled.data, np.ones(len(group))

    def step(_: Floats) -> Floats:
        scaled.data = entries * np.exp(logs[scaled.col] - logs[scaled.row])
        bound = np.maximum(_group_maxima(scaled @ ones, group), 1e-100)
        logs[:] += np.log(factor(bound * (1 + 1e-13), scaled).solve(ones))
        logs[:] -= _group_maxima(logs, group)
        return _mean_one(np.exp(logs), group)

    return settle(step, start, 1000 + len(group), 1e-10)


def authorities(links: Sparse, group: Ints) -> Solution:
    """Each group's leading left singular vector, with mean 1, or 0 where it has no links."""
    from scipy.sparse import block_array
    from scipy.sparse.csgraph import connected_components

    size, back = len(group), links.T
    quick = settle(lambda vector: _mean_one(links @ (back @ vector), group), np.ones(size), _QUICK_STEPS)
    if quick.converged:
        return quick
    # Solve each connected block of authorities and hubs alone. In the limit only a group's strongest blocks are left.
    both = block_array([[None, links], [back, None]], format="csr")
    block = connected_components(both, directed=False)[1]
    vector, converged = perron(both, block)
    root = group_means(both @ vector, block)[:size]
    vector, block = vector[:size] * (root > _group_maxima(root, group) * (1 - 1e-9)), block[:size]
    of_start = np.bincount(block, vector)[block] / np.maximum(np.bincount(block, vector**2)[block], 1e-300)
    return Solution(_mean_one(vector * of_start, group), converged)


def _mean_one(vector: Floats, group: Ints) -> Floats:
    means = group_means(vector, group)
    return np.asarray(np.divide(vector, means, out=np.zeros(len(vector)), where=means > 0))


def _group_maxima(values: Floats, group: Ints) -> Floats:
    maxima = np.full(len(group), -np.inf)
    np.maximum.at(maxima, group, values)
    return maxima[group]
