"""The ordering methods against Langville's example and against trying every order."""

from itertools import combinations, permutations

import numpy as np
import pytest
from game_samples import SEASON, frame
from hypothesis import given
from hypothesis import strategies as st

import reva

SEARCHING = ["kemeny", "rank-differential", "rating-differential"]


def games_of(rows):
    return reva.Games(frame(rows, "a b score_a score_b" + " weight" * (len(rows[0]) == 5)))


def random_season(teams, count, seed=0):
    rng = np.random.default_rng(seed)
    return [(*(f"t{i}" for i in rng.choice(teams, 2, replace=False)), *rng.integers(9, size=2)) for _ in range(count)]


def literal_objective(name, rows, order):
    size = len(order)
    margins, contradicted = np.zeros((size, size)), 0
    for a, b, score_a, score_b, *weight in rows:
        i, j = (order.index(a), order.index(b))[:: 1 if score_a > score_b else -1]
        margins[i, j] += abs(score_a - score_b) * np.prod(weight)
        contradicted += (i > j and score_a != score_b) * np.prod(weight)
    if name == "kemeny":
        return contradicted
    if name == "rank-differential":
        ideal = np.array([[max(b - a, 0) for b in range(size)] for a in range(size)])
        return np.linalg.norm(margins / (margins.sum() or 1) - ideal / ideal.sum())
    d = margins.round(9).tolist()
    return sum(
        (d[j][i] > 0) + sum((d[i][k] < d[j][k]) + (d[k][i] > d[k][j]) for k in range(size))
        for i, j in combinations(range(size), 2)
    )


@pytest.mark.parametrize("solver", ["exact", "evolutionary"])
@pytest.mark.parametrize(
    ("name", "order", "objective"),
    [
        ("rank-differential", "VT Miami UVA UNC Duke", 0.1484),
        ("rating-differential", "Miami VT UNC UVA Duke", 6),
        ("kemeny", "Miami VT UNC UVA Duke", 0),
    ],
)
def test_published_optima(name, order, objective, solver):
    ranking = reva.rank(games_of(SEASON), name, solver=solver)
    assert ranking.order == order.split()
    assert ranking.info["objective"] == pytest.approx(objective, abs=5e-5)
    assert ranking.info["optimal"] or solver == "evolutionary"


def test_published_runners_up():
    misprint = ["VT", "Miami", "UNC", "UVA", "Duke"]
    assert literal_objective("rank-differential", SEASON, misprint) == pytest.approx(0.1804, abs=5e-5)
    assert sorted(literal_objective("rating-differential", SEASON, o) for o in permutations(misprint))[:2] == [6, 7]


@pytest.mark.parametrize("name", [*SEARCHING, "ranked-pairs"])
def test_an_order_that_is_not_its_own_inverse(name):
    ranking = reva.rank(games_of([("b", "c", 1, 0), ("c", "a", 1, 0), ("b", "a", 2, 0)]), name)
    assert ranking.table.select("rank", "item").rows() == [(1, "b"), (2, "c"), (3, "a")]
    assert not any("seed" in note for note in ranking.notes)


sides = st.lists(st.sampled_from("abcde"), min_size=2, max_size=2, unique=True)
game = st.tuples(sides, st.integers(0, 4), st.integers(0, 4), st.sampled_from([1, 1, 0.1, 1 / 3, np.pi]))
seasons = st.lists(game.map(lambda g: (*g[0], *g[1:])), min_size=1, max_size=16)


@pytest.mark.parametrize("name", SEARCHING)
@given(rows=seasons)
def test_equals_brute_force(name, rows):
    ranking = reva.rank(games_of(rows), name, time_limit=600)
    best = min(literal_objective(name, rows, order) for order in permutations(ranking.order))
    assert ranking.info["optimal"]
    assert literal_objective(name, rows, ranking.order) == pytest.approx(best)
    assert (ranking.info["objective"], ranking.info["bound"]) == pytest.approx((best, best))


