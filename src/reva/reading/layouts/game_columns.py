"""Which columns of a table say what about its games."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from reva.core.wording import quoted
from reva.reading import columns
from reva.reading.table import Table

_HOSTS, _GUESTS = ("home", "host"), ("away", "visit", "guest", "road")
_SIDE_MARKS = [
    *[("a", "b"), ("1", "2"), ("home", "away"), ("home", "visitor"), ("h", "a"), ("left", "right")],
    *[("winner", "loser"), ("w", "l"), ("for", "against"), ("", "opponent"), ("", "opp")],
]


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
    date: str | None
    neutral: str | None
    weight: str | None

    @property
    def by_opponent(self) -> bool:
        """Whether rows are seen from one team's side, so that a game may well be listed twice."""
        return _faces_opponent(self.b)

    def statistic(self, table: Table, name: str) -> tuple[str, str]:
        """The two sides' columns for a statistic such as `yards`, or for two columns given as `HS:AS`."""
        if ":" in name:
            first, _, second = name.partition(":")
            return table.column(first), table.column(second)
        named, word = {columns.plain(column): column for column in table.columns}, columns.plain(name)
        for marks in _SIDE_MARKS:
            for first, second in ([word + mark for mark in marks], [mark + word for mark in marks]):
                if first in named and second in named:
                    return (named[second], named[first]) if self.swapped else (named[first], named[second])
        raise table.error(
            None,
            f"found no pair of columns for {name!r}, such as '{name}_a' and '{name}_b', among "
            f"{quoted(table.columns, 15)}. Name the two sides' columns as FIRST:SECOND.",
        )


def holds_games(table: Table) -> bool:
    def has(*roles: str) -> bool:
        return all(columns.named_for(role, table.columns) for role in roles)

    if has("winner", "loser"):
        return True
    sides = columns.named_for("b", table.columns)
    if not sides or not (has("a") or _faces_opponent(sides[0])):
        return False
    # `B`, `Right` and `Black` might be the names of judges or lists, so they need a result beside them.
    is_telling = columns.plain(sides[0]) not in ("b", "right", "black", "guest", "itemb", "item2", "teamb", "team2")
    is_text = not table.is_numeric(sides[0])
    return has("score_a", "score_b") or has("winner") or (is_text and (is_telling or has("result")))


def find_game_columns(table: Table, given: Mapping[str, str | None]) -> GameColumns:
    def find(role: str, *besides: str | None) -> str | None:
        return table.find(role, given.get(role), besides=besides)

    named_sides = given["a"] is not None or given["b"] is not None
    a = b = None
    if named_sides or given["loser"] is None:
        a, b = _sides(table, given["a"], given["b"])
    a_won = not named_sides and (a is None or b is None) and find("loser") is not None
    if a_won:
        a, b = table.require("winner", given["winner"]), find("loser")
    if a is None or b is None:
        raise table.error(
            None,
            f"found no two columns of sides among {quoted(table.columns, 15)}. "
            "Name them with --a and --b, or with --winner and --loser.",
        )
    if a == b:
        raise table.error(None, f"column {a!r} cannot hold both sides of a game.")

    swapped = bool(columns.named_for("b", [a]) or columns.named_for("a", [b]))
    roles = ("score_b", "score_a") if swapped else ("score_a", "score_b")
    if a_won:
        roles = ("winner_score", "loser_score")
    elif _faces_opponent(b):
        roles = ("own_score", "opponent_score")
    points = _points(table, roles, given, (a, b))
    winner = None if a_won else find("winner", a, b)
    result = None
    if given["result"] is not None or not (a_won or points or winner):
        if (result := find("result", a, b)) is None:
            raise table.error(
                None,
                f"found no results among {quoted(table.columns, 15)}. "
                "Name the points with --score-a and --score-b, or give --winner or --result.",
            )
        points = winner = None
        for verdict in columns.named_for("result", set(table.columns) - {result}) if _faces_opponent(b) else ():
            if table.text(verdict).str.contains("^[WLDT]$").all():  # So that `L, 3-1` cannot pass for a win.
                winner = verdict
        home, away = (b, a) if swapped else (a, b)
        is_away_first = _host(home) > 0 and table.columns.index(away) < table.columns.index(home)
        if is_away_first and table.head(100).text(result).str.contains(r"^\d+\s*[-:\u2013]\s*\d").any():
            if not named_sides:
                raise table.error(
                    None,
                    f"the first number in {result!r} could belong to {away!r} or to {home!r}. Name its side with --a.",
                )
            swapped = False
    neutral = find("neutral", a, b)
    host = _host(a) or -_host(b) or (0 if a_won or not neutral else -1 if swapped else 1)
    return GameColumns(a, b, a_won, swapped, host, points, winner, result, find("date"), neutral, find("weight"))


def _sides(table: Table, given_a: str | None, given_b: str | None) -> tuple[str | None, str | None]:
    a, b = (None if given is None else table.column(given) for given in (given_a, given_b))
    b = b or table.find("b", besides=[a])
    if a is None and b is not None and _faces_opponent(b):
        a = table.find("item", besides=[b])
    if given_a is not None and b is None:  # The user's a is the file's second side.
        b = table.find("a", besides=[a])
    a = a or table.find("a", besides=[b])
    return a, b


def _points(
    table: Table, roles: tuple[str, str], given: Mapping[str, str | None], sides: tuple[str, str]
) -> tuple[str, str] | None:
    first = table.find(roles[0], given["score_a"], besides=sides)
    second = table.find(roles[1], given["score_b"], besides=sides)
    if first is not None and first == second:
        raise table.error(None, f"column {first!r} cannot hold both sides' points. Give --score-a and --score-b.")
    if first is not None and second is not None:
        return first, second
    following = dict(pairwise(table.columns))
    beside = [following.get(side, "") for side in sides]
    if first is None and second is None and len(columns.named_for("own_score", beside)) == 2:  # Home, PTS, Away, PTS
        return beside[0], beside[1]
    if second is None and (first is None or (roles[0] == "own_score" and given["score_a"] is None)):
        return None
    raise table.missing("score_b" if second is None else "score_a")


def _host(side: str) -> int:
    name = columns.plain(side)
    return any(word in name for word in _HOSTS) - any(word in name for word in _GUESTS)


def _faces_opponent(side: str) -> bool:
    return columns.plain(side) in ("opponent", "opp")
