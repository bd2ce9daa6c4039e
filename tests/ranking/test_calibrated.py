import re

import numpy as np
import polars as pl
import pytest

import reva


def panel(seed=0, items=60, judges=12, quality=1.0, leniency=0.8, noise=0.7):
    rng = np.random.default_rng(seed)
    item, judge = np.repeat(np.arange(items), 3), rng.random((items, judges)).argsort(1)[:, :3].ravel()
    truth, generous = rng.normal(0, quality, items), np.linspace(-1.7, 1.7, judges) * leniency
    score = 5 + truth[item] + generous[judge] + rng.normal(0, noise, len(item))
    return pl.DataFrame(
        {"judge": [f"j{j:02}" for j in judge], "item": [f"i{i:03}" for i in item], "score": score}
    ), truth


def ranked(rows, **options):
    return reva.rank(reva.Scores(pl.DataFrame(rows, ["judge", "item", "score"], orient="row")), **options)


def noted(ranking, words):
    return any(words in note for note in ranking.notes)


def test_beats_the_mean_with_honest_ranges_and_chances():
    tables = []
    for seed in range(30):
        frame, truth = panel(seed)
        tables.append(reva.rank(reva.Scores(frame), top=15).table.sort("item").with_columns(truth=5 + truth))
    table = pl.concat(t.with_columns(place=pl.col("truth").rank(descending=True)) for t in tables)
    assert (table["rating"] - table["truth"]).std() < 0.8 * (table["mean"] - table["truth"]).std()
    assert 0.87 < table["place"].is_between(table["rank_low"], table["rank_high"]).mean() < 0.95
    assert 0.87 < table["truth"].is_between(table["low"], table["high"]).mean() < 0.97
    likely = table.filter(pl.col("chance").is_between(0.6, 0.95))
    assert (likely["place"] <= 15).mean() == pytest.approx(likely["chance"].mean(), abs=0.07)


def test_pure_noise_decides_next_to_nothing():
    rankings = [reva.rank(reva.Scores(panel(seed, 100, 25, quality=0)[0]), top=20) for seed in range(20)]
    table = pl.concat(ranking.table for ranking in rankings)
    assert (table["decision"] == "in").sum() == 0
    assert (table["decision"] == "out").mean() < 0.05
    assert (table["rank_high"] - table["rank_low"]).mean() > 80
    assert sum(noted(ranking, "barely tell the items apart") for ranking in rankings) >= 18


def test_lower_is_better_keeps_the_scale_and_calls_low_scorers_generous():
    frame = panel()[0]
    higher = reva.rank(reva.Scores(frame))
    lower = reva.rank(reva.Scores(frame.with_columns(score=10 - pl.col("score")), lower_is_better=True))
    assert lower.order == higher.order
    assert lower.table["rating"].to_numpy() == pytest.approx(10 - higher.table["rating"].to_numpy())
    assert lower.judges["leniency"].to_numpy() == pytest.approx(higher.judges["leniency"].to_numpy())
    assert higher.judges.sort("judge")["leniency"][-1] > 0.8
    assert lower.table["why"].str.contains("harsh judges").equals(higher.table["why"].str.contains("harsh judges"))


def test_each_reason_accounts_for_the_gap_from_the_mean():
    frame = panel()[0]
    table = reva.rank(reva.Scores(frame)).table
    for why, rating, mean in table.select("why", "rating", "mean").rows():
        assert sum(map(float, re.findall(r"\(([-+][\d.]+)\)", why))) == pytest.approx(rating - mean, abs=0.05)
        if abs(rating - mean) > 0.01:
            assert why.startswith(f"Rated {abs(rating - mean):.2f} {'above' if rating > mean else 'below'} its mean")
    unlucky = frame.group_by("item").agg(pl.col("judge").str.slice(1).cast(int).sum()).sort("judge")["item"][0]
    assert "it drew harsh judges (+" in table.filter(item=unlucky)["why"][0]


