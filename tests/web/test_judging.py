"""The judge's side: scoring, correcting, skipping, and what is dealt next."""

import random
from contextlib import suppress
from unittest.mock import Mock

import pytest
from web.people import let_pass, make_event, score, score_all, score_url, signed_in, text_of

from reva import Judging, RevaError
from reva.web.events import dealing, lifecycle, log, roster, rounds, standings
from reva.web.events.models import Entry, Judge, Line, Task


def marks(event):
    return [one.marks for one in log.judgments(event)]


def work_through(judge, mark=5):
    seen = []
    while task := dealing.next_task(judge):
        seen.append(task.entry.name)
        score(judge, task.entry, [mark])
    return seen


def test_a_judge_sees_each_entry_once_and_then_the_end():
    event = make_event(entries=3)
    client, urls = signed_in(event.judges.first()), []
    page = client.get("/judge/")
    while url := score_url(page):
        assert score_url(client.get("/judge/")) == url
        urls.append(url)
        page = client.post(url, {"mark0": 7}, follow=True)
    assert len(set(urls)) == len(urls) == 3
    assert "That is all for you" in page.text and marks(event) == [[7]] * 3


def test_a_resend_changes_nothing_even_after_a_correction():
    event = make_event()
    client = signed_in(event.judges.first())
    url, first = score_url(client.get("/judge/")), {"mark0": 4, "note": "a\r\nb", "stamp": "one"}
    for form in (first, first, first | {"stamp": "other tab"}, {"mark0": 9, "stamp": "two"}, first):
        assert client.post(url, form).status_code == 302
    assert [line.marks for line in event.lines.filter(kind="score")] == [[4], [9]]
    assert 'value="9" required checked' in client.get(url).text
    client.post(url, first | {"stamp": "three"})
    assert marks(event) == [[4]]


@pytest.mark.parametrize("mark", ["", "0", "11", "nan", "inf", "seven"])
def test_a_bad_mark_is_refused_and_the_note_is_kept(mark):
    event = make_event()
    client = signed_in(event.judges.first())
    response = client.post(score_url(client.get("/judge/")), {"mark0": mark, "note": "Worth keeping"})
    assert response.status_code == 400 and "Worth keeping" in response.text and not marks(event)


def test_a_closed_event_takes_no_score_and_says_so():
    event = make_event()
    client = signed_in(event.judges.first())
    url = score_url(client.get("/judge/"))
    lifecycle.set_open(event, False)
    assert "was not saved" in client.post(url, {"mark0": 5}).text
    assert "was not recorded" in client.post(url + "skip/", {"reason": "conflict"}).text
    assert not marks(event) and not score_url(client.get("/judge/"))


def test_a_judge_of_an_event_without_entries_waits():
    assert signed_in(make_event(entries=0).judges.first()).get("/judge/").status_code == 200


def test_a_fit_that_fails_does_not_stop_the_dealing(monkeypatch):
    event = make_event(entries=3)
    monkeypatch.setattr(Judging, "ranking", Mock(side_effect=ArithmeticError))
    score(event.judges.last(), event.entries.first(), [5])
    assert len(work_through(event.judges.first())) == 3 and Judging.ranking.called


def test_the_log_cannot_be_rewritten():
    score_all(make_event())
    with pytest.raises(TypeError, match="append-only"):
        Line.objects.last().save()


def test_entries_that_share_a_table_are_never_judged_at_once():
    event = make_event(entries=0, judges=3)
    roster.add(event, Entry, [{"name": "P1", "table": "a7"}, {"name": "P2", "table": " A7"}, {"name": "P3"}])
    *served, last = event.judges.all()
    assert {dealing.next_task(judge).entry.table for judge in served} == {"a7", ""}
    assert "tables are all taken" in signed_in(last).get("/judge/").text


def test_busy_comes_back_later():
    event = make_event()
    judge = event.judges.first()
    busy = dealing.next_task(judge)
    dealing.skip(busy, busy.entry, Line.Kind.BUSY, "")
    other = dealing.next_task(judge)
    assert other.entry != busy.entry
    let_pass(4)
    score(judge, other.entry, [5])
    assert dealing.next_task(judge).entry == busy.entry


