"""Open any file of scores, games or lists."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.wording import listed, suggestion
from reva.progress import task
from reva.reading.choices import Reading
from reva.reading.columns import named_for
from reva.reading.exports.export import Export
from reva.reading.exports.known import is_preflib as is_preflib
from reva.reading.exports.known import open_export, recognise
from reva.reading.exports.withdrawn import mark_withdrawn
from reva.reading.formats.sources import MOST_BYTES, Source
from reva.reading.games import Games
from reva.reading.layouts.game_columns import holds_games
from reva.reading.layouts.list_layouts import has_columns_of_names, has_ranks
from reva.reading.lists import Lists
from reva.reading.scores import Scores
from reva.reading.table import Table
from reva.reading.typed import by_date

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
    dates = [options.pop(name, None) for name in ("since", "recency", "half_life")]
    with task("Reading"):
        opened = open_export(
            source, options, kind=kind, name=name, sheet=sheet, encoding=encoding, teams=teams, most_bytes=most_bytes
        )
        if not isinstance(opened, Export):
            return by_date(opened, *dates)
        data = interpret(opened.table, kind, **opened.options(options))
        mark_withdrawn(data, opened.table)
        return by_date(data, *dates)


def readings(source: Source, **options: Any) -> list[Reading]:
    """The ways to read a file, likeliest first. Each was tried and works."""
    data = read(source, **options)
    return [Reading(data.summary, type(data).__name__.lower(), options)]


def interpret(table: Table, kind: str | None = None, **options: Any) -> Data:
    """What a table holds, as Scores, Games or Lists."""
    if kind != "scores" and not options.keys() & {"score", "criteria"} and _holds_ranks(table, options):
        options.pop("lower_is_better", None)  # as ranks always are
    kind = kind or kind_of(table, options)
    _check_options(options, _keywords(KINDS[kind]), kind)
    if kind == "scores" and table.header is None and not options.keys() & {"judge", "item"}:
        raise table.error(
            None,
            "there is no header row. Add one, such as judge,item,score, or say which column is which, "
            "as in --judge column_1 --item column_2 --score column_3.",
        )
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


def recognised(table: Table) -> Table:
    return recognise(table).table
