"""Plackett's (1975) and Luce's (1959) model of orders: each place goes to one of the items left, by e^strength.

Tied items take their places in an order that is not known, by Efron's (1977) approximation. Those tied for last place
only lost to the rest, which is exact for a list of the best few. Each step takes time linear in the lists' length.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.groups import components
from reva.models.comparisons.shrinkage import ROUGH, learn_ridge, ridge_variance
from reva.models.comparisons.uncertainty import joint_posterior
from reva.models.posterior import Posterior
from reva.numerics import laplacian
from reva.numerics.conjugate_gradients import conjugate_gradients
from reva.numerics.graph import Graph, distinct_pairs
from reva.numerics.grouping import group_means
from reva.numerics.iteration import minimise
from reva.numerics.laplacian import Laplacian
from reva.numerics.weak_modes import weak_modes

_SHORT = 1e-3  # The step of a finite difference.


def fit_orders(
    size: int,
    item: Ints,
    order: Ints,
    rank: Floats | Ints,
    ridge: float | None = None,
    *,
    weight: Floats | None = None,
) -> OrderFit:
    """One entry an `item` in an `order`, sorted by order and then by `rank`, best first. `weight` has one an order.

    `ridge` is the precision of the strengths' normal prior, which None learns.
    """
    return OrderFit(_Places(size, item, order, rank, weight), ridge)


class _Places:
    """Each entry is an item, and also a place to be filled. Orders of one length lie together, as a matrix."""

    def __init__(self, size: int, item: Ints, order: Ints, rank: Floats | Ints, weight: Floats | None) -> None:
        length = np.bincount(order)[order]
        kept = np.flatnonzero((length > 1) & (True if weight is None else weight[order] > 0))
        kept = kept[np.argsort(length[kept], kind="stable")]
        self.size, self.item, self.length, order, rank = size, item[kept], length[kept], order[kept], rank[kept]
        lengths, starts = np.unique(self.length, return_index=True)
        self._blocks = list(zip(starts, [*starts[1:], len(kept)], lengths, strict=False))
        opens = np.diff(order, prepend=-1) != 0
        self.order = np.cumsum(opens) - 1
        begins = opens | (rank != np.roll(rank, 1))
        tied = np.diff(np.flatnonzero(begins), append=len(kept))
        self.first, tied = np.repeat(np.flatnonzero(begins), tied), np.repeat(tied, tied)
        self._last = self.first + tied - 1
        self.weight = ~np.append(opens[1:], True)[self._last] * (1.0 if weight is None else weight[order])
        # The part of each tied item that is still there when this place is filled.
        self.part = 1 - (np.arange(len(kept)) - self.first) / tied
        self._has_ties = bool(((tied > 1) & (self.weight > 0)).any())

    def matrices(self, *columns: Floats | Ints) -> Iterator[list[Any]]:
        for start, end, length in self._blocks:
            yield [column[start:end].reshape(-1, length) for column in columns]

    def _running(self, values: Floats, step: int) -> Floats:
        sums = np.empty(len(values))
        for block, into in self.matrices(values, sums):
            np.cumsum(block[:, ::step], axis=1, out=into[:, ::step])
        return sums

    def left(self, values: Floats) -> Floats:
        """For each place, the sum over the items that are still there."""
        sums = self._running(values, -1)
        if not self._has_ties:
            return sums
        return np.asarray(self.part * sums[self.first] + (1 - self.part) * sums.take(self._last + 1, mode="clip"))

    def faced(self, values: Floats, power: int = 1) -> Floats:
        """The transpose of `left`: for each item, the sum over the places that it competed for."""
        if self._has_ties:
            own, count = values * self.part**power, len(values)
            past_the_tie = np.bincount(self._last + 1, values - own, count + 1)[:count]
            values = np.asarray(np.bincount(self.first, own, count) + past_the_tie, dtype=float)
        return self._running(values, 1)

    def by_item(self, values: Floats) -> Floats:
        return np.bincount(self.item, values, self.size).astype(float, copy=False)


class _Curvature:
    """The log-likelihood's derivatives at some strengths."""

    def __init__(self, places: _Places, strengths: Floats) -> None:
        self.places, own = places, strengths[places.item]
        # Each order has a scale of its own, so that a long ladder of them neither overflows nor vanishes.
        self.own = (own - group_means(own, places.order)).clip(-100, 100)
        self.worth = np.exp(self.own)
        self.total = places.left(self.worth)
        self._squared = places.weight / self.total**2
        self._expected = self.worth * places.faced(places.weight / self.total)

    def loss(self) -> float:
        return float(self.places.weight @ (np.log(self.total) - self.own))

    def slope(self) -> Floats:
        return self.places.by_item(self.places.weight - self._expected)

    def information(self) -> Floats:
        """What each entry tells of its item, if the others are known."""
        return np.asarray(self._expected - self.worth**2 * self.places.faced(self._squared, 2)).clip(0)

    def times(self, vector: Floats) -> Floats:
        places, own = self.places, vector[self.places.item]
        shared = self.worth * places.faced(self._squared * places.left(self.worth * own))
        return places.by_item(self._expected * own - shared)

    def between_items(self) -> tuple[Ints, Ints, Floats]:
        """The curvature as weights between the items, exactly. It takes time in the square of an order's length."""
        places, size = self.places, self.places.size
        with_later, with_tied = (self.worth * places.faced(self._squared, power) for power in (1, 2))
        weights = np.zeros(size * size)
        for block in places.matrices(places.item.astype(np.intp), places.first, self.worth, with_later, with_tied):
            item, first, worth, later, tied = block
            for gap in range(1, item.shape[1]):
                ahead = np.where(first[:, :-gap] == first[:, gap:], tied[:, :-gap], later[:, :-gap])
                np.add.at(weights, (item[:, :-gap] * size + item[:, gap:]).ravel(), (ahead * worth[:, gap:]).ravel())
        matrix = weights.reshape(size, size)
        matrix = np.triu(matrix + matrix.T, 1)
        first_items, second_items = np.nonzero(matrix)
        return first_items, second_items, matrix[first_items, second_items]

    def through_orders(self) -> tuple[Ints, Ints, Floats]:
        """The curvature as weights between items and a node for each order. Exact for pairs and for equal strengths."""
        places = self.places
        first, second, edge = distinct_pairs(places.item, places.size + places.order, places.size + len(places.order))
        return first, second, np.bincount(edge, self.information() * places.length / (places.length - 1)).clip(1e-12)


