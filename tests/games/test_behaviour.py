"""What must hold on awkward schedules, and of intervals and predictions."""

import numpy as np
import pytest
from game_samples import SEASON, WEIGHTED, games, league, rated, seasons
from hypothesis import given

import reva
from reva.models.comparisons import elo
from reva.models.comparisons.uncertainty import joint_posterior
from reva.numerics import laplacian
from reva.numerics.graph import Graph
from reva.numerics.weak_modes import weak_modes

ORDERLESS = ["spread", "massey", "colley", "markov", "offense-defense", "keener", "bradley-terry", "hits"]


def ladder(size, *scores):
    return games([(f"t{rung:05}", f"t{rung + 1:05}", *score) for rung in range(size - 1) for score in scores])


@pytest.mark.parametrize("method", ORDERLESS)
@given(seasons)
def test_a_weight_is_a_number_of_games(method, rows):
    repeated = games([row[:4] for row in rows for _ in range(row[4])])
    assert rated(games(rows, WEIGHTED), method) == pytest.approx(rated(repeated, method), abs=1e-6)


@pytest.mark.parametrize("method", ORDERLESS)
@pytest.mark.parametrize("size", [3, 4, 700])
def test_a_cycle_of_equal_wins_is_a_tie(method, size):
    rows = [(f"t{team}", f"t{(team + 1) % size}", 3, 1, 0.1) for team in range(size)]
    assert set(reva.rank(games(rows, "home away home_score away_score weight"), method).table["rank"]) == {1}


@pytest.mark.parametrize("method", [*ORDERLESS, "elo"])
@pytest.mark.parametrize("scores", [[(2, 0)], [(3, 1), (3, 1), (1, 2)]])
def test_a_ladder_converges_with_its_top_above_its_bottom(method, scores):
    ratings = rated(ladder(701, *scores), method)
    assert np.isfinite(ratings).all()
    assert ratings[0] > ratings[-1]


def test_ladders_are_solved_exactly():
    rungs = ladder(3000, (3, 1), (3, 1), (1, 2))
    assert np.diff(rated(rungs, "massey")) == pytest.approx(-1, abs=1e-7)
    assert np.diff(rated(rungs, "bradley-terry", prior=0)) == pytest.approx(-np.log(2), abs=1e-7)
    shares = rated(ladder(400, (101, 100)), "markov", votes="points", damping=1)
    assert shares[1:-2] / shares[2:-1] == pytest.approx(1.01)


@pytest.mark.parametrize("method", ORDERLESS)
def test_like_groups_that_never_meet_are_rated_alike(method):
    both = games(SEASON + [(f"z{a}", f"z{b}", *points) for a, b, *points in SEASON])
    ratings = rated(both, method)
    assert ratings[:5] == pytest.approx(ratings[5:], abs=1e-9)
    assert any("never meet" in note for note in reva.rank(both, method).notes)


@pytest.mark.parametrize("method", [*ORDERLESS, "elo"])
@pytest.mark.parametrize("recency", [{"kind": "linear"}, {"half_life": 0.01}])
def test_games_that_weigh_nothing_leave_ratings_finite(method, recency):
    rows = [(*game, f"2020-01-{day + 2:02}") for day, game in enumerate(SEASON)] + [("Old", "Duke", 1, 0, "2020-01-01")]
    assert np.isfinite(rated(games(rows, "a b score_a score_b date").by_recency(**recency), method)).all()


@pytest.mark.parametrize("ridge", [0, 0.3])
def test_iteration_and_sampling_agree_with_dense_algebra(monkeypatch, ridge):
    random = np.random.default_rng(0)
    first, second = np.nonzero(np.triu(random.random((200, 200)) < 0.03, 1) | np.eye(200, k=1, dtype=bool))
    graph, weights = Graph(first, second, np.zeros(200, int)), random.uniform(0.2, 2, len(first))
    target, dense = graph.net(random.normal(size=len(first))), laplacian.Laplacian(graph, weights, ridge)

    def deviations(system):
        return joint_posterior(np.zeros(200), system, lambda: weak_modes(graph, weights), noise=1).sd

    solution, exact, variances = dense.solve(target), deviations(dense), dense.variances()
    monkeypatch.setattr(laplacian, "DENSE_SOLVE", 0)
    sparse = laplacian.Laplacian(graph, weights, ridge)
    assert sparse.solve(target) == pytest.approx(solution, abs=1e-9)
    assert deviations(sparse) == pytest.approx(exact, rel=0.12)
    assert not ridge or ridge * sparse.variances().sum() == pytest.approx(ridge * variances.sum(), abs=2)


