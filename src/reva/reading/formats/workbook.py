"""The table in a spreadsheet workbook."""

from __future__ import annotations

from dataclasses import replace

import fastexcel

from reva.core.errors import RevaError
from reva.core.wording import quoted, suggestion
from reva.reading.columns import roles_named
from reva.reading.formats.delimited import Cells
from reva.reading.formats.header import find_table
from reva.reading.table import Table


def read_workbook(data: bytes, source: str, sheet: str | None) -> Table:
    """The sheet asked for, else the one whose header has most usual names."""
    try:
        book = fastexcel.read_excel(data)
        names = book.sheet_names if sheet is None else [_sheet_named(sheet, book.sheet_names, source)]
        sheets = {name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names}
        grids = {name: s.to_polars() for name, s in sheets.items() if sheet is not None or s.visible == "visible"}
    except fastexcel.FastExcelError as error:
        raise RevaError(f"{source} cannot be opened as a workbook: {str(error).splitlines()[0]}.") from None
    tables = {}
    for name, grid in grids.items():
        try:
            tables[name] = find_table(Cells(grid, []), source if len(book.sheet_names) == 1 else f"{source}, {name}")
        except RevaError:  # an empty sheet
            continue
    if not tables:
        raise RevaError(f"{source} is empty.")
    fit = {name: (t.frame.width > 1 and len(t) > 0, min(3, roles_named(t.columns))) for name, t in tables.items()}
    best = [name for name in tables if fit[name] == max(fit.values())]
    if len(best) > 1:
        raise RevaError(f"{source}: the data could be on sheet {quoted(best, 12)}. Choose with --sheet.")
    table = tables.pop(best[0])
    if others := [name for name in tables if fit[name][0]]:
        note = f"Read sheet {best[0]!r}, and not {quoted(others)}; --sheet chooses another."
        return replace(table, notes=(note, *table.notes))
    return table


def _sheet_named(wanted: str, names: list[str], source: str) -> str:
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise RevaError(f"{source} has no sheet {wanted!r}.{suggestion(wanted, names)} It has {quoted(names, 12)}.")
