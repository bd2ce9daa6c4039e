"""The way in: a file becomes an ordinary table with default options or, where its format leaves no choice, data."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.notes import Setting
from reva.reading.exports import cmt, easychair, forms, hotcrp, movielens, openreview
from reva.reading.exports.export import Export
from reva.reading.exports.judging_log import is_judging_log, read_judging_log
from reva.reading.exports.massey import is_massey, read_massey
from reva.reading.exports.preflib import read_preflib
from reva.reading.exports.trec import is_trec, read_runs
from reva.reading.formats.sources import MOST_BYTES, Content, Source, load
from reva.reading.formats.tables import read_table, table_in
from reva.reading.table import Table

_TOOLS = (
    easychair.reviews,
    hotcrp.reviews,
    cmt.reviews,
    cmt.comparisons,
    openreview.reviews,
    forms.qualtrics,
    forms.google_forms,
    forms.microsoft_forms,
    movielens.ratings,
)


def open_export(
    source: Source,
    options: Mapping[str, Any],
    *,
    kind: str | None = None,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    teams: Source | None = None,
    most_bytes: int = MOST_BYTES,
) -> Export | Data:
    """`options` are the user's other keywords. They are used, and checked, only where the result is data."""
    content = load(source, name, most_bytes)
    if is_judging_log(content.data):
        _fixed(options, "a log of judging")
        return read_judging_log(content.data, content.name)
    if kind in (None, "lists") and is_trec(content):
        _fixed(options, "a TREC run")
        return read_runs([content], encoding)
    if is_preflib(content):
        _fixed(options, "a PrefLib file")
        return read_preflib(content.text(encoding)[0], content.name)
    table = table_in(content, sheet=sheet, encoding=encoding, most_bytes=most_bytes)
    if kind in (None, "games") and is_massey(table):
        teams = teams or _teams_beside(source)
        names = None if teams is None else read_table(teams, encoding=encoding)
        return read_massey(table, names, **_fixed(options, "a file in Massey's format"))
    if teams is not None:
        raise table.error(None, "a teams file goes only with games in Massey's format, and this is not that.")
    return recognise(table)


def open_runs(
    sources: Sequence[Source], options: Mapping[str, Any], encoding: str | None = None, most_bytes: int = MOST_BYTES
) -> Data | None:
    """Several TREC runs as one input. None where the first file is no run, or could not be read a second time."""
    if not isinstance(sources[0], str | os.PathLike | bytes) or sources[0] == "-":
        return None
    if not is_trec(first := load(sources[0], None, most_bytes)):
        return None
    _fixed(options, "a TREC run")
    return read_runs([first, *(load(source, None, most_bytes) for source in sources[1:])], encoding)


def recognise(table: Table) -> Export:
    """Any table, a frame's too. One that is no known tool's comes back as it is."""
    return next(filter(None, (tool(table) for tool in _TOOLS)), None) or Export(table)


def is_preflib(content: Content) -> bool:
    is_named = re.search(r"(?i)\.[st]o[ci](\.\w+)?$", content.name) is not None
    return is_named or re.search(rb"(?im)^# *(DATA TYPE|NUMBER ALTERNATIVES):", content.data[:4000]) is not None


def _fixed(options: Mapping[str, Any], what: str) -> Mapping[str, Any]:
    if misplaced := options.keys() - {"case_sensitive"}:
        raise RevaError(
            Setting(min(misplaced)), f" does not apply to {what}, whose layout is fixed.", kind="bad-option"
        )
    return options


def _teams_beside(source: Source) -> Path | None:
    """`2005teams.txt` beside `2005games.txt`."""
    if not isinstance(source, str | os.PathLike):
        return None
    games = Path(source)
    teams = games.with_name(games.name.replace("games", "teams").replace("Games", "Teams"))
    return teams if teams != games and teams.is_file() else None
