"""Changes to an event's entries, judges and conflicts. Each is logged, and each can be undone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import polars as pl
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet

from reva.core.errors import RevaError
from reva.core.names import name_keys, tidy
from reva.core.wording import counted, listed
from reva.reading.layouts.score_rows import TOTAL_LABEL
from reva.web.access import keys
from reva.web.access.models import Key
from reva.web.events import fits, log, queries
from reva.web.events.models import Conflict, Entry, Event, Judge, Line, Task
from reva.web.events.transactions import locked

Member = TypeVar("Member", Entry, Judge)
MOST = {Entry: 10_000, Judge: 2_000}


def folded(names: Sequence[str]) -> list[str]:
    return name_keys(pl.Series(names, dtype=pl.String)).to_list()


def add(event: Event, model: type[Member], rows: Sequence[Mapping[str, Any]]) -> str:
    """Add entries or judges, and update those whose name is known: all rows or none. Returns what was done."""
    nouns = ("entry", "entries") if model is Entry else ("judge", "judges")
    with locked(event):
        known = {member.folded: member for member in model.objects.filter(event=event)}
        spellings = _Spellings(event)
        new, changed = [], []
        for key, row in zip(folded([row["name"] for row in rows]), rows, strict=True):
            fields = spellings.unify(row)
            if (member := known.get(key)) is None:
                new.append(known.setdefault(key, _checked(model(event=event, folded=key, **fields))))
            elif any(getattr(member, field) != value for field, value in fields.items() if field != "name"):
                member.__dict__.update(fields, name=member.name)
                changed.append(_checked(member))
        if len(known) > MOST[model]:
            raise RevaError(f"An event takes at most {counted(MOST[model], *nouns)}.")
        model.objects.bulk_create(new)
        for member in changed:
            member.save()
        done = f"Added {counted(len(new), *nouns)}" + f", updated {len(changed):,}" * bool(changed)
        if new or changed:
            log.change(event, f"{done}: {listed(new + changed)}")
        if model is Entry:
            fits.forget(event)
    unchanged = len(rows) - len(new) - len(changed)
    return done + f"; {unchanged:,} already listed" * bool(unchanged) + "."


def add_one(event: Event, model: type[Member], fields: dict[str, Any]) -> str:
    with locked(event):
        if model.objects.filter(event=event, folded=folded([fields["name"]])[0]).exists():
            raise RevaError(f"{fields['name']!r} is already listed.")
        return add(event, model, [fields])


def edit(member: Member, fields: dict[str, Any]) -> None:
    event = member.event
    with locked(event):
        member.refresh_from_db()
        fields = _Spellings(event).unify(fields)
        changes = [f"{k} from {getattr(member, k)!r} to {v!r}" for k, v in fields.items() if getattr(member, k) != v]
        member.__dict__.update(fields, folded=folded([fields["name"]])[0])
        if type(member).objects.filter(event=event, folded=member.folded).exclude(pk=member.pk).exists():
            raise RevaError(f"The name {member.name!r} is taken.")
        _checked(member).save()
        if changes:
            subject: dict[str, Judge | Entry] = {type(member).__name__.lower(): member}
            log.change(event, f"Changed {', '.join(changes)}", **subject)
            fits.forget(event)


def join(event: Event, name: str, stamp: str) -> tuple[Judge, str]:
    """Add a judge who came by the join code, and give them a cookie.

    The cookie follows from the form's secret `stamp` and the name. So a resend finds the same judge, and the next
    person to fill in that form on a shared phone does not.
    """
    (known_as,) = folded([name])
    cookie, named = keys.digest(f"{event.pk}:{stamp}:{known_as}"), event.judges.filter(folded=known_as)
    with locked(event):
        if (key := keys.find(Key.Kind.COOKIE, cookie)) and key.judge:
            return key.judge, cookie
        if named.exists():
            raise RevaError("That name is taken. Add an initial, or if it is you, ask the organiser for your link.")
        add(event, Judge, [{"name": name}])
        judge = named.get()
        return judge, keys.issue(Key.Kind.COOKIE, cookie, judge=judge)


def set_withdrawn(entry: Entry, withdrawn: bool) -> None:
    with locked(entry.event):
        if Entry.objects.filter(pk=entry.pk, withdrawn=not withdrawn).update(withdrawn=withdrawn):
            log.change(entry.event, "Withdrawn" if withdrawn else "Reinstated", entry=entry)
            release(entry.tasks.all())
            fits.forget(entry.event)


def set_present(entry: Entry) -> None:
    with locked(entry.event):
        log.mark_present(entry)
        log.change(entry.event, "Marked as present", entry=entry)


def set_voided(judge: Judge, voided: bool) -> None:
    with locked(judge.event):
        if Judge.objects.filter(pk=judge.pk, voided=not voided).update(voided=voided):
            log.change(judge.event, "Voided" if voided else "Restored", judge=judge)
            release(judge.tasks.all())
            queries.recount(judge.event)
            fits.forget(judge.event)


def revoke(judge: Judge) -> None:
    """Sign the judge out everywhere and deal them nothing more. Their scores stand."""
    with locked(judge.event):
        judge.keys.all().delete()
        Judge.objects.filter(pk=judge.pk).update(revoked=True)
        release(judge.tasks.all())
        log.change(judge.event, "Access revoked", judge=judge)


def reissue(judge: Judge) -> str:
    """A link that replaces all of the judge's links and sign-ins."""
    with locked(judge.event):
        judge.keys.all().delete()
        Judge.objects.filter(pk=judge.pk).update(revoked=False)
        log.change(judge.event, "Link reissued", judge=judge)
        return keys.issue(Key.Kind.LINK, judge=judge)


