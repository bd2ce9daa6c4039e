"""How far the judging has come."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count

from reva.core.wording import listed
from reva.web.access.models import Key
from reva.web.events import tasks
from reva.web.events.models import Entry, Event, Judge, Task

MOST_TILES = 1_200


class JudgeRow(NamedTuple):
    judge: Judge
    done: int
    open: list[str]
    signed_in: bool


@dataclass(frozen=True)
class Coverage:
    entries: int
    covered: int
    scores: int
    judges: int
    active: int
    open: int
    tiles: list[tuple[int, str, str, int, str]]
    tracks: list[tuple[str, int, int]]
    absent: list[Entry]
    warnings: list[str]


def of(event: Event) -> Coverage:
    entries = list(event.entries.filter(withdrawn=False).defer("text", "attributes", "people"))
    panel = [row for row in judges(event) if not row.judge.voided]
    covered = [entry for entry in entries if entry.reviews >= event.min_reviews]
    sizes, enough = (Counter(track for entry in some for track in entry.tracks) for some in (entries, covered))
    by_track = [(track, enough[track], sizes[track]) for track in sorted(sizes)]
    return Coverage(
        entries=len(entries),
        covered=len(covered),
        scores=sum(row.done for row in panel),
        judges=len(panel),
        active=sum(row.done > 0 for row in panel),
        open=sum(len(row.open) for row in panel),
        tiles=[(e.pk, e.name, e.table, e.reviews, _state(e, event.min_reviews)) for e in entries[:MOST_TILES]],
        tracks=[("All entries", len(covered), len(entries)), *by_track],
        absent=[entry for entry in entries if entry.absent_at],
        warnings=_warnings(event, entries, [row.judge for row in panel if not row.judge.revoked]),
    )


def judges(event: Event) -> list[JudgeRow]:
    done = dict(event.tasks.filter(state=Task.State.DONE).values_list("judge").annotate(Count("id")))
    signed_in = set(Key.objects.filter(kind=Key.Kind.COOKIE, judge__event=event).values_list("judge", flat=True))
    due = defaultdict(list)
    places = {
        pk: f"Table {table}" if table else name for pk, name, table in event.entries.values_list("pk", "name", "table")
    }
    for judge, *shown in tasks.questions(event.tasks.filter(state=Task.State.OPEN)).values():
        due[judge].append(", ".join(places.get(entry, "") for entry in shown[-event.visits :]))
    return [
        JudgeRow(judge, done.get(judge.pk, 0), due[judge.pk], judge.pk in signed_in) for judge in event.judges.all()
    ]


def _state(entry: Entry, floor: int) -> str:
    if entry.absent_at:
        return "absent"
    if entry.reviews < floor:
        return "some" if entry.reviews else "none"
    return "enough" if entry.reviews == floor else "more"


def _warnings(event: Event, entries: list[Entry], panel: list[Judge]) -> list[str]:
    """Set-ups that would leave an entry unjudged or a judge idle, said before the day is lost."""
    if not (entries and panel):
        return []
    warnings = []
    theirs, entered = ({track for member in members for track in member.tracks} for members in (panel, entries))
    if all(judge.tracks for judge in panel) and (unseen := [e for e in entries if theirs.isdisjoint(e.tracks)]):
        warnings.append(f"No judge's tracks include {listed(unseen)}.")
    if idle := [judge for judge in panel if not judge.covers(entered)]:
        warnings.append(f"No entry is in the tracks of {listed(idle)}.")
    return warnings
