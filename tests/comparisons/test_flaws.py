"""One ordinary flaw in votes or games must neither mislead the ranking nor go unnamed."""

from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from vote_samples import column, kinds, names, pairs, rank_coverage, voted

import reva
from reva.core.games import Games
from reva.models.comparisons.bradley_terry import fit_votes
from reva.models.comparisons.votes import Votes

LEAGUE = Path(__file__).parents[2] / "examples" / "league.csv"


def test_a_first_slot_that_won_every_vote_gives_no_verdict():
    sides = {"model_a": ["elm"] * 12 + ["oak"] * 3, "model_b": ["oak"] * 12 + ["elm"] * 3}
    games = reva.Games({"judge": ["bot"] * 15, **sides, "winner": ["model_a"] * 15})
    ranking = reva.rank(games, top=1)
    assert ranking.table["chance"].max() < 0.8
    (remedy,) = kinds(ranking)["one-side-always-won"].settings
    assert reva.rank(games, top=1, **{remedy.name: remedy.value}).table["decision"][0] == "in"


def test_a_record_of_58_to_46_is_no_more_than_88_per_cent():
    games = reva.Games({"winner": ["A"] * 58 + ["B"] * 46, "loser": ["B"] * 58 + ["A"] * 46})
    assert 0.8 < reva.rank(games, top=1).table["chance"][0] <= 0.88
    assert "104 comparisons among 2 items" in games.summary


def test_a_side_that_never_changes_is_named_and_not_taken_for_strength():
    games = reva.Games({"a": ["old"] * 200, "b": ["new"] * 200, "winner": ["old"] * 120 + ["new"] * 80})
    ranking = reva.rank(games, top=1)
    assert ranking.order == ["old", "new"]
    assert "in" not in ranking.table["decision"]
    assert "side-confounded" in kinds(ranking)


def test_a_favoured_position_does_not_favour_the_first_names():
    random = np.random.default_rng(0)
    (a, b), strengths = np.repeat(list(combinations(range(20), 2)), 30, axis=0).T, random.normal(0, 0.4, 20)
    games = voted(a, b, strengths[a] - strengths[b] + 0.8, random)
    ranking = reva.rank(games)
    assert ranking.info["advantage"] == pytest.approx(0.8, abs=0.15)
    assert (
        np.corrcoef(column(ranking), strengths)[0, 1]
        > 0.9
        > np.corrcoef(column(reva.rank(games, advantage=False)), strengths)[0, 1]
    )


def test_draws_are_forecast_as_often_as_they_happen():
    random = np.random.default_rng(1)
    a, b = pairs(6, 6000, random)
    forecast = reva.rank(voted(a, b, (a - b) / 2, random, tie_odds=1.5)).predict("i0002", "i0000")
    odds = np.array([np.exp(0.5), 1.5, np.exp(-0.5)])
    assert [forecast.win, forecast.draw, forecast.loss] == pytest.approx(odds / odds.sum(), abs=0.03)


@pytest.mark.parametrize(("prompts", "deviation"), [(12, 0.8), (60, 1.2), (12, 0)])
def test_votes_on_shared_prompts_count_for_what_they_are_worth(prompts, deviation):
    held, learned = [], []
    for random in map(np.random.default_rng, range(3)):
        (a, b), cluster = pairs(12, 6000, random), random.integers(prompts, size=6000)
        strengths, knack = random.normal(0, 0.4, 12), random.normal(0, deviation, (12, prompts))
        cells = strengths[:, None] + knack
        ranking = reva.rank(voted(a, b, cells[a, cluster] - cells[b, cluster], random, cluster=cluster))
        held.append(rank_coverage(ranking, strengths))
        learned.append(ranking.info["cluster_sd"])
    assert np.mean(held) > 0.85
    assert np.mean(learned) == pytest.approx(deviation, rel=0.2, abs=0.08)


def panel(reliability, lean=0.0, shares=None, size=20, count=1500, seed=0):
    random = np.random.default_rng(seed)
    (a, b), strengths = pairs(size, count, random), random.normal(0, 1.2, size)
    judge = random.choice(len(reliability), count, p=shares)
    log_odds = np.array(reliability)[judge] * (strengths[a] - strengths[b]) + (lean + np.zeros(len(reliability)))[judge]
    return voted(a, b, log_odds, random, judge=judge), strengths


