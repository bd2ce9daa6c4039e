"""One ordinary flaw in the scores must leave `calibrated` right, and honest about it."""

import numpy as np
import polars as pl
import pytest

import reva
from reva.core.scores import Scores


def built(item, judge, score, **options):
    """From arrays, as a live event's are, so that no check of a file comes first."""
    items, judges = (pl.Series([f"{kind}{n:03}" for n in range(max(c) + 1)]) for kind, c in (("i", item), ("j", judge)))
    return Scores(items, judges, np.array(item), np.array(judge), np.array(score, dtype=float), **options)


def panel(seed=0, items=60, judges=15):
    rng = np.random.default_rng(seed)
    item, judge = np.repeat(np.arange(items), 3), rng.random((items, judges)).argsort(1)[:, :3].ravel()
    truth = rng.normal(0, 1.5, items)
    score = 5.5 + truth[item] + rng.normal(0, 0.8, judges)[judge] + rng.normal(0, 1.1, len(item))
    return item, judge, score.round().clip(1, 10), truth


def column(ranking, name="rating"):
    return ranking.table.sort("item")[name].to_numpy()


def width(ranking):
    return np.mean(column(ranking, "high") - column(ranking, "low"))


def notes(ranking, kind):
    return [note for note in ranking.notes if getattr(note, "kind", "") == kind]


@pytest.mark.parametrize(
    ("lift", "typed"), [(0, 555), (0, 22), (0, -1100), (0, 1e13), (70, 7.5), (70, 750), (1e6, 1e6 + 300)]
)
def test_a_wild_score_is_named_and_changes_nothing(lift, typed):
    item, judge, score, _ = panel()
    score += lift
    without = reva.rank(built(*(np.delete(values, 40) for values in (item, judge, score))))
    score[40] = typed
    ranking = reva.rank(built(item, judge, score))
    for name in ("rating", "low", "high"):
        assert column(ranking, name) == pytest.approx(column(without, name), abs=1e-6)
    (note,) = notes(ranking, "wild-score")
    assert note.rows == (41,) and "row 41" in note and note.names == ("i013",)
    assert column(ranking, "disagree")[13]
    assert "do not count as given" in column(ranking, "why")[13]
    assert not notes(reva.rank(built(item, judge, score), screen=False), "wild-score")


def test_a_wild_score_in_a_tiny_file_is_named_once(tmp_path):
    given = {"a": (5, 4.5, 5), "b": (4, 4, 3.5), "c": (3, 3, 3), "z": (-1100, 2, 2.5)}
    rows = [f"j{judge},{item},{score}" for item, scores in given.items() for judge, score in enumerate(scores)]
    (path := tmp_path / "scores.csv").write_text("\n".join(["judge,item,score", *rows]))
    ranking = reva.rank(reva.read(path))
    assert column(ranking) == pytest.approx([4.8, 3.8, 3, 2.3], abs=0.1)
    assert [note.rows for note in notes(ranking, "wild-score") + notes(ranking, "slip")] == [(11,)]


def test_a_code_for_no_score_is_set_aside_even_where_an_item_has_nothing_else():
    item, judge, score, _ = panel()
    coded = (np.arange(len(score)) % 7 == 0) | (item == 5)
    ranking = reva.rank(built(item, judge, np.where(coded, 99, score)))
    assert notes(ranking, "wild-score")[0].rows == tuple(np.flatnonzero(coded) + 1)
    assert column(ranking)[5] == pytest.approx(score.mean(), abs=0.3)
    assert column(ranking, "rank_high")[5] - column(ranking, "rank_low")[5] > 45


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("theirs", "others", "odd"), [(20, 1, 1), (10, 1, 3), (0.1, 1, 3), (1, 10, 2), (4, 1, 1)])
def test_judges_on_another_scale_are_named_and_converted(seed, theirs, others, odd):
    item, judge, score, _ = panel(seed)
    clean = reva.rank(built(item, judge, others * score))
    ranking = reva.rank(built(item, judge, score * np.where(judge < odd, theirs, others)), top=8)
    assert notes(ranking, "other-scale")[0].names == tuple(f"j{n:03}" for n in range(odd))
    assert others <= column(ranking).min() < column(ranking).max() <= 10 * others
    assert np.corrcoef(column(ranking), column(clean))[0, 1] > 0.98
    assert width(ranking) == pytest.approx(width(clean), rel=0.15)


