"""What an import would change in the event as it is now. Nothing is written here."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypedDict

from django.core.exceptions import ValidationError
from django.forms import URLField

from reva.core.errors import RevaError
from reva.web.events import edits, log, roster, tasks
from reva.web.events.imports import matching
from reva.web.events.imports.names import Names
from reva.web.events.models import Batch, Entry, Event, Judge, Question

_URL = URLField(max_length=500, assume_scheme="https")
_LISTED = ("table", "load", "tracks", "url", "email")


class Change(TypedDict):
    """One entry, judge, conflict or answer. `before` is None for a new one, and `after` is empty if it stays as it is.

    `key` is its id, its two ids or its question, where an id is negative for a row that this import has yet to add.
    """

    kind: str
    key: Any
    label: str
    detail: str
    before: dict[str, Any] | None
    after: dict[str, Any]


def of(batch: Batch) -> list[Change]:
    event, rows = batch.event, batch.rows
    if "tracks" in rows:
        return _track_renamed(event, *rows["tracks"])
    if "answers" in rows:
        return _answers(event, rows["answers"], batch.source)
    members = [*_members(event, Entry, rows.get("entries", [])), *_members(event, Judge, rows.get("judges", []))]
    try:
        return members + _conflicts(event, rows.get("conflicts", []), members)
    except RevaError as error:
        if not members:
            raise
        way_out = "Add that name first, or take the column out and give the conflicts on their own page."
        raise RevaError(f"The list has a column of conflicts. {error} {way_out}") from None


def _members(event: Event, model: type[roster.Member], rows: list[dict[str, Any]]) -> list[Change]:
    if not rows:
        return []
    known, spellings = {member.folded: member for member in model.objects.filter(event=event)}, roster.Spellings(event)
    matches = matching.matches(known, rows)
    staying = known.keys() - {member.folded for member, is_renamed in matches if member and is_renamed}
    changes, noun = [], roster.NOUNS[model][0]
    for position, (row, (member, is_renamed)) in enumerate(zip(rows, matches, strict=True), 1):
        fields = _with_usable_url(spellings.unify({field: value for field, value in row.items() if field != "title"}))
        if member and not is_renamed:
            del fields["name"]
        elif (page := matching.submission(row.get("url"))) and roster.folded([fields["name"]])[0] in staying:
            fields["name"] += f" ({page.number})"
        if member is None:
            roster.check(model(**fields))
            detail = "; ".join(
                f"{edits.label(name)} {edits.plainly(fields[name])}" for name in _LISTED if name in fields
            )
            changes.append(
                Change(kind=noun, key=-position, label=fields["name"], detail=detail, before=None, after=fields)
            )
            continue
        if isinstance(member, Entry) and "attributes" in fields:
            fields["attributes"] = member.attributes | fields["attributes"]
        changes.append(_update(member, fields))
        member.__dict__.update(fields)
        roster.check(member)
    return changes


def _with_usable_url(fields: dict[str, Any]) -> dict[str, Any]:
    """A cell such as `to follow` is no reason to refuse the list. It is kept with the other columns."""
    if url := fields.pop("url", None):
        try:
            fields["url"] = _URL.clean(url)
        except ValidationError:
            fields["attributes"] = fields.get("attributes", {}) | {"link": url}
    return fields


def _update(member: Entry | Judge, fields: dict[str, Any]) -> Change:
    after = edits.changed(member, fields)
    before, kind = edits.values(member, after), roster.NOUNS[type(member)][0]
    return Change(
        kind=kind, key=member.pk, label=member.name, detail=edits.described(before, after), before=before, after=after
    )


def _track_renamed(event: Event, old: str, new: str) -> list[Change]:
    """Under the name of another track, the two are merged."""
    new = next((track for track in roster.all_tracks(event) if track != old and track.lower() == new.lower()), new)
    members: list[Entry | Judge] = [*event.entries.all(), *event.judges.all()]
    return [_update(one, {"tracks": sorted({*one.tracks} - {old} | {new})}) for one in members if old in one.tracks]


def _conflicts(event: Event, pairs: Sequence[Sequence[str]], members: list[Change]) -> list[Change]:
    """Those that the list names, and those where a judge would meet her own work."""
    known: dict[str, dict[int, Any]] = {"judge": event.judges.in_bulk(), "entry": event.entries.defer("text").in_bulk()}
    identified = []
    for one in members:
        member = known[one["kind"]].setdefault(one["key"], (Entry if one["kind"] == "entry" else Judge)(pk=one["key"]))
        member.__dict__.update(one["after"])
        if one["after"].keys() & roster.IDENTIFYING:
            identified.append(member)
    sides = [
        Names(noun, ((pk, member.name) for pk, member in some.items())).find([pair[side] for pair in pairs])
        for side, (noun, some) in enumerate(known.items())
    ]
    why = dict.fromkeys(zip(*sides, strict=True), "") | dict.fromkeys(roster.own_work_of(event, identified), "own work")
    barred, changes = tasks.conflicts(event), []
    for (judge, entry), detail in why.items():
        label = f"{known['judge'][judge]} must not judge {known['entry'][entry]}"
        before: dict[str, Any] | None = {} if (judge, entry) in barred else None
        after = {"barred": True} if before is None else {}
        changes.append(
            Change(kind="conflict", key=[judge, entry], label=label, detail=detail, before=before, after=after)
        )
    return changes


def _answers(event: Event, rows: list[dict[str, Any]], source: str) -> list[Change]:
    judges, entries = event.judges.in_bulk(), event.entries.defer("text").in_bulk()
    column, field, noun = (
        ("tables", "table", "entry at table") if rows and "tables" in rows[0] else ("entries", "name", "entry")
    )
    places = [f"{source}, row {row['row']}: " for row in rows]
    who = Names("judge", ((pk, judge.name) for pk, judge in judges.items())).find(
        [row["judge"] for row in rows], places
    )
    what = iter(
        Names(noun, ((pk, getattr(entry, field)) for pk, entry in entries.items())).find(
            [name for row in rows for name in row[column]],
            [place for row, place in zip(rows, places, strict=True) for _ in row[column]],
        )
    )
    given: dict[Question, log.Answer] = {}
    seen = set()
    for row, judge, place in zip(rows, who, places, strict=True):
        question = (judge, *(next(what) for _ in row[column]))
        try:
            log.check(event, question[1:], row["marks"])
        except RevaError as error:
            raise RevaError(f"{place}{error}") from None
        if tasks.unordered(question) in seen:
            raise RevaError(f"{place}an earlier row has the same judge and entry. Keep one of them.")
        seen.add(tasks.unordered(question))
        given[question] = row["marks"], row["note"]

    recorded, barred, changes = log.by_question(event), tasks.conflicts(event), []
    for question, (marks, note) in log.as_dealt(event, given).items():
        judge_of, shown, old = judges[question[0]], [entries[pk].name for pk in question[1:]], recorded.get(question)
        before = old and {"marks": old.marks, "note": old.note}
        after = {"marks": marks, "note": note or (old.note if old else "")}  # a blank note erases none
        detail = log.written(marks, shown) + (f", in place of {old.verdict}" if old and old.marks != marks else "")
        if why := log.left_out(judge_of, question, barred):
            detail += f". Not counted: {why}"
        label = f"{judge_of} on {shown[0]}" if event.is_scored else judge_of.name
        news = {} if after == before else after
        changes.append(Change(kind="answer", key=list(question), label=label, detail=detail, before=before, after=news))
    return changes
