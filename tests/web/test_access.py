"""Nobody gets in where they do not belong."""

import re
from datetime import timedelta

import pytest
from django.apps import apps
from django.conf import settings
from django.core import serializers
from django.urls import URLResolver, get_resolver
from django.utils import timezone
from web.people import make_event, score, score_all, score_url, signed_in, stranger, text_of, token_of

from reva.web.access import keys
from reva.web.access.models import Key
from reva.web.events import dealing, passes, roster, rounds, snapshots
from reva.web.events.imports import batches
from reva.web.events.models import Conflict, Judge

# Every other route, of any app, must refuse all but the organiser.
PUBLIC = {"", "in/", "join/", "results/", "feedback/"}
JUDGES = {
    "judge/",
    "judge/scores/",
    "judge/out/",
    "judge/break/",
    "judge/files/<int:entry>/",
    "judge/<int:judge>/<shown:shown>/",
    "judge/<int:judge>/<shown:shown>/skip/",
}
SECRET = "seen-by-the-organiser-alone"


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def address(route, values):
    samples = {"int": 1, "uuid": "00000000-0000-0000-0000-000000000000"}
    return "/" + re.sub(r"<(?:(\w+):)?(\w+)>", lambda part: str(values.get(part[2], samples.get(part[1], "x"))), route)


def database_text():
    return "".join(serializers.serialize("json", model.objects.all()) for model in apps.get_models())


@pytest.fixture
def ids():
    event = make_event(mode="rounds", judges=4)
    (owner, *_), (entry, other, *_) = event.judges.all(), event.entries.all()
    score(owner, entry, [7], SECRET)
    roster.add_conflicts(event, [(owner.pk, other.pk)])
    rounds.preview(event, 2)
    found = {"event": event, "judge": owner, "entry": entry, "round": event.rounds.get()}
    found |= {"conflict": Conflict.objects.get(), "snapshot": snapshots.publish(event), "shown": entry}
    found["batch"] = batches.of_track(event, "Games", "Play")
    roster.edit(entry, {"file_id": event.uploads.create(media_type="application/pdf", content=SECRET.encode()).pk})
    return {name: row.pk for name, row in found.items()} | {"name": "event.zip"}


@pytest.mark.parametrize("who", ["stranger", "judge", "judge of another event", "revoked judge", "relabelled cookie"])
def test_every_route_refuses_those_it_is_not_for(ids, who):
    judge = Judge.objects.filter(event=make_event() if "another" in who else ids["event"]).last()
    client = stranger() if who == "stranger" else signed_in(judge)
    if who == "revoked judge":
        passes.revoke(judge)
    if who == "relabelled cookie":
        client.cookies["reva_organiser"] = client.cookies.pop("reva_judge").value
    is_judge, before = who.startswith("judge"), database_text()
    closed = [route for route in routes() if route not in PUBLIC | (JUDGES if is_judge else set())]
    assert len(closed) > 30

    for route in closed:
        for ask in (client.get, client.post):
            assert ask(address(route, ids), {"action": "open"}).status_code == 403, route
    for route in [route for route in JUDGES if is_judge and "<" in route]:
        assert client.post(address(route, ids), {"mark0": 1, "reason": "conflict"}).status_code == 404, route
    assert database_text() == before
    for route in PUBLIC | JUDGES:
        assert SECRET not in client.get(address(route, ids), follow=True).text


def test_every_route_needs_a_csrf_token(ids):
    client = stranger(enforce_csrf_checks=True)
    client.cookies.update(signed_in().cookies)
    client.cookies.update(signed_in(Judge.objects.get(pk=ids["judge"])).cookies)
    for route in routes():
        assert "could not be checked" in client.post(address(route, ids)).text, route


def test_the_organiser_reaches_every_event_page_and_no_get_changes_anything(ids, organiser):
    before = database_text()
    for route in [route for route in routes() if route.startswith("events/")]:
        assert organiser.get(address(route, ids)).status_code in (200, 405), route
    assert database_text() == before


