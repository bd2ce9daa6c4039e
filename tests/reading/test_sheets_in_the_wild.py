"""Sheets and frames that are easy to misread: each gives the right result, or a message that names the way out."""

import numpy as np
import pandas as pd
import pytest

import reva


def read(text, **options):
    return reva.read(text.replace("|", "\n").encode(), **options)


def means(scores):
    return dict(reva.rank(scores, "mean").table.select("item", "rating").rows())


@pytest.mark.parametrize(
    "text",
    [
        "Proposal,Amount requested,Reviewer 1,Reviewer 2|A,50000,3,5|B,120000,2,2|C,900,1,1",
        "Project,Ann,Bo,Weighted total,Final rank,Avg. mark|A,3,5,8,1,4|B,2,2,4,2,2|C,1,1,2,3,1",
        "Paper,Score 1,Confidence 1,Score 2,Confidence 2|A,3,1,5,1|B,2,5,2,5|C,1,5,1,5",
        "S/N,Project,Ann,Bo|1,A,3,5|2,B,2,2|3,C,1,1",
        "Project,Mark,Ann,Bo|A,6,3,3|B,2,2,2|C,1,1,1",
        "Project,Ann,Bo,Summe|A,3,5,8|B,2,2,4|C,1,1,2|Summe,6,8,14",
        "Project,Ann,Bo|A,3,5|B,2,2|C,1,1|Max,3,5|Min,1,1|Judge average,2,2.7|Std dev,1,2",
        "Project,Ann,Bo|A,3,5|B,2,2|C,1,1||Scores run to 5|Prepared by the office, 3 March",
        "Project,Ann,Bo|A,3,5||Project,Ann,Bo|B,2,2|C,1,1",
        "Timestamp,Email Address,Rate [A],Rate [B],Rate [C]|t1,a@x,3,2,1|t2,b@x,5,2,1",
        "Email,Who is the judge?,Project,Overall|anonymous,p,A,3|anonymous,q,A,5|anonymous,p,B,2|anonymous,p,C,1",
        "Paper,Reviewer,Q2 (Overall - Value),Q3 (Confidence - Value)|A,p,4,1|B,p,2,3|C,p,1,5",
        "reviewer,candidate,position,rating|p,A,Clerk,4|p,B,Clerk,2|p,C,Clerk,1",
        "Project,Judges,,|,Ann,Bo,Cy|A,3,4,5|B,2,2,2|C,1,1,1",
        "Project,Ann,Bo|Max points,10,10|A,3,5|B,2,recused|C,1,1",
        "Proposal,Lead reviewer,Ann,Bo|A,Ann,3,5|B,Bo,2,2|C,Bo,1,1",
        "Paper,Reviewer,Score,Reviewer,Score|A,p,3,q,5|B,q,2,,|C,p,1,r,1",
        "Paper,Reviewer,Score,Reviewer.1,Score.1|A,p,3,q,5|B,q,2,,|C,p,1,r,1",
        "Paper,Reviewer A,Score A,Reviewer B,Score B,Total|A,11,3,12,5,8|B,12,2,,,2|C,11,1,13,1,2",
        "Paper,Primary reviewer,Primary score,Secondary reviewer,Secondary score|A,p,3,q,5|B,q,2,,|C,p,1,r,1",
        "Judge,Team #,Score|p,A,4|p,B,2|p,C,1",
        "judge,item,score|p,A,4|p,B,2|p,C,1||Note: 1 is poor, 5 is great, blanks are conflicts",
        "Paper,Reviewer #,Reviewer Name,Score|A,1,p,3|A,2,q,5|B,1,r,2|C,1,q,1|C,2,p,1",
        "ID,Title,Reviewer,Score|A,Same,p,3|A,Same,q,5|B,Same,r,2|C,Other,q,1",
        "paper,Gutachter,Note|A,1,5|A,2,3|B,1,2|C,2,1",
        "Event:,Spring|Day:,Monday||Reviewer,Paper,Wert|p,A,4|p,B,2|p,C,1",
    ],
)
def test_only_scores_are_read_as_scores(text):
    assert means(read(text)) == {"A": 4, "B": 2, "C": 1}


