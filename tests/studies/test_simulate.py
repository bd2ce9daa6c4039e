"""Simulations measure what they say, on fair samples, and repeat exactly."""

import json
import math
import subprocess
import sys
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import reva
from reva import Population, RevaError, simulate
from reva.cli import main
from reva.studies.simulation.archive import Archive
from reva.studies.simulation.dealing import DEALINGS, all_together, in_shifts, play
from reva.studies.simulation.pool import Pool, Reviews
from reva.studies.simulation.showcase import showcase

SMALL = {"items": 16, "judges": 6, "load": 8, "samples": 3, "workers": 1}


def ratings(items=60, judges=90, share=1.0, sign=1):
    rng = np.random.default_rng(0)
    item, judge = np.nonzero(rng.random((items, judges)) < share)
    score = np.round(rng.normal(size=items)[item] + rng.normal(size=len(item)), 2)
    return pl.DataFrame({"item": item, "judge": judge, "score": sign * score})


def rng(seed=0):
    return np.random.default_rng(seed)


def test_generated_judges_have_the_stated_bias_and_noise():
    pool = Population(bias=2, noise=0.5, scale=None).pool(rng(), 400, 500)
    item, judge = np.divmod(np.arange(400 * 500), 500)
    error = (pool.score(item, judge) - pool.truth[item]).reshape(400, 500)
    noise = error - error.mean(0)
    assert error.mean(0).std() == pytest.approx(2, rel=0.1)
    assert noise.std() == pytest.approx(0.5, rel=0.01)
    assert abs(np.corrcoef(noise[:, 1:].ravel(), noise[:, :-1].ravel())[0, 1]) < 0.01
    assert np.array_equal(pool.score(item[::-7], judge[::-7]), pool.score(item, judge)[::-7])
    assert set(Population(scale=(1, 5)).pool(rng(), 400, 500).score(item, judge)) == {1, 2, 3, 4, 5}


def test_a_population_is_learned_from_a_past_event():
    pool, reviews = Population(bias=1.5, noise=0.6, scale=None).even(rng(), 400, 4)
    learned = Population.like(pool.scores(reviews))
    assert (learned.bias, learned.noise) == pytest.approx((1.5, 0.6), rel=0.2)


def test_the_error_of_the_mean_is_what_theory_gives():
    """For normal scores that correlate with the truth by r, a pair is reversed with chance arccos(r) / pi."""
    population = Population(bias=0, noise=1.5, scale=None)
    result = simulate(population, "sample-size", items=200, reviews=[1, 4], methods="mean", samples=30, workers=1)
    for reviews, kendall, error in result.table.select("reviews", "kendall", "kendall_se").iter_rows():
        assert 0 < error < 0.005
        assert kendall == pytest.approx(math.acos((1 + 1.5**2 / reviews) ** -0.5) / math.pi, abs=3 * error)


def test_perfect_judges_find_everything_and_pure_noise_finds_its_share():
    perfect = simulate(Population(0, 0, None), top=3, methods="mean", dealings=DEALINGS, **SMALL).table
    assert perfect["found"].to_list() == [3] * 4 and perfect["kendall"].to_list() == [0] * 4
    noise = simulate(Population(0, 1000), "evaluation", top=6, methods="mean", samples=60, workers=1).table
    assert noise["found"][0] == pytest.approx(6 * 6 / 30, abs=3 * noise["found_se"][0])


def test_ties_and_unscored_items_get_no_credit_from_their_names():
    pool = Pool(np.array([4.0, 3, 2, 1]), 1, lambda item, judge: np.ones(len(item)))
    places = pool.places(reva.rank(pool.scores(Reviews(np.arange(3), np.zeros(3, int))), "mean"))
    assert pool.errors(places, 2) == {"kendall": 0.5, "weighted_kendall": 0.5, "found": 1.0}


def test_tables_follow_from_the_samples():
    result = simulate(**SMALL | {"samples": 5, "load": [6, 8]}, top=4)
    arm = result.samples.filter(load=8, dealing="adaptive", method="calibrated")["found"].to_numpy()
    change = arm - result.samples.filter(load=8, dealing="random", method="mean")["found"].to_numpy()
    for table, values in ((result.table, arm), (result.differences, change)):
        row = table.row(-1, named=True)
        assert (row["found"], row["found_se"]) == pytest.approx((values.mean(), values.std(ddof=1) / 5**0.5))
    assert (row["better"], row["worse"]) == ((change > 1e-9).sum(), (change < -1e-9).sum())
    assert result.table["scores"].to_list() == [36] * 4 + [48] * 4
    assert f"a load of 8, expect to find {arm.mean():.1f} of the true top 4" in result.summary


