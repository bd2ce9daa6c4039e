"""The tools' exports of reviews. The files in cases/ are made up, in the layouts of real ones."""

import json
from pathlib import Path

import pytest

import reva
from reva import RevaError
from reva.reading.rosters.entries import read_entries

CASES = Path(__file__).parent / "cases"


def order(source, **options):
    return reva.rank(reva.read(source, **options)).order


@pytest.mark.parametrize(
    ("name", "scores", "expected"),
    [
        ("qualtrics.csv", 9, ["Alpha", "Beta", "Gamma"]),
        ("gforms.csv", 9, ["Alpha", "Beta", "Gamma"]),
        ("openreview_notes.json", 6, ["F1", "F2", "F0"]),
        ("cmt-Reviews.xls", 6, ["3", "2", "1"]),
        ("desk_rejected.csv", 6, ["1", "3"]),
        ("stray_far_cell.xlsx", 4, ["y", "x"]),
    ],
)
def test_scores(name, scores, expected):
    data = reva.read(CASES / name)
    assert (len(data.score), reva.rank(data).order) == (scores, expected)
    assert data.anonymous == name.startswith("openreview")


def test_easychairs_namesakes_go_by_number():
    assert reva.read(CASES / "ec-review-namesakes.csv").judge_counts().tolist() == [2, 1, 2, 2]


def test_cmts_comparisons():
    games = reva.read(CASES / "cmt-comparisons.txt")
    same = reva.read(b"judge,a,b,winner\nann@example.org,1,2,1\nbo@example.org,2,3,tie\n")
    assert reva.rank(games).table.equals(reva.rank(same).table) and reva.rank(games).order[0] == "1"


def cmt(**sheets):
    def row(cells):
        return "<Row>" + "".join(f"<Cell><Data><![CDATA[{cell}]]></Data></Cell>" for cell in cells) + "</Row>"

    question = 'Q2 (Please give an "overall score".\n'
    header = ["Paper ID", "Paper Title", "Reviewer Name", "Reviewer Email", "Reviewer Number"]
    header += ["Q1 ([Novelty] Is it new? - Value)", f"{question})", f"{question} - Value)"]
    body = "".join(
        f'<Worksheet ss:Name="{name}"><Table>{row([name])}{row(header).replace("<Row>", THIRD)}'
        f"{''.join(map(row, rows))}</Table></Worksheet>"
        for name, rows in sheets.items()
    )
    space = '"urn:schemas-microsoft-com:office:spreadsheet"'
    return f"<?xml version='1.0'?><Workbook xmlns={space} xmlns:ss={space}>{body}</Workbook>".encode()


THIRD = '<Row ss:Index="3">'


def test_cmts_tracks_and_values():
    data = cmt(
        Main=[[1, "T\x02", "A", "a@x.org", 1, 5, "Reject", 1], [1, "T\x02", "B", "b@x.org", 2, 5, "Accept", 4]],
        Demo=[[2, "U", "B", "b@x.org", 1, 2, "Accept", 4]],
    )
    assert reva.read(data).table.rows() == [("a@x.org", "1", 1), ("b@x.org", "1", 4), ("b@x.org", "2", 4)]
    assert reva.read(data, score="Novelty", sheet="demo").table.rows() == [("b@x.org", "2", 2)]
    with pytest.raises(RevaError, match="cut short"):
        reva.read(data[:-30])


def submission(number, ratings, version, state="Submission"):
    def note(name, kind, content, **more):
        invitation = f"V/-/{kind}"
        if version == 2:
            more |= {"invitations": [invitation], "content": {key: {"value": v} for key, v in content.items()}}
        base = {"id": name, "forum": f"f{number}", "signatures": [f"V/{number}/Reviewer_{name}"]}
        return base | {"invitation": invitation, "content": content} | more

    replies = [note(f"r{number}{at}", "Official_Review", {"rating": f"{r}: words"}) for at, r in enumerate(ratings)]
    replies += [
        note(f"m{number}", "Meta_Review", {"rating": 1}),
        note(f"d{number}", "Official_Review", {"rating": 1}, ddate=1),
    ]
    content = {"title": f"T{number}", "authorids": ["~Ann_Ash1"]} | ({"venueid": f"V/{state}"} if version == 2 else {})
    return note(f"f{number}", state, content, number=number, details={"replies": replies})


@pytest.mark.parametrize("version", [1, 2])
def test_openreviews_submissions_with_their_replies(version):
    notes = [submission(1, [3, 5], version), submission(2, [6, 8], version)]
    notes += [
        submission(3, [10], version, "Withdrawn_Submission"),
        submission(4, [9], version, "Desk_Rejected_Submission"),
    ]
    data = json.dumps({"notes": notes, "count": 4}, indent=1).encode()
    assert reva.rank(reva.read(data), "mean").table.select("item", "title", "rating").rows() == [
        ("2", "T2", 7),
        ("1", "T1", 4),
    ]
    entries, _ = read_entries(data)
    assert entries.select("item", "authors").rows() == [("1", ["~Ann_Ash1"]), ("2", ["~Ann_Ash1"])]


def test_qualtrics_matrix_with_no_names_and_a_preview():
    text = "StartDate,Status,Progress,ResponseId,Q1_1,Q1_2\n"
    text += "Start Date,Response Type,Progress,Response ID,Rate - Kite,Rate - Lamp\n"
    text += (
        "2025-01-01,Survey Preview,100,R_0,1,9\n2025-01-01,IP Address,100,R_1,5,3\n2025-01-01,IP Address,100,R_2,4,2\n"
    )
    assert set(reva.read(text.encode()).table.rows()) == {
        ("R_1", "Kite", 5),
        ("R_1", "Lamp", 3),
        ("R_2", "Kite", 4),
        ("R_2", "Lamp", 2),
    }


@pytest.mark.parametrize(("email", "judge"), [("anonymous", "Your name"), ("{}@x.org", "Comment")])
def test_microsoft_forms(email, judge):
    text = f"ID,Start time,Completion time,Email,Name,{judge},Project,Score\n"
    for at, (who, item, score) in enumerate([("a", "K", 5), ("a", "L", 3), ("b", "K", 4), ("b", "L", 1)]):
        text += f"{at},1/1/25 10:0{at},1/1/25 10:1{at},{email.format(who)},,{who},{item},{score}\n"
    data = reva.read(text.encode())
    assert (len(data.judges), data.means().tolist()) == (2, [4.5, 2])


@pytest.mark.parametrize("column", ["status,,Withdrawn", "Deleted?,no,yes", "Paper Status,Accept,desk-rejected"])
def test_an_entry_that_is_out_cannot_win(column):
    name, running, out = column.split(",")
    text = f"judge,item,score,{name}\nj,a,1,{running}\nk,a,2,{running}\nj,b,5,{out}\nk,b,5,{out}\n"
    assert order(text.encode()) == ["a"]


def test_one_withdrawn_review_leaves_its_entry_in():
    assert order(b"judge,item,score,status\nj,a,1,\nk,a,2,\nj,b,5,\nk,b,5,withdrawn\n") == ["b", "a"]


def test_xml_is_refused_as_xml():
    with pytest.raises(RevaError, match="is XML"):
        reva.read(CASES / "ranked_batches.xml")
