"""Least squares on differences: systems in a graph's weighted Laplacian plus a ridge."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from reva.arrays import Floats, Ints
from reva.numerics.conjugate_gradients import conjugate_gradients
from reva.numerics.graph import Graph, Sparse, factor, factors_cheaply, group_means
from reva.numerics.iteration import Solution, settle

DENSE_SOLVE = 600  # Up to this many nodes a dense solve beats iteration.
DENSE_INVERSE = 2000  # Up to this many, variances are exact.
_QUICK_STEPS = 150  # Conjugate-gradient steps before elimination is considered.
_NUDGE = 1e-14  # Keeps elimination stable where weights span more digits than a float holds.


class Laplacian:
    """L + diag(`ridge`). With no ridge, solutions average 0 in each group. `converged` covers every solve so far."""

    def __init__(self, graph: Graph, weights: Floats, ridge: float | Floats = 0.0) -> None:
        self.graph, self.weights, self.ridge = graph, weights, ridge
        self.converged = True
        self._singular = not np.any(ridge)
        self._diagonal = graph.sums(weights, weights) + ridge
        self._factors: Any = None
        if self._singular:
            self._tie_down()

    def _tie_down(self) -> None:
        """Anchor the busiest node of each group at 0, which changes no difference."""
        by_group = np.lexsort((-self._diagonal, self.graph.group))
        anchors = by_group[np.diff(self.graph.group[by_group], prepend=-1) > 0]
        self._diagonal[anchors] *= 2
        self._diagonal[self._diagonal == 0] = 1

    def solve(self, target: Floats, tolerance: float = 1e-13) -> Floats:
        solution = self._solve(target[:, None], tolerance)[:, 0]
        return solution - group_means(solution, self.graph.group) if self._singular else solution

    def variances(self) -> Floats:
        """Taking the matrix as a precision: the variance of each node less the mean (with no ridge, of its group)."""
        group = self.graph.group if self._singular else np.zeros_like(self.graph.group)
        if self.graph.size > DENSE_INVERSE:
            return self._sampled_variances(group)
        inverse = self._inverse
        with_mean = (inverse * (group[:, None] == group)).sum(axis=1) / np.bincount(group)[group]
        return np.asarray(np.maximum(inverse.diagonal() - 2 * with_mean + group_means(with_mean, group), 0))

    def covariance(self) -> Floats:
        """The dense matrix that has `variances` on its diagonal."""
        group = self.graph.group if self._singular else np.zeros_like(self.graph.group)
        centring = np.eye(self.graph.size) - (group[:, None] == group) / np.bincount(group)[group]
        return np.asarray(centring @ self._inverse @ centring)

    @cached_property
    def freedom(self) -> float:
        """The effective number of parameters: the trace of L (L + ridge)^-1. The ridge must be one positive number."""
        if self.graph.size <= DENSE_SOLVE:
            return float(self.graph.size - 1 - self.ridge * self.variances().sum())
        return float(self.graph.size - (self.ridge / self._propagated_precisions()).sum())

    def leverages(self) -> Floats:
        """Roughly, the share of what is known of each edge's gap that the edge itself tells. It needs a ridge."""
        first, second = (np.maximum(end - self.weights, self.ridge) for end in self.graph.ends(self._diagonal))
        return np.asarray(self.weights / (self.weights + first * second / (first + second)))

    def _propagated_precisions(self) -> Floats:
        """Belief propagation: exact on ladders and trees, and close on the rest, at the cost of a few passes."""
        graph, weights = self.graph, self.weights
        to_first = to_second = weights

        def step(precision: Floats) -> Floats:
            nonlocal to_first, to_second
            at_first, at_second = graph.ends(precision)
            from_first = np.maximum(at_first - to_first, self.ridge)
            from_second = np.maximum(at_second - to_second, self.ridge)
            to_first = weights * from_second / (weights + from_second)
            to_second = weights * from_first / (weights + from_first)
            return graph.sums(to_first, to_second) + self.ridge

        return settle(step, self._diagonal, 50, 1e-2).values

    def _sampled_variances(self, group: Ints) -> Floats:
        """A node's variance given its neighbours is known exactly; only what they add is estimated, from draws."""
        graph, random = self.graph, np.random.default_rng(0)
        rounds = int(np.clip(2e6 // (len(self.weights) + 10 * graph.size), 1, 16))
        root = np.sqrt(self.weights)

        def shock() -> Floats:
            flow = np.copysign(root, random.integers(-1, 1, len(root), dtype=np.int8))
            return np.asarray(graph.sums(flow, -flow) + np.sqrt(self.ridge) * random.standard_normal(graph.size))

        added, own = np.zeros(graph.size), graph.sums(self.weights, self.weights) + self.ridge
        own[own == 0] = np.inf
        for _ in range(rounds):
            draws = self._solve(np.column_stack([shock() for _ in range(16)]), 1e-3)
            draws -= np.column_stack([group_means(draw, group) for draw in draws.T])
            added += ((self._neighbours(draws) / own[:, None]) ** 2).mean(axis=1) / rounds
        return np.asarray(1 / own + added)

    def _solve(self, targets: Floats, tolerance: float) -> Floats:
        if self.graph.size <= DENSE_SOLVE:
            return np.linalg.solve(self._dense, targets)
        if self._factors is None:
            solution, done = self._iterate(targets, tolerance, _QUICK_STEPS)
            if done:
                return solution
            links = self._upper + self._upper.T
            if not factors_cheaply(links):
                rest = targets - self._times(solution)
                correction, done = self._iterate(rest, max(tolerance, 1e-11), 3 * self.graph.size)
                self.converged &= done
                return solution + correction
            self._factors = factor(self._diagonal * (1 + _NUDGE), links)
        solution = self._factors.solve(targets)
        return np.asarray(solution + self._factors.solve(targets - self._times(solution)))

    def _iterate(self, targets: Floats, tolerance: float, limit: int) -> Solution:
        diagonal = self._diagonal[:, None]
        return conjugate_gradients(
            self._times, targets, lambda rest: rest / diagonal, limit=limit, relative=tolerance, columns=True
        )

    def _times(self, vectors: Floats) -> Floats:
        return self._diagonal[:, None] * vectors - self._neighbours(vectors)

    def _neighbours(self, vectors: Floats) -> Floats:
        return np.asarray(self._upper @ vectors + self._upper.T @ vectors)

    @cached_property
    def _upper(self) -> Sparse:
        return self.graph.upper(self.weights)

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.inv(self._dense)

    @cached_property
    def _dense(self) -> Floats:
        matrix = np.diag(self._diagonal * (1 + _NUDGE))
        matrix[self.graph.first, self.graph.second] = matrix[self.graph.second, self.graph.first] = -self.weights
        return matrix
