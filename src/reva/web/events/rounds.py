"""Deal in rounds: the library plans, the organiser looks, and exactly that plan is dealt."""

from __future__ import annotations

import math
from collections import Counter, defaultdict

from reva.assignment import assign
from reva.core.errors import RevaError
from reva.core.wording import counted
from reva.web.events import lifecycle, log, roster, tables
from reva.web.events.models import Conflict, Event, Round, Task
from reva.web.events.transactions import locked, one_moment

_TAKEN = (Task.State.OPEN, Task.State.DONE)


def suggested_size(event: Event) -> int:
    """At first, enough for every entry's floor. After that, small rounds aim best."""
    owed = sum(
        max(event.min_reviews - n, 0) for n in event.entries.filter(withdrawn=False).values_list("reviews", flat=True)
    )
    return max(math.ceil(owed / max(event.panel.count(), 1)), 2)


def preview(event: Event, each: int, strategy: str = "adaptive") -> None:
    """Plan up to `each` entries a judge. Nothing is locked meanwhile, so judges carry on."""
    with one_moment():
        judges, aim, frame = {judge.name: judge for judge in event.panel}, tables.aim(event), tables.scores(event)
        entries = dict(event.entries.filter(withdrawn=False).values_list("name", "pk"))
        tasks = list(event.tasks.values_list("judge__name", "entry__name", "state"))
        conflicts = list(Conflict.objects.filter(judge__event=event).values_list("judge__name", "entry__name"))
    if event.is_continuous or not judges or not entries:
        raise RevaError("A round needs entries, judges, and an event that deals in rounds.")
    taken = Counter(judge for judge, _, state in tasks if state in _TAKEN)
    spare = {name: each if judge.load is None else max(judge.load - taken[name], 0) for name, judge in judges.items()}
    plan = assign(
        **aim,
        judges={name: min(each, most) for name, most in spare.items()},
        scores=tables.as_scores(event, frame),
        strategy=strategy,
        conflicts=[(judge, entry) for judge, entry in conflicts if judge in judges and entry in entries],
        pending=[(judge, entry) for judge, entry, state in tasks if state == Task.State.OPEN],
        judge_tracks={name: judge.tracks for name, judge in judges.items()},
        ignore_unknown=True,
    )
    rows = plan.table.select("judge", "item", "reason").iter_rows()
    pairs = [[judges[judge].pk, entries[entry], reason] for judge, entry, reason in rows]
    if not pairs:
        raise RevaError(" ".join(["There is nothing left to deal.", *plan.notes]))
    with locked(event):
        event.rounds.filter(state=Round.State.PREVIEW).delete()
        event.rounds.create(number=event.rounds.count() + 1, plan=pairs, notes=list(plan.notes))


def by_judge(round: Round) -> list[tuple[str, list[tuple[str, str]]]]:
    judges, entries = (dict(members.values_list("pk", "name")) for members in (round.event.judges, round.event.entries))
    shares = defaultdict(list)
    for judge, entry, reason in round.plan:
        shares[judges[judge]].append((entries[entry], reason))
    return list(shares.items())


def deal(event: Event, round_id: int) -> str:
    with locked(event):
        round = event.rounds.filter(pk=round_id, state=Round.State.PREVIEW).first()
        if round is None:
            return "That preview was already dealt or replaced."
        tasks = [
            Task(event=event, round=round, judge_id=judge, entry_id=entry, reason=reason)
            for judge, entry, reason in _still_allowed(event, round.plan)
        ]
        log.save_tasks(tasks, *log.DEALT_FIELDS)
        event.rounds.filter(pk=round_id).update(state=Round.State.OPEN)
        said = f"Dealt round {round.number}: {counted(len(tasks), 'review')}."
        if dropped := len(round.plan) - len(tasks):
            said += f" Changes since the preview ruled out {dropped:,} more."
        log.change(event, said)
        lifecycle.set_open(event, True)
    return said


def close(event: Event, round_id: int) -> str:
    """Free the missing reviews to be dealt again. One that still arrives is kept."""
    with locked(event):
        if event.rounds.filter(pk=round_id, state=Round.State.OPEN).update(state=Round.State.CLOSED):
            missing = roster.release(event.tasks.filter(round=round_id))
            said = f"Closed round {event.rounds.get(pk=round_id).number} with {counted(missing, 'review')} missing."
            log.change(event, said)
            return said
    return "That round is not open."


def discard(event: Event, round_id: int) -> str:
    with locked(event):
        deleted, _ = event.rounds.filter(pk=round_id, state=Round.State.PREVIEW).delete()
    return "Discarded the preview." if deleted else "That preview was already dealt or replaced."


def _still_allowed(event: Event, plan: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Hard rules are checked again, as any of them may have changed since the preview."""
    judges = event.panel.in_bulk()
    tracks = dict(event.entries.filter(withdrawn=False).values_list("pk", "tracks"))
    barred = set(event.tasks.filter(state__in=_TAKEN).values_list("judge", "entry"))
    taken = Counter(judge for judge, _ in barred)
    barred.update(Conflict.objects.filter(judge__event=event).values_list("judge", "entry"))
    allowed = []
    for judge_id, entry, reason in plan:
        judge = judges.get(judge_id)
        if judge is None or entry not in tracks or (judge_id, entry) in barred or not judge.covers(tracks[entry]):
            continue
        if judge.load is None or taken[judge_id] < judge.load:
            taken[judge_id] += 1
            allowed.append((judge_id, entry, reason))
    return allowed
