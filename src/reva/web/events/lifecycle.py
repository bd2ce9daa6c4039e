"""Change an event as a whole."""

from __future__ import annotations

from typing import Any

from reva.core.errors import RevaError
from reva.web.events import fits, log, roster
from reva.web.events.models import Event, Line, Round
from reva.web.events.transactions import locked


def has_scores(event: Event) -> bool:
    return event.lines.filter(kind=Line.Kind.SCORE).exists()


def configure(event: Event, fields: dict[str, Any]) -> None:
    """Change settings. What a mark means is fixed by the first score; weights can change at any time."""
    with locked(event):
        changed = {name: value for name, value in fields.items() if getattr(event, name) != value}
        renamed = list(dict(fields["criteria"])) != list(event.weights)
        if (renamed or changed.keys() & {"low", "high"}) and has_scores(event):
            raise RevaError("Scores are in, so the scale and the criteria are fixed. Their weights can still change.")
        if "mode" in changed:
            roster.release(event.tasks.all())
            event.rounds.filter(state=Round.State.PREVIEW).delete()
            event.rounds.update(state=Round.State.CLOSED)
        if changed:
            log.change(
                event, "Changed " + ", ".join(f"{k} from {getattr(event, k)} to {v}" for k, v in changed.items())
            )
            Event.objects.filter(pk=event.pk).update(**changed)
            event.refresh_from_db()
            fits.forget(event)


def set_open(event: Event, is_open: bool) -> None:
    with locked(event):
        if Event.objects.filter(pk=event.pk, is_open=not is_open).update(is_open=is_open):
            event.is_open = is_open
            log.change(event, "Judging opened" if is_open else "Judging closed")


def delete(event: Event) -> None:
    with locked(event):
        fits.forget(event)
        event.delete()
