"""An event at one moment, and the one fit of it. The pages show that fit, and `fits` deals from it."""

from __future__ import annotations

import copy
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypedDict

import numpy as np
import polars as pl
from django.db.models import Max

from reva.assignment.judging import Judging
from reva.assignment.live.fitting import method_for
from reva.assignment.live.settling import is_settled
from reva.assignment.task import Task
from reva.core.convert import Data
from reva.core.scores import Scores
from reva.core.wording import counted, listed
from reva.ranking.rank import rank
from reva.ranking.result import Ranking
from reva.web.events import log, tables, tasks
from reva.web.events.models import MOST_ORDERED, Entry, Event, Judge, Question
from reva.web.events.transactions import one_moment
from reva.web.events.wording import worded

MOST_KEPT = 8  # events
LEAST_REST, MOST_REST = 1.0, 15.0  # seconds between fits
REST_PER_SECOND = 9  # of fitting, so that it takes a tenth of the time
MANY_JUDGMENTS = 300  # judgments; a fit of fewer is over before a judge could feel it

_latest: dict[int, Standings] = {}
_fitting: defaultdict[int, threading.RLock] = defaultdict(threading.RLock)  # several screens share one fit


class Board(TypedDict):
    """Standings as plain values. `track` is empty for the overall ones."""

    track: str
    top: int
    rows: list[dict[str, Any]]
    notes: list[str]
    unscored: str


@dataclass
class Standings:
    """What the log held up to `last_line`. Once `fit` has run, only dealing may touch `judging`."""

    event: Event
    entries: dict[int, Entry]
    judges: dict[int, Judge]
    conflicts: set[tuple[int, int]]
    judgments: list[log.Judgment]
    last_line: int
    judging: Judging | None = None
    data: Data | None = None
    warnings: list[str] = field(default_factory=list)
    finished: float = 0.0
    rest: float = 0.0  # seconds until another fit is due
    _settled: bool = False
    _rankings: dict[str, Ranking | None] = field(default_factory=dict)

    @classmethod
    def read(cls, event_id: int) -> Standings:
        with one_moment():
            event = Event.objects.get(pk=event_id)
            entries, judges = event.entries.defer("text").in_bulk(), event.judges.in_bulk()
            last_line = event.lines.aggregate(last=Max("id"))["last"] or 0
            return cls(event, entries, judges, tasks.conflicts(event), log.judgments(event), last_line)

    @cached_property
    def competing(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if not entry.withdrawn]

    @cached_property
    def counting(self) -> list[log.Judgment]:
        return [one for one in self.judgments if not one.left_out]

    @cached_property
    def tracks(self) -> list[str]:
        return sorted({track for entry in self.competing for track in entry.tracks})

    @property
    def per_track(self) -> bool:
        return self.event.aim_at_tracks and bool(self.tracks)

    def aim(self) -> dict[str, Any]:
        """The keywords that tell `Judging` and `assign` what the reviews are for, and what may not be dealt."""
        barred = [(self.judges[judge], self.entries[entry]) for judge, entry in sorted(self.conflicts)]
        return {
            "items": [entry.name for entry in self.competing],
            "top": self.event.track_top if self.per_track else self.event.top,
            "min_reviews": self.event.min_reviews,
            "tracks": {entry.name: entry.tracks for entry in self.competing},
            "per_track": self.per_track,
            "judge_tracks": {judge.name: judge.tracks for judge in self.judges.values() if self.load(judge) != 0},
            "conflicts": [(judge.name, entry.name) for judge, entry in barred if not entry.withdrawn],
        }

    def load(self, judge: Judge) -> int | None:
        if judge.voided or judge.revoked or not judge.covers(self.tracks):
            return 0
        if self.event.is_placing and len(self.entries) > MOST_ORDERED and judge.load != 0:
            return min(judge.load or MOST_ORDERED, MOST_ORDERED - 1)
        return judge.load

    def task(self, question: Question) -> Task:
        return Task(self.judges[question[0]].name, tuple(self.entries[entry].name for entry in question[1:]))

    def answer(self, task: Task, marks: list[float]) -> Any:
        """A line's marks, as `Judging.record` takes them."""
        if self.event.is_scored:
            weights = [weight for _, weight in self.event.criteria]
            return sum(mark * weight for mark, weight in zip(marks, weights, strict=True)) / sum(weights)
        order = [name for _, name in sorted(zip(marks, task.items, strict=True))]
        if self.event.is_ordered:
            return order
        return None if marks[0] == marks[1] else order[0]

    def new_judging(self, pending: Iterable[Question] = ()) -> Judging | None:
        """None where there is nothing to ask, or nobody."""
        event = self.event
        if not self.judges or len(self.competing) < (1 if event.is_scored else 2):
            return None
        asked = [(self.task(one.question), one.marks) for one in self.counting]
        return Judging(
            **self.aim(),
            judges={judge.name: self.load(judge) for judge in self.judges.values()},
            ask=Event.Ask.ORDER.value if event.is_placing else event.ask,
            place=event.is_placing,
            size=event.order_size if event.ask == Event.Ask.ORDER else None,
            answers=[(task.judge, task.items, self.answer(task, marks)) for task, marks in asked],
            pending=map(self.task, pending),
            refit=False,
            seed=event.version,
        )

    def fit(self) -> None:
        self.judging = judging = self.new_judging()
        if judging is None:
            return
        notes = [note for note in judging.notes if note.kind == "floor-unreachable"]
        self.warnings = worded(notes)
        if all(entry.withdrawn for one in self.counting for entry in one.entries):
            return
        self.data = judging.data
        try:
            ranking = judging.ranking()
            self._settled = judging.settled
        except Exception:
            logging.getLogger(__name__).exception("The model could not be fitted. Dealing goes on without it.")
        else:
            if not self.per_track:
                self.data, self._rankings[""] = ranking.data, ranking

    def ranking(self, track: str = "") -> Ranking | None:
        """A track's scores are ranked alone, as by `within`. Comparisons cross tracks, so there all of them count."""
        if track not in self._rankings:
            with _fitting[self.event.pk]:
                self._rankings[track] = self._rankings.get(track) or self._rank(track)
        return self._rankings[track]

    def _rank(self, track: str) -> Ranking | None:
        if (data := self.data) is None:
            return None
        members = [entry for entry in self.entries.values() if not track or track in entry.tracks]
        is_member = data.items.is_in([entry.name for entry in members])
        if not data.items.is_in([entry.name for entry in members if not entry.withdrawn]).any():
            return None
        if isinstance(data, Scores):
            return rank(data.only(np.flatnonzero(is_member)), top=self._top(track))
        return rank(data, method_for(data), top=self._top(track), exclude=data.items.filter(~is_member))

    @property
    def settled(self) -> bool:
        """Whether more judging is unlikely to change the winners that it is aimed at."""
        if not (self._settled and self.per_track):
            return self._settled
        posteriors = [ranking and ranking.posterior for ranking in map(self.ranking, self.tracks)]
        return all(posterior and is_settled(posterior, self.event.track_top) for posterior in posteriors)

    def board(self, track: str = "") -> Board:
        ranking = self.ranking(track)
        entries = {entry.name: entry for entry in self.competing if not track or track in entry.tracks}
        rows = ranking.table.fill_nan(None).to_dicts() if ranking else []
        for row in rows:
            entry = entries.pop(row["item"])
            row |= {"entry": entry.pk, "table": entry.table}
        said_here = ("unjudged", "excluded")
        notes = [note for note in ranking.notes if note.kind not in said_here] if ranking else []
        left = f"{counted(len(entries), 'entry has', 'entries have')} no review and no rank yet: {listed(entries, 3)}."
        top = self._top(track)
        return Board(track=track, top=top, rows=rows, notes=worded(notes), unscored=left if entries else "")

    def _top(self, track: str) -> int:
        return self.event.track_top if track else self.event.top


