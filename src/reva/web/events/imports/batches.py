"""Preview an import, apply all of it or none, and undo it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from reva.core.errors import RevaError
from reva.core.wording import counted, listed
from reva.web import workers
from reva.web.events import log, roster, tables
from reva.web.events.imports import plans, reading, work
from reva.web.events.imports.names import Names
from reva.web.events.imports.plans import Change
from reva.web.events.models import Batch, Entry, Event, Judge, Upload
from reva.web.events.transactions import locked
from reva.web.events.wording import worded

_SETTLED = "That import was already applied, undone or discarded."


def of_list(event: Event, kind: str, text: str = "", file: UploadedFile | None = None) -> Batch:
    """`kind` is entries, judges, conflicts or answers."""
    name, content = (file.name or "The file", file.read()) if file else (reading.PASTED, text)
    readers: dict[str, tuple[Callable[..., reading.Read], list[Any]]] = {
        "entries": (reading.entries, []),
        "judges": (reading.judges, []),
        "conflicts": (reading.conflicts, []),
        "score": (reading.scores, [list(event.weights), event.low, event.high]),
        "pair": (reading.pairs, []),
        "walk": (reading.pairs, []),
        "order": (reading.orders, [tables.PLACES]),
        "place": (reading.orders, [tables.PLACES]),
    }
    read, arguments = readers[event.ask if kind == "answers" else kind]
    try:
        rows, notes = workers.call(read, reading.Given(name, content, settings.MAX_UPLOAD_BYTES), *arguments)
    except RevaError as error:
        if not error.note.settings:
            raise
        raise RevaError(
            *worded([error.note]), " Rename or remove columns, so that they are as described above."
        ) from None
    return _previewed(Batch(event=event, kind=kind, source=name, rows=rows, notes=worded(notes)))


def of_work(event: Event, files: Sequence[UploadedFile]) -> Batch:
    """Each file is the work of the entry that has its name, which is added if there is none."""
    listed_as = dict(event.entries.values_list("pk", "name"))
    names = Names("entry", listed_as.items()).completed([PurePath(file.name or "").stem for file in files])
    if twice := [name for name, times in Counter(roster.folded(names)).items() if times > 1]:
        raise RevaError(f"An entry takes one file, and there are several called {listed(twice)}. Join them in a PDF.")
    works = prepared(files)
    with locked(event):
        rows = [{"name": name} | stored(event, one) for name, one in zip(names, works, strict=True)]
        batch = _previewed(
            Batch(event=event, kind="entries", source=counted(len(files), "file"), rows={"entries": rows})
        )
        Upload.objects.filter(pk__in=[row["file_id"] for row in rows if "file_id" in row]).update(batch=batch)
    return batch


def of_track(event: Event, old: str, new: str) -> Batch:
    return _previewed(Batch(event=event, kind="tracks", source=f"Rename {old} to {new}", rows={"tracks": [old, new]}))


def prepared(files: Sequence[UploadedFile]) -> list[work.Work]:
    return workers.call(work.prepared, [(file.name or "", file.read()) for file in files])


def stored(event: Event, one: work.Work) -> dict[str, Any]:
    """The fields that give an entry this work."""
    if not one.content:
        return {"text": one.text}
    return {"file_id": event.uploads.create(name=one.name, media_type=one.media_type, content=one.content).pk}


def _previewed(batch: Batch) -> Batch:
    plans.of(batch)  # a list that cannot be taken is refused on its form, which keeps what was typed
    batch.save()
    return batch


def summary(event: Event, changes: Sequence[Change]) -> str:
    """`3 entries added, 1 entry changed, 2 already there`."""
    nouns = {"entry": ("entry", "entries"), "answer": (event.noun, None)}
    counts = Counter((one["kind"], "added" if one["before"] is None else "changed") for one in changes if one["after"])
    parts = [f"{counted(n, *nouns.get(kind, (kind, None)))} {verb}" for (kind, verb), n in counts.items()]
    if same := len(changes) - counts.total():
        parts.append(f"{same:,} already there")
    return ", ".join(parts) or "nothing to change"


def apply(batch: Batch) -> str:
    event = batch.event
    with locked(event):
        if not _change_state(batch, Batch.State.PREVIEW, Batch.State.APPLIED):
            return _SETTLED
        planned = plans.of(batch)
        changes = [one for one in planned if one["after"]]
        log.change(event, f"Imported {batch.source}" if batch.kind != "tracks" else batch.source)
        judges, entries = _apply_members(event, Judge, changes), _apply_members(event, Entry, changes)
        for one in _of_kind("conflict", changes):
            one["key"] = [ids.get(pk, pk) for ids, pk in zip((judges, entries), one["key"], strict=True)]
        roster.add_conflicts(event, [tuple(one["key"]) for one in _of_kind("conflict", changes)])
        if answers := _of_kind("answer", changes):
            log.enter(event, {tuple(one["key"]): _answer(one["after"]) for one in answers})
        batch.uploads.update(batch=None)
        replaced = [one["before"].get("file_id") for one in changes if one["before"]]
        event.uploads.filter(pk__in=filter(None, replaced)).update(batch=batch)
        batch.changes, batch.rows, batch.summary = changes, {}, summary(event, planned)
        batch.save(update_fields=["changes", "rows", "summary"])
    return f"Done: {batch.summary}."


def _apply_members(event: Event, model: type[roster.Member], changes: list[Change]) -> dict[int, int]:
    """Returns the id that each new one got."""
    own, known = _of_kind(roster.NOUNS[model][0], changes), model.objects.filter(event=event).in_bulk()
    roster.update(event, {known[one["key"]]: one["after"] for one in own if one["before"] is not None})
    new, ids = [one for one in own if one["before"] is None], {}
    for one, member in zip(new, roster.add(event, model, [one["after"] for one in new]), strict=True):
        ids[one["key"]] = member.pk
        one["key"], one["after"] = member.pk, {"name": member.name}
    return ids


def undo(batch: Batch) -> str:
    """Put back what the import changed, but for what has been judged or changed again since."""
    event = batch.event
    with locked(event):
        if not _change_state(batch, Batch.State.APPLIED, Batch.State.UNDONE):
            return _SETTLED
        log.change(event, f"Undid: {batch.source}")
        now = {question: (one.marks, one.note) for question, one in log.by_question(event).items()}
        answers = _of_kind("answer", batch.changes)
        kept = [one["label"] for one in answers if now.get(tuple(one["key"])) != _answer(one["after"])]
        same = [one for one in answers if now.get(tuple(one["key"])) == _answer(one["after"])]
        log.enter(event, {tuple(one["key"]): _answer(one["before"]) if one["before"] else None for one in same})
        judges, entries = roster.judged(event)
        kept += _undo_members(event, Judge, batch.changes, judges) + _undo_members(event, Entry, batch.changes, entries)
        if barred := {tuple(one["key"]) for one in _of_kind("conflict", batch.changes)}:
            roster.remove_conflicts(event, barred - {*roster.own_work_of(event, list(event.judges.all()))})
        batch.uploads.update(batch=None)
        roster.drop_unused_files(event)
    return "Undone." + (f" Left as they are, since they were judged or changed later: {listed(kept)}." if kept else "")


def _undo_members(event: Event, model: type[roster.Member], changes: list[Change], judged: set[int]) -> list[str]:
    """Returns the names of those that could not be put back."""
    known, added, restored, kept = model.objects.filter(event=event).in_bulk(), [], {}, []
    files = {None, *event.uploads.values_list("pk", flat=True)}
    for one in _of_kind(roster.NOUNS[model][0], changes):
        if (member := known.get(one["key"])) is None:
            continue
        if one["before"] is None and member.pk not in judged:
            added.append(member)
            continue
        untouched = [field for field, value in one["after"].items() if getattr(member, field) == value]
        old = {field: one["before"][field] for field in untouched} if one["before"] else {}
        restored[member] = {field: value for field, value in old.items() if field != "file_id" or value in files}
        if len(restored[member]) < len(one["after"]):
            kept.append(member.name)
    if added:
        roster.delete(event, added)
    roster.update(event, restored)
    return kept


def discard(batch: Batch) -> str:
    with locked(batch.event):
        deleted, _ = Batch.objects.filter(pk=batch.pk, state=Batch.State.PREVIEW).delete()
        roster.drop_unused_files(batch.event)
    return "Discarded. Nothing was changed." if deleted else _SETTLED


def _change_state(batch: Batch, old: Batch.State, new: Batch.State) -> bool:
    return bool(Batch.objects.filter(pk=batch.pk, state=old).update(state=new))


def _of_kind(kind: str, changes: list[Change]) -> list[Change]:
    return [one for one in changes if one["kind"] == kind]


def _answer(fields: dict[str, Any]) -> log.Answer:
    return fields["marks"], fields["note"]
