"""Least-cost flow by the primal-dual method, with SciPy's shortest paths and maximum flow as its two steps.

Costs and prices are whole numbers held in floats, so that a test for zero is exact.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra, maximum_flow

from reva.arrays import Flags, Floats, Ints

_FAR = 2.0**62


class Network:
    """Arcs with a flow, and nodes with a price. A flow costs least when `settle` finds it balanced.

    Any flow and prices will do as a start, and arcs may be added at any time, so that a caller can refine costs
    step by step or bring in arcs as their prices call for them. Some flow must be able to meet `supply`.
    """

    def __init__(self, supply: Ints, price: Floats) -> None:
        self.supply, self.price = supply, price
        self.tail, self.head, self.capacity, self.flow = (np.zeros(0, np.int64) for _ in range(4))
        self._graph: csr_array | None = None

    def add(self, tail: Ints, head: Ints, capacity: Ints | int, flow: Ints | int = 0) -> None:
        self.tail, self.head = np.append(self.tail, tail), np.append(self.head, head)
        self.capacity = np.append(self.capacity, np.broadcast_to(capacity, len(tail)))
        self.flow = np.append(self.flow, np.broadcast_to(flow, len(tail)))
        self._graph = None

    def keep(self, arcs: Flags) -> None:
        self.tail, self.head = self.tail[arcs], self.head[arcs]
        self.capacity, self.flow = self.capacity[arcs], self.flow[arcs]
        self._graph = None

    def reduced(self, cost: Floats) -> Floats:
        return cost + self.price[self.tail] - self.price[self.head]

    def excess(self) -> Ints:
        size = len(self.supply)
        arriving = np.bincount(self.head, self.flow, size) - np.bincount(self.tail, self.flow, size)
        return self.supply + arriving.astype(np.int64)

    def settle(self, cost: Floats, phases: int) -> bool:
        """Work towards the least-cost flow for at most so many phases, and say whether it is reached."""
        reduced = self.reduced(cost)
        self.flow = np.where(reduced < 0, self.capacity, np.where(reduced > 0, 0, self.flow))
        excess = self.excess()
        for phase in range(phases):
            if not excess.any():
                break
            if phase:
                # Paths fan out from the side with fewer nodes, or from each in turn, to reach many at once.
                givers, takers = np.count_nonzero(excess > 0), np.count_nonzero(excess < 0)
                self._reprice(reduced, excess, forwards=bool(givers * (4 if phase % 2 else 0.25) <= takers))
                reduced = self.reduced(cost)
            self._push(np.flatnonzero(reduced == 0), excess)
            excess = self.excess()
        return not excess.any()

    def _index_arcs(self) -> csr_array:
        """Lay out every arc and its reverse as a sparse matrix, in which parallel arcs share an entry."""
        size = len(self.supply)
        keys = np.append(self.tail * size + self.head, self.head * size + self.tail)
        self._order = np.argsort(keys)
        keys = keys[self._order]
        self._starts = np.flatnonzero(np.diff(keys, prepend=-1))
        keys = keys[self._starts]
        rows = np.searchsorted(keys, np.arange(size + 1) * size).astype(np.int32)
        return csr_array((np.zeros(len(keys)), (keys % size).astype(np.int32), rows), shape=(size, size))

    def _reprice(self, reduced: Floats, excess: Ints, forwards: bool) -> None:
        """Move the prices so that the cheapest ways from surplus to shortage cost nothing."""
        if self._graph is None:
            self._graph = self._index_arcs()
        onward = np.where(self.flow < self.capacity, reduced, np.inf)
        back = np.where(self.flow > 0, -reduced, np.inf)
        lengths = np.append(onward, back) if forwards else np.append(back, onward)
        self._graph.data = np.minimum.reduceat(lengths[self._order], self._starts)
        sign = 1 if forwards else -1
        distance = dijkstra(self._graph, indices=np.flatnonzero(sign * excess > 0), min_only=True, limit=_FAR)
        self.price = self.price + sign * np.minimum(distance, distance[(sign * excess < 0) & (distance < _FAR)].max())

    def _push(self, free: Ints, excess: Ints) -> None:
        """Send as much surplus as will go along arcs that cost nothing."""
        size = len(excess) + 2
        source, sink = size - 2, size - 1
        givers, takers = np.flatnonzero(excess > 0), np.flatnonzero(excess < 0)
        onward, back = free[self.flow[free] < self.capacity[free]], free[self.flow[free] > 0]
        tail = np.concatenate([self.tail[onward], self.head[back], np.full(len(givers), source), takers])
        head = np.concatenate([self.head[onward], self.tail[back], givers, np.full(len(takers), sink)])
        room = np.concatenate([(self.capacity - self.flow)[onward], self.flow[back], excess[givers], -excess[takers]])

        order = np.argsort(tail * size + head)
        tail, head, room = tail[order], head[order], room[order]
        is_first = np.diff(tail * size + head, prepend=-1) > 0
        starts, entry = np.flatnonzero(is_first), np.cumsum(is_first) - 1
        tail, head = tail[starts], head[starts].astype(np.int32)
        rows = np.searchsorted(tail, np.arange(size + 1)).astype(np.int32)
        graph = csr_array((np.add.reduceat(room, starts).astype(np.int32), head, rows), shape=(size, size))
        sent = maximum_flow(graph, source, sink).flow[tail, head]

        # Parallel arcs take their entry's flow in turn.
        ahead = np.cumsum(room) - room
        change = np.empty(len(order), np.int64)
        change[order] = np.clip(sent[entry] - (ahead - ahead[starts][entry]), 0, room)
        self.flow[onward] += change[: len(onward)]
        self.flow[back] -= change[len(onward) : len(onward) + len(back)]
