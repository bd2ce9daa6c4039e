"""Deal in rounds: the library plans, the organiser looks, and exactly that plan is dealt."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from typing import Any

from reva.assignment import assign
from reva.core.errors import RevaError
from reva.core.scores import Scores
from reva.core.wording import counted
from reva.web.events import lifecycle, log, queries, standings, tasks
from reva.web.events.models import Event, Question, Round, Task
from reva.web.events.transactions import locked
from reva.web.events.wording import worded

Planned = tuple[list[list[Any]], list[str]]  # a round's plan and its notes

CLOSED = "The round has closed. An answer that you had ready still counts."
MOST_COMPARISONS = 20_000
_NO_PREVIEW = "That preview was already dealt or replaced."


def suggested_size(event: Event) -> int:
    """At first, enough for every entry's floor. After that, small rounds aim best."""
    return max(math.ceil(queries.owed(event)[0] / event.visits / max(event.panel.count(), 1)), 2)


def preview(event: Event, each: int, strategy: str = "adaptive") -> None:
    """Plan up to `each` tasks a judge. Nothing is locked meanwhile, so judges carry on."""
    now = standings.of(event)
    if event.is_continuous or now.judging is None:
        raise RevaError("A round needs entries, judges, and an event that deals in rounds.")
    out = tasks.questions(event.tasks.filter(state=Task.State.OPEN).order_by("since", "id")).values()
    pending = [question for question in out if question[0] in now.judges and now.entries.keys() >= set(question[1:])]
    plan, notes = _scores(now, pending, each, strategy) if event.is_scored else _comparisons(now, pending, each)
    if not plan:
        raise RevaError(" ".join(["There is nothing left to deal.", *notes]))
    with locked(event):
        event.rounds.filter(state=Round.State.PREVIEW).delete()
        event.rounds.create(number=event.rounds.count() + 1, plan=plan, notes=notes)


def _scores(now: standings.Standings, pending: list[Question], each: int, strategy: str) -> Planned:
    taken = Counter(question[0] for question in [*pending, *(one.question for one in now.judgments)])
    loads = {judge.pk: now.load(judge) for judge in now.judges.values()}
    spare = {pk: each if load is None else min(each, max(load - taken[pk], 0)) for pk, load in loads.items()}
    plan = assign(
        **now.aim(),
        judges={now.judges[pk].name: most for pk, most in spare.items()},
        scores=now.data if isinstance(now.data, Scores) else None,
        strategy=strategy,
        pending=[(task.judge, *task.items) for task in map(now.task, pending)],
        ignore_unknown=True,
    )
    judges, entries = ({member.name: pk for pk, member in some.items()} for some in (now.judges, now.entries))
    rows = plan.table.select("judge", "item", "reason").iter_rows()
    return [[judges[judge], entries[entry], reason] for judge, entry, reason in rows], worded(plan.notes)


def _comparisons(now: standings.Standings, pending: list[Question], each: int) -> Planned:
    """The judges take turns to ask, as they would in a hall, and no answer comes in meanwhile."""
    if each * len(now.judges) > MOST_COMPARISONS:
        raise RevaError(f"A round takes up to {MOST_COMPARISONS:,} tasks. Give each judge fewer.")
    judging, entries = now.new_judging(pending), {entry.name: entry.pk for entry in now.competing}
    assert judging is not None
    if now.data is not None:
        judging.ranking()
    dealt = [(judge.pk, judging.next(judge.name)) for _ in range(each) for judge in now.judges.values()]
    return [[judge, *map(entries.get, task.items), task.reason] for judge, task in dealt if task], now.warnings


def by_judge(round: Round) -> list[tuple[str, list[tuple[str, str]]]]:
    judges, entries = (dict(members.values_list("pk", "name")) for members in (round.event.judges, round.event.entries))
    shares = defaultdict(list)
    for judge, *shown, reason in round.plan:
        if judge in judges and entries.keys() >= set(shown):
            shares[judges[judge]].append((" · ".join(entries[entry] for entry in shown), reason))
    return list(shares.items())


def deal(event: Event, round_id: int) -> str:
    """The hard rules are checked again, as any of them may have changed since the preview."""
    with locked(event):
        round = event.rounds.filter(pk=round_id, state=Round.State.PREVIEW).first()
        if round is None:
            return _NO_PREVIEW
        reasons = {tuple(question): reason for *question, reason in round.plan}
        held = tasks.taken(event.tasks.all())
        dealt = [
            Task(event=event, round=round, reason=reasons[question], **tasks.columns(question))
            for question in tasks.permitted(event, reasons, held)
        ]
        tasks.save(dealt, *tasks.DEALT_FIELDS)
        event.rounds.filter(pk=round_id).update(state=Round.State.OPEN, size=len(dealt))
        said = f"Dealt round {round.number}: {counted(len(dealt), 'review')}."
        if dropped := len(round.plan) - len(dealt):
            said += f" Changes since the preview ruled out {dropped:,} more."
        log.change(event, said)
        lifecycle.set_open(event, True)
    return said


def close(event: Event, round_id: int) -> str:
    """Free the missing reviews to be dealt again. One that still arrives is kept."""
    with locked(event):
        if event.rounds.filter(pk=round_id, state=Round.State.OPEN).update(state=Round.State.CLOSED):
            missing = tasks.release(event.tasks.filter(round=round_id), CLOSED)
            said = f"Closed round {event.rounds.get(pk=round_id).number} with {counted(missing, 'review')} missing."
            log.change(event, said)
            return said
    return "That round is not open."


def discard(event: Event, round_id: int) -> str:
    with locked(event):
        deleted, _ = event.rounds.filter(pk=round_id, state=Round.State.PREVIEW).delete()
    return "Discarded the preview." if deleted else _NO_PREVIEW
