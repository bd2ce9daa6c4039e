"""The sheets of an xlsx, xls or ods workbook."""

from __future__ import annotations

import fastexcel

from reva.core.errors import RevaError
from reva.core.notes import Note
from reva.reading.formats.bounds import Repair, made_safe
from reva.reading.formats.cells import Cells
from reva.reading.formats.sheets import Sheet, sheet_named


def workbook_sheets(data: bytes, source: str, wanted: str | None, most_bytes: int) -> dict[str, Sheet]:
    """Every sheet by name. Where one is `wanted`, the others are left empty."""
    data, repairs = made_safe(data, source, most_bytes)
    try:
        book = fastexcel.read_excel(data)
        sheets = dict.fromkeys(book.sheet_names, Sheet(Cells.of_sparse({}, source)))
        for name in book.sheet_names if wanted is None else [sheet_named(wanted, book.sheet_names, source)]:
            loaded = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if wanted is not None or loaded.visible == "visible":
                repair = repairs.get(name, Repair())
                sheets[name] = Sheet(Cells(loaded.to_polars(), numbers=repair.numbers), notes=_notes(repair))
    except fastexcel.FastExcelError as error:
        cause = f"{source} cannot be opened as a workbook: {str(error).splitlines()[0]}."
        raise RevaError(cause, kind="unknown-format") from None
    return sheets


def _notes(repair: Repair) -> tuple[Note, ...]:
    said = (
        f"The sheet has formulas with no saved values ({repair.unsaved:,} of them), which count as text. "
        "To have them worked out, open the file in a spreadsheet program and save it."
    )
    return (Note("unsaved-formulas", said),) if repair.unsaved else ()
