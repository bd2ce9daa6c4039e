"""The ways to split a graph that cut few of its edges: its normalised Laplacian's lowest eigenvectors (Chung 1997)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from reva.arrays import Floats
from reva.numerics.graph import Graph
from reva.numerics.laplacian import Laplacian

_WIDTHS = 1, 6, 32  # How many modes of a large graph are sought at once. The first only looks whether there are any.


class WeakModes(NamedTuple):
    """`vectors` has a row a node, and leaves out the constant. Unless `complete`, they are a sample of many.

    `links` is the weight of edges a node that each mode cuts. One round of random pairs adds about 1 to it.
    """

    vectors: Floats
    links: Floats
    degrees: Floats
    complete: bool = True


def weak_modes(graph: Graph, weights: Floats) -> WeakModes:
    """The modes under half as well linked as the weakest of a random graph of this degree (Friedman 2008)."""
    degrees = graph.sums(weights, weights)
    typical = max(float(np.median(degrees)), 2)
    below = (1 - 2 * np.sqrt(typical - 1) / typical) / 2

    def found(vectors: Floats, complete: bool = True) -> WeakModes:
        return WeakModes(
            vectors, np.array([weights @ graph.gaps(v) ** 2 / (v @ v) for v in vectors.T]), degrees, complete
        )

    none = found(np.zeros((graph.size, 0)))
    if below == 0 or graph.size < 4:
        return none
    shift, safe = below / 20, np.where(degrees > 0, degrees, np.inf)
    system = Laplacian(graph, weights, shift * degrees + (degrees == 0))
    if system.is_dense:
        root = np.sqrt(safe)[:, None]
        # Walks on the graph, less the constant. A node that has no edge is no mode.
        walks = (system.neighbours_matrix() - np.outer(degrees, degrees) / degrees.sum()) / root / root.T
        if np.linalg.eigvalsh(walks)[-1] <= 1 - below:
            return none
        values, vectors = np.linalg.eigh(walks)
        return found(vectors[:, values > 1 - below] / root)
    for width in _WIDTHS:
        vectors = _lowest(system, degrees, width, below + shift)
        if vectors.shape[1] < width:
            return found(vectors)
    return found(vectors, complete=False)


def _lowest(system: Laplacian, degrees: Floats, width: int, below: float) -> Floats:
    """Inverse subspace iteration. It stops early when all of its vectors are weak, or none."""
    mass = degrees[:, None]
    vectors = np.random.default_rng(0).standard_normal((len(degrees), width))
    values, weak = np.zeros(width), np.zeros(width, dtype=bool)
    for sweep in range(40):
        vectors -= degrees @ vectors / degrees.sum()
        guess = vectors / values if sweep else np.zeros_like(vectors)
        vectors = guess + system.solve(mass * vectors - system.times(guess), 1e-3)
        vectors -= degrees @ vectors / degrees.sum()
        vectors = vectors @ np.linalg.inv(np.linalg.cholesky(vectors.T @ (mass * vectors))).T
        images = system.times(vectors)
        values, turn = np.linalg.eigh(vectors.T @ images)
        vectors, weak = vectors @ turn, values < below
        error = (images @ turn - mass * vectors * values)[:, weak]
        if sweep >= 2 and (weak.all() or np.abs(error).max(initial=0) <= 1e-7 * np.abs(mass * vectors).max()):
            break
    return np.asarray(vectors[:, weak])
