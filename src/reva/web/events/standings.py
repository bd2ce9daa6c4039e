"""Rank an event through the library, and keep the result until the log grows."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, TypedDict

import polars as pl

from reva.core.wording import counted, listed
from reva.ranking.rank import rank
from reva.ranking.result import Ranking
from reva.web.events import log, tables
from reva.web.events.models import Entry, Event, Judge
from reva.web.events.transactions import one_moment

_one_at_a_time = threading.Lock()  # several screens share a fit, and leave the other core to the judges


class Board(TypedDict):
    """Standings as plain values. `track` is empty for the overall ones."""

    track: str
    top: int
    rows: list[dict[str, Any]]
    notes: list[str]
    unscored: str


@dataclass
class Standings:
    """An event at one moment. Rankings are made when first asked for."""

    event: Event
    entries: list[Entry]
    judges: list[Judge]
    judgments: list[log.Judgment]
    _rankings: dict[str, Ranking | None] = field(default_factory=dict)

    @cached_property
    def scores(self) -> pl.DataFrame:
        return tables.scores(self.event, self.judgments)

    @cached_property
    def scores_by_track(self) -> pl.DataFrame:
        return tables.scores(self.event, self.judgments, by_track=True)

    def ranking(self, track: str = "") -> Ranking | None:
        """One track alone is what `within="track"` gives for it."""
        with _one_at_a_time:
            if track not in self._rankings:
                frame = self.scores_by_track.filter(pl.col("track") == track) if track else self.scores
                scores = tables.as_scores(self.event, frame)
                self._rankings[track] = None if scores is None else rank(scores, top=self._top(track))
            return self._rankings[track]

    def board(self, track: str = "") -> Board:
        ranking = self.ranking(track)
        entries = {e.name: e for e in self.entries if not e.withdrawn and (not track or track in e.tracks)}
        rows, notes = (ranking.table.fill_nan(None).to_dicts(), list(ranking.notes)) if ranking else ([], [])
        for row in rows:
            entry = entries.pop(row["item"])
            row |= {"entry": entry.pk, "table": entry.table}
        left = f"{counted(len(entries), 'entry has', 'entries have')} no score and no rank yet: {listed(entries, 3)}."
        return Board(track=track, top=self._top(track), rows=rows, notes=notes, unscored=left if entries else "")

    def _top(self, track: str) -> int:
        return self.event.track_top if track else self.event.top


def of(event: Event) -> Standings:
    with _one_at_a_time:
        return _read(event.pk, event.version)


def habits(judge: Judge) -> dict[str, Any] | None:
    """The judge's count, leniency and noise."""
    ranking = of(judge.event).ranking()
    return next(ranking.judges.filter(pl.col("judge") == judge.name).iter_rows(named=True), None) if ranking else None


@lru_cache(maxsize=3)
def _read(event_id: int, at_least_version: int) -> Standings:
    with one_moment():
        event = Event.objects.get(pk=event_id)
        return Standings(event, list(event.entries.all()), list(event.judges.all()), log.judgments(event))
