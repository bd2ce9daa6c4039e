"""The matching against a linear programme over every pair."""

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import csr_array

from reva.numerics.flow_matching import Slots, match
from reva.numerics.flow_pairs import Eligibility
from reva.numerics.grouping import counting


def best_by_lp(items, judges, allowed, gains):
    """Most pairs, then the lowest levels, then the greatest gain, as one weighted objective."""
    i, j = np.nonzero(allowed)
    n, m = allowed.shape
    ends = np.r_[i, n + j, items.owner, n + judges.owner]
    slots = len(items.owner) + len(judges.owner)
    columns = np.r_[np.arange(len(i)), np.arange(len(i)), len(i) + np.arange(slots)]
    balance = csr_array((np.r_[np.ones(2 * len(i)), -np.ones(slots)], (ends, columns)), shape=(n + m, len(i) + slots))
    cost = np.r_[-gains[i, j], 1e2 * items.level - 1e4, 1e2 * judges.level]
    upper = np.r_[np.ones(len(i)), items.width, judges.width]
    return linprog(cost, A_eq=balance, b_eq=np.zeros(n + m), bounds=np.c_[np.zeros(len(upper)), upper]).fun


def level_sum(slots, counts):
    levels = (np.sort(np.repeat(slots.level, slots.width * (slots.owner == o)))[:c] for o, c in enumerate(counts))
    used = np.concatenate(list(levels))
    assert len(used) == counts.sum()
    return used.sum()


@pytest.mark.parametrize("seed", range(60))
def test_matches_the_linear_programme(seed):
    rng = np.random.default_rng(seed)
    n, m = rng.integers(2, 70), rng.integers(2, 50)

    def slots(size):
        owner = counting(rng.integers(0, 4, size) + (np.arange(size) == 0))[0]
        return Slots(owner, rng.integers(0, rng.integers(1, 9), len(owner)), rng.integers(1, 3, len(owner)))

    items, judges = slots(n), slots(m)
    barred = np.flatnonzero(rng.random(n * m) < rng.choice([0, 0.3, 0.9]))
    eligible = Eligibility(rng.integers(0, 3, n), rng.integers(0, 3, m), rng.random((3, 3)) < 0.7, barred)
    allowed = eligible.rows(np.arange(n))
    gains = [np.zeros((n, m)), rng.random((n, m)), np.outer(rng.random(n), rng.random(m)), rng.random((n, m)) < 0.1]
    gains = gains[seed % 4].astype(float)

    item, judge = match(items, judges, eligible, rng, [None, gains, gains, csr_array(gains)][seed % 4])

    assert allowed[item, judge].all() and len(set(zip(item, judge, strict=True))) == len(item)
    levels = level_sum(items, np.bincount(item, minlength=n)) + level_sum(judges, np.bincount(judge, minlength=m))
    ours = 1e2 * levels - 1e4 * len(item) - gains[item, judge].sum()
    assert ours == pytest.approx(best_by_lp(items, judges, allowed, gains), abs=1e-3)
    assert (eligible.choices[0] == allowed.sum(1)).all() and (eligible.choices[1] == allowed.sum(0)).all()
