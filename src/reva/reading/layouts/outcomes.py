"""How a game ended, from the ways in which people write that down. A result is 1, 1/2 or 0 for side a."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.names import MISSING, encode, locate
from reva.core.notes import Setting
from reva.reading import cells, columns
from reva.reading.choices import DoubtError
from reva.reading.layouts.game_columns import GameColumns
from reva.reading.layouts.layout import Options
from reva.reading.table import Table

DRAWS = {"tie", "tied", "draw", "drawn", "bothbad", "tiebothbad", "bothgood", "both", "neither", "equal", "same"}
# As the judges of MT-Bench and Arena-Hard answer. A is the side that comes first.
VERDICTS = {"a>>b": 1.0, "a>b": 1.0, "a=b": 0.5, "b>a": 0.0, "b>>a": 0.0}
VERDICTS |= {f"[[{said}]]": result for said, result in (VERDICTS | {"a": 1.0, "b": 0.0, "c": 0.5}).items()}
VERDICTS |= {
    form.format(noun, side): result
    for noun in ("response", "answer", "assistant", "output")
    for form in ("{} {}", "{} ({})")
    for side, result in (("a", 1.0), ("b", 0.0))
}
VERDICTS |= {"first": 1.0, "second": 0.0}
BRACKETED = r"\[\[[ab][=>]{0,2}[ab]?\]\]|\[\[c\]\]"
_CALLED_OFF = {"p-p", "postponed", "cancelled", "canceled", "abandoned", "no result"}
_UNPLAYED = cells.BLANKS - {"x"} | {"v", "vs", "*"} | _CALLED_OFF
_RESULTS = {"d": 0.5, "t": 0.5, "0.5": 0.5, "0,5": 0.5, ".5": 0.5, "1/2": 0.5, "1/2-1/2": 0.5, "0.5-0.5": 0.5}
_RESULTS |= dict.fromkeys(["1", "true", "w", "win", "won"], 1.0)
_RESULTS |= dict.fromkeys(["0", "false", "l", "loss", "lose", "lost"], 0.0)
_SPELLED_OUT = {"r": "red", "b": "blue", "1": "first", "2": "second"}
_SCORELINE = re.compile(r"(\d{1,9})\s*[-:]\s*(\d{1,9})(?:\s*\(.*\)|\s+(?:aet|a\.e\.t\.|ot))?")


class Outcomes(NamedTuple):
    """One entry a row; `result` is NaN where there is none. `points` is 2 x rows."""

    result: Floats
    points: Floats | None


def read_outcomes(table: Table, found: GameColumns, names: pl.Series, a: Ints, b: Ints, options: Options) -> Outcomes:
    points, said, low_wins = None, None, options.get("lower_is_better")
    if found.points:
        points = np.stack([table.marks(column) for column in found.points])
        if (half := np.isnan(points[0]) != np.isnan(points[1])).any():
            raise table.error(int(half.argmax()), "only one side has a score. Fill in both, or leave both blank.")
    elif found.result and "outcomes" not in options:
        points = _scorelines(table, found.result, found.swapped)
    if points is not None and np.isnan(points).all():
        points = None

    if found.a_won:
        drawn = table.find("draw")
        said = np.where((a == MISSING) & (b == MISSING), np.nan, 1.0)
        said -= table.flags(drawn) / 2 if drawn else 0
    elif column := found.winner or (found.result if points is None else None):
        codes = _coded(options["outcomes"]) if "outcomes" in options else None
        said = _verdicts(table, found, column, codes, names, a, b)
    if points is None:
        return Outcomes(np.full(len(table), np.nan) if said is None else said, None)

    if low_wins:
        points = points[::-1]
    result = (np.sign(points[0] - points[1]) + 1) / 2
    if said is not None:
        if (clash := (result != 0.5) & (np.abs(result - said) > 0)).any():
            raise _clash(table, found, int(clash.argmax()))
        # Level points with a winner are a shoot-out.
        result = np.where(np.isnan(said), result, said)
    return Outcomes(result, points)


def _clash(table: Table, found: GameColumns, row: int) -> DoubtError:
    ways: dict[str, dict[str, Any]] = {"Fewer points win.": {"lower_is_better": True}}
    if found.winner:
        ways["The points count."] = {"ignore": [*sorted(table.hidden), found.winner]}
    if found.points:
        winner = {"winner": found.winner} if found.winner else {}
        ignored = [*sorted(table.hidden), *found.points]
        ways["The winner counts."] = {"ignore": ignored, "score_a": None, "score_b": None, **winner}
    cause = "the winner and the points disagree. Correct the row, or choose what counts."
    return DoubtError(table.error(row, cause, kind="clash").note, ways)


def _scorelines(table: Table, column: str, swapped: bool) -> Floats | None:
    """Points from cells such as `2-1`. None where the column holds only verdicts, as `1-0` is in chess."""
    encoded = encode(table.values(column))
    typed = [_word(cell) for cell in encoded.names]
    lines = [_SCORELINE.fullmatch(word) for word in typed]
    if not any(line and word not in ("1-0", "0-1") for line, word in zip(lines, typed, strict=True)):
        return None
    for code, (line, word) in enumerate(zip(lines, typed, strict=True)):
        if not line and word not in _UNPLAYED:
            row = int(np.argmax(encoded.codes[0] == code))
            raise table.error(row, f"{encoded.names[code][:60]!r} in column {column!r} is not a score such as 2-1.")
    points = np.array([line.groups() if line else ("nan", "nan") for line in [*lines, None]], dtype=float)
    return np.asarray(points[encoded.codes[0]].T[:: -1 if swapped else 1])


def _verdicts(
    table: Table, found: GameColumns, column: str, coded: dict[str, float] | None, names: pl.Series, a: Ints, b: Ints
) -> Floats:
    """Results from cells that hold a side's name, a side's column, or a word for a draw."""
    encoded = encode(table.values(column), case_sensitive=True)
    (codes,) = encoded.codes
    meanings = _meanings(found) if coded is None else _meanings(found) | coded
    typed = [_last_verdict(_word(cell)) for cell in encoded.names]
    meant = np.array([*(meanings.get(w, meanings.get(_letters(w), -1.0)) for w in typed), np.nan])
    team = np.append(locate(encoded.names, names), MISSING)
    by_word = meant[codes]
    if coded is not None or (team == MISSING).all():
        result = by_word
    else:
        named = team[codes]
        is_name = named != MISSING
        other = np.where(is_name & (by_word != 0.5), -1.0, by_word)
        result = np.where(is_name & (named == a), 1.0, np.where(is_name & (named == b), 0.0, other))
        if (result < 0).any() and not (meant < 0).any():  # Teams that are merely called like the columns.
            result = by_word
    if (unknown := (result < 0) & (a != MISSING) & (b != MISSING)).any():
        row = int(unknown.argmax())
        raise table.error(
            row,
            f"{encoded.names[int(codes[row])][:60]!r} in column {column!r} is neither side ({names[int(a[row])]!r} or "
            f"{names[int(b[row])]!r}), nor {found.a!r}, {found.b!r}, 'tie' or 'draw'. ",
            Setting("outcomes"),
            " gives the codes for a win of each side and for a draw.",
        )
    return np.asarray(result)


def _meanings(found: GameColumns) -> dict[str, float]:
    meanings = dict.fromkeys(_UNPLAYED, np.nan) | dict.fromkeys(DRAWS, 0.5)
    verdicts = VERDICTS | _RESULTS | {"1-0": 1.0, "0-1": 0.0} if found.result else VERDICTS
    meanings |= {word: 1 - value if found.swapped else value for word, value in verdicts.items()}
    if found.result and found.host:
        meanings |= {"h": (1 + found.host) / 2, "a": (1 - found.host) / 2}
    return meanings | side_words(found.a, found.b)


def side_words(a: str, b: str, digits: bool = False) -> dict[str, float]:
    """The words that stand for a win of a (1) or of b (0): their headers, and what tells those apart."""
    meanings: dict[str, float] = {}
    of_a, of_b = set(columns.words(a)), set(columns.words(b))
    for side, own, value in ((a, of_a - of_b, 1.0), (b, of_b - of_a, 0.0)):
        own |= {_SPELLED_OUT[word] for word in own & _SPELLED_OUT.keys()}
        meanings |= dict.fromkeys([columns.plain(side), *(word for word in own if digits or word.isalpha())], value)
    meanings.pop("", None)  # Or any cell without a letter would pass for a blank.
    return meanings


def _coded(outcomes: Any) -> dict[str, float]:
    codes = [_word(str(code)) for code in (outcomes.split(",") if isinstance(outcomes, str) else outcomes)]
    if len(codes) < 2:
        raise RevaError(Setting("outcomes"), " takes the codes for a win of a, a win of b and any draws, as in 1,2,0.")
    return dict.fromkeys(codes[2:], 0.5) | {codes[0]: 1.0, codes[1]: 0.0}


def _last_verdict(text: str) -> str:
    """A judge that is a language model gives its reasons first."""
    return str([text, *re.findall(BRACKETED, text)][-1])


def _letters(word: str) -> str:
    """`Model_A` is `modela` and `Home win` is `home`, but -1 is not 1."""
    return columns.plain(re.sub(r" w[io]ns?$", "", word)) if any(map(str.isalpha, word)) else word


def _word(cell: str) -> str:
    return cells.simplified(cell).replace("\u2044", "/").removesuffix(".0")
