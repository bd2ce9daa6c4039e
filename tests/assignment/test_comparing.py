"""Rounds of pairs and small orders, and loads that are totals or have a least."""

from collections import Counter

import numpy as np
import polars as pl
import pytest

import reva
from reva import RevaError, assign
from reva.cli import main

ITEMS = [f"p{i:02}" for i in range(24)]
JUDGES = [f"j{j}" for j in range(6)]


def voted(table, seed=0):
    rng = np.random.default_rng(seed)
    winners = [max((a, b), key=lambda item: int(item[1:]) + rng.normal(0, 3)) for a, b in table["a", "b"].rows()]
    return table.select("judge", "a", "b", winner=pl.Series(winners))


def questions(*tables):
    return [(judge, frozenset((a, b))) for table in tables for judge, a, b in table["judge", "a", "b"].rows()]


def test_a_first_round_of_pairs_is_even_linked_and_balanced():
    plan = assign(ITEMS, JUDGES, ask="pair", reviews=4, conflicts=[("j0", "p01")])
    assert plan.table.columns == ["judge", "a", "b", "reason"]
    assert set(Counter([*plan.table["a"], *plan.table["b"]]).values()) == {4}
    assert set(Counter(plan.table["a"]).values()) <= {1, 2, 3}
    assert set(Counter(plan.table["judge"]).values()) == {8}
    assert not any(judge == "j0" and "p01" in pair for judge, pair in questions(plan.table))
    assert (plan.info["groups"], plan.notes) == (1, ())


@pytest.mark.parametrize("seed", range(5))
def test_loads_that_just_reach_the_floor_still_link_all_items(seed):
    conflicts = {(judge, item) for number, judge in enumerate(JUDGES) for item in ITEMS[number::5]}
    plan = assign(ITEMS, dict.fromkeys(JUDGES, 4), ask="pair", conflicts=conflicts, seed=seed)
    assert (plan.info["owed"], plan.notes) == (0, ())
    assert not {(judge, item) for judge, pair in questions(plan.table) for item in pair} & conflicts
    assert len(np.unique(reva.Games(voted(plan.table)).groups())) == 1


def test_pairs_from_outside_her_track_do_not_use_up_a_judges_questions():
    votes = voted(assign(ITEMS, {"j0": 24}, ask="pair").table).filter(~pl.col("a").is_in(ITEMS[:4]))
    options = {"tracks": dict.fromkeys(ITEMS[:4], "final"), "judge_tracks": {"j0": "final"}}
    assert len(assign(ITEMS, {"j0": 6}, ask="pair", games=reva.Games(votes), **options)) == 6


def test_later_rounds_aim_at_the_cut_and_repeat_no_question():
    votes = voted(assign(ITEMS, JUDGES, ask="pair", reviews=8).table)
    options = {"ask": "pair", "games": reva.Games(votes), "top": 5}
    second = assign(ITEMS[:-1], dict.fromkeys(JUDGES, 5), **options)
    third = assign(ITEMS[:-1], dict.fromkeys(JUDGES, 5), pending=second, **options)
    asked = questions(votes, second.table, third.table)
    assert len(set(asked)) == len(asked) == 96 + 60
    shown = [int(item[1:]) for item in (*second.table["a"], *second.table["b"])]
    assert 23 not in shown and np.mean([14 <= quality <= 22 for quality in shown]) > 0.75
    assert second.table["reason"].str.contains("to make the cut").all()
    assert not second.info["settled"]


def test_tracks_hold_and_a_shortfall_is_named():
    tracks = {item: "ab"[number % 2] for number, item in enumerate(ITEMS)}
    options = {"ask": "pair", "tracks": tracks, "judge_tracks": {"j0": "a"}}
    plan = assign(ITEMS, {"j0": 12, "j1": 12}, **options)
    assert {tracks[item] for judge, pair in questions(plan.table) if judge == "j0" for item in pair} == {"a"}
    assert plan.info["owed"] == 0
    assert "floor-unreachable" in [note.kind for note in assign(ITEMS, {"j0": 20, "j1": 4}, **options).notes]
    with pytest.raises(RevaError, match="cannot be shown 2 times"):
        assign(ITEMS, {"j0": 20, "j1": 4}, reviews=2, **options)


def test_orders_have_their_size_and_are_numbered_on():
    first = assign(ITEMS, JUDGES, ask="order", size=3, reviews=2)
    assert (len(first), first.table.height, first.info["groups"]) == (16, 48, 1)
    second = assign(ITEMS, dict.fromkeys(JUDGES, 4), ask="order", size=3, pending=first, total_loads=True)
    assert second.table["task"].unique().sort().to_list() == list(range(17, 25))


@pytest.mark.parametrize("ask", ["score", "pair"])
def test_a_least_load_holds_against_bids(ask):
    bids = [(judge, item, "yes") for judge in JUDGES[1:] for item in ITEMS]
    plan = assign(ITEMS, dict.fromkeys(JUDGES, 24) | {"j0": (14, 24)}, ask=ask, reviews=2, bids=bids)
    assert Counter(plan.table["judge"])["j0"] == 14


def test_a_load_can_be_a_total_over_rounds():
    scores = reva.Scores({"judge": ["j0"] * 3 + ["j1"], "item": ITEMS[:4], "score": [1, 2, 3, 4]})
    plan = assign(ITEMS, {"j0": 2, "j1": 5}, scores=scores, pending=[("j1", "p09")], total_loads=True)
    assert Counter(plan.table["judge"]) == {"j1": 3}


def test_answers_of_another_kind_are_refused():
    with pytest.raises(RevaError, match="go with ask='pair'"):
        assign(ITEMS, JUDGES, reviews=2, games=reva.Games({"winner": ["p01"], "loser": ["p02"]}))


@pytest.mark.parametrize("ask", ["pair", "order"])
def test_a_sheet_goes_out_is_filled_in_and_comes_back(ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame({"item": ITEMS, "title": [f"Essay on {item}" for item in ITEMS]}).write_csv("entries.csv")
    pl.DataFrame({"judge": JUDGES}).write_csv("judges.csv")

    def deal(flags):
        with pytest.raises(SystemExit) as stop:
            main(f"assign entries.csv judges.csv --ask {ask} {flags}".split())
        assert not stop.value.code

    deal("--reviews 8 -o first.csv")
    sheet = pl.read_csv("first.csv")
    answer = {"winner": pl.max_horizontal("a", "b")} if ask == "pair" else {}
    sheet.with_columns(**answer or {"rank": pl.col("item").rank(descending=True).over("task")}).write_csv("first.csv")
    assert "p23" in reva.rank(reva.read("first.csv")).order[:3]
    deal("--answers first.csv --top 4 --load 2 -o second.csv")
    deal("--answers first.csv --top 4 --load 20 --total-loads --pending second.csv -o third.csv")
    sheets = pl.concat(pl.read_csv(f"{name}.csv", infer_schema=False) for name in ("first", "second", "third"))
    assert sheets.height == 6 * 20 * (1 if ask == "pair" else 4)
