"""An event as tables, for the export."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from reva.web.events import log
from reva.web.events.models import MOST_ORDERED, Conflict, Entry, Event

# No criterion may take these names: the export uses them, or the library gives them a meaning.
RESERVED = frozenset(
    {"judge", "item", "entry", "table", "track", "note", "timestamp", "leftout", "kind", "by"}
    | {"weight", "weights", "title", "criterion", "criteria"}
)
PLACES = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"),
    *(f"place {number}" for number in range(9, MOST_ORDERED + 1)),
)


def main_name(event: Event) -> str:
    """What the table is called that the standings come from."""
    return f"{event.noun}s"


def ranked(event: Event, judgments: Sequence[log.Judgment]) -> dict[str, pl.DataFrame]:
    """The judgments that count, in the tables that the command ranks."""
    counting = [one for one in judgments if not one.left_out]
    if event.is_scored:
        rows = [(one.judge.name, one.entry.name, track, *one.marks) for one in counting for track in one.entry.tracks]
        by_track = _frame(rows, "judge", "item", "track", numbers=event.weights)
        return {"scores": scores(event, counting), "scores-by-track": by_track}
    if not event.is_ordered:
        return {"comparisons": _answers(event, counting)}
    places = [
        (f"{one.judge.name} #{number}", entry.name, place)
        for number, one in enumerate(log.latest_orders(counting), 1)
        for entry, place in zip(one.entries, one.marks, strict=True)
    ]
    return {"orders": _frame(places, "list", "item", numbers=["rank"]).cast({"rank": pl.Int64})}


def scores(event: Event, judgments: Sequence[log.Judgment]) -> pl.DataFrame:
    rows = [(one.judge.name, one.entry.name, *one.marks) for one in judgments]
    return _frame(rows, "judge", "item", numbers=event.weights)


def _answers(event: Event, judgments: Sequence[log.Judgment]) -> pl.DataFrame:
    """A row a judgment, as an import takes them."""
    if event.is_scored:
        return scores(event, judgments)
    rows: list[tuple[str | None, ...]] = []
    if not event.is_ordered:
        for one in judgments:
            a, b = (entry.name for entry in one.entries)
            rows.append((one.judge.name, a, b, {-1: a, 0: "tie", 1: b}[int(one.marks[0] - one.marks[1])]))
        return _frame(rows, "judge", "a", "b", "winner")
    width = max([event.order_size, *(len(one.entries) for one in judgments)])
    for one in judgments:
        names = {place: entry.name for entry, place in zip(one.entries, one.marks, strict=True)}
        rows.append((one.judge.name, *(names.get(place) for place in range(1, width + 1))))
    return _frame(rows, "judge", *PLACES[:width])


def attributes(entries: Sequence[Entry]) -> pl.DataFrame:
    """A row an entry: its table, tracks and page, and the other columns that it was imported with."""
    own = _frame(
        [(e.table or None, "; ".join(e.tracks) or None, e.url or None) for e in entries], "table", "tracks", "url"
    )
    names = sorted({name for entry in entries for name in entry.attributes} - {*own.columns, "item", "title"})
    return own.hstack([pl.Series(name, [e.attributes.get(name) for e in entries], pl.String) for name in names])


def everything(event: Event) -> dict[str, pl.DataFrame]:
    judgments, entries = log.judgments(event), list(event.entries.all())
    names = {entry.pk: entry.name for entry in entries}
    details = [(one.note, one.left_out, one.at.isoformat()) for one in judgments]
    listed = [(e.name, "withdrawn" if e.withdrawn else "", "; ".join(e.people), e.text) for e in entries]
    own, more = _frame(listed, "item", "status", "authors", "text"), attributes(entries)
    judges = [
        (j.name, "; ".join(j.tracks), j.email, "voided" if j.voided else "revoked" if j.revoked else "", j.load)
        for j in event.judges.all()
    ]
    conflicts = Conflict.objects.filter(judge__event=event).values_list("judge__name", "entry__name")
    dealt = event.tasks.order_by("judge", "id").values_list(
        "judge__name", "entry", "others", "entry__table", "state", "reason", "round__number"
    )
    assigned = [
        (judge, " · ".join(names[pk] for pk in (entry, *others)), *rest) for judge, entry, others, *rest in dealt
    ]
    return ranked(event, judgments) | {
        "judgments": _answers(event, judgments).hstack(_frame(details, "note", "left out", "timestamp")),
        "entries": pl.concat([own[:, :1], more.drop(own.columns, strict=False), own[:, 1:]], how="horizontal"),
        "judges": _frame(judges, "judge", "tracks", "email", "status", numbers=["load"]),
        "conflicts": _frame(conflicts, "judge", "item"),
        "assignments": _frame(assigned, "judge", "item", "table", "state", "reason", numbers=["round"]),
        "log": _log(event, names),
    }


def _log(event: Event, names: dict[int, str]) -> pl.DataFrame:
    rows, blank = [], [None] * len(event.criteria)
    for at, kind, judge, entry, others, note, by_organiser, marks in event.lines.values_list(
        "at", "kind", "judge__name", "entry", "others", "note", "by_organiser", "marks"
    ):
        shown = [names[pk] for pk in (entry, *others) if pk]
        answer = marks or blank if event.is_scored else [log.written(marks, shown) or None]
        by = "organiser" if by_organiser else "judge"
        rows.append((at.isoformat(), kind, judge, " · ".join(shown) or None, note, by, *answer))
    texts = ["timestamp", "kind", "judge", "item", "note", "by"]
    return _frame(rows, *texts, numbers=event.weights) if event.is_scored else _frame(rows, *texts, "answer")


def _frame(rows: Iterable[Sequence[Any]], *texts: str, numbers: Iterable[str] = ()) -> pl.DataFrame:
    schema = {**dict.fromkeys(texts, pl.String()), **dict.fromkeys(numbers, pl.Float64())}
    return pl.DataFrame(list(rows), schema, orient="row")
