import numpy as np
import pytest
from vote_samples import column, names, pairs, voted

import reva
from reva.core.games import Games
from reva.core.scores import Scores


def marked(noise, size=500, judges=6):
    random = np.random.default_rng(0)
    judge, item = np.indices((judges, size)).reshape(2, -1)
    score = random.normal(size=size)[item] + random.normal(size=judges)[judge] + random.normal(0, noise, len(item))
    return Scores(names("i", size), names("j", judges), item, judge, score)


@pytest.mark.parametrize("noise", [0.7, 2])
def test_scores_get_the_figures_of_classical_test_theory(noise):
    figures = reva.rank(marked(noise), reliability=True).info["reliability"]
    expected = {"separation": 1 / (1 + noise**2 / 6), "split_half": 1 / (1 + noise**2 / 3)}
    assert figures == pytest.approx(expected, abs=0.07)


@pytest.mark.parametrize("judged", [True, False])
def test_separation_of_votes_is_the_squared_correlation_with_the_truth(judged):
    random = np.random.default_rng(0)
    (a, b), strengths = pairs(120, 1200, random), random.normal(size=120)
    games = voted(a, b, strengths[a] - strengths[b], random, judge=np.arange(1200) % 8 if judged else None)
    ranking = reva.rank(games, reliability=True)
    separation, split_half = ranking.info["reliability"].values()
    assert separation == pytest.approx(np.corrcoef(column(ranking), strengths)[0, 1] ** 2, abs=0.06)
    assert 2 * split_half / (1 + split_half) == pytest.approx(separation, abs=0.06)  # Spearman and Brown.


def test_what_cannot_be_had_is_none_and_said():
    assert "reliability" not in reva.rank(marked(1, 5)).info
    assert reva.rank(marked(1, 20), "mean", reliability=True).info["reliability"]["separation"] is None
    alone = reva.rank(marked(1, 20, judges=1), reliability=True)
    assert alone.info["reliability"]["split_half"] is None
    assert "no split-half" in alone.notes[-1]


def test_a_tally_is_split_vote_by_vote():
    a, b = np.nonzero(~np.eye(5, dtype=bool))
    tally = Games(names("i", 5), a, b, np.ones(20), weight=np.round(200 / (1 + np.exp((b - a) / 3))))
    assert reva.rank(tally, reliability=True).info["reliability"]["split_half"] > 0.95


def test_lists_that_agree_are_wholly_reliable_by_a_method_that_only_orders():
    lists = reva.Lists.of([list("abcde")] * 4)
    assert reva.rank(lists, "kemeny", reliability=True).info["reliability"]["split_half"] == pytest.approx(1)
