"""Write to an event's log, and read the judgments back from it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from reva.core.errors import RevaError
from reva.web.events import queries, tasks
from reva.web.events.models import MOST_ORDERED, Entry, Event, Judge, Line, Question, Task
from reva.web.events.transactions import locked

Answer = tuple[list[float], str]  # the marks, as a Line has them, and a note


class Judgment(NamedTuple):
    """A judge's latest word on a question. `left_out` says why it does not count, or is empty."""

    judge: Judge
    entries: tuple[Entry, ...]
    marks: list[float]
    note: str
    at: datetime
    left_out: str

    @property
    def entry(self) -> Entry:
        return self.entries[0]

    @property
    def shown(self) -> tuple[int, ...]:
        return tuple(entry.pk for entry in self.entries)

    @property
    def question(self) -> Question:
        return (self.judge.pk, *self.shown)

    @property
    def verdict(self) -> str:
        return written(self.marks, [entry.name for entry in self.entries])


def append(event: Event, kind: Line.Kind, **fields: Any) -> None:
    """Add a line. The caller holds `locked(event)`."""
    Line.objects.create(event=event, kind=kind, **fields)
    advance(event, 1)


def advance(event: Event, lines: int) -> None:
    event.version += lines
    queries.set_version(event)


def change(event: Event, what: str, **subject: Judge | Entry) -> None:
    append(event, Line.Kind.CHANGE, note=what, **subject)


def remark(event: Event, what: str, **subject: Judge | Entry) -> None:
    """Log what has no bearing on the results, such as sharing them."""
    with locked(event):
        Line.objects.create(event=event, kind=Line.Kind.REMARK, note=what, **subject)


def current(question: Question) -> Line | None:
    lines = queries.answers_to(question)
    return lines[-1] if lines and lines[-1].kind in Line.ANSWERS else None


def answer(judge: Judge, shown: Sequence[int], marks: Sequence[float], note: str = "", *, stamp: str = "") -> None:
    """Record a judge's answer or her correction. Sending the same again changes nothing, even after a later one."""
    event, marks, question = judge.event, list(marks), (judge.pk, *shown)
    asked = tasks.columns(question)
    with locked(event):
        earlier = queries.answers_to(question)
        same = [line for line in earlier if (line.marks, line.note) == (marks, note)]
        if any(line == earlier[-1] or (stamp and line.stamp == stamp) for line in same):
            return
        if not event.is_open:
            raise RevaError(f"Judging is closed, so this {event.noun} was not saved. Show it to the organiser.")
        check(event, shown, marks)
        is_first = not earlier or earlier[-1].kind == Line.Kind.RETRACT
        visited = tasks.unseen(judge, tuple(shown))
        if queries.finish(question):
            queries.add_review(visited)
        elif is_first:
            _accept_late(judge, Task(event=event, state=Task.State.DONE, **asked))
        else:
            check_latest(judge, shown)
        _drop_outdated(event, [judge.pk])
        append(event, _kind(event), marks=marks, note=note, stamp=stamp, by_organiser=False, **asked)
        for entry in queries.flagged(visited) if is_first else ():
            tasks.mark_present(event, entry)


def _accept_late(judge: Judge, task: Task) -> None:
    """An answer to a task that was skipped or taken back counts, unless her load is done."""
    event = judge.event
    judge.refresh_from_db(fields=["load"])
    if judge.load is not None and queries.task_counts(judge).get(Task.State.DONE, 0) >= judge.load:
        raise RevaError(f"You have done your {judge.load}, so this one was not saved. Show it to the organiser.")
    if event.is_placing and not extends(task.shown, order_of(judge)):
        raise RevaError("Your order has changed since, so this was not saved. Go back to judging.")
    others = tasks.taken(judge.tasks.all())
    if tasks.unordered(task.question) in map(tasks.unordered, others):
        raise RevaError("You have been given these entries again since, so this was not saved. Answer there.")
    tasks.save([task], "state")
    tasks.enforce(event, why="", judge=judge)
    tasks.recount(event)


def _drop_outdated(event: Event, judges: Iterable[int]) -> None:
    """In placing, an open task holds its judge's order as it was, and its answer would bring that back."""
    if event.is_placing:
        tasks.release(event.tasks.filter(judge__in=judges))


def own_judgments(judge: Judge) -> list[Judgment]:
    """Those that she still sees and builds on: all but the ones that a conflict struck out."""
    return [one for one in judgments(judge.event, judge=judge) if one.left_out != "conflict"]


def order_of(judge: Judge) -> tuple[int, ...]:
    """The entries of her last order, best first."""
    own = own_judgments(judge)
    return tuple(entry for _, entry in sorted(zip(own[-1].marks, own[-1].shown, strict=True))) if own else ()


def extends(shown: tuple[int, ...], order: tuple[int, ...]) -> bool:
    """Whether a task of placing goes on from this order."""
    return shown[:-1] == order if order else len(shown) == 2


