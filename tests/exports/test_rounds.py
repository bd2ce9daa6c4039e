"""Rounds dealt from the tools' own lists. The files in cases/ are made up, in the layouts of real ones."""

import json
import shlex
from pathlib import Path

import polars as pl
import pytest

import reva
from reva.cli import main
from reva.reading.formats.tables import read_table
from reva.reading.rosters.entries import read_entries
from reva.reading.rosters.judges import read_judges
from reva.reading.rosters.own_work import own_work

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def dealt(capsys, monkeypatch):
    def dealt(line):
        with pytest.raises(SystemExit) as stop:
            main(["assign", *shlex.split(line), "--format", "json"])
        out, err = capsys.readouterr()
        assert stop.value.code == 0, err
        return {(row["judge"], row["item"]) for row in json.loads(out)["table"]}

    monkeypatch.chdir(CASES)
    return dealt


def items(pairs, judge=None):
    return {item for who, item in pairs if judge in (None, who)}


def pairs_of(plan):
    return set(plan.table.select("judge", "item").rows())


def test_nobody_is_dealt_their_own_work(dealt):
    assert all(judge != item for judge, item in dealt("class.csv class.csv --reviews 3"))
    teams = dealt("teams.csv team_members.csv --reviews 4")
    assert items(teams, "Ann") == items(teams, "Bo") == {"Blue", "Green"}
    assert not dealt("papers_with_authors.csv authors.csv --reviews 2") & {("Ann", "P1"), ("Bo", "P2"), ("Cy", "P3")}


def test_nor_in_the_library():
    assert pairs_of(reva.assign(["Ann", "Bo"], ["ann", "bo"], reviews=1)) == {("ann", "Bo"), ("bo", "Ann")}
    frame = pl.DataFrame({"paper": ["P1", "P2"], "authors": [["Ann", "Cy"], ["Bo"]]})
    assert pairs_of(reva.assign(frame, {"Ann": 2, "Bo": 2})) == {("Ann", "P2"), ("Bo", "P1")}
    plan = reva.assign(CASES / "teams.csv", CASES / "team_members.csv", reviews=4)
    assert items(pairs_of(plan), "Flo") == {"Red", "Blue"}


@pytest.mark.parametrize(
    ("authors", "is_own"),
    [
        *[(text, True) for text in ("Bo Birch, Zoë Ash and Cy", "ASH, Zoe; Birch, Bo", "Birch, Bo, Ash, Zoë")],
        *[(text, True) for text in ("Dr. Zoë M. Ash (Uni, X)*", "Z. Ash & B. Birch", "Bo\nZoë Ash", ["Bo", "Zoë Ash"])],
        *[(text, True) for text in ("Someone <ZOE@example.org>", "bo@example.org,zoe@example.org*")],
        *[(text, False) for text in ("Zoë Birch, Bo Ash", "Zoë Ashby", "Zack Ash", "azoe@example.org", "", None)],
    ],
)
def test_authors_as_people_list_them(authors, is_own):
    pairs, _ = own_work(["p"], ["Zoë Ash"], authors={"p": authors}, emails={"Zoë Ash": "zoe@example.org"})
    assert pairs == ([("Zoë Ash", "p")] if is_own else [])


def test_serial_numbers_are_strangers_unless_one_list_is_both():
    assert own_work(range(5), range(3))[0] == []
    assert own_work(range(2), range(2))[0] == [("0", "0"), ("1", "1")]
    assert own_work([20417, 20418], [20418])[0] == [("20418", "20418")]


def test_a_class_list_with_numbers_and_split_names(dealt, tmp_path):
    (tmp_path / "c.csv").write_text("ID,First name,Last name\n1,Ann,Ash\n2,Bo,Birch\n")
    assert dealt(f"{tmp_path}/c.csv {tmp_path}/c.csv --reviews 1") == {("Ann Ash", "2"), ("Bo Birch", "1")}


