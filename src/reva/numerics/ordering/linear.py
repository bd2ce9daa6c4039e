"""The linear ordering problem: the order whose pairs cost least in all.

Items fall into components within which every item can reach every other by pairs that prefer one direction.
The components order themselves, so only their insides need solving: search, prove, and search on where that failed.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from reva.arrays import Flags, Floats, Ints
from reva.numerics.grouping import members
from reva.numerics.jit import compiled
from reva.numerics.ordering import proof
from reva.numerics.ordering.evolution import evolve
from reva.numerics.ordering.moves import sum_above, sweep_above
from reva.numerics.ordering.problem import Budget, Problem, Solution, line_up
from reva.numerics.ordering.search import Search, descend
from reva.numerics.whole import FULL_SCALE, levels, whole_numbers

_PROOF_SHARE = 0.8
_SEARCH_SHARE = 0.92  # The rest is for choosing among equally good orders.


@dataclass(frozen=True)
class _Found:
    order: Ints
    ceiling: int  # No order has a greater `sum_above`.
    timed_out: bool


def solve_linear(
    costs: Floats, preferred: Floats, budget: Budget, seed: int, *, nearest: bool = False, patience: int | None = None
) -> Solution:
    """Minimise the sum of `costs[i, j]` over all i placed above j.

    Among equally good orders, a higher `preferred` goes first: as far as moving single items achieves, or with
    `nearest`, by the fewest reversed pairs. A `patience` selects the evolutionary search, which heeds neither.
    """
    rng, preferred = np.random.default_rng(seed), levels(preferred)
    net, unit = whole_numbers(costs.T - costs, costs)
    items = line_up(net, preferred, rng)
    net, preferred = _reordered(net, items), preferred[items]
    is_nearest = False
    if patience is not None:
        order, timed_out = evolve(_problem(net), patience, budget, rng)
        found = _Found(order, _ceiling(net), timed_out)
    else:
        found = _solve(net, budget.share(_SEARCH_SHARE), rng)
        order, timed_out = found.order.astype(np.uint32), found.timed_out
        # One move reverses fewer pairs than there are items, so at this weight no move trades cost for preference.
        timed_out |= not descend(_problem(_with_preference(net, len(net), preferred)), order, budget)
        if nearest and _problem(net).value(order) == found.ceiling:
            order, is_nearest, cut_short = _nearest(net, order, preferred, budget, rng)
            timed_out |= cut_short

    shortfall = (found.ceiling - _problem(net).value(order)) // 2
    drawn = np.empty(len(net), np.bool_)
    drawn[items[order]] = _free_to_move(net, order.astype(np.int64), preferred, np.zeros(len(net), np.bool_))
    order = items[order]
    objective = float(sum(costs[item, order[place + 1 :]].sum() for place, item in enumerate(order)))
    bound = max(objective - shortfall * unit, 0.0)
    return Solution(order, objective, bound, shortfall == 0, drawn, timed_out, is_nearest)


def _problem(net: Ints) -> Problem:
    return Problem(net, sum_above, sweep_above)


def _reordered(matrix: Ints, order: Ints) -> Ints:
    return matrix.take(order, 0).take(order, 1)


def _ceiling(net: Ints) -> int:
    return int(np.abs(net).sum()) // 2


def _with_preference(net: Ints, weight: int, preferred: Floats) -> Ints:
    combined: Ints = net * weight
    combined += preferred[:, None] > preferred
    combined -= preferred[:, None] < preferred
    return combined


def _nearest(
    net: Ints, order: Ints, preferred: Floats, budget: Budget, rng: np.random.Generator
) -> tuple[Ints, bool, bool]:
    """From an optimal order, the optimal one that reverses fewest preferences; is that proved; did time run out."""
    preferred = preferred[order]
    reversals = int(np.count_nonzero(np.triu(preferred[:, None] < preferred)))
    if not reversals or (reversals + 1) * int(net.max()) > FULL_SCALE:
        return order, not reversals, False
    combined = _with_preference(_reordered(net, order), reversals + 1, preferred)
    found = _solve(combined, budget, rng)
    return order[found.order], _problem(combined).value(found.order) == found.ceiling, found.timed_out


def _solve(net: Ints, budget: Budget, rng: np.random.Generator) -> _Found:
    """Never worse than the order that the items stand in."""
    components = _components(net)
    cyclic = sorted((at for at, items in enumerate(components) if len(items) > 1), key=lambda at: len(components[at]))
    searches = {at: Search(_problem(_reordered(net, components[at])), rng) for at in cyclic}
    ceilings = {at: _ceiling(search.problem.matrix) for at, search in searches.items()}
    unreachable = sum(ceilings.values())
    for search in searches.values():
        search.begin(budget)

    timed_out, proving = False, budget.share(_PROOF_SHARE)
    for at, search in searches.items():
        standing = _reordered(search.problem.matrix, search.order)
        if proof.is_worth_trying(standing, budget.seconds):
            better, gain = proof.prove(standing, proving if at == cyclic[-1] else proving.share(0.5))
            ceilings[at] = search.value + 2 * gain
            search.offer(search.order[better])
            timed_out |= search.value < ceilings[at]

    unproved = [search for at, search in searches.items() if search.value < ceilings[at]]
    work = np.array([search.problem.size**2 for search in unproved])
    for search, share in zip(unproved, work / np.cumsum(work[::-1])[::-1], strict=True):
        search.persist(budget.share(share))

    for at, search in searches.items():
        components[at] = components[at][search.order]
        timed_out |= search.timed_out
    return _Found(np.concatenate(components), _ceiling(net) - unreachable + sum(ceilings.values()), timed_out)


def _components(net: Ints) -> list[Ints]:
    """The strongly connected components, each before all that it beats, and otherwise in the items' own order."""
    beats = net > 0
    count, labels = connected_components(csr_array(beats), connection="strong")
    parts = members(labels)
    beaten = np.array([beats[items].any(axis=0) for items in parts]) & (labels != np.arange(count)[:, None])
    blockers = beaten.sum(axis=0)
    waiting = np.ones(len(net), np.bool_)
    ordered = []
    for _ in range(count):
        blocked = np.bincount(labels, blockers, count) > 0
        label = labels[np.argmax(waiting & ~blocked[labels])]
        ordered.append(parts[label])
        waiting[parts[label]] = False
        blockers -= beaten[label]
    return ordered


@compiled
def _free_to_move(net: Ints, order: Ints, preferred: Floats, free: Flags) -> Flags:
    """Mark the places at either end of a move that changes neither the cost nor the preferences reversed."""
    for source in range(len(order)):
        item = order[source]
        for step in (-1, 1):
            cost = reversals = 0
            for target in range(source + step, len(order) if step > 0 else -1, step):
                other = order[target]
                cost += net[item, other]
                reversals += int(preferred[item] > preferred[other]) - int(preferred[item] < preferred[other])
                if cost == 0 and reversals == 0:
                    free[source] = free[target] = True
    return free
