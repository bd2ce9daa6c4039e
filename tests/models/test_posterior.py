import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr

import reva
from reva.models.posterior import Posterior
from reva.numerics.normal import normal_below


def columns(mean, sd, top, shared=0):
    belief = Posterior.independent(mean, sd, shared_sd=shared)
    ends = [*belief.interval(), *belief.rank_range(), belief.chance(top)]
    return dict(zip(["low", "high", "rank_low", "rank_high", "chance"], ends, strict=True))


def sampled_ranks(mean, sd, draws=20_000):
    values = mean + sd * np.random.default_rng(0).standard_normal((draws, len(mean)))
    return 1 + np.argsort(np.argsort(-values, axis=1), axis=1)


@pytest.mark.parametrize(("size", "top"), [(2, 1), (5, 2), (30, 1), (30, 10), (120, 12)])
@pytest.mark.parametrize("error", [0.02, 0.5, 5])
def test_agrees_with_sampling(size, top, error):
    rng = np.random.default_rng(size)
    mean, sd = rng.standard_normal(size), error * rng.lognormal(0, 0.5, size)
    found, ranks = columns(mean, sd, top), sampled_ranks(mean, sd)
    assert found["chance"] == pytest.approx((ranks <= top).mean(0), abs=0.035)
    assert found["chance"].sum() == pytest.approx(top, abs=1e-3)
    assert ((found["rank_low"] <= ranks) & (ranks <= found["rank_high"])).mean(0).min() > 0.87
    low, high = np.quantile(ranks, [0.05, 0.95], axis=0)
    assert np.mean(found["rank_high"] - found["rank_low"]) < 1.05 * np.mean(high - low) + 0.6


def test_certain_ratings_give_certain_ranks_and_share_a_tied_place():
    found = columns(np.array([3.0, 2, 2, 1]), np.zeros(4), 2)
    assert found["rank_low"].tolist() == [1, 2, 2, 4]
    assert found["rank_high"].tolist() == [1, 3, 3, 4]
    assert found["chance"] == pytest.approx([1, 0.5, 0.5, 0], abs=1e-4)


def test_the_normal_table_matches_scipy():
    z = np.linspace(-10, 10, 9973)
    assert normal_below(z) == pytest.approx(ndtr(z), abs=2e-6)


def test_one_item_is_first():
    found = columns(np.array([3.0]), np.array([1.0]), 5)
    assert [found[name][0] for name in ("rank_low", "rank_high", "chance")] == [1, 1, 1]


def test_a_shared_error_widens_intervals_and_moves_no_rank():
    mean, sd = np.arange(5.0), np.full(5, 0.3)
    plain, shared = (columns(mean, sd, 2, shared) for shared in (0, 0.4))
    assert shared["high"] - mean == pytest.approx(np.full(5, 0.5 * 1.645), abs=1e-3)
    assert shared["chance"].tolist() == plain["chance"].tolist()


@given(st.lists(st.tuples(st.integers(-3, 3), st.sampled_from([0, 0.1, 1, 30])), min_size=1, max_size=20), st.data())
def test_item_order_changes_nothing_and_equal_items_are_equal(items, data):
    mean, sd = np.array(items, float).T
    top = data.draw(st.integers(1, len(items)))
    found, turned = columns(mean, sd, top), columns(mean[::-1], sd[::-1], top)
    twin = [items.index(item) for item in items]
    for name, values in found.items():
        assert values == pytest.approx(turned[name][::-1], abs=1e-6)
        assert values == pytest.approx(values[twin], abs=1e-9)
    assert found["chance"].sum() == pytest.approx(top, abs=0.02)


def test_two_sides_err_in_opposite_directions():
    games = reva.Games({"winner": ["a"] * 58 + ["b"] * 46, "loser": ["b"] * 58 + ["a"] * 46})
    best = reva.rank(games, top=1).table.row(0, named=True)
    assert 0.85 < best["chance"] <= ndtr(12 / np.sqrt(104))
    assert best["decision"] == "borderline"


def two_blocks(size=20):
    block = np.arange(size) % 2
    return np.random.default_rng(1).standard_normal(size), 0.05 * np.eye(size) + (block[:, None] == block)


def test_errors_that_a_block_shares_agree_with_sampling():
    mean, covariance = two_blocks()
    belief = Posterior.from_covariance(mean, covariance)
    ranks = 1 + (-np.random.default_rng(2).multivariate_normal(mean, covariance, 50_000)).argsort(1).argsort(1)
    assert belief.chance(5) == pytest.approx((ranks <= 5).mean(0), abs=0.025)
    assert np.array(belief.rank_range()) == pytest.approx(np.quantile(ranks, [0.05, 0.95], axis=0), abs=1)
    assert belief.gap_variance(np.array([0, 0]), np.array([2, 1])) == pytest.approx([0.1, 2.1], abs=1e-6)


def test_the_items_order_changes_no_drawn_chance():
    mean, covariance = two_blocks()
    turned = Posterior.from_covariance(mean[::-1], covariance[::-1, ::-1])
    assert turned.chance(5)[::-1].tolist() == Posterior.from_covariance(mean, covariance).chance(5).tolist()