def test_unscreened_scores_on_two_scales_still_give_a_finite_fit():
    for seed in range(12):
        item, judge, score, _ = panel(seed, 40, 8)
        ranking = reva.rank(built(item, judge, np.ceil(score / 2) * np.where(judge == 0, 20, 1)), screen=False)
        assert np.isfinite(ranking.table.select("rating", "low", "high").to_numpy()).all()


def test_what_may_be_meant_is_left_alone():
    item, judge, score, _ = panel()
    outstanding, dissent = np.where(item == 0, 200 + score, score), np.where(np.arange(180) == 0, 1, 9 + score % 2)
    strong_room = np.where(item < 30, judge, 15 + judge), score + 20 * (item < 30)
    for scores in (built(item, judge, outstanding), built(item, judge, dissent), built(item, *strong_room)):
        assert column(reva.rank(scores)) == pytest.approx(column(reva.rank(scores, screen=False)))


def test_a_far_score_that_nothing_contradicts_keeps_its_place_and_moves_no_other():
    score = np.r_[np.arange(19) % 10 + 1, 555]
    ranking = reva.rank(built(range(20), [0] * 20, score))
    assert ranking.table.filter(rank=1)["item"].to_list() == ["i019"]
    assert column(ranking).max() < 11
    assert notes(ranking, "far-score")[0].rows == (20,)


def test_a_weight_given_to_a_judge_holds():
    rng = np.random.default_rng(0)
    item, judge = np.indices((300, 4)).reshape(2, -1)
    teachers, machines = rng.normal(5, 1.5, (2, 300))
    score = np.where(judge == 0, teachers[item], machines[item] + rng.normal(0, 0.2, len(item)))
    for weight in (3, 100):
        weights = np.where(judge == 0, weight, 1.0)
        rating = column(reva.rank(built(item, judge, score, weight=weights)))
        hers, theirs, _ = np.linalg.lstsq(np.c_[teachers, machines, np.ones(300)], rating)[0]
        assert hers / theirs == pytest.approx(weight / 3, rel=0.15)


def test_a_great_weight_does_not_make_its_judge_infallible():
    rng = np.random.default_rng(0)
    item, judge = np.indices((300, 4)).reshape(2, -1)
    truth, bias = rng.normal(0, 1.5, (2, 300))
    score = truth[item] + (judge > 0) * bias[item] + rng.normal(0, 0.4, len(item))
    ranking = reva.rank(built(item, judge, score, weight=np.where(judge == 0, 1000, 1.0)))
    assert np.mean((column(ranking, "low") < truth) & (truth < column(ranking, "high"))) > 0.85


def test_confidences_do_not_hide_a_backwards_judge():
    item, judge, score, _ = panel(items=200, judges=8)
    sure = np.random.default_rng(0).integers(1, 6, len(item)).astype(float)
    ranking = reva.rank(built(item, judge, np.where(judge == 0, 11 - score, score), weight=sure))
    assert notes(ranking, "backwards-judge")[0].names == ("j000",)


def test_opposite_ends_of_the_scale_disagree_on_a_tiny_panel():
    ranking = reva.rank(built([0, 0, 1, 1, 2, 2], [0, 1] * 3, [0, 10, 6, 5, 9, 9]))
    assert column(ranking, "disagree").tolist() == [True, False, False]


@pytest.mark.parametrize("method", ["calibrated", "zscore", "reva", "borda"])
def test_anonymous_scores_are_ordered_by_their_means_whatever_their_slots(method):
    item, _, score, _ = panel()
    for slot in (np.tile(range(3), 60), np.arange(180)):
        ranking = reva.rank(built(item, slot, score, anonymous=True), method)
        assert ranking.table["mean"].round(9).is_sorted(descending=True)
        assert ranking.judges.is_empty()
        assert not any("groups" in note or "generous" in note for note in ranking.notes)


def test_rooms_err_together():
    for size in (12, 150):  # few items, and too many for a full covariance
        rng = np.random.default_rng(0)
        item = np.repeat(np.arange(3 * size), 3)
        judge = item // size * 3 + np.tile(range(3), 3 * size)
        score = rng.normal(0, 1, 3 * size)[item] + np.tile([-1.5, 0, 1.5], 3)[judge] + rng.normal(0, 0.5, len(item))
        ranking = reva.rank(built(item, judge, score))
        a, b, c = (np.array([ranking.order.index(f"i{n:03}")]) for n in (0, 1, size))
        assert ranking.posterior.gap_variance(a, c) > 1.5 * ranking.posterior.gap_variance(a, b)
