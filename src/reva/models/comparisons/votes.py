"""Comparisons of two items, and their totals as the likelihood needs them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.groups import components
from reva.numerics.graph import Graph, distinct_pairs
from reva.numerics.laplacian import Laplacian

_MANY_CELLS = 150  # Cells have few edges each, so iteration overtakes a dense solve sooner than it does for items.


@dataclass(frozen=True, eq=False)
class Votes:
    """One entry a vote between the items `a` and `b`, which are numbered below `size`. `result` is 1, 1/2 or 0 for a.

    What is None is not modelled. `side` is 1 where a was at home or shown first, -1 where b was, else 0. `covariates`
    has a row for each, holding a's value less b's. `judge` and `cluster` are numbered from 0.
    """

    size: int
    a: Ints
    b: Ints
    result: Floats
    weight: Floats | None = None
    side: Ints | None = None
    covariates: Floats | None = None
    judge: Ints | None = None
    cluster: Ints | None = None
    judges: int = 0  # How many there are, if the last have yet to vote.
    group: Ints | None = None  # Each item's connected component, if that is known already.

    def pooled(self) -> Votes:
        """The same votes with those that are alike as one, where there are many and nothing else tells them apart."""
        shape = (self.size, self.size, 3, 3)
        apart = (self.weight, self.covariates, self.judge, self.cluster)
        if any(values is not None for values in apart) or math.prod(shape) > min(len(self.a), 2**31 - 1):
            return self
        keys = self.a.astype(np.int32) * np.int32(9 * self.size)
        keys += 9 * self.b.astype(np.int32, copy=False)
        keys += 3 * (self.result > 0).view(np.int8) + 3 * (self.result == 1).view(np.int8)
        if self.side is not None:
            keys += self.side + 1
        counts = np.bincount(keys)
        a, b, halves, side = np.unravel_index(used := np.flatnonzero(counts), shape)
        sides = None if self.side is None else side - 1
        return replace(self, a=a, b=b, result=halves / 2, weight=counts[used].astype(float), side=sides)

    @cached_property
    def games(self) -> Floats:
        return np.ones(len(self.a)) if self.weight is None else self.weight

    @cached_property
    def covariate_units(self) -> Floats:
        """Each covariate's root mean square, which its prior takes as the unit."""
        if self.covariates is None:
            return np.zeros(0)
        squares = np.einsum("ij,ij,j->i", self.covariates, self.covariates, self.games) / (self.games.sum() or 1)
        return np.where(squares > 0, np.sqrt(squares), 1)


@dataclass(frozen=True)
class Nodes:
    """What the votes compare: the items, and after them any cells, each of which is one `owner` in one cluster."""

    a: Ints
    b: Ints
    owner: Ints


@dataclass(frozen=True)
class Tallies:
    """Rows of votes that are alike, each seen from the first node of its `edge`.

    A row's log-odds are `slope` x the edge's gap + effects @ `features` + `offset`. `won` counts a draw as half.
    """

    edge: Ints
    games: Floats
    won: Floats
    features: Floats
    slope: Floats | None = None
    offset: Floats | None = None


def node_system(graph: Graph, weights: Floats, ridge: float, items: int) -> Laplacian:
    """The nodes' precision, where only the first `items` have a prior of their own and the rest are cells."""
    return Laplacian(graph, weights, ridge * (np.arange(graph.size) < items), iterate=graph.size - items > _MANY_CELLS)


class Schedule:
    """Who met whom. The graph also has a `link` from each cell to its owner, which no vote lies on."""

    def __init__(self, votes: Votes, nodes: Nodes | None = None) -> None:
        self.votes, self.nodes = votes, nodes or Nodes(votes.a, votes.b, np.zeros(0, dtype=np.int32))
        a, b, owner = self.nodes.a, self.nodes.b, self.nodes.owner
        size, self._turned = votes.size + len(owner), a > b
        self._sign = 1 - 2 * self._turned.view(np.int8)  # Turns what a has into what its edge's first node has.
        ends = (np.append(a, owner), np.append(b, np.arange(votes.size, size))) if len(owner) else (a, b)
        first, second, edge = distinct_pairs(*ends, size)
        self.edge, self.links = edge[: len(a)], edge[len(a) :]
        if (group := votes.group) is None:
            group = components(votes.a[votes.games > 0], votes.b[votes.games > 0], votes.size)
        self.graph = Graph(first, second, np.append(group, group[owner]))

    def tallies(self, reliability: Floats | None = None, lean: Floats | None = None) -> Tallies:
        """`reliability` and `lean`, one a vote, are those of its judge. The side, if any, is the first feature."""
        votes, edges, sign = self.votes, len(self.graph.first), self._sign
        won = np.abs(votes.result - self._turned)
        won = won if votes.weight is None else won * votes.weight
        side = None if votes.side is None else votes.side * sign
        if reliability is None and votes.covariates is None and 3 * edges < len(won):
            slot = 3 * self.edge + (1 if side is None else side + 1)
            games = np.bincount(slot, votes.weight, 3 * edges).astype(float)
            used = np.flatnonzero(games)
            features = np.zeros((0, len(used))) if side is None else (used % 3 - 1.0)[None]
            return Tallies(used // 3, games[used], np.bincount(slot, won)[used].astype(float), features)
        features = np.empty(((side is not None) + len(votes.covariate_units), len(won)))
        if side is not None:
            features[0] = side
        if votes.covariates is not None:
            rest = features[int(side is not None) :]
            np.multiply(votes.covariates, sign if reliability is None else sign * reliability, out=rest)
            rest /= votes.covariate_units[:, None]
        offset = None if lean is None or side is None else lean * side
        return Tallies(self.edge, votes.games, won, features, reliability, offset)

    def leads(self, values: Floats) -> Floats:
        """Each vote's first node's value, less its second's."""
        return values.take(self.nodes.a) - values.take(self.nodes.b)

    def net(self, of_a: Floats) -> Floats:
        """Each node's total of what the first gains in each vote, and the second loses."""
        return self.graph.net(self.by_edge(self._sign * of_a))

    def by_edge(self, values: Floats | None) -> Floats:
        """Each edge's total of one value a vote, or its count of votes."""
        return np.bincount(self.edge, values, len(self.graph.first)).astype(float, copy=False)

    def games(self) -> Floats:
        """The votes on each edge."""
        return self.by_edge(self.votes.weight)
