"""Chess games in Portable Game Notation. Only the tags are read, and no moves."""

from __future__ import annotations

import re

import numpy as np
import polars as pl

from reva.reading.table import Table

_TAG = re.compile(r'\[(\w+) +"((?:[^"\\]|\\.)*)"\]')
_COLUMNS = "Event", "Date", "White", "Black", "Result"
_UNKNOWN = re.compile(r"\*|[\d.]*\?[\d.?]*")  # An unfinished game, an unknown name, or a date with parts unknown.


def is_pgn(text: str) -> bool:
    start = text[:4000].lstrip()
    return _TAG.match(start) is not None and '[White "' in start


def read_pgn(text: str, source: str) -> Table:
    """A row a game. Its number is the line on which the game's tags start."""
    games: dict[int, dict[str, str | None]] = {}
    in_tags, start = False, 0
    for number, line in enumerate(text.splitlines(), 1):
        tags = _TAG.findall(line) if line.lstrip().startswith("[") else []
        if tags and (not in_tags or tags[0][0] in games[start]):
            games[start := number] = {}
        for name, value in tags:
            games[start][name] = None if _UNKNOWN.fullmatch(value) else re.sub(r"\\(.)", r"\1", value)
        in_tags = bool(tags)
    columns = [pl.Series(name, [game.get(name) for game in games.values()], pl.String) for name in _COLUMNS]
    frame = pl.DataFrame(columns)
    # Some dates without the others would put the games out of order.
    return Table(frame.drop("Date") if frame["Date"].has_nulls() else frame, source, np.array(list(games)))
