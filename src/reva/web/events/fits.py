"""Deal from the last fit and the answers since. The fit is refreshed in the background, so no judge waits for one."""

from __future__ import annotations

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import connection

from reva.core.notes import in_words, worded_by
from reva.web.events import queries, standings
from reva.web.events.models import Event, Judge, Line, Question

MOST_BEHIND = 1000  # lines; with more, a new fit is quicker than catching up

_dealers: dict[int, Dealer] = {}
_fitting = threading.Lock()


class Dealer:
    """Keeps one fit's `Judging` in step with the database. It is used under its event's lock."""

    def __init__(self, fit: standings.Standings) -> None:
        self.fit, self._line, self._version = fit, fit.last_line, fit.event.version
        self._out: set[Question] = set()
        self._ids = {entry.name: entry.pk for entry in fit.entries.values()}
        self._competing = {entry.pk for entry in fit.competing}
        tables = defaultdict(list)
        for entry in fit.competing:
            if entry.table or fit.event.is_scored:  # A piece of work on a screen can be in many comparisons at once.
                tables[entry.table or entry.pk].append(entry.pk)
        self._sharing = {entry: together for together in tables.values() for entry in together}
        self._declared: defaultdict[int, set[int]] = defaultdict(set)  # each judge's conflicts since the fit

    def catch_up(self, event: Event) -> bool:
        """Take in what judges have done since. False if anything else has changed, which takes a new fit."""
        lines = queries.lines_after(event, self._line, MOST_BEHIND) if self._version != event.version else []
        if len(lines) == MOST_BEHIND or not all(map(self._take, lines)):
            return False
        self._version = event.version
        return True

    def _take(self, logged: queries.Logged) -> bool:
        fit = self.fit
        if logged.kind in Line.ANSWERS:
            competes = self._competing.issuperset(fit.event.judged(logged.shown))
            if fit.judging is None or fit.judges[logged.judge].voided or not competes:
                return False
            task = fit.task((logged.judge, *logged.shown))
            fit.judging.record(task, fit.answer(task, logged.marks))
        elif logged.kind == Line.Kind.CONFLICT and not logged.by_organiser and fit.judges[logged.judge].load is None:
            self._declared[logged.judge].update(logged.shown)  # With a load, the floor may have been counting on her.
        elif logged.kind not in (Line.Kind.BUSY, Line.Kind.ABSENT, Line.Kind.REMARK):
            return False
        self._line = logged.line
        return True

    def hold(self, out: set[Question]) -> None:
        """These tasks are open, and no others."""
        if (judging := self.fit.judging) is not None:
            for question in self._out - out:
                judging.cancel(self.fit.task(question))
            for question in out - self._out:
                judging.hold(self.fit.task(question))
            self._out = out

    def next(self, judge: Judge, barred: Collection[int] = ()) -> tuple[Question, str] | None:
        """Her next question and the reason for it. It counts as out until a `hold` leaves it out."""
        entries, judging = self.fit.entries, self.fit.judging
        names = [entries[entry].name for entry in self._competing & {*barred, *self._declared[judge.pk]}]
        if judging is None or (task := judging.next(self.fit.judges[judge.pk].name, barred=names)) is None:
            return None
        question = (judge.pk, *(self._ids[name] for name in task.items))
        self._out = self._out | {question}
        return question, task.reason

    def neighbours(self, entries: Iterable[int]) -> set[int]:
        """These entries, and those that share a table with one."""
        return set().union(*(self._sharing.get(entry, ()) for entry in entries))


def dealer(event: Event) -> Dealer:
    """The caller holds `locked(event)`."""
    fit = standings.latest(event) or standings.of(event)
    if not _dealer_of(fit).catch_up(event):
        fit = standings.of(event)
    is_due = fit.event.version != event.version and time.monotonic() > fit.finished + fit.rest
    if is_due and _fitting.acquire(blocking=False):
        threading.Thread(target=_refit_in_background, args=[event.pk], daemon=True).start()
    return _dealer_of(fit)


def _dealer_of(fit: standings.Standings) -> Dealer:
    found = _dealers.get(fit.event.pk)
    if found is None or found.fit is not fit:
        found = _dealers[fit.event.pk] = Dealer(fit)
        for pk, other in _dealers.copy().items():
            if standings.latest(other.fit.event) is None:
                _dealers.pop(pk, None)
    return found


def _refit_in_background(event_id: int) -> None:
    try:
        with worded_by(in_words):
            for event in Event.objects.filter(pk=event_id):
                standings.of(event)
    except Exception:
        logging.getLogger(__name__).exception("The fit could not be refreshed. Dealing goes on with the last one.")
    finally:
        connection.close()
        _fitting.release()
