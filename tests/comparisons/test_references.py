"""The models of votes and orders against other implementations, and against slow, obvious twins."""

import choix
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from vote_samples import column, names, pairs, voted

import reva
from reva.core.games import Games
from reva.core.lists import Lists
from reva.models.comparisons.bradley_terry import fit_votes
from reva.models.comparisons.plackett_luce import fit_orders
from reva.models.comparisons.votes import Votes
from reva.numerics import laplacian

OFF = dict.fromkeys(["advantage", "ties", "judges", "clusters", "divisions", "covariates"], False)


def gap_errors(ranking):
    """Each item's error less that of the first by name."""
    rows = ranking.table["item"].arg_sort().to_numpy()
    return np.sqrt(ranking.posterior.gap_variance(rows[1:], rows[:1]))


def test_sides_and_covariates_match_a_logistic_regression():
    random = np.random.default_rng(0)
    (a, b), strengths = pairs(5, 4000, random), np.linspace(-1, 1, 5)
    length = 100 * (strengths[a] - strengths[b] + random.normal(size=4000))
    games = voted(a, b, strengths[a] - strengths[b] + 0.4 + length / 200, random, covariates={"length": length})
    ours = reva.rank(games, prior=0, advantage=True)
    theirs = sm.Logit(games.result, np.c_[(np.eye(5)[a] - np.eye(5)[b])[:, 1:], np.ones(4000), length]).fit(disp=0)
    assert column(ours)[1:] - column(ours)[0] == pytest.approx(theirs.params[:4], abs=0.005)
    assert [ours.info["advantage"], ours.info["covariates"]["length"]] == pytest.approx(theirs.params[4:], rel=0.01)
    assert gap_errors(ours) == pytest.approx(theirs.bse[:4], rel=0.01)


def test_with_every_extra_off_it_is_the_textbook_fit():
    random = np.random.default_rng(1)
    (a, b), judge, cluster = pairs(8, 600, random), random.integers(4, size=600), random.integers(5, size=600)
    log_odds = np.where(judge == 0, -1, 1) * (a - b) / 4 + 0.5
    games = voted(a, b, log_odds, random, 0.5, judge, cluster=cluster, covariates={"length": log_odds})
    halves = [(i, j) for i, j, won in zip(a, b, games.result, strict=True) for _ in range(int(2 * won))]
    halves += [(j, i) for i, j, won in zip(a, b, games.result, strict=True) for _ in range(int(2 - 2 * won))]
    assert column(reva.rank(games, prior=0.5, **OFF)) == pytest.approx(choix.opt_pairwise(8, halves, 0.5), abs=1e-5)


@pytest.mark.parametrize("dense", [600, 5])
def test_ties_and_clusters_are_at_the_mode_of_the_stated_model(monkeypatch, dense):
    random = np.random.default_rng(2)
    (a, b), cluster, knack = pairs(4, 300, random), random.integers(3, size=300), random.normal(0, 1.5, (4, 3))
    games = voted(a, b, knack[a, cluster] - knack[b, cluster] + 0.3, random, 0.7, cluster=cluster)
    monkeypatch.setattr(laplacian, "DENSE_SOLVE", dense)
    ours = reva.rank(games, prior=0.4)

    def loss(unknowns):
        strengths, own, (side, tie) = unknowns[:4], unknowns[4:16].reshape(4, 3), unknowns[16:]
        cells = strengths[:, None] + own
        half = (cells[a, cluster] - cells[b, cluster] + side) / 2
        odds = np.exp([-half, np.full(300, tie), half])
        fit = np.log(odds[(2 * games.result).astype(int), range(300)] / odds.sum(axis=0)).sum()
        return (
            0.4 * strengths @ strengths + (own**2).sum() / ours.info["cluster_sd"] ** 2 + side**2 + tie**2 / 10
        ) / 2 - fit

    mode = minimize(loss, np.zeros(18), tol=1e-9).x
    covariance = np.linalg.inv(sm.tools.numdiff.approx_hess(mode, loss))[:4, :4]
    centring = np.eye(4) - 1 / 4
    assert [*column(ours), ours.info["advantage"]] == pytest.approx([*mode[:4], mode[16]], abs=1e-4)
    assert ours.info["tie_odds"] == pytest.approx(np.exp(mode[17]), rel=1e-4)
    errors = (column(ours, "high") - column(ours)) / 1.645
    assert errors == pytest.approx(np.sqrt(np.diag(centring @ covariance @ centring)), rel=0.01)


