"""Find the table in a grid of cells: under any title, between blank rows and columns."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.errors import RevaError
from reva.core.notes import Note
from reva.reading.cells import is_number
from reva.reading.columns import roles_named
from reva.reading.formats.cells import Cells
from reva.reading.frames import distinct
from reva.reading.table import Table

TITLE_SKIPPED, REMARKS_SKIPPED = "title-skipped", "remarks-skipped"
_SEARCHED_ROWS = 30
_PREAMBLE = re.compile(r"# |```|.*:\s*$")
_REMARK = re.compile(r"(?i)\s*((notes?|source|legend|key|scale)\s*:|\w+ed (by|on|at|from)\b|[\w ]+:\s*$)")
_STAMPS = re.compile(r"^\s*\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T]\d\d?:\d\d"), re.compile(r"^\s*[^\s@]+@[^\s@]+\s*$")
Row = tuple[str | None, ...]


def find_table(cells: Cells, source: str) -> Table:
    grid = cells.grid
    grid = grid.with_columns(pl.when(pl.all().str.contains(r"\S")).then(pl.all()).name.keep())
    rows = np.flatnonzero(grid.select(pl.any_horizontal(pl.lit(False), pl.all().is_not_null())).to_series())
    if not len(rows):
        raise RevaError(f"{source} is empty.", kind="empty")
    top = grid[rows[:_SEARCHED_ROWS]].rows()
    if cells.separator == "\t" and top[0][0]:  # CMT writes the header as a comment
        top[0] = (re.sub(r"^# ?(?=Paper ID$|First Name$|Reviewer )", "", top[0][0]), *top[0][1:])
    start = _first_row(top)
    has_header = _is_header(top[start])
    if has_header and (first_record := _first_record(top, start)) is not None:
        start, has_header = first_record, False
    notes: tuple[Note, ...] = ()

    def numbers(positions: Ints) -> Ints:
        return positions + 1 if cells.numbers is None else cells.numbers[positions]

    around = top[:start]
    if start:
        said = f"Skipped what is above row {numbers(rows[start])}, where the table starts."
        notes += (Note(TITLE_SKIPPED, said, rows=numbers(rows[:start])),)

    if has_header and start + 2 < len(top) and _continues_header(top[start], top[start + 1]):
        start += 1
        top[start] = tuple(below or above for above, below in zip(top[start - 1], top[start], strict=True))
    header_row, rows = rows[start], rows[start + has_header :]
    if footer := _footer_length(grid, rows):
        said = f"Skipped the remarks from row {numbers(rows[-footer])} on, below the table."
        notes += (Note(REMARKS_SKIPPED, said, rows=numbers(rows[-footer:])),)
        around, rows = around + grid[rows[-footer:]].rows(), rows[:-footer]
    body = grid.slice(int(rows[0])) if len(rows) and rows[-1] - rows[0] + 1 == len(rows) else grid[rows]
    body = body.head(len(rows))
    overlong: tuple[int, ...] = ()
    if has_header and header_row < len(cells.widths) and (extra := body.columns[cells.widths[header_row] :]):
        spills = body.select(pl.any_horizontal(pl.col(extra).is_not_null())).to_series().to_numpy()
        overlong = tuple((rows[spills] + 1).tolist())

    header = top[start] if has_header else (None,) * grid.width
    kept = [at for at, column in enumerate(body) if header[at] is not None or column.null_count() < len(column)]
    header = tuple(header[at] for at in kept)
    body = body[:, kept]
    body.columns = distinct(list(header))
    caption = "\n".join(", ".join(_filled(row)) for row in around)
    typed, decimal_comma = header if has_header else None, cells.separator == ";"
    return Table(body, source, numbers(rows), notes, typed, overlong, decimal_comma, caption=caption)


def has_note(table: Table, *kinds: str) -> bool:
    return any(note.kind in kinds for note in table.notes)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell is not None]


def _continues_header(above: Row, below: Row) -> bool:
    """Whether a second row names the columns under a merged heading, as `Ann, Bo, Cy` under `Judges`."""
    gaps = [low for high, low in zip(above, below, strict=True) if high is None and low is not None]
    return len(gaps) > 1 and above[0] is not None and below[0] is None and not any(map(is_number, _filled(below)))


def _footer_length(grid: pl.DataFrame, rows: Ints) -> int:
    """How many of the last rows are remarks: they follow a blank row, and one opens as remarks do."""
    last = rows[-_SEARCHED_ROWS:]
    for gap in np.flatnonzero(np.diff(last) > 1):
        block = [_filled(row) for row in grid[last[gap + 1 :]].rows()]
        is_remark = [_REMARK.match(row[0]) is not None for row in block]
        if any(is_remark) and all(said or len(row) == 1 for said, row in zip(is_remark, block, strict=True)):
            return len(block)
    return 0


def _first_row(top: list[Row]) -> int:
    """The header is the row with most usual names, or failing that the first that is about as full as the rest."""
    if "..." in top[0] and roles_named(_filled(top[0])):  # Devpost's, above rows that may be far longer
        return 0
    widths = [len(_filled(row)) for row in top]
    usual = sorted(widths)[len(widths) // 2] if len(widths) > 4 else max(widths)
    is_remark = [bool(_PREAMBLE.match(_filled(row)[0])) and widths[at] < usual for at, row in enumerate(top)]
    needed = max(min(2, usual), usual - 1 if usual < 8 else 0.75 * usual)
    first_full = next(at for at, width in enumerate(widths) if width >= needed and not is_remark[at])

    def marks_of_header(at: int) -> int:
        has_numbers = any(map(is_number, _filled(top[at])))
        named = roles_named(_filled(top[at])) if at <= first_full or not has_numbers else 0
        return named if named > 1 or at == first_full else 0

    best = max(range(len(top)), key=marks_of_header)
    if marks_of_header(best) > 1:
        return best
    if first_full and _heads_numbers(top[first_full - 1], top[first_full]):
        return first_full - 1
    # A title with a comma in it can be one cell short, as a grid's header is with its blank corner.
    below = first_full + 1
    is_title = widths[first_full] < usual and top[first_full][0] is not None and below < len(top)
    return below if is_title and not marks_of_header(first_full) and _is_header(top[below]) else first_full


def _heads_numbers(above: Row, below: Row) -> bool:
    """Whether a row with gaps has a name over each of several numbers, and so is a header and no title."""
    over = [high for high, low in zip(above, below, strict=True) if low is not None and is_number(low)]
    return len(over) > 2 and not _is_header(below) and all(any(map(str.isalpha, high or "")) for high in over)


def _first_record(top: list[Row], start: int) -> int | None:
    """Where the data start, if the row that was taken for a header is like those below it, as among bare ballots."""
    row, below = top[start], top[start + 1 :]
    if not below or len(row) < 2 or row[0] is None:
        return None
    for mark in _STAMPS:
        if any(mark.search(high or "") and mark.search(low or "") for high, low in zip(row, below[0], strict=True)):
            return start
    names = {cell.strip() for other in top if other != row for cell in _filled(other)}
    if roles_named(_filled(row)) or any(map(is_number, names)):
        return None
    if 2 * sum(cell.strip() in names for cell in _filled(row)) <= len(_filled(row)) and below[0] != row:
        return None
    uses = Counter(cell.strip() for other in top for cell in _filled(other))
    return next(at for at, other in enumerate(top) if any(uses[cell.strip()] > 1 for cell in _filled(other)))


def _is_header(row: Row) -> bool:
    cells = _filled(row)
    if len(cells) == 1 and len(row) == 1:
        return roles_named(cells) > 0
    numbers = [cell for cell in cells if is_number(cell) and not any(map(str.isalpha, cell))]
    if not numbers or roles_named(cells) or row[0] is None:
        return True
    return not is_number(cells[0]) and len(set(numbers)) == len(cells) - 1 > 3  # a grid of numbered entries
