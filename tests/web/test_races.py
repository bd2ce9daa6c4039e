"""Requests that arrive at the same moment, each on a database connection of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from django.db import connection
from web.people import make_event, score

from reva.web.access import keys
from reva.web.events import dealing, log, passes, roster, rounds, transactions
from reva.web.events.models import Judge, Task


@pytest.fixture(autouse=True, params=["one process", "the database's locks alone"])
def locking(request, monkeypatch):
    if request.param != "one process":
        monkeypatch.setattr(transactions, "_queue", nullcontext())


def at_once(act, judges):
    barrier = threading.Barrier(len(judges))

    def run(pk):
        try:
            judge = Judge.objects.select_related("event").get(pk=pk)
            barrier.wait()
            return act(judge)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(judges)) as pool:
        return list(pool.map(run, [judge.pk for judge in judges]))


def test_a_double_tap_records_one_score():
    event = make_event()
    entry = event.entries.first()
    at_once(lambda judge: score(judge, entry, [7], stamp="same"), [event.judges.first()] * 6)
    assert event.lines.filter(kind="score").count() == 1


def test_two_tabs_are_dealt_one_entry():
    event = make_event()
    assert len({task.pk for task in at_once(dealing.next_task, [event.judges.first()] * 6)}) == 1


def test_no_two_judges_are_dealt_one_table():
    event = make_event(entries=8, judges=8)
    for entry in event.entries.all():
        roster.edit(entry, {"name": entry.name, "table": str(entry.pk % 4)})
    tables = [task.entry.table for task in at_once(dealing.next_task, event.judges.all()) if task]
    assert sorted(tables) == ["0", "1", "2", "3"]


def test_scores_of_one_entry_are_all_counted():
    event = make_event(entries=1, judges=6)
    at_once(lambda judge: score(judge, event.entries.get(), [5]), event.judges.all())
    event.refresh_from_db()
    assert (event.entries.get().reviews, event.version) == (6, event.lines.count())


def test_a_round_is_dealt_once():
    event = make_event(mode="rounds")
    rounds.preview(event, 2)
    planned = event.rounds.get().pk
    said = at_once(lambda judge: rounds.deal(judge.event, planned), event.judges.all())
    assert sum(text.startswith("Dealt") for text in said) == 1 and Task.objects.count() == 6


def test_a_double_tap_on_join_makes_one_judge():
    event, stamp = make_event(), keys.new_token()
    assert len(set(at_once(lambda judge: passes.join(judge.event, "judge-9", stamp), event.judges.all()))) == 1


def test_a_reader_sees_one_moment_and_holds_up_no_writer():
    event = make_event()
    with transactions.one_moment():
        assert not log.judgments(event)
        at_once(lambda judge: score(judge, event.entries.first(), [5]), event.judges.all())
        assert not log.judgments(event)
    assert len(log.judgments(event)) == 3


def test_one_event_s_writer_does_not_hold_up_another_s():
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer at a time")
    slow, judge = make_event(), make_event().judges.first()
    with ThreadPoolExecutor(1) as pool, transactions.locked(slow):
        assert pool.submit(at_once, dealing.next_task, [judge]).result(timeout=20)[0]
