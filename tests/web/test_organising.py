"""The organiser's side: settings, lists, rounds, paper scores and rehearsal."""

import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from web.people import make_event, score, score_all, score_url, signed_in, text_of
from web.wire import EVENT

from reva.report.write import xlsx_bytes
from reva.web.events import dealing, log, rehearsal, roster, snapshots, standings
from reva.web.events.models import Conflict, Entry, Event, Judge, Task

TWO_CRITERIA = [["Impact", 2], ["Design", 1]]
DEVPOST = """Project Title,Submission Url,Project Status,Opt-In Prizes,Table Number
Untitled,https://fair.example/submissions/11-untitled,Submitted (Gallery/Visible),"Health, Games",4,extra,cells
Untitled,https://fair.example/submissions/12-untitled,Submitted (Gallery/Visible),,5
Half done,https://fair.example/submissions/13-half,Draft,,
"""


def test_creating_an_event(organiser):
    organiser.post("/events/new/", EVENT)
    event = Event.objects.get()
    assert event.criteria == TWO_CRITERIA and not event.is_open


@pytest.mark.parametrize(
    "wrong",
    [
        *({"high": 1}, {"top": 0}, {"ask": "vote"}, {"order_size": 2}),
        *({"criterion": names} for names in ["", ["A", "a"], "Judge", "A = 2"]),
        *({"criterion": ["A", name]} for name in ["Impact: 2", "Design x3", "Pitch (40%)"]),
        *({"weight": [weight, 1]} for weight in ["", "-1", "nan", "x3"]),
    ],
)
def test_bad_settings_are_refused(organiser, wrong):
    assert organiser.post("/events/new/", EVENT | wrong).status_code == 400
    assert not Event.objects.exists()


def test_scores_fix_the_scale_and_the_criteria_but_not_the_weights(send):
    event = make_event(criteria=TWO_CRITERIA)
    score_all(event)
    for change in ({"high": 5}, {"criterion": ["Design", "Impact"]}, {"ask": "pair"}):
        assert "are fixed" in send(event, "settings", **EVENT | change)
    assert "Settings saved" in send(event, "settings", **EVENT | {"weight": ["1", "1,5"]})
    assert Event.objects.get().weights == {"Impact": 1, "Design": 1.5}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Kite\nLamp, the second\n", [("Kite", "", []), ("Lamp, the second", "", [])]),
        ("Kite\t7\tHealth\nLamp\t8\t\n", [("Kite", "7", ["Health"]), ("Lamp", "8", [])]),
        ("Table\tTitle\n7\tKite\n", [("Kite", "7", [])]),
        ("id;title;table\nP17;Kite;7\n", [("P17: Kite", "7", [])]),
        (DEVPOST, [("Untitled (11)", "4", ["Games", "Health"]), ("Untitled (12)", "5", [])]),
    ],
)
def test_pasting_entries(send, text, expected):
    event = make_event(entries=0)
    send(event, "entries", action="import", text=text)
    assert list(event.entries.values_list("name", "table", "tracks")) == expected


def test_importing_again_updates_and_a_bad_row_takes_nothing(send):
    event = make_event(entries=2)
    sheet = xlsx_bytes({"list": pl.DataFrame({"Entry": ["p1", "P2", "P3"], "Table": ["40", None, "41"]})})
    said = send(event, "entries", action="import", file=SimpleUploadedFile("list.xlsx", sheet))
    assert "1 entry changed, 1 entry added, 1 already there" in said
    assert "is not usable" in send(event, "entries", action="import", text=f"P4\n{'x' * 301}")
    assert "already listed" in send(event, "entries", action="add", name=" p3 ")
    assert "is taken" in send(event, f"entries/{event.entries.first().pk}", name="p2")
    assert list(event.entries.values_list("name", "table")) == [("P1", "40"), ("P2", "2"), ("P3", "41")]


