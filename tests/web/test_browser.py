"""Whole events in Chromium, on a desktop and on phones."""

from playwright.sync_api import expect
from web.pages import check_both_sizes, give, go, press
from web.people import make_event, token_of
from web.support import PHONE, check_page

from reva.web.access import keys
from reva.web.events import lifecycle, log, rehearsal, roster
from reva.web.events.models import Entry, Event

NAMES = [
    "Tide Clock",
    "Pocket Loom",
    "Braille Bridge",
    "Seed Vault",
    "Night Bus",
    "<b>Bold</b> & Co",
    "Echo Map",
    "Kiln",
]
ENTRIES = "\n".join(f"{name}\t{at + 11}\t{['Health', 'Games'][at % 2]}" for at, name in enumerate(NAMES))


def test_a_whole_event(new_page, live_server):
    desk, phone, joiner = new_page(), new_page(PHONE), new_page(PHONE)
    desk.goto(keys.link(live_server.url, keys.new_organiser_link()))
    press(desk, "Sign in")
    desk.wait_for_url("**/events/")
    for page in (desk, phone):
        page.on("dialog", lambda dialog: dialog.accept())
    check_both_sizes(desk, "events-empty")
    go(desk, "New event")
    desk.get_by_label("Name of the event").fill("Spring Makers' Fair")
    for label, typed in {"Criterion 1": "Impact", "Weight 1": "2", "Criterion 2": "Design"}.items():
        desk.get_by_label(label).fill(typed)
    check_both_sizes(desk, "new-event")
    press(desk, "Create the event")
    check_both_sizes(desk, "overview-empty")
    go(desk, "Add the entries")
    desk.get_by_label("Or choose a file").set_input_files(
        {"name": "entries.tsv", "mimeType": "text/plain", "buffer": f"Title\tTable\tTrack\n{ENTRIES}".encode()}
    )
    press(desk, "Preview the import")
    check_both_sizes(desk, "preview")
    desk.get_by_role("button", name="Import", exact=True).click()
    expect(desk.get_by_text("Done: 8 entries added")).to_be_visible()
    check_both_sizes(desk, "entries")
    go(desk, "Judges")
    desk.get_by_label("Paste").fill("judge-01\t4\njudge-02\njudge-03")
    press(desk, "Preview the import")
    desk.get_by_role("button", name="Import", exact=True).click()
    press(desk, "Links and cards")
    check_both_sizes(desk, "cards")
    link, asked = desk.locator(".pass code").first.inner_text(), []
    go(desk, "Judges")
    press(desk, "Show a QR code for joining")
    check_both_sizes(desk, "joining")
    joiner.goto(desk.locator(".pass code").inner_text())
    joiner.get_by_label("Your name").fill("judge-04")
    check_page(joiner, "join")
    press(joiner, "Join")
    expect(joiner.get_by_text("Judging is not open yet")).to_be_visible()
    check_page(joiner, "judge-waiting")

    go(desk, "Overview")
    press(desk, "Open judging")
    expect(desk.get_by_text("Judging is open")).to_be_visible()
    phone.on("request", lambda request: asked.append(request.url + request.headers.get("referer", "")))
    phone.goto(link)
    check_page(phone, "sign-in")
    press(phone, "Sign in")
    for skip, said in (("Busy", "come back later"), ("Absent", "is absent"), ("Conflict", "will not get")):
        press(phone, skip)
        expect(phone.locator(".notice.info")).to_contain_text(said)
    for done in range(1, 4):
        give(phone, 3 * done, 5)
        phone.get_by_label("Note").fill("Works offline")
        press(phone, "Submit")
        expect(phone.get_by_text(f"{done} of 4 scored")).to_be_visible()
    give(phone, 8)
    check_both_sizes(phone, "judge-entry")
    phone.set_viewport_size(PHONE)
    go(phone, "Your scores")
    check_page(phone, "judge-history")
    phone.get_by_text("9 · 5").click()
    give(phone, 10)
    press(phone, "Save the correction")
    expect(phone.get_by_text("Saved your score")).to_be_visible()
    assert sorted(one.marks for one in log.judgments(Event.objects.get())) == [[3, 5], [6, 5], [10, 5]]
    assert not any(link.partition("#")[2] in request for request in asked)
    expect(joiner.get_by_role("button", name="Submit")).to_be_visible()  # it came by itself

    for tab in ("Overview", "Judges", "Conflicts", "Scores", "Log", "Settings"):
        go(desk, tab)
        check_both_sizes(desk, tab.lower())
    go(desk, "Results")
    with desk.expect_download() as download:
        go(desk, "scores.csv")
    assert len(download.value.path().read_text().splitlines()) == 4
    check_both_sizes(desk, "publish")
    press(desk, "Publish a snapshot")
    check_both_sizes(desk, "snapshot")
    press(desk, "Share the winners")
    phone.goto(desk.locator(".pass code").inner_text())
    press(phone, "Show the results")
    expect(phone.get_by_role("heading", name="Overall")).to_be_visible()
    check_page(phone, "results")
    assert phone.goto(desk.url.split("links/")[0] + "standings/").status == 403
    check_page(phone, "refused")


