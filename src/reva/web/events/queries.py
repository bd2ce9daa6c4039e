"""The queries that run with every answer. They are in SQL because the ORM takes longer to build them than they run."""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import connection

from reva.web.events.models import Entry, Event, Judge, Line, Question, Task

_ASKED = "judge_id = %s AND entry_id = %s AND others = %s"


class Visit(NamedTuple):
    """An open task, and whether it was dealt lately."""

    task: int
    judge: int
    shown: tuple[int, ...]
    is_recent: bool


class Logged(NamedTuple):
    line: int
    kind: str
    by_organiser: bool
    judge: int
    shown: tuple[int, ...]
    marks: list[float]


def lock(event: Event) -> int | None:
    """Lock the event's row, and return its version. On SQLite, the transaction is already the only one."""
    locking = "FOR UPDATE" if connection.features.has_select_for_update else ""
    return next((row[0] for row in _run(f"SELECT version FROM web_event WHERE id = %s {locking}", event.pk)), None)


def set_version(event: Event) -> None:
    _run("UPDATE web_event SET version = %s WHERE id = %s", event.version, event.pk)


def task_of(question: Question) -> Task | None:
    return next(iter(Task.objects.raw(f"SELECT * FROM web_task WHERE {_ASKED}", _asked(question))), None)


def answers_to(question: Question) -> list[Line]:
    """Each answer and each retraction, oldest first."""
    wanted = f"SELECT * FROM web_line WHERE {_ASKED} AND kind IN ('score', 'compare', 'retract') ORDER BY id"
    return list(Line.objects.raw(wanted, _asked(question)))


def finish(question: Question) -> bool:
    """Mark the task as done if it is open, and say whether it was."""
    change = f"UPDATE web_task SET state = 'done' WHERE {_ASKED} AND state = 'open' RETURNING id"
    return bool(_run(change, *_asked(question)))


def add_review(entries: Sequence[int]) -> None:
    for entry in entries:
        _run("UPDATE web_entry SET reviews = reviews + 1 WHERE id = %s", entry)


def flagged(entries: Sequence[int]) -> list[int]:
    """Those that a judge has found busy or absent."""
    wanted = "SELECT 1 FROM web_entry WHERE id = %s AND (busy_at IS NOT NULL OR absent_at IS NOT NULL)"
    return [entry for entry in entries if _run(wanted, entry)]


def entries(shown: Sequence[int]) -> list[Entry]:
    """In the order given, each with its file's `media_type`."""
    wanted = f"""SELECT entry.*, media_type FROM web_entry entry LEFT JOIN web_upload upload ON upload.id = file_id
        WHERE entry.id IN ({", ".join(["%s"] * len(shown))})"""
    return sorted(Entry.objects.raw(wanted, list(shown)), key=lambda entry: shown.index(entry.pk))


def done_by(judge: Judge) -> list[tuple[int, ...]]:
    """The entries of each of her answers that no conflict has since struck out."""
    barred = {entry for (entry,) in _run("SELECT entry_id FROM web_conflict WHERE judge_id = %s", judge.pk)}
    rows = _many("entry_id, CAST(others AS text)", "web_task WHERE judge_id = %s AND state = 'done'", judge.pk)
    return list(filter(barred.isdisjoint, ((entry, *_ids(others)) for entry, others in rows)))


def task_counts(judge: Judge) -> dict[str, int]:
    return dict(_run("SELECT state, count(*) FROM web_task WHERE judge_id = %s GROUP BY state", judge.pk))


def unmet(judge: Judge) -> int:
    """How many entries are open to a judge and not done. Of a comparison, only the first counts as done."""
    rows = _run(
        """SELECT CAST(tracks AS text), count(*) FROM web_entry WHERE event_id = %s AND NOT withdrawn
            AND id NOT IN (SELECT entry_id FROM web_task WHERE judge_id = %s AND state = 'done')
            AND id NOT IN (SELECT entry_id FROM web_conflict WHERE judge_id = %s) GROUP BY 1""",
        *(judge.event_id, judge.pk, judge.pk),
    )
    return sum(count for tracks, count in rows if judge.covers(json.loads(tracks)))


def owed(event: Event) -> tuple[int, int]:
    """The reviews that entries lack for their floor, and the judges who are there to give them."""
    floor = event.min_reviews
    ((reviews, judges),) = _run(
        """SELECT (SELECT sum(%s - reviews) FROM web_entry WHERE event_id = %s AND NOT withdrawn AND reviews < %s),
            (SELECT count(*) FROM web_judge WHERE event_id = %s AND NOT (voided OR revoked OR on_break))""",
        *(floor, event.pk, floor, event.pk),
    )
    return reviews or 0, judges


def visits(event: Event, after: datetime) -> list[Visit]:
    rows = _many(
        "id, judge_id, entry_id, CAST(others AS text), since > %s",
        "web_task WHERE event_id = %s AND state = 'open'",
        *(_stored(after), event.pk),
    )
    return [Visit(task, judge, (entry, *_ids(others)), recent) for task, judge, entry, others, recent in rows]


def away(event: Event, busy_after: datetime, absent_after: datetime) -> tuple[set[int], set[int]]:
    """The entries that a judge has lately found busy, and those found absent."""
    rows = _many(
        "id, busy_at > %s, absent_at > %s",
        "web_entry WHERE event_id = %s AND (busy_at IS NOT NULL OR absent_at IS NOT NULL)",
        *(_stored(busy_after), _stored(absent_after), event.pk),
    )
    return {entry for entry, busy, _ in rows if busy}, {entry for entry, _, absent in rows if absent}


def lines_after(event: Event, line: int, most: int) -> list[Logged]:
    rows = _many(
        "id, kind, by_organiser, judge_id, entry_id, CAST(others AS text), CAST(marks AS text)",
        "(SELECT * FROM web_line WHERE event_id = %s AND id > %s ORDER BY id LIMIT %s) later",
        *(event.pk, line, most),
    )
    return sorted(
        Logged(pk, kind, by_organiser, judge, (entry, *_ids(others)), json.loads(marks))
        for pk, kind, by_organiser, judge, entry, others, marks in rows
    )


def _asked(question: Question) -> list[Any]:
    return [*question[:2], json.dumps(question[2:])]


@lru_cache(maxsize=4096)
def _ids(stored: str) -> tuple[int, ...]:
    return tuple(json.loads(stored))


def _many(columns: str, source: str, *values: Any) -> list[Any]:
    """SQLite's driver gives up the interpreter at every row, and waits for it while a fit runs. So fetch one row."""
    if connection.vendor != "sqlite":
        return _run(f"SELECT {columns} FROM {source}", *values)
    return list(json.loads(_run(f"SELECT json_group_array(json_array({columns})) FROM {source}", *values)[0][0]))


def _run(sql: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall()) if cursor.description else []


def _stored(at: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(at)
