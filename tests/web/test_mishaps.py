"""A day on which everything happens, in a drawn order, and the rules that must hold throughout."""

import os
import random

import pytest
from web.people import let_pass, make_event

from reva import RevaError
from reva.web.events import dealing, export, lifecycle, log, roster, rounds, standings, tasks
from reva.web.events.models import Entry, Event, Judge, Line

STEPS = int(os.environ.get("MISHAPS", "50"))


def some_answer(event, shown, draw):
    return [draw.randint(1, 10)] if event.is_scored else draw.sample(range(1, len(shown) + 1), len(shown))


def judge_acts(judge, draw):
    turn = dealing.next_task(judge) if draw.random() < 0.85 else draw.choice([None, *judge.tasks.all()])
    if turn and (chance := draw.random()) < 0.65:
        log.answer(judge, turn.shown, some_answer(judge.event, turn.shown, draw))
    elif turn and chance < 0.85:
        entry = Entry.objects.get(pk=draw.choice(tasks.unseen(judge, turn.shown) or turn.shown))
        dealing.skip(turn, entry, draw.choice([Line.Kind.BUSY, Line.Kind.ABSENT, Line.Kind.CONFLICT]), "")


def organiser_acts(event, judge, draw):
    entry, name = draw.choice(list(event.entries.all())), f"Late {draw.random()}"
    draw.choice(
        [
            lambda: roster.set_withdrawn(entry, not entry.withdrawn),
            lambda: roster.set_voided(judge, not judge.voided),
            lambda: roster.edit(judge, {"load": draw.choice([None, 2, 9]), "tracks": draw.choice([[], [], ["A"]])}),
            lambda: roster.edit(entry, {"name": name, "tracks": draw.choice([[], ["A"], ["A", "B"]])}),
            lambda: roster.add_conflicts(event, [(judge.pk, entry.pk)]),
            lambda: roster.remove_conflicts(event, tasks.conflicts(event)),
            lambda: roster.add(event, draw.choice([Entry, Judge]), [{"name": name}]),
            lambda: event.entries.count() > 2 and roster.delete(event, [entry]),
            lambda: log.enter(event, dict.fromkeys(list(log.by_question(event))[::3])),
            lambda: lifecycle.configure(event, {"mode": draw.choice(Event.Mode.values)}),
            lambda: lifecycle.configure(event, {"aim_at_tracks": not event.aim_at_tracks}),
            lambda: (rounds.preview(event, 2), rounds.deal(event, event.rounds.get(state="preview").pk)),
            lambda: (rounds.preview(event, 2), rounds.deal(event, event.rounds.get(state="preview").pk)),
            lambda: let_pass(70),
        ]
    )()


@pytest.mark.parametrize("ask", Event.Ask.values)
def test_the_rules_hold_whatever_happens(ask, caplog):
    event, draw = make_event(entries=8, judges=4, ask=ask, order_size=3), random.Random(f"{ask}{STEPS}")
    for _ in range(STEPS):
        event = Event.objects.get(pk=event.pk)
        judge = draw.choice(list(event.judges.all()))
        try:
            judge_acts(judge, draw) if draw.random() < 0.7 else organiser_acts(event, judge, draw)
        except RevaError as error:
            assert any(said in str(error) for said in ("deleted", "round", "to deal", "have done", "again since"))
        done, due = (list(tasks.questions(event.tasks.filter(state=state)).values()) for state in ("done", "open"))
        assert sorted(done) == sorted(log.by_question(event))
        assert len(set(map(tasks.unordered, done + due))) == len(done + due)
        assert sorted(tasks.permitted(event, due, done)) == sorted(due)
        reviews = list(event.entries.values_list("reviews"))
        tasks.recount(event)
        assert reviews == list(event.entries.values_list("reviews"))
    now = standings.of(event)
    assert all(now.board(track)["top"] for track in ["", *now.tracks]) and export.files(event)["event.xlsx"](event)
    assert not caplog.records
