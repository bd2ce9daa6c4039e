"""Which columns of a table say what about its games."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from reva.core.notes import Setting
from reva.core.wording import quoted
from reva.reading import columns
from reva.reading.layouts.twins import SIDES, WON_LOST, twins
from reva.reading.table import Table

_HOSTS, _GUESTS = ("home", "host", "heim", "mandante", "domicile"), ("away", "visit", "guest", "road", "gast")


@dataclass(frozen=True)
class GameColumns:
    """With `a_won`, the sides are a winner and a loser column. `host` is 1 if a is at home, -1 if b is, else 0."""

    a: str
    b: str
    a_won: bool
    swapped: bool  # The user's a is the file's second side.
    host: int
    points: tuple[str, str] | None
    winner: str | None
    result: str | None
    neutral: str | None

    @property
    def by_opponent(self) -> bool:
        """Whether rows are seen from one team's side, so that a game may well be listed twice."""
        return faces_opponent(self.b)

    def statistic(self, table: Table, name: str) -> tuple[str, str]:
        """The two sides' columns for a statistic such as `yards`, or for two columns given as `HS:AS`."""
        if ":" in name:
            first, _, second = name.partition(":")
            return table.column(first), table.column(second)
        for twin in twins(table.columns, (*SIDES, *WON_LOST)):
            if "".join(twin.stem) == columns.plain(name):
                return (twin.second, twin.first) if self.swapped else (twin.first, twin.second)
        word = columns.plain(name)
        named = table.plain_columns
        if f"w{word}" in named and f"l{word}" in named:
            return named[f"w{word}"], named[f"l{word}"]
        raise table.error(
            None,
            f"found no pair of columns for {name!r}, such as '{name}_a' and '{name}_b', among "
            f"{quoted(table.columns, 15)}. Name the two sides' columns as FIRST:SECOND.",
        )


def game_columns(table: Table, a: str, b: str, options: Mapping[str, Any]) -> GameColumns:
    """The sides are known. What the options leave open is found by its usual name."""
    if a == b:
        raise table.error(None, f"column {a!r} cannot hold both sides of a game.", kind="bad-option")
    a_won, swapped = "loser" in options, _is_swapped(a, b)
    given = {role: table.column(options[role]) for role in ("score_a", "score_b", "result") if role in options}
    winner = None if a_won or "winner" not in options else table.several(options["winner"])[0]
    points, result = usual_points(table, a, b, a_won), given.get("result")
    if a_won and points and not _follow_the_winner(table, points):
        points = None
    if given.keys() & {"score_a", "score_b"}:
        first, second = (
            given.get(role, usual) for role, usual in zip(("score_a", "score_b"), points or (None, None), strict=True)
        )
        if first is None or second is None or first == second:
            raise table.error(
                None, "give each side's points, with ", Setting("score_a"), " and ", Setting("score_b"), "."
            )
        points = first, second
    if result is not None:
        points = None
        for verdict in columns.named_for("result", set(table.visible) - {result}) if faces_opponent(b) else ():
            if table.text(verdict).str.contains("^[WLDT]$").all():  # So that `L, 3-1` cannot pass for a win.
                winner = verdict
        swapped = swapped and not is_away_first(table, b, a, result)
    elif points and not a_won:
        winner = winner or next(
            (n for n in columns.named_for("winner", table.visible) if _names_a_side(table, n, a, b)), None
        )
    if not (a_won or points or winner or result):
        cause = f"found no results among {quoted(table.columns, 15)}. Name the points with "
        by_points = Setting("score_a"), " and ", Setting("score_b")
        by_verdict = Setting("winner"), " or ", Setting("result")
        raise table.error(None, cause, *by_points, ", or give ", *by_verdict, ".", kind="no-column")
    neutral = table.find("neutral", options.get("neutral"), besides=(a, b))
    host = host_of(a) or -host_of(b) or (0 if a_won or not neutral else -1 if swapped else 1)
    return GameColumns(a, b, a_won, swapped, host, points, winner, result, neutral)


def usual_points(table: Table, a: str, b: str, a_won: bool = False) -> tuple[str, str] | None:
    roles = ("score_b", "score_a") if _is_swapped(a, b) else ("score_a", "score_b")
    if a_won:
        roles = ("winner_score", "loser_score")
    elif faces_opponent(b):
        roles = ("own_score", "opponent_score")
    first, second = (columns.named_for(role, [name for name in table.visible if name not in (a, b)]) for role in roles)
    return (first[0], second[0]) if len(first) == len(second) == 1 else None


def is_away_first(table: Table, home: str, away: str, result: str) -> bool:
    """Whether a score such as 2-1 follows the visitors' column, and so could be either way round."""
    if host_of(home) <= 0 or away not in table.columns or table.columns.index(away) > table.columns.index(home):
        return False
    return bool(table.head(100).text(table.column(result)).str.contains(r"^\d+\s*[-:\u2013]\s*\d").any())


def _follow_the_winner(table: Table, points: tuple[str, str]) -> bool:
    """Ranking points beside a winner and a loser fall both ways. A game's points do so only by a slip."""
    won, lost = (table.head(500).text(name).cast(pl.Float64, strict=False) for name in points)
    return min((won > lost).sum(), (won < lost).sum()) <= max(1, 0.05 * len(won))


def _names_a_side(table: Table, column: str, a: str, b: str) -> bool:
    cells, of_a, of_b = (table.head(100).text(name).str.to_lowercase() for name in (column, a, b))
    return bool(((cells == of_a) | (cells == of_b) | cells.is_in([a.lower(), b.lower(), "home", "away"])).any())


def _is_swapped(a: str, b: str) -> bool:
    return bool(columns.named_for("b", [a]) or columns.named_for("a", [b]))


def host_of(side: str) -> int:
    """1 if this column's side is at home, and -1 if it is away. White's first move is an advantage of the same kind."""
    name = columns.plain(side)
    if name in ("white", "whiteplayer", "playerwhite", "whitename", "whiteid"):
        return 1
    return any(word in name for word in _HOSTS) - any(word in name for word in _GUESTS)


def faces_opponent(side: str) -> bool:
    return columns.plain(side) in ("opponent", "opp", "opponentname", "opponentteam", "oppteam", "oppname")