def test_easychair(dealt):
    plan = dealt("ec-submission.csv ec-committee.csv --conflicts ec-bidding.csv --reviews 3")
    assert items(plan) == set("1234") and items(plan, "Ann Ash") == set("234")
    assert dealt("ec-two-papers.csv ec-two-members.csv --scores ec-review-sub.csv --load 1") == {("Bo Birch", "1")}
    plan = dealt("ec-submission.csv ec-committee-namesakes.csv --bids ec-bidding-namesakes.csv --reviews 1")
    assert plan >= {("Wen Li (m3@example.org)", "1"), ("Wen Li (m4@example.org)", "3")}


def test_easychairs_files_with_no_header_go_by_number(dealt, tmp_path):
    (tmp_path / "bid.csv").write_text("101,1,conflict\n102,2,conflict\n103,3,yes\n")
    for flag in ("--bids", "--conflicts"):
        plan = dealt(f"ec-submission.csv ec-reviewer-noheader.csv {flag} {tmp_path}/bid.csv --reviews 3")
        assert {judge for judge, _ in plan} == {"Ann Ash", "Bo Birch", "Cy Cedar", "Di Dale"}
        assert not plan & {("Ann Ash", "1"), ("Bo Birch", "2")}


@pytest.mark.parametrize("flags", ["", "--sheet Submissions", "--item '#'", "--judge email"])
def test_each_list_finds_its_sheet(dealt, flags):
    plan = dealt(f"ec-data.xlsx ec-data.xlsx --load 1 {flags}")
    assert items(plan) == set("24") and all(("@" in judge) == ("email" in flags) for judge, _ in plan)


def test_hotcrp(dealt):
    lists = "hot-data.csv hot-pcinfo-plain.csv"
    assert not items(dealt(f"{lists} --bids hot-revprefs.csv --reviews 3"), "Ann Ash") & {"1", "2"}
    assert not items(dealt(f"{lists} --conflicts hot-revprefs.csv --reviews 3"), "Ann Ash") & {"1", "2"}
    assert items(dealt(f"{lists} --bids hot-revprefs-exp.csv --reviews 1"), "Ann Ash") == {"3", "6"}
    assert items(dealt(f"{lists} --pending hot-pcassignments.csv --reviews 2")) == set("23456")
    assert {judge for judge, _ in dealt("hot-data.csv hot-pcinfo-admin.csv --reviews 1")} == {"Ann Ash", "Bo Birch"}
    assert read_judges(CASES / "hot-pcinfo.csv")[0]["load"].null_count() == 4
    upload = reva.assign(CASES / "hot-data-abstract.csv", CASES / "hot-pcinfo-plain.csv", reviews=1).hotcrp()
    assert sorted(upload["paper"]) == list("123456")


@pytest.mark.parametrize(
    ("flag", "text"),
    [
        ("--pending", "paper,action,email\n1,conflict,ann@example.org\n"),
        ("--affinities", "paper,reviewer,score\n1,Ann Ash,conflict\n2,Ann Ash,0.5\n"),
        ("--bids", "Paper ID,Reviewer Email,Bid,Status\n1,ann@example.org,4 - Eager,Conflict\n"),
        ("--conflicts", 'ID,Title,PC conflicts\n1,Ants,"Ann Ash\nann@example.org"\n'),
        ("--bids", "paper,email,bid\n1,ann@example.org,Conflict (advisor)\n2,ann@example.org,yes\n"),
        ("--conflicts", "paper,first,last\n1,Ann,Ash\n"),
        ("--scores", "reviewer,paper,score\nAnn Ash,1,COI\nAnn Ash,9,3\nBo Birch,9,4\n"),
        ("--scores", "paper,Ann Ash,Bo Birch\n1,conflict,\n8,3,4\n9,4,4\n"),
    ],
)
def test_a_conflict_counts_in_whichever_list_declares_it(dealt, tmp_path, flag, text):
    (tmp_path / "list.csv").write_text(text)
    plan = dealt(f"ec-two-papers.csv ec-two-members.csv --load 2 {flag} {tmp_path}/list.csv")
    assert plan == {("Ann Ash", "2"), ("Bo Birch", "1"), ("Bo Birch", "2")}