def latest_orders(orders: Sequence[Judgment]) -> list[Judgment]:
    """Without those that their judge's next order repeats, which the ranking passes over."""
    kept, later = [], dict[int, set[int]]()
    for one in reversed(orders):
        if not later.get(one.judge.pk, set()).issuperset(one.shown):
            kept.append(one)
            later[one.judge.pk] = set(one.shown)
    return kept[::-1]


def check_latest(judge: Judge, shown: Sequence[int]) -> None:
    """Refuse a change that would have no effect."""
    if judge.event.is_ordered:
        own = [one for one in judgments(judge.event, judge=judge) if not one.left_out]
        if tuple(shown) in {one.shown for one in own} - {one.shown for one in latest_orders(own)}:
            raise RevaError("A later order holds all of these entries and counts in place of this one. Change that.")


def enter(event: Event, answers: Mapping[Question, Answer | None]) -> int:
    """Record the organiser's answers at once, where None retracts one. Returns how many were news."""
    with locked(event):
        known = {question: (old.marks, old.note) for question, old in by_question(event).items()}
        lines, touched = [], []
        for question, given in answers.items():
            if known.get(question) == given:
                continue
            asked = tasks.columns(question)
            if given is None:
                lines.append(Line(event=event, kind=Line.Kind.RETRACT, **asked))
            else:
                check(event, question[1:], given[0])
                lines.append(Line(event=event, kind=_kind(event), marks=given[0], note=given[1], **asked))
            touched.append(Task(event=event, state=Task.State.DONE if given else Task.State.RELEASED, **asked))
        advance(event, len(Line.objects.bulk_create(lines)))
        tasks.save(touched, "state")
        _drop_outdated(event, {task.judge_id for task in touched})
        tasks.enforce(event)
        tasks.recount(event)
    return len(lines)


def as_dealt(event: Event, answers: Mapping[Question, Answer]) -> dict[Question, Answer]:
    """Answers from paper, each turned to the order in which its judge was shown those entries, if she was."""
    if event.is_scored:
        return dict(answers)
    held = tasks.taken(event.tasks.all())
    dealt, turned = {tasks.unordered(question): question for question in held}, {}
    for question, (places, note) in answers.items():
        shown = dealt.get(tasks.unordered(question), question)
        turned[shown] = [places[question[1:].index(entry)] for entry in shown[1:]], note
    return turned


def check(event: Event, shown: Sequence[int], marks: Sequence[float]) -> None:
    if event.is_scored:
        fits = len(shown) == 1 and len(marks) == len(event.criteria)
        if not (fits and all(event.low <= mark <= event.high for mark in marks)):
            raise RevaError(f"Give a score from {event.low} to {event.high} for each criterion.")
        return
    sizes = range(2, MOST_ORDERED + 1 if event.is_ordered else 3)
    if len(set(shown)) < len(shown) or len(shown) not in sizes:
        raise RevaError("A comparison takes two or more entries, each once.")
    is_tie = not event.is_ordered and list(marks) == [1, 1]
    if not is_tie and sorted(marks) != list(range(1, len(shown) + 1)):
        raise RevaError("Give each entry a place of its own.")


def _kind(event: Event) -> Line.Kind:
    return Line.Kind.SCORE if event.is_scored else Line.Kind.COMPARE


def judgments(event: Event, **only: Judge) -> list[Judgment]:
    """Replay the log. A withdrawn entry's judgments still count, since they teach about its judges and its rivals."""
    lines = event.lines.filter(kind__in=Line.JUDGMENTS, **only)
    rows = lines.values_list("judge", "entry", "others", "kind", "marks", "note", "at")
    latest = {(row[0], row[1], *row[2]): row[3:] for row in rows}
    judges, entries = event.judges.in_bulk(), event.entries.defer("text").in_bulk()  # after the lines: none is missing
    conflicts, found = tasks.conflicts(event), []
    for question, (kind, marks, note, at) in latest.items():
        if kind != Line.Kind.RETRACT:
            judge, shown = judges[question[0]], tuple(entries[entry] for entry in question[1:])
            found.append(Judgment(judge, shown, marks, note, at, left_out(judge, question, conflicts)))
    return found


def left_out(judge: Judge, question: Question, conflicts: set[tuple[int, int]]) -> str:
    return "conflict" if tasks.is_barred(question, conflicts) else "judge voided" if judge.voided else ""


def by_question(event: Event) -> dict[Question, Judgment]:
    return {one.question: one for one in judgments(event)}


def written(marks: Sequence[float], names: Sequence[str] = ()) -> str:
    """`7 · 5` for a score. For a comparison of these `names`, `Kite > Lamp` or `Kite = Lamp`."""
    if len(names) < 2 or not marks:
        return " · ".join(f"{mark:g}" for mark in marks)
    placed = sorted(zip(marks, names, strict=True), key=lambda pair: pair[0])
    return " > ".join(" = ".join(name for at, name in placed if at == place) for place in sorted(set(marks)))
