"""Devpost's export of projects."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import polars as pl

from reva.reading.columns import plain
from reva.reading.table import Table

_OPENS_A_PRIZE = re.compile(r"(?i)\b(best|most|top|prize|award|track|challenge|hack)\b")


def is_devpost(table: Table) -> bool:
    return "submissionurl" in map(plain, table.columns) and title_column(table) is not None


def title_column(table: Table) -> str | None:
    return next((name for name in table.columns if plain(name) in ("projecttitle", "submissiontitle")), None)


def projects(table: Table) -> Table:
    """Rows run on past the header, with a first name, last name and address for each further member of the team."""
    if not is_devpost(table):
        return table
    start = next((at for at, name in enumerate(table.header or ()) if name in ("...", "…")), None)
    if start is None:
        start = len(table.columns)
        while table.header and table.header[start - 1] is None:
            start -= 1
    parts = ("First Name", "Last Name", "Email")
    names = {name: f"Further Member {at // 3 + 1} {parts[at % 3]}" for at, name in enumerate(table.columns[start:])}
    frame = table.frame.rename(names)
    if len(names) % 3 == 1:  # a first name alone
        frame = frame.with_columns(pl.lit(None, pl.String).alias(f"Further Member {len(names) // 3 + 1} Last Name"))
    return replace(table, frame=frame, header=(), overlong=())


def number_in(url: str | None) -> str | None:
    """The project's number, or failing that the last part of its address."""
    return url and re.sub(r".*/submissions/(\d+).*|.*/", r"\1", url.rstrip("/"))


def one_name_each(titles: list[str | None], urls: list[str | None]) -> list[str | None]:
    """The address tells which project a row is about; the title may have been changed."""
    named: dict[str, str | None] = {}
    return [
        named.setdefault(key, title) if (key := number_in(url)) else title
        for title, url in zip(titles, urls, strict=True)
    ]


def whole_prizes(tracks: list[list[str]]) -> list[list[str]]:
    """Commas part prizes, and occur in their names too. Two parts are one name if they never occur apart."""
    times = Counter(part for parts in tracks for part in parts)
    together = Counter(two for parts in tracks for two in pairwise(parts))
    joined = {
        (one, other)
        for (one, other), count in together.items()
        if times[one] == times[other] == count > 1 and not _OPENS_A_PRIZE.search(other)
    }
    wholes = [parts[:1] for parts in tracks]
    for whole, parts in zip(wholes, tracks, strict=True):
        for two in pairwise(parts):
            whole.append(f"{whole.pop()}, {two[1]}" if two in joined else two[1])
    return wholes