def test_a_rehearsal_in_rounds_with_live_standings(organiser_page):
    desk, event = organiser_page, make_event(0, 10, name="Spring Makers' Fair", mode="rounds", top=5)
    rows = [
        {"name": f"{NAMES[n % 8]} {n // 8 + 1}", "table": str(n + 1), "tracks": [f"Hall {n % 3}"]} for n in range(40)
    ]
    roster.add(event, Entry, rows)
    desk.goto(f"/events/{event.pk}/")
    press(desk, "Rehearse on a copy")
    press(desk, "Let the simulated judges work")
    expect(desk.get_by_text("gave 80 scores")).to_be_visible()
    go(desk, "Rounds")
    press(desk, "Preview")
    check_both_sizes(desk, "rounds")
    press(desk, "Deal this round")
    go(desk, "Standings")
    go(desk, "Projector view")
    reviews = "() => [...document.querySelectorAll('tbody td:nth-child(6)')].map((cell) => cell.textContent).join()"
    expect(desk.locator("tbody tr")).to_have_count(10)
    assert set(desk.evaluate(reviews).split(",")) == {"2"}
    rehearsal.play(Event.objects.get(is_rehearsal=True))
    expect(desk.locator("tbody td:nth-child(6)").filter(has_not_text="2").first).to_be_visible()
    check_both_sizes(desk, "screen")
    assert desk.evaluate("() => document.documentElement.scrollHeight <= innerHeight")
    go(desk, "Rehearsal")
    check_both_sizes(desk, "standings")
    desk.locator("tbody a").first.click()
    check_both_sizes(desk, "entry")
    desk.locator("tbody a").first.click()
    check_both_sizes(desk, "judge")
    go(desk, "Overview")
    check_both_sizes(desk, "overview-rehearsal")
    go(desk, "Events")
    check_both_sizes(desk, "events")


def test_bad_wifi_keeps_what_was_typed_and_records_it_once(judge_page):
    event = make_event()
    phone = judge_page(event.judges.first())
    give(phone, 7)
    phone.get_by_label("Note").fill("Typed with care")
    phone.route("**/judge/*/*/", lambda route: route.abort())
    press(phone, "Submit")
    expect(phone.get_by_text("Not saved yet")).to_be_visible()
    check_page(phone, "judge-offline")
    phone.reload()
    expect(phone.get_by_label("Note")).to_have_value("Typed with care")
    expect(phone.get_by_label("7")).to_be_checked()
    assert not log.judgments(event)

    phone.unroute("**/judge/*/*/")
    phone.route("**/judge/*/*/", lambda route: (route.fetch(max_redirects=0), route.abort()), times=1)  # answer lost
    phone.route("**/judge/*/*/", lambda route: route.fulfill(body="Log in to the Wi-Fi"), times=1)
    press(phone, "Submit")
    expect(phone.get_by_text("1 scored")).to_be_visible()
    assert [(line.marks, line.note) for line in event.lines.filter(kind="score")] == [([7], "Typed with care")]
    assert phone.evaluate("() => localStorage.length") == 0


def test_a_mind_changed_twice_while_answers_are_lost_records_the_last_mark(judge_page):
    event = make_event()
    phone = judge_page(event.judges.first())
    phone.route("**/judge/*/*/", lambda route: (route.fetch(max_redirects=0), route.abort()))
    give(phone, 5)
    with phone.expect_event("requestfailed"):
        press(phone, "Submit")
    with phone.expect_event("requestfailed", lambda request: "mark0=6" in request.post_data):
        give(phone, 6)
    give(phone, 5)
    phone.unroute("**/judge/*/*/")
    expect(phone.get_by_text("1 scored")).to_be_visible()
    assert [line.marks for line in event.lines.filter(kind="score")] == [[5], [6], [5]]


def test_marks_for_criteria_that_have_since_changed_are_not_recorded(judge_page):
    event = make_event(criteria=[["Impact", 1], ["Design", 1]])
    phone = judge_page(event.judges.first())
    give(phone, 9, 2)
    phone.get_by_label("Note").fill("Typed with care")
    lifecycle.configure(event, {"criteria": event.criteria[::-1]})
    press(phone, "Submit")
    expect(phone.get_by_text("have just changed")).to_be_visible()
    phone.reload()
    expect(phone.get_by_label("Note")).to_have_value("Typed with care")
    expect(phone.locator(":checked")).to_have_count(0)
    give(phone, 2, 9)
    press(phone, "Submit")
    expect(phone.get_by_text("1 scored")).to_be_visible()
    assert [line.marks for line in event.lines.filter(kind="score")] == [[2, 9]]


def test_scoring_by_keyboard_and_with_a_double_tap(judge_page):
    event = make_event()
    phone = judge_page(event.judges.first())
    for key in ["Tab"] * 3 + ["ArrowRight"] * 2 + ["Tab", "Tab", "Enter"]:
        phone.keyboard.press(key)
    expect(phone.get_by_text("1 scored")).to_be_visible()
    give(phone, 9)
    phone.get_by_role("button", name="Submit").dblclick()
    expect(phone.get_by_text("2 scored")).to_be_visible()
    assert [line.marks for line in event.lines.filter(kind="score")] == [[3], [9]]


def test_a_long_scale_without_scripts(new_page, live_server):
    event, phone = make_event(low=0, high=100), new_page(PHONE, java_script_enabled=False)
    phone.goto("/")
    phone.get_by_label("Your link").fill(keys.link(live_server.url, token_of(event.judges.first())))
    press(phone, "Sign in")
    phone.get_by_label("Score 0 to 100").fill("72.5")
    press(phone, "Submit")
    expect(phone.get_by_text("1 scored")).to_be_visible()
    assert log.judgments(event)[0].marks == [72.5]