@pytest.mark.parametrize("held_out", [True, False])
@pytest.mark.parametrize("share", [1, 0.4])
@pytest.mark.parametrize("draw", ["pool", "chosen", "even"])
def test_a_file_gives_real_scores_and_a_truth_from_the_right_judges(draw, share, held_out):
    scores = reva.Scores(ratings(share=share))
    archive, real = Archive(scores, held_out), {(i, j): score for j, i, score in scores.table.iter_rows()}
    if draw == "pool":
        pool = archive.pool(rng(), 12, 8)
        *_, reviews = play(pool, "adaptive", all_together(12, 8, 4, 2), 3, 0)
    else:
        pool, reviews = archive.chosen(rng(), 12, 8, 24, 1) if draw == "chosen" else archive.even(rng(), 12, 2)
        assert len(reviews) == 24 and set(reviews.first(12).item) == set(range(12))
    items, judges = (names.to_list() for names in pool.labels)
    given = [real[items[i], judges[j]] for i, j in zip(reviews.item, reviews.judge, strict=True)]
    assert pool.score(reviews.item, reviews.judge).tolist() == given
    for item, truth in zip(items, pool.truth, strict=True):
        others = [score for (i, j), score in real.items() if i == item and not (held_out and j in judges)]
        assert truth == pytest.approx(np.mean(others))


def test_row_order_and_direction_change_nothing():
    options = {"experiment": "evaluation", "methods": "mean", "top": 5, "samples": 4, "workers": 1}
    plain = simulate(reva.Scores(ratings(share=0.5)), **options)
    mirrored = simulate(reva.Scores(ratings(share=0.5, sign=-1).reverse(), lower_is_better=True), **options)
    assert_frame_equal(plain.samples, mirrored.samples)
    assert plain.table["kendall"][0] < 0.3


def test_a_huge_sparse_population_is_never_made_dense():
    size = 100_000
    item = np.r_[np.arange(size), np.repeat(np.arange(40), 60)]
    judge = np.r_[np.arange(size), size + np.tile(np.arange(60), 40)]
    scores = reva.Scores({"item": item, "judge": judge, "score": rng().normal(size=len(item))})
    assert simulate(scores, **SMALL, methods="mean", dealings="random").table["scores"][0] == 48
    pool, reviews = Population().chosen(rng(), size, size, 2 * size, 1)
    assert (
        len(np.unique(reviews.item * size + reviews.judge)) == len(pool.score(reviews.item, reviews.judge)) == 2 * size
    )


def test_the_thesis_s_layers_and_closed_blocks():
    assert [(loads > 0).sum() for loads in in_shifts(50, 10, 3)] == [20, 15, 15]
    pool = Population().pool(rng(), 50, 50)
    (reviews,) = play(pool, "blocks", in_shifts(50, 10, 3), None, 0)
    scores = pool.scores(reviews)
    assert set(scores.counts()) == set(scores.judge_counts()) == {10} and len(set(scores.groups())) == 5


@given(st.integers(2, 300), st.integers(1, 60), st.integers(1, 40), st.integers(1, 9))
def test_rounds_use_exactly_the_load(items, judges, load, rounds):
    for loads in (all_together(items, judges, load, rounds), in_shifts(judges, load, rounds)):
        assert 1 <= len(loads) <= rounds and (np.sum(loads, axis=0) == load).all()


@pytest.mark.parametrize("experiment", ["event", "sample-size", "aggregation", "evaluation", "assignment"])
def test_every_experiment_shrinks_to_a_small_file(experiment):
    result = simulate(reva.Scores(ratings(24, 21)), experiment, samples=2, workers=1)
    assert result.info["items"] <= 24 and result.table["kendall"].is_between(0, 0.45).all()
    assert "not on the panel" in result.notes[0]


