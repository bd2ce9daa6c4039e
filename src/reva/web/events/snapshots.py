"""Freeze the standings together with what they were computed from."""

from __future__ import annotations

import json

import polars as pl

import reva
from reva.core.errors import RevaError
from reva.report.write import csv_text
from reva.web.events import export, standings
from reva.web.events.models import Event, Snapshot
from reva.web.events.transactions import locked


def publish(event: Event) -> Snapshot:
    """Publishing again with nothing changed gives the same snapshot."""
    now = standings.of(event)
    event, ranking = now.event, now.ranking()
    if ranking is None:
        raise RevaError("There is no score to publish yet.")
    tracks = sorted(set(now.scores_by_track["track"]))
    frames = {"scores.csv": now.scores} | ({"scores-by-track.csv": now.scores_by_track} if tracks else {})
    settings = {
        "event": event.name,
        "reva": reva.__version__,
        "method": ranking.info["method"],
        "options": ranking.info["options"],
        "scale": [event.low, event.high],
        "criteria": event.criteria,
        "top": event.top,
        "track_top": event.track_top,
        "scores": now.scores.height,
        "voided": [judge.name for judge in now.judges if judge.voided],
        "withdrawn": [entry.name for entry in now.entries if entry.withdrawn],
        "commands": export.commands(event),
    }
    frozen = {
        "settings": settings,
        "inputs": {name: csv_text(frame) for name, frame in frames.items()},
        "boards": [now.board(track) for track in ["", *tracks]],
    }
    writer = Event.objects.get(pk=event.pk)  # locking rereads its event, and the cached one must stay as it was
    with locked(writer):
        return writer.snapshots.get_or_create(version=event.version, defaults=frozen)[0]


def archive(snapshot: Snapshot) -> bytes:
    rows = [{"track": board["track"]} | row for board in snapshot.boards for row in board["rows"]]
    first = ["track", "rank", "item", "table", "rating"]
    ranking = pl.DataFrame(rows, infer_schema_length=None).select(*first, pl.exclude(*first, "entry"))
    notes = {
        board["track"] or "Overall": [*filter(None, [board["unscored"]]), *board["notes"]] for board in snapshot.boards
    }
    settings = snapshot.settings | {"published": snapshot.at.isoformat(), "log_lines": snapshot.version, "notes": notes}
    made = {"ranking.csv": csv_text(ranking), "settings.json": json.dumps(settings, indent=2)}
    return export.zipped(made | snapshot.inputs)
