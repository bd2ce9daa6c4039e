"""Try an event on a copy, where simulated judges go through the real dealing and scoring."""

from __future__ import annotations

import random

from django.forms import model_to_dict

from reva.errors import RevaError, counted
from reva.web.events import dealing, fits, lifecycle, log, roster, rounds, standings
from reva.web.events.transactions import locked, one_moment
from reva.web.models import Conflict, Entry, Event, Judge, Round, Task

STAND_IN_ENTRIES, STAND_IN_JUDGES = 40, 10
TURNS = 3  # entries a judge, each time that the organiser asks
MOST_TURNS = 300  # of all judges together, so that a large rehearsal still answers in seconds
# In units of the spread of true quality.
BIAS, NOISE, CRITERION_NOISE = 0.6, 0.6, 0.4


def copy_of(event: Event) -> Event:
    """The event's settings and lists, and none of its scores or links. An empty list gets stand-ins."""
    with one_moment():
        entries = list(event.entries.filter(withdrawn=False).values("name", "table", "tracks", "url"))
        judges = list(event.judges.filter(voided=False, revoked=False).values("name", "load", "tracks"))
        conflicts = list(Conflict.objects.filter(judge__event=event).values_list("judge__name", "entry__name"))
    settings = model_to_dict(event, exclude=["id", "version", "created", "is_open", "is_rehearsal"])
    copy = Event.objects.create(**settings, is_rehearsal=True)
    stand_ins = [{"name": f"Entry {number:02}", "table": str(number)} for number in range(1, STAND_IN_ENTRIES + 1)]
    panel = [{"name": f"judge-{number:02}"} for number in range(1, STAND_IN_JUDGES + 1)]
    with locked(copy):
        roster.add(copy, Entry, entries or stand_ins)
        roster.add(copy, Judge, judges or panel)
        judge_ids, entry_ids = (dict(members.values_list("name", "pk")) for members in (copy.judges, copy.entries))
        roster.add_conflicts(
            copy, [(judge_ids[j], entry_ids[e]) for j, e in conflicts if j in judge_ids and e in entry_ids]
        )
    return copy


def play(event: Event) -> str:
    """Let the judges work for a while: a round, or a few entries each."""
    if not event.is_rehearsal:
        raise RevaError("Simulated judges score only in a rehearsal, never in a real event.")
    lifecycle.set_open(event, True)
    given = _play_turns(event) if event.is_continuous else _play_round(event)
    return f"The simulated judges gave {counted(given, 'score')}."


def winners_found(event: Event) -> tuple[int, int] | None:
    """How many of the made-up true winners lead the standings, and how many there are."""
    now = standings.of(event)
    if (ranking := now.ranking()) is None:
        return None
    best = sorted((entry for entry in now.entries if not entry.withdrawn), key=_quality, reverse=True)[: event.top]
    return len({entry.name for entry in best}.intersection(ranking.order[: event.top])), len(best)


def _play_turns(event: Event) -> int:
    judges, given = list(event.judges.filter(voided=False, revoked=False)), 0
    for _ in range(TURNS):
        fits.refit(event)
        random.Random(event.version).shuffle(judges)
        # All take a table before any leaves one, as in a hall.
        for task in list(filter(None, map(dealing.next_task, judges[: MOST_TURNS // TURNS]))):
            log.score(task.judge, task.entry, _marks(event, task.judge, task.entry))
            given += 1
    fits.refit(event)
    return given


def _play_round(event: Event) -> int:
    due = event.tasks.filter(state=Task.State.OPEN).select_related("judge", "entry")
    if not due.exists():
        if not event.rounds.filter(state=Round.State.PREVIEW).exists():
            rounds.preview(event, rounds.suggested_size(event))
        rounds.deal(event, event.rounds.get(state=Round.State.PREVIEW).pk)
    given = log.score_many(event, {(t.judge_id, t.entry_id): (_marks(event, t.judge, t.entry), "") for t in due})
    for round in event.rounds.filter(state=Round.State.OPEN):
        rounds.close(event, round.pk)
    return given


def _draw(*subject: object) -> float:
    """A standard normal that is always the same for one subject."""
    return random.Random(repr(subject)).gauss(0, 1)


def _quality(entry: Entry) -> float:
    return _draw("quality", entry.pk)


def _marks(event: Event, judge: Judge, entry: Entry) -> list[float]:
    seen = _quality(entry) + BIAS * _draw("bias", judge.pk) + NOISE * _draw(judge.pk, entry.pk)
    middle, unit = (event.low + event.high) / 2, (event.high - event.low) / 6
    marks = [middle + unit * (seen + CRITERION_NOISE * _draw(judge.pk, entry.pk, name)) for name in event.weights]
    return [float(min(max(round(mark), event.low), event.high)) for mark in marks]