@pytest.mark.parametrize(
    ("text", "way_out"),
    [
        ("Judge,Wine,Aroma,Taste|p,x,3,1|q,y,1,2|q,x,1,3|r,x,1,4", "item='Wine'"),
        ("Project,Mentor,Impact,Design|A,p,3,2|A,q,1,2|B,p,4,4|C,q,1,1", "judge='Mentor'"),
        ("Project/Judge,Ann,Bo|A,3,4|B,2,5", "item='Project/Judge'"),
        ("Judges,Ann,Bo|Project A,3,4|Project B,2,5", "item='Judges'"),
        (",Ann,,Bo,|Project,Impact,Design,Impact,Design|A,3,4,2,1|B,2,1,5,2", "two rows"),
        ("Project,1,2,3|A,3,4,1|B,2,1,1||Project,4,5,6|C,3,4,1", "second table"),
        ("Paper,Reviewer,Merit,Exp|1,p,A,1|2,p,D,3", "score='Merit'"),
        ("Score,Judge,Team,Impact,Design|0 / 0,p,A,3,2|0 / 0,p,B,1,2", "criteria="),
        ("a,b,result|x,y,1|y,z,-1", "outcomes='1,-1,0'"),
        ("Team,Opponent,Result,Score|A,B,L,3-1|B,C,W,2-0", "disagree"),
        ("judge,item,score|p,A,80%|p,B,0.9", "one scale"),
        ("judge,item,score|p,A,4²|p,B,3", "not a number"),
        ("away,home,score|A,B,3-1|B,C,0-2", "a='away'"),
        ("judge,item,rank|p,A,1|p,B,2,5", "more cells"),
    ],
)
def test_doubts_are_errors(text, way_out):
    with pytest.raises(reva.RevaError, match=way_out):
        read(text)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Visitor/Neutral,PTS,Home/Neutral,PTS|A,3,B,1|C,0,B,2", {}),
        ("away,home,score|A,B,3-1|C,B,0-2", {"a": "away"}),
        ("home,away,home_score,away_score,status|A,B,3,1,FT|B,C,2,0,FT|C,A,0,0,Postponed", {}),
        ("date,team,opponent,points,opp_points|d1,A,B,3,1|d1,B,A,1,3|d2,C,B,0,2", {}),
        ("team,opponent,home,points,opp_points|A,B,1,3,1|B,C,0,2,0", {}),
        ("a,b,score_a,score_b|A,B,3,1|a,b,score_a,score_b|B,C,2,0", {}),
    ],
)
def test_each_game_counts_once_and_the_right_way_round(text, options):
    table = reva.rank(read(text, **options), "massey").table
    assert table["item"].to_list() == ["A", "B", "C"]
    assert table["rating"].to_list() == pytest.approx([2, 0, -2])
    assert table["count"].sum() == 4


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("judge,item,rank|p,A,1st|p,B,2nd|p,C,3rd|q,A,T1|q,B,=2|q,C,3", {}),
        ("poll,team,rank|p,A,1|p,B,2|p,C,3|q,A,1|q,B,2|q,C,3", {"judge": "poll"}),
        ("judge,item,rank|p,A,1|p,B,2|p,C,3|q,A,1|q,B,2|q,C,3", {"lower_is_better": True}),
        ("Paper,Rank Ann,Rank Bo|A,1,1|B,2,2|C,3,3", {}),
        ("#,AP,Coaches|1,A,A|2,B,B|3,C,C", {}),
        ("Judge,A,B,C|p,1,2,3|q,1,2,3", {"kind": "lists"}),
        ("Name,p,q,Total|A,1,1,2|B,2,2,4|C,3,3,6", {"kind": "lists", "item": "Name"}),
        ("1st choice,2nd choice,3rd choice,4th choice|A,B,C,-|A,B,C,N/A", {}),
    ],
)
def test_layouts_of_lists(text, options):
    assert reva.rank(read(text, **options)).table.select("item", "rating").rows() == [("A", 4), ("B", 2), ("C", 0)]


@pytest.mark.parametrize("text", ["item_a,item_b,choice|A,B,A|C,B,B", "Home,Away,Result|A,B,Home Win|C,B,Away win"])
def test_winners_in_words(text):
    assert read(text).result.tolist() == [1, 0]


