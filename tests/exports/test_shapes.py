"""One table in the shapes in which programs write it and people paste it."""

import json

import pytest

import reva
from reva.reading.formats.tables import read_table

NAMES = ["judge", "item", "score"]
ROWS = [("Ann", "A", "4"), ("Ann", "B", "2.5"), ("Bo", "A", "5")]
RECORDS = [dict(zip(NAMES, (judge, item, json.loads(score)), strict=True)) for judge, item, score in ROWS]
DOCUMENTS = {
    "under a key": {"event": "Fair", "rooms": [{"floor": 1}], "reviews": RECORDS},
    "columns": {name: [record[name] for record in RECORDS] for name in NAMES},
    "indexed columns": {name: {at: record[name] for at, record in enumerate(RECORDS)} for name in NAMES},
    "indexed rows": dict(enumerate(RECORDS)),
    "split": {"columns": NAMES, "index": [0, 1, 2], "data": ROWS},
    "rows": [NAMES, *ROWS],
    "nested marks": [{"judge": judge, "item": item, "marks": {"score": score}} for judge, item, score in ROWS],
}
TEXTS = {
    "markdown": "# Fair, day 1\n\n| judge | item | score |\n|---|:-:|--:|\n| Ann | A | 4 |\n| Ann | `B` | 2.5 |\n"
    "| Bo | A | **5** |\n\nThanks, all.\n",
    "bare markdown": "judge | item | score\n--- | --- | ---\nAnn | A | 4\nAnn | B | 2.5\nBo | A | 5",
    "spaces": "judge item score\nAnn A 4\n\nAnn B 2.5\nBo A 5\n",
    "aligned": "  judge  item  score\n  Ann    A       4\n  Ann    B     2.5\n  Bo     A       5\n",
} | {f"{name} {indent}": json.dumps(one, indent=indent) for name, one in DOCUMENTS.items() for indent in (None, 1)}


@pytest.mark.parametrize("shape", TEXTS)
def test_each_shape_gives_the_same_table(shape):
    frame = read_table(TEXTS[shape].encode()).frame
    assert (frame.columns, frame.rows()) == (NAMES, ROWS)


def test_named_rows_keep_their_names():
    frame = read_table(b'{"Ann": {"A": 4, "B": 2}, "Bo": {"B": 3}}').frame
    assert frame.rows() == [("Ann", "4", "2"), ("Bo", None, "3")]


@pytest.mark.parametrize("text", ["Team Number 1\nTeam Number 2\nTeam Number 3\n", "Project Name\nRoute 66\nArea 51\n"])
def test_names_with_spaces_stay_whole(text):
    assert read_table(text.encode()).frame.width == 1


def test_a_markdown_table_within_a_cell_is_only_text():
    text = 'judge,item,score,answer\nAnn,A,4,"See:\n| a | b |\n|---|---|\n| 1 | 2 |\n"\nBo,A,5,none\n'
    assert read_table(text.encode()).frame["score"].to_list() == ["4", "5"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a|b\n-|-\n1|2\n\nc|d\n-|-\n3|4\n", "several tables"), ('{"x": [{"a": 1}], "y": [{"b": 1}]}', "'x' and 'y'")],
)
def test_several_tables_are_refused(text, cause):
    with pytest.raises(reva.RevaError, match=cause):
        read_table(text.encode())


@pytest.mark.parametrize("text", ["B > A > C\nB > C > A\nA > B\n", '[["B", "A", "C"], ["B", "C", "A"], ["A", "B"]]'])
def test_orders_with_no_header(text):
    assert reva.rank(reva.read(text.encode())).order == ["B", "A", "C"]


@pytest.mark.parametrize("date", ["2024.03.14", "2024.??.??"])
def test_chess_games(date):
    games = [
        ("Ann", "Bo", "1-0"),
        ("Cy", "Bo", "0-1"),
        ("Cy", "Ann", "1/2-1/2"),
        ("Bo", "Ann", "0-1"),
        ("Cy", "Bo", "*"),
    ]
    text = "".join(
        f'[Event "Open"]\n[Date "{date}"]\n[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n\n'
        f"1. e4 {{\n[%clk 0:03:00] }} e5 {result}\n\n"
        for white, black, result in games
    )
    table = reva.rank(reva.read(text.encode())).table
    assert table["item"][0] == "Ann"
    assert dict(table.select("item", "count").rows()) == {"Ann": 3, "Bo": 3, "Cy": 2}


def test_short_ballots_at_the_top_are_no_title():
    text = "Oak\nOak\nFir\nFir\nAsh, Oak\nAsh, Oak\nAsh, Fir\nBay, Elm\nBay, Elm\nBay, Yew\nElm\n"
    assert "11 partial lists of 6 items" in str(reva.readings(text.encode())[0])


def test_a_score_as_a_pair_within_an_object():
    games = [("Ajax", "Bern", [0, 3]), ("Bern", "Cork", [2, 0]), ("Cork", "Ajax", [1, 0])]
    matches = [{"team1": one, "team2": other, "score": {"ht": [1, 0], "ft": ft}} for one, other, ft in games]
    data = reva.read(json.dumps({"name": "Cup", "matches": matches}).encode())
    assert reva.rank(data).order == ["Bern", "Cork", "Ajax"]


@pytest.mark.parametrize(
    "text",
    [
        "2: A > B = C\n1: C > A > B\n",
        "2 A>B=C\n\n1 C>A>B\n",
        "1. A > B = C\n2. A > B = C\n3. C > A > B\n",
        "Ann: A -> B = C\nBo: A >> C = B\nCy: C > A > B\n",
        "voter,ranking\nAnn,A > B = C\nBo,A > B = C\nCy,C > A > B\n",
    ],
)
def test_orders_with_ties_counts_or_voters(text):
    table = reva.rank(reva.read(text.encode()), "borda").table
    assert table.select("item", "rating").rows() == [("A", 5), ("C", 3), ("B", 1)]
