"""Each stage of the ordering solvers alone, on cases too large for the stage before it to settle."""

from functools import cache

import numpy as np
import pytest

from reva.numerics.ordering import moves, proof
from reva.numerics.ordering.linear import solve_linear
from reva.numerics.ordering.problem import Budget, Problem
from reva.numerics.ordering.search import Search, descend
from reva.numerics.ordering.stretched import solve_stretched
from reva.numerics.whole import whole_numbers

AMPLE = 3600


def tournament(size, seed, heaviest=1):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.choice([-1, 1], (size, size)) * rng.integers(1, heaviest + 1, (size, size)), 1)
    return upper - upper.T


def best_sum_above(net):
    rows = net.tolist()

    @cache
    def best(items):
        return max((sum(rows[a][b] for b in items) + best(items - {a}) for a in items), default=0)

    return best(frozenset(range(len(net))))


@pytest.mark.parametrize("heaviest", [1, 9, 10**9])
def test_the_proof_alone_finds_the_optimum(heaviest):
    for seed in range(8):
        net = tournament(11, seed, heaviest)
        order, gain = proof.prove(net, Budget.of(AMPLE))
        assert np.triu(net[np.ix_(order, order)]).sum() == np.triu(net).sum() + 2 * gain == best_sum_above(net)


@pytest.mark.parametrize("seed", range(4))
def test_the_proof_where_the_relaxation_is_fractional(seed):
    """In a fence, half of each upright pair can be reversed at no other cost, but only one can be kept whole."""
    wins = np.zeros((10, 10), np.int64)
    wins[:5, 5:], wins[5:, :5] = np.eye(5), 1 - np.eye(5)
    shuffled = np.random.default_rng(seed).permutation(10)
    net = (wins - wins.T)[np.ix_(shuffled, shuffled)]
    order, gain = proof.prove(net, Budget.of(AMPLE))
    assert np.triu(net[np.ix_(order, order)]).sum() == np.triu(net).sum() + 2 * gain == 25 - 2 * 4
    assert proof.prove(net[np.ix_(order, order)], Budget.of(AMPLE))[1] == 0


@pytest.mark.parametrize("stretched", [False, True])
def test_descent_ends_where_no_move_gains(stretched):
    net = tournament(25, 0, 9)
    problem = Problem(net, moves.sum_above, moves.sweep_above)
    if stretched:
        problem = Problem(np.maximum(net, 0), moves.sum_stretched, moves.sweep_stretched)
    order = np.arange(25, dtype=np.uint32)
    assert descend(problem, order, Budget.of(AMPLE))
    moved = [np.insert(np.delete(order, a), b, order[a]) for a in range(25) for b in range(25)]
    assert max(map(problem.value, moved)) == problem.value(order)


def test_the_search_matches_the_exact_stretched_order():
    matrix = np.maximum(tournament(18, 1, 30), 0)
    search = Search(Problem(matrix, moves.sum_stretched, moves.sweep_stretched), np.random.default_rng(0))
    search.begin(Budget.of(AMPLE))
    search.persist(Budget.of(AMPLE, thrifty=True))
    assert search.value == search.problem.value(solve_stretched(matrix, np.zeros(18), Budget.of(AMPLE), 0).order)


def test_an_unproved_search_that_ends_by_itself_is_repeatable(monkeypatch):
    monkeypatch.setattr(proof, "is_worth_trying", lambda *_: False)
    monkeypatch.setattr("reva.numerics.ordering.search._BREEDING_EFFORT", 100)
    monkeypatch.setattr("reva.numerics.ordering.search._SWEEPS_A_FOUNDER", 1)
    costs = np.maximum(tournament(45, 0, 9), 0).astype(float)
    first, second = (solve_linear(costs, np.zeros(45), Budget.of(AMPLE, thrifty=True), 3) for _ in range(2))
    assert not first.timed_out and not first.optimal
    assert first.order.tolist() == second.order.tolist()


def test_components_keep_their_order():
    costs = np.tril(np.ones((60, 60)), -1)
    for start in range(0, 60, 3):  # Twenty cycles of three, one above another.
        costs[start, start + 2], costs[start + 2, start] = 1, 0
    best = solve_linear(costs, np.arange(60.0), Budget.of(AMPLE), 0)
    assert (best.objective, best.optimal) == (20, True)
    assert (best.order // 3).tolist() == sorted(best.order // 3)


def test_whole_numbers_keep_ties_and_lose_no_sign():
    assert whole_numbers(np.array([0.1 + 0.2, 0.3, 1 / 3, 0.1 + 0.2 - 0.3]), 0.3)[0].tolist() == [9, 9, 10, 0]
    assert whole_numbers(np.array([np.pi, 1.0, -1e-30]))[0][2] == -1
