"""An event as tables: what the library ranks, and what the export holds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from reva.reading.scores import Scores
from reva.web.events import log
from reva.web.events.models import Conflict, Event

# No criterion may take these names: the export uses them, or the library gives them a meaning.
RESERVED = frozenset(
    {"judge", "item", "entry", "table", "track", "note", "timestamp", "leftout", "kind", "by"}
    | {"weight", "weights", "title", "criterion", "criteria"}
)


def scores(event: Event, judgments: Sequence[log.Judgment] | None = None, by_track: bool = False) -> pl.DataFrame:
    """The scores that count. `by_track` gives a row for each of the entry's tracks."""
    counting = [one for one in (log.judgments(event) if judgments is None else judgments) if not one.left_out]
    if by_track:
        rows = [(one.judge.name, one.entry.name, track, *one.marks) for one in counting for track in one.entry.tracks]
        return _frame(rows, "judge", "item", "track", numbers=event.weights)
    rows = [(one.judge.name, one.entry.name, *one.marks) for one in counting]
    return _frame(rows, "judge", "item", numbers=event.weights)


def as_scores(event: Event, frame: pl.DataFrame) -> Scores | None:
    return Scores(frame, judge="judge", item="item", criteria=event.weights) if frame.height else None


def aim(event: Event) -> dict[str, Any]:
    """The keywords that tell `assign` and `Dealer` what the reviews are for."""
    tracks = dict(event.entries.filter(withdrawn=False).values_list("name", "tracks"))
    per_track = event.aim_at_tracks and any(tracks.values())
    top = event.track_top if per_track else event.top
    return {
        "items": list(tracks),
        "tracks": tracks,
        "per_track": per_track,
        "top": top,
        "min_reviews": event.min_reviews,
    }


def everything(event: Event) -> dict[str, pl.DataFrame]:
    judgments, blank = log.judgments(event), [None] * len(event.criteria)
    noted = [
        (one.judge.name, one.entry.name, one.note, one.left_out, one.at.isoformat(), *one.marks) for one in judgments
    ]
    entries = [(e.name, e.table, "; ".join(e.tracks), e.url, "withdrawn" * e.withdrawn) for e in event.entries.all()]
    judges = [
        (judge.name, "; ".join(judge.tracks), "voided" if judge.voided else "revoked" * judge.revoked, judge.load)
        for judge in event.judges.all()
    ]
    conflicts = Conflict.objects.filter(judge__event=event).values_list("judge__name", "entry__name")
    tasks = event.tasks.order_by("judge", "id").values_list(
        "judge__name", "entry__name", "entry__table", "state", "reason", "round__number"
    )
    lines = [
        (at.isoformat(), kind, judge, entry, note, "organiser" if by_organiser else "judge", *(marks or blank))
        for at, kind, judge, entry, note, by_organiser, marks in event.lines.values_list(
            "at", "kind", "judge__name", "entry__name", "note", "by_organiser", "marks"
        )
    ]
    return {
        "scores": scores(event, judgments),
        "scores-by-track": scores(event, judgments, by_track=True),
        "judgments": _frame(noted, "judge", "item", "note", "left out", "timestamp", numbers=event.weights),
        "entries": _frame(entries, "item", "table", "tracks", "url", "status"),
        "judges": _frame(judges, "judge", "tracks", "status", numbers=["load"]),
        "conflicts": _frame(conflicts, "judge", "item"),
        "assignments": _frame(tasks, "judge", "item", "table", "state", "reason", numbers=["round"]),
        "log": _frame(lines, "timestamp", "kind", "judge", "item", "note", "by", numbers=event.weights),
    }


def _frame(rows: Iterable[Sequence[Any]], *texts: str, numbers: Iterable[str] = ()) -> pl.DataFrame:
    schema = {**dict.fromkeys(texts, pl.String()), **dict.fromkeys(numbers, pl.Float64())}
    return pl.DataFrame(list(rows), schema, orient="row")
