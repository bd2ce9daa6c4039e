"""Every judge scores every model on every prompt, or on some."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reva
from reva.core.convert import convert
from reva.core.lists import Lists
from reva.core.scores import Scores


def built(item, judge, prompt, score, **options):
    (items, item), (judges, judge) = (np.unique(codes, return_inverse=True) for codes in (item, judge))
    names = (pl.Series([f"{kind}{n:03}" for n in codes]) for kind, codes in (("m", items), ("j", judges)))
    return Scores(*names, item, judge, score, cluster=prompt, **options)


def evaluation(seed, models=10, judges=3, prompts=20, knack=0.8, taste=0.0):
    rng = np.random.default_rng(seed)
    item, judge, prompt = np.indices((models, judges, prompts)).reshape(3, -1)
    truth = rng.normal(0, 0.4, models)
    score = truth[item] + rng.normal(0, 0.7, judges)[judge] + np.linspace(-2, 2, prompts)[prompt]
    score += rng.normal(0, knack, (models, prompts))[item, prompt] + rng.normal(0, taste, (models, judges))[item, judge]
    return np.array([item, judge, prompt]), score + rng.normal(0, 0.6, len(item)), truth


@pytest.mark.parametrize(
    ("population", "kept"),
    [
        ({"judges": 8}, lambda item, judge, prompt: item >= 0),
        ({"knack": 0, "taste": 0.4}, lambda item, judge, prompt: item >= 0),
        ({"judges": 1}, lambda item, judge, prompt: item >= 0),
        ({"judges": 7}, lambda item, judge, prompt: (item + prompt) % 7 == judge),
        ({}, lambda item, judge, prompt: (item % 2 == 0) | (prompt >= 10)),
        ({"prompts": 80}, lambda item, judge, prompt: prompt * 7 % 80 // 8 == item),
    ],
    ids=["knacks", "tastes", "one judge", "one score an answer", "easy prompts for some", "prompts of their own"],
)
def test_gaps_are_covered_nine_times_in_ten(population, kept):
    covered, (a, b) = [], np.triu_indices(10, 1)
    for seed in range(15):
        codes, score, truth = evaluation(seed, **population)
        ranking = reva.rank(built(*codes[:, kept(*codes)], score[kept(*codes)]))
        belief = ranking.posterior.take(np.argsort(ranking.order))
        error = belief.mean - truth
        covered += list(np.abs(error[a] - error[b]) < 1.645 * np.sqrt(belief.gap_variance(a, b)))
    assert 0.83 < np.mean(covered) < 0.96


def test_two_models_get_the_error_of_the_paired_test():
    codes, score, _ = evaluation(0, models=2, judges=1, prompts=400)
    score += codes[0]
    gaps, belief = np.subtract(*score.reshape(2, -1)), reva.rank(built(*codes, score)).posterior
    assert belief.gap_variance(np.array([0]), np.array([1])) == pytest.approx(gaps.var(ddof=1) / 400, rel=0.1)


@pytest.mark.parametrize("method", ["calibrated", "reva", "bradley-terry", "massey", "colley", "ranked-pairs"])
def test_easy_prompts_and_generous_judges_lift_no_model(method):
    item, judge, prompt = np.indices((4, 2, 12)).reshape(3, -1)
    kept = (item > 0) | ((prompt >= 8) & ((judge == 1) | (prompt == 8)))
    score = 0.5 * item + 2 * judge + prompt + np.random.default_rng(0).normal(0, 0.05, len(item))
    ranking = reva.rank(built(item[kept], judge[kept], prompt[kept], score[kept]), method)
    assert ranking.order == ["m003", "m002", "m001", "m000"]
    assert ranking.table["mean"].arg_max() == 3
    if method == "calibrated":
        assert "it drew easy prompts (-" in ranking.table["why"][3]


def test_leniency_is_what_sets_the_judges_averages_apart():
    codes, score, _ = evaluation(2)
    judges = reva.rank(built(*codes, score)).judges
    assert judges["leniency"].to_numpy() == pytest.approx(judges["mean"].to_numpy() - score.mean(), abs=0.05)


def test_repeats_become_one_list_a_prompt():
    codes, score, _ = evaluation(0)
    lists = convert(built(*codes, score, lower_is_better=True), (Lists,))[0]
    assert lists.lengths.tolist() == [10] * 20
    assert lists.item[:10].tolist() == score.reshape(10, 3, 20)[..., 0].mean(1).argsort().tolist()


def test_flaws_are_seen_through_among_repeats():
    codes, score, _ = evaluation(1, judges=4)
    sound = reva.rank(built(*codes[:, codes[1] > 0], score[codes[1] > 0]))
    score = np.where(codes[1] == 0, -score, score)
    score[-1] = 999
    ranking = reva.rank(built(*codes, score))
    found = {note.kind: note for note in ranking.notes}
    assert found["backwards-judge"].names == ("j000",) and found["wild-score"].rows == (len(score),)
    assert np.corrcoef([r.table.sort("item")["rating"] for r in (ranking, sound)])[0, 1] > 0.99


@given(st.dictionaries(st.tuples(*[st.integers(0, 2)] * 3), st.integers(0, 5) | st.floats(-1e9, 1e9), min_size=1))
def test_any_repeats_give_a_finite_fit(cells):
    scores = built(*np.array(list(cells)).T, np.array(list(cells.values()), dtype=float))
    assert np.isfinite(reva.rank(scores, top=1).table.select("rating", "low", "high", "chance").to_numpy()).all()
