"""Test forecasts on the past: each day's games are foreseen from the days before."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.calendar import as_dates, playing_days, spelled
from reva.core.convert import Data
from reva.core.errors import RevaError, whole_number
from reva.core.games import Day, Games
from reva.core.lists import Lists
from reva.core.notes import Note, Setting
from reva.core.races import races_as_games
from reva.core.result import Result
from reva.core.sides import JOINER
from reva.core.wording import counted
from reva.ranking.forecasts import Forecast
from reva.ranking.registry import find_method
from reva.studies.contenders import contenders
from reva.studies.picks import Picks, calibration, scored
from reva.studies.walking import outside_forecast, walked

_REFITTED_GAMES, _FEWEST_REFITS = 3_000_000, 20  # The work allowed to one method, by default.


@dataclass(frozen=True, eq=False, repr=False)
class Backtest(Result):
    """`table` has a row a method, the best first. `forecasts` has a row for each method and game.

    `calibration` sets each method's chances for its favourites against how often they won.
    """

    table: pl.DataFrame
    forecasts: pl.DataFrame
    calibration: pl.DataFrame
    notes: tuple[Note, ...]
    info: Mapping[str, Any]

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table by name, the main one first."""
        return {"table": self.table, "calibration": self.calibration}


def backtest(
    data: Data,
    methods: Iterable[Any] | None = None,
    *,
    since: Day | None = None,
    against: str | Iterable[str] = (),
    refits: int | None = None,
    seed: int = 0,
    **options: Any,
) -> Backtest:
    """Score methods on the dated games from `since` on, by default the last third. Races are scored pair by pair.

    Methods and their options are given as to `compare`. `against` names columns of someone else's forecasts: the first
    side's chance, or as `WIN:DRAW:LOSS` three columns of chances or decimal odds. A method that cannot move from day
    to day is fitted afresh, at most `refits` times.
    """
    games, days, notes = _dated(data)
    start = _start(games, days, since)
    is_tested = days >= start
    refits = max(_REFITTED_GAMES // len(games), _FEWEST_REFITS) if refits is None else whole_number("refits", refits, 1)
    found: dict[str, Picks] = {}
    for columns in [against] if isinstance(against, str) else against:
        found[columns] = Picks.of(outside_forecast(games, columns, is_tested))
    is_covered = np.ones(is_tested.sum(), dtype=bool)
    for label, picks in found.items():
        if (is_blank := np.isnan(picks.lean)).any():
            cause = f"{label!r} is blank for {counted(int(is_blank.sum()), 'game')}, so no method is scored on those."
            notes.append(Note("blank-forecast", cause, rows=games.rows(np.flatnonzero(is_tested)[is_blank])))
            is_covered &= ~is_blank
    tested = np.flatnonzero(is_tested)[is_covered]
    if (games.result[tested] == 0.5).all():
        raise RevaError(f"No game from {spelled(start)} on has both a winner and a forecast. Choose another date.")

    chosen = contenders(_usual(games) if methods is None else methods, options)
    for one in chosen:
        try:
            found[one.label], own = walked(one, games, days, start, refits, seed)
        except RevaError as error:
            raise RevaError(f"{one.label}: ", error.note) from None
        notes += own
    if not found:
        raise RevaError("Name a method to test, or a column of forecasts with ", Setting("against"), ".")
    found = {label: picks.take(is_covered) for label, picks in found.items()}
    table, findings = scored(found, games, tested)
    info = {
        "input": data.summary,
        "since": spelled(start),
        "until": spelled(days.max()),
        "methods": {
            one.label: {"method": one.method, "options": find_method(one.method).settings(one.options)}
            for one in chosen
        },
    }
    notes = [*findings, *dict.fromkeys(notes), *data.notes]
    return Backtest(
        table, _forecasts(found, games, days, tested), calibration(found, games, tested), tuple(notes), info
    )


def _dated(data: object) -> tuple[Games, Floats, list[Note]]:
    """The games that count, and their days."""
    if not isinstance(data, Games | Lists):
        raise RevaError(f"A backtest needs dated games or races, not {type(data).__name__}.", kind="no-games")
    games = data if isinstance(data, Games) else races_as_games(data)
    days, notes = playing_days(games)
    if days is None:
        cause = "a backtest needs each game's date, and there is no date column. Give "
        raise games.provenance.error(None, cause, Setting("date"), ".")
    counts: Flags = (games.weight > 0) | games.is_faded
    return games if counts.all() else games.take(counts), days[counts], notes


def _start(games: Games, days: Floats, since: Day | None) -> float:
    first, last = float(days.min()), float(days.max())
    start = (
        max(float(np.quantile(days, 2 / 3, method="higher")), first + 1)
        if since is None
        else games.provenance.day(since)
    )
    if not first < start <= last:
        side = "before" if start <= first else "since"
        raise RevaError(
            f"A backtest needs games both before and since its start, and there are no games {side} {spelled(start)}: "
            f"they run from {spelled(first)} to {spelled(last)}.",
            kind="no-games",
        )
    return float(np.ceil(start))


def _usual(games: Games) -> list[str]:
    if games.players is not None:
        return ["dynamic"]
    static = "bradley-terry" if games.points_a is None else "spread"
    return ["dynamic", static, "elo"]


def _forecasts(found: Mapping[str, Picks], games: Games, days: Floats, tested: Ints) -> pl.DataFrame:
    names = games.items.extend_constant(None, 1)  # The last is for an empty place.
    a, b = (
        pl.concat_str([names.gather(place) for place in side], separator=JOINER, ignore_nulls=True)
        for side in games.sides[tested].transpose(1, 2, 0)
    )
    played = pl.select(date=as_dates(days[tested]), a=a, b=b, result=pl.Series(games.result[tested]))
    frames: list[pl.DataFrame] = []
    for label, picks in found.items():
        forecast = picks.forecast or Forecast(*np.full((2, len(tested)), np.nan))
        margin = np.full(len(tested), np.nan) if forecast.margin is None else forecast.margin
        chances = {"win": forecast.win, "draw": forecast.draw, "loss": forecast.loss, "chance": forecast.chance}
        frames.append(played.select(pl.lit(label).alias("method"), pl.all(), **chances, margin=margin).fill_nan(None))
    return pl.concat(frames)
