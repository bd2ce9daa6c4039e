"""Any supported file as a Table. The kind of file is told from its bytes, not from its name."""

from __future__ import annotations

import io
import re
from dataclasses import replace

import polars as pl
import polars.selectors as cs

from reva.core.errors import RevaError
from reva.reading.formats.delimited import split_cells
from reva.reading.formats.header import find_table
from reva.reading.formats.markup import is_markup, xml_sheets
from reva.reading.formats.orders import are_orders, read_orders
from reva.reading.formats.pgn import is_pgn, read_pgn
from reva.reading.formats.records import is_json, read_records
from reva.reading.formats.sheets import choose_sheet
from reva.reading.formats.sources import MOST_BYTES, PARQUET, Content, Source, load
from reva.reading.table import Table

MOST_ROWS = 250_000_000
_MANY_ROWS = 5_000_000


def read_table(
    source: Source,
    *,
    name: str | None = None,
    sheet: str | None = None,
    prefer: str | None = None,
    encoding: str | None = None,
    most_bytes: int = MOST_BYTES,
) -> Table:
    """Read CSV, TSV, a workbook, Parquet or JSON, compressed or not.

    `name` is what messages call the file. `prefer` is a pattern for the name of the sheet that is likely wanted.
    """
    content = load(source, name, most_bytes)
    return table_in(content, sheet=sheet, prefer=prefer, encoding=encoding, most_bytes=most_bytes)


def table_in(
    content: Content,
    *,
    sheet: str | None = None,
    prefer: str | None = None,
    encoding: str | None = None,
    most_bytes: int = MOST_BYTES,
) -> Table:
    if content.is_workbook:
        from reva.reading.formats.workbook import workbook_sheets

        return choose_sheet(workbook_sheets(content.data, content.name, sheet, most_bytes), content.name, sheet, prefer)
    if content.data.startswith(PARQUET):
        _check_no_sheet(content, sheet)
        return _parquet(content, MOST_ROWS * most_bytes // MOST_BYTES)
    text, notes = content.text(encoding)
    if is_markup(text):
        return choose_sheet(xml_sheets(text, content.name), content.name, sheet, prefer)
    _check_no_sheet(content, sheet)
    text = re.sub(r"\A\s*```\w*(?=\r?\n)(.*)```\s*\Z", r"\1", text, flags=re.DOTALL)  # pasted from a chat
    if is_json(text):
        table = read_records(text, content.name)
    elif are_orders(text):
        table = read_orders(text, content.name)
    elif is_pgn(text):
        table = read_pgn(text, content.name)
    else:
        table = find_table(split_cells(text, content.name), content.name)
    return replace(table, notes=(*notes, *table.notes))


def _check_no_sheet(content: Content, sheet: str | None) -> None:
    if sheet is not None:
        raise RevaError(f"{content.name} is not a workbook, so it has no sheet {sheet!r}.", kind="no-sheet")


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
