"""Which columns could hold the players of two sides, and at what cost."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from reva.core.sides import has_twice
from reva.reading.columns import JUDGE_WORDS, mentions, words
from reva.reading.evidence import Evidence
from reva.reading.layouts.lineups import are_slips
from reva.reading.layouts.twins import SIDES, WON_LOST
from reva.reading.sample import Column

_MOST_COLUMNS, _MOST_WORDS = 200, 6
_SURE, _LIKELY, _UNLIKELY, _BY_NUMBER = -2.5, -1.5, 2.5, 1.25  # Names are better than IDs for the same players.
_POOLED = 0.2  # The share of the first places' names that turn up in other places.


class Sides(NamedTuple):
    """`marks` are the words that tell a's headers from b's."""

    a: list[Column]
    b: list[Column]
    marks: tuple[str, str]
    are_numbered: bool
    cost: float


def sides_in(evidence: Evidence, are_players: bool = False) -> list[Sides]:
    """The likeliest first. Where it is known that there `are_players`, the headers alone decide."""
    columns = [column for column in evidence.columns[:_MOST_COLUMNS] if _could_name(column)]
    found = [sides for sides in (*_marked(columns), *_only_numbered(columns)) if are_players or _hold_players(sides)]
    return sorted(found, key=lambda sides: sides.cost)


def _is_numbered_player(column: Column) -> bool:
    return words(column.name)[:-1] == ("player",) and words(column.name)[-1].isdigit()


def _could_name(column: Column) -> bool:
    if len(words(column.name)) > _MOST_WORDS or mentions(column.name, JUDGE_WORDS):
        return False
    if not column.is_numeric:
        return not column.is_moment
    parts = words(column.name)
    is_large = (
        len(parts) == 2 and parts[1].isdigit() and column.is_whole and column.top > 200
    )  # `red1`, a team's number
    return mentions(column.name, "id") or _is_numbered_player(column) or is_large


def _marked(columns: list[Column]) -> Iterator[Sides]:
    """Headers that differ in two words: one with two values for the side, and one for the place in it."""
    groups: dict[tuple[int, int, tuple[str, ...]], list[Column]] = defaultdict(list)
    for column in columns:
        parts = words(column.name)
        for side, place in permutations(range(len(parts)), 2):
            groups[side, place, tuple(x for at, x in enumerate(parts) if at not in (side, place))].append(column)
    for (side, place, _), group in groups.items():
        uses = Counter(words(column.name)[side] for column in group)
        group = [column for column in group if uses[words(column.name)[side]] > 1]  # Not `game_id` beside `red_1`.
        marks = tuple(mark for mark, count in uses.items() if count > 1)
        if len(marks) != 2 or len(group) < 4:
            continue
        first, second = marks[::-1] if marks[::-1] in (*SIDES, *WON_LOST) else marks
        a, b = ([column for column in group if words(column.name)[side] == mark] for mark in (first, second))
        of_a, of_b = ({words(column.name)[place] for column in own} for own in (a, b))
        are_numbered = all(map(str.isdigit, of_a))
        if of_a != of_b:
            continue
        before = "".join(words(a[0].name)[side - 1 : side])
        is_word = not first.isdigit() and (are_numbered or (first, second) in (*SIDES, *WON_LOST))
        if is_word or before in ("team", "side", "pair", "t"):
            cost = _SURE
        else:
            is_place = before in ("player", "p") and are_numbered
            cost = _LIKELY if group in (a + b, b + a) and not is_place else _UNLIKELY
        yield Sides(a, b, (first, second), are_numbered, cost + _BY_NUMBER * a[0].is_numeric)


def _only_numbered(columns: list[Column]) -> Iterator[Sides]:
    """`player1` to `player4` do not say who is with whom, so the two ways cost nearly the same."""
    group = list(filter(_is_numbered_player, columns))
    half = len(group) // 2
    if len(group) == 2 * half > 2:
        yield Sides(group[:half], group[half:], ("1", "2"), True, _SURE)
        yield Sides(group[::2], group[1::2], ("1", "2"), True, _SURE + 0.5)


def _hold_players(sides: Sides) -> bool:
    """Whether the columns draw on one pool of names, or are called players, and a row holds no name twice."""
    a, b = sides.a, sides.b
    rows = np.transpose([column.codes for column in a + b])
    firsts, others = (np.unique(np.concatenate([c.kinds for c in own])) for own in ([a[0], b[0]], a[1:] + b[1:]))
    is_pooled = len(np.intersect1d(firsts, others)) >= _POOLED * min(len(firsts), len(others))
    is_called = sides.are_numbered and (len(rows) < 3 or mentions(a[0].name, "player name winner partner member"))
    # `song1, song2` against `album1, album2` are two things said of each side, and share no names.
    of_a, of_b = (np.unique(np.concatenate([c.kinds for c in own])) for own in (a, b))
    are_marked = sides.marks in (*SIDES, *WON_LOST) or sides.marks[0].isdigit() or len(rows) < 3
    are_sides = are_marked or len(np.intersect1d(of_a, of_b)) >= _POOLED * min(len(of_a), len(of_b))
    return are_sides and (is_pooled or is_called) and are_slips(has_twice(rows))