def test_an_event_s_pages_do_not_reach_into_another(ids, organiser):
    other = ids | {"event": make_event().pk}
    before = database_text()
    for route in [route for route in routes() if route.startswith("events/") and route.count("<int") > 1]:
        for action in ("void", "withdraw", "deal", "open", "delete", "apply"):
            assert organiser.post(address(route, other), {"action": action}).status_code in (302, 404), route
    assert database_text() == before


def test_links_hold_128_bits_are_stored_hashed_and_need_a_post(organiser, client):
    event = make_event(judges=1)
    (link,) = re.findall(
        r"<code>(http\S+)</code>", organiser.post(f"/events/{event.pk}/judges/cards/", follow=True).text
    )
    page, token = link.split("#")
    assert page.endswith("/in/") and len(token) == 22
    client.get("/in/", {"token": token})
    assert client.get("/judge/").status_code == 403
    cookie = client.post("/in/", {"token": link}).cookies["reva_judge"]
    assert client.get("/judge/").status_code == 200
    assert cookie["httponly"] and cookie["samesite"] == "Lax"
    assert token not in database_text() and cookie.value not in database_text()


def test_printing_again_spoils_no_card_and_reissuing_ends_them_all(client):
    event = make_event(judges=1)
    judge = event.judges.get()
    first, second = (passes.on_sheet(event, passes.for_judges(event))[0][1] for _ in "12")
    assert client.post("/in/", {"token": first}).status_code == 302
    fresh = token_of(judge)
    assert client.get("/judge/").status_code == 403
    assert [client.post("/in/", {"token": token}).status_code for token in (first, second, fresh)] == [403, 403, 302]


def test_a_key_opens_only_its_own_kind_of_door(client):
    event = make_event()
    score_all(event)
    join, shared = (
        keys.issue(Key.Kind.JOIN, event=event),
        keys.issue(Key.Kind.RESULTS, snapshot=snapshots.publish(event)),
    )
    for token in (join, shared):
        assert client.post("/in/", {"token": token}).status_code == 403
        client.cookies["reva_organiser"] = token
        assert client.get("/events/").status_code == 403
    assert client.post("/results/", {"token": join}).status_code == 403


def test_cookies_end_on_signing_out_and_with_age(organiser):
    copy, other = stranger(), signed_in()
    copy.cookies["reva_organiser"] = organiser.cookies["reva_organiser"].value
    organiser.post("/out/")
    assert (copy.get("/events/").status_code, other.get("/events/").status_code) == (403, 200)
    keeper = signed_in()
    keeper.post("/out/others/")
    assert (other.get("/events/").status_code, keeper.get("/events/").status_code) == (403, 200)
    Key.objects.update(created=timezone.now() - keys.COOKIE_AGE - timedelta(minutes=1))
    assert keeper.get("/events/").status_code == 403


def test_wrong_links_lock_nobody_out_of_a_hall_behind_one_address(client):
    token = token_of(make_event(judges=1).judges.get())
    assert {client.post("/in/", {"token": "wrong"}).status_code for _ in range(40)} == {403}
    assert client.post("/in/", {"token": token}).status_code == 302


def test_joining_cannot_take_a_name_survives_a_resend_and_can_be_closed(organiser):
    event = make_event(judges=1)
    token = re.search(
        r"/join/#([\w-]+)", organiser.post(f"/events/{event.pk}/judges/joining/", {"action": "open"}, follow=True).text
    )[1]
    assert "That name is taken" in stranger().post("/join/", {"token": token, "name": " JUDGE-1"}).text
    assert stranger().post("/join/", {"token": token, "name": " "}).status_code == 400
    form = {"token": token, "name": "judge-2", "stamp": keys.new_token()}
    for phone in (stranger(), stranger()):  # the first answer was lost
        assert "judge-2" in phone.post("/join/", form, follow=True).text
    organiser.post(f"/events/{event.pk}/judges/joining/", {"action": "close"})
    assert stranger().post("/join/", {"token": token, "name": "judge-3"}).status_code == 403
    assert event.judges.count() == 2


