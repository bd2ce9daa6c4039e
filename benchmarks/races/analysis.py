"""Simulations, and the demo and Analyse pages from a click to the finished page."""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars as pl
from race import Race

import reva


def ratings(items, judges, scores, seed):
    """A few items and judges have most of the scores, as with films."""
    rng = np.random.default_rng(seed)
    item, judge = ((size * rng.random(scores) ** power).astype(int) for size, power in ((items, 4), (judges, 2)))
    score = rng.normal(size=items)[item] + 0.7 * rng.normal(size=judges)[judge] + rng.normal(size=scores)
    frame = pl.DataFrame({"item": item, "judge": judge, "score": (3 + score).round().clip(1, 5)})
    return frame.unique(["item", "judge"], maintain_order=True)


def films(seed, times=1):
    return reva.Scores(ratings(9_000 * times, 700 * times, 110_000 * times, seed))


def simulation(job, make=lambda seed: None, budget=None, **options):
    return Race(f"simulate {job}", make, lambda population: reva.simulate(population, **options), budget=budget)


@cache
def organiser():
    from reva.web import start

    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    os.environ.pop("DATABASE_URL", None)
    start.configure(Path(folder))
    start.migrate()

    from django.test import Client

    from reva.web.access import keys

    client = Client(headers={"host": "localhost"})
    client.post("/in/", {"token": keys.new_organiser_link()})
    return client


def finished(address, fields, expected):
    address = organiser().post(address, fields).url
    while "data-live" in (page := organiser().get(address).text):
        time.sleep(0.02)
    assert expected in page, page
    return address


def upload(content):
    from django.core.files.uploadedfile import SimpleUploadedFile

    return finished("/analyse/", {"file": SimpleUploadedFile("scores.csv", content)}, "Choose methods")


def score_file(items, judges, scores, seed):
    organiser()
    return ratings(items, judges, scores, seed).write_csv().encode()


def report(methods, address):
    finished(address, {"action": "rank", "kind": "scores", "ranking-methods": methods, "ranking-top": 20}, "<iframe")


def demo(job, dealing, budget, **sizes):
    fields = {"bias": 0.7, "noise": 1, "seed": 0, **sizes}
    run = partial(finished, f"/demo/?dealing={dealing}", fields, "True ranking")
    return Race(f"demo page, {job}", lambda seed: organiser(), lambda client: run(), budget=budget)


CONFERENCE, LARGE = partial(score_file, 300, 80, 1_000), partial(score_file, 9_000, 700, 110_000)

RACES = [
    simulation("the usual event: 120 entries, 25 judges, 100 samples", budget=10),
    simulation("1,200 entries, 250 judges, 4 samples", items=1_200, judges=250, samples=4),
    simulation("300 entries, 3 judges who see most, 10 samples", items=300, judges=3, load=250, samples=10),
    simulation("sample size on 100,000 ratings, 20 samples", films, experiment="sample-size", samples=20),
    simulation("aggregation on 100,000 ratings", films, experiment="aggregation"),
    simulation("evaluation on 100,000 ratings", films, experiment="evaluation"),
    simulation("evaluation on 1,000,000 ratings", partial(films, times=10), experiment="evaluation"),
    simulation("assignment on 100,000 ratings, 10 samples", films, experiment="assignment", samples=10),
    demo("30 items, 10 judges", "", 0.5, items=30, judges=10, reviews=3),
    demo("adaptive, 40 items, 3 rounds", "adaptive", 1, items=40, judges=15, load=10, rounds=3, top=8),
    demo("layered, the largest allowed", "layered", 3, items=100, judges=50, load=50, rounds=8, top=10),
    Race("upload to preview, 1,000 scores", CONFERENCE, upload, budget=0.5),
    Race("upload to preview, 100,000 scores", LARGE, upload, budget=1),
    Race("upload to preview, 1,000,000 scores", partial(score_file, 30_000, 7_000, 1_100_000), upload),
    Race("report page, 1,000 scores", lambda seed: upload(CONFERENCE(seed)), partial(report, ["calibrated"]), budget=1),
    Race("report page, 100,000 scores", lambda seed: upload(LARGE(seed)), partial(report, ["calibrated"])),
    Race(
        "comparison page, 1,000 scores",
        lambda seed: upload(CONFERENCE(seed)),
        partial(report, ["calibrated", "mean", "reva"]),
    ),
]