def orders(size, count, seed, levels=None):
    """Lists of two to six items, as entries. With `levels`, ranks are coarse, so that items tie."""
    random = np.random.default_rng(seed)
    lengths = random.integers(2, 7, count)
    item = np.concatenate([random.choice(size, length, replace=False) for length in lengths])
    rank = -(item / size * 2 + random.gumbel(size=len(item)))
    rank = rank if levels is None else np.round(rank * levels)
    return Lists(names("i", size), names("j", count), item, np.repeat(np.arange(count), lengths), rank)


@pytest.mark.parametrize("prior", [0, 0.5])
def test_lists_match_choix(prior):
    lists = orders(9, 80, 0)
    rankings = [ranking.tolist() for ranking in np.split(lists.item, lists.starts[1:])]
    expected = choix.opt_rankings(9, rankings, prior / 2, tol=1e-10) if prior else choix.ilsr_rankings(9, rankings)
    assert column(reva.rank(lists, "bradley-terry", prior=prior)) == pytest.approx(expected, abs=1e-6)


def test_tied_lists_match_a_cox_regression_with_efrons_ties():
    lists = orders(6, 150, 1, levels=1)
    placed = lists.position < lists.position[lists.starts + lists.lengths - 1][lists.judge]
    design = np.eye(6)[lists.item][:, 1:]
    theirs = sm.PHReg(lists.position, design, placed, strata=lists.judge, ties="efron").fit()
    ours = reva.rank(lists, "bradley-terry", prior=0)
    assert column(ours)[1:] - column(ours)[0] == pytest.approx(theirs.params, abs=1e-6)
    assert gap_errors(ours) == pytest.approx(theirs.bse, rel=0.02)


def test_orders_of_two_are_votes_and_a_weight_is_a_number_of_orders():
    random = np.random.default_rng(3)
    (a, b), weight = pairs(7, 60, random), random.integers(0, 4, 60).astype(float)
    fit = fit_orders(8, np.c_[a, b].ravel(), np.arange(120) // 2, np.arange(120) % 2, 0.3, weight=weight)
    votes = reva.rank(Games(names("i", 7), a, b, np.ones(60), weight=weight), prior=0.3, divisions=False)
    assert fit.strengths == pytest.approx([*column(votes), 0], abs=1e-7)


def test_many_lists_get_nearly_the_exact_errors(monkeypatch):
    lists = orders(60, 200, 4)
    exact = column(reva.rank(lists, "bradley-terry"), "high")
    monkeypatch.setattr(laplacian, "DENSE_SOLVE", 0)
    assert column(reva.rank(lists, "bradley-terry"), "high") == pytest.approx(exact, abs=0.04)


_vote = st.tuples(
    st.integers(0, 4),
    st.integers(1, 4),
    st.sampled_from([0, 0.5, 1]),
    st.sampled_from([0, 1e-6, 1, 1, 1, 1e6]),
    st.integers(0, 3),
    st.integers(0, 2),
    st.sampled_from([0, 1, -1, 1e-12, 1e12]),
)


@given(st.lists(_vote, min_size=1, max_size=40))
def test_any_finite_votes_give_a_finite_fit(rows):
    a, step, result, weight, judge, cluster, length = map(np.array, zip(*rows, strict=True))
    more = {"judge": judge, "judges": names("j", 4), "cluster": cluster, "covariates": {"length": 1.0 * length}}
    games = Games(names("i", 5), a, (a + step) % 5, 1.0 * result, weight=1.0 * weight, ordered=True, **more)
    ranking = reva.rank(games, top=1)
    assert np.isfinite(ranking.table.select("rating", "low", "high", "chance").to_numpy()).all()


def test_pooling_like_votes_changes_nothing():
    random = np.random.default_rng(5)
    (a, b), side = pairs(6, 2000, random), random.integers(-1, 2, 2000)
    result = voted(a, b, (a - b + side) / 3, random, 0.5).result
    pooled, apart = (fit_votes(Votes(6, a, b, result, weight, side)) for weight in (None, np.ones(2000)))
    assert len(Votes(6, a, b, result, None, side).pooled().a) <= 270
    assert [*pooled.strengths, pooled.advantage] == pytest.approx([*apart.strengths, apart.advantage])
