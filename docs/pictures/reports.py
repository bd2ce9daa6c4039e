"""Take the pictures of reports from the real output, on the generated examples: python docs/pictures/reports.py"""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import reva
from reva.report.html import page

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"


def save(picture, name):
    few_colours = Image.open(io.BytesIO(picture)).convert("RGB").quantize(64, Image.Quantize.FASTOCTREE)
    few_colours.save(HERE / f"{name}.png", optimize=True)


def shoot(browser, name, html, width, height, start="body"):
    tab = browser.new_page(viewport={"width": width, "height": height})
    tab.set_content(html)
    top = max(tab.locator(start).bounding_box()["y"] - 15, 0)
    save(tab.screenshot(full_page=True, clip={"x": 0, "y": top, "width": width, "height": height}), name)


def draw(result, name):
    picture = io.BytesIO()
    result.plot().savefig(picture, dpi=75)
    save(picture.getvalue(), name)


proposals = reva.rank(reva.read(EXAMPLES / "grant-reviews.csv", criteria=["Originality", "Feasibility", "Impact"]))
rules = {"budget": 2e6, "cost": "amount", "quotas": "field:Social=4-", "lottery": "equal"}
announced = reva.decide(proposals, entries=EXAMPLES / "proposals.csv", **rules)
drawn = announced.draw("Lotto 6 March: 4 11 23 30 38 41")
meeting = reva.decide(reva.rank(reva.read(EXAMPLES / "conference.csv")), top=20)

draw(reva.decide(reva.rank(reva.read(EXAMPLES / "essays.csv")), bands="A=20,B=30,C=50"), "grades")
with sync_playwright() as playwright:
    chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    shoot(chromium, "board", page(announced), 960, 960)
    shoot(chromium, "agenda", page(meeting), 900, 545, "#agenda")
    shoot(chromium, "letter", drawn.feedback(title="Seed Fund 2027").page(drawn.winners[0]), 780, 790)