def test_frames_of_odd_types():
    frame = pd.DataFrame({"judge": ["p", "p", "q", "q"], "item": ["A", "B", "A", "B"], "score": [3, 1, 5, 3]})
    clean = {"A": 4, "B": 2}
    assert means(reva.Scores(frame.to_dict())) == clean
    assert means(reva.Scores(frame.pivot_table("score", "item", "judge", margins=True))) == clean
    columns = frame.to_dict("list")
    assert means(reva.Scores(columns | {"score": np.ma.array([4, 2, 4, 99], mask=[0, 0, 0, 1])})) == clean
    assert means(reva.Scores(columns | {"item": ["A", pd.NA, "A", "B"]})) == {"A": 4, "B": 3}
    assert means(reva.Scores(columns | {"item": [7.0, "B", 7, "B"]})) == {"7": 4, "B": 2}
    assert means(reva.Scores(columns | {"score": [True, False, True, True]})) == {"A": 1, "B": 0.5}
    assert reva.rank(reva.Scores(columns | {"score": [1e-15, 2e-15, 3e-15, 5e-15]}), "borda").order == ["B", "A"]


def test_what_is_no_path_is_refused():
    with pytest.raises(reva.RevaError, match="contents"):
        reva.read("judge,item,score\np,A,1")
    with pytest.raises(reva.RevaError, match="path"):
        reva.rank(read("judge,item,score|p,A,1"), "mean").write(None)


def test_lists_of_takes_rated_series_and_refuses_lookalikes():
    assert reva.rank(reva.Lists.of([pd.Series({"x": 3.0, "y": 5.0})])).order == ["y", "x"]
    grouped = reva.rank(read("judge,item,score,track|p,A,1,t|p,B,2,u"), "mean", within="track")
    for wrong in (grouped, grouped.table, [("x", 0.9), ("y", 0.5)]):
        with pytest.raises(reva.RevaError):
            reva.Lists.of([wrong])


def test_a_bye_is_no_team():
    games = reva.read(b"home,away,home_score,away_score\nx,y,2,1\nx,BYE,3,0")
    assert games.items.to_list() == ["x", "y"]
    assert "bye" in games.notes[0]


def test_criteria_beside_a_total_keep_their_decimal_commas_and_codes():
    text = "Item;Judge;Impact;Design;Total|A;p;8,5;9;17,5|A;q;7;99;7|B;p;3;4,5;7,5|B;q;2,5;3;5,5"
    assert read(text, missing=99).criteria.rows() == [(8.5, 9), (7, None), (3, 4.5), (2.5, 3)]


def test_a_stray_cell_costs_a_criterion_only_that_cell():
    text = "Item;Judge;Impact;Design;Total|A;p;8;8,5;16,5|A;q;7;see note;7|B;p;3;99;3|B;q;2;3;5"
    assert read(text, missing=99).criteria["Design"].to_list() == [8.5, None, None, 3]


RATED = "|A,p,1|A,q,2|B,p,4|B,q,5|C,p,3|C,q,3"


@pytest.mark.parametrize(
    "text",
    [
        'Item,Judge,"Score (1=best, 5=worst)"' + RATED,
        "Item,Judge,Score (1 = excellent; 5 = poor)" + RATED,
        "Item,Judge,Score: 1 (highest) to 5" + RATED,
        "Item,Judge,Rating (lower is better)" + RATED,
        "Item,Judge,Score|A,p,1 - Excellent|A,q,2 - Good|B,p,4 - Weak|B,q,5 - Poor|C,p,3 - Fair|C,q,3 - Fair",
        "Timestamp,Rate (1 = best) [A],Rate (1 = best) [B],Rate (1 = best) [C]|t1,1,4,4|t2,2,5,2",
    ],
)
def test_a_stated_direction_is_followed(text):
    assert reva.rank(read(text)).order[0] == "A"
    assert reva.rank(read(text, lower_is_better=False)).order[0] == "B"


@pytest.mark.parametrize(
    "text",
    [
        "Item,Judge,Score (1 = poor; 10 = best)" + RATED,
        "Item,Judge,Score (1 = good; 5 = outstanding)" + RATED,
        "Item,Judge,Round 1 best score" + RATED,
        "Item,Judge,Criterion 1: Excellent science score" + RATED,
        "Item,Judge,Score,Confidence (1 = highest)" + RATED.replace("|", ",1|")[2:] + ",2",
        "Item,Judge,Score (1 = best)|A,p,0|A,q,0.2|B,p,1|B,q,0.8",
    ],
)
def test_other_wording_leaves_higher_better(text):
    assert reva.rank(read(text)).order[0] == "B"


