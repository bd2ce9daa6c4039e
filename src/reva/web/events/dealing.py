"""What a judge sees next, and the three ways to skip it."""

from __future__ import annotations

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from reva.web.events import fits, log, roster
from reva.web.events.transactions import locked
from reva.web.models import Entry, Judge, Line, Task

BUSY_FOR = timedelta(minutes=3)
SKIPS = (Line.Kind.BUSY, Line.Kind.ABSENT, Line.Kind.CONFLICT)


def next_task(judge: Judge) -> Task | None:
    """The judge's open task. In a continuous event, one is dealt if there is none."""
    event = judge.event
    if not event.is_open or judge.voided:
        return None
    if (task := _open_task(judge)) or not event.is_continuous:
        return task
    with locked(event):
        judge.refresh_from_db(fields=["voided", "revoked", "load", "tracks"])
        if judge.voided or judge.revoked or not (event.is_open and event.is_continuous):
            return None
        return _deal(judge)


def remaining(judge: Judge) -> QuerySet[Entry]:
    """The entries that this judge may yet be dealt."""
    entries = Entry.objects.filter(event=judge.event_id, withdrawn=False).order_by()
    if judge.load is not None and judge.tasks.filter(state=Task.State.DONE).count() >= judge.load:
        return entries.none()
    if judge.tracks:
        entries = entries.filter(
            pk__in=[pk for pk, tracks in entries.values_list("pk", "tracks") if judge.covers(tracks)]
        )
    seen = judge.tasks.filter(state__in=[Task.State.DONE, Task.State.ABSENT])
    return entries.exclude(pk__in=seen.values("entry")).exclude(pk__in=judge.conflicts.values("entry"))


def skip(task: Task, kind: Line.Kind, stamp: str) -> None:
    """Busy comes back later, absent flags the entry, and a conflict is for good. None of them is a score."""
    judge, entry, event = task.judge, task.entry, task.judge.event
    with locked(event):
        task.refresh_from_db(fields=["state", "round"])
        resent = stamp and Line.objects.filter(judge=judge, entry=entry, kind=kind, stamp=stamp).exists()
        if resent or not event.is_open:
            return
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


def _open_task(judge: Judge) -> Task | None:
    return judge.tasks.filter(state=Task.State.OPEN).order_by("since", "id").first()


def _deal(judge: Judge) -> Task | None:
    event, now = judge.event, timezone.now()
    long_ago = now - timedelta(minutes=event.release_minutes)
    current = event.tasks.filter(state__in=[Task.State.OPEN, Task.State.BUSY])
    taken, resting, postponed, abandoned = set(), set(), set(), []
    for pk, state, since, who, entry, table in current.values_list(
        "pk", "state", "since", "judge", "entry", "entry__table"
    ):
        if state == Task.State.BUSY:
            # Without a rest, a busy table would keep the fewest reviews and draw every judge in turn.
            resting.update([entry] * (since > now - BUSY_FOR))
            postponed.update([entry] * (who == judge.pk))
        elif who == judge.pk:  # another tab was quicker
            return Task.objects.get(pk=pk)
        elif since < long_ago:
            abandoned.append(pk)
        else:
            taken.add(table or entry)
    if abandoned:
        roster.release(Task.objects.filter(pk__in=abandoned))

    present = remaining(judge).filter(Q(absent_at=None) | Q(absent_at__lt=long_ago))
    rows = present.values_list("pk", "name", "table", "reviews")
    free = {pk: (name, reviews) for pk, name, table, reviews in rows if (table or pk) not in taken}
    rested = free.keys() - resting
    allowed = rested & postponed or rested or free.keys() - postponed
    reviews = dict(free[pk] for pk in allowed)
    choice = fits.dealer(event).next_item(judge.name, allowed=reviews, reviews=reviews)
    if choice is None:
        return None
    entry = next(pk for pk in allowed if free[pk][0] == choice[0])
    (task,) = log.save_tasks([Task(event=event, judge=judge, entry_id=entry, reason=choice[1])], *log.DEALT_FIELDS)
    return task
