"""Freeze the standings together with what they were computed from."""

from __future__ import annotations

import json

import polars as pl

import reva
from reva.core.errors import RevaError
from reva.report.write import csv_text
from reva.web.events import export, log, standings, tables
from reva.web.events.models import Event, Snapshot
from reva.web.events.transactions import locked


def publish(event: Event) -> Snapshot:
    """Publishing again with nothing changed gives the same snapshot."""
    now = standings.of(event)
    event, ranking = now.event, now.ranking()
    if ranking is None:
        raise RevaError("There is nothing to publish yet.")
    frames = {f"{name}.csv": frame for name, frame in tables.ranked(event, now.judgments).items() if frame.height}
    boards = [now.board(track) for track in ["", *now.tracks]]
    settings = {
        "event": event.title,
        "ask": event.ask,
        "reva": reva.__version__,
        "method": ranking.info["method"],
        "options": ranking.info["options"],
        **({"scale": [event.low, event.high], "criteria": event.criteria} if event.is_scored else {}),
        "top": event.top,
        "track_top": event.track_top,
        "scores": len(now.counting),
        "log_lines": event.lines.filter(pk__lte=now.last_line).count(),
        "voided": [judge.name for judge in now.judges.values() if judge.voided],
        "withdrawn": [entry.name for entry in now.entries.values() if entry.withdrawn],
        "commands": export.commands(event),
    }
    frozen = {
        "settings": settings,
        "inputs": {name: csv_text(frame) for name, frame in frames.items()},
        "boards": [board for board in boards if board["rows"]],
    }
    writer = Event.objects.get(pk=event.pk)  # locking rereads its event, and the cached one must stay as it was
    with locked(writer):
        snapshot, is_new = writer.snapshots.get_or_create(version=event.version, defaults=frozen)
        if is_new:
            log.remark(writer, f"Published {named(snapshot)}")
    return snapshot


def named(snapshot: Snapshot) -> str:
    return f"the results of {snapshot.at:%Y-%m-%d %H:%M:%S} UTC"


def archive(snapshot: Snapshot) -> bytes:
    rows = [{"track": board["track"]} | row for board in snapshot.boards for row in board["rows"]]
    first = ["track", "rank", "item", "table", "rating"]
    ranking = pl.DataFrame(rows, infer_schema_length=None).select(*first, pl.exclude(*first, "entry"))
    notes = {
        board["track"] or "Overall": [*filter(None, [board["unscored"]]), *board["notes"]] for board in snapshot.boards
    }
    settings = (
        {"log_lines": snapshot.version} | snapshot.settings | {"published": snapshot.at.isoformat(), "notes": notes}
    )
    made = {"ranking.csv": csv_text(ranking), "settings.json": json.dumps(settings, indent=2)}
    return export.zipped(made | snapshot.inputs)
