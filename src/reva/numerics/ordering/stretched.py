"""The order that brings a matrix nearest to the ideal R[a, b] = max(b - a, 0), each scaled to sum 1.

Only the cross term of that distance depends on the order. It equals the sum, over the order's prefixes, of the
entries from the prefix to the rest, so the best order of a set of items does not depend on what follows them.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.numerics.jit import compiled
from reva.numerics.ordering.evolution import evolve
from reva.numerics.ordering.moves import sum_stretched, sweep_stretched
from reva.numerics.ordering.problem import Budget, Problem, Solution, line_up
from reva.numerics.ordering.search import Search
from reva.numerics.whole import levels, whole_numbers

EXACT_LIMIT = 22
_SUBSETS_A_CALL = 1 << 17


def solve_stretched(
    matrix: Floats, preferred: Floats, budget: Budget, seed: int, *, patience: int | None = None
) -> Solution:
    """Minimise the Frobenius distance. A `patience` selects the evolutionary search."""
    rng, size, preferred = np.random.default_rng(seed), len(matrix), levels(preferred)
    whole, _ = whole_numbers(matrix)
    items = line_up(whole, preferred, rng)
    problem = Problem(whole[np.ix_(items, items)], sum_stretched, sweep_stretched)
    drawn, exact, timed_out = np.zeros(size, np.bool_), None, False
    if patience is not None:
        order, timed_out = evolve(problem, patience, budget, rng)
    elif size <= EXACT_LIMIT and (exact := _by_subsets(problem.matrix, preferred[items], budget)):
        order, drawn[items] = exact
    else:
        search = Search(problem, rng)
        search.begin(budget)
        search.persist(budget)
        order, timed_out = search.order, search.timed_out

    order = items[order]
    ideal = np.maximum(np.arange(size) - np.arange(size)[:, None], 0)
    objective = _distance(matrix[np.ix_(order, order)], ideal)
    # No order does better than to match the entries of the two matrices by size.
    bound = objective if exact else min(_distance(np.sort(matrix, axis=None), np.sort(ideal, axis=None)), objective)
    return Solution(order, objective, bound, bool(np.isclose(bound, objective, 1e-12, 1e-15)), drawn, timed_out)


def _distance(first: Floats, second: Ints) -> float:
    return float(np.linalg.norm(first / (first.sum() or 1) - second / (second.sum() or 1)))


def _by_subsets(matrix: Ints, preferred: Floats, budget: Budget) -> tuple[Ints, Flags] | None:
    """The best order, and the items that could equally have been placed otherwise. None if the time runs out."""
    size = len(matrix)
    cuts, best = np.zeros((2, 1 << size), np.int64)
    for start in range(1, 1 << size, _SUBSETS_A_CALL):
        if start > 1 and not budget.left:
            return None
        _extend(matrix, start, min(start + _SUBSETS_A_CALL, 1 << size), cuts, best)
    order, drawn, left = np.empty(size, np.int64), np.zeros(size, np.bool_), (1 << size) - 1
    for place in reversed(range(size)):
        members = [item for item in range(size) if left & (1 << item)]
        last = [item for item in members if best[left ^ (1 << item)] + cuts[left] == best[left]]
        level = [item for item in last if preferred[item] == preferred[last[-1]]]
        drawn[level] |= len(level) > 1
        order[place] = last[-1]
        left ^= 1 << last[-1]
    return order, drawn


@compiled
def _extend(matrix: Ints, start: int, stop: int, cuts: Ints, best: Ints) -> None:
    """For each subset: the sum of the entries from it to the rest, and the value of its best order."""
    for subset in range(start, stop):
        newest = 0
        while not subset & (1 << newest):
            newest += 1
        cut, before = cuts[subset ^ (1 << newest)], 0
        for item in range(len(matrix)):
            inside = (subset >> item) & 1
            cut += matrix[newest, item] * (1 - inside) - matrix[item, newest] * inside
            before = max(before, best[subset ^ (inside << item)])
        cuts[subset], best[subset] = cut, cut + before
