"""The ways to judge by comparison, from the judge's page to the export."""

import io
import zipfile

import pytest
from web.people import assert_same, make_event, run_command, score_url, signed_in, text_of

from reva.web.events import dealing, export, log, roster, rounds, standings, tasks
from reva.web.events.models import Entry, Event, Task

ASKS = ["walk", "pair", "order", "place"]


def truthfully(event, shown):
    """The places that a judge gives who likes later entries better."""
    return [sorted(shown, reverse=True).index(entry) + 1 for entry in shown]


def form_for(event, places):
    if event.is_ordered:
        return {f"mark{at}": place for at, place in enumerate(places)}
    return {"choice": {(1, 2): "first", (2, 1): "second", (1, 1): "tie"}[tuple(places)]}


def work(event, turns):
    for _ in range(turns):
        for judge in event.judges.all():
            if task := dealing.next_task(judge):
                log.answer(judge, task.shown, truthfully(event, task.shown))


@pytest.mark.parametrize("ask", ASKS)
def test_an_answer_is_given_resent_corrected_and_retracted(ask, send):
    event = make_event(ask=ask)
    judge = event.judges.first()
    client = signed_in(judge)
    url, task = score_url(client.get("/judge/")), Task.objects.get()
    right, names = truthfully(event, task.shown), [event.entries.get(pk=pk).name for pk in sorted(task.shown)]
    for _ in range(2):
        client.post(url, form_for(event, right) | {"note": "Clear", "stamp": "s"})
    assert event.lines.filter(kind="compare").count() == 1
    assert " > ".join(names[::-1]) in text_of(client.get("/judge/scores/"))

    backwards = [len(right) + 1 - place for place in right]
    assert "Save the correction" in client.get(url).text
    client.post(url, form_for(event, backwards))
    assert [one.verdict for one in log.judgments(event)] == [" > ".join(names)]
    own = f"scores/{url.removeprefix('/judge/').strip('/')}"
    assert "Corrected" in send(event, own, **form_for(event, right))
    assert standings.of(event).ranking().order == names[::-1]
    assert sum(event.entries.values_list("reviews", flat=True)) == len(names)
    send(event, f"{own}/retract")
    assert not log.judgments(event) and not event.entries.filter(reviews__gt=0).exists()


def test_an_order_needs_a_place_for_each():
    event = make_event(ask="order", order_size=3)
    client = signed_in(event.judges.first())
    refused = client.post(score_url(client.get("/judge/")), form_for(event, [1, 1, 2]))
    assert refused.status_code == 400 and "a place of its own" in refused.text


def test_each_new_entry_is_placed_in_her_order_as_last_corrected(send):
    event = make_event(ask="place", entries=12, judges=1)
    judge = event.judges.first()
    client = signed_in(judge)
    first = score_url(client.get("/judge/"))
    client.post(first, form_for(event, [2, 1]))
    order, second = log.order_of(judge), score_url(client.get("/judge/"))
    new = dealing.next_task(judge).shown[-1]
    for _ in range(2):
        assert client.post(second, {"choice": 2, "stamp": "s"}).status_code == 302
    assert log.order_of(judge) == (order[0], new, order[1])
    assert "A later order" in text_of(client.post(first, form_for(event, [1, 2])))
    assert "A later order" in send(event, f"scores/{first.removeprefix('/judge/')}retract")

    stale = score_url(client.get("/judge/"))
    client.post(second, form_for(event, [3, 2, 1]))
    assert "Your order has changed" in text_of(client.post(stale, {"choice": 1}))
    assert dealing.next_task(judge).shown[:-1] == (new, order[1], order[0])
    send(event, f"entries/{new}/change", action="withdraw")
    assert "at most 9 left" in text_of(client.get("/judge/"))
    while url := score_url(client.get("/judge/")):
        assert client.post(url, {"choice": 1}).status_code == 302
    assert standings.of(event).ranking().order == [
        event.entries.get(pk=pk).name for pk in log.order_of(judge) if pk != new
    ]
    assert set(event.entries.values_list("reviews", flat=True)) == {1}
    assert client.get("/judge/scores/").text.count(" &gt; ") == 11


def test_a_walk_goes_on_from_the_last_entry_and_frees_its_table():
    event = make_event(ask="walk", entries=4, judges=2)
    (walker, other), path = event.judges.all(), []
    while task := dealing.next_task(walker):
        assert not path or task.shown[0] == path[-1]
        path += task.shown[len(path) > 0 :]
        if second := dealing.next_task(other):
            assert second.shown[-1] != task.shown[-1]
            dealing.leave(other)
        log.answer(walker, task.shown, [1, 1])
    assert sorted(path) == list(event.entries.values_list("pk", flat=True))
    assert set(event.entries.values_list("reviews", flat=True)) == {1}


