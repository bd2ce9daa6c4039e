"""Votes by judges who keep to their own opinions."""

import numpy as np
import pytest
from scipy.stats import truncnorm

from reva.models.comparisons.bradley_terry import fit_votes
from reva.models.comparisons.tastes import LOG_ODDS, truncated
from reva.models.comparisons.votes import Votes


def votes(taste, items=40, judges=12, count=900, first=0.0, backwards=0, spread=1.0, seed=0):
    """Drawn from the model itself, in its own unit."""
    rng = np.random.default_rng(seed)
    truth, judge = spread * rng.standard_normal(items), np.arange(count) % judges
    opinion = truth[:, None] + taste**0.5 * rng.standard_normal((items, judges))
    opinion[:, :backwards] *= -1
    a = rng.integers(items, size=count)
    b = (a + rng.integers(1, items, size=count)) % items
    gap = opinion[a, judge] - opinion[b, judge] + first + (2 * (1 - taste)) ** 0.5 * rng.standard_normal(count)
    side = np.ones(count, np.int8)
    return Votes(items, a, b, (gap > 0) * 1.0, side=side, judge=judge, cluster=judge), truth - truth.mean()


@pytest.mark.parametrize(("lead", "margin", "tied"), [(0.3, 0.0, False), (-2.5, 0.4, False), (1.5, 0.6, True)])
def test_the_moments_are_those_of_a_truncated_normal(lead, margin, tied):
    mean, variance = truncnorm.stats(*((-margin - lead, margin - lead) if tied else (margin - lead, np.inf)))
    assert truncated(lead, margin, tied) == pytest.approx((mean, 1 - variance), abs=1e-3)


@pytest.mark.parametrize("taste", [0.1, 0.95])
def test_it_learns_how_far_judges_keep_to_their_opinions_and_its_intervals_hold(taste):
    shares, misses = [], []
    for seed in range(6):
        given, truth = votes(taste, seed=seed)
        fit = fit_votes(given)
        assert fit.converged
        shares.append((fit.cluster_sd / LOG_ODDS) ** 2)
        misses.append(np.abs(fit.strengths - LOG_ODDS * truth) > 1.645 * fit.posterior().sd)
    assert np.mean(shares) == pytest.approx(taste, abs=0.12)
    assert 0.05 < np.mean(misses) < 0.17


def test_a_backwards_judge_and_a_liking_for_the_first_do_little_harm():
    given, truth = votes(0.9, first=1.0, backwards=2)
    assert np.corrcoef(fit_votes(given).strengths, truth)[0, 1] > 0.88


def test_tastes_alone_give_no_confident_winner():
    for seed in range(4):
        assert fit_votes(votes(0.95, judges=3, spread=0, seed=seed)[0]).posterior().chance(4).max() < 0.9


def test_the_order_of_the_votes_changes_nothing():
    given, _ = votes(0.9, count=300)
    turned = {name: getattr(given, name)[::-1] for name in ("a", "b", "result", "side", "judge", "cluster")}
    assert fit_votes(Votes(given.size, **turned)).strengths == pytest.approx(fit_votes(given).strengths, abs=1e-6)


def test_judges_who_differ_in_taste_are_not_called_backwards_and_one_who_is_backwards_is():
    for seed in range(5):
        given, _ = votes(0.99, items=25, judges=25, count=500, spread=0.35, seed=seed)
        assert fit_votes(given).judges.chances[:, 0].max() < 0.9
    assert np.flatnonzero(fit_votes(votes(0.9, backwards=2)[0]).judges.chances[:, 0] > 0.9).tolist() == [0, 1]
