"""A judge's phone in Chromium: the ways to compare, and the slips of a hurried thumb."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload
from matplotlib.figure import Figure
from playwright.sync_api import expect
from web.pages import check_both_sizes, give, go, press
from web.people import make_event, score, score_all
from web.support import PHONE, check_page

from reva.web.access import keys
from reva.web.access.models import Key
from reva.web.events import dealing, lifecycle, log, roster
from reva.web.events.models import Entry

NAMES = ["Tide Clock", "Pocket Loom", "Braille Bridge", "Seed Vault", "Photosynthesis Internationalised", "Night Bus"]


def named_event(**settings):
    event = make_event(0, name="Spring Makers' Fair", **settings)
    roster.add(event, Entry, [{"name": name, "table": str(11 + at)} for at, name in enumerate(NAMES)])
    return event


def answers(event):
    return [one.marks for one in log.judgments(event)]


def in_sight(locator):
    """Without scrolling, and with nothing on top of it."""
    return locator.evaluate(
        """(element) => { const box = element.getBoundingClientRect();
            return box.right <= innerWidth && box.bottom <= innerHeight
                && element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)); }"""
    )


@pytest.mark.parametrize("ask", ["walk", "pair"])
def test_choosing_by_thumb_and_by_keyboard_and_correcting(judge_page, ask):
    event = named_event(ask=ask)
    phone = judge_page(event.judges.first())
    check_page(phone, f"{ask}-first")
    phone.locator("[value=second]").click()
    press(phone, "Submit")
    expect(phone.get_by_text("1 done")).to_be_visible()
    check_both_sizes(phone, ask)
    for done, key in enumerate("=1", 2):
        phone.keyboard.press(key)
        phone.keyboard.press("Enter")
        expect(phone.get_by_text(f"{done} done")).to_be_visible()
    go(phone, "Your comparisons")
    phone.get_by_text(" = ").click()
    expect(phone.get_by_label("Too close to call")).to_be_checked()
    phone.locator("[value=first]").click()
    press(phone, "Save the correction")
    expect(phone.get_by_text("Saved your comparison")).to_be_visible()
    assert answers(event) == [[2, 1], [1, 2], [1, 2]]


def test_ordering_by_thumb_and_by_keyboard(judge_page):
    event = named_event(ask="order", order_size=3)
    phone = judge_page(event.judges.first())
    give(phone, 1, 1)
    expect(phone.locator("[name=mark0]:checked")).to_have_count(0)
    give(phone, 3, 1, 2)
    check_both_sizes(phone, "order")
    press(phone, "Submit")
    expect(phone.get_by_text("1 done")).to_be_visible()
    for key in ("2", "Tab", "3", "Tab", "1", "Enter"):
        phone.keyboard.press(key)
    expect(phone.get_by_text("2 done")).to_be_visible()
    assert answers(event) == [[3, 1, 2], [2, 3, 1]]
    phone.get_by_text("Skip this one").nth(1).click()
    name = phone.locator("h2").nth(1).inner_text()
    phone.get_by_role("button", name="Absent").click()
    expect(phone.get_by_text(f"{name} is absent")).to_be_visible()


def test_placing_by_thumb_and_by_keyboard(judge_page):
    event = named_event(ask="place")
    phone = judge_page(event.judges.first())
    give(phone, 1, 2)
    press(phone, "Submit")
    phone.get_by_label("Put it in place 2").click()
    press(phone, "Submit")
    expect(phone.get_by_text("2 done")).to_be_visible()
    phone.keyboard.press("1")
    check_both_sizes(phone, "place")
    phone.keyboard.press("Enter")
    expect(phone.get_by_text("3 done")).to_be_visible()
    assert answers(event) == [[1, 2], [1, 3, 2], [2, 3, 4, 1]]


def drawing(ending):
    figure = Figure((4, 3))
    figure.subplots().plot([0, 2, 1, 3])
    figure.savefig(saved := io.BytesIO(), format=ending)
    return Upload(f"{ending}.{ending}", saved.getvalue())


def test_marking_a_class_s_work(judge_page, send):
    event = make_event(0, ask="order", order_size=3, prompt="Which explains the tides better?")
    essay = Upload("txt.txt", b"The moon pulls the sea.\n\n<b>Twice</b> a day, the water comes back. " * 12)
    send(event, "entries", action="upload", works=[drawing("png"), drawing("pdf"), essay])
    phone = judge_page(event.judges.first())
    expect(phone.get_by_text("<b>Twice</b> a day")).to_be_visible()
    assert phone.locator(".work img").evaluate("(image) => image.naturalWidth") == 400
    address = phone.get_by_role("link", name="Open the PDF").get_attribute("href")
    assert phone.request.get(address).body().startswith(b"%PDF")
    check_both_sizes(phone, "work")


@pytest.mark.parametrize("button", ["Submit", "Absent"])
def test_a_second_tap_lands_on_nothing_and_the_skips_are_in_sight(judge_page, button):
    event = make_event(criteria=[[name, 1] for name in "ABCDEF"])
    phone = judge_page(event.judges.first())
    assert all(in_sight(phone.get_by_role("button", name=name)) for name in ("Busy", "Absent", "Conflict"))
    give(phone, *[5] * 6)
    first = phone.locator("h1").inner_text()
    # The second tap comes as soon as the next entry does, wherever on the screen the first one was.
    phone.evaluate(
        """() => new MutationObserver(() => (window.hit ??= Array.from({ length: 84 }, (_, y) =>
            document.elementFromPoint(195, 10 * y)).some((element) => element.closest("main"))))
            .observe(document.body, { childList: true })"""
    )
    press(phone, button)
    expect(phone.locator("h1")).not_to_have_text(first)
    assert phone.evaluate("() => window.hit") is False
    give(phone, 7)
    expect(phone.locator(":checked")).to_have_count(1)


def test_an_abandoned_correction_is_gone_and_hides_none_by_the_organiser(judge_page):
    event = make_event()
    judge = event.judges.first()
    task = dealing.next_task(judge)
    phone, address = judge_page(judge), f"/judge/{judge.pk}/{task.entry_id}/"
    give(phone, 2)
    log.enter(event, {task.question: ([5], "")})
    for saved in (5, 8):
        log.enter(event, {task.question: ([saved], "")})
        for _ in range(2):
            phone.goto(address)
            expect(phone.locator(":checked")).to_have_value(str(saved))
            give(phone, 3)


def test_marks_typed_while_an_absent_waits_for_the_network_are_kept(judge_page):
    event = make_event()
    phone = judge_page(event.judges.first())
    name = phone.locator("h1").inner_text()
    phone.route("**/skip/", lambda route: (route.fetch(max_redirects=0), route.abort()))  # it arrives, unanswered
    press(phone, "Absent")
    expect(phone.get_by_text("Not saved yet")).to_be_visible()
    give(phone, 8)
    phone.unroute("**/skip/")
    press(phone, "Submit")
    expect(phone.get_by_text("1 scored")).to_be_visible()
    assert [(one.entry.name, one.marks, one.entry.absent_at) for one in log.judgments(event)] == [(name, [8], None)]


def test_a_refused_score_is_never_called_saved(judge_page):
    event = make_event()
    phone = judge_page(event.judges.first())
    for _ in range(2):
        give(phone, 8)
        if log.judgments(event):
            lifecycle.set_open(event, False)
        press(phone, "Submit")
        expect(phone.get_by_text("1 scored")).to_be_visible()
    expect(phone.get_by_text("this score was not saved")).to_be_visible()
    expect(phone.get_by_text("Saved your score")).to_have_count(0)
    phone.reload()
    expect(phone.get_by_text("was not confirmed as saved")).to_be_visible()
    expect(phone.get_by_text("The organiser has 1 score from you")).to_be_visible()


def test_a_door_names_its_event_and_knows_who_is_signed_in(new_page, live_server):
    event, phone = named_event(), new_page(PHONE)
    link = keys.link(live_server.url, keys.issue(Key.Kind.JOIN, event=event), "join")
    phone.goto(link)
    expect(phone.get_by_text("Spring Makers' Fair")).to_be_visible()
    phone.get_by_label("Your name").fill("Ana")
    press(phone, "Join")
    phone.wait_for_url("**/judge/")
    phone.goto(link)
    expect(phone.get_by_role("link", name="Go on as Ana")).to_be_visible()
    check_page(phone, "join-again")
    phone.get_by_label("Your name").fill("Bo")
    press(phone, "I am not Ana")
    expect(phone.locator(".progress b")).to_have_text("Bo")


def test_the_organiser_s_phone_and_projector(organiser_page):
    desk, event = organiser_page, named_event(top=15)
    roster.add(event, Entry, [{"name": f"Entry {number}"} for number in range(14)])
    score_all(event)
    score(judge := event.judges.first(), event.entries.get(name=NAMES[4]), [9], "A note of some length, as there are.")
    desk.goto(f"/events/{event.pk}/standings/?screen")
    assert desk.locator(".winner").count() >= 15 and in_sight(desk.locator(".winner").last)
    check_page(desk, "screen-15")

    desk.set_viewport_size(PHONE)
    for page in ("log/", "entries/", "standings/", f"judges/{judge.pk}/", "scores/"):
        desk.goto(f"/events/{event.pk}/{page}")
        check_page(desk, f"phone-{page.split('/')[0]}")
        assert desk.evaluate(
            "() => [...document.querySelectorAll('.scroll')].every((e) => e.scrollWidth <= e.clientWidth)"
        )
    assert desk.get_by_role("link", name=NAMES[4]).first.evaluate("(link) => link.getClientRects().length") <= 2
    go(desk, "Correct")
    assert in_sight(desk.get_by_role("heading", name=f"Correct judge-1 on {NAMES[4]}"))
    check_both_sizes(desk, "correct")

    desk.goto(f"/events/{event.pk}/judges/")
    press(desk, "Links and cards")
    links = desk.locator("#all").input_value()
    go(desk, "Judges")
    desk.go_back()
    expect(desk.locator("#all")).to_have_value(links)
    desk.goto(f"/events/{event.pk}/judges/{judge.pk}/")
    press(desk, "Reissue the link")  # Its question is dismissed.
    assert not event.lines.filter(note="Link reissued").exists()