@pytest.mark.parametrize(
    ("reliability", "lean", "shares", "flags"),
    [
        ([1, 1, 1, 1, 1], 0, None, {}),
        ([-1, 1, 1], 0, None, {0: "backwards"}),
        ([-1, -1, 1, 1, 1], 0, None, {0: "backwards", 1: "backwards"}),
        ([-1, 1, 1, 1, 1], 0, [0.6, 0.1, 0.1, 0.1, 0.1], {0: "backwards"}),
        ([0, 1, 1, 1, 1], 0, [0.6, 0.1, 0.1, 0.1, 0.1], {0: "random"}),
        ([0, 1, 1, 1, -1], 0, None, {0: "random", 4: "backwards"}),
        ([0, 1, 1, 1, 1], [9, 0, 0, 0, -2], None, {0: "favours first", 4: "favours second"}),
    ],
)
def test_judges_are_named_for_what_they_do_and_seen_through(reliability, lean, shares, flags):
    games, strengths = panel(reliability, lean, shares)
    ranking = reva.rank(games)
    assert {at: flag for at, flag in enumerate(ranking.judges["flag"]) if flag} == flags
    named = {name for note in ranking.notes if note.kind.startswith("judge-") for name in note.names}
    assert named == set(games.judges.gather(list(flags)) if flags else ())
    assert np.corrcoef(column(ranking), strengths)[0, 1] > 0.9
    assert rank_coverage(ranking, strengths) >= 0.8


def test_of_two_equal_camps_neither_is_called_backwards():
    ranking = reva.rank(panel([1, 1, -1, -1], shares=[0.35, 0.35, 0.15, 0.15])[0])
    assert kinds(ranking)["judges-split"].names == ("j0002", "j0003")
    assert ranking.judges["reliability"].to_list() == [1, 1, 1, 1]


def test_judges_who_all_guess_give_no_verdict():
    for seed in range(5):
        ranking = reva.rank(panel([0] * 8, seed=seed)[0], top=4)
        assert "in" not in ranking.table["decision"]
        assert "backwards" not in ranking.judges["flag"]


def test_the_order_of_rows_and_names_changes_no_rating():
    games, _ = panel([-1, 0, 1, 1, 1], lean=[0, 0, 1, 0, 0], count=800)
    cluster, shuffled = np.where(games.result == 1, games.a, games.b) % 3, np.random.default_rng(0).permutation(800)
    votes = (games.a, games.b, games.result, games.judge, cluster)
    renamed = [values[shuffled] for values in (19 - games.a, 19 - games.b, games.result, 4 - games.judge, 2 - cluster)]
    first, second = (
        fit_votes(Votes(20, a, b, result, side=np.ones(800, int), judge=judge, cluster=cluster))
        for a, b, result, judge, cluster in (votes, renamed)
    )
    assert first.cluster_sd > 0
    assert second.strengths[::-1] == pytest.approx(first.strengths, abs=1e-6)


def test_a_slipped_score_is_named_and_changes_almost_nothing(tmp_path):
    lines = LEAGUE.read_text().splitlines()
    (slipped := tmp_path / "league.csv").write_text("\n".join([lines[0], lines[1] + "0", *lines[2:]]))
    clean, ranking = (reva.rank(reva.read(path)) for path in (LEAGUE, slipped))
    chances = [each.predict("Vipers", "Wolves", home="Wolves").chance for each in (clean, ranking)]
    assert chances[1] == pytest.approx(chances[0], abs=0.02)
    assert kinds(ranking)["outlier"].rows == (2,)
    assert "outlier" not in kinds(clean)


def scored(a, b, margin):
    return Games(names("i", max(a.max(), b.max()) + 1), a, b, 1.0 * (margin > 0), points=(margin, 0 * margin))


@pytest.mark.parametrize("slips", [1, 30])
@pytest.mark.parametrize("size", [100, 1e9])
def test_slips_of_any_size_and_number_move_no_interval(slips, size):
    random = np.random.default_rng(0)
    a, b = pairs(20, 300, random)
    margin = a - b + random.normal(0, 10, 300)
    ranking = reva.rank(scored(a, b, margin + size * (np.arange(300) < slips)))
    without = reva.rank(scored(a[slips:], b[slips:], margin[slips:]))
    assert column(ranking, "high") == pytest.approx(column(without, "high"), abs=1.5)


def test_a_newcomers_slip_is_caught_and_a_dominant_team_is_believed():
    random = np.random.default_rng(1)
    a, b = pairs(20, 300, random)
    margin = random.normal(0, 10, 300)
    newcomer = reva.rank(scored(np.append(a, 20), np.append(b, 0), np.append(margin, 800)))
    assert column(newcomer)[20] < 10
    dominant = reva.rank(scored(a, b, margin + 150 * (1.0 * (a == 0) - (b == 0))))
    assert "outlier" not in kinds(dominant)
    assert column(dominant)[0] > 130


