"""Get a forecast for every game from some day on, without sight of that game's day or any later."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.core.convert import convert
from reva.core.games import Games
from reva.core.names import MISSING
from reva.core.notes import Note, Setting
from reva.core.wording import counted
from reva.numerics.whole import levels
from reva.progress import task
from reva.ranking.forecasts import Fixtures, Forecast
from reva.ranking.ratings import Ratings
from reva.ranking.registry import find_method
from reva.studies.contenders import Contender
from reva.studies.picks import Picks

_LONG_ODDS = 10  # One column that is mostly above this holds percentages, and not decimal odds.


def walked(
    one: Contender, games: Games, days: Floats, start: float, refits: int, seed: int
) -> tuple[Picks, list[Note]]:
    """For the games from `start` on, in their own order."""
    method, weighted = find_method(one.method), one.weighted(games)
    assert isinstance(weighted, Games)
    method.check_sides(games)
    settings = method.settings(({"seed": seed} if "seed" in method.options else {}) | one.options)
    if method.walk is not None and not weighted.is_faded:  # Recency weights look back from the last game.
        return Picks.of(method.walk(games, days, start, **settings)), []

    tested = np.flatnonzero(days >= start)
    calendar = np.unique(days[tested])
    fitted_on = [period[0] for period in np.array_split(calendar, min(refits, len(calendar)))]
    lean, win, draw, margin = np.zeros((4, len(tested)))
    forecast, unknown = None, 0
    with task(f"Testing {one.label}", len(fitted_on)) as advance:
        for day, until in pairwise([*fitted_on, np.inf]):
            ratings = method.function(convert(weighted.take(days < day), method.takes)[0], **settings)
            due = np.flatnonzero((days[tested] >= day) & (days[tested] < until))
            fixtures, is_known = _fixtures(games, days, day, tested[due])
            drawn = np.mean(games.result[days < day] == 0.5)
            win[due], draw[due] = (1 - drawn) / 2, drawn
            due, unknown = due[is_known], unknown + int((~is_known).sum())
            if ratings.predictor is None:
                merit = _merit(ratings)
                lean[due] = merit[fixtures.a] - merit[fixtures.b]
            else:
                forecast = ratings.predictor(fixtures)
                win[due], draw[due] = forecast.win, forecast.draw
                margin[due] = 0 if forecast.margin is None else forecast.margin
            advance()

    notes: list[Note] = []
    if len(fitted_on) < len(calendar):
        cause = f"{one.label} was fitted afresh {counted(len(fitted_on), 'time')} in {len(calendar):,} days of play. "
        notes.append(Note("refits", cause, "Give ", Setting("refits", len(calendar)), " to fit it every day."))
    if unknown:
        cause = f"{one.label} had no rating yet for a side in {counted(unknown, 'game')}, and took those as even."
        notes.append(Note("unrated", cause))
    if forecast is None:
        return Picks(lean, None), notes
    return Picks.of(Forecast(win, draw, None if forecast.margin is None else margin)), notes


def _fixtures(games: Games, days: Floats, day: float, due: Ints) -> tuple[Fixtures, Flags]:
    """Those of the games `due` whose sides had played before `day`, numbered as among the games before it."""
    sides = games.sides
    has_played = np.bincount(sides[days < day].ravel() + 1, minlength=games.size + 1)[1:] > 0
    is_known = (has_played[sides[due]] | (sides[due] == MISSING)).all(axis=(1, 2))
    due = due[is_known]
    sides = np.append(np.cumsum(has_played) - 1, MISSING)[sides[due]]
    players = None if games.players is None else sides
    return Fixtures(sides[:, 0, 0], sides[:, 1, 0], games.home[due], days[due], players), is_known


def _merit(ratings: Ratings) -> Floats:
    if ratings.order is not None:
        return -np.argsort(ratings.order).astype(float)
    assert ratings.values is not None
    if np.isinf(ratings.values).any():
        return np.unique(ratings.values, return_inverse=True)[1].astype(float)
    return levels(ratings.values)


def outside_forecast(games: Games, columns: str, is_tested: Flags) -> Forecast:
    """One column of a's chances; or two or three, joined by colons, of chances, percentages or decimal odds."""
    rows = games.positions(np.flatnonzero(is_tested))
    given = np.array([games.provenance.numbers(column)[rows] for column in columns.split(":")])
    if len(given) == 1:
        whole = 100 if (given > _LONG_ODDS).mean() > 0.5 * np.isfinite(given).mean() else 1
        given = np.array([given[0], whole - given[0]])
    is_blank = np.isnan(given).any(axis=0)
    fits = np.zeros(len(rows), dtype=bool)
    with np.errstate(divide="ignore", invalid="ignore"):
        for chances in (given, given / 100, 1 / given) if len(given) <= 3 else ():
            total = chances.sum(axis=0)  # A bookmaker's add up to more than 1.
            is_sound = is_blank | ((chances >= 0).all(axis=0) & (total > 0.9) & (total < 1.3))
            if is_sound.all():
                return Forecast(chances[0] / total, (chances[1] if len(given) == 3 else 0) / total)
            fits = max(fits, is_sound, key=np.sum)
    cause = (
        f"{columns!r} is no forecast. Name one column with the first side's chance or percentage, or as WIN:DRAW:LOSS "
        "three columns of chances, percentages or decimal odds."
    )
    raise games.provenance.error(int(rows[fits.argmin()]), cause)