def test_compiled_elo_equals_plain_elo(monkeypatch):
    plain = rated(games(SEASON), "elo")
    monkeypatch.setattr(elo, "_WORTH_COMPILING", 0)
    assert rated(games(SEASON), "elo") == pytest.approx(plain)


def test_elo_follows_dates_then_rows():
    rows = [(*game, f"2020-01-{day // 2 + 1:02}") for day, game in enumerate(SEASON)]
    assert rated(games(rows[4:] + rows[:4], "a b score_a score_b date"), "elo") == pytest.approx(
        rated(games(SEASON), "elo")
    )


def test_spread_finds_the_home_advantage_and_its_intervals_hold_the_truth():
    truth = np.random.default_rng(1).normal(size=400)
    played = reva.Games(league(truth, 2000, home=0.5))
    low, high = rated(played, column="low"), rated(played, column="high")
    assert 0.85 < np.mean((low < truth - truth.mean()) & (truth - truth.mean() < high)) < 0.95
    assert reva.rank(played).info["home_advantage"] == pytest.approx(0.5, abs=0.08)
    assert reva.rank(played, home=False).info["home_advantage"] == 0


def test_one_rout_does_not_put_a_newcomer_first():
    frame = league(np.linspace(-1, 1, 20), 600)
    extra = [("new", "t00000", 40, 20), ("new", "t00005", 20, 20), ("t00010", "new", 21, 20)]
    played = reva.Games(
        {name: [*frame[name], *more] for name, more in zip(frame, zip(*extra, strict=True), strict=True)}
    )
    assert reva.rank(played, "massey").order[0] == "new"
    assert "new" not in reva.rank(played).order[:3]


@pytest.mark.parametrize("method", ["spread", "bradley-terry"])
def test_noise_yields_no_confident_place(method):
    decisions = [reva.rank(reva.Games(league(np.zeros(40), 4000, seed)), method, top=10).table for seed in range(5)]
    assert not any("in" in table["decision"] for table in decisions)


def test_a_long_list_is_not_taken_for_all_its_pairs():
    lists = reva.Lists.of([np.random.default_rng(seed).permutation(100) for seed in range(4)])
    width = rated(lists, "bradley-terry", "high", prior=0.01) - rated(lists, "bradley-terry", "low", prior=0.01)
    assert np.median(width) == pytest.approx(2 * 1.645 * np.sqrt(4 / 3 / 4), rel=0.15)


@pytest.mark.parametrize("method", ["spread", "bradley-terry", "elo"])
def test_predictions_favour_the_better_side_and_add_up(method):
    ranking = reva.rank(games(SEASON), method)
    there, back = ranking.predict("Miami", "Duke"), ranking.predict("Duke", "Miami")
    assert 0.5 < there.chance < 1
    assert there.chance + back.chance == pytest.approx(1)
    assert (there.margin is not None) == (method == "spread")


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("bradley-terry", {"prior": 0}, "no finite ratings: '(Duke|Miami)'"),
        ("bradley-terry", {"prior": -1}, "prior must be"),
        ("markov", {"damping": 1.5}, "damping must be"),
        ("markov", {"votes": "yards=1"}, "no pair of columns for 'yards'"),
        ("markov", {"votes": "losses=0"}, "not all 0"),
        ("elo", {"k": 0}, "k must be a number from 1e-9"),
        ("borda", {}, "needs ranked lists"),
        ("massey", {"unlisted": "last"}, "unlisted applies only"),
    ],
)
def test_bad_options_are_refused(method, options, message):
    with pytest.raises(reva.RevaError, match=message):
        reva.rank(games(SEASON), method, **options)


def test_totals_too_large_for_memory_are_refused():
    with pytest.raises(reva.RevaError, match="borda, rrf"):
        reva.rank(reva.Lists.of([range(20_000)]), "massey")
