"""Open any file of scores, games or lists."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.wording import listed, suggestion
from reva.progress import task
from reva.reading.columns import named_for
from reva.reading.exports.easychair import is_easychair, unpack_easychair
from reva.reading.exports.hotcrp import hotcrp_columns
from reva.reading.exports.massey import is_massey, read_massey
from reva.reading.exports.movielens import is_movielens, name_movielens
from reva.reading.exports.preflib import read_preflib
from reva.reading.formats.sources import MOST_BYTES, Content, Source, load
from reva.reading.formats.tables import read_table, table_in
from reva.reading.games import Games
from reva.reading.layouts.game_columns import holds_games
from reva.reading.layouts.list_layouts import has_columns_of_names, has_ranks
from reva.reading.lists import Lists
from reva.reading.scores import Scores
from reva.reading.table import Table

KINDS: dict[str, Callable[..., Data]] = {"scores": Scores, "games": Games, "lists": Lists}


def read(
    source: Source,
    *,
    kind: str | None = None,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    teams: Source | None = None,
    most_bytes: int = MOST_BYTES,
    **options: Any,
) -> Data:
    """Read Scores, Games or Lists from a path, an open file, bytes, or `-` for standard input.

    The header tells which, unless `kind` is "scores", "games" or "lists". `teams` is the file of names for games in
    Massey's format. `name` is what messages call the file. Other keywords are those of Scores, Games or Lists.
    """
    if kind is not None and kind not in KINDS:
        raise RevaError(f"kind must be scores, games or lists, not {kind!r}.")
    options = {name: value for name, value in options.items() if value is not None}
    with task("Reading"):
        content = load(source, name, most_bytes)
        if is_preflib(content):
            _check_options(options, {"case_sensitive"}, "a PrefLib file")
            return read_preflib(content.text(encoding)[0], content.name, **options)
        table = table_in(content, sheet=sheet, encoding=encoding, most_bytes=most_bytes)
        if kind in (None, "games") and is_massey(table):
            _check_options(options, {"case_sensitive"}, "a file in Massey's format")
            teams = teams or _teams_beside(source)
            return read_massey(table, None if teams is None else read_table(teams, encoding=encoding), **options)
        if teams is not None:
            raise table.error(None, "a teams file goes only with games in Massey's format, and this is not that.")
        return interpret(table, kind, **options)


def is_preflib(content: Content) -> bool:
    is_named = re.search(r"(?i)\.[st]o[ci](\.\w+)?$", content.name) is not None
    return is_named or re.search(rb"(?im)^# *(DATA TYPE|NUMBER ALTERNATIVES):", content.data[:4000]) is not None


def recognised(table: Table) -> Table:
    """A known tool's export as an ordinary table."""
    if is_easychair(table):
        return unpack_easychair(table)
    return name_movielens(table) if is_movielens(table) else table


def interpret(table: Table, kind: str | None = None, **options: Any) -> Data:
    """What a table holds, as Scores, Games or Lists."""
    table = recognised(table)
    if kind != "scores" and not options.keys() & {"score", "criteria"} and _holds_ranks(table, options):
        options.pop("lower_is_better", None)  # as ranks always are
    kind = kind or kind_of(table, options)
    _check_options(options, _keywords(KINDS[kind]), kind)
    if kind == "scores":
        if table.header is None and not options.keys() & {"judge", "item"}:
            raise table.error(
                None,
                "there is no header row. Add one, such as judge,item,score, or say which column is which, "
                "as in --judge column_1 --item column_2 --score column_3.",
            )
        options = hotcrp_columns(table) | options
    return KINDS[kind](table, **options)


def kind_of(table: Table, options: dict[str, Any]) -> str:
    """The kind that the options point to; among several, the one that the header fits."""
    possible = [kind for kind, maker in KINDS.items() if options.keys() <= _keywords(maker)] or list(KINDS)
    if len(possible) == 1:
        return possible[0]
    if "games" in possible and holds_games(table):
        return "games"
    if "lists" in possible and (_holds_ranks(table, options) or has_columns_of_names(table)):
        return "lists"
    return possible[0]


def _holds_ranks(table: Table, given: dict[str, Any]) -> bool:
    return has_ranks(table, given) and not named_for("score", table.columns)


def _keywords(maker: Callable[..., Data]) -> set[str]:
    return {name for name, p in inspect.signature(maker).parameters.items() if p.kind is p.KEYWORD_ONLY}


def _check_options(options: dict[str, Any], known: set[str], what: str) -> None:
    for name in sorted(options.keys() - known):
        hint = suggestion(name, known)
        raise RevaError(f"{name!r} does not apply to {what}.{hint} These do: {listed(sorted(known), 20)}.")


def _teams_beside(source: Source) -> Path | None:
    """`2005teams.txt` beside `2005games.txt`."""
    if not isinstance(source, str | os.PathLike):
        return None
    games = Path(source)
    teams = games.with_name(games.name.replace("games", "teams").replace("Games", "Teams"))
    return teams if teams != games and teams.is_file() else None
