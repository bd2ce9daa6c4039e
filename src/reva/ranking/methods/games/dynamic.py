from __future__ import annotations

import copy
import datetime
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.calendar import as_dates, playing_days, spelled
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.lists import Lists
from reva.core.notes import Note, Setting
from reva.core.races import races_as_games
from reva.core.wording import listed
from reva.models.posterior import Posterior
from reva.ranking.forecasts import Fixtures, Forecast
from reva.ranking.methods.games.as_votes import is_side_listed, one_side_always_won
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method

if TYPE_CHECKING:
    from reva.models.dynamic.fit import DynamicFit
    from reva.models.dynamic.snapshot import Snapshot

_AS_OF = Setting("as_of", of_method=True)


def _walk(games: Games, days: Floats, since: float, *, as_of: object) -> Forecast:
    from reva.models.dynamic.fit import walk
    from reva.models.dynamic.timeline import Timeline

    if as_of is not None:
        raise RevaError("A backtest moves through the dates itself, so leave out ", _AS_OF, ".", kind="bad-option")
    line = Timeline(games, days, games.weight)
    first = int(np.searchsorted(line.days, since))
    win, draw, margin = walk(line, first)[:, np.argsort(line.order[line.day_games[first] :])]
    return Forecast(win, draw, margin if line.has_points else None)


@method("dynamic", takes=(Games, Lists), rates_players=True, walk=_walk)
def dynamic(data: Games | Lists, *, as_of: datetime.date | None = None) -> Ratings:
    """Rate today's strength from dated games or races, and follow how it has changed.

    How fast strength drifts and returns to the average, the newcomers' level and the home advantage are all learned
    from how well each day's games could be foreseen. A rating is the margin expected against the average of those now
    active, or without points the log-odds of a win. Where a side has several players, their ratings add up. It gives
    intervals, a history and predictions. Without dates, strength is taken as constant.

    Options:
        as_of: Rate as of this date, from the games up to and including it. By default it is the last game's.
    """
    from reva.models.dynamic.fit import DynamicFit
    from reva.models.dynamic.snapshot import Snapshot
    from reva.models.dynamic.timeline import Timeline

    if isinstance(data, Lists) and data.lengths.max() < 2:
        return Ratings(np.zeros(data.size), posterior=Posterior.independent(np.zeros(data.size), np.ones(data.size)))
    games = data if isinstance(data, Games) else races_as_games(data)
    days, notes = playing_days(games)
    if days is None and as_of is not None:
        raise RevaError(
            _AS_OF, " needs dates, and there is no date column. Give ", Setting("date"), ".", kind="no-dates"
        )
    line = Timeline(_with_side(games), np.zeros(len(games)) if days is None else days, games.weight / games.weight_unit)
    day = line.days[-1] if as_of is None else games.provenance.day(as_of)
    if not (last := int(np.searchsorted(line.days, day, "right"))):
        raise RevaError(f"There are no games by {as_of}: the first is on {spelled(line.days[0])}.", kind="no-games")
    fit = DynamicFit(line, last)
    snapshot = Snapshot(fit, day)

    columns: dict[str, Any] = {}
    learned = {name: float(f"{value:.3g}") for name, value in fit.settings._asdict().items()}
    info: dict[str, Any] = {"home_advantage": fit.home_advantage, "learned": learned}
    if days is None:
        notes.append(Note("no-dates", "There are no dates, so strength was taken as constant."))
    else:
        columns["last_played"], info["as_of"] = as_dates(snapshot.last_played), spelled(day)
        how = (
            "Recent games count for more."
            if fit.settings.drift
            else "No sign of change was found, so all games count alike. The intervals allow for some all the same."
        )
        notes.append(Note("as-of", f"The ratings are for {spelled(day)}. {how}"))
        if snapshot.is_inactive.any():
            columns["status"] = np.where(snapshot.is_inactive, "inactive", "active")
        if last < len(line.days):
            columns["count"] = _counts_by(data, games, days, day)
    return Ratings(
        snapshot.posterior.mean,
        posterior=snapshot.posterior,
        shown=snapshot.shown,
        columns=columns,
        notes=notes + _findings(games, fit, snapshot),
        info=info,
        converged=fit.smoothed.converged,
        predictor=_Forecaster(fit, day),
        history=None if days is None else partial(snapshot.history, games.items),
        unrated=~snapshot.has_played if last < len(line.days) else None,
        inactive=snapshot.is_inactive,
    )


def _with_side(games: Games) -> Games:
    """Where the side listed first clearly wins more often or less, being first is taken as being at home."""
    wins, losses = (np.count_nonzero(games.result == result) for result in (1, 0))
    if not is_side_listed(games) or one_side_always_won(games) or abs(wins - losses) <= 3 * np.sqrt(wins + losses):
        return games
    sided = copy.copy(games)
    sided.home = np.ones(len(games), dtype=np.int8)
    return sided


def _counts_by(data: Games | Lists, games: Games, days: Floats, day: float) -> Ints:
    if isinstance(data, Lists) and data.date is not None:
        return np.bincount(data.item[~(data.date[data.judge] >= day + 1)], minlength=data.size)
    return np.bincount(games.sides[days <= day].ravel() + 1, minlength=data.size + 1)[1:]


def _findings(games: Games, fit: DynamicFit, snapshot: Snapshot) -> list[Note]:
    notes: list[Note] = []
    if fit.home_advantage:
        worth = f"{fit.home_advantage:.3g} {'points a game' if fit.line.has_points else 'in log-odds'}"
        if games.home.any():
            notes.append(
                Note("home-advantage", f"Playing at home is worth {worth}. The ratings are for neutral ground.")
            )
        else:
            notes.append(Note("position-bias", f"Being listed first is worth {worth}. The ratings allow for that."))
    if len(away := np.flatnonzero(snapshot.is_inactive)):
        names = games.items.gather(away[np.argsort(-snapshot.last_played[away], kind="stable")])
        cause = f"Long inactive, and so uncertain and placed after all the others whatever the rating: {listed(names)}."
        notes.append(Note("inactive", cause, names=names))
    if games.players is not None and not snapshot.is_joint:
        cause = "With so many players, intervals are worked out one by one, and are too narrow for regular teammates."
        notes.append(Note("narrow-intervals", cause))
    if len(wild := fit.outliers()):
        cause = (
            f"A margin far beyond anything expected counted for almost nothing. Check {games.where(wild)} for a slip."
        )
        notes.append(Note("outlier", cause, rows=games.rows(wild)))
    return notes


@dataclass(frozen=True)
class _Forecaster:
    fit: DynamicFit
    day: float

    def __call__(self, fixtures: Fixtures) -> Forecast:
        days = np.full(len(fixtures.a), self.day) if fixtures.day is None else np.fmax(np.floor(fixtures.day), self.day)
        sides = np.stack([fixtures.a, fixtures.b], axis=1)[:, :, None] if fixtures.players is None else fixtures.players
        gap, variance = self.fit.gaps(sides, fixtures.home, days)
        return Forecast(*self.fit.chances(gap, variance), gap if self.fit.line.has_points else None)
