"""What several methods for games need from head-to-head totals."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats
from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.game_totals import GameTotals
from reva.core.games import Games
from reva.core.head_to_head import HeadToHead
from reva.core.notes import Note, Setting
from reva.numerics.graph import Graph

NO_POINTS = Note("no-points", "There are no points, so a win counts as 1-0 and a draw as half a point each.")
_LONG_SPAN = 2 * 365


def schedule(totals: HeadToHead) -> Graph:
    return Graph(totals.first, totals.second, totals.groups())


def net_results(totals: HeadToHead) -> Floats:
    """The first item's wins less its losses."""
    if isinstance(totals, GameTotals):
        return totals.net(2 * totals.origin.result - 1)
    return np.asarray(totals.wins[0] - totals.wins[1])


def net_margins(totals: HeadToHead) -> Floats:
    """The first item's points less its opponent's."""
    if isinstance(totals, GameTotals):
        return totals.net(totals.origin.margin)
    assert totals.margins is not None
    return np.asarray(totals.margins[0] - totals.margins[1])


def points_notes(totals: HeadToHead) -> list[Note]:
    return [NO_POINTS] if isinstance(totals.origin, Games) and totals.origin.points_a is None else []


def points_scored(totals: HeadToHead) -> Floats:
    """Each side's points, for a method that takes them as amounts. Without points, its wins."""
    games = totals.origin
    sides = (games.points_a, games.points_b) if isinstance(games, Games) else ()
    if any(points is not None and points.min() < 0 for points in sides):
        raise RevaError(
            "Some points are negative, and this method takes them as amounts. Use spread or massey.",
            kind="negative-points",
        )
    return totals.results if totals.points is None else totals.points


def span_notes(games: Data) -> list[Note]:
    if not isinstance(games, Games) or (days := games.even_span()) < _LONG_SPAN:
        return []
    cause = f"The games span {days / 365.25:.0f} years and all count equally. For present strength, give a start with "
    return [Note("long-span", cause, Setting("since"), ", or fade old games with ", Setting("half_life"), ".")]
