import json

import numpy as np
import openpyxl
import polars as pl
import pytest

import reva
from reva import RevaError
from reva.ranking.places import decisions
from reva.reading.formats.tables import read_table


def scored(values, **more):
    return reva.Scores({"judge": ["j"] * len(values), "item": list(values), "score": list(values.values()), **more})


def test_float_noise_is_a_tie_and_a_tie_at_the_cut_is_noted():
    ranking = reva.rank(scored({"a": 0.3, "b": 0.1 + 0.2, "c": 1, "d": 0.2999}), "mean", top=2)
    assert ranking.table.select("rank", "item").rows() == [(1, "c"), (2, "a"), (2, "b"), (4, "d")]
    assert any("tie crosses the cut" in note for note in ranking.notes)


@pytest.mark.parametrize(("scale", "offset"), [(1e-15, 0), (1, 1e9)])
def test_real_differences_survive_on_any_scale(scale, offset):
    values = {name: offset + scale * n for n, name in enumerate("abc")}
    assert reva.rank(scored(values), "mean").table["rank"].to_list() == [1, 2, 3]


def test_decisions():
    assert decisions(np.array([0.91, 0.9, 0.1, 0.09]), 2).to_list() == ["in", "borderline", "borderline", "out"]
    assert decisions(np.r_[0.003, 0.002, np.zeros(98)], 1).to_list()[:2] == ["borderline", "out"]


def test_within_ranks_each_group_on_its_own():
    frame = {"judge": ["j"] * 4, "item": list("abac"), "score": [1, 2, 5, 4], "Room": ["r10", "r10", "r2", "R2 "]}
    ranking = reva.rank(reva.Scores(frame), "mean", within="room", top=1)
    assert ranking.table.select("rank", "item", "rating").rows() == [(1, "a", 5), (2, "c", 4), (1, "b", 2), (2, "a", 1)]
    assert ranking.judges["count"].to_list() == [2, 2]
    assert not any("twice" in note for note in ranking.notes)


def test_leniency_is_positive_for_a_generous_judge_in_either_direction():
    frame = {"judge": ["p", "p", "q", "q"], "item": list("abab"), "score": [5, 3, 4, 2]}
    assert reva.rank(reva.Scores(frame), "mean").judges["leniency"].to_list() == [1, -1]
    assert reva.rank(reva.Scores(frame, lower_is_better=True), "mean").judges["leniency"].to_list() == [-1, 1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"top": 0}, "top must be"),
        ({"top": 1.5}, "top must be"),
        ({"unlisted": "first"}, "unlisted must be"),
        ({"method": "meen"}, "Did you mean 'mean'"),
        ({"within": "track"}, "no column 'track'"),
        ({"method": "mhits", "floor": "low"}, "floor must be a number"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(RevaError, match=cause):
        reva.rank(scored({"a": 1}), **options)


NAMES = ["=1+1", "+x", "-5", "@sum", "'=q", "'plain", "007", "NA", 'a,"b"', "Zoë", "http://example.org", "{=1}"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx"])
def test_names_come_back_unchanged(suffix, tmp_path):
    ranking = reva.rank(scored({name: -n for n, name in enumerate(NAMES)}), "mean")
    ranking.write(path := tmp_path / f"out{suffix}")
    table = read_table(path)
    assert table.frame["item"].to_list() == NAMES
    assert table.numbers("rating").tolist() == ranking.table["rating"].to_list()


def test_no_name_becomes_a_formula(tmp_path):
    ranking = reva.rank(scored(dict.fromkeys(NAMES, 1)), "mean")
    ranking.write(tmp_path / "out.xlsx")
    ranking.write(tmp_path / "out.csv")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert {cell.data_type for cell in book["table"]["B"]} == {"s"}
    assert book.sheetnames == ["table", "judges", "notes"]
    assert not pl.read_csv(tmp_path / "out.csv")["item"].str.contains("^[=+@-]").any()


def test_json_holds_the_notes_and_settings(tmp_path):
    ranking = reva.rank(scored({"a": 1, "b": 1}), "mean", top=1)
    ranking.write(tmp_path / "out.json")
    saved = json.loads((tmp_path / "out.json").read_text())
    assert saved["notes"] == list(ranking.notes)
    assert saved["info"]["method"] == "mean"
