"""Pairs of columns that say the same of a game's two sides, such as `model_a` and `model_b`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reva.reading.columns import words

Marks = Sequence[tuple[str, str]]


def _marks(text: str) -> Marks:
    return tuple((first, second) for first, _, second in (pair.partition("/") for pair in text.split(", ")))


SIDES = _marks(
    "a/b, 1/2, 0/1, x/y, x/o, i/j, one/two, first/second, left/right, l/r, home/away, home/visitor, home/visiting, "
    "home/visit, home/guest, home/road, host/guest, h/a, h/v, white/black, red/blue, r/b, heim/gast, local/visitante, "
    "mandante/visitante, domicile/extérieur, casa/fuera, for/against, team/opponent, team/opp, /opponent, /opp"
)
WON_LOST = _marks(
    "winner/loser, winning/losing, win/lose, win/loss, won/lost, w/l, chosen/not chosen, selected/not selected, "
    "preferred/not preferred, chosen/rejected, better/worse, winners/losers, victor/loser"
)
_MOST_COLUMNS = 500


class Twins(NamedTuple):
    """`stem` is what the two headers share, and `marks` what tells them apart."""

    first: str
    second: str
    stem: tuple[str, ...]
    marks: tuple[str, str]


def twins(headers: Sequence[str], marks: Marks = SIDES) -> Iterator[Twins]:
    named = {words(header): header for header in headers[:_MOST_COLUMNS] if not header.startswith("column_")}
    for parts, second in named.items():
        for of_first, of_second in marks:
            if of_second.rpartition(" ")[2] not in parts:
                continue
            mark = tuple(of_second.split())
            for at in (at for at in range(len(parts)) if parts[at : at + len(mark)] == mark):
                before, after = parts[:at], parts[at + len(mark) :]
                if first := named.get((*before, *of_first.split(), *after)):
                    yield Twins(first, second, (*before, *after), (of_first, of_second))
