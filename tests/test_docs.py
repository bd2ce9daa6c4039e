"""Every example in the manual runs, and prints what the manual shows."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import reva
from reva.cli import main
from reva.ranking import registry

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RELEASED = sorted((ROOT / "tests" / "released").glob("manual-*.md"))  # These programs must keep working.


def squeezed(text):
    return " ".join(text.split())


def run_console(block, capsys):
    for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        program, *arguments = shlex.split(command, comments=True)
        assert program == "reva"
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main(arguments)
        printed = squeezed(" ".join(capsys.readouterr()))
        assert stop.value.code == (2 if any(line.startswith("Error:") for line in shown) else 0), (command, printed)
        for line in shown:
            for piece in line.split("..."):
                assert squeezed(piece) in printed, command


@pytest.mark.parametrize("page", [*PAGES, *RELEASED], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    names = {}
    for kind, block in re.findall(
        r"^```(python|console)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    ):
        if kind == "python":
            exec(compile(block, page.name, "exec"), names)
        else:
            run_console(block, capsys)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], name


def test_the_recipe_adds_a_method(monkeypatch):
    monkeypatch.setattr(registry, "_registered", dict(reva.methods()))
    exec(re.search(r"```py\n(.*?)```", (ROOT / "docs" / "contributing.md").read_text("utf-8"), re.DOTALL)[1], {})
    scores = reva.Scores({"judge": ["j", "j"], "item": ["a", "b"], "score": [4, 0]})
    assert reva.rank(scores, "padded-mean", padding=1).table["rating"].to_list() == [3, 1]


def test_the_references_are_current():
    for name, build in runpy.run_path(str(ROOT / "docs" / "generate.py"))["PAGES"].items():
        assert (ROOT / "docs" / name).read_text("utf-8") == build(), "run `make docs`"


def test_every_example_file_is_generated(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["generate.py", str(tmp_path)])
    runpy.run_path(str(ROOT / "examples" / "generate.py"), run_name="__main__")
    assert {path.name for path in tmp_path.iterdir()} == {
        path.name for path in (ROOT / "examples").iterdir() if path.suffix in (".csv", ".trec")
    }
