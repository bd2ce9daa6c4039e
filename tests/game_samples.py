"""Small inputs for the tests of games and lists."""

import numpy as np
from hypothesis import strategies as st

import reva

# The running example of Langville's slides. Its teams, in order, are Duke, Miami, UNC, UVA and VT.
SEASON = [
    ("Duke", "Miami", 7, 52),
    ("Duke", "UNC", 21, 24),
    ("Duke", "UVA", 7, 38),
    ("Duke", "VT", 0, 45),
    ("Miami", "UNC", 34, 16),
    ("Miami", "UVA", 25, 17),
    ("Miami", "VT", 27, 7),
    ("UNC", "UVA", 7, 5),
    ("UNC", "VT", 3, 30),
    ("UVA", "VT", 14, 52),
]
POLLS = [poll.split() for poll in ("VT Miami UVA UNC Duke", "Miami VT UVA UNC Duke", "Miami VT UNC UVA Duke")]


def frame(rows, header="a b score_a score_b"):
    return dict(zip(header.split(), map(list, zip(*rows, strict=True)), strict=True))


def games(rows, header="a b score_a score_b", **options):
    return reva.Games(frame(rows, header), **options)


def rated(data, method=None, column="rating", **options):
    """A column of the ranking, in the order of the data's items."""
    ranking = reva.rank(data, method, **options)
    assert ranking.info["converged"]
    values = dict(ranking.table.select("item", column).rows())
    return np.array([values[item] for item in data.items])


def league(strengths, count, seed=0, home=0.0):
    """Games with normal margins, of deviation 1, between teams drawn at random."""
    random, size = np.random.default_rng(seed), len(strengths)
    a = random.integers(size, size=count)
    b = (a + random.integers(1, size, count)) % size
    margin = strengths[a] - strengths[b] + home + random.normal(size=count)
    names = np.array([f"t{team:05}" for team in range(size)])
    return {"home": names[a], "away": names[b], "home_score": 20 + margin, "away_score": np.full(count, 20.0)}


_teams = st.lists(st.sampled_from("pqrstu"), min_size=2, max_size=2, unique=True)
_game = st.builds(lambda sides, *rest: (*sides, *rest), _teams, st.integers(0, 5), st.integers(0, 5), st.integers(1, 3))
seasons = st.lists(_game, min_size=1, max_size=14)
WEIGHTED = "a b score_a score_b weight"
score_sheets = st.lists(
    st.dictionaries(st.sampled_from("pqrstu"), st.integers(0, 4), min_size=1), min_size=1, max_size=5
)
