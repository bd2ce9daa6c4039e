"""Open any file of scores, games or lists."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reva.core import games as core
from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.notes import Setting
from reva.progress import task
from reva.reading.choices import Reading
from reva.reading.door import BY_DATE, Door, by_date, checked
from reva.reading.exports.export import Export
from reva.reading.exports.known import open_export, open_runs, recognise
from reva.reading.formats.sources import MOST_BYTES, Source
from reva.reading.games import Games
from reva.reading.lists import Lists
from reva.reading.narrow import joined
from reva.reading.scores import Scores
from reva.reading.table import Table

_OF_FILES = ("kind", "sheet", "encoding", "teams")
Sources = Source | Sequence[Source]


def read(source: Sources, *, name: str | None = None, most_bytes: int = MOST_BYTES, **options: Any) -> Data:
    """Read Scores, Games or Lists from a path, an open file, bytes or `-` for standard input, or a list of those.

    The header and the cells tell how. Where they do not, the RevaError's `readings` are the choices. `name` is what
    messages call the file. The other keywords are those of `reva.reading.options.OPTIONS`, as in `reva rank --help`.
    """
    with task("Reading"):
        opened = _opened(source, name, most_bytes, checked(options))
        data = opened.data() if isinstance(opened, Door) else opened
        own = next((kind for kind in (Scores, Games, Lists) if type(data) in kind.__mro__[1:]), None)
        return data if own is None else own.adopt(data)


def readings(source: Any, *, name: str | None = None, most_bytes: int = MOST_BYTES, **options: Any) -> list[Reading]:
    """The ways to read a file or a frame, likeliest first. Each was tried and works."""
    options = checked(options)
    opened = _opened(source, name, most_bytes, options)
    if isinstance(opened, Door):
        return opened.choice.readings()
    kind = "games" if isinstance(opened, core.Games) else "scores" if hasattr(opened, "score") else "lists"
    return [Reading(opened.summary.removeprefix("Read "), kind, options)]


def _opened(source: Any, name: str | None, most_bytes: int, options: dict[str, Any]) -> Door | Data:
    is_path = isinstance(source, str | os.PathLike)
    call = f"reva.read({os.fspath(source)!r}" if is_path else "reva.read(source"
    if hasattr(source, "columns") or isinstance(source, dict):
        return Door(recognise(Table.of(source)), options, call)
    sources = list(source) if isinstance(source, list | tuple) else [source]
    if not sources:
        raise RevaError("Give at least one file.", kind="no-rows")
    of_files = {key: options.get(key) for key in _OF_FILES}
    others = {key: value for key, value in options.items() if key not in (*_OF_FILES, *BY_DATE)}
    if len(sources) > 1 and (runs := open_runs(sources, others, of_files["encoding"], most_bytes)) is not None:
        return runs
    opened = [open_export(one, others, name=name, most_bytes=most_bytes, **of_files) for one in sources]
    exports = [one for one in opened if isinstance(one, Export)]
    if len(exports) == len(opened):
        table = joined([export.table for export in exports])
        barred = tuple(pair for export in exports for pair in export.barred)
        return Door(replace(exports[0], table=table, barred=barred), options, call)
    if len(opened) > 1 or isinstance(opened[0], Export):
        raise RevaError("Only tables can be read as one input. Give a file in a fixed format alone.", kind="no-layout")
    if not isinstance(opened[0], core.Games) and (misplaced := options.keys() & set(BY_DATE)):
        raise RevaError(Setting(min(misplaced)), " applies to games, and this file holds none.", kind="bad-option")
    return by_date(opened[0], options)
