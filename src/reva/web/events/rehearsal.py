"""Try an event on a copy, where simulated judges go through the real dealing and scoring."""

from __future__ import annotations

import random

import numpy as np
from django.forms import model_to_dict

from reva.core.errors import RevaError
from reva.core.wording import counted
from reva.studies.simulation.population import Population
from reva.web.events import dealing, lifecycle, log, roster, rounds, standings, tasks
from reva.web.events.models import Conflict, Entry, Event, Judge, Question, Round, Task
from reva.web.events.transactions import locked, one_moment

STAND_IN_ENTRIES, STAND_IN_JUDGES = 40, 10
TURNS = 3  # entries a judge, each time that the organiser asks
MOST_TURNS = 300  # of all judges together, so that a large rehearsal still answers in seconds
_COPIED = ("name", "table", "tracks", "url", "text", "file_id", "attributes")


class Simulated:
    """The library's generated entries and judges, standing in for an event's own in the order they were added."""

    def __init__(self, event: Event) -> None:
        self._event = event
        self._entries, self._judges = (
            {pk: place for place, pk in enumerate(members.values_list("pk", flat=True))}
            for members in (event.entries, event.judges)
        )
        # The pool is as large as an event can get, so that a late entry or judge changes nobody else.
        scale = (event.low, event.high) if event.is_scored else None
        population, rng = Population(scale=scale), np.random.default_rng(event.pk)
        self._pool = population.pool(rng, roster.MOST[Entry], roster.MOST[Judge])

    def quality(self, entry: Entry) -> float:
        return float(self._pool.truth[self._entries[entry.pk]])

    def marks(self, question: Question) -> list[float]:
        """A comparison follows the scores that the judge would have given."""
        shown = np.array([self._entries[entry] for entry in question[1:]])
        scores = self._pool.score(shown, np.full(len(shown), self._judges[question[0]]))
        if self._event.is_scored:
            return [float(scores[0])] * len(self._event.criteria)
        return [float(place) for place in 1 + np.argsort(np.argsort(-scores))]


def copy_of(event: Event) -> Event:
    """The event's settings and lists, and none of its scores or links. An empty list gets stand-ins."""
    with one_moment():
        entries = list(event.entries.filter(withdrawn=False).values(*_COPIED))
        judges = list(event.panel.values("name", "load", "tracks"))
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
    return f"The simulated judges gave {counted(given, event.noun)}."


def winners_found(event: Event) -> tuple[int, int] | None:
    """How many of the made-up true winners lead the standings, and how many there are."""
    now = standings.of(event)
    if (ranking := now.ranking()) is None:
        return None
    best = sorted(now.competing, key=Simulated(event).quality, reverse=True)[: event.top]
    return len({entry.name for entry in best}.intersection(ranking.order[: event.top])), len(best)


def _play_turns(event: Event) -> int:
    judges, given = list(event.panel), 0
    by_id = {judge.pk: judge for judge in judges}
    for _ in range(TURNS):
        standings.of(event)
        random.Random(event.version).shuffle(judges)
        # All take a table before any leaves one, as in a hall.
        dealt = list(filter(None, map(dealing.next_task, judges[: MOST_TURNS // TURNS])))
        simulated = Simulated(event)
        for task in dealt:
            log.answer(by_id[task.judge_id], task.shown, simulated.marks(task.question))
        given += len(dealt)
    return given


def _play_round(event: Event) -> int:
    due = event.tasks.filter(state=Task.State.OPEN)
    if not due.exists():
        if not event.rounds.filter(state=Round.State.PREVIEW).exists():
            rounds.preview(event, rounds.suggested_size(event))
        rounds.deal(event, event.rounds.get(state=Round.State.PREVIEW).pk)
    simulated = Simulated(event)
    given = log.enter(event, {question: (simulated.marks(question), "") for question in tasks.questions(due).values()})
    for round in event.rounds.filter(state=Round.State.OPEN):
        rounds.close(event, round.pk)
    return given