def test_the_next_person_to_use_a_join_form_is_not_taken_for_the_last(client):
    event = make_event(judges=0)
    form = {"token": keys.issue(Key.Kind.JOIN, event=event), "stamp": keys.new_token()}
    first = client.post("/join/", form | {"name": "judge-1"}, follow=True).context["judge"]
    second = client.post("/join/", form | {"name": "judge-2", "other": first.pk}, follow=True).context["judge"]
    assert (first.name, second.name) == ("judge-1", "judge-2")


def test_a_judge_is_not_told_why_an_entry_was_dealt():
    judge = make_event().judges.first()
    task = dealing.next_task(judge)
    client = signed_in(judge)
    assert task.reason and all(task.reason not in text_of(client.get(url)) for url in ("/judge/", "/judge/scores/"))


def test_a_tab_left_open_cannot_score_as_the_next_judge_on_that_phone():
    first, second = make_event(entries=1, judges=2).judges.all()
    url = score_url(signed_in(first).get("/judge/"))
    dealing.leave(first)
    dealing.next_task(second)
    assert signed_in(second).post(url, {"mark0": 5}).status_code == 404


def test_markup_stays_text_on_every_page(organiser):
    markup = '<img src=x>"'
    event = make_event(name=markup, criteria=[[f"a{markup}", 1]], mode="rounds")
    judge, entry = event.judges.first(), event.entries.first()
    roster.edit(judge, {"name": markup, "tracks": [markup]})
    roster.edit(entry, {"name": markup, "table": markup, "tracks": [markup]})
    rounds.preview(event, 2)
    score(judge, entry, [3], markup)
    ids = {"event": event.pk, "judge": judge.pk, "entry": entry.pk, "snapshot": snapshots.publish(event).pk}
    ids |= {"shown": entry.pk, "batch": batches.of_track(event, markup, f"b{markup}").pk}
    organiser.cookies.update(signed_in(judge).cookies)
    pages = [organiser.get(address(route, ids)).content for route in routes()]
    pages.append(organiser.post(f"/events/{event.pk}/judges/cards/", follow=True).content)
    pages = [page for page in pages if page.startswith(b"<!doctype")]
    assert sum(b"&lt;img src=x&gt;" in page for page in pages) > 10
    assert not any(b"<img src=x>" in page for page in pages)


def test_headers_and_hosts(client):
    response = client.get("/in/")
    assert (
        "default-src 'self'" in response["Content-Security-Policy"]
        and "unsafe" not in response["Content-Security-Policy"]
    )
    assert (response["Referrer-Policy"], response["Cache-Control"]) == ("same-origin", "no-store")
    assert client.get("/in/", headers={"host": "elsewhere.invalid"}).status_code == 400
    assert "Nothing here" in client.get("/no-such-page/").text


def test_large_bodies_are_refused_unread(client, organiser):
    assert client.post("/in/", {"token": "x" * 200_000}).status_code == 413
    assert organiser.post("/events/new/", CONTENT_LENGTH=settings.MAX_REQUEST_BYTES + 1).status_code == 413


def test_a_walk_in_who_scans_again_and_spells_her_name_otherwise_stays_one_judge(client):
    event = make_event(judges=0)
    token = keys.issue(Key.Kind.JOIN, event=event)
    client.post("/join/", {"token": token, "name": "Ana Silva"})
    assert "You are signed in as Ana Silva" in text_of(client.post("/join/", {"token": token, "name": "Ana S."}))
    assert event.judges.count() == 1


def test_looking_at_a_door_names_the_event_and_signs_nobody_in(client):
    event = make_event(name="Spring Fair")
    for door, token in (("/in/", token_of(event.judges.first())), ("/join/", keys.issue(Key.Kind.JOIN, event=event))):
        before = database_text()
        assert "Spring Fair" in client.post(door, {"token": token, "name": "Ana", "look": 1}).text
        assert "Spring Fair" not in client.post(door, {"token": "wrong", "look": 1}).text and database_text() == before
