"""The log: nothing is lost, a run goes on from it, and `rank` reads it."""

import pytest
from live_judges import ASKS, ITEMS, run

import reva
from reva import Judging, RevaError, Task


@pytest.mark.parametrize("ask", ASKS)
def test_a_run_that_is_killed_in_the_middle_of_a_line_goes_on(ask, tmp_path):
    log = tmp_path / "run.jsonl"
    first = run(Judging(ITEMS, ask=ask, top=5, log=log), 41)
    log.write_bytes(log.read_bytes()[:-9])
    assert "torn-line" in [note.kind for note in reva.read(log).notes]
    judging = Judging(ITEMS, ask=ask, top=5, log=log)
    assert len(judging) == 40
    second = run(judging, 40)
    assert len({(task.judge, frozenset(task.items)) for task in [*first[:40], *second]}) == 80
    if ask == "walk":
        assert second[0].items[0] == first[32].items[1]
    read = reva.rank(reva.read(log), top=5).table
    assert read["item"].equals(judging.ranking().table["item"])
    assert read["rating"].to_list() == pytest.approx(judging.ranking().table["rating"].to_list(), abs=1e-4)


def test_corrections_ties_and_voids_survive(tmp_path):
    log, items = tmp_path / "run.jsonl", ["ünï", 'say "hi"\n', "007"]
    judging = Judging(items, ask="pair", log=log)
    kept, struck = Task("ana", tuple(items[:2])), Task("ana", tuple(items[1:]))
    for task, answer in [(kept, "ünï"), (kept, "ünï"), (struck, "007"), (kept, None)]:
        judging.record(task, answer)
    judging.void(struck)
    assert log.read_bytes().count(b"\n") == 4
    for games in (reva.read(log), Judging(items, ask="pair", log=log).data):
        assert (games.result.tolist(), set(games.items)) == ([0.5], set(items[:2]))


def test_the_direction_is_kept(tmp_path):
    run(Judging(ITEMS, lower_is_better=True, log=tmp_path / "run.jsonl"), 90)
    assert reva.rank(reva.read(tmp_path / "run.jsonl")).order[0] in ITEMS[:4]
    with pytest.raises(RevaError, match="lower_is_better=True"):
        Judging(ITEMS, log=tmp_path / "run.jsonl")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("judge,item,score", "line 1: this is not a line of a log"),
        ('{"ask": "pair", "judge": "a", "items": ["x", "y"], "answer": "x"}', "a run with ask='pair'"),
        ('{"ask": "score", "judge": "a", "items": ["x"], "answer": "good"}\n', "line 1: The score of 'x' must be"),
        ('{"ask": "score", "judge": "a", "items": ["x"], "answer": 1}\n', "None of the items occurs"),
    ],
)
def test_another_file_is_refused_and_left_whole(text, message, tmp_path):
    (log := tmp_path / "run.jsonl").write_text(text)
    with pytest.raises(RevaError, match=message):
        Judging(ITEMS, log=log)
    assert log.read_text() == text