def test_judges_loads_and_conflicts(send, organiser):
    event = make_event(judges=0)
    send(event, "judges", action="import", text="judge-1\t4\tHealth\njudge-2\t0\n")
    assert list(event.judges.values_list("name", "load", "tracks")) == [("judge-1", 4, ["Health"]), ("judge-2", 0, [])]
    overview = text_of(organiser.get(f"/events/{event.pk}/"))
    assert "No entry is in the tracks of judge-1" in overview and "Not every item can reach 2 reviews" in overview
    assert "Did you mean 'judge-1'" in send(event, "conflicts", action="import", text="judge-2\tP1\njudg-1\tP2")
    assert not Conflict.objects.exists()
    assert "2 conflicts added" in send(event, "conflicts", action="import", text="judge,entry\nJUDGE-2,P1\njudge-1,p2")


@pytest.mark.parametrize("name", ["SD", "Average", "Grand total"])
def test_a_name_that_a_spreadsheet_would_use_for_a_total_is_a_name(send, name):
    event = make_event(entries=1, judges=1)
    send(event, "judges", action="add", name=name)
    send(event, "entries", action="add", name=f"{name}:")
    roster.remove_conflicts(event, Conflict.objects.values_list("judge", "entry"))
    score_all(event)
    assert standings.of(event).ranking().table["count"].to_list() == [2, 2]


def test_a_pasted_first_entry_with_a_column_s_name_is_kept(send):
    event = make_event(entries=0)
    send(event, "entries", action="import", text="Paper\t1\nKiln\t2")
    assert list(event.entries.values_list("name", "table")) == [("Paper", "1"), ("Kiln", "2")]


def test_a_list_s_column_of_conflicts_is_taken_with_it_or_not_at_all(send):
    event = make_event()
    entry, before = event.entries.first(), event.judges.count()
    assert "no entry" in send(event, "judges", action="import", text="judge,conflicts\nlate-judge,unheard-of")
    assert event.judges.count() == before
    send(event, "judges", action="import", text=f"judge,conflicts\nlate-judge,{entry.name}")
    assert list(Conflict.objects.values_list("judge__name", "entry")) == [("late-judge", entry.pk)]


def test_a_lone_heading_is_reported(send):
    assert "for a heading" in send(make_event(entries=0), "entries", action="import", text="Team\nKiln")


def test_every_exclusion_can_be_undone(send):
    event = make_event()
    score_all(event)
    judge, entry = event.judges.first(), event.entries.first()

    def counted():
        event.refresh_from_db()
        counts = {row["item"]: row["count"] for row in standings.of(event).board()["rows"]}
        assert counts == dict(event.entries.filter(withdrawn=False).values_list("name", "reviews"))
        return sum(counts.values())

    before = standings.of(event).board()
    for page, do, undo, left in (
        (f"judges/{judge.pk}/change", "void", "restore", 12),
        (f"entries/{entry.pk}/change", "withdraw", "reinstate", 15),
    ):
        send(event, page, action=do)
        assert counted() == left
        send(event, page, action=undo)
    send(event, "conflicts", action="add", judge=judge.pk, entry=entry.pk)
    assert counted() == 17
    send(event, f"conflicts/{Conflict.objects.get().pk}/remove")
    (mark,) = log.current((judge.pk, entry.pk)).marks
    send(event, f"scores/{judge.pk}/{entry.pk}/retract")
    assert counted() == 17
    send(event, "scores", action="add", judge=judge.pk, entry=entry.pk, mark0=mark)
    send(event, f"judges/{judge.pk}/change", action="revoke")
    assert counted() == 18
    assert standings.of(event).ranking().table["rating"].to_list() == pytest.approx(
        [r["rating"] for r in before["rows"]]
    )