class OrderFit:
    """The posterior mode. `strengths` are log-odds, as in the Bradley-Terry model that orders of two make of it."""

    def __init__(self, places: _Places, ridge: float | None) -> None:
        self._places = places
        self._ridge_variance: Floats = np.zeros(places.size)
        self.strengths: Floats = np.zeros(places.size)
        self.ridge = learn_ridge(self._rough_fit) if ridge is None else ridge
        self._fit(self.ridge, 1e-5)
        if self.ridge == 0:
            leader = places.item[np.searchsorted(places.order, places.order)]
            self.strengths = self.strengths - group_means(self.strengths, components(leader, places.item, places.size))

    def posterior(self) -> Posterior:
        size, curvature = self._places.size, self._curvature
        few = size <= laplacian.DENSE_SOLVE
        first, second, weights = curvature.between_items() if few else curvature.through_orders()
        nodes = max(size, int(second.max(initial=0)) + 1)
        graph = Graph(first, second, components(first, second, nodes))
        system = Laplacian(graph, weights, self.ridge * (np.arange(nodes) < size))
        return joint_posterior(
            self.strengths,
            system,
            lambda: weak_modes(graph, np.ones(len(first))),
            noise=2.0,  # An even pair has the information 1/4.
            variance=self._ridge_variance,
        )

    def _solve(self, target: Floats, ridge: float, tolerance: float) -> Floats:
        diagonal = np.where(self._information + ridge > 0, self._information + ridge, 1)
        solution, self._solved = conjugate_gradients(
            lambda vector: self._curvature.times(vector) + ridge * vector,
            target,
            lambda residual: residual / diagonal,
            limit=100 + 3 * len(target),
            relative=tolerance,
            absolute=1e-10,
        )
        return solution

    def _fit(self, ridge: float, tolerance: float) -> None:
        def newton_step(strengths: Floats) -> Floats:
            self._curvature = _Curvature(self._places, strengths)
            self._information = self._places.by_item(self._curvature.information())
            return self._solve(self._curvature.slope() - ridge * strengths, ridge, max(tolerance / 3, 1e-4))

        def loss(strengths: Floats) -> float:
            return _Curvature(self._places, strengths).loss() + ridge * float(strengths @ strengths) / 2

        self.strengths, settled = minimise(newton_step, loss, self.strengths, tolerance)
        self.converged = settled and self._solved

    def _rough_fit(self, ridge: float) -> tuple[float, float]:
        """What `learn_ridge` asks for, with each item's variance taken as if the others were known."""
        self._fit(ridge, ROUGH)
        places, strengths = self._places, self.strengths
        pull = self._solve(strengths, ridge, 1e-2)
        here, wider = (
            places.by_item(_Curvature(places, at).information())
            for at in (strengths, strengths + _SHORT * ridge * pull)
        )
        # Wider strengths also flatten the likelihood. Without that term, few orders an item give too strong a prior.
        flattening = float(((here - wider) / (here + ridge)).sum()) / (_SHORT * ridge)
        degrees_of_freedom = float((here / (here + ridge)).sum()) * (1 - 1 / places.size)
        self._ridge_variance = ridge_variance(ridge * pull, degrees_of_freedom)
        return float(strengths @ strengths) + max(flattening, 0), degrees_of_freedom
