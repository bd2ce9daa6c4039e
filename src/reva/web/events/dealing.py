"""What a judge sees next, and the three ways to skip it."""

from __future__ import annotations

import json
from datetime import timedelta
from functools import cache

from django.utils import timezone

from reva.core.errors import RevaError
from reva.web.events import fits, log, queries, roster
from reva.web.events.models import Entry, Judge, Line, Task
from reva.web.events.transactions import locked

BUSY_FOR = timedelta(minutes=3)


def next_task(judge: Judge) -> Task | None:
    """The judge's open task. In a continuous event, one is dealt if there is none."""
    event = judge.event
    if not event.is_open:
        return None
    if not event.is_continuous:
        return judge.tasks.filter(state=Task.State.OPEN).order_by("since", "id").first()
    with locked(event):
        judge.refresh_from_db(fields=["voided", "revoked", "load", "tracks"])
        return _deal(judge) if event.is_open and event.is_continuous else None


def remaining(judge: Judge) -> list[tuple[int, str, str, int, str, bool | None]]:
    """The entries that this judge may yet be dealt, as `queries.unseen` gives them."""
    is_spent = judge.load is not None and queries.task_counts(judge).get(Task.State.DONE, 0) >= judge.load
    if is_spent or judge.voided or judge.revoked:
        return []
    rows = queries.unseen(judge, timezone.now() - timedelta(minutes=judge.event.release_minutes))
    covers = cache(lambda tracks: judge.covers(json.loads(tracks)))
    return [row for row in rows if covers(row[4])] if judge.tracks else rows


def skip(task: Task, kind: Line.Kind, stamp: str) -> None:
    """Busy comes back later, absent flags the entry, and a conflict is for good. None of them is a score."""
    judge, entry, event = task.judge, task.entry, task.judge.event
    with locked(event):
        task.refresh_from_db(fields=["state", "round"])
        resent = stamp and Line.objects.filter(judge=judge, entry=entry, kind=kind, stamp=stamp).exists()
        if resent:
            return
        if not event.is_open:
            raise RevaError("Judging is closed, so that was not recorded.")
        if kind == Line.Kind.CONFLICT:
            roster.add_conflicts(event, [(judge.pk, entry.pk)], by_organiser=False)
            return
        if task.state == Task.State.DONE:
            return
        log.append(event, kind, judge=judge, entry=entry, stamp=stamp, by_organiser=False)
        task.since = timezone.now()  # in a round, this alone sends it to the back of the judge's queue
        if kind == Line.Kind.ABSENT:
            task.state = Task.State.ABSENT
            Entry.objects.filter(pk=entry.pk).update(absent_at=task.since)
        elif task.round_id is None:
            task.state = Task.State.BUSY
        task.save(update_fields=["state", "since"])


def take_break(judge: Judge) -> None:
    with locked(judge.event):
        roster.release(judge.tasks.filter(round=None))


def _deal(judge: Judge) -> Task | None:
    event, now = judge.event, timezone.now()
    visits = queries.visits(event, Task.State.OPEN, after=now - timedelta(minutes=event.release_minutes))
    for task_id, who, *_ in visits:
        if who == judge.pk:
            return Task.objects.get(pk=task_id)
    if abandoned := [task_id for task_id, _, _, _, is_recent in visits if not is_recent]:
        roster.release(Task.objects.filter(pk__in=abandoned))
    taken = {table or entry for _, _, entry, table, is_recent in visits if is_recent}
    free = {
        entry: (name, reviews)
        for entry, name, table, reviews, _, is_absent in remaining(judge)
        if not is_absent and (table or entry) not in taken
    }
    # Without a rest, a busy table would keep the fewest reviews and draw every judge in turn.
    busy = queries.visits(event, Task.State.BUSY, after=now - BUSY_FOR)
    resting = {entry for _, _, entry, _, is_recent in busy if is_recent}
    postponed = {entry for _, who, entry, _, _ in busy if who == judge.pk}
    rested = free.keys() - resting
    allowed = rested & postponed or rested or free.keys() - postponed
    reviews = dict(free[pk] for pk in allowed)
    choice = fits.dealer(event).next_item(judge.name, allowed=reviews, reviews=reviews)
    if choice is None:
        return None
    entry = next(pk for pk in allowed if free[pk][0] == choice[0])
    (task,) = log.save_tasks([Task(event=event, judge=judge, entry_id=entry, reason=choice[1])], *log.DEALT_FIELDS)
    return task
