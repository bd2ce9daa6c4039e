"""Judges who give both sides points have the same flaws as those who only vote."""

import numpy as np
import pytest
from vote_samples import column, kinds, names, pairs, rank_coverage

import reva


def scored(a, b, margin, sides=("model_a", "model_b"), **more):
    items = names("i", max(a.max(), b.max()) + 1)
    return {
        sides[0]: items.gather(a),
        sides[1]: items.gather(b),
        "score_a": 50 + margin,
        "score_b": 50 + 0 * margin,
        **more,
    }


def test_margins_on_shared_prompts_count_for_what_they_are_worth():
    held, learned = [], []
    for random in map(np.random.default_rng, range(4)):
        (a, b), prompt = pairs(12, 2000, random), random.integers(8, size=2000)
        strengths = random.normal(0, 2, 12)
        cells = strengths[:, None] + random.normal(0, 4, (12, 8))
        margin = cells[a, prompt] - cells[b, prompt] + random.normal(0, 6, 2000)
        games = reva.Games(scored(a, b, margin, prompt=names("p", 8).gather(prompt)))
        ranking = reva.rank(games)
        held.append([rank_coverage(each, strengths) for each in (ranking, reva.rank(games, clusters=False))])
        learned.append([ranking.info["cluster_sd"], ranking.info["noise"]])
    assert np.mean(held, 0)[0] > 0.85 > np.mean(held, 0)[1]
    assert np.mean(learned, 0) == pytest.approx([4, 6], rel=0.1)


def test_length_and_position_are_fitted_as_least_squares_fits_them():
    random = np.random.default_rng(0)
    a, b = np.sort(pairs(6, 3000, random), axis=0)
    length = 40.0 * (b - a) + random.normal(0, 60, 3000)
    margin = a - b + 0.05 * length - 3 + random.normal(0, 4, 3000)
    ranking = reva.rank(reva.Games(scored(a, b, margin, length=length), covariates=["length"]), robust=False)
    design = np.column_stack([np.eye(6)[a] - np.eye(6)[b], length, np.ones(3000)])
    *ratings, worth, first = np.linalg.lstsq(design, margin)[0]
    assert column(ranking) == pytest.approx(ratings, abs=0.1)  # The prior shrinks them a little.
    assert ranking.info["covariates"]["length"] == pytest.approx(worth, rel=0.01)
    assert ranking.info["home_advantage"] == pytest.approx(first, rel=0.02)
    assert {"position-bias", "covariates"} <= kinds(ranking).keys()


@pytest.mark.parametrize(("sides", "flags"), [(("model_a", "model_b"), ["backwards"]), (("home", "away"), [])])
def test_a_judge_who_swaps_the_scores_is_seen_through_but_a_referee_is_no_judge(sides, flags):
    random = np.random.default_rng(0)
    (a, b), judge = pairs(10, 600, random), random.integers(4, size=600)
    margin = np.where(judge == 0, -1, 1) * (a - b + random.normal(0, 4, 600))
    ranking = reva.rank(reva.Games(scored(a, b, margin, sides, judge=names("j", 4).gather(judge))))
    assert [kind.removeprefix("judge-") for kind in kinds(ranking) if kind.startswith("judge-")] == flags
    assert np.polyfit(np.arange(10), column(ranking), 1)[0] == pytest.approx(1 if flags else 0.5, abs=0.12)
