"""Keep tasks within the hard rules, and count the finished ones. Callers hold `locked(event)`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from reva.web.events import queries
from reva.web.events.models import MOST_ORDERED, Conflict, Entry, Event, Judge, Question, Round, Task

DEALT_FIELDS = ("round", "state", "reason", "since")
RULED_OUT = "The organiser has made a change, and what you were judging is no longer yours to do."


def columns(question: Question) -> dict[str, Any]:
    """A question as a task or a line stores it."""
    judge, entry, *others = question
    return {"judge_id": judge, "entry_id": entry, "others": others}


def questions(tasks: QuerySet[Task]) -> dict[int, Question]:
    """Each task's question, by its id."""
    rows = tasks.values_list("pk", "judge", "entry", "others")
    return {pk: (judge, entry, *others) for pk, judge, entry, others in rows}


def taken(tasks: QuerySet[Task]) -> Iterable[Question]:
    """The questions of those that are open or done."""
    return questions(tasks.filter(state__in=(Task.State.OPEN, Task.State.DONE))).values()


def unordered(question: Question) -> tuple[int, frozenset[int]]:
    """What a question has in common with one that shows the same entries the other way round."""
    return question[0], frozenset(question[1:])


def showing(tasks: QuerySet[Task], entry: int) -> QuerySet[Task]:
    return Task.objects.filter(pk__in=[pk for pk, question in questions(tasks).items() if entry in question[1:]])


def save(tasks: list[Task], *fields: str) -> list[Task]:
    """Create tasks, or where the judge already has one for that question, overwrite these fields of it."""
    same = ["judge", "entry", "others"]
    return Task.objects.bulk_create(tasks, update_conflicts=True, unique_fields=same, update_fields=fields)


def release(tasks: QuerySet[Task], why: str = "") -> int:
    """Take back those that are open. Their judges read `why` on their next page."""
    due = tasks.filter(state=Task.State.OPEN)
    if why:
        Judge.objects.filter(pk__in=due.values("judge")).update(notice=why)
    return due.update(state=Task.State.RELEASED)


def conflicts(event: Event) -> set[tuple[int, int]]:
    return set(Conflict.objects.filter(judge__event=event).values_list("judge", "entry"))


def is_barred(question: Question, conflicts: set[tuple[int, int]]) -> bool:
    return any((question[0], entry) in conflicts for entry in question[1:])


def permitted(
    event: Event, wanted: Iterable[Question], held: Iterable[Question], within_loads: bool = True
) -> Iterator[Question]:
    """Those that break no rule of conflicts, tracks or loads, first come first served, beside the ones `held`."""
    judges, barred, asked = event.panel.in_bulk(), conflicts(event), set(map(unordered, held))
    tracks = dict(event.entries.filter(withdrawn=False).values_list("pk", "tracks"))
    counts = Counter(judge for judge, _ in asked)
    for question in wanted:
        judge = judges.get(question[0])
        if judge is None or unordered(question) in asked or is_barred(question, barred):
            continue
        has_room = not within_loads or judge.load is None or counts[judge.pk] < judge.load
        if has_room and all(entry in tracks and judge.covers(tracks[entry]) for entry in event.judged(question[1:])):
            counts[judge.pk] += 1
            yield question


def enforce(event: Event, why: str = RULED_OUT, **only: Judge) -> None:
    """Take back the open tasks that could not be dealt now."""
    tasks = event.tasks.filter(**only)
    if due := questions(tasks.filter(state=Task.State.OPEN).order_by("since", "id")):
        kept = set(permitted(event, due.values(), questions(tasks.filter(state=Task.State.DONE)).values()))
        release(tasks.filter(pk__in=[pk for pk, question in due.items() if question not in kept]), why)


def mark_present(event: Event, entry: int) -> None:
    """Clear the flags, so that judges who found nobody there get the entry again."""
    Entry.objects.filter(pk=entry).update(absent_at=None, busy_at=None)
    reopen(event, showing(event.tasks.filter(state=Task.State.ABSENT), entry))


def reopen(event: Event, missed: QuerySet[Task]) -> None:
    """Put tasks back in their judges' queues, where the round is still open and the rules allow."""
    wanted = questions(missed.filter(round__state=Round.State.OPEN))
    held = event.tasks.filter(judge__in={question[0] for question in wanted.values()})
    allowed = set(permitted(event, wanted.values(), taken(held))) if wanted else set()
    missed.update(state=Task.State.RELEASED)
    Task.objects.filter(pk__in=[pk for pk in wanted if wanted[pk] in allowed]).update(state=Task.State.OPEN)


def recount(event: Event) -> None:
    """Bring every `Entry.reviews` up to date. A walk shows an entry twice, and that is one review of it."""
    barred = conflicts(event)
    done = questions(event.tasks.filter(state=Task.State.DONE, judge__voided=False)).values()
    met = [(question[0], entry) for question in done if not is_barred(question, barred) for entry in question[1:]]
    counts = Counter(entry for _, entry in (set(met) if event.meets_once else met))
    stale = defaultdict(list)
    for entry, reviews in event.entries.values_list("pk", "reviews"):
        if counts[entry] != reviews:
            stale[counts[entry]].append(entry)
    for reviews, entries in stale.items():
        Entry.objects.filter(pk__in=entries).update(reviews=reviews)


def unseen(judge: Judge, shown: tuple[int, ...]) -> list[int]:
    """The entries that a task sends its judge to: in a walk or in placing, not those that she knows."""
    if not judge.event.meets_once:
        return list(shown)
    seen = {entry for earlier in queries.done_by(judge) if earlier != shown for entry in earlier}
    return [entry for entry in shown if entry not in seen]


def left(judge: Judge, done: int) -> int | None:
    """The most tasks that a judge who has `done` so many may yet do. Pairs and orders have no end but a load."""
    if judge.voided:
        return 0
    if judge.event.visits > 1:
        return None if judge.load is None else max(judge.load - done, 0)
    unmet = queries.unmet(judge) - (judge.event.ask == Event.Ask.WALK)
    if judge.event.is_placing:
        seen = {entry for shown in queries.done_by(judge) for entry in shown}
        fresh = judge.event.entries.filter(withdrawn=False).exclude(pk__in=seen)
        tracks = fresh.exclude(pk__in=judge.conflicts.values("entry")).values_list("tracks", flat=True)
        unmet = min(sum(map(judge.covers, tracks)) - (not seen), MOST_ORDERED - 1 - done)
    return max(unmet if judge.load is None else min(unmet, judge.load - done), 0)
