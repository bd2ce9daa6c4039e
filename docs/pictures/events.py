"""Take the pictures in events.md from the real pages, with made-up entries: python docs/pictures/events.py"""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
sys.path.append(str(HERE.parents[1] / "tests"))
from web.wire import Served  # noqa: E402

NAMES = ["Tide Clock", "Pocket Loom", "Braille Bridge", "Seed Vault", "Night Bus", "Echo Map", "Kiln", "Rain Harp"]
ENTRIES = "\n".join(f"{name}\t{11 + at}\t{['Health', 'Games'][at % 2]}" for at, name in enumerate(NAMES))
ESSAY = (
    "The moon pulls on the whole earth, but it pulls hardest on the side that is nearest to it. The sea on that side "
    "is drawn up into a bulge.\n\nOn the far side the pull is weakest, so the water there is left behind and makes a "
    "second bulge. The earth turns under both of them each day, which is why the tide comes in twice."
)


def shot(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_timeout(1500)
    return Image.open(io.BytesIO(page.screenshot()))


def save(name, *shots):
    sheet = Image.new("RGB", (sum(one.width + 12 for one in shots) - 12, shots[0].height), "white")
    for at, one in enumerate(shots):
        sheet.paste(one, (at * (one.width + 12), 0))
    sheet.thumbnail((960, 960))
    sheet.quantize(96).save(HERE / f"{name}.png", optimize=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_load_state()


def new_event(desk, **settings):
    desk.goto("/events/new/")
    desk.get_by_label("Name of the event").fill(settings.pop("name", "Spring Makers' Fair"))
    desk.locator(f"[name=ask][value={settings.pop('ask')}]").check()
    for label, typed in settings.items():
        desk.get_by_label(label).fill(typed)
    press(desk, "Create the event")
    return desk.url


def preview(desk, address, text):
    desk.goto(address)
    desk.get_by_label("Paste").fill(text)
    press(desk, "Preview the import")


def judge_of(desk, event):
    preview(desk, f"{event}judges/", "Judge A\t8\nJudge B\nJudge C\nJudge D\nJudge E\nJudge F")
    press(desk, "Import")
    press(desk, "Links and cards")
    phone, link = desk.context.new_page(), desk.locator(".pass code").first.inner_text()
    desk.goto(event)
    press(desk, "Open judging")
    phone.goto(link)
    press(phone, "Sign in")
    return phone


def take(desk):
    phones = []
    for ask, more in {
        "score": {"Criterion 1": "Impact"},
        "walk": {},
        "pair": {},
        "order": {"in an order": "3"},
    }.items():
        event = new_event(desk, ask=ask, **more)
        preview(desk, f"{event}entries/", ENTRIES)
        if ask == "score":
            save("preview", shot(desk, 1100, 560))
        press(desk, "Import")
        phone = judge_of(desk, event)
        if ask == "walk":
            phone.keyboard.press("1")
            press(phone, "Submit")
            phone.get_by_text("Saved your").wait_for()
            phone.reload()
        phone.keyboard.press("7" if ask == "score" else "2")
        phones.append(shot(phone, 390, 800))
        if ask == "score":
            press(desk, "Rehearse on a copy")
            press(desk, "Let the simulated judges work")
            desk.get_by_role("link", name="Standings").click()
            save("standings", shot(desk, 1100, 640))
    save("judging", *phones)

    event = new_event(desk, name="Year 8 science", ask="pair", Question="Which explains the tides better?")
    figure = Figure((6, 4))
    figure.text(0.07, 0.85, "Tides happen because of the moon.\nThere are two high tides a day.", size=14, va="top")
    figure.add_axes((0.1, 0.1, 0.8, 0.45)).plot([0, 6, 12, 18, 24], [1, 5, 1, 5, 1])
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    works = {"Candidate 14.txt": ESSAY.encode(), "Candidate 27.pdf": pdf.getvalue()}
    desk.goto(f"{event}entries/")
    desk.get_by_text("Upload the work").click()
    desk.get_by_label("Files").set_input_files([{"name": n, "mimeType": "", "buffer": b} for n, b in works.items()])
    press(desk, "Preview the files")
    press(desk, "Import")
    marker = judge_of(desk, event)
    save("work", shot(marker, 1280, 900))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Served(folder, "") as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])
        page = browser.new_context(base_url=server.url).new_page()
        page.goto(server.link)
        press(page, "Sign in")
        take(page)
