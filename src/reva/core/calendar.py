"""The days on which games were played, proof against the slips that would mislead a model of time."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.lists import Lists
from reva.core.notes import Note

_SEASONS = 548  # Days: 18 months.
_STRAY_GAP, _MOST_STRAYS, _FEWEST_DAYS = 300, 2, 10


def as_dates(days: Floats) -> pl.Series:
    return pl.Series(days, nan_to_null=True).cast(pl.Int32).cast(pl.Date)


def spelled(day: float) -> str:
    return str(np.datetime64(int(np.floor(day)), "D"))


def spans_seasons(data: Games | Lists) -> bool:
    """Whether the dates are clear, and cover more than 18 months."""
    try:
        dates = data.date
    except RevaError:
        return False
    return dates is not None and not np.isnan(dates).all() and bool(np.ptp(dates[~_doubtful(dates)]) > _SEASONS)


def playing_days(games: Games) -> tuple[Floats | None, list[Note]]:
    """Each game's day, or None without dates. A blank or stray date gives way to that of the row above."""
    if games.date is None or np.isnan(games.date).all():
        return None, []
    is_doubtful, is_blank, notes = _doubtful(games.date), np.isnan(games.date), []
    for kind, is_so, cause in (
        ("blank-date", is_blank, "The date is blank"),
        ("stray-date", is_doubtful & ~is_blank, "The date is far from all the others, so it may be mistyped,"),
    ):
        if len(found := np.flatnonzero(is_so)):
            text = f"{cause} in {games.where(found)}. The nearest date above it, or else below, was used."
            notes.append(Note(kind, text, rows=np.unique(games.rows(found))))
    source = np.maximum.accumulate(np.where(is_doubtful, is_doubtful.argmin(), np.arange(len(games))))
    return np.floor(games.date[source]), list(notes)


def _doubtful(dates: Floats) -> Flags:
    """Blanks, and a row or two that lie beyond a break more than twice as long as any other."""
    days, rows = np.unique(np.floor(dates[~np.isnan(dates)]), return_counts=True)
    first, last, gaps, before = days[0], days[-1], np.diff(days), np.cumsum(rows)[:-1]
    is_early, is_late = before <= _MOST_STRAYS, rows.sum() - before <= _MOST_STRAYS
    if len(days) >= _FEWEST_DAYS:
        is_break = gaps > max(_STRAY_GAP, 2 * gaps[~is_early & ~is_late].max())
        first, last = days[1:][is_break & is_early].max(initial=first), days[:-1][is_break & is_late].min(initial=last)
    return np.asarray(~((dates >= first) & (dates < last + 1)))
