"""Made-up files in the layouts of real ones. Each is read rightly, or the right reading is among those offered."""

import shlex
from pathlib import Path

import numpy as np
import pytest

import reva
from reva.cli import main

CASES = Path(__file__).parent / "cases"


def read(name, **options):
    return reva.read(CASES / name, **options)


def order(data):
    method = "mean" if isinstance(data, reva.Scores) else "colley" if isinstance(data, reva.Games) else None
    return ",".join(reva.rank(data, method).order)


def offered(name, **options):
    with pytest.raises(reva.RevaError) as caught:
        read(name, **options)
    return caught.value.readings


@pytest.mark.parametrize(
    ("name", "best_first"),
    [
        ("peer_assessor_assessee.csv", "Bo,Ann,Cy"),
        ("grid_of_ranks.csv", "Ash,Birch,Cedar"),
        ("school_grade.csv", "Volcano,Mould,Magnets"),
        ("id-title-abstract-scores.csv", "1,2,3"),
        ("criterion_called_value.csv", "P1,P2"),
        ("weight_in_kilos.csv", "Ann"),
        ("review_slots.tsv", "pa,pc,pb,pd"),
        ("numbered_reviewers.csv", "1,3,2"),
        ("no_judge_column.csv", "1,3,2"),
        ("judge_called_sd.csv", "Kite,Lamp"),
        ("form_ballot_same_second.csv", "Bench,Fountain,Printer"),
        ("form_id_criteria.csv", "Kite,Lamp,Moss"),
        ("chosen_not_chosen.csv", "11,12,13,14"),
        ("race_not_classified.csv", "Ann,Bo"),
        ("pair_selected_1_2.csv", "blur 1,blur 4,noise 4"),
        ("pair_is_a_selected.csv", "elm,oak,fir"),
        ("pair_winner_1_2.jsonl", "elm,oak,fir"),
        ("arena-onehot.csv", "m-a"),
        ("team_row_matchup.csv", "Ash Owls,Bay Cats,Cove Elks"),
        ("ranked_batches.csv", "elm"),
        ("benchmark_long.csv", "elm,oak"),
        ("grid_user_columns.csv", "a.mp4,b.mp4,c.mp4"),
        ("ballot_name_twice.csv", "Ash,Birch,Cedar"),
        ("short_ballots.csv", "Ann,Bob,Cy"),
    ],
)
def test_read_unaided(name, best_first):
    data = read(name)
    assert order(data).startswith(best_first)
    assert read(name, **reva.readings(CASES / name)[0].options).summary == data.summary


@pytest.mark.parametrize(
    ("name", "best_first"),
    [
        ("benchmark_mixed.csv", "elm,oak,fir"),
        ("code_99.csv", "A,B,C,D,E,F"),
        ("zero_filled_grid.csv", "A,E,C"),
        ("criteria_two_scales.csv", "P1,P3,P2,P4"),
    ],
)
def test_the_first_reading_offered_is_right(name, best_first):
    assert order(read(name, **offered(name)[0].options)).startswith(best_first)


@pytest.mark.parametrize("name", ["benchmark_mixed.csv", "code_99.csv", "one_judge_out_of_100.csv"])
def test_every_command_in_an_error_works(name, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["rank", str(CASES / name), "-m", "mean"])
    commands = [line.strip() for line in capsys.readouterr().err.splitlines() if line.strip().startswith("reva rank")]
    assert 2 <= len(commands) <= 3
    for command in commands:
        with pytest.raises(SystemExit, match="0"):
            main(shlex.split(command)[1:])


def test_a_terminal_asks(monkeypatch, capsys):
    for stream in ("stdin", "stderr"):
        monkeypatch.setattr(f"sys.{stream}.isatty", lambda: True)
    monkeypatch.setattr("typer.prompt", lambda *_, **__: "1")
    with pytest.raises(SystemExit, match="0"):
        main(["rank", str(CASES / "code_99.csv"), "-m", "mean", "--format", "csv"])
    assert capsys.readouterr().out.splitlines()[1].startswith("1,A")


@pytest.mark.parametrize("name", ["review_slots.tsv", "numbered_reviewers.csv", "no_judge_column.csv"])
def test_slots_are_no_judges(name):
    assert read(name).anonymous


def test_a_weak_hint_changes_nothing():
    assert read("weight_in_kilos.csv").weight.tolist() == [1] * 6
    assert read("weight_in_kilos.csv", weight="weight").weight.tolist() == [75] * 6
    assert read("judge_called_sd.csv").judges.to_list() == ["AB", "NR", "SD"]
    assert not read("numbered_reviewers.csv", judge="reviewer").anonymous
    assert read("school_grade.csv").attributes["Grade"].to_list() == ["8", "6", "5"]


def test_groups_keep_their_zeros_and_their_repeats():
    votes = read("zero_points_optional_split.csv", judge="from", item="to", score="total_points")
    assert reva.rank(votes, "mean", within="year").table.select("item", "count").row(0) == ("Lamp", 3)
    assert reva.rank(read("lists_within_repeated_item.csv"), within="category").order == [
        "Kite",
        "Lamp",
        "Lamp",
        "Kite",
    ]


def test_each_row_is_one_list():
    assert (len(read("form_ballot_same_second.csv")), len(read("ranked_batches.csv"))) == (4, 3)
    assert read("ballot_name_twice.csv").notes[0].kind == "repeats"


def test_other_scales():
    both = read("criteria_two_scales.csv", criteria=["Impact", "Design"])
    assert both.means().tolist() == pytest.approx([20, 14, 16.5, 8.5])
    points = read("criteria_two_scales.csv", criteria=["Impact", "Design"], rescale=False)
    assert points.means().tolist() == pytest.approx([12.5, 8.75, 10.5, 5.5])
    rescaled = read("one_judge_out_of_100.csv", **offered("one_judge_out_of_100.csv")[0].options)
    assert (rescaled.score.min(), rescaled.score.max(), rescaled.notes[0].names) == (1, 5, ("J0",))
    with pytest.raises(reva.RevaError, match="another unit"):
        read("mixed_units.csv", score="time")


def test_the_columns_of_a_benchmark_can_be_chosen():
    errors = read("benchmark_mixed.csv", keep="Set*", lower_is_better=True)
    assert (order(errors), len(errors.judges)) == ("elm,oak,fir", 3)


def test_a_date_format():
    dates = read("two_digit_year_first.csv", date_format="%y-%m-%d").date
    assert np.datetime64(int(dates[0]), "D") == np.datetime64("2023-12-30")


@pytest.mark.parametrize("seed", range(20))
def test_real_zeros_from_a_harsh_judge_or_on_weak_items_are_not_questioned(seed):
    rng = np.random.default_rng(seed)
    item, judge = np.repeat(np.arange(60), 3), np.repeat(np.arange(5) * 3, 36) + np.tile(range(3), 60)
    harshness = 5 * (judge == 0)
    score = (5 + rng.normal(0, 2.5, 60)[item] - harshness + rng.normal(0, 1, 180)).clip(0, 10) // 2.5 * 25
    frame = {"judge": [f"j{j}" for j in judge], "item": [f"i{i}" for i in item], "score": score}
    assert reva.Scores(frame).table["score"].to_list() == score.tolist()
