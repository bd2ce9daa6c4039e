import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reva

panels = st.dictionaries(st.tuples(st.sampled_from("pqrs"), st.sampled_from("abcde")), st.integers(1, 5), min_size=1)


def rated(cells, method, weights=None):
    frame = {"judge": [j for j, _ in cells], "item": [i for _, i in cells], "score": list(cells.values())}
    ranking = reva.rank(reva.Scores(frame | ({"weight": weights} if weights else {})), method)
    return dict(ranking.table.select("item", "rating").iter_rows())


def by_item(cells, summary):
    return {item: summary([v for (_, i), v in cells.items() if i == item]) for _, item in cells}


@given(panels)
def test_mean_and_median_match_the_standard_library(cells):
    assert rated(cells, "mean") == pytest.approx(by_item(cells, statistics.mean))
    assert rated(cells, "median") == pytest.approx(by_item(cells, statistics.median))


@given(panels, st.data())
def test_a_whole_weight_is_that_many_copies(cells, data):
    weights = [data.draw(st.integers(1, 4)) for _ in cells]
    copies = {(f"{j}{n}", i): v for ((j, i), v), w in zip(cells.items(), weights, strict=True) for n in range(w)}
    for method in ("mean", "median"):
        assert rated(cells, method, weights) == pytest.approx(rated(copies, method))


@given(panels)
def test_zscore_matches_its_definition(cells):
    def standardised(judge, score):
        own = [value for (j, _), value in cells.items() if j == judge]
        return (score - statistics.mean(own)) / (statistics.pstdev(own) or 1)

    expected = by_item({cell: standardised(cell[0], score) for cell, score in cells.items()}, statistics.mean)
    assert rated(cells, "zscore") == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_mhits_matches_the_slides_loop(seed):
    rng = np.random.default_rng(seed)
    stars = rng.integers(1, 6, (12, 40)) * (rng.random((12, 40)) < 0.7)
    trust = np.ones(40)
    for _ in range(300):
        rating = stars @ trust
        rating = 5 * (rating - rating.min()) / np.ptp(rating)
        trust = 1 / np.maximum((((stars - rating[:, None]) * (stars > 0)) ** 2).sum(0), 0.08)
    cells = {(f"j{j}", f"i{i}"): stars[i, j] for i, j in zip(*np.nonzero(stars), strict=True)}
    expected = pytest.approx({f"i{i}": value for i, value in enumerate(rating)}, abs=1e-8)
    assert rated(cells, "mhits") == expected
    assert rated({cell: 25 * value - 25 for cell, value in cells.items()}, "mhits") == expected


def test_mhits_reaches_a_fixed_point_where_the_published_loop_swings():
    rng = np.random.default_rng(4)
    stars, quality = np.zeros((4500, 1500)), rng.normal(3, 0.6, 4500)
    for _ in range(3):
        stars[range(4500), rng.permutation(4500) % 1500] = (quality + rng.normal(0, 0.6, 4500)).clip(1, 5)
    found = rated({(f"j{j}", f"i{i}"): stars[i, j] for i, j in zip(*np.nonzero(stars), strict=True)}, "mhits")
    rating = np.array([found[f"i{i}"] for i in range(4500)])
    sums = stars @ (1 / np.maximum((((stars - rating[:, None]) * (stars > 0)) ** 2).sum(0), 0.08))
    assert 5 * (sums - sums.min()) / np.ptp(sums) == pytest.approx(rating, abs=1e-6)