def test_absent_is_flagged_is_no_score_and_draws_nobody_for_a_while(organiser):
    event = make_event(entries=1)
    first, second, _ = event.judges.all()
    client = signed_in(first)
    url = score_url(client.get("/judge/"))
    for _ in range(2):
        client.post(url + "skip/", {"reason": "absent", "stamp": "s"})
    assert event.lines.filter(kind="absent").count() == 1 and not marks(event)
    assert "Reported absent P1" in text_of(organiser.get(f"/events/{event.pk}/"))
    assert dealing.next_task(second) is None
    let_pass(16)
    assert work_through(second) == work_through(first) == ["P1"]
    assert Entry.objects.get().absent_at is None


def test_a_conflict_is_for_good():
    event = make_event(entries=3)
    judge = event.judges.first()
    client = signed_in(judge)
    url = score_url(client.get("/judge/"))
    assert [client.post(url + "skip/", {"reason": "conflict"}).status_code for _ in range(2)] == [302, 302]
    let_pass(1000)
    assert len(work_through(judge)) == 2
    assert "You have a conflict with" in client.post(url, {"mark0": 10}, follow=True).text and len(marks(event)) == 2


def test_an_abandoned_entry_is_released_and_a_late_score_still_counts():
    event = make_event(entries=1)
    gone, other, _ = event.judges.all()
    client = signed_in(gone)
    url = score_url(client.get("/judge/"))
    assert dealing.next_task(other) is None
    let_pass(16)
    assert dealing.next_task(other).entry.name == "P1"
    client.post(url, {"mark0": 6})
    assert marks(event) == [[6]]


def test_a_break_frees_the_table():
    resting, other, _ = make_event(entries=1).judges.all()
    client = signed_in(resting)
    client.get("/judge/")
    client.post("/judge/break/", follow=True)
    assert dealing.next_task(other)


def test_loads_tracks_withdrawals_and_late_entries_are_respected():
    event = make_event(entries=4)
    limited, keeper, free = event.judges.all()
    roster.edit(limited, {"name": limited.name, "load": 2})
    roster.edit(keeper, {"name": keeper.name, "tracks": ["health"]})
    roster.set_withdrawn(event.entries.get(name="P1"), True)
    assert len(work_through(limited)) == 2
    roster.add(event, Entry, [{"name": "Late", "tracks": ["Health", "Games"]}])
    assert work_through(keeper) == ["Late"]
    assert sorted(work_through(free)) == ["Late", "P2", "P3", "P4"]


def test_every_entry_gets_its_floor_first_and_later_reviews_go_to_the_cut():
    event = make_event(entries=20, judges=10, top=2)
    judges = list(event.judges.all())

    def one_turn_each():
        standings.of(event)
        for judge in judges:
            entry = dealing.next_task(judge).entry
            score(judge, entry, [1 + int(entry.table) * 0.4 + (judge.pk + entry.pk) % 2])

    for _ in range(4):
        one_turn_each()
    assert set(event.entries.values_list("reviews", flat=True)) == {2}
    for _ in range(2):
        one_turn_each()
    reviews = list(event.entries.values_list("reviews", flat=True))
    assert sum(reviews[-5:]) >= sum(reviews[:5]) + 10


def test_a_mangled_address_is_not_found():
    judge = make_event().judges.first()
    for url in (f"/judge/{10**30}/1/", f"/judge/{judge.pk}/{10**30}/"):
        assert signed_in(judge).get(url).status_code == 404


@pytest.mark.parametrize("mode", ["continuous", "rounds"])
@pytest.mark.parametrize("reason", ["busy", "absent"])
def test_going_back_to_a_skipped_entry_does_not_exceed_the_load(mode, reason):
    event = make_event(mode=mode, judges=1)
    judge = event.judges.get()
    roster.edit(judge, {"load": 2})
    client = signed_in(judge)
    deal_a_round(event)
    skipped = score_url(client.get("/judge/"))
    client.post(skipped + "skip/", {"reason": reason})
    client.post(score_url(client.get("/judge/")), {"mark0": 5})
    deal_a_round(event)
    due = score_url(client.get("/judge/"))
    assert "2 of 2 scored" in text_of(page := client.post(skipped, {"mark0": 6}, follow=True)) and not score_url(page)
    assert due == skipped or "You have done your 2" in client.post(due, {"mark0": 7}).text
    assert marks(event) == [[5], [6]] and "Not answered" not in client.get("/judge/scores/").text


def deal_a_round(event, each=6):
    with suppress(RevaError):
        rounds.preview(event, each)
        rounds.deal(event, event.rounds.get(state="preview").pk)


