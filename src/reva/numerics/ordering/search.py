"""Local search for a good order: independent attempts, each with more effort than the last.

Effort is counted in sweeps, not seconds, so the result depends on the clock only if the time runs short.
A small effort goes to one run of simulated annealing, a large one to breeding a population of such runs.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.numerics.jit import running_time
from reva.numerics.ordering.problem import Budget, Problem

_FIRST_EFFORTS = (25, 50, 100)
_GROWTH = 4
_BREEDING_EFFORT = 20_000
_POPULATION, _SWEEPS_A_FOUNDER, _SWEEPS_A_CHILD = 32, 100, 6
_HOT, _COLD = 0.1, 0.003  # In units of a typical row's length.
_AGREEMENT = 2e-4  # Attempts whose values differ by this share or less count as equally good.
_STEPS_A_CALL = 20_000_000


def descend(problem: Problem, order: Ints, budget: Budget, visits: Ints | None = None) -> bool:
    """Move items, in place, until none can gain. False if the time ran out first."""
    visits = order.astype(np.int64) if visits is None else visits
    cold, no_noise = np.zeros(min(_sweeps_a_call(problem), 50)), np.zeros(problem.size + 1)
    while not problem.sweep(problem.matrix, order, visits, cold, no_noise):
        if not budget.left:
            return False
    return True


def _sweeps_a_call(problem: Problem) -> int:
    return _STEPS_A_CALL // problem.size**2 + 1


class Search:
    """Holds the best `order` so far, which is at first the items as they stand."""

    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        self.problem, self._rng = problem, rng
        self.order: Ints = np.arange(problem.size, dtype=np.uint32)
        self.value = problem.value(self.order)
        self.timed_out = False
        self._results: list[int] = []
        self._seconds_a_sweep = 0.0
        self._noise = rng.gumbel(size=16 * problem.size + 64)
        self._row_length = np.sqrt(np.einsum("ij,ij->i", problem.matrix, problem.matrix, dtype=float)).mean()

    def offer(self, order: Ints) -> int:
        value = self.problem.value(order)
        if value > self.value:
            self.order, self.value = order.astype(np.uint32), value
        return value

    def begin(self, budget: Budget) -> None:
        """Make a few cheap attempts, which are often enough."""
        self._attempt(1, budget)
        for effort in _FIRST_EFFORTS:
            if self._seconds_a_sweep * effort > 8 * budget.left:  # The first figure includes a whole descent.
                self.timed_out = True
                return
            self._attempt(effort, budget)

    def persist(self, budget: Budget) -> None:
        """Keep on until the time is up or, on a thrifty budget, three attempts agree."""
        effort = _FIRST_EFFORTS[-1]
        while not (budget.thrifty and self._agreed()):
            effort *= _GROWTH
            affordable = int(0.95 * budget.left / max(self._seconds_a_sweep, 1e-9))
            if affordable < 3 * effort:  # One long attempt beats two short ones.
                effort, self.timed_out = affordable, True
            if effort < _FIRST_EFFORTS[0]:
                return
            self._attempt(effort, budget)

    def _agreed(self) -> bool:
        return sum(self.value - result <= _AGREEMENT * abs(self.value) for result in self._results) >= 3

    def _attempt(self, effort: int, budget: Budget) -> None:
        started = running_time()
        order = self._breed(effort, budget) if effort >= _BREEDING_EFFORT else self._anneal(effort, budget)
        self._results.append(self.offer(order))
        self._seconds_a_sweep = (running_time() - started) / effort

    def _descend(self, order: Ints, budget: Budget) -> Ints:
        self.timed_out |= not descend(self.problem, order, budget, self._rng.permutation(len(order)))
        return order

    def _anneal(self, sweeps: int, budget: Budget) -> Ints:
        problem, order = self.problem, np.arange(self.problem.size, dtype=np.uint32)
        if sweeps == 1:
            return self._descend(order, budget)
        temperatures = self._row_length * _COLD * (_HOT / _COLD) ** np.linspace(1, 0, sweeps)
        step = _sweeps_a_call(problem)
        for start in range(0, sweeps, step):
            if not budget.left:
                self.timed_out = True
                break
            self._rng.shuffle(self._noise)
            visits = self._rng.permutation(problem.size)
            problem.sweep(problem.matrix, order, visits, temperatures[start : start + step], self._noise)
        return self._descend(order, budget)

    def _breed(self, effort: int, budget: Budget) -> Ints:
        """A child takes each item's place from either parent. Survivors keep a distance apart that shrinks to 0."""
        rng = self._rng
        orders = np.array([self._anneal(_SWEEPS_A_FOUNDER, budget) for _ in range(_POPULATION)])
        values = np.array([self.problem.value(order) for order in orders])
        places = np.argsort(orders, axis=1)
        first_distance = 0.75 * np.abs(places - places[0]).sum(axis=1).mean()
        generations = (effort // _POPULATION - _SWEEPS_A_FOUNDER) // _SWEEPS_A_CHILD
        for generation in range(1, generations + 1):
            if not budget.left:
                self.timed_out = True
                break
            mixed = np.where(rng.random(places.shape) < 0.5, places, rng.permutation(places))
            children = [self._descend(child, budget) for child in np.argsort(mixed, kind="stable").astype(np.uint32)]
            values = np.append(values, [self.problem.value(child) for child in children])
            places = np.vstack([places, np.argsort(children, axis=1)])
            kept = _survivors(places, values, first_distance * (1 - generation / generations))
            places, values = places[kept], values[kept]
        return np.argsort(places[values.argmax()])


def _survivors(places: Ints, values: Ints, distance: float) -> Ints:
    """The best, again and again, of those at least `distance` from all chosen so far; failing that, the farthest."""
    ranked = np.argsort(-values, kind="stable")
    places = places[ranked].astype(np.int32)
    room: Floats = np.full(len(ranked), distance + 1)
    chosen = []
    for _ in range(_POPULATION):
        chosen.append(pick := room.argmax())
        room = np.minimum(room, np.abs(places - places[pick]).sum(axis=1))
        room[pick] = -1
    return ranked[chosen]
