import pandas as pd
import polars as pl
import pytest

import reva
from reva import RevaError

CLEAN = {"judge": ["p", "p", "q", "q"], "item": ["a", "b", "a", "b"], "score": [5, 3, 4, 1]}
CELLS = {("p", "a", 5), ("p", "b", 3), ("q", "a", 4), ("q", "b", 1)}


def cells(scores):
    return set(scores.table.select("judge", "item", "score").iter_rows())


def read(text, **options):
    return reva.read(text.encode(), **options)


def noted(scores, words):
    return any(words in note for note in scores.notes)


@pytest.mark.parametrize("make", [dict, pl.DataFrame, pd.DataFrame, lambda c: pd.DataFrame(c).astype("category")])
def test_any_frame(make):
    assert cells(reva.Scores(make(CLEAN))) == CELLS


@pytest.mark.parametrize("dtype", [object, "string", "category"])
@pytest.mark.parametrize("blank", [None, float("nan"), pd.NA])
def test_a_pandas_blank_is_no_name(dtype, blank):
    frame = pd.DataFrame({"judge": ["p", "q"], "item": pd.Series(["a", blank], dtype=dtype), "score": [1, 2]})
    assert cells(reva.Scores(frame)) == {("p", "a", 1)}


def test_a_pandas_pivot_is_a_grid():
    assert cells(reva.Scores(pd.DataFrame(CLEAN).pivot(index="item", columns="judge", values="score"))) == CELLS


def test_names_are_text():
    assert read("judge,item,score\nj,007,1\nj,7,2\nj,NA,3").items.to_list() == ["007", "7", "NA"]
    assert reva.Scores({"judge": [1, 1], "item": [7, "7b"], "score": [1, 2]}).items.to_list() == ["7", "7b"]
    assert reva.Scores({"judge": [1, 1], "item": [7.0, 8.0], "score": [1, 2]}).items.to_list() == ["7", "8"]


def test_case_and_spaces_make_one_name():
    frame = {"judge": ["p", "q", "r"], "item": ["Zoë", " \uff5aoe\u0308 ", "Zoë"], "score": [1, 2, 3]}
    assert reva.Scores(frame).items.to_list() == ["Zoë"]
    assert noted(reva.Scores(frame), "merged")
    assert reva.Scores(frame, case_sensitive=True).size == 2


def test_the_last_of_a_repeat_counts():
    scores = read("judge,item,score\np,a,1\np,b,3\nq,a,4\nq,b,1\nP,a,5")
    assert {(judge.lower(), *rest) for judge, *rest in cells(scores)} == CELLS
    assert noted(scores, "(row 2)")


@pytest.mark.parametrize(
    "text",
    [
        "Reviewer Name,Paper #,Overall (1-5)\np,a,5\np,b,3\nq,a,4\nq,b,1",
        "Entry,p,q,Average\na,5,4,4.5\nb,3,1,2\nAverage,4,2.5,",
        "Judge,a,b\np,5,3\nq,4,1",
        "Paper,Reviewer 1,Score 1,Reviewer 2,Score 2\na,p,5,q,4\nb,q,1,p,3",
        "item,judge,score\na,p,5\n,q,4\nb,p,3\n,q,1",
        "judge,item,score\np,a,5\np,b,3\np,Total,8\nq,a,4\nq,b,1\nq,Total,5\nTotal,,13",
        "judge,item,score\np,a,5\np,b,3\njudge,item,score\nq,a,4\nq,b,1",
        "Timestamp,Your name,Which project are you judging?,How good overall?\n1,p,a,5\n2,p,b,3\n3,q,a,4\n4,q,b,1",
    ],
)
def test_layouts(text):
    assert cells(read(text)) == CELLS


def test_an_entry_may_be_called_total():
    assert read("judge,item,score\np,Total,2\np,b,3\np,c,5").size == 3


def test_a_grid_with_a_blank_corner_needs_a_sign_of_its_sides():
    with pytest.raises(RevaError, match="item='column_1'"):
        read(",p,q\na,5,4\nb,3,1")
    assert cells(read(",p,q\na,5,4\nb,3,1", item="column_1")) == CELLS
    assert read(",Judge 1,Judge 2\na,5,4\nb,3,").counts().tolist() == [2, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("judge,item,score,rating\np,a,1,2", "score='rating'"),
        ("judge,item,x,y\np,a,1,2", "criteria="),
        ("entry,Kosten,p,q\na,900,5,4\nb,750,3,1", "'Kosten' run from 750 to 900"),
        ("rank,item,rating,count,low,high\n1,a,4,3,2,5", "finished ranking"),
        ("judge,item,score\np,a,3,5", "row 2 has more cells"),
        ("judge,item,score\np,a,meh", "grades="),
        ("judge;item;score\np;a;1.200\np;b;950", "thousands mark"),
        ("judge,item,score\np,a,", "no row has"),
        ("judge,item,score", "no rows"),
        ("p,a,5\np,b,3", "no header row"),
        ('judge,item,score\np,"a,5\np,b,3', "row 2: a quote opens"),
    ],
)
def test_a_doubt_is_an_error(text, cause):
    with pytest.raises(RevaError, match=cause):
        read(text)


def test_criteria_as_columns_or_rows():
    wide = read("judge,item,x,y\np,a,1,4\np,b,,2", criteria={"x": 2, "y": 1})
    rows = "judge,item,criterion,score,weight\np,a,x,1,2\np,a,y,4,1\np,b,y,2,1"
    for scores in (wide, read(rows, criteria={"X": 2, "y": 1}), read(rows)):
        assert cells(scores) == {("p", "a", 2), ("p", "b", 2)}
        assert noted(scores, "criterion is blank in 1 review")
        assert scores.weight is None


def test_an_overall_criterion_is_used_alone():
    text = "judge,item,criterion,score\np,a,Overall,1\np,a,Style,4"
    assert cells(read(text)) == {("p", "a", 1)}
    assert cells(read(text.replace("Overall", "Score"), criteria=["Score"])) == {("p", "a", 1)}
    assert cells(read(text, score="style")) == {("p", "a", 4)}
    with pytest.raises(RevaError, match="Did you mean 'Style'"):
        read(text, criteria=["Stile"])


def test_a_formulas_zero_for_an_empty_review_is_not_a_score():
    assert cells(read("judge,item,x,y,score\np,a,4,2,3\nq,a,,,0\nr,a,0,0,0")) == {("p", "a", 3), ("r", "a", 0)}


def test_grades():
    text = "judge,item,score\np,a,A\np,b,c"
    assert cells(read(text, grades=["A", "B", "C"])) == {("p", "a", 3), ("p", "b", 1)}
    assert cells(read(text, grades={"A": 4, "C": 2})) == {("p", "a", 4), ("p", "b", 2)}
    assert reva.rank(read(text, grades=["A", "B", "C"], lower_is_better=True), "mean").order == ["a", "b"]


def test_confidence_counts_only_when_asked():
    text = "judge,item,score,confidence\np,a,1,1: low\nq,a,5,3: high\nr,a,2,0"
    assert read(text).weight is None
    assert noted(read(text), "weight='confidence'")
    assert reva.rank(read(text, weight="confidence"), "mean").table.select("rating", "mean").row(0) == (4, 3)


def test_unscored_items_and_slips_are_reported():
    rows = "".join(f"j{n},a,{n % 5 + 1}\n" for n in range(20))
    scores = read(f"judge,item,score\n{rows}p,a,44\np,b,")
    assert noted(scores, "row 22 for a typing slip")
    assert noted(scores, "1 item (b)")
