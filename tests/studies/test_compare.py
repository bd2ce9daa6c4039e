import json

import polars as pl
import pytest

import reva

FIVE = {
    "a": ["Duke"] * 4 + ["Miami"] * 3 + ["UNC", "UNC", "UVA"],
    "b": ["Miami", "UNC", "UVA", "VT", "UNC", "UVA", "VT", "UVA", "VT", "VT"],
    "score_a": [7, 21, 7, 0, 34, 25, 27, 7, 3, 14],
    "score_b": [52, 24, 38, 45, 16, 17, 7, 5, 30, 52],
}


def season(later):
    """The five teams' games in January, then some in March."""
    rows = [(*game, f"2024-01-{day:02}") for day, game in enumerate(zip(*FIVE.values(), strict=True), 1)]
    rows += [(*game, f"2024-03-{day:02}") for day, game in enumerate(later, 1)]
    return reva.Games(pl.DataFrame(rows, [*FIVE, "date"], orient="row"))


def test_the_slides_three_lists_and_their_aggregate():
    comparison = reva.compare(reva.Games(FIVE), ["offense-defense", "massey", "colley"])
    assert comparison.table.rows() == [
        (1, "Miami", 2, 1, 1),
        (2, "VT", 1, 2, 2),
        (3, "UVA", 3, 3, 4),
        (4, "UNC", 4, 4, 3),
        (5, "Duke", 5, 5, 5),
    ]
    assert comparison.distances["kendall"].to_list() == pytest.approx([0.1, 0.2, 0.1])
    assert comparison.to_aggregate.select("ranking", "weighted-footrule").rows() == [
        ("massey", 0),
        ("offense-defense", 2),
        ("colley", pytest.approx(2 / 3)),
    ]


def test_distances_are_those_of_distance():
    comparison = reva.compare(reva.Games(FIVE), top=2)
    assert comparison.labels[0] == "spread"
    for row in comparison.distances.iter_rows(named=True):
        a, b = comparison.rankings[row["first"]], comparison.rankings[row["second"]]
        assert row["footrule"] == reva.distance(a, b, "footrule")
        assert row["top-tau"] == reva.distance(a, b, "tau", top=2)


def test_options_go_to_one_method_or_to_all_that_have_them():
    methods = ["markov:votes=losses", ("markov", {"votes": "points", "damping": 0.5}), "colley"]
    comparison = reva.compare(reva.Games(FIVE), methods, damping=1)
    assert comparison.labels == ["markov votes=losses", "markov votes=points damping=0.5", "colley"]
    assert [ranking.info["options"].get("damping") for ranking in comparison.rankings.values()] == [1, 0.5, None]


def test_picks_are_a_backtest_that_leaves_out_draws_and_says_so():
    later = [
        ("Miami", "Duke", 9, 1),
        ("Duke", "VT", 9, 1),
        ("UNC", "UVA", 9, 1),
        ("VT", "UNC", 3, 3),
        ("VT", "New", 1, 0),
    ]
    methods = ["massey", "colley", "elo"]
    comparison = reva.compare(season(later), methods, test_from="2024-03-01")
    assert comparison.picks.sort("method").equals(
        reva.backtest(season(later), methods, since="2024-03-01").table.sort("method")
    )
    picks = {row["method"]: row for row in comparison.picks.iter_rows(named=True)}
    assert [(picks[name]["games"], picks[name]["right"]) for name in ("massey", "colley")] == [(4, 1.5), (4, 2.5)]
    assert picks["massey"]["log_loss"] is None
    assert all(words in " ".join(comparison.notes) for words in ("no rating yet", "1 drawn game", "no more than luck"))


def test_later_games_leave_no_trace_in_recency_weights():
    games = season([("Miami", "Duke", 0, 99)] * 20)
    expected = reva.rank(games.before("2024-02-01").by_recency("exponential"), "massey").table
    weighted = reva.compare(games.by_recency("exponential"), ["massey"], test_from="2024-02-01")
    own = reva.compare(games, ["massey:recency=exponential"], test_from="2024-02-01")
    for comparison in (weighted, own):
        assert next(iter(comparison.rankings.values())).table.equals(expected)
        assert comparison.picks["right"][0] == 19  # All but the first, of which no earlier day gave warning.


def test_finished_rankings_may_hold_different_items():
    comparison = reva.compare({"rank": list("abcd"), "poll": ["B", "a", "e"], "other": ["x", "y"]}, unlisted="last")
    assert comparison.table.columns == ["rank", "item", "rank (2)", "poll", "other"]
    assert comparison.distances.select("kendall", "shared").rows() == [(1, 2), (None, 0), (None, 0)]
    assert comparison.table["poll"].null_count() == 4
    assert "different items" in " ".join(comparison.notes)


def test_groups_are_merged_each_on_its_own():
    frame = {"judge": list("jjjkk"), "item": list("abcde"), "score": [3, 2, 1, 8, 9], "track": list("xxxyy")}
    comparison = reva.compare(reva.Scores(frame), ["mean", "zscore"], within="track")
    assert comparison.table.select("track", "rank", "item").rows() == list(
        zip("xxxyy", [1, 2, 3, 1, 2], "abced", strict=True)
    )
    assert reva.distance(comparison, comparison.rankings["mean"]) == 0


def test_json_holds_every_table(tmp_path):
    reva.compare(season([("VT", "UNC", 3, 1)]), ["massey", "elo"], test_from="2024-03-01").write(tmp_path / "c.json")
    written = json.loads((tmp_path / "c.json").read_text())
    assert list(written) == ["table", "distances", "to_aggregate", "picks", "notes", "info"]


@pytest.mark.parametrize(
    ("methods", "options", "message"),
    [
        (["massey"], {}, "2 to 100"),
        (["massey", "Massey"], {}, "named twice"),
        (["massey", "mean"], {}, "mean: This method needs"),
        (["massey", "markov:losses"], {}, "markov:votes=losses"),
        (["massey", "colley"], {"damping": 1}, "None of the methods"),
        (["massey", "colley"], {"test_from": "2024-01-01"}, "no date column"),
    ],
)
def test_mistakes_are_named(methods, options, message):
    with pytest.raises(reva.RevaError, match=message):
        reva.compare(reva.Games(FIVE), methods, **options)