def further_links(event: Event) -> list[tuple[Judge, str]]:
    """One more link for each judge. Earlier ones go on working, so printing twice spoils no card."""
    with locked(event):
        return [(judge, keys.issue(Key.Kind.LINK, judge=judge)) for judge in event.judges.filter(revoked=False)]


def add_conflicts(event: Event, pairs: Iterable[tuple[int, int]], by_organiser: bool = True) -> int:
    """Bar (judge id, entry id) pairs; a score already given stops counting. Returns how many were new."""
    with locked(event):
        known = Conflict.objects.filter(judge__event=event).values_list("judge", "entry")
        new = [{"judge_id": judge, "entry_id": entry} for judge, entry in sorted(set(pairs) - set(known))]
        Conflict.objects.bulk_create([Conflict(**pair) for pair in new])
        lines = [Line(event=event, kind=Line.Kind.CONFLICT, by_organiser=by_organiser, **pair) for pair in new]
        log.advance(event, len(Line.objects.bulk_create(lines)))
        barred = event.tasks.filter(Exists(Conflict.objects.filter(judge=OuterRef("judge"), entry=OuterRef("entry"))))
        barred.exclude(state=Task.State.DONE).update(state=Task.State.RELEASED)
        queries.recount(event)
    return len(new)


def remove_conflict(conflict: Conflict) -> None:
    event = conflict.judge.event
    with locked(event):
        conflict.delete()
        log.change(event, "Conflict removed", judge=conflict.judge, entry=conflict.entry)
        queries.recount(conflict.entry)


def tracks_of(members: QuerySet[Member]) -> list[str]:
    return sorted({track for tracks in members.values_list("tracks", flat=True) for track in tracks})


def release(tasks: QuerySet[Task]) -> int:
    return tasks.filter(state=Task.State.OPEN).update(state=Task.State.RELEASED)


class _Spellings:
    """Gives each track and table one spelling in an event, so that `a7` and `A7` are one table."""

    def __init__(self, event: Event) -> None:
        self.tables = {table.lower(): table for table in event.entries.values_list("table", flat=True)}
        self.tracks = {
            track.lower(): track for track in [*tracks_of(event.judges.all()), *tracks_of(event.entries.all())]
        }

    def unify(self, given: Mapping[str, Any]) -> dict[str, Any]:
        row = {**given, "name": tidy(pl.Series([given["name"]]))[0]}
        if "table" in row:
            row["table"] = self._spelling(row["table"], self.tables)
        if "tracks" in row:
            row["tracks"] = sorted({self._spelling(track, self.tracks) for track in row["tracks"]})
        return row

    @staticmethod
    def _spelling(text: str, known: dict[str, str]) -> str:
        text = " ".join(text.split())
        return known.setdefault(text.lower(), text)


def _checked(member: Member) -> Member:
    if re.search(TOTAL_LABEL, member.name):
        other = f"{member.name} ({type(member).__name__.lower()})"
        raise RevaError(f"Scores under the name {member.name!r} could be read as a row of totals. Write {other!r}.")
    try:
        member.clean_fields(exclude=["event", "absent_at", "folded"])
    except ValidationError as error:
        field, (message, *_) = next(iter(error.message_dict.items()))
        raise RevaError(f"The {field} of {member.name[:60]!r} is not usable. {message}") from None
    return member