@pytest.mark.parametrize("ask", ASKS)
def test_a_skip_names_its_entry_and_a_conflict_voids_what_showed_it(ask):
    event = make_event(ask=ask, entries=8)
    judge = event.judges.first()
    client = signed_in(judge)
    url, first = score_url(client.get("/judge/")), Task.objects.get().entry
    client.post(url + "skip/", {"reason": "absent", "entry": first.pk})
    assert Entry.objects.get(absent_at__isnull=False) == first and first.pk not in dealing.next_task(judge).shown
    work(event, 2)
    barred = log.judgments(event, judge=judge)[-1].entries[-1]
    roster.add_conflicts(event, [(judge.pk, barred.pk)])
    work(event, 3)
    showing = [one for one in log.judgments(event, judge=judge) if barred in one.entries]
    assert [one.left_out for one in showing] in (["conflict"], ["conflict"] * 2)


@pytest.mark.parametrize("ask", ASKS)
def test_the_command_gives_the_standings_from_the_export(ask, organiser, tmp_path, monkeypatch, capsys):
    event = make_event(ask=ask, entries=8, judges=5)
    work(event, 4)
    if not event.is_ordered:
        log.enter(event, {log.judgments(event)[0].question: ([1, 1], "")})
    roster.set_voided(event.judges.last(), True)
    roster.set_withdrawn(event.entries.get(name="P3"), True)
    zipfile.ZipFile(io.BytesIO(organiser.get(f"/events/{event.pk}/export/event.zip").content)).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    (command,) = export.commands(event)
    board = organiser.get(f"/events/{event.pk}/standings/").context["board"]
    assert len(board["rows"]) == 7
    assert_same(run_command(command, capsys), board)
    assert organiser.post(f"/events/{event.pk}/results/publish/", follow=True).context["board"] == board
    for page in ("log/", "scores/", f"judges/{event.judges.first().pk}/", "export/event.xlsx", "export/report.html"):
        assert organiser.get(f"/events/{event.pk}/{page}").status_code == 200

    twin = make_event(ask=ask, entries=8, judges=5)
    preview = organiser.post(
        f"/events/{twin.pk}/scores/", {"action": "import", "text": (tmp_path / "judgments.csv").read_text()}
    )
    organiser.post(preview.url, {"action": "apply"})
    assert [one.verdict for one in log.judgments(twin)] == [one.verdict for one in log.judgments(event)]


def test_a_paper_comparison_replaces_the_same_pair_shown_the_other_way_round(send):
    event = make_event(ask="pair")
    judge = event.judges.first()
    first, second = dealing.next_task(judge).shown
    log.answer(judge, (first, second), [1, 2], "From the phone")
    assert "It replaces" in send(event, "scores", action="add", judge=judge.pk, first=second, second=first)
    assert [(one.shown, one.marks, one.note) for one in log.judgments(event)] == [
        ((first, second), [2, 1], "From the phone")
    ]
    assert "judge-2 P4 > P3" in send(event, "scores", action="import", text="judge,winner,loser\njudge-2,P4,P3")
    assert "each once" in send(event, "scores", action="add", judge=judge.pk, first=first, second=first)
    assert "row 2: the winner must be" in send(
        event, "scores", action="import", text="judge,a,b,winner\njudge-1,P1,P2,P3"
    )


@pytest.mark.parametrize("ask", ASKS[:3])
def test_rounds_of_comparisons_keep_to_loads_and_conflicts(ask):
    event = make_event(ask=ask, mode="rounds", entries=8)
    (limited, barred, _), entry = event.judges.all(), event.entries.first()
    roster.edit(limited, {"load": 1})
    roster.add_conflicts(event, [(barred.pk, entry.pk)])
    rounds.preview(event, 3)
    assert "7 reviews" in rounds.deal(event, event.rounds.get().pk)
    assert not tasks.showing(barred.tasks.all(), entry.pk).exists()
    work(event, 3)
    assert len(log.judgments(event)) == 7 and dealing.next_turn(event.judges.first()) == "finished"


def test_placing_is_not_dealt_in_rounds(organiser):
    assert "is dealt continuously" in organiser.post("/events/new/", {"ask": "place", "mode": "rounds"}).text


@pytest.mark.parametrize("ask", ASKS)
def test_a_rehearsal_of_comparisons(ask, send):
    send(make_event(0, 0, ask=ask), "rehearse")
    assert "of the true top 3" in send(Event.objects.get(is_rehearsal=True), "simulate")


def test_more_judges_than_essays_all_have_a_pair():
    event = make_event(ask="pair", entries=0, judges=6)
    roster.add(event, Entry, [{"name": f"Essay {number}"} for number in range(3)])
    assert all(dealing.next_task(judge) for judge in event.judges.all())


def test_the_overview_says_when_the_winners_are_settled(organiser):
    event = make_event(ask="pair", entries=5, judges=25, top=2)
    work(event, 1)
    assert "are not settled yet" in organiser.get(f"/events/{event.pk}/").text
    ids = list(event.entries.values_list("pk", flat=True))
    pairs = [(a, b) for a in ids for b in ids if a < b]
    everything = {(judge.pk, *pair): ([2, 1], "") for judge in event.judges.all() for pair in pairs}
    log.enter(event, log.as_dealt(event, everything))
    assert "The winners are settled" in organiser.get(f"/events/{event.pk}/").text
