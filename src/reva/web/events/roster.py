"""Changes to an event's entries, judges and conflicts. Each is logged."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import polars as pl
from django.core.exceptions import ValidationError

from reva.core.errors import RevaError
from reva.core.names import name_keys, tidy
from reva.core.wording import counted, listed
from reva.reading.rosters.own_work import own_work
from reva.web.events import edits, log, tasks
from reva.web.events.models import MOST_TEXT, Conflict, Entry, Event, Judge, Line, Task
from reva.web.events.transactions import locked

Member = TypeVar("Member", Entry, Judge)
MOST = {Entry: 10_000, Judge: 2_000}
NOUNS = {Entry: ("entry", "entries"), Judge: ("judge", "judges")}
IDENTIFYING = {"name", "people", "email"}


def folded(names: Sequence[str]) -> list[str]:
    return name_keys(pl.Series(names, dtype=pl.String)).to_list()


def add(event: Event, model: type[Member], rows: Sequence[Mapping[str, Any]]) -> list[Member]:
    """Add entries or judges with new names: all or none."""
    with locked(event):
        known, spellings = set(model.objects.filter(event=event).values_list("folded", flat=True)), Spellings(event)
        new = []
        for key, row in zip(folded([row["name"] for row in rows]), rows, strict=True):
            if key in known:
                raise RevaError(f"{row['name'].strip()!r} is already listed.")
            known.add(key)
            new.append(model(event=event, folded=key, **spellings.unify(row)))
            check(new[-1])
        if len(known) > MOST[model]:
            raise RevaError(f"An event takes at most {counted(MOST[model], *NOUNS[model])}.")
        if new:
            model.objects.bulk_create(new)
            log.change(event, f"Added {counted(len(new), *NOUNS[model])}: {listed(new)}")
            _bar_own_work(event, new)
    return new


def edit(member: Member, fields: Mapping[str, Any], shown: Mapping[str, Any] | None = None) -> None:
    """`shown` is what the form held when it was opened."""
    with locked(member.event):
        member.refresh_from_db(fields=list(fields))
        update(member.event, {member: edits.changed(member, Spellings(member.event).unify(fields), shown)})


def update(event: Event, changes: Mapping[Member, Mapping[str, Any]]) -> None:
    """Set fields of entries, or of judges, and take back what may no longer be dealt. The caller holds the lock."""
    changes = {member: changes[member] for member in changes if changes[member]}
    if not changes:
        return
    model = type(next(iter(changes)))
    rows, lines = model.objects.filter(event=event), []
    renamed = [member for member in changes if "name" in changes[member]]
    for member in renamed:  # No name folds to upper case, so two may swap theirs.
        rows.filter(pk=member.pk).update(folded=f"RENAMED {member.pk}")
    for member in changes:
        fields: Mapping[str, Any] = changes[member]
        said = edits.described(edits.values(member, fields), fields)
        member.__dict__.update(fields)
        if "name" in fields:
            (member.folded,) = folded([member.name])
            if rows.filter(folded=member.folded).exists():
                raise RevaError(f"The name {member.name!r} is taken.")
        check(member)
        member.save(update_fields=[*fields, "folded"])
        lines.append(Line(event=event, kind=Line.Kind.CHANGE, note=f"Changed {said}", **{NOUNS[model][0]: member}))
    log.advance(event, len(Line.objects.bulk_create(lines)))
    _bar_own_work(event, [member for member in changes if changes[member].keys() & IDENTIFYING])
    tasks.enforce(event)


def judged(event: Event) -> tuple[set[int], set[int]]:
    """The judges and the entries that have a judgment, whether it counts or not."""
    done = tasks.questions(event.tasks.filter(state=Task.State.DONE)).values()
    return {question[0] for question in done}, {entry for question in done for entry in question[1:]}


def delete(event: Event, members: Sequence[Member]) -> None:
    """Delete entries, or judges, that have no judgment. What the log says of them is kept in words."""
    with locked(event):
        model, gone = type(members[0]), {member.pk for member in members}
        judges, entries = (gone, set()) if model is Judge else (set(), gone)
        judges_with_judgments, entries_with_judgments = judged(event)
        if judges & judges_with_judgments:
            raise RevaError("Only a judge with no judgment can be deleted. Void the judgments instead.")
        if entries & entries_with_judgments:
            raise RevaError("Only an entry with no judgment can be deleted. Withdraw it instead.")
        asked = tasks.questions(event.tasks.all())
        theirs = Task.objects.filter(
            pk__in=[pk for pk, (j, *shown) in asked.items() if j in judges or entries & {*shown}]
        )
        tasks.release(theirs, tasks.RULED_OUT)
        theirs.delete()
        _put_in_words(event, judges, entries)
        model.objects.filter(pk__in=gone).delete()
        log.change(event, f"Deleted {counted(len(gone), *NOUNS[model])}: {listed(members)}")
        drop_unused_files(event)


def _put_in_words(event: Event, judges: Collection[int], entries: set[int]) -> None:
    names = dict(event.entries.values_list("pk", "name"))
    for line in event.lines.select_related("judge"):
        if line.judge_id in judges or entries.intersection(line.shown):
            shown = [names[entry] for entry in line.shown]
            what = "" if line.kind in (Line.Kind.CHANGE, Line.Kind.REMARK) else line.kind.capitalize()
            said = " ".join(filter(None, [what, log.written(line.marks, shown), line.note]))
            about = ", ".join([*([line.judge.name] if line.judge else []), *shown])
            wiped: dict[str, Any] = {"judge": None, "entry": None, "others": [], "marks": []}
            event.lines.filter(pk=line.pk).update(kind=Line.Kind.CHANGE, note=f"{said} ({about})", **wiped)


def drop_unused_files(event: Event) -> None:
    event.uploads.filter(entries=None, batch=None).only("pk").delete()


def set_withdrawn(entry: Entry, withdrawn: bool) -> None:
    with locked(entry.event):
        if Entry.objects.filter(pk=entry.pk, withdrawn=not withdrawn).update(withdrawn=withdrawn):
            log.change(entry.event, "Withdrawn" if withdrawn else "Reinstated", entry=entry)
            tasks.enforce(entry.event)


def set_present(entry: Entry) -> None:
    with locked(entry.event):
        tasks.mark_present(entry.event, entry.pk)
        log.remark(entry.event, "Marked as present", entry=entry)


def set_voided(judge: Judge, voided: bool) -> None:
    with locked(judge.event):
        if Judge.objects.filter(pk=judge.pk, voided=not voided).update(voided=voided):
            log.change(judge.event, "Voided" if voided else "Restored", judge=judge)
            tasks.enforce(judge.event, judge=judge)
            tasks.recount(judge.event)


def add_conflicts(event: Event, pairs: Iterable[tuple[int, int]], by_organiser: bool = True, note: str = "") -> None:
    """Bar (judge id, entry id) pairs. A judgment already given stops counting."""
    with locked(event):
        new = [{"judge_id": judge, "entry_id": entry} for judge, entry in sorted(set(pairs) - tasks.conflicts(event))]
        if new:
            Conflict.objects.bulk_create([Conflict(**pair) for pair in new])
            lines = [Line(event=event, kind=Line.Kind.CONFLICT, by_organiser=by_organiser, note=note, **p) for p in new]
            log.advance(event, len(Line.objects.bulk_create(lines)))
            tasks.enforce(event, tasks.RULED_OUT if by_organiser else "")
            tasks.recount(event)


def remove_conflicts(event: Event, pairs: Iterable[tuple[int, int]]) -> None:
    with locked(event):
        for judge, entry in sorted(set(pairs) & tasks.conflicts(event)):
            Conflict.objects.filter(judge=judge, entry=entry).delete()
            log.append(event, Line.Kind.CHANGE, note="Conflict removed", judge_id=judge, entry_id=entry)
        tasks.recount(event)


def own_work_of(event: Event, members: Sequence[Entry] | Sequence[Judge]) -> list[tuple[int, int]]:
    """The (judge id, entry id) pairs in which one of these entries, or judges, meets its own."""
    if not members:
        return []
    every_entry = event.entries.only("name", "people", "event")
    entries = [member for member in members if isinstance(member, Entry)] or every_entry
    judges = [member for member in members if isinstance(member, Judge)] or event.judges.all()
    entry_ids, judge_ids = {e.name: e.pk for e in entries}, {j.name: j.pk for j in judges}
    authors, emails = {e.name: e.people for e in entries}, {j.name: j.email or None for j in judges}
    pairs, _ = own_work(entry_ids, judge_ids, authors=authors, emails=emails)
    return [(judge_ids[judge], entry_ids[entry]) for judge, entry in pairs]


def _bar_own_work(event: Event, members: Sequence[Entry] | Sequence[Judge]) -> None:
    """Each match is a conflict like any other, so the organiser can see it, and remove that of a namesake."""
    if pairs := own_work_of(event, members):
        add_conflicts(event, pairs, note="Own work")


def all_tracks(event: Event) -> list[str]:
    lists = [*event.judges.values_list("tracks", flat=True), *event.entries.values_list("tracks", flat=True)]
    return sorted({track for tracks in lists for track in tracks})


class Spellings:
    """Gives each track and table one spelling in an event, so that `a7` and `A7` are one table."""

    def __init__(self, event: Event) -> None:
        self.tables = {table.lower(): table for table in event.entries.values_list("table", flat=True)}
        self.tracks = {track.lower(): track for track in all_tracks(event)}

    def unify(self, given: Mapping[str, Any]) -> dict[str, Any]:
        row = dict(given)
        if "name" in row:
            row["name"] = tidy(pl.Series([row["name"]]))[0]
        if "table" in row:
            row["table"] = self._spelling(row["table"], self.tables)
        if "tracks" in row:
            row["tracks"] = sorted({self._spelling(track, self.tracks) for track in row["tracks"]})
        return row

    @staticmethod
    def _spelling(text: str, known: dict[str, str]) -> str:
        text = " ".join(text.split())
        return known.setdefault(text.lower(), text)


def check(member: Entry | Judge) -> None:
    try:
        member.clean_fields(exclude=["event", "absent_at", "folded", "file"])
    except ValidationError as error:
        field, (message, *_) = next(iter(error.message_dict.items()))
        raise RevaError(f"The {edits.label(field)} of {member.name[:60]!r} is not usable. {message}") from None
    if len(getattr(member, "text", "")) > MOST_TEXT:
        raise RevaError(f"The text of {member.name[:60]!r} is over {MOST_TEXT:,} characters. Upload it as a PDF.")
