"""Test clients, and events for them to work on."""

import html
import re
import shlex
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from web.wire import entry_on

from reva.cli import main
from reva.reading.formats.tables import read_table
from reva.web.access import keys
from reva.web.access.models import Key
from reva.web.events import log, passes, roster
from reva.web.events.models import Entry, Event, Judge, Task


def stranger(**options):
    return Client(headers={"host": "localhost"}, **options)


def signed_in(judge=None):
    """A client that has used a link: the judge's, or else the organiser's."""
    client = stranger()
    assert client.post("/in/", {"token": keys.issue(Key.Kind.LINK, judge=judge)}).status_code == 302
    return client


def make_event(entries=6, judges=3, **settings):
    """An open event with entries P1, P2, ... at tables 1, 2, ... and judges judge-1, judge-2, ..."""
    event = Event.objects.create(**{"name": "Fair", "criteria": [["Score", 1]], "is_open": True} | settings)
    if entries:
        roster.add(event, Entry, [{"name": f"P{n}", "table": str(n)} for n in range(1, entries + 1)])
    if judges:
        roster.add(event, Judge, [{"name": f"judge-{n}"} for n in range(1, judges + 1)])
    return event


def score_all(event):
    """Every judge scores every entry, and later entries do better."""
    marks = {
        (judge.pk, entry.pk): ([float(1 + (at + (at + by + c) % 3) % 10) for c in range(len(event.criteria))], "")
        for by, judge in enumerate(event.judges.all())
        for at, entry in enumerate(event.entries.all())
    }
    log.enter(event, marks)


def score(judge, entry, marks, note="", **options):
    log.answer(judge, [entry.pk], marks, note, **options)


def token_of(judge):
    """A fresh link's secret."""
    ((_, token),) = passes.on_sheet(judge.event, passes.reissue(judge))
    return token


def poster(organiser):
    """`send(event, page, **form)` gives the text that the form leads to. It accepts a preview, and adds its text."""

    def send(event, page, **form):
        response = organiser.post(f"/events/{event.pk}/{page}/", form, follow=True)
        if "/imports/" not in (address := response.request["PATH_INFO"]) or response.status_code != 200:
            return text_of(response)
        return text_of(response) + text_of(organiser.post(address, {"action": "apply"}, follow=True))

    return send


def text_of(response):
    return html.unescape(re.sub(r"\s+", " ", re.sub(r"<[^>]*>", " ", response.text)))


def score_url(response):
    """Where the score form on a judge's page posts to, or None if there is no entry on it."""
    found = entry_on(response.text)
    return found and found[0]


def run_command(command, capsys):
    with pytest.raises(SystemExit) as stopped:
        main([*shlex.split(command)[1:], "--format", "csv"])
    printed = capsys.readouterr()
    assert stopped.value.code == 0, printed.err
    return read_table(printed.out.encode()).frame


def assert_same(table, board):
    assert table["item"].to_list() == [row["item"] for row in board["rows"]]
    for column in ("rank", "rating", "chance"):
        assert table[column].cast(float).to_list() == pytest.approx([row[column] for row in board["rows"]], abs=1e-6)


def let_pass(minutes):
    Task.objects.update(since=F("since") - timedelta(minutes=minutes))
    Entry.objects.update(absent_at=F("absent_at") - timedelta(minutes=minutes))
    Entry.objects.update(busy_at=F("busy_at") - timedelta(minutes=minutes))
