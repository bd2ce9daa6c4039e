"""JSON records as a Table."""

from __future__ import annotations

import csv
import io
import json
import re
from itertools import chain
from types import NoneType
from typing import Any

import numpy as np
import polars as pl

from reva.core.errors import RevaError
from reva.core.wording import quoted
from reva.reading.cells import is_number
from reva.reading.columns import roles_named
from reva.reading.formats.delimited import split_cells
from reva.reading.formats.header import find_table
from reva.reading.table import Table

Record = dict[str, Any]
_DOCUMENT = re.compile(r"\s*(\[|\{([^\r\n]*[\[{:])? *[\r\n])")  # A list, or an object of several lines.
_WRAPPERS = "table", "notes"  # As reva writes a result, and as OpenReview answers.


def is_json(text: str) -> bool:
    return re.match(r'\s*((#|//)[^\r\n]*[\r\n]\s*)*((\[\s*)?\{\s*"|\[\s*\[\s*["\d])', text[:10_000]) is not None


def read_records(text: str, source: str) -> Table:
    """JSON lines, or a document that holds a table. Values are kept as text, so that 7 and "007" stay two names."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    is_lines = not _DOCUMENT.match(text)
    numbered = enumerate(map(str.strip, io.StringIO(text, newline=None)), 1) if is_lines else ()
    lines = {row: line.rstrip(",") for row, line in numbered if line and not line.startswith(("#", "//"))}
    try:
        records = decoder.decode(f"[{','.join(lines.values())}]" if is_lines else text)
    except (json.JSONDecodeError, RecursionError) as error:
        ends = np.cumsum([len(line) + 1 for line in lines.values()])
        at = min(int(np.searchsorted(ends, getattr(error, "pos", 0))), len(lines) - 1)
        line = list(lines)[at] if is_lines else getattr(error, "lineno", 1)
        raise RevaError(f"{source}, line {line}: this is not one JSON record a line, nor a list of them.") from None
    if isinstance(records, dict) or (is_lines and len(records) == 1):
        records = _unwrapped(records if isinstance(records, dict) else records[0], source)
        lines = {}
    if records and all(isinstance(record, list) for record in records):
        return _from_rows(records, source)
    if not all(isinstance(record, dict) for record in records):
        raise RevaError(f"{source}: every record must be a JSON object, with a value for each column.")
    records = _flattened(records)
    names = dict.fromkeys(chain.from_iterable(records))
    if len(names) * len(records) > 20 * len(text) + 1_000_000:
        raise RevaError(f"{source}: the records have too few keys in common to be a table.")
    try:
        columns = [_column(name, [record.get(name) for record in records]) for name in names]
    except UnicodeError:
        raise RevaError(f"{source} holds an escape such as \\ud800 that is not a character.") from None
    return Table(pl.DataFrame(columns), source, np.array(list(lines)) if len(lines) == len(records) else None)


def _unwrapped(document: Record, source: str) -> list[Any]:
    """The records in one object: under a key, as columns, as rows by name, or in pandas's `split` form."""
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        names = list(map(str, document["columns"]))
        return [dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in document["data"]]
    values = list(document.values())
    held = [key for key, value in document.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if held := [key for key in _WRAPPERS if key in held][:1] or held:
        named = {key: roles_named(document[key][0]) for key in held}
        if len(best := [key for key in held if named[key] == max(named.values())]) > 1:
            raise RevaError(f"{source} has records under {quoted(best)}. Save the list that is wanted on its own.")
        return list(document[best[0]])
    if all(isinstance(value, list) for value in values):
        if roles_named(document) < 2:
            return values
        if len(set(map(len, values))) == 1:
            return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if not all(isinstance(value, dict) for value in values):
        return [document]
    if roles_named(document) > max(1, roles_named(values[0])):
        rows = dict.fromkeys(row for column in values for row in column)
        document = {row: {name: column.get(row) for name, column in document.items()} for row in rows}
    is_counter = list(document) == list(map(str, range(len(document))))
    return [row if is_counter else {"column_1": key} | row for key, row in document.items()]


def _from_rows(rows: list[list[Any]], source: str) -> Table:
    """Lists of cells, with or without a header, are read as the same lines of CSV would be."""
    if any(isinstance(cell, list | dict) for row in rows for cell in row):
        raise RevaError(f"{source}: a list of rows may hold only names and numbers.")
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows([_cell(cell) for cell in row] for row in rows)
    return find_table(split_cells(text.getvalue(), source), source)


def _flattened(records: list[Record]) -> list[Record]:
    """An object of numbers, such as a review's marks, becomes a column for each. A pair is a game's score."""
    nested = dict.fromkeys(name for record in records for name, value in record.items() if isinstance(value, dict))
    for name in nested:
        inner = [record.get(name) or {} for record in records]
        if not all(isinstance(marks, dict) for marks in inner):
            continue
        inner = [{key: _as_scoreline(mark) for key, mark in marks.items()} for marks in inner]
        if all(_is_mark(mark) for marks in inner for mark in marks.values()):
            taken = {key for record in records for key in record}
            for record, marks in zip(records, inner, strict=True):
                record.pop(name, None)
                record |= {f"{name}.{key}" if key in taken else key: mark for key, mark in marks.items()}
    return records


def _as_scoreline(value: object) -> object:
    is_pair = isinstance(value, list) and len(value) == 2 and all(str(part).isdecimal() for part in value)
    return "-".join(value) if isinstance(value, list) and is_pair else value


def _is_mark(value: object) -> bool:
    return value is None or (isinstance(value, str) and (is_number(value) or bool(re.fullmatch(r"\d+-\d+", value))))


def _column(name: str, values: list[Any]) -> pl.Series:
    is_text = set(map(type, values)) <= {str, NoneType}
    return pl.Series(name, values if is_text else list(map(_cell, values)), pl.String)


def _cell(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value)
