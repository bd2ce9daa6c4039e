"""The queries that run with every score. They are in SQL because the ORM takes longer to build them than they run."""

from __future__ import annotations

import json
from datetime import datetime
from typing import Any

from django.db import connection

from reva.web.events.models import Entry, Event, Judge

_RECOUNT = """
    UPDATE web_entry SET reviews = (
        SELECT count(*) FROM web_task task JOIN web_judge judge ON judge.id = task.judge_id
        WHERE task.entry_id = web_entry.id AND task.state = 'done' AND NOT judge.voided AND NOT EXISTS (
            SELECT 1 FROM web_conflict barred WHERE barred.judge_id = judge.id AND barred.entry_id = task.entry_id))
"""


def lock(event: Event) -> int | None:
    """Lock the event's row, and return its version. On SQLite, the transaction is already the only one."""
    locking = "FOR UPDATE" * connection.features.has_select_for_update
    return next((row[0] for row in _run(f"SELECT version FROM web_event WHERE id = %s {locking}", event.pk)), None)


def recount(scope: Entry | Event) -> None:
    """Bring `Entry.reviews` up to date, for one entry or for all of an event's."""
    _run(_RECOUNT + ("WHERE id = %s" if isinstance(scope, Entry) else "WHERE event_id = %s"), scope.pk)


def task_counts(judge: Judge) -> dict[str, int]:
    return dict(_run("SELECT state, count(*) FROM web_task WHERE judge_id = %s GROUP BY state", judge.pk))


def visits(event: Event, state: str, after: datetime) -> list[tuple[int, int, int, str, bool]]:
    """The tasks in a state: id, judge, entry, the entry's table, and whether they got there `after` a time."""
    return _many(
        'task.id, judge_id, entry_id, "table", since > %s',
        "web_task task JOIN web_entry entry ON entry.id = entry_id WHERE task.event_id = %s AND state = %s",
        _stored(after),
        event.pk,
        state,
    )


def unseen(judge: Judge, absent_after: datetime) -> list[tuple[int, str, str, int, str, bool | None]]:
    """The entries that a judge has not scored, found absent or been barred from.

    Each has its id, name, table, reviews, tracks as JSON, and whether another judge found it absent lately.
    """
    return _many(
        'id, name, "table", reviews, CAST(tracks AS text), absent_at > %s',
        """web_entry WHERE event_id = %s AND NOT withdrawn
            AND id NOT IN (SELECT entry_id FROM web_task WHERE judge_id = %s AND state IN ('done', 'absent'))
            AND id NOT IN (SELECT entry_id FROM web_conflict WHERE judge_id = %s)""",
        _stored(absent_after),
        judge.event_id,
        judge.pk,
        judge.pk,
    )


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
