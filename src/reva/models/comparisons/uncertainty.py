"""From a Laplacian precision to a Posterior: exact for few items, and low-rank plus independent for many."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from reva.arrays import Floats, Ints
from reva.models.posterior import Posterior
from reva.numerics import laplacian
from reva.numerics.grouping import group_means
from reva.numerics.laplacian import Laplacian
from reva.numerics.weak_modes import WeakModes

_BLOCK = 16  # Right sides solved at once.
_MOST_BLOCKS = 16
_DRAWN_WORK = 2e6  # Edges times blocks, past which no more is drawn.
_VARIANCE_ERROR = 0.03  # Drawing stops at this relative error in a typical variance.
_SLIGHT_SHARE = 0.05  # Joint errors that are less than this share of the variance are counted as independent.


def joint_posterior(
    mean: Floats,
    system: Laplacian,
    modes: Callable[[], WeakModes],
    *,
    noise: float,
    scale: float = 1.0,
    factors: Floats | None = None,
    variance: Floats | float = 0.0,
) -> Posterior:
    """The belief about the first len(`mean`) nodes of `system`, less their average. Any others are integrated out.

    Its covariance is `scale`² (the system's inverse + `factors` @ `factors`.T) + diag(`variance`).
    """
    size = len(mean)
    group = system.graph.group[:size] if system.singular else np.zeros(size, dtype=np.intp)
    factors = np.zeros((size, 0)) if factors is None else _centred(factors[:size], group)
    if size <= laplacian.DENSE_SOLVE:
        covariance = scale**2 * (_covariance(system, group) + factors @ factors.T) + variance * np.eye(size)
        return Posterior.from_covariance(mean, covariance, noise=noise)
    own, weak = _low_rank(system, group, modes(), _canonical_places(system, mean))
    own, factors = scale**2 * own + variance, scale * np.column_stack([weak, factors])
    total = own + (factors**2).sum(axis=1)
    if np.mean(total - own) <= _SLIGHT_SHARE * np.mean(total):
        return Posterior.independent(mean, np.sqrt(total), noise=noise)
    return Posterior(mean, np.sqrt(total), own, factors, noise)


def _centred(columns: Floats, group: Ints) -> Floats:
    if not group.any():
        return np.asarray(columns - columns.mean(axis=0))
    return np.array([column - group_means(column, group) for column in columns.T]).T.reshape(columns.shape)


def _padded(columns: Floats, nodes: int) -> Floats:
    return np.pad(columns, [(0, nodes - len(columns)), (0, 0)])


def _covariance(system: Laplacian, group: Ints) -> Floats:
    size = len(group)
    if system.graph.size <= laplacian.DENSE_SOLVE:
        return _centred(_centred(system.inverse[:size, :size], group).T, group)
    blocks = np.array_split(_centred(np.eye(size), group), -(-size // _BLOCK), axis=1)
    columns = _centred(np.hstack([system.solve(_padded(b, system.graph.size), 1e-4)[:size] for b in blocks]), group)
    return _nearest_covariance(columns)


def _nearest_covariance(matrix: Floats) -> Floats:
    """Iteration leaves small errors, which must not make any variance negative."""
    values, vectors = np.linalg.eigh((matrix + matrix.T) / 2)
    return np.asarray((vectors * values.clip(0)) @ vectors.T)


def _canonical_places(system: Laplacian, mean: Floats) -> Ints:
    """A numbering of the nodes that owes nothing to their names: by their ratings, and their neighbours'."""
    key = _padded(mean[:, None], system.graph.size)
    for _ in range(2):
        key = key + system.neighbours(key) / system.diagonal[:, None]
    return np.argsort(np.argsort(key[:, 0]))


def _low_rank(system: Laplacian, group: Ints, modes: WeakModes, place: Ints) -> tuple[Floats, Floats]:
    """Each item's own variance, and factors for the errors along the weak modes (Nyström's approximation).

    A node's variance given its neighbours is known exactly; only what they add beyond the factors is drawn.
    """
    graph, size, random = system.graph, len(group), np.random.default_rng(0)
    probes = factors = _padded(_centred((modes.vectors * modes.degrees[:, None])[:size], group), graph.size)
    if probes.size:
        pulls = system.solve(probes, 1e-6)
        values, turn = np.linalg.eigh(probes.T @ pulls)
        whiten = turn[:, values > 1e-9 * values[-1]] / np.sqrt(values[values > 1e-9 * values[-1]])
        probes, factors = probes @ whiten, pulls @ whiten
    root: Floats = np.copysign(np.sqrt(system.weights), graph.gaps(place.astype(float)))

    def shocks() -> Floats:
        """Each edge's signs are bits of the product of its two ends' random numbers, so that no order plays a part."""
        numbers = (random.integers(2**64, size=graph.size, dtype=np.uint64) | np.uint64(1))[place]
        bits = (numbers[graph.first] * numbers[graph.second] >> np.uint64(64 - _BLOCK)).astype(np.uint16)
        flows = (np.multiply(root, 1 - 2 * (bits >> bit & 1).astype(np.int8)) for bit in range(_BLOCK))
        own = np.sqrt(system.ridge) * random.standard_normal((_BLOCK, graph.size))[:, place]
        return np.asarray(np.column_stack([graph.sums(flow, -flow) for flow in flows]) + own.T)

    precision = (graph.sums(system.weights, system.weights) + system.ridge)[:size]
    precision[precision == 0] = np.inf
    squares, added = np.zeros(size), np.zeros(size)
    for blocks in range(1, 1 + int(np.clip(_DRAWN_WORK // (len(root) + 10 * graph.size), 1, _MOST_BLOCKS))):
        draws = system.solve(shocks(), 1e-3)
        draws -= factors @ (probes.T @ draws)
        if not system.singular:
            draws -= draws[:size].mean(axis=0)
        squares += ((system.neighbours(draws)[:size] / precision[:, None]) ** 2).mean(axis=1)
        added = squares / blocks
        drawn_share = added.mean() / (added + 1 / precision).mean()
        if drawn_share * np.sqrt(2 / (blocks * _BLOCK)) <= _VARIANCE_ERROR:
            break
    return 1 / precision + added, _centred(factors[:size], group)