@pytest.mark.parametrize(
    "text",
    [
        "Scores: 1 = outstanding and 5 = poor||Item,Judge,Score" + RATED,
        "Item,Judge,Score" + RATED + "||Scale: 1 is best",
        "Item,Judge,Score" + RATED + "||The lower the better",
        "Scale: 1 Excellent 2 Good 3 Fair 4 Weak 5 Poor||Item,Judge,Score" + RATED,
        "Item,Judge,Score (5 = worst)" + RATED,
        "Item,Judge,Score (1 high; 5 low)" + RATED,
        "Item (1 = best),Judge,Score" + RATED,
    ],
)
def test_a_hint_of_direction_is_asked_about(text):
    with pytest.raises(reva.RevaError, match="Is a lower score better") as raised:
        read(text)
    assert [reva.rank(read(text, **reading.options)).order[0] for reading in raised.value.readings] == ["A", "B"]


@pytest.mark.parametrize("option", ["lower_is_better", "as_written", "anonymous"])
def test_a_word_is_no_switch(option):
    with pytest.raises(reva.RevaError, match="must be True or False"):
        read("Item,Judge,Score" + RATED, **{option: "no"})


@pytest.mark.parametrize("names", ["Surname,First name", "Surname,Name", "Last,First", "Legal surname,Forename"])
def test_pupils_go_by_their_whole_names(names):
    text = f"Marker,{names},Mark|p,Oak,Sam,18|q,Oak,Sam,16|p,Elm,Sam,4|q,Elm,Sam,6|p,Elm,Jo,9|q,Elm,Jo,11"
    assert means(read(text)) == {"Sam Oak": 17, "Jo Elm": 10, "Sam Elm": 5}
    assert means(read(text, item=names)) == {"Oak Sam": 17, "Elm Jo": 10, "Elm Sam": 5}
    pupils = {"First name": ["Sam", "Sam", "Jo"], "Surname": ["Elm", "Oak", "Elm"], "Form": ["x", "y", "z"]}
    assert reva.decide(reva.rank(read(text)), top=1, entries=pupils).table["Form"].to_list() == ["y", "z", "x"]


@pytest.mark.parametrize("header", ["Kick-off", "Played", "Datum"])
@pytest.mark.parametrize("form", ["2024-03-{}", "{}.03.2024", "{} March 2024 15:00", '"Mar {}, 2024"'])
def test_dates_are_found_by_their_cells(header, form):
    rows = f"|{form.format(15)},x,y,2,1|{form.format(17)},y,x,0,0"
    assert read(f"{header},Home,Away,Home goals,Away goals{rows}").date.astype(int).tolist() == [19797, 19799]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Time,Played", "15:00,2024-03-15"),
        ("Last updated,Kick-off", "2025-01-01,2024-03-15"),
        ("Crowd,gameday", "45000,20240315"),
        ("Crowd,Played", "45000,45366"),
        ("Crowd,start", "45000,1710460800"),
    ],
)
def test_the_date_is_told_from_columns_like_it(header, cells):
    assert read(f"{header},Home,Away,Home goals,Away goals|{cells},x,y,2,1|{cells},y,x,0,0").date[0] == 19797


@pytest.mark.parametrize(("header", "cell"), [("Born", "1999-03-15"), ("Version", "1.2.10"), ("Half", "1-0")])
def test_other_columns_are_no_dates(header, cell):
    assert read(f"Home,Away,Home goals,Away goals,{header}|x,y,2,1,{cell}|y,x,0,0,{cell}").date is None


@pytest.mark.parametrize("sides", ["model_1,model_2", "model_a,model_b"])
@pytest.mark.parametrize(
    "verdicts",
    [
        ("[[A]]", "[[B]]", "[[C]]"),
        ("[[A>>B]]", "[[B>A]]", "[[A=B]]"),
        ("Not [[B]] but [[A]]", "So: [[B]].", "Even. [[C]]"),
        ("Response A", "Output (b)", "tie"),
    ],
)
def test_verdicts_of_model_judges(sides, verdicts):
    text = f"{sides},verdict,latency_ms|x,y,{verdicts[0]},510|y,z,{verdicts[1]},300|z,x,{verdicts[2]},420"
    assert read(text).result.tolist() == [1, 0, 0.5]


def test_fixtures_may_have_the_headers_of_the_results():
    ranking = reva.rank(read("Heim,Gast,Ergebnis|x,y,2:1|y,z,3:0|z,x,1:1|y,x,0:2"))
    assert ranking.predict({"Spieltag": [9], "Gast": ["x"], "Heim": ["z"]}).select("a", "b").row(0) == ("z", "x")
