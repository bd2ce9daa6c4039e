"""Write to an event's log, and read the judgments back from it."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from reva.core.errors import RevaError
from reva.web.events.models import Conflict, Entry, Event, Judge, Line, Task
from reva.web.events.queries import recount
from reva.web.events.transactions import locked

DEALT_FIELDS = ("round", "state", "reason", "since")


class Judgment(NamedTuple):
    """A judge's latest word on an entry. `left_out` says why it does not count, or is empty."""

    judge: Judge
    entry: Entry
    marks: list[float]
    note: str
    at: datetime
    left_out: str


def append(event: Event, kind: Line.Kind, **fields: Any) -> None:
    """Add a line. The caller holds `locked(event)`."""
    Line.objects.create(event=event, kind=kind, **fields)
    advance(event, 1)


def advance(event: Event, lines: int) -> None:
    event.version += lines
    event.save(update_fields=["version"])


def change(event: Event, what: str, **subject: Judge | Entry) -> None:
    append(event, Line.Kind.CHANGE, note=what, **subject)


def current(judge: Judge, entry: Entry) -> Line | None:
    line = Line.objects.filter(judge=judge, entry=entry, kind__in=Line.JUDGMENTS).last()
    return line if line and line.kind == Line.Kind.SCORE else None


def score(
    judge: Judge, entry: Entry, marks: Sequence[float], note: str = "", *, stamp: str = "", by_organiser: bool = False
) -> None:
    """Record a score or correct one. Sending the same again changes nothing, even after a later correction."""
    event, marks = judge.event, list(marks)
    with locked(event):
        if not (event.is_open or by_organiser):
            raise RevaError("Judging is closed, so this score was not saved. Show it to the organiser.")
        check_marks(event, marks)
        earlier = list(Line.objects.filter(judge=judge, entry=entry, kind__in=Line.JUDGMENTS))
        same = [line for line in earlier if (line.marks, line.note) == (marks, note)]
        if any(line == earlier[-1] or (stamp and line.stamp == stamp) for line in same):
            return
        fields = {"judge": judge, "entry": entry}
        append(event, Line.Kind.SCORE, marks=marks, note=note, stamp=stamp, by_organiser=by_organiser, **fields)
        save_tasks([Task(event=event, state=Task.State.DONE, **fields)], "state")
        recount(entry)
        if entry.absent_at and not by_organiser:
            mark_present(entry)


def score_many(event: Event, scores: dict[tuple[int, int], tuple[list[float], str]]) -> int:
    """Record the organiser's marks and notes for (judge id, entry id) pairs at once; return how many were news."""
    with locked(event):
        known = {pair: (old.marks, old.note) for pair, old in by_pair(event).items()}
        lines = [
            Line(event=event, kind=Line.Kind.SCORE, judge_id=judge, entry_id=entry, marks=marks, note=note)
            for (judge, entry), (marks, note) in scores.items()
            if known.get((judge, entry)) != (marks, note)
        ]
        for line in lines:
            check_marks(event, line.marks)
        advance(event, len(Line.objects.bulk_create(lines)))
        save_tasks([Task(event=event, judge_id=j, entry_id=e, state=Task.State.DONE) for j, e in scores], "state")
        recount(event)
    return len(lines)


def save_tasks(tasks: list[Task], *fields: str) -> list[Task]:
    """Create tasks, or where the judge already has one for the entry, overwrite these fields of it."""
    pair = ["judge", "entry"]
    return Task.objects.bulk_create(tasks, update_conflicts=True, unique_fields=pair, update_fields=fields)


def check_marks(event: Event, marks: Sequence[float]) -> None:
    if len(marks) != len(event.criteria) or not all(event.low <= mark <= event.high for mark in marks):
        raise RevaError(f"Give a score from {event.low} to {event.high} for each criterion.")


def retract(judge: Judge, entry: Entry) -> None:
    with locked(judge.event):
        if current(judge, entry):
            append(judge.event, Line.Kind.RETRACT, judge=judge, entry=entry)
            Task.objects.filter(judge=judge, entry=entry).update(state=Task.State.RELEASED)
            recount(entry)


def mark_present(entry: Entry) -> None:
    """Clear the flag, so that judges who found nobody there can be dealt the entry again."""
    Entry.objects.filter(pk=entry.pk).update(absent_at=None)
    missed = entry.tasks.filter(state=Task.State.ABSENT)
    missed.filter(round__state="open", judge__voided=False, judge__revoked=False).update(state=Task.State.OPEN)
    missed.update(state=Task.State.RELEASED)


def judgments(event: Event, **only: Judge | Entry) -> list[Judgment]:
    """Replay the log."""
    lines = event.lines.filter(kind__in=Line.JUDGMENTS, **only)
    latest = {row[:2]: row[2:] for row in lines.values_list("judge", "entry", "kind", "marks", "note", "at")}
    judges, entries = event.judges.in_bulk(), event.entries.in_bulk()  # after the lines, so none is missing
    conflicts = set(Conflict.objects.filter(judge__event=event).values_list("judge", "entry"))
    found = []
    for pair, (kind, marks, note, at) in latest.items():
        if kind == Line.Kind.SCORE:
            judge, entry = judges[pair[0]], entries[pair[1]]
            why = "conflict" if pair in conflicts else "judge voided" if judge.voided else "withdrawn" * entry.withdrawn
            found.append(Judgment(judge, entry, marks, note, at, why))
    return found


def by_pair(event: Event) -> dict[tuple[int, int], Judgment]:
    return {(one.judge.pk, one.entry.pk): one for one in judgments(event)}


def written(marks: Sequence[float]) -> str:
    return " · ".join(f"{mark:g}" for mark in marks)