def test_importing_paper_scores(send):
    event = make_event(criteria=TWO_CRITERIA, is_open=False)
    sheet = "Judge;Table;Design;Impact;Note\njudge-1;2;7,5;3;Neat\njudge-2;2;;;\n"
    assert "Left out 1 row with no marks (row 3)" in send(event, "scores", action="import", text=sheet)
    assert "Done: 1 already there" in send(event, "scores", action="import", text=sheet)
    assert [(one.entry.name, one.marks, one.note) for one in log.judgments(event)] == [("P2", [3, 7.5], "Neat")]


def test_paper_scores_name_what_they_replace_and_what_does_not_count(send):
    event = make_event()
    judge, (first, second) = event.judges.first(), event.entries.all()[:2]
    score(judge, first, [9], "From the phone")
    roster.add_conflicts(event, [(judge.pk, second.pk)])
    said = send(event, "scores", action="import", text="judge-1\tP1\t4\njudge-1\tP2\t5")
    assert "judge-1 on P1 4, in place of 9" in said and "judge-1 on P2 5. Not counted: conflict" in said
    assert log.current((judge.pk, first.pk)).note == "From the phone"
    assert "Not counted: conflict" in send(event, "scores", action="add", judge=judge.pk, entry=second.pk, mark0=6)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("judge-1,P2,44,3", "row 3: 'Impact' needs a score from 1 to 10"),
        ("judge-1,P2,4,", "row 3: 'Design' needs a score"),
        ("judge-1,P9,4,3", "row 3: There is no entry 'P9'"),
        ("judge-1,p1,4,3", "row 3: an earlier row has the same judge and entry"),
    ],
)
def test_one_bad_paper_score_refuses_the_sheet(send, row, cause):
    event = make_event(criteria=TWO_CRITERIA)
    assert cause in send(event, "scores", action="import", text=f"judge,entry,Impact,Design\njudge-1,P1,5,5\n{row}")
    assert not log.judgments(event)


@pytest.mark.parametrize("strategy", ["adaptive", "layered", "random"])
def test_rounds_deal_what_was_previewed_and_close_with_reviews_missing(send, strategy):
    event = make_event(mode="rounds", is_open=False)
    judge = event.judges.first()
    roster.edit(judge, {"name": judge.name, "load": 3})
    roster.add_conflicts(event, [(judge.pk, event.entries.first().pk)])
    assert "Round 1: 11 reviews" in send(event, "rounds", each=4, strategy=strategy)
    first, client = event.rounds.get(), signed_in(judge)
    assert not score_url(client.get("/judge/"))
    assert "Dealt round 1" in send(event, f"rounds/{first.pk}", action="deal")
    assert "already dealt" in send(event, f"rounds/{first.pk}", action="deal")
    assert sorted(map(list, event.tasks.values_list("judge", "entry", "reason"))) == sorted(first.plan)
    assert not judge.tasks.filter(entry__name="P1").exists()

    busy = score_url(client.get("/judge/"))
    url = score_url(client.post(busy + "skip/", {"reason": "busy"}, follow=True))
    assert url != busy and "1 of 3 scored" in text_of(client.post(url, {"mark0": 5}, follow=True))
    assert "10 reviews missing" in send(event, f"rounds/{first.pk}", action="close")
    assert "Waiting for the next round" in client.get("/judge/").text
    client.post(busy, {"mark0": 6})
    send(event, "rounds", each=4, strategy=strategy)
    assert "Dealt round 2: 9 reviews" in send(event, f"rounds/{event.rounds.get(number=2).pk}", action="deal")
    assert len(log.judgments(event)) == 2


def test_a_stale_preview_breaks_no_rule(send):
    event = make_event(mode="rounds")
    send(event, "rounds", each=6, strategy="adaptive")
    (voided, limited, other), (withdrawn, barred, scored, *_) = event.judges.all(), event.entries.all()
    roster.set_voided(voided, True)
    roster.edit(limited, {"name": limited.name, "load": 1})
    roster.set_withdrawn(withdrawn, True)
    roster.add_conflicts(event, [(other.pk, barred.pk)])
    score(other, scored, [5])
    assert "4 reviews. Changes since the preview ruled out 14" in send(
        event, f"rounds/{event.rounds.get().pk}", action="deal"
    )
    send(event, "rounds", each=6, strategy="adaptive")
    assert not event.rounds.filter(state="preview").exists()