def of(event: Event) -> Standings:
    """The event as it is now, fitted again only if it has changed."""
    with _fitting[event.pk]:
        now = latest(event)
        if now is None or not Event.objects.filter(pk=event.pk, version=now.event.version).exists():
            started = time.monotonic()
            now = Standings.read(event.pk)
            now.fit()
            now.finished = time.monotonic()
            now.rest = min(max(REST_PER_SECOND * (now.finished - started), LEAST_REST), MOST_REST)
            _latest[event.pk] = now
            for stale in sorted(_latest.copy().values(), key=lambda kept: kept.finished)[:-MOST_KEPT]:
                forget(stale.event)
        return now


def recent(event: Event) -> Standings:
    """For pages that follow a large event: the fit that dealing keeps up, which may lack the last seconds' answers."""
    last = latest(event)
    if last is None or len(last.judgments) < MANY_JUDGMENTS or time.monotonic() > last.finished + 2 * last.rest:
        return of(event)
    return of(event) if event.lines.filter(pk__gt=last.last_line, by_organiser=True).exists() else last


def latest(event: Event) -> Standings | None:
    """The last fit, however far behind."""
    return _latest.get(event.pk)


def forget(event: Event) -> None:
    _latest.pop(event.pk, None)


def detailed_ranking(now: Standings, track: str = "") -> Ranking | None:
    """A ranking whose data hold the entries' `attributes`, and with scores the marks and `comments`."""
    if (found := now.ranking(track)) is None:
        return None
    data, entries = copy.copy(found.data), {entry.name: entry for entry in now.entries.values()}
    listed = [entries[name] for name in data.items]
    data.attributes = tables.attributes(listed)
    if any(entry.people and not entry.attributes for entry in listed):  # Typed in, where an import has its own columns.
        typed = pl.Series(["; ".join(entry.people) or None for entry in listed])
        data.attributes = data.attributes.with_columns(authors=typed)
    if isinstance(data, Scores):
        own = [one for one in now.counting if not track or track in one.entry.tracks]
        data.criteria = tables.scores(now.event, own)[:, 2:]
        data.comments = pl.DataFrame({"note": [one.note or None for one in own]}, {"note": pl.String})
    return replace(found, data=data)


def habits(judge: Judge) -> dict[str, Any] | None:
    """The judge's count, leniency and noise, where she gives scores."""
    found = of(judge.event).ranking() if judge.event.is_scored else None
    return next(found.judges.filter(pl.col("judge") == judge.name).iter_rows(named=True), None) if found else None
