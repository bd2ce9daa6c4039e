"""JSON records as a Table."""

from __future__ import annotations

import io
import json
import re

import numpy as np
import polars as pl

from reva.core.errors import RevaError
from reva.reading.table import Table

# As reva writes a result, and as OpenReview answers.
_WRAPPED = re.compile(r'\s*\{\s*(?:"(table)":\s*\[|(?:"count":\s*\d+,\s*)?"(notes)":\s*\[\s*\{)')


def is_json(text: str) -> bool:
    return re.match(r'\s*((#|//)[^\r\n]*[\r\n]\s*)*(\[\s*)?\{\s*"', text[:10_000]) is not None


def read_records(text: str, source: str) -> Table:
    """JSON lines, or one list of records. Every value is kept as text, so that 7 and "007" stay two names."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    wrapped = _WRAPPED.match(text)
    is_lines = not wrapped and not text.lstrip().startswith("[")
    numbered = enumerate(map(str.strip, io.StringIO(text, newline=None)), 1) if is_lines else ()
    lines = {row: line.rstrip(",") for row, line in numbered if line and not line.startswith(("#", "//"))}
    try:
        records = decoder.decode(f"[{','.join(lines.values())}]" if is_lines else text)
    except (json.JSONDecodeError, RecursionError) as error:
        ends = np.cumsum([len(line) + 1 for line in lines.values()])
        at = min(int(np.searchsorted(ends, getattr(error, "pos", 0))), len(lines) - 1)
        line = list(lines)[at] if is_lines else getattr(error, "lineno", 1)
        raise RevaError(f"{source}, line {line}: this is not one JSON record a line, nor a list of them.") from None
    records = records[wrapped[1] or wrapped[2]] if wrapped else records
    if not all(isinstance(record, dict) for record in records):
        raise RevaError(f"{source}: every record must be a JSON object, with a value for each column.")
    names = dict.fromkeys(name for record in records for name in record)
    if len(names) * len(records) > 20 * len(text) + 1_000_000:
        raise RevaError(f"{source}: the records have too few keys in common to be a table.")
    try:
        columns = [pl.Series(name, [_cell(record.get(name)) for record in records], pl.String) for name in names]
    except UnicodeError:
        raise RevaError(f"{source} holds an escape such as \\ud800 that is not a character.") from None
    return Table(pl.DataFrame(columns), source, np.array(list(lines)) if len(lines) == len(records) else None)


def _cell(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value)
