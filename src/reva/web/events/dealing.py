"""What a judge sees next, and the three ways to skip it."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import timedelta
from typing import Literal

from django.utils import timezone

from reva.core.errors import RevaError
from reva.web.events import fits, log, queries, roster, tasks
from reva.web.events.models import Entry, Event, Judge, Line, Round, Task
from reva.web.events.transactions import locked

BUSY_FOR = timedelta(minutes=3)
TIMED_OUT = "Your time ran out, so what you were judging was freed for others. An answer to it still counts."

Wait = Literal["closed", "break", "taken", "away", "round", "finished"]


def next_task(judge: Judge) -> Task | None:
    turn = next_turn(judge)
    return turn if isinstance(turn, Task) else None


def next_turn(judge: Judge) -> Task | Wait:
    """The judge's open task, or why she has none. In a continuous event, one is dealt if need be."""
    event = judge.event
    if event.is_open and event.is_continuous and not judge.on_break:
        with locked(event):
            if event.is_open and event.is_continuous:
                return _deal(judge)
    if not event.is_open:
        return "closed"
    return "break" if judge.on_break else _from_queue(judge)


def skip(task: Task, entry: Entry, kind: Line.Kind, stamp: str) -> None:
    """Busy comes back later, absent flags the entry, and a conflict is for good. None of them is an answer."""
    judge, event = task.judge, task.judge.event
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
            Entry.objects.filter(pk=entry.pk).update(busy_at=task.since)
        task.save(update_fields=["state", "since"])


def set_break(judge: Judge, on_break: bool) -> None:
    """A break frees her table, and lasts until she ends it. Her share of a round waits for her."""
    with locked(judge.event):
        judge.on_break = on_break
        judge.save(update_fields=["on_break"])
        if on_break:
            leave(judge)


def leave(judge: Judge) -> None:
    with locked(judge.event):
        tasks.release(judge.tasks.filter(round=None))


def _from_queue(judge: Judge) -> Task | Wait:
    queue = judge.tasks.filter(state=Task.State.OPEN).order_by("since", "id")
    missed = judge.tasks.filter(state=Task.State.ABSENT, round__state=Round.State.OPEN)
    if not queue.exists() and (due := missed.filter(since__lt=timezone.now() - judge.event.patience)).exists():
        with locked(judge.event):
            tasks.reopen(judge.event, due)
    if task := queue.first():
        return task
    if missed.exists():
        return "away"
    return "finished" if tasks.left(judge, judge.tasks.filter(state=Task.State.DONE).count()) == 0 else "round"


def _deal(judge: Judge) -> Task | Wait:
    event, now = judge.event, timezone.now()
    visits = queries.visits(event, after=now - event.patience * event.visits)
    for visit in visits:
        if visit.judge == judge.pk:
            return Task.objects.get(pk=visit.task)
    if abandoned := [visit.task for visit in visits if not visit.is_recent]:
        tasks.release(Task.objects.filter(pk__in=abandoned), TIMED_OUT)
    visits = [visit for visit in visits if visit.is_recent]
    dealer = fits.dealer(event)
    dealer.hold({(visit.judge, *visit.shown) for visit in visits})
    taken = dealer.neighbours(entry for visit in visits for entry in visit.shown[-event.visits :])
    busy, absent = queries.away(event, now - BUSY_FOR, now - event.patience)
    skipped = tasks.questions(judge.tasks.filter(state=Task.State.BUSY)).values() if busy or event.is_scored else ()
    postponed = {entry for question in skipped for entry in question[1:]}
    away = absent | (busy & postponed)
    for barred in _in_turn(event, set(dealer.fit.entries), taken, away, busy, postponed):
        if choice := dealer.next(judge, barred):
            task = Task(event=event, reason=choice[1], **tasks.columns(choice[0]))
            return tasks.save([task], *tasks.DEALT_FIELDS)[0]
    if taken and dealer.next(judge, away):
        return "taken"
    return "away" if away and dealer.next(judge) else "finished"


def _in_turn(
    event: Event, entries: set[int], taken: set[int], away: set[int], busy: set[int], postponed: set[int]
) -> Iterator[set[int]]:
    """What not to send a judge to, from all that is best avoided down to what must be."""
    if event.is_scored and (returning := postponed - taken - away - busy):
        yield entries - returning
    yield taken | away | busy  # without a rest, a busy table would keep the fewest reviews and draw every judge in turn
    if busy - away:
        yield taken | away
    if event.visits > 1 and taken:  # she is at one of several tables, and can begin with a free one
        yield away