def test_other_lists_may_name_those_who_are_out(dealt, tmp_path):
    (tmp_path / "coi.csv").write_text("paper,email\n5,ann@example.org\n1,cy@example.org\n2,ann@example.org\n")
    plan = dealt(f"ec-submission.csv hot-pcinfo-admin.csv --conflicts {tmp_path}/coi.csv --load 4")
    assert items(plan, "Ann Ash") == set("134")


def test_what_the_scores_withdraw_is_not_dealt(dealt):
    assert items(pairs_of(reva.assign(list("123"), {"j": 3}, scores=reva.read(CASES / "desk_rejected.csv")))) == {
        "1",
        "3",
    }
    assert "2" not in items(dealt("hot-data.csv judges.txt --scores desk_rejected.csv --load 6"))


def test_devpost(dealt, tmp_path):
    entries, _ = read_entries(CASES / "devpost_code_block.csv")
    prize = ["Best Use of Data, Maps and AI"]
    assert entries.select("item", "tracks").rows() == [("Kite", prize), ("Lamp", prize), ("Moss", [])]
    assert items(dealt("dp-projectname.csv judges.txt --reviews 1")) == {"Alpha", "Beta", "Gamma"}
    (tmp_path / "j.csv").write_text(f'judge,tracks\nj,"{prize[0]}"\n')
    (tmp_path / "coi.csv").write_text("judge,item\nj,https://fair.example/submissions/500\n")
    assert dealt(f"devpost_code_block.csv {tmp_path}/j.csv --conflicts {tmp_path}/coi.csv --load 3") == {("j", "Lamp")}


def test_devposts_members_past_the_header_and_a_changed_title():
    text = "Project Title,Submission Url,Team Member 1 First Name,Team Member 1 Last Name,Team Member 1 Email,...\n"
    text += "Kite,https://x.example/submissions/1-kite,A,B,a@x.org,Cy,Cedar,c@x.org,Di,Dale,d@x.org\n"
    text += "Kite 2,https://x.example/submissions/1-kite-2\n"
    assert read_entries(text.encode())[0].select("item", "authors").rows() == [
        ("Kite", ["A B", "a@x.org", "Cy Cedar", "c@x.org", "Di Dale", "d@x.org"])
    ]


def test_cmt_counts_conflicts_in_its_list_of_papers():
    text = (
        "Paper ID\tPaper Title\tAuthor Emails\tConflicts\tStatus\n1\tT\ta@x.org*\t3\t\n2\tU\tb@x.org\t0\tDesk Reject\n"
    )
    entries, notes = read_entries(text.encode(), conflicts=(barred := []))
    assert entries["item"].to_list() == ["1"] and not barred and notes[0].kind == "conflicts-unread"
    assert read_entries(CASES / "cmt-Reviews.xls")[0]["item"].to_list() == list("123")


def test_entries_keep_their_other_columns():
    entries, _ = read_entries(b"Proposal,Amount,Field,Link\np1,500,Life,https://x.example/1\n")
    assert entries.select("item", "Amount", "Field", "url").row(0) == ("p1", "500", "Life", "https://x.example/1")


def test_a_column_of_ticks_names_no_entry():
    assert read_entries("#,title,paper\n1,Ants,✔\n2,Bees,✔\n".encode())[0]["item"].to_list() == ["1", "2"]


def test_cmts_text_files_have_their_header_in_a_comment():
    judges = b"# First Name\tMiddle Initial (optional)\tLast Name\tEmail\nA\t\tB\ta@x.org\nC\t\tD\tc@x.org\n"
    conflicts = read_table(b"# Paper ID\tReviewer Email\n1\ta@x.org\n")
    assert pairs_of(reva.assign(["1"], read_table(judges), reviews=1, conflicts=conflicts)) == {("C D", "1")}
