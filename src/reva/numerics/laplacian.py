"""Least squares on differences: systems in a graph's weighted Laplacian plus a ridge."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from reva.arrays import Floats
from reva.numerics.conjugate_gradients import conjugate_gradients
from reva.numerics.graph import Graph, Sparse, factor, factors_cheaply
from reva.numerics.grouping import group_means
from reva.numerics.iteration import Solution, settle

DENSE_SOLVE = 600  # Up to this many nodes a dense solve beats iteration.
_QUICK_STEPS = 150  # Conjugate-gradient steps before elimination is considered.
_NUDGE = 1e-14  # Keeps elimination stable where weights span more digits than a float holds.


class Laplacian:
    """L + diag(`ridge`). With no ridge, solutions average 0 in each group. `converged` covers every solve so far."""

    def __init__(self, graph: Graph, weights: Floats, ridge: float | Floats = 0.0, *, iterate: bool = False) -> None:
        self.graph, self.weights, self.ridge = graph, weights, ridge
        self.converged, self.is_dense = True, graph.size <= DENSE_SOLVE and not iterate
        self.singular = not np.any(ridge)
        self.diagonal = graph.sums(weights, weights) + ridge
        self._factors: Any = None
        if self.singular:
            self._tie_down()

    def _tie_down(self) -> None:
        """Anchor the busiest node of each group at 0, which changes no difference."""
        by_group = np.lexsort((-self.diagonal, self.graph.group))
        anchors = by_group[np.diff(self.graph.group[by_group], prepend=-1) > 0]
        self.diagonal[anchors] *= 2
        self.diagonal[self.diagonal == 0] = 1

    def solve(self, target: Floats, tolerance: float = 1e-13) -> Floats:
        """For one right side, or for each column of a matrix."""
        solution = self._solve(target.reshape(len(target), -1), tolerance)
        if self.singular:
            solution = solution - np.column_stack([group_means(column, self.graph.group) for column in solution.T])
        return solution.reshape(target.shape)

    def variances(self) -> Floats:
        """The diagonal of the inverse: exact where that is dense, else by belief propagation. It needs a ridge."""
        return self.inverse.diagonal() if self.is_dense else 1 / self._beliefs[0]

    def leverages(self) -> Floats:
        """The share of what is known of each edge's gap that the edge itself tells, as exact as `variances`."""
        if self.is_dense:
            between = self.inverse[self.graph.first, self.graph.second]
            return np.asarray(self.weights * (np.add(*self.graph.ends(self.variances())) - 2 * between))
        _, first, second = self._beliefs
        return np.asarray(self.weights / (self.weights + first * second / (first + second)))

    @cached_property
    def _beliefs(self) -> tuple[Floats, Floats, Floats]:
        """Each node's precision, and that of each edge's two ends without the edge.

        Belief propagation (Weiss and Freeman 2001) is exact on ladders and trees and close on the rest. It takes a few
        passes, and no random numbers.
        """
        graph, weights = self.graph, self.weights
        to_first = to_second = from_first = from_second = weights
        least = max(float(np.min(self.ridge)), 1e-12)

        def step(precision: Floats) -> Floats:
            nonlocal to_first, to_second, from_first, from_second
            at_first, at_second = graph.ends(precision)
            from_first, from_second = np.maximum(at_first - to_first, least), np.maximum(at_second - to_second, least)
            to_first = weights * from_second / (weights + from_second)
            to_second = weights * from_first / (weights + from_first)
            return graph.sums(to_first, to_second) + self.ridge

        return settle(step, self.diagonal, 50, 1e-2).values, from_first, from_second

    def _solve(self, targets: Floats, tolerance: float) -> Floats:
        if self.is_dense:
            return np.linalg.solve(self._dense, targets)
        if self._factors is None:
            solution, done = self._iterate(targets, tolerance, _QUICK_STEPS)
            if done:
                return solution
            links = self._upper + self._upper.T
            if not factors_cheaply(links):
                rest = targets - self.times(solution)
                correction, done = self._iterate(rest, max(tolerance, 1e-11), 3 * self.graph.size)
                self.converged &= done
                return solution + correction
            self._factors = factor(self.diagonal * (1 + _NUDGE), links)
        solution = self._factors.solve(targets)
        return np.asarray(solution + self._factors.solve(targets - self.times(solution)))

    def _iterate(self, targets: Floats, tolerance: float, limit: int) -> Solution:
        diagonal = self.diagonal[:, None]
        return conjugate_gradients(
            self.times, targets, lambda rest: rest / diagonal, limit=limit, relative=tolerance, columns=True
        )

    def times(self, vectors: Floats) -> Floats:
        return self.diagonal[:, None] * vectors - self.neighbours(vectors)

    def neighbours(self, vectors: Floats) -> Floats:
        return np.asarray(self._upper @ vectors + self._upper.T @ vectors)

    def neighbours_matrix(self) -> Floats:
        """The weights, as a dense matrix."""
        matrix = np.zeros((self.graph.size, self.graph.size))
        matrix[self.graph.first, self.graph.second] = matrix[self.graph.second, self.graph.first] = self.weights
        return matrix

    @cached_property
    def _upper(self) -> Sparse:
        return self.graph.upper(self.weights)

    @cached_property
    def inverse(self) -> Floats:
        return np.linalg.inv(self._dense)

    @cached_property
    def _dense(self) -> Floats:
        return np.asarray(np.diag(self.diagonal * (1 + _NUDGE)) - self.neighbours_matrix())
