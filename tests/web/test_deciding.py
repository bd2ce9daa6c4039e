"""Deciding in the app gives the library's decision, draws once, and shows each entrant only their own page."""

import io
from pathlib import Path

import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from web.analysing import send, ticked, upload
from web.people import make_event, score_all, text_of
from web.support import DESKTOP, PHONE, check_page

import reva
from reva.web.deciding.models import Decision, Letter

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


def test_rules_that_cannot_be_kept_are_explained_without_flags(organiser):
    event = make_event()
    assert "Nothing has been judged" in text_of(organiser.post(f"/events/{event.pk}/decide/", {"top": 2}))
    score_all(event)
    for rules, cause in [({"budget": "lots"}, "cannot be"), ({"budget": 5}, "needs the column of costs")]:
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


def test_grades_for_a_class(organiser):
    event = make_event()
    score_all(event)
    decided = organiser.post(f"/events/{event.pk}/decide/", {"bands": "A=1,B=2"}).url
    assert record_of(organiser, decided).table["grade"].to_list() == list("AABBBB")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_from_the_rules_to_an_entrant_s_page_in_a_browser(organiser_page, new_page, size):
    event, desk = make_event(entries=9), organiser_page
    score_all(event)
    desk.set_viewport_size(size)
    desk.goto(f"/events/{event.pk}/")
    desk.get_by_role("link", name="Decide", exact=True).click()
    check_page(desk, "decide-rules")
    desk.get_by_role("button", name="Decide").click()
    desk.get_by_text("Feedback for the entrants").click()
    desk.frame_locator("iframe").get_by_text("P9").first.wait_for()
    check_page(desk, "decide-decision")
    with desk.expect_download() as started:
        desk.get_by_role("button", name="Download feedback links").click()
    entrant = new_page(size)
    entrant.goto(pl.read_csv(started.value.path())["feedback link"][0])
    entrant.get_by_role("button", name="Show my feedback").click()
    entrant.get_by_text("We are").wait_for()
    check_page(entrant, "decide-feedback")
