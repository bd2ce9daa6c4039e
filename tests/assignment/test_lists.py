"""The lists that assignment reads, and the command that reads them."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reva import RevaError, assign
from reva.cli import main
from reva.reading.rosters.entries import read_entries
from reva.reading.rosters.judges import read_judges
from reva.reading.rosters.pairs import read_affinities, read_bids, read_conflicts, read_pending

EXAMPLES = Path(__file__).parents[2] / "examples"


def rows(reader, text):
    return reader(text.encode())[0].rows()


def test_devpost():
    export = (
        "Project Title,Submission Url,Project Status,Opt-In Prizes,What Is Your Table Number?,Team Member 1 Email,...\n"
        'Echo,https://x.example/submissions/11-echo,Submitted (Gallery/Visible),"Design, Health",4,a,b,c,d\n'
        "Untitled,,Draft\n"
        "Echo,https://x.example/submissions/12-echo,Submitted (Gallery/Visible),,5\n"
        "Fern,https://x.example/submissions/13-fern,Submitted (Gallery/Visible),Design,6\n"
        "Fern,https://x.example/submissions/13-fern,Submitted (Gallery/Visible),Health,6\n"
    )
    entries, notes = read_entries(export.encode())
    assert entries[:, :4].rows() == [
        ("Echo (11)", "Echo", "4", ["Design", "Health"]),
        ("Echo (12)", "Echo", "5", []),
        ("Fern", "Fern", "6", ["Design", "Health"]),
    ]
    assert "'draft' (row 3)" in notes[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ID,Title\n007,Moss\n", [("007", "Moss")]),
        ("#,title,track name\n3,Moss,x\n", [("3", "Moss")]),
        ("Name\nMoss\n", [("Moss", "Moss")]),
        ("Moss\n\n Fern \n", [("Moss", "Moss"), ("Fern", "Fern")]),
        ("Moss\nCut, Dry\nFern\nIvy\nOak\n", [(name, name) for name in ("Moss", "Cut, Dry", "Fern", "Ivy", "Oak")]),
        ("id,name\n1,Moss\nid,name\n2,Fern\n", [("1", "Moss"), ("2", "Fern")]),
        ("1\n2\n", [("1", "1"), ("2", "2")]),
    ],
)
def test_entries(text, expected):
    assert [row[:2] for row in rows(read_entries, text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name;Max reviews;Tracks\nj1;3;a, b\nj2;;all\n", [("j1", 3, ["a", "b"], None), ("j2", None, [], None)]),
        ("first,last,email\nJudge,One,j1@example.org\n", [("Judge One", None, [], "j1@example.org")]),
        ("email\nj1@example.org\n", [("j1@example.org", None, [], "j1@example.org")]),
        ("j1\nj2 <j2@example.org>\n", [("j1", None, [], None), ("j2", None, [], "j2@example.org")]),
        ("judge,Uploads,Max number of reviews\nj1,9,0\n", [("j1", 0, [], None)]),
        ("judge,load\nj1,4\nTotal,4\n", [("j1", 4, [], None)]),
        ("j1,4\nj2,0\n", [("j1", 4, [], None), ("j2", 0, [], None)]),
        (
            "j1,a@example.org\nj2,b@example.org\n",
            [("j1", None, [], "a@example.org"), ("j2", None, [], "b@example.org")],
        ),
    ],
)
def test_judges(text, expected):
    assert [row[:4] for row in rows(read_judges, text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Paper,Reviewer\n7,j@example.org\n",
        "j@example.org,7\n",
        "Declared so far\nj@example.org,7\n",
        "judge,item,action\nj@example.org,7,recuse\n",
        "judge,item,action\nj@example.org,7,\n",
        "judge,item,bid,COI\nj@example.org,7,yes,yes\nj@example.org,8,yes,\n",
        "judge,conflicts\nj@example.org,7\nk@example.org,\n",
        "paper,conflicts\n7,j@example.org\n8,none\n",
        "7,j@example.org,-1\n8,j@example.org,0\n",
        "paper,title,first,last,email,conflicttype\n7,Moss,Judge,One,j@example.org,Personal\n",
        "paper,action,email\n7,conflict,j@example.org\n8,primary,j@example.org\n",
        "member #,member name,submission #,bid\n1,j@example.org,7,conflict\n1,j@example.org,8,yes\n",
        "paper,email,preference,conflict\n7,j@example.org,,conflict\n8,j@example.org,5,\n",
        "paper,email,preference\n7,j@example.org,-100\n8,j@example.org,-5\n",
    ],
)
def test_conflicts(text):
    assert rows(read_conflicts, text) == [("j@example.org", "7")]


@pytest.mark.parametrize("first", [("Mark", "Echo"), ("Reviewer (1)", "Paper (7)"), ("3", "7")])
def test_a_first_conflict_that_reads_like_a_header_is_kept(first):
    assert rows(read_conflicts, ",".join(first) + "\nj2,p2\n") == [first, ("j2", "p2")]


def test_conflicts_as_columns_under_usual_names():
    plan = assign(["p1", "p2"], {"j1": 2}, conflicts={"reviewer": ["j1"], "paper": ["p1"]})
    assert plan.table["item"].to_list() == ["p2"]


def test_a_column_of_conflicts_is_not_passed_over_in_silence():
    assert "were not read" in read_judges(b"judge,conflicts\nj1,p1\n")[1][0]


def test_bids_affinities_and_pending():
    assert rows(read_bids, "j1,p1,yes\n") == [("j1", "p1", 2, False)]
    bids = rows(read_bids, "Bidder,Submission,Bid\nj,1,Yes\nj,2,maybe\nj,3,no\nj,4,\nj,5,conflict\nj,6,7\n")
    assert [row[2:] for row in bids] == [(2, False), (1, False), (-1, False), (0, False), (0, True), (7, False)]
    assert rows(read_affinities, "p1,j1,0.5\np2,j1,0.25\n") == [("j1", "p1", 0.5, False), ("j1", "p2", 0.25, False)]
    assert rows(read_pending, "paper,action,email\n1,clearreview,#pc\n1,primaryreview,j@x.org\n") == [
        ("j@x.org", "1", False)
    ]


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        (read_entries, "paper,title\n1,Moss\n1,Fern\n", "listed twice"),
        (read_entries, "paper,title\n1,Moss\n,Fern\n", "row 3"),
        (read_entries, "Moss\nCut, Dry\nFern\n", "which column"),
        (read_entries, "Vorhaben,Tisch\nMoss,1\n", "which column"),
        (read_entries, "paper,title,track\n1,Cut, Dry,x\n", "row 2 has more cells"),
        (read_judges, "judge,load\nj1,2.5\n", "row 2: a load must be a whole number"),
        (read_judges, "judge,email\nj1,nobody\n", "not an email address"),
        (read_bids, "judge,bid\nj1,\n", "the item column"),
        (read_conflicts, "judge,item\nj1,\n", "row 2: there is no item"),
        (read_conflicts, "j1,p1,1\nj2,p2,1\n", "should hold -1"),
        (read_conflicts, "j1,p1\nj2,p2,p3\n", "one pair on each row|where the list starts"),
        (read_conflicts, "j1,p1\nReviewer (2),Paper (3)\n", "where the list starts"),
        (read_conflicts, "judge,why\nj1,x\n", "the item column"),
    ],
)
def test_doubtful_lists_are_refused(reader, text, message):
    with pytest.raises(RevaError, match=message):
        reader(text.encode())


CELLS = st.sampled_from(
    [
        "judge",
        "item",
        "paper",
        "title",
        "load",
        "track",
        "email",
        "bid",
        "table",
        "name",
        "score",
        "1",
        "-2",
        "x",
        "yes",
        "a@b.c",
        ";",
        '"',
        "",
    ]
)


@pytest.mark.parametrize(
    "reader", [read_entries, read_judges, read_conflicts, read_bids, read_affinities, read_pending]
)
@given(st.lists(st.lists(CELLS, max_size=4), max_size=5))
def test_any_text_gives_named_rows_or_a_message(reader, grid):
    try:
        frame, _ = reader("\n".join(map(",".join, grid)).encode())
    except RevaError as error:
        assert str(error)
    else:
        assert frame[:, 0].null_count() == 0


@pytest.fixture
def run(capsys, monkeypatch):
    def run(line, *more):
        with pytest.raises(SystemExit) as stop:
            main(["assign", *line.split(), *map(str, more)])
        return stop.value.code, *capsys.readouterr()

    monkeypatch.chdir(EXAMPLES)
    return run


def test_the_command_plans_a_round_and_takes_it_back_as_pending(run, tmp_path):
    line = "papers.csv reviewers.csv --scores conference.csv --conflicts conflicts.csv --top 20"
    status, _, err = run(line, "-o", tmp_path / "plan.xlsx")
    assert status == 0 and "Higher is better" in err and "Dealt 30 reviews" in err
    status, out, _ = run(line, "--pending", tmp_path / "plan.xlsx", "--format", "json")
    again = json.loads(out)["table"]
    assert list(again[0]) == ["judge", "item", "title", "reason"] and "to make the cut" in again[0]["reason"]
    assert not {(row["judge"], row["item"]) for row in again} & set(
        read_pending(tmp_path / "plan.xlsx")[0][:, :2].rows()
    )


def test_the_command_obeys_conflicts_in_the_lists_and_case(run, tmp_path):
    (tmp_path / "entries.csv").write_text("item,conflicts\np1,\nP1,J1\np2,\n")
    (tmp_path / "judges.csv").write_text('judge,conflicts\nj1,"p1, p2"\nJ1,\n')
    _, out, _ = run("--load 3 --case-sensitive --format json", tmp_path / "entries.csv", tmp_path / "judges.csv")
    assert {(row["judge"], row["item"]) for row in json.loads(out)["table"]} == {
        ("j1", "P1"),
        ("J1", "p1"),
        ("J1", "p2"),
    }


def test_the_command_needs_only_the_bids(run):
    status, out, err = run("--bids bids.csv --reviews 2 --format csv")
    assert status == 0 and out.startswith("judge,item,reason\n") and "total preference" in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Give the entries and the judges"),
        ("papers.csv reviewers.csv --reviews 3", "The loads add up to 30"),
        ("papers.csv reviewers.csv --format hotcrp", "submission numbers"),
        ("papers.csv reviewers.csv -o papers.csv", "is an input"),
        ("papers.csv reviewers.csv --scores league.csv", "go with --ask pair"),
    ],
)
def test_the_command_explains_mistakes(run, line, message):
    status, out, err = run(line)
    assert (status, out) == (2, "") and message in err
