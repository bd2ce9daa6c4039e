"""What a release stored opens whole, and no database but reva's own is touched."""

import gzip
import json
import os
import re
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from web.support import scratch_database, scratch_url
from web.wire import REVA, Served, Visitor, entry_on

RELEASED = Path(__file__).parents[1] / "released" / "web-0.1.0"
FACTS = json.loads((RELEASED / "facts.json").read_text("utf-8"))


def reva(*arguments, url=""):
    environment = os.environ | {"DATABASE_URL": url}
    return subprocess.run([REVA, *arguments], env=environment, capture_output=True, text=True, timeout=120)


@pytest.fixture
def url():
    with scratch_database(scratch_url()) as scratch:
        yield scratch


def lay_out_folder(data):
    data.mkdir()
    (data / "reva.sqlite3").write_bytes(gzip.decompress((RELEASED / "reva.sqlite3.gz").read_bytes()))


def lay_out(data, url):
    if not url:
        return lay_out_folder(data)
    import psycopg

    with psycopg.connect(url) as connection:
        return connection.execute(gzip.decompress((RELEASED / "postgresql.sql.gz").read_bytes()))


def check_whole(data, url):
    with Served(data, url) as served:
        organiser = Visitor(served.url, served.token)
        assert sorted(organiser.saved_scores()) == FACTS["scores"]
        assert "Note on P" in organiser.ask("/events/1/log/")
        assert "P6" in organiser.ask("/events/1/results/1/") and "P6" in organiser.ask(
            "/results/", token=FACTS["shared"]
        )
        assert "judge-0" in organiser.ask("/events/1/conflicts/")
        for page in ("", "entries/", "judges/", "rounds/", "standings/", "settings/"):
            assert "Finals" in organiser.ask(f"/events/2/{page}")

        for name in ("judge-3", "judge-4"):  # Printed cards work, one at a time and in a round.
            judge = Visitor(served.url, FACTS["cards"][name])
            judge.ask(entry_on(judge.ask("/judge/"))[0], mark0=3, mark1=3)
        assert len(organiser.saved_scores()) == len(FACTS["scores"]) + 1
        assert entry_on(organiser.ask("/join/", token=FACTS["join"], name="judge-9"))

        assert organiser.ask("/analyse/reports/3/download.csv") == FACTS["report"]
        assert "project-07" in organiser.ask("/analyse/reports/3/page/")
        assert "True ranking" in organiser.ask("/demo/4/")
        assert "weighted 2 and 1" in organiser.ask("/analyse/1/")
        assert "ERROR" not in served.log()


def test_the_first_release_s_database_opens(tmp_path, url):
    lay_out(tmp_path / "data", url)
    check_whole(tmp_path / "data", url)


def test_the_first_release_s_backup_restores(tmp_path, url):
    assert (
        "Restored 2 events" in reva("backup", "--restore", RELEASED / "backup.zip", "--data", tmp_path, url=url).stderr
    )
    check_whole(tmp_path, url)


def records(archive):
    """With times cut to milliseconds, as the first release saved them."""
    lines = re.sub(rb'(\.\d{3})\d{3}\+00:00"', rb'\1Z"', archive.read("records.jsonl")).splitlines()
    return {(one["model"], one["pk"]): one for one in map(json.loads, lines)}


def test_an_old_database_is_backed_up_as_it_is_before_an_upgrade(tmp_path, url):
    lay_out(tmp_path / "old", url)
    assert "Saved 2 events" in reva("backup", tmp_path / "b.zip", "--data", tmp_path / "old", url=url).stderr
    with zipfile.ZipFile(tmp_path / "b.zip") as new, zipfile.ZipFile(RELEASED / "backup.zip") as old:
        assert records(new) == records(old)


def test_a_backup_from_a_newer_release_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("records.jsonl", "")
        archive.writestr("migrations.json", '[["web", "9999_later"]]')
    assert "newer release" in reva("backup", "--restore", tmp_path / "b.zip", "--data", tmp_path).stderr


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["backup"]])
def test_another_program_s_database_is_left_alone(tmp_path, command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(sqlite3.connect("shop.db")) as shop:
        shop.execute("CREATE TABLE orders (id)")
        refused = reva(*command, url="sqlite:///shop.db")
        assert refused.returncode == 2 and "another program's tables in shop.db (orders)" in refused.stderr
        assert shop.execute("SELECT name FROM sqlite_master").fetchall() == [("orders",)]


def test_an_empty_database_does_not_hide_the_folder_s_events(tmp_path, url):
    lay_out_folder(tmp_path / "data")
    refused = reva("backup", tmp_path / "b.zip", "--data", tmp_path / "data", url=url or f"sqlite:///{tmp_path}/new.db")
    assert "while the data folder does" in refused.stderr and not (tmp_path / "b.zip").exists()
