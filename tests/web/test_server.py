"""`reva serve` and `reva backup` as real processes."""

import http.client
import os
import stat
import subprocess
import time
from contextlib import suppress
from threading import Thread
from urllib.parse import urlencode

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test import RequestFactory, override_settings
from web.people import make_event, score_all
from web.support import scratch_database, scratch_url
from web.wire import REVA, Served, Visitor, entry_on, request

from reva.core.errors import RevaError
from reva.web import addresses, backup, server, start
from reva.web.analysis.models import File, Piece
from reva.web.events import lifecycle, snapshots
from reva.web.events.models import Snapshot
from reva.web.events.views.links import origin_for_phones


def reva(*arguments, database_url=""):
    environment = os.environ | {"DATABASE_URL": database_url}
    return subprocess.run([REVA, *arguments], env=environment, capture_output=True, text=True, check=False)


def judge_until_the_server_dies(name, judge, acknowledged):
    with suppress(OSError, http.client.HTTPException):
        page = judge.ask("/judge/")
        while found := entry_on(page):
            page = judge.ask(found[0], mark0=7, mark1=4)
            acknowledged.append(f"{name},{found[1]},7.0,4.0")


def test_a_backup_under_load_and_then_kill_9_lose_no_acknowledged_score(tmp_path):
    data, restored, file = tmp_path / "data", tmp_path / "restored", tmp_path / "backup.zip"
    with scratch_database(scratch_url()) as url, scratch_database(scratch_url()) as other_url:
        with Served(data, url) as first:
            organiser = Visitor(first.url, first.token)
            tokens, acknowledged = organiser.start_event(entries=1000, judges=4), []
            judges = {name: Visitor(first.url, token) for name, token in tokens.items()}
            threads = [Thread(target=judge_until_the_server_dies, args=[*j, acknowledged]) for j in judges.items()]
            for thread in threads:
                thread.start()
            while len(acknowledged) < 20 and threads[0].is_alive():
                time.sleep(0.02)
            before_backup = set(acknowledged)
            assert "Saved 1 event" in reva("backup", file, "--data", data, database_url=url).stderr
            assert all(thread.is_alive() for thread in threads)
            first.process.kill()
            for thread in threads:
                thread.join()
            assert not any(word in first.log() for word in [*tokens.values(), first.token, "ERROR"]), first.log()
        private = [data, file, *(path for path in data.iterdir() if path.is_file())]
        assert not any(path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) for path in private)

        with Served(data, url) as second:
            organiser.url = second.url
            assert len(before_backup) >= 20 and before_backup < set(acknowledged) <= organiser.saved_scores()

        done = reva("backup", "--restore", file, "--data", restored, database_url=other_url)
        assert "Restored 1 event" in done.stderr
        with Served(restored, other_url) as third:
            judge = judges["judge-0"]
            organiser.url = judge.url = third.url
            kept = organiser.saved_scores()
            assert before_backup <= kept
            judge.ask(entry_on(judge.ask("/judge/"))[0], mark0=3, mark1=3)
            assert len(organiser.saved_scores()) == len(kept) + 1


def test_behind_an_https_proxy(tmp_path):
    public = "https://judging.example"
    with Served(tmp_path, "", "--public-url", "https://Judging.example:443/") as served:
        assert served.link.startswith(f"{public}/in/#")
        cookie = request(served.url, "/in/")[0].headers["Set-Cookie"].split(";")[0]
        form = urlencode({"token": served.token, "csrfmiddlewaretoken": cookie.split("=")[1]})
        assert request(served.url, "/in/", form, Cookie=cookie, Origin="https://elsewhere.example")[0].status == 403
        for host in ("judging.example", served.url.removeprefix("http://")):  # a proxy may pass either
            response, _ = request(served.url, "/in/", form, Cookie=cookie, Origin=public, Host=host)
            assert response.status == 302 and "Secure" in response.headers["Set-Cookie"]


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(live_server):
    promised = {"Content-Length": str(settings.MAX_REQUEST_BYTES + 1)}
    assert request(live_server.url, "/events/new/", "the start", **promised)[0].status == 413


def test_a_port_in_use_and_a_bad_folder_are_named(tmp_path, live_server):
    with pytest.raises(RevaError, match="Cannot listen"):
        server.listen("127.0.0.1", int(live_server.url.rpartition(":")[2]))
    (tmp_path / "file").touch()
    with pytest.raises(RevaError, match="Cannot keep data"):
        start.configure(tmp_path / "file")


def test_backup_and_restore_overwrite_nothing(tmp_path):
    file = tmp_path / "file"
    file.write_text("not a backup")
    with pytest.raises(RevaError, match="File exists"):
        backup.write(file)
    with pytest.raises(RevaError, match="Cannot restore"):
        backup.restore(file)
    make_event()
    backup.write(tmp_path / "good.zip")
    with pytest.raises(RevaError, match="data here already"):
        backup.restore(tmp_path / "good.zip")
    assert "no database" in reva("backup", "--data", tmp_path / "typo").stderr
    assert file.read_text() == "not a backup" and not (tmp_path / "typo").exists()


def test_a_backup_holds_uploads_and_snapshots(tmp_path):
    event = make_event()
    score_all(event)
    boards = snapshots.publish(event).boards
    Piece.objects.create(file=File.objects.create(role="data", size=256), content=bytes(range(256)))
    backup.write(tmp_path / "backup.zip")
    lifecycle.delete(event)
    File.objects.all().delete()
    backup.restore(tmp_path / "backup.zip")
    assert Snapshot.objects.get().boards == boards and bytes(Piece.objects.get().content) == bytes(range(256))


@pytest.mark.parametrize("url", ["judging.example", "ftp://judging.example", "https://a.example/sub", "http://a:b"])
def test_a_bad_public_url_is_refused(url):
    with pytest.raises(RevaError, match="public URL"):
        addresses.public_origin(url)


@pytest.mark.parametrize(
    ("listening", "asked", "expected"),
    [
        ("0.0.0.0", "localhost:80", "http://192.0.2.7:80"),
        ("0.0.0.0", "0.0.0.0:80", "http://192.0.2.7:80"),
        ("0.0.0.0", "laptop.example:9000", "http://laptop.example:9000"),
        ("127.0.0.1", "localhost:80", "http://127.0.0.1:80"),
    ],
)
def test_links_use_an_address_that_phones_can_open(monkeypatch, listening, asked, expected):
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["192.0.2.7"])
    with override_settings(HOST=listening, ALLOWED_HOSTS=["*"]):
        assert origin_for_phones(RequestFactory(headers={"host": asked}).get("/")) == expected


def test_no_migration_is_missing():
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)


def test_the_database_commits_to_disk():
    wanted = {"PRAGMA journal_mode": "wal", "PRAGMA synchronous": 2}
    with connection.cursor() as cursor:
        for query, value in (wanted if connection.vendor == "sqlite" else {"SHOW synchronous_commit": "on"}).items():
            cursor.execute(query)
            assert cursor.fetchone() == (value,)
