import json

import pytest

import reva
from reva.cli import main
from reva.reading.rankings import read_ranking

NAMES = ["=SUM(A1)", "007", "7", "Miami, FL", "NA", "東京"]
FRAME = {"judge": list("jjjkkk"), "item": NAMES, "score": [1, 2, 4, 7, 7, 5], "track": list("xxxyyy")}


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "parquet", "xlsx"])
@pytest.mark.parametrize("within", [None, "track"])
def test_whatever_reva_writes_is_read_back(tmp_path, suffix, within):
    scores, path = reva.Scores(FRAME, lower_is_better=True), tmp_path / f"out.{suffix}"
    ranking = reva.rank(scores, "mean", within=within)
    ranking.write(path)
    assert reva.distance(ranking, path, "footrule") == 0
    assert reva.distance(NAMES, path, "weighted-kendall") == reva.distance(NAMES, ranking, "weighted-kendall") > 0
    comparison = reva.compare(scores, ["mean", "median"], within=within)
    comparison.write(path)
    assert reva.distance(comparison, path) == 0


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("A\nB\nC\n", ["A", "B", "C"]),
        ("3\n1\n2\n", ["3", "1", "2"]),
        ("Team\nDuke\n\nUNC\n", ["Duke", "UNC"]),
        ("Duke\nMiami, FL\nUNC\n", ["Duke", "Miami, FL", "UNC"]),
        ("Miami, FL\nMiami, OH\nUNC\n", ["Miami, FL", "Miami, OH", "UNC"]),
        ("Position;Club\n2;x\n1;y\n", ["y", "x"]),
        ("name,rating\nx,1.5\ny,2\n", ["y", "x"]),
        (",rank,item\n0,2,x\n1,1,y\n", ["y", "x"]),
        ("rank,item,rating\n1,x,\n2,y,\n", ["x", "y"]),
        ("rank,item,rating\n1,x,inf\n2,y,3\n", ["x", "y"]),
    ],
)
def test_lists_and_tables_as_people_keep_them(text, order):
    assert reva.distance(read_ranking(text.encode()), order) == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,votes\nx,1\ny,2\n", "is 'votes' a rank or a rating"),
        ("x,1\ny,2\n", "a rank or a rating"),
        ("item,rank\nx,1\ny,\n", "row 3: 'rank' is blank"),
        ("item,rank\nx,1\n,2\n", "row 3: the name"),
        ("item,rank\n", "there is no item"),
        ("judge,item,score\nj,x,1\nk,x,2\n", "row 3: 'x' has a place already"),
        ("first,second\nx,y\ny,x\n", "could be"),
    ],
)
def test_a_doubt_is_an_error(text, message):
    with pytest.raises(reva.RevaError, match=message):
        read_ranking(text.encode())


@pytest.mark.parametrize("cells", ["1 n/a 3", "1 3 2"])
def test_ratings_that_cannot_serve_are_dropped_with_a_note(cells):
    ranking = read_ranking("rank,item,rating\n1,x,{}\n2,y,{}\n3,z,{}".format(*cells.split()).encode())
    assert ranking.rating is None
    assert "Only the ranks count" in ranking.notes[0]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("A\nB\nC\nD\n")
    (tmp_path / "b.csv").write_text("item,rating\nB,4\nA,3\nD,2\nC,1\n")
    (tmp_path / "g.csv").write_text("date,winner,loser\n2024-01-01,x,y\n2024-01-02,y,z\n2024-02-01,x,z\n")

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        return stop.value.code, *capsys.readouterr()

    return run


def test_the_distance_command(run):
    assert run("distance a.txt b.csv -m kendall")[:2] == (0, "0.333333\n")
    assert run("distance a.txt b.csv -m kendall --lower-is-better")[1] == "0.666667\n"
    assert json.loads(run("distance a.txt b.csv --format json")[1])["weighted-kendall"] == pytest.approx(0.2)
    assert "weighted-kendall" not in run("distance b.csv a.txt")[1]
    status, _, message = run("distance b.csv a.txt -m weighted-kendall")
    assert (status, "a.txt needs a finite rating" in message) == (2, True)


def test_the_compare_command(run):
    assert run("compare a.txt b.csv --format csv")[1] == "rank,item,a,b\n1,A,1,2\n1,B,2,1\n3,C,3,4\n3,D,4,3\n"
    status, text, notes = run("compare g.csv -m colley,elo -m elo:k=10 --test-from 2024-02-01")
    assert (status, "elo k=10" in text, "100.0%" in text, "from the games before" in notes) == (0, True, True, True)
    assert run("compare a.txt b.csv -m massey")[0] == run("compare a.txt b.csv --since 2020")[0] == 2
