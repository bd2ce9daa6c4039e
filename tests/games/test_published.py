"""The worked examples of Langville's slides, and the usual definitions on the same five teams."""

import choix
import numpy as np
import pytest
from game_samples import POLLS, SEASON, games, league, rated

import reva


@pytest.mark.parametrize(
    ("method", "options", "expected", "within"),
    [
        ("massey", {}, [-24.8, 18.2, -8.0, -3.4, 18.0], 1e-9),
        ("colley", {}, np.array([3, 11, 7, 5, 9]) / 14, 1e-9),
        ("markov", {"votes": "margins", "damping": 1}, [0.0883, 0.4415, 0.0950, 0.1104, 0.2648], 5e-5),
        ("markov", {"votes": "losses", "damping": 1}, [0.0876, 0.4380, 0.1460, 0.1095, 0.2190], 5e-5),
        ("markov", {"votes": "points", "damping": 1}, [0.0954, 0.2963, 0.1485, 0.2158, 0.2440], 5e-5),
        ("markov", {"votes": "loser-points", "damping": 1}, [0.0898, 0.4492, 0.1127, 0.1113, 0.2370], 5e-5),
        ("offense-defense", {}, [0.00291, 0.02737, 0.00606, 0.01230, 0.04057], 5e-6),
        ("offense-defense", {"column": "offense"}, [0.4093, 1.8251, 0.5860, 0.9880, 1.3828], 5e-5),
        ("offense-defense", {"column": "defense"}, [140.46, 66.68, 96.70, 80.35, 34.08], 5e-3),
        ("keener", {}, [0.0671, 0.3506, 0.1585, 0.1605, 0.2634], 5e-5),
        ("elo", {}, [-56.24, 57.93, -1.26, -29.24, 28.81], 5e-3),
    ],
)
def test_games(method, options, expected, within):
    assert rated(games(SEASON), method, **options) == pytest.approx(expected, abs=within)


@pytest.mark.parametrize(
    ("method", "options", "expected"),
    [
        ("average-rank", {}, [5, 4 / 3, 11 / 3, 10 / 3, 5 / 3]),
        ("borda", {}, [0, 11, 4, 5, 10]),
        ("rrf", {}, [3 / 65, 1 / 62 + 2 / 61, 2 / 64 + 1 / 63, 2 / 63 + 1 / 64, 1 / 61 + 2 / 62]),
        ("massey", {}, [-2, 5 / 3, -2 / 3, -1 / 3, 4 / 3]),
        ("markov", {"votes": "losses"}, [0.0200, 0.4603, 0.0285, 0.0309, 0.4603]),
        ("markov", {"votes": "margins"}, [0.0200, 0.4659, 0.0243, 0.0259, 0.4638]),
        ("hits", {}, [0, 0.3329, 0.1562, 0.1923, 0.3187]),
    ],
)
def test_lists(method, options, expected):
    assert rated(reva.Lists.of(POLLS), method, **options) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("ratio", [0, 17.881, 0.3329, 0.3447, 25.361]),
        ("markov", [0.0200, 0.4657, 0.0239, 0.0240, 0.4664]),
        ("perron", [0.2672, 0.5884, 0.3240, 0.3253, 0.6095]),
    ],
)
def test_rating_aggregation(by, expected):
    lists = reva.Lists.of([reva.rank(games(SEASON), method) for method in ("offense-defense", "massey", "colley")])
    assert rated(lists, "rating-aggregation", by=by) == pytest.approx(expected, abs=5e-5, rel=3e-5)


@pytest.mark.parametrize("prior", [0, 0.5])
def test_bradley_terry_equals_choix(prior):
    played = reva.Games(league(np.linspace(-1, 1, 12), 400))
    won = played.result == 1
    pairs = list(zip(np.where(won, played.a, played.b), np.where(won, played.b, played.a), strict=True))
    expected = (
        choix.opt_pairwise(12, pairs, prior / 2, tol=1e-9) if prior else choix.ilsr_pairwise(12, pairs, tol=1e-12)
    )
    assert rated(played, "bradley-terry", prior=prior, advantage=False) == pytest.approx(expected, abs=1e-6)
