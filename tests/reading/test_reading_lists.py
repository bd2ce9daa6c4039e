import contextlib

import pytest
from game_samples import POLLS, rated
from hypothesis import given
from hypothesis import strategies as st

import reva
from reva.reading.exports.preflib import read_preflib

HEADER = "# DATA TYPE: toi\n# NUMBER VOTERS: 5\n" + "".join(
    f"# ALTERNATIVE NAME {n}: {x}\n" for n, x in enumerate("xyz", 1)
)


def places(lists):
    found = [{} for _ in lists.judges]
    for judge, item, position in zip(lists.judge, lists.item, lists.position, strict=True):
        found[judge][lists.items[int(item)]] = position
    return found


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("judge,item,rank\nj1,z,30\nj2,x,2\nj1,x,10\nj1,y,20\nj2,y,1", None),
        ("poll,panel\nx,y\ny,x\nz,", None),
        ("Rank,poll,panel\n3,z,\n1,x,y\n2,y,x", None),
        ("Timestamp,First choice,2nd choice,Choice 3\n10:00,x,y,z\n10:05,y,x,", None),
        ("name,poll,panel\nx,1,2\ny,2,1\nz,3,", "lists"),
    ],
)
def test_layouts(text, kind):
    assert places(reva.read(text.encode(), kind=kind)) == [{"x": 1, "y": 2, "z": 3}, {"y": 1, "x": 2}]


@pytest.mark.parametrize("text", ["judge,item,score\n1,2,3\n2,3,1\n3,1,2", "item,j1,j2\nx,1,2\ny,2,1"])
def test_scores_are_not_taken_for_lists(text):
    assert isinstance(reva.read(text.encode()), reva.Scores)


def test_a_set_is_a_tie_and_names_are_text():
    assert places(reva.Lists.of([["007", {7, "NA"}]])) == [{"007": 1, "7": 2.5, "NA": 2.5}]


def test_a_ranking_keeps_its_ratings_and_their_direction():
    lists = reva.Lists.of([reva.rank(reva.Lists.of(POLLS), "average-rank")])
    assert lists.rating == pytest.approx([-4 / 3, -5 / 3, -10 / 3, -11 / 3, -5])


def test_the_default_suits_complete_and_partial_lists():
    partial = reva.Lists.of([["x", "y"], ["y", "z"]])
    assert reva.rank(reva.Lists.of(POLLS)).info["method"] == "borda"
    assert reva.rank(partial).info["method"] == "bradley-terry"
    assert reva.rank(partial, unlisted="last").info["method"] == "borda"


def test_the_last_of_two_ranks_counts_with_a_note():
    lists = reva.read(b"judge,item,rank\nj,x,1\nj,y,2\nj,x,3\nj,z,\n")
    assert places(lists) == [{"y": 1, "x": 2}]
    assert "(row 5)" in lists.notes[0]
    assert "(row 2)" in lists.notes[1]


def test_within_ranks_each_query():
    lists = reva.read(b"judge,item,rank,query\nj,x,1,q1\nj,y,2,q1\nj,v,2,q2\nj,w,1,q2\n")
    assert reva.rank(lists, within="query").order == ["x", "y", "w", "v"]


@pytest.mark.parametrize(
    ("lists", "message"),
    [
        ([], "no list"),
        ([[]], "empty"),
        (["xy"], "sequence of names"),
        ([["x", "X"]], "twice"),
        ([["x", None]], "missing"),
    ],
)
def test_bad_sequences(lists, message):
    with pytest.raises(reva.RevaError, match=message):
        reva.Lists.of(lists)


def test_elo_takes_no_lists():
    with pytest.raises(reva.RevaError, match="needs real games"):
        reva.rank(reva.Lists.of(POLLS), "elo")


@pytest.mark.parametrize("method", ["borda", "average-rank", "rrf", "bradley-terry", "spread", "rating-aggregation"])
def test_a_preflib_count_is_that_many_lists(method):
    counted = reva.read((HEADER + "3: 2, {1, 3}\r\n2: 3,1\r\n").encode())
    spelled_out = reva.Lists.of([["y", {"x", "z"}]] * 3 + [["z", "x"]] * 2)
    assert (len(counted), counted.counts().tolist(), counted.notes) == (2, [5, 3, 5], ())
    assert rated(counted, method) == pytest.approx(rated(spelled_out, method))


def test_preflib_reports_what_is_missing_and_keeps_namesakes_apart():
    lists = read_preflib(HEADER.replace(": y", ": X") + "1: 1,2\n")
    assert lists.items.to_list() == ["X (2)", "x (1)"]
    assert "promises 5 voters" in lists.notes[0]
    assert "'z'" in lists.notes[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [("1: 1,1", "twice"), ("1: 4", "no name"), ("1: 1,{2", "not an order"), ("1: 1 2", "not an order")],
)
def test_bad_preflib_lines_are_named(line, message):
    with pytest.raises(reva.RevaError, match=f"votes.toi, line 6: .*{message}"):
        read_preflib(HEADER + line, "votes.toi")


@given(
    st.sampled_from(["", HEADER, HEADER + "2: 1,2\n"]), st.lists(st.text("0123,{} :#\u0663x", max_size=8), max_size=3)
)
def test_damaged_preflib_files_raise_only_our_error(header, lines):
    with contextlib.suppress(reva.RevaError):
        assert reva.rank(read_preflib(header + "\n1:".join(["", *lines]))).table["rating"].is_finite().all()