def test_a_showcase_s_errors_are_those_of_the_orders_that_it_shows():
    shown = showcase(Population(scale=None), "layered", 3, items=12, judges=6, load=6, rounds=3, top=3)
    assert len(shown.steps) == 3 and sum(len(step.added) for step in shown.steps) == 36
    assert shown.truth == sorted(shown.truth, reverse=True) and set(shown.rivals) == {"layered", "adaptive", "random"}
    for verdict in shown.steps[-1].verdicts:
        assert verdict.errors["kendall"] == pytest.approx(np.mean([a > b for a, b in combinations(verdict.order, 2)]))
    scores = [cell for step in shown.steps for cell in step.added]
    means = [np.mean([score for item, _, score in scores if item == own]) for own in range(12)]
    assert shown.steps[-1].verdicts[1].order == np.argsort(means)[::-1].tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"experiment": "evalution"}, "Did you mean 'evaluation'"),
        ({"judges": 5, "load": 10}, "That takes a load of 24, or 12 judges"),
        ({"items": 10, "top": 10}, "takes them all"),
        ({"items": 10, "load": 11}, "nobody sees one twice"),
        ({"reviews": 3}, "reviews does not apply"),
        ({"experiment": "evaluation", "reviews": float("nan")}, "reviews must be"),
        ({"items": 10**9}, "at most"),
        ({"samples": 1}, "2 or more"),
        ({"methods": "elo"}, "needs real games"),
        ({"dealings": []}, "empty"),
        ({"truth": "all"}, "applies to a file"),
        ({"population": "scores.csv"}, "reva.read"),
        ({"population": reva.Scores(ratings(30, 12)), "judges": 11}, "must stay off the panel"),
        ({"population": reva.Scores(ratings(share=0.04))}, "too thin"),
    ],
)
def test_bad_requests_are_refused_with_the_cause(options, message):
    with pytest.raises(RevaError, match=message):
        simulate(**options)


def test_the_command_answers_in_a_sentence_and_writes_every_format(tmp_path, capsys):
    outputs = [part for ending in ("html", "xlsx", "json", "svg") for part in ("-o", str(tmp_path / f"out.{ending}"))]
    for extra in ([], ["--load", "6,8", *outputs]):
        with pytest.raises(SystemExit) as ended:
            main(
                ["simulate", *(f"--{name}={value}" for name, value in SMALL.items()), "--top=4", "--scale=1-5", *extra]
            )
        assert not ended.value.code
        assert "of the true top 4 with adaptive rounds" in capsys.readouterr()[bool(extra)]
    saved = json.loads((tmp_path / "out.json").read_text())
    assert len(saved["samples"]) == 24 and saved["info"]["population"]["scale"] == [1, 5]
    assert "expect to find" in (tmp_path / "out.html").read_text()
    assert simulate(**SMALL).plot("kendall").get_suptitle().startswith("Pairs in the wrong order")


SCRIPT = """
import reva

print("started")
options = dict(items=16, judges=6, load=8, samples=4)
assert reva.simulate(**options, workers=2).samples.equals(reva.simulate(**options, workers=1).samples)
"""


def test_an_unguarded_script_gets_the_same_result_from_workers(tmp_path):
    (script := tmp_path / "plain.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "started\n", "")


def test_kinds_of_question_are_compared_at_equal_effort():
    result = simulate(Population(noise=0.1), ask=["score", "pair", "walk", "order"], top=3, **SMALL | {"load": 12})
    assert result.table["ask", "scores"].rows() == [("score", 72), ("pair", 72), ("walk", 72), ("order", 72)]
    assert result.table["kendall"].max() < 0.3
    assert "with a walk" in result.summary and result.differences.height == 3


def test_real_scores_decide_comparisons_in_their_own_direction():
    scores = reva.Scores(ratings(24, 21, share=0.9), lower_is_better=True)
    assert simulate(scores, ask=["walk", "order"], **SMALL | {"load": 12}).table["kendall"].max() < 0.4


def test_a_showcase_s_rivals_are_the_same_whichever_is_shown():
    sizes = {"items": 12, "judges": 6, "load": 6, "rounds": 3, "top": 3}
    layered, adaptive = (showcase(None, dealing, 3, **sizes) for dealing in ("layered", "adaptive"))
    assert list(layered.rivals.items()) == list(adaptive.rivals.items())
