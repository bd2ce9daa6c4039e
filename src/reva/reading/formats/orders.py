"""Orders typed one a line, as `Ash > Bay = Cove`, perhaps each after its voter or its number of votes."""

from __future__ import annotations

import re

import polars as pl

from reva.core.errors import RevaError
from reva.reading.table import Table

_LABELLED = r"^(?:(?P<number>\d+)(?:\s*[:*]\s*|[.)]?\s+)|(?P<name>[^>:]+):\s+)(?P<ranking>.+)$"


def are_orders(text: str) -> bool:
    lines = [line for line in text[:4000].splitlines() if line.strip()]
    is_plain = bool(lines) and not re.search(r'[\t;,|"<]', text[:4000])
    return is_plain and ">" in lines[0] and 2 * sum(">" in line for line in lines) > len(lines)


def read_orders(text: str, source: str) -> Table:
    lines = pl.Series("ranking", text.splitlines()).str.strip_chars().str.replace_all(r"-?>+", ">")
    rows = (lines != "").arg_true().to_numpy() + 1
    lines = lines.filter(lines != "")
    parts = lines.str.extract_groups(_LABELLED).struct.unnest()
    if not parts["number"].has_nulls():
        is_numbering = parts["number"].to_list() == [str(number + 1) for number in range(len(parts))]
        return Table(parts.select("ranking", **{"voter" if is_numbering else "count": "number"}), source, rows)
    if not parts["name"].has_nulls():
        return Table(parts.select("ranking", voter="name"), source, rows)
    if lines.str.contains(r"^\d+\s*[:*]").any():
        raise RevaError(f"{source}: only some lines start with a number of votes. Give every line one, or none.")
    return Table(lines.to_frame(), source, rows)