@pytest.mark.parametrize("method", ["spread", "bradley-terry"])
@pytest.mark.parametrize(("size", "links", "leagues"), [(10, 4, 8), (10, 10, 8), (10, 0, 8), (350, 12, 1)])
def test_weakly_linked_divisions_get_ranges_that_hold(method, size, links, leagues):
    held = []
    for random in map(np.random.default_rng, range(leagues)):
        strengths = random.normal(size=2 * size) + 1.5 * (np.arange(2 * size) < size)
        a, b = np.array(pairs(size, 20 * size, random)) + size * (np.arange(20 * size) % 2)
        b[:links] = (a[:links] + size) % (2 * size)
        ranking = reva.rank(scored(a, b, strengths[a] - strengths[b] + random.normal(0, 1.6, len(a))), method)
        held.append(rank_coverage(ranking, strengths))
    assert np.mean(held) > 0.85
    assert ranking.posterior.factors.shape[1] <= 20


def swiss(strengths, rounds, random):
    """Each round pairs neighbours in the standings."""
    size, a, b, result = len(strengths), *np.zeros((3, 0), dtype=int)
    standing = np.zeros(size)
    for _ in range(rounds):
        first, second = np.argsort(standing + random.normal(0, 0.1, size)).reshape(-1, 2).T
        a, b = np.append(a, first), np.append(b, second)
        result = np.append(result, 1.0 * (strengths[first] - strengths[second] > random.logistic(size=size // 2)))
        standing = fit_votes(Votes(size, a, b, result), 0.1).strengths
    return Games(names("i", size), a, b, result, judge=np.arange(len(a)) % 10, judges=names("j", 10))


def test_pairing_by_results_makes_neither_divisions_nor_reliability_out_of_noise():
    ranking = reva.rank(swiss(np.zeros(100), 14, np.random.default_rng(0)), top=20, reliability=True)
    assert "in" not in ranking.table["decision"]
    assert max(ranking.info["reliability"].values()) < 0.35


@pytest.mark.parametrize("deviation", [1, 2.5])
def test_rating_intervals_hold_under_pairing_by_results(deviation):
    held = []
    for random in map(np.random.default_rng, range(6)):
        strengths = random.normal(0, deviation, 40)
        ranking, strengths = reva.rank(swiss(strengths, 7, random)), strengths - strengths.mean()
        held.append((column(ranking, "low") <= strengths) & (strengths <= column(ranking, "high")))
    assert np.mean(held) > 0.85


@pytest.mark.parametrize("method", ["spread", "bradley-terry"])
def test_the_chances_of_many_items_owe_nothing_to_rows_or_names(method):
    random = np.random.default_rng(0)
    a, b = np.array(pairs(220, 4000, random)) + 220 * (np.arange(4000) % 3)
    b[:12] = (a[:12] + 220) % 660
    margin, renamed, rows = random.normal(a % 5 - b % 5, 2), random.permutation(660), random.permutation(4000)
    first, second = (
        reva.rank(games, method, top=100)
        for games in (scored(a, b, margin), scored(renamed[a][rows], renamed[b][rows], margin[rows]))
    )
    assert first.posterior.factors is not None
    for name in ("low", "chance"):
        assert column(second, name)[renamed] == pytest.approx(column(first, name), abs=1e-3)


def test_a_favoured_position_is_also_taken_out_of_votes_over_several_years():
    random = np.random.default_rng(0)
    a, b = np.sort(pairs(8, 6000, random), axis=0)
    ranking = reva.rank(voted(a, b, (b - a) / 4 - 1.5, random, date=np.arange(6000) // 50 * 10.0))
    assert ranking.info["method"] == "dynamic"
    assert "position-bias" in kinds(ranking)
    assert np.polyfit(np.arange(8), column(ranking), 1)[0] == pytest.approx(-0.25, abs=0.1)


def test_one_wild_covariate_is_named_and_changes_little():
    random = np.random.default_rng(0)
    (a, b), length = pairs(6, 1000, random), random.normal(size=1000)
    games = voted(a, b, (a - b) / 4 + length, random, covariates={"length": length})
    clean = reva.rank(games)
    length[3] = 1e7
    ranking = reva.rank(games)
    assert ranking.info["covariates"] == pytest.approx(clean.info["covariates"], rel=0.15)
    assert len(kinds(ranking)["outlier"].rows) == 1


def test_other_methods_say_that_they_ignore_covariates():
    frame = pl.DataFrame({"a": ["x", "y"], "b": ["y", "x"], "winner": ["x", "x"], "len_a": [3, 4], "len_b": [1, 2]})
    assert "covariates-unused" in kinds(reva.rank(reva.Games(frame, covariates=["len"]), "colley"))


def test_the_page_names_the_backwards_judge_and_speaks_of_items(tmp_path):
    reva.rank(panel([-1, 1, 1], count=300)[0]).write(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert '<td class="text">backwards</td>' in page
    assert "team" not in page
