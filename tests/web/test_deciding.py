"""Deciding in the app gives the library's decision, draws once, and shows each entrant only their own page."""

import io
from itertools import pairwise
from pathlib import Path

import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from web.analysing import send, ticked, upload
from web.pages import check_both_sizes
from web.people import make_event, score, score_all, text_of

import reva
from reva.web.deciding.models import Decision, Letter
from reva.web.events import log, roster, standings
from reva.web.events.models import Entry

EXAMPLES = Path(__file__).parents[2] / "examples"
REVIEWS, PROPOSALS = EXAMPLES / "grant-reviews.csv", EXAMPLES / "proposals.csv"
CRITERIA = dict.fromkeys(["Originality", "Feasibility", "Impact"], 1)
RULES = {"budget": "1m", "cost": "amount", "lottery": "equal"}


def record_of(client, address):
    return reva.verify(client.get(f"{address}files/record.reva").content, refit=False)


def test_an_analysis_is_decided_announced_and_drawn_once(organiser):
    page = upload(organiser, REVIEWS.read_bytes())
    page = send(organiser, page, "read", **ticked(page, CRITERIA))
    report = send(organiser, page, "rank", ranking={"methods": "calibrated"}, **ticked(page, CRITERIA))
    listed = SimpleUploadedFile("proposals.csv", PROPOSALS.read_bytes())
    announced = organiser.post(f"{report.url}decide/", RULES | {"entries": listed}).url
    expected = reva.decide(reva.rank(reva.read(REVIEWS, criteria=CRITERIA)), entries=PROPOSALS, **RULES)
    assert record_of(organiser, announced).table["probability"].to_list() == expected.table["probability"].to_list()
    assert "Nothing has been drawn yet" in text_of(organiser.get(announced))

    drawn = organiser.post(announced, {"action": "draw", "seed": "4 11 23"}).url
    assert record_of(organiser, drawn).winners == expected.draw("4 11 23").winners
    assert "drawn only once" in text_of(organiser.post(announced, {"action": "draw", "seed": "luckier"}))
    again = organiser.post(f"{report.url}decide/", {"budget": "500k", "cost": "amount", "keep_entries": "on"})
    assert again.status_code == 302 and Decision.objects.count() == 3
    organiser.post(f"{drawn}delete/")
    assert organiser.post(announced, {"action": "draw", "seed": "luckier"}).status_code == 404


def test_rules_that_cannot_be_kept_are_explained_without_flags(organiser):
    event = make_event()
    assert "Nothing has been judged" in text_of(organiser.post(f"/events/{event.pk}/decide/", {"top": 2}))
    score_all(event)
    for rules, cause in [
        ({"budget": "lots"}, "cannot be"),
        ({"budget": 5}, 'needs the column of costs. Give the setting "Cost"'),
        ({"within": "hall"}, 'The setting "Tracks" names'),
    ]:
        refused = organiser.post(f"/events/{event.pk}/decide/", rules)
        assert refused.status_code == 400 and cause in text_of(refused) and "--" not in text_of(refused)
    assert not Decision.objects.exists()


def test_each_entrant_s_link_opens_only_their_page_until_it_is_ended(organiser, client):
    event = make_event()
    score_all(event)
    decided = organiser.post(f"/events/{event.pk}/decide/", {"top": 2, "include": "P1"}).url
    assert record_of(organiser, decided).winners == ["P6", "P1"]
    sheet = pl.read_csv(io.BytesIO(organiser.post(decided, {"action": "links"}).content))
    links = dict(sheet.select("item", "feedback link").rows())
    page = text_of(client.post("/feedback/", {"token": links["P6"]}))
    assert "pleased" in page and "P6" in page and "P1" not in page and "judge-" not in page
    assert not Letter.objects.filter(digest=links["P6"].partition("#")[2]).exists()
    assert {client.get(f"{decided}{rest}").status_code for rest in ("", "page/", "files/record.reva")} == {403}

    organiser.post(decided, {"action": "end-links"})
    assert client.post("/feedback/", {"token": links["P6"]}).status_code == 403
    assert "Made feedback links for 6" in text_of(organiser.get(f"/events/{event.pk}/log/"))