def test_flags_a_split_and_not_a_gap_that_leniency_explains():
    more = [("j05", "split", 2.0), ("j06", "split", 8.0), ("j00", "explained", 3.6), ("j11", "explained", 6.4)]
    flagged = ranked(panel()[0].rows() + more).table.filter("disagree")["item"].to_list()
    assert "split" in flagged
    assert "explained" not in flagged
    assert len(flagged) < 6


def test_a_confident_review_counts_for_more():
    more = [("j05", "a", 7.0, 5), ("j06", "a", 3.0, 1), ("j05", "b", 7.0, 1), ("j06", "b", 3.0, 5)]
    rows = [(*row, 3) for row in panel()[0].rows()] + more
    frame = pl.DataFrame(rows, ["judge", "item", "score", "sure"], orient="row")
    rating = dict(reva.rank(reva.Scores(frame, weight="sure")).table.select("item", "rating").rows())
    assert rating["a"] > rating["b"] + 1


def test_ratings_stay_on_the_scale():
    rows = [
        (judge, f"i{n}", n % 3 + lift) for judge, lift in (("a", 1), ("b", 1), ("c", 3), ("d", 3)) for n in range(20)
    ]
    table = ranked([*rows, ("a", "best", 5), ("b", "best", 5), ("a", "next", 5), ("b", "next", 4)]).table
    assert table["item"][:2].to_list() == ["best", "next"]
    assert table["rank"][:2].to_list() == [1, 2]
    assert table["rating"][0] == pytest.approx(5)
    assert table["rating"].is_between(table["low"], table["high"]).all()


def test_perfect_agreement_keeps_the_scores_and_says_so():
    ranking = ranked([(judge, f"i{n}", n) for judge in "abcd" for n in range(10)], top=3)
    assert ranking.table["rating"].to_numpy() == pytest.approx(np.arange(9, -1, -1), abs=0.05)
    assert ranking.table["decision"].to_list() == ["in"] * 3 + ["out"] * 7
    assert noted(ranking, "changed next to nothing")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([("a", "x", 3), ("b", "x", 5)], "one item"),
        ([("a", "x", 3), ("a", "y", 5), ("a", "z", 4)], "No item has two reviews"),
        ([("a", "x", 3), ("b", "y", 5), ("c", "z", 4)], "No item has two reviews"),
        ([("a", "x", 3), ("b", "x", 3), ("a", "y", 3), ("b", "y", 3)], "Every score is the same"),
    ],
)
def test_a_bare_panel_gets_wide_ranges_and_a_note(rows, words):
    ranking = ranked(rows)
    table = ranking.table
    assert noted(ranking, words)
    assert table["mean"].is_sorted(descending=True)
    assert (table["high"] - table["low"]).min() > 0.2
    assert (table["rank_high"] - table["rank_low"]).min() >= min(len(table) - 1, 1)


def test_names_a_judge_who_scores_backwards():
    frame = panel(items=100, noise=0.4)[0]
    backwards = pl.when(pl.col("judge") == "j05").then(10 - pl.col("score")).otherwise("score")
    assert noted(reva.rank(reva.Scores(frame.with_columns(score=backwards))), "(j05) run against")
    assert not noted(reva.rank(reva.Scores(frame)), "run against")


def test_says_how_it_compared_closed_rooms():
    rows = panel()[0].rows()
    assert noted(ranked(rows + [(f"other {j}", f"other {i}", s + 1) for j, i, s in rows]), "To compare groups")
    assert not noted(ranked(rows), "To compare groups")


def test_judges_who_share_nothing_are_compared_as_the_mean_does_with_ranges_for_either_story():
    ranking = ranked([(judge, f"{judge}{n}", n + lift) for judge, lift in (("a", 0), ("b", 3.5)) for n in range(8)])
    assert ranking.table["mean"].is_sorted(descending=True)
    assert ranking.table.filter(item="a7")["rank_low"][0] <= 2
    assert noted(ranking, "follows the plain means")
