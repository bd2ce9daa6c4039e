"""The evolutionary search in Langville's "Rank and Rating Aggregation"."""

from __future__ import annotations

import numpy as np

from reva.arrays import Ints
from reva.numerics.ordering.problem import Budget, Problem


def evolve(problem: Problem, patience: int, budget: Budget, rng: np.random.Generator) -> tuple[Ints, bool]:
    """The fittest order after `patience` generations without gain, and whether the time ran out before that."""
    orders: list[Ints] = [rng.permutation(problem.size) for _ in range(10)]
    best, idle = None, 0
    while True:
        orders.sort(key=problem.value, reverse=True)
        fittest = problem.value(orders[0])
        best, idle = fittest, idle + 1 if fittest == best else 0
        if idle >= patience or not budget.left:
            return orders[0], idle < patience
        children = [_borda_merge(orders[a], orders[b]) for a, b in rng.permutation(6).reshape(3, 2)]
        mutants = [_mutate(order, rng) for order in orders[6:9]]
        orders = [*orders[:3], *children, *mutants, rng.permutation(problem.size)]


def _borda_merge(first: Ints, second: Ints) -> Ints:
    places = np.argsort(first) + np.argsort(second)
    return first[np.argsort(places[first], kind="stable")]


def _mutate(order: Ints, rng: np.random.Generator) -> Ints:
    """Swap two items, reverse a stretch, or reverse all."""
    mutant, (start, end) = order.copy(), np.sort(rng.integers(len(order), size=2))
    match rng.integers(3):
        case 0:
            mutant[[start, end]] = order[[end, start]]
        case 1:
            mutant[start : end + 1] = order[start : end + 1][::-1]
        case _:
            mutant[:] = order[::-1]
    return mutant
