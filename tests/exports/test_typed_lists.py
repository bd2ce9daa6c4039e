"""Rounds dealt from lists as a chair, a teacher or an organiser types them. All are made up."""

import json

import pytest

import reva
from reva.cli import main

PAPERS = "Paper #,Title\n1,Fast\n2,Slow\n"
PANEL = "Name\nAnn Ash\nBo Birch\n"
CROSSED = {("Ann Ash", "2"), ("Bo Birch", "1")}


@pytest.fixture
def deal(tmp_path, capsys):
    """Every pair that may be dealt, and what was said."""

    def deal(entries, judges, *flags, **lists):
        for name, text in {"entries": entries, "judges": judges, **lists}.items():
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        files = [str(tmp_path / "entries.csv"), str(tmp_path / "judges.csv")]
        files += [f"--{name}={tmp_path / name}.csv" for name in lists]
        with pytest.raises(SystemExit) as stop:
            main(["assign", *files, "--load", "9", "--format", "json", *flags])
        out, err = capsys.readouterr()
        assert stop.value.code == 0, err
        return {(row["judge"], row["item"]) for row in json.loads(out)["table"]}, err

    return deal


def test_own_work_may_be_allowed_and_conflicts_still_hold(deal):
    barred, said = deal(PANEL, PANEL)
    assert barred == {("Ann Ash", "Bo Birch"), ("Bo Birch", "Ann Ash")}
    assert "--allow-own-work" in said
    allowed, _ = deal(PANEL, PANEL, "--allow-own-work", conflicts="judge,item\nAnn Ash,Ann Ash\n")
    assert allowed == barred | {("Bo Birch", "Bo Birch")}


def test_an_author_may_be_dealt_in_the_library():
    plan = reva.assign(["Red"], ["Ann Ash"], reviews=1, authors={"Red": "Ann Ash"}, allow_own_work=True)
    assert plan.table["judge"].to_list() == ["Ann Ash"]


@pytest.mark.parametrize(
    "conflicts",
    [
        "PC member,Conflicted papers\nAnn Ash,1\nBo Birch,#2\n",
        "Paper,Excluded reviewers\n1,Ann Ash\n2,Bo Birch\n",
        "Reviewer,Paper\nAnn Ash,Fast\nBo Birch,slow\n",
        "Reviewer,1,2\nAnn Ash,x,\nBo Birch,-,X\n",
        "Paper,Ann Ash,Bo Birch\n1,1,0\n2,0,1\n",
        "Paper,Ann Ash,Bo Birch\n1,yes,no\n2,no,yes\n",
        "Paper,Ann Ash,Bo Birch\n1,conflict,yes\n2,maybe,conflict\n",
    ],
)
def test_conflicts_as_they_are_typed(deal, conflicts):
    assert deal(PAPERS, PANEL, conflicts=conflicts)[0] == CROSSED


@pytest.mark.parametrize("kind", ["bids", "affinities"])
def test_a_grid_of_preferences(deal, kind):
    grid = "Reviewer,1,2\nAnn Ash,,2\nBo Birch,2,1\n"
    assert deal(PAPERS, PANEL, "--reviews", "1", **{kind: grid})[0] == CROSSED


@pytest.mark.parametrize("header", ["Can't judge", "Recusals", "Conflicts with", "Team", "Group"])
def test_a_judge_is_kept_from_a_team_by_its_name(deal, header):
    entries = "Project ID,Team name\n1,Red\n2,Blue\n"
    assert deal(entries, f"Judge,{header}\nAnn Ash,Red\nBo Birch,blue\n")[0] == CROSSED


@pytest.mark.parametrize("header", ["Written by", "Mentor", "Advisor"])
def test_other_words_for_those_who_made_it(deal, header):
    assert deal(f"Essay title,{header}\n1,Ann Ash\n2,Bo Birch\n", PANEL)[0] == CROSSED


def test_groups_on_both_sides_are_tracks_unless_ignored(deal):
    entries, judges = "Paper,Group\n1,2\n2,1\n", "Judge,Group\nAnn Ash,1\nBo Birch,2\n"
    pairs, said = deal(entries, judges)
    assert pairs == CROSSED
    assert "share their 'Group'" in said
    assert len(deal(entries, judges, "--ignore", "Group")[0]) == 4


def test_a_column_that_was_not_understood_is_named(deal):
    pairs, said = deal(PAPERS, "Judge,Knows,Available\nAnn Ash,1,yes\nBo Birch,,No\n")
    assert pairs == {("Ann Ash", "1"), ("Ann Ash", "2")}
    assert "not used: 'Knows'." in said


@pytest.mark.parametrize("judges", ["1. Ann\n2. Bo\n3. Cy\n", "- Ann\n- Bo\n- Cy\n", "Ann, Bo, Cy\n", "Ann; Bo; Cy"])
def test_a_pasted_list_of_names(deal, judges):
    names = "Ann", "Bo", "Cy"
    assert deal("Ann\nBo\nCy\n", judges)[0] == {(one, other) for one in names for other in names if one != other}


def test_addresses_on_one_line(deal):
    assert {judge for judge, _ in deal(PAPERS, "a@x.org, b@x.org, c@x.org")[0]} == {"a@x.org", "b@x.org", "c@x.org"}


def test_a_canvas_gradebook_as_both_lists(deal):
    book = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n    Points Possible,,,,,10\n"
        '"Ash, Ann",11,501,aash,A,9\n"Birch, Bo",12,502,bbirch,A,8\n"Student, Test",99,,f00d,A,\n'
    )
    assert deal(book, book)[0] == {("Ash, Ann", "12"), ("Birch, Bo", "11")}
