"""Where adaptive reviews go, and what is said of them."""

from collections import Counter

import numpy as np
import polars as pl
import pytest

import reva
from reva.assignment import assign, worth

ITEMS = [f"p{i:02}" for i in range(40)]
FRESH = {f"new-{j}": 4 for j in range(5)}


def panel(noise=2.0, sign=1, seed=0):
    """Item i has quality i, and three reviews."""
    rng = np.random.default_rng(seed)
    item = np.repeat(np.arange(40), 3)
    judge = np.concatenate([rng.choice(8, 3, replace=False) for _ in range(40)])
    score = sign * (item + noise * rng.standard_normal(120) + rng.standard_normal(8)[judge])
    return pl.DataFrame({"judge": judge, "item": [ITEMS[i] for i in item], "score": score, "track": item % 2})


def qualities(plan):
    return np.array([int(item[1:]) for item in plan.table["item"]])


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_reviews_go_to_the_cut_and_quote_the_reported_chance(lower_is_better):
    scores = reva.Scores(panel(sign=-1 if lower_is_better else 1), lower_is_better=lower_is_better)
    plan = assign(ITEMS, FRESH, scores=scores, top=8)
    assert len(plan) == 20 and np.abs(qualities(plan) - 31.5).max() < 6
    chance = dict(reva.rank(scores, top=8).table.select("item", "chance").iter_rows())
    for _, item, reason in plan.table.iter_rows():
        assert reason.endswith("% to make the cut")
        assert abs(int(reason.partition("%")[0].lstrip("<>")) - 100 * chance[item]) <= (1 if reason[0] in "<>" else 0.5)


def test_each_track_has_its_own_cut():
    scores, tracks = reva.Scores(panel()), {item: i % 2 for i, item in enumerate(ITEMS)}
    plan = assign(ITEMS, FRESH, scores=scores, tracks=tracks, top={0: 2, 1: 15})
    found = qualities(plan)
    assert (np.abs(found - np.where(found % 2, 10, 35)) < 9).all() and len(set(found % 2)) == 2

    plan = assign(ITEMS, FRESH, scores=scores, tracks=tracks, top=5, per_track=True)
    chance = dict(reva.rank(scores, top=5, within="track").table.select("item", "chance").iter_rows())
    _, item, reason = min(plan.table.iter_rows(), key=lambda row: abs(chance[row[1]] - 0.5))
    assert reason == f"{chance[item]:.0%} to make the cut in {tracks[item]}"


def test_the_floor_comes_before_the_aim():
    plan = assign([*ITEMS, "late"], {"x": 1, "y": 1, "z": 1}, scores=reva.Scores(panel()), top=8)
    assert plan.table.filter(reason="to reach the minimum of 2 reviews")["item"].to_list() == ["late", "late"]


def test_the_aim_comes_before_bids():
    bids = {(judge, "p00"): "yes" for judge in FRESH}
    assert qualities(assign(ITEMS, FRESH, scores=reva.Scores(panel()), top=8, bids=bids)).min() > 20


def test_pending_reviews_turn_the_aim_elsewhere():
    scores = reva.Scores(panel())
    ((favourite, _),) = Counter(assign(ITEMS, FRESH, scores=scores, top=8).table["item"]).most_common(1)
    pending = [(f"slow-{j}", favourite) for j in range(30)]
    assert favourite not in assign(ITEMS, FRESH, scores=scores, top=8, pending=pending).table["item"]


def test_a_settled_shortlist_is_announced():
    clear = panel().with_columns(pl.col("score") + 40 * (pl.col("item") >= "p32"))
    plan = assign(ITEMS, FRESH, scores=reva.Scores(clear), top=8)
    assert plan.info["settled"] and any("unlikely to change the shortlist" in note for note in plan.notes)
    assert len(plan) == 20
    for unsure in (
        assign(ITEMS, FRESH, scores=reva.Scores(panel(noise=500)), top=8),
        assign([*ITEMS, "late"], FRESH, scores=reva.Scores(clear), top=8),
    ):
        assert not unsure.info.get("settled") and not any("unlikely" in note for note in unsure.notes)


def test_without_a_cut_the_reason_is_the_reported_range():
    scores = reva.Scores(panel())
    _, item, reason = assign(ITEMS, FRESH, scores=scores).table.row(0)
    low, high = reva.rank(scores).table.filter(item=item).select("rank_low", "rank_high").row(0)
    assert reason == f"could rank {low} to {high}"


def test_the_knowledge_gradient_matches_a_simulation():
    mean, sd, noise = np.array([0.1, -0.1]), np.array([1.0, 1.0]), 1.5
    rng = np.random.default_rng(0)
    score = mean[0] + np.hypot(sd[0], noise) * rng.standard_normal(400_000)
    after = mean[0] + (score - mean[0]) / (1 + noise**2)
    gain = np.maximum(after, 0).mean() - mean[0]
    assert worth.at_cut(mean, sd, noise, 1, foresight=1)[0, 0] == pytest.approx(gain, rel=0.02)


@pytest.mark.parametrize("score", [[3], [3, 3, 3]])
@pytest.mark.parametrize("top", [None, 1, 99])
def test_scores_that_say_nothing_spread_the_reviews(score, top):
    scores = reva.Scores({"judge": ["old"] * len(score), "item": ITEMS[: len(score)], "score": score})
    assert assign(ITEMS[:20], FRESH, scores=scores, top=top, min_reviews=0).table["item"].n_unique() >= 17