@given(
    st.lists(st.tuples(st.sampled_from("uvwx"), st.sampled_from("abcdef"), st.integers(1, 5)), min_size=4),
    st.booleans(),
)
def test_kemeny_on_scores_takes_the_optimum_nearest_the_means(rows, lower_is_better):
    marks = {(judge, item): -score if lower_is_better else score for judge, item, score in rows}
    means = {item: np.mean([s for (_, i), s in marks.items() if i == item]) for _, item in marks}
    against = {
        (a, b): (sum(marks.get((j, a), 9) < marks.get((j, b), -9) for j in "uvwx"), int(means[a] < means[b]))
        for a, b in permutations(means, 2)
    }

    def faults(order):
        return [sum(against[pair][kind] for pair in combinations(order, 2)) for kind in (0, 1)]

    scores = reva.Scores(frame(rows, "judge item score"), lower_is_better=lower_is_better, repeats="last")
    assert faults(reva.rank(scores, "kemeny", time_limit=600).order) == min(map(faults, permutations(means)))


@given(st.permutations(range(1, 16)), st.lists(st.booleans(), min_size=15, max_size=15))
def test_ranked_pairs_gives_the_order_whose_strongest_upset_is_weakest(weights, flips):
    pairs = [pair[::-1] if flip else pair for pair, flip in zip(combinations("abcdef", 2), flips, strict=True)]
    net = dict(zip(pairs, weights, strict=True))
    rows = [row for (a, b), weight in net.items() for row in [(a, b, 1, 0, weight + 2), (a, b, 0, 9, 2)]]
    best = min(
        permutations("abcdef"), key=lambda o: sum(2 ** net[b, a] for a, b in combinations(o, 2) if (b, a) in net)
    )
    assert reva.rank(games_of(rows), "ranked-pairs").order == list(best)


@pytest.mark.parametrize("name", [*SEARCHING, "ranked-pairs"])
def test_the_seed_breaks_a_cycle_and_a_note_says_so(name):
    cycle = games_of([("a", "b", 1, 0), ("b", "c", 1, 0), ("c", "a", 1, 0)])
    rankings = [reva.rank(cycle, name, seed=seed) for seed in range(16)]
    assert {ranking.order[0] for ranking in rankings} == set("abc")
    assert all(any("seed broke perfect ties" in note for note in ranking.notes) for ranking in rankings)


@pytest.mark.parametrize("name", [*SEARCHING, "ranked-pairs"])
def test_names_and_row_order_do_not_matter(name):
    rows = random_season(14, 150)
    renamed = [(a[::-1], b[::-1], *points) for a, b, *points in reversed(rows)]
    assert [item[::-1] for item in reva.rank(games_of(renamed), name).order] == reva.rank(games_of(rows), name).order


@pytest.mark.parametrize("solver", ["exact", "evolutionary"])
@pytest.mark.parametrize("name", SEARCHING)
def test_an_order_cut_short_says_so(name, solver):
    rows = random_season(60, 1500)
    ranking = reva.rank(games_of(rows), name, time_limit=1e-4, solver=solver)
    assert ranking.info["timed_out"] and not ranking.info["optimal"]
    assert (
        ranking.info["bound"] < ranking.info["objective"] == pytest.approx(literal_objective(name, rows, ranking.order))
    )
    assert any("not proved optimal" in note and "cut the search short" in note for note in ranking.notes)


def test_games_without_points_count_each_win_as_1():
    ranking = reva.rank(reva.Games({"winner": ["x", "y", "x"], "loser": ["y", "z", "z"]}), "rank-differential")
    assert ranking.order == ["x", "y", "z"]
    assert any("margin of 1" in note for note in ranking.notes)


@pytest.mark.parametrize("option", [{"time_limit": 0}, {"time_limit": "inf"}, {"patience": 0}, {"solver": "best"}])
def test_refuses_bad_options(option):
    with pytest.raises(reva.RevaError, match="must be"):
        reva.rank(games_of(SEASON), "kemeny", **option)


@pytest.mark.parametrize(
    ("name", "limit"),
    [("kemeny", 5000), ("rank-differential", 2000), ("rating-differential", 2000), ("ranked-pairs", 20000)],
)
def test_refuses_too_many_items(name, limit):
    with pytest.raises(reva.RevaError, match=f"at most {limit:,} items"):
        reva.rank(games_of([(f"t{i}", f"t{i + 1}", 1, 0) for i in range(limit)]), name)
