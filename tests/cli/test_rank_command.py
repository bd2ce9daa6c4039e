import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from reva.cli import COMMANDS, console, main

EXAMPLES = Path(__file__).parents[2] / "examples"
CONFERENCE = str(EXAMPLES / "conference.csv")


@pytest.fixture
def run(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run


def test_the_main_job(run):
    status, out, err = run("rank", CONFERENCE, "--top", 20)
    assert status == 0
    assert "cut: top 20" in out.splitlines()[22]
    assert "borderline" in out
    assert "Note:" not in out
    assert "judge: 'reviewer'" in err
    assert "Higher is better" in err


def test_standard_input_criteria_and_json(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"judge,item,x,y\nj,a,1,4\nj,b,3,3")))
    _, out, err = run("rank", "-", "-m", "mean", "--criteria", "x=2,y", "--lower-is-better", "--format", "json")
    assert [(row["item"], row["rating"]) for row in json.loads(out)["table"]] == [("a", 2), ("b", 3)]
    assert "Lower is better" in err


def test_games_flags(run):
    league = EXAMPLES / "league.csv"
    _, out, _ = run("rank", league, "--since", "2026-02-01", "--half-life", 30, "--predict", "otters", "Wolves")
    assert out.startswith("Otters has a ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([CONFERENCE + "v"], "Did you mean 'conference.csv'"),
        ([EXAMPLES], "Cannot read"),
        ([CONFERENCE, "--set", "x"], "OPTION=VALUE"),
        ([CONFERENCE, "--set", "top=3"], "not a method's option"),
        ([CONFERENCE, "--score", "scor"], "Did you mean 'score'"),
        ([CONFERENCE, "--since", "2020-01-01"], "apply to games"),
        ([CONFERENCE, "--at-home", "x"], "goes with --predict"),
        ([CONFERENCE, "--grades", "A=,B"], "every grade a value"),
        ([CONFERENCE, "-o", "out.doc"], "known endings"),
        ([CONFERENCE, "-o", CONFERENCE], "would destroy it"),
    ],
)
def test_a_mistake_is_one_message_and_status_2(run, arguments, cause):
    status, out, err = run("rank", *arguments)
    assert (status, out) == (2, "")
    assert cause in err.splitlines()[-1]


def test_a_name_cannot_drive_the_terminal(run, tmp_path):
    (path := tmp_path / "f.csv").write_text("judge,item,score\nj,\x1b[2Ja,1\nk,b,2")
    assert "\x1b" not in "".join(run("rank", path, "-m", "mean")[1:])


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example(run, command):
    status, out, _ = run(command, "--help")
    assert status == 0
    assert "Example" in out


def test_methods(run):
    assert "ranked-pairs" in run("methods")[1]
    assert "--set threshold=" in run("methods", "reva")[1]


def test_long_work_is_announced(capsys, monkeypatch):
    monkeypatch.setattr(console, "_PATIENCE", 0)
    display = console.ProgressDisplay()
    with display("Slow work", None):
        display._timer.join()
    assert capsys.readouterr().err == "Slow work...\n"


def test_the_main_job_loads_nothing_heavy():
    code = f"import sys, reva; reva.rank(reva.read({CONFERENCE!r}), top=20); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "matplotlib", "django", "scipy.stats", "pandas"}.intersection(loaded)