@pytest.mark.parametrize("mode", ["continuous", "rounds"])
@pytest.mark.parametrize("change", [{"load": 0}, {"tracks": ["Games"]}])
def test_a_load_or_a_track_that_changes_after_dealing_holds_and_the_judge_is_told(mode, change):
    event = make_event(mode=mode, judges=1)
    client = signed_in(judge := event.judges.get())
    deal_a_round(event)
    assert score_url(client.get("/judge/"))
    roster.edit(judge, change)
    page = client.get("/judge/")
    assert not score_url(page) and "no longer yours" in page.text and "no longer" not in client.get("/judge/").text


@pytest.mark.parametrize("mode", ["continuous", "rounds"])
def test_an_absent_entry_returns_to_its_only_judge_who_is_not_sent_home(mode):
    event = make_event(entries=1, judges=1, mode=mode)
    client = signed_in(event.judges.get())
    deal_a_round(event)
    url = score_url(client.get("/judge/"))
    assert "was busy or absent" in client.post(url + "skip/", {"reason": "absent"}, follow=True).text
    let_pass(16)
    assert score_url(client.get("/judge/")) == url


def test_a_judge_who_waits_on_busy_is_told_so_and_can_go_back():
    client = signed_in(make_event(entries=1).judges.first())
    url = score_url(client.get("/judge/"))
    page = client.post(url + "skip/", {"reason": "busy"}, follow=True).text
    assert "was busy or absent" in page and "all taken" not in page and url in page


def test_a_judge_s_last_review_is_kept_for_the_entry_that_needs_it():
    event = make_event(entries=2, judges=4)
    for judge in event.judges.all():
        roster.edit(judge, {"load": 1})
    (first, second, slow, last), (done, short) = event.judges.all(), event.entries.all()
    log.enter(event, {(judge.pk, done.pk): ([5], "") for judge in (first, second)})
    assert dealing.next_task(slow).entry == short
    assert dealing.next_turn(last) == "taken"
    score(slow, short, [5])
    assert dealing.next_task(last).entry == short


@pytest.mark.parametrize("seed", range(4))
def test_the_floor_is_reached_with_no_load_to_spare(seed):
    event, draw = make_event(entries=0, judges=0), random.Random(seed)
    roster.add(event, Entry, [{"name": f"P{n}", "table": str(n), "tracks": ["AB"[n % 2]]} for n in range(6)])
    roster.add(event, Judge, [{"name": f"j{n}", "load": 3, "tracks": ["A"] if n < 2 else []} for n in range(4)])
    working = list(event.judges.all())
    while working:
        turn = dealing.next_turn(judge := draw.choice(working))
        if turn == "finished":
            working.remove(judge)
        elif isinstance(turn, Task) and draw.random() < 0.5:
            score(judge, turn.entry, [draw.randint(1, 10)])
    assert list(event.entries.values_list("reviews", flat=True)) == [2] * 6


def test_a_judge_whose_time_ran_out_is_told():
    gone, other, _ = make_event(entries=2).judges.all()
    client = signed_in(gone)
    client.get("/judge/")
    let_pass(16)
    dealing.next_task(other)
    assert "Your time ran out" in client.get("/judge/").text


@pytest.mark.parametrize("mode", ["continuous", "rounds"])
def test_a_break_outlasts_a_correction(mode):
    event = make_event(mode=mode)
    client = signed_in(event.judges.first())
    deal_a_round(event)
    url = score_url(client.get("/judge/"))
    assert "Take a break" in client.post(url, {"mark0": 5}, follow=True).text
    client.post("/judge/break/")
    assert "You are on a break" in client.post(url, {"mark0": 6}, follow=True).text
    assert marks(event) == [[6]] and not event.tasks.filter(state="open", round=None).exists()
    assert score_url(client.post("/judge/break/", {"action": "back"}, follow=True))


def test_a_judge_with_no_load_learns_how_much_is_left():
    client = signed_in(make_event().judges.first())
    page = text_of(client.post(score_url(client.get("/judge/")), {"mark0": 5}, follow=True))
    assert "Your share is about 4 more; at most 5 left" in page


def test_a_closed_round_keeps_its_size(organiser):
    event = make_event(mode="rounds")
    deal_a_round(event, 4)
    for task in event.tasks.all()[:6]:
        score(task.judge, task.entry, [5])
    rounds.close(event, event.rounds.get().pk)
    deal_a_round(event)
    assert "6 of 12" in organiser.get(f"/events/{event.pk}/rounds/").text