def test_switching_to_continuous_dealing_releases_the_round(send):
    event = make_event(mode="rounds", criteria=TWO_CRITERIA)
    send(event, "rounds", each=6, strategy="random")
    send(event, f"rounds/{event.rounds.get().pk}", action="deal")
    send(event, "settings", **EVENT)
    assert len({dealing.next_task(judge).entry for judge in Judge.objects.all()}) == 3
    assert event.tasks.filter(state=Task.State.OPEN).count() == 3


@pytest.mark.parametrize("mode", ["continuous", "rounds"])
def test_a_rehearsal_never_touches_the_real_event(send, mode):
    event = make_event(mode=mode)
    roster.add_conflicts(event, [(event.judges.first().pk, event.entries.first().pk)])
    assert "only in a rehearsal" in send(event, "simulate")
    send(event, "rehearse")
    copy = Event.objects.get(is_rehearsal=True)
    assert "of the true top 3" in send(copy, "simulate")
    assert len(log.judgments(copy)) >= 9 and not log.judgments(event) and Conflict.objects.count() == 2
    send(copy, "delete")
    assert Event.objects.get() == event


def test_a_late_entry_changes_nothing_that_simulated_judges_think_of_the_others():
    event = make_event(low=0, high=100)
    question = event.judges.last().pk, event.entries.last().pk
    before = rehearsal.Simulated(event).marks(question)
    roster.add(event, Entry, [{"name": "Late"}])
    assert rehearsal.Simulated(event).marks(question) == before


def test_deleting_a_real_event_takes_its_name(send):
    event = make_event()
    score_all(event)
    snapshots.publish(event)
    assert "Nothing was deleted" in send(event, "delete", name="fai")
    send(event, "delete", name="Fair")
    assert not Event.objects.exists()


@pytest.mark.parametrize(
    "page", ["", "entries/", "judges/", "scores/", "standings/", "standings/?screen", "rounds/", "log/"]
)
def test_pages_of_an_empty_event(organiser, page):
    assert organiser.get(f"/events/{make_event(0, 0).pk}/{page}").status_code == 200


def test_an_older_tab_reverts_nothing(organiser, send):
    event = make_event(criteria=TWO_CRITERIA)
    old_tab = EVENT | {"shown": organiser.get(f"/events/{event.pk}/settings/").context["form"]["shown"].value()}
    send(event, "settings", **old_tab | {"weight": [5, 1]})
    assert "Settings saved" in send(event, "settings", **old_tab | {"top": 4})
    assert "has changed the criteria since" in send(event, "settings", **old_tab | {"weight": [2, 3]})
    event.refresh_from_db()
    assert (event.weights, event.top) == ({"Impact": 5, "Design": 1}, 4)
    assert "to Impact (weight 5), Design (weight 1)" in organiser.get(f"/events/{event.pk}/log/").text


def test_a_typed_paper_score_keeps_the_note_and_a_correction_moves_the_score(send):
    event = make_event()
    judge, (first, second, third) = event.judges.first(), event.entries.all()[:3]
    score(judge, first, [9], "From the phone")
    score(judge, third, [2])
    send(event, "scores", action="add", judge=judge.pk, entry=first.pk, mark0=7)
    assert log.current((judge.pk, first.pk)).note == "From the phone"
    assert "already" in send(event, f"scores/{judge.pk}/{first.pk}", entry=third.pk, mark0=7)
    assert "Moved the score to P2" in send(event, f"scores/{judge.pk}/{first.pk}", entry=second.pk, mark0=7)
    assert [(one.entry, one.marks) for one in log.judgments(event)] == [(third, [2]), (second, [7])]
