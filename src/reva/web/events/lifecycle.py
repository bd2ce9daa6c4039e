"""Change an event as a whole."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from reva.core.errors import RevaError
from reva.web.events import edits, log, standings, tasks
from reva.web.events.models import Event, Line, Round
from reva.web.events.transactions import locked


def has_answers(event: Event) -> bool:
    return event.lines.filter(kind__in=Line.ANSWERS).exists()


def configure(event: Event, fields: Mapping[str, Any], shown: Mapping[str, Any] | None = None) -> None:
    """Change settings. What an answer means is fixed by the first one; weights can change at any time."""
    with locked(event):
        if not (changed := edits.changed(event, fields, shown)):
            return
        renamed = list(dict(changed.get("criteria", event.criteria))) != list(event.weights)
        rescaled = event.is_scored and (renamed or changed.keys() & {"low", "high"})
        if ("ask" in changed or rescaled) and has_answers(event):
            raise RevaError("Judging has begun, so its kind, scale and criteria are fixed. Weights can still change.")
        if changed.keys() & {"mode", "ask"}:
            tasks.release(event.tasks.all(), tasks.RULED_OUT)
            event.rounds.filter(state=Round.State.PREVIEW).delete()
            event.rounds.update(state=Round.State.CLOSED)
        if "ask" in changed:
            event.tasks.all().delete()
        log.change(event, f"Changed {edits.described(edits.values(event, changed), changed)}")
        Event.objects.filter(pk=event.pk).update(**changed)
        event.refresh_from_db()


def set_open(event: Event, is_open: bool) -> None:
    with locked(event):
        if Event.objects.filter(pk=event.pk, is_open=not is_open).update(is_open=is_open):
            event.is_open = is_open
            log.change(event, "Judging opened" if is_open else "Judging closed")


def delete(event: Event) -> None:
    with locked(event):
        standings.forget(event)
        event.uploads.only("pk").delete()  # without reading each file first
        event.delete()
