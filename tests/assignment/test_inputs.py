"""What `assign` accepts, refuses and writes."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import reva
from reva import RevaError, assign
from reva.reading.formats.tables import read_table


def pairs_of(plan):
    return set(plan.table.select("judge", "item").rows())


@pytest.mark.parametrize(
    "conflicts",
    [
        [(" ANA", "P1"), ("bo", "p2")],
        {("ana", "p1"), ("bo", "p2")},
        iter([["ana", "p1"], ["bo", "p2"]]),
        {"ana": ["p1"], "bo": "p2"},
        {"judge": ["ana", "bo"], "item": ["p1", "p2"]},
        pd.DataFrame({"Paper": ["p1", "p2"], "Reviewer": ["ana", "bo"]}),
        [("Ana@example.org", "p1"), ("bo", "p2")],
    ],
)
def test_conflicts_in_any_form(conflicts):
    plan = assign(["p1", "p2"], {"ana": 2, "bo": 2}, conflicts=conflicts, emails={"ana": "ana@example.org"})
    assert pairs_of(plan) == {("ana", "p2"), ("bo", "p1")}


def test_a_misspelt_conflict_is_refused_unless_waived():
    arguments = {"items": ["p1"], "judges": {"judge-ab": 1}, "conflicts": [("judge-ba", "p1")]}
    with pytest.raises(RevaError, match=r"unknown judge 'judge-ba'. Did you mean 'judge-ab'.*ignore_unknown=True"):
        assign(**arguments)
    assert "Passed over" in assign(**arguments, ignore_unknown=True).notes[0]
    assert len(assign(**arguments, scores=reva.Scores({"judge": ["judge-ba"], "item": ["p1"], "score": [1]}))) == 1


def test_scores_by_address_count_as_the_judge_s():
    scores = reva.Scores({"judge": ["ANA@example.org"], "item": ["P1"], "score": [3]})
    plan = assign(["p1", "p2"], {"ana": 2}, scores=scores, emails={"ana": "ana@example.org"})
    assert pairs_of(plan) == {("ana", "p2")}
    assert "None of the listed judges" in assign(["p1", "p2"], {"ana": 2}, scores=scores).notes[0]


def test_a_plan_can_be_passed_as_pending():
    first = assign(range(9), list("abcd"), reviews=3)
    again = assign(range(9), list("abcd"), reviews=3, pending=first)
    assert len(again) == 0 and again.table.columns == ["judge", "item", "reason"]
    assert "already has 3 reviews" in again.notes[0]


def test_the_seed_decides_and_the_order_of_the_lists_does_not():
    def plan(step, seed):
        return pairs_of(assign(range(30)[::step], range(9)[::step], reviews=3, seed=seed))

    assert plan(1, 1) == plan(-1, 1) != plan(1, 2)


def test_affinities_in_any_form_give_the_best_matching():
    affinity = np.array([[0.1, 0.9, 0.5], [0.2, 0.8, 0.1], [0.7, 0.7, 0.7]])
    judges, items = ["z", "x", "y"], ["c", "a", "b"]
    triples = [(j, i, affinity[r, c]) for r, j in enumerate(judges) for c, i in enumerate(items)]
    nested = {judge: dict(zip(items, row, strict=True)) for judge, row in zip(judges, affinity, strict=True)}
    frame = pl.DataFrame(triples, ["reviewer", "paper", "score"], orient="row")
    for form in (affinity, triples, nested, frame, {(j, i): value for j, i, value in triples}):
        plan = assign(items, judges, reviews=1, affinities=form)
        assert pairs_of(plan) == {("z", "b"), ("x", "a"), ("y", "c")}
        assert plan.info["preference"] == pytest.approx(2.0)


def test_bids_outrank_affinities_which_settle_the_rest():
    options = {"bids": [("a", "x", "maybe"), ("a", "y", "maybe")], "affinities": [("a", "y", 5), ("a", "z", 900)]}
    assert pairs_of(assign(list("xyz"), {"a": 1}, **options)) == {("a", "y")}


def test_upper_limits_let_preferences_decide_the_loads():
    plan = assign(range(4), {"keen": 4, "other": 4}, reviews=1, bids={"keen": dict.fromkeys(range(4), "yes")})
    assert set(plan.table["judge"]) == {"keen"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"judges": ["a"]}, "Say how much to deal"),
        ({"judges": {"a": -1}}, "load for 'a' must be a whole number"),
        ({"judges": {"a": 1.5}}, "load for 'a' must be a whole number"),
        ({"judges": {"a": 1, "A": 2}}, "listed twice, with different loads"),
        ({"judges": {}}, "judges is empty"),
        ({"items": "xy"}, "must be a list of names"),
        ({"items": ["x", " "]}, "Name 2 .* is blank"),
        ({"strategy": "layerd"}, "Did you mean 'layered'"),
        ({"top": 0}, "top must be"),
        ({"top": 1, "per_track": True}, "give the items' tracks"),
        ({"top": {"wbe": 1}, "tracks": {"x": "web"}}, "Did you mean 'web'"),
        ({"scores": {"judge": []}}, "must be a reva.Scores"),
        ({"conflicts": ["ax"]}, r"must be \(judge, item\)"),
        ({"conflicts": [("x", "a")]}, "unknown judge 'x'"),
        ({"bids": [("a", "x", "perhaps")]}, "A bid is yes"),
        ({"bids": [("a", "xx", "conflict")]}, "unknown item 'xx'"),
        ({"affinities": [("x", "a", 1.0)]}, "columns swapped"),
        ({"affinities": np.ones((2, 1))}, "a row a judge"),
        ({"judge_tracks": {"a": "web"}}, "no item has one"),
        ({"judge_tracks": {"aa": "web"}, "tracks": {"x": "web"}}, "unknown judge 'aa'"),
        ({"items": range(3000), "judges": dict.fromkeys(range(700), 3000)}, "at most 2,000,000 reviews"),
        ({"reviews": 1}, r"1 review short. The loads add up to 1, and the items need 2"),
        ({"reviews": 1, "judges": ["a"], "conflicts": [("a", "y")]}, r"review 'y' \(needs 1, has 0\)"),
        (
            {"reviews": 1, "judges": {"a": 1, "b": 9}, "conflicts": {"b": ["x", "y"]}},
            "'x' and 'y' can go only to 'a', whose loads of 1",
        ),
    ],
)
def test_mistakes_are_explained(arguments, message):
    with pytest.raises(RevaError, match=message):
        assign(**{"items": ["x", "y"], "judges": {"a": 1}} | arguments)


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_written_plan_reads_back(tmp_path, ending):
    plan = assign(["007", "=1+1"], ["a"], reviews=1)
    plan.write(tmp_path / f"plan.{ending}")
    assert read_table(tmp_path / f"plan.{ending}").frame.equals(plan.table)


def test_hotcrp_gets_numbers_and_addresses_only(tmp_path):
    plan = assign([7], ["a", "b@example.org"], reviews=2, emails={"a": "a@example.org"})
    plan.write(tmp_path / "bulk.csv", "hotcrp")
    assert (
        tmp_path / "bulk.csv"
    ).read_text() == "paper,action,email\n7,primary,a@example.org\n7,primary,b@example.org\n"
    with pytest.raises(RevaError, match="submission numbers"):
        assign(["1-99"], ["b@example.org"], reviews=1).hotcrp()
    with pytest.raises(RevaError, match="none for 'all'"):
        assign([7], ["all"], reviews=1).hotcrp()
