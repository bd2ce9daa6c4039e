"""Any supported file as a Table. The kind of file is told from its bytes, not from its name."""

from __future__ import annotations

import io
import json
import re
from dataclasses import replace

import numpy as np
import polars as pl
import polars.selectors as cs

from reva.core.errors import RevaError
from reva.reading.formats.delimited import split_cells
from reva.reading.formats.header import find_table
from reva.reading.formats.sources import MOST_BYTES, PARQUET, Content, Source, load
from reva.reading.table import Table

MOST_ROWS = 250_000_000
_MANY_ROWS = 5_000_000


def read_table(
    source: Source,
    *,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    most_bytes: int = MOST_BYTES,
) -> Table:
    """Read CSV, TSV, a workbook, Parquet or JSON, compressed or not. `name` is what messages call the file."""
    return table_in(load(source, name, most_bytes), sheet=sheet, encoding=encoding, most_bytes=most_bytes)


def table_in(
    content: Content, *, sheet: str | None = None, encoding: str | None = None, most_bytes: int = MOST_BYTES
) -> Table:
    if content.is_workbook:
        from reva.reading.formats.workbook import read_workbook

        return read_workbook(content.data, content.name, sheet)
    if sheet is not None:
        raise RevaError(f"{content.name} is not a workbook, so it has no sheet {sheet!r}.")
    if content.data.startswith(PARQUET):
        return _parquet(content, MOST_ROWS * most_bytes // MOST_BYTES)
    text, notes = content.text(encoding)
    text = re.sub(r"\A\s*```\w*(?=\r?\n)(.*)```\s*\Z", r"\1", text, flags=re.DOTALL)  # pasted from a chat
    is_json = re.match(r'\s*((#|//)[^\r\n]*[\r\n]\s*)*(\[\s*)?\{\s*"', text[:10_000])
    table = _json(text, content.name) if is_json else find_table(split_cells(text, content.name), content.name)
    return replace(table, notes=(*notes, *table.notes))


def _parquet(content: Content, most_rows: int) -> Table:
    try:
        scan = pl.scan_parquet(content.path or io.BytesIO(content.data), glob=False)
        if (rows := scan.select(pl.len()).collect().item()) > most_rows:
            raise RevaError(f"{content.name} has {rows:,} rows, and the limit is {most_rows:,}.")
        if rows < _MANY_ROWS:
            return Table(scan.collect(), content.name)
        return Table(pl.DataFrame([_compact(scan, *column) for column in scan.collect_schema().items()]), content.name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise RevaError(f"{content.name} cannot be read as Parquet: {str(error).splitlines()[0]}") from None


def _compact(scan: pl.LazyFrame, name: str, dtype: pl.DataType) -> pl.Series:
    """One column in the least memory that holds it exactly."""
    column = cs.by_name(name).cast(pl.Categorical) if dtype == pl.String else cs.by_name(name)
    values = scan.select(column).collect().to_series()
    return (values.shrink_dtype() if dtype.is_integer() else values).rechunk()


def _json(text: str, source: str) -> Table:
    """JSON lines, or one list of records. Every value is kept as text, so that 7 and "007" stay two names."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    is_result = re.match(r'\s*\{\s*"table":\s*\[', text) is not None  # as reva writes it
    is_lines = not is_result and not text.lstrip().startswith("[")
    numbered = enumerate(map(str.strip, io.StringIO(text, newline=None)), 1) if is_lines else ()
    lines = {row: line.rstrip(",") for row, line in numbered if line and not line.startswith(("#", "//"))}
    try:
        records = decoder.decode(f"[{','.join(lines.values())}]" if is_lines else text)
    except (json.JSONDecodeError, RecursionError) as error:
        ends = np.cumsum([len(line) + 1 for line in lines.values()])
        at = min(int(np.searchsorted(ends, getattr(error, "pos", 0))), len(lines) - 1)
        line = list(lines)[at] if is_lines else getattr(error, "lineno", 1)
        raise RevaError(f"{source}, line {line}: this is not one JSON record a line, nor a list of them.") from None
    records = records["table"] if is_result else records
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