def test_notes_on_comparisons_reach_the_chair_and_once_ticked_the_entrants(organiser, client):
    event = make_event(ask="pair", entries=4)
    event.entries.filter(name="P3").update(name="1043")
    judge, (p1, p2, p3, p4) = event.judges.first().pk, event.entries.order_by("pk").values_list("pk", flat=True)
    notes = {(p1, p2): "P1 is tidier than P2, says judge-2.", (p1, p3): "1043 rambles.", (p3, p4): ""}
    log.enter(event, {(judge, *shown): ([1, 2], note) for shown, note in notes.items()})
    announced = organiser.post(f"/events/{event.pk}/decide/", {"top": 2, "lottery": "equal"}).url
    decided = organiser.post(announced, {"action": "draw", "seed": "7"}).url
    assert "P1 > P2 judge-1 P1 is tidier than P2" in text_of(organiser.get(decided))

    def pages(**ticked):
        sheet = pl.read_csv(io.BytesIO(organiser.post(decided, {"action": "links"} | ticked).content))
        links = sheet.select("item", "feedback link").rows()
        return {item: text_of(client.post("/feedback/", {"token": link})) for item, link in links}

    assert "tidier" not in pages()["P1"]
    sent = pages(comments="note")
    assert "preferred the other: [another entry] is tidier than P2, says [a reviewer]." in sent["P2"]
    assert "preferred yours: [another entry] rambles." in sent["P1"] and "reviewers wrote" not in sent["P4"]


def test_feedback_names_no_other_entry_by_its_number_title_or_author(organiser):
    event = make_event(entries=0, judges=1)
    roster.add(event, Entry, [{"name": "P1: Kiln"}, {"name": "P2: Night Bus", "people": ["Ada Quill"]}])
    for mark, entry in enumerate(event.entries.all(), 1):
        score(event.judges.get(), entry, [mark], "Unlike P2, or Night Bus, or Ada Quill.")
    decided = organiser.post(f"/events/{event.pk}/decide/", {"bands": "A=1,B=1"}).url
    sheet = pl.read_csv(io.BytesIO(organiser.post(decided, {"action": "links", "comments": "note"}).content))
    assert sheet["comments"][0].count("[another entry]") == 3 and "[" not in sheet["comments"][1]
    assert sheet["authors"][1] == "Ada Quill"


def test_what_is_passed_round_holds_only_the_columns_that_rules_name(organiser):
    event = make_event(is_rehearsal=True)
    event.entries.update(attributes={"Amount": "1,250", "Guardian": "Ada Quill"})
    score_all(event)
    decided = organiser.post(f"/events/{event.pk}/decide/", {"budget": 4000, "cost": "amount"}).url
    assert "Ada Quill" in organiser.get(f"{decided}files/report.html").text
    for name in ("report-without-judges.html", "decision.csv"):
        file = organiser.get(f"{decided}files/{name}")
        assert "Amount" in file.text and "Ada Quill" not in file.text and "rehearsal-" in file["Content-Disposition"]
    assert (
        Decision.objects.get().summary["fingerprint"]
        in organiser.get(f"{decided}files/report-without-judges.html").text
    )


@pytest.mark.parametrize("ask", ["score", "pair"])
def test_a_track_is_decided_by_its_own_standings(organiser, ask):
    event = make_event(ask=ask)
    event.entries.update(tracks=["Green"])
    event.entries.filter(name__in=["P2", "P4"]).update(tracks=["Green", "Health"])
    judge, ids = event.judges.first().pk, list(event.entries.values_list("pk", flat=True))
    if event.is_scored:
        score_all(event)
    else:
        log.enter(event, {(judge, *pair): ([2, 1], "Close.") for pair in pairwise(ids)})
    address = f"/events/{event.pk}/decide/"
    assert "one track at a time" in text_of(organiser.post(address, {"top": 1, "within": "Tracks"}))
    decided = organiser.post(address, {"among": "Health"}).url
    assert record_of(organiser, decided).winners == standings.of(event).ranking("Health").order[:1] == ["P4"]
    sheet = organiser.post(decided, {"action": "links"} | ({} if event.is_scored else {"comments": "note"}))
    assert pl.read_csv(io.BytesIO(sheet.content))["item"].to_list() == ["P2", "P4"]


def test_grades_for_a_class(organiser):
    event = make_event()
    score_all(event)
    decided = organiser.post(f"/events/{event.pk}/decide/", {"bands": "A=33,B=67"}).url
    assert record_of(organiser, decided).table["grade"].to_list() == list("AABBBB")


def test_from_the_rules_to_an_entrant_s_page_in_a_browser(organiser_page, new_page):
    event, desk = make_event(entries=9), organiser_page
    score_all(event)
    desk.goto(f"/events/{event.pk}/")
    desk.get_by_role("link", name="Decide", exact=True).click()
    check_both_sizes(desk, "decide-rules")
    desk.get_by_role("button", name="Decide").click()
    desk.get_by_text("Feedback for the entrants").click()
    desk.frame_locator("iframe").get_by_text("P9").first.wait_for()
    check_both_sizes(desk, "decide-decision")
    with desk.expect_download() as started:
        desk.get_by_role("button", name="Download feedback links").click()
    entrant = new_page()
    for item, link in pl.read_csv(started.value.path()).select("item", "feedback link").rows()[:2]:  # in one tab
        entrant.goto(link)
        entrant.get_by_role("button", name="Show my feedback").click()
        entrant.get_by_role("heading", name=item).wait_for()
    entrant.get_by_text("We are").wait_for()
    check_both_sizes(entrant, "decide-feedback")
