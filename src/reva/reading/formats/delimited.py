"""Text with separators, as a grid of text cells."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import polars as pl

from reva.core.errors import RevaError
from reva.core.names import FORMULA
from reva.reading.cells import is_number
from reva.reading.columns import roles_named
from reva.reading.formats.cells import Cells, check_filling, filled_share
from reva.reading.formats.laid_out import with_tabs

SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2_000_000
_HEADER_ROWS = 30
_ROW_OVERHEAD = 4  # in cells' worth of memory
_SEPARATORS = ("\t", ";", ",", "|")
_UNUSED = "\x1f"
_MARKS = re.compile(r'[\t;,|\n"]')
_QUOTED = r'(?<![^\t;,|\n]) ?"(?:[^"]++|"")*+"(?= *(?:[\t;,|\n]|\Z))'
_LINE = re.compile(rf"(?:{_QUOTED}|[^\n])++")

csv.field_size_limit(2**31 - 1)  # a review's text can pass the default of 128 kB


def split_cells(text: str, source: str) -> Cells:
    text = text.replace("\x00", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if re.match(r"\d+::\d+::", text):  # MovieLens
        text = text.replace("::", "\t")
    if declared := re.match(r'(?i)"?sep=([^\n"])"?[^\S\n]*(?=\n)', text):
        separator, text = declared[1], text[declared.end() :]
    elif (tabbed := with_tabs(text, source)) is not None:
        separator, text = "\t", tabbed
    else:
        separator = _separator(text)
    widths = [len(row) for row in islice(_records(text[:_SAMPLE_CHARACTERS], separator), SAMPLE_ROWS)]
    width, filled = max([1, *widths]), len(text) * filled_share(text)
    check_filling(text.count("\n") * (width + _ROW_OVERHEAD), filled, source)
    grid = _quick_grid(text, separator, width)
    if grid is None:
        grid = _tolerant_grid(text, separator, source)
    if "'" in text:  # undo the guard that keeps a name such as =x from being a formula
        grid = grid.with_columns(pl.all().str.replace(f"^'{FORMULA}", "$1"))
    return Cells(grid, widths, separator)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _separator(text: str) -> str:
    """The mark that, outside quotes, splits the header and most rows, and most of those into as many cells."""
    whole_lines = (line[0] for line in _LINE.finditer(text, 0, _SAMPLE_CHARACTERS) if line[0].strip())
    lines = [re.sub(_QUOTED, lambda cell: _MARKS.sub(" ", cell[0]), line) for line in islice(whole_lines, SAMPLE_ROWS)]

    def evidence(separator: str) -> tuple[bool, int, int]:
        rows = [line.split(separator) for line in lines if separator in line]
        named = max((roles_named(row[:50]) for row in rows[:_HEADER_ROWS]), default=0)
        usual = max(Counter(map(len, rows)).values(), default=0)
        return 2 * len(rows) >= len(lines), min(named, 2), len(rows) + usual

    best = max(_SEPARATORS, key=evidence)
    return _UNUSED if _is_one_column(lines, best) else best


def _is_one_column(lines: list[str], separator: str) -> bool:
    """`Ash, Ann` under the header `Name` is one name. Under a title, a header or a number would follow."""
    if len(lines) < 2 or separator != "," or separator in lines[0] or not roles_named(lines[:1]):
        return False
    cells = [cell for line in lines[1:_HEADER_ROWS] for cell in line.split(separator)]
    is_prose = all(re.search(r",\S", line.strip()) is None for line in lines)
    return is_prose and not roles_named(cells) and not any("@" in cell or is_number(cell) for cell in cells)


def _quick_grid(text: str, separator: str, width: int) -> pl.DataFrame | None:
    """polars reads many times faster, but only text that is quoted by the book and no wider than it starts."""
    if f"{separator} " in text[:2000].partition("\n")[0] or len(separator.encode()) > 1:
        return None
    if '"' in text:
        mark = f"\\x{ord(separator):02x}"
        field = f'(?:"(?:[^"]|"")*"|[^"{mark}\\n]*)'
        if not pl.Series([text]).str.contains(rf"\A(?:{field}[{mark}\n])*{field}\z").item():
            return None
    schema = {f"column_{position}": pl.String for position in range(width)}
    try:
        return pl.read_csv(
            text.encode(), has_header=False, separator=separator, schema=schema, missing_columns="insert"
        )
    except pl.exceptions.PolarsError:
        return None


def _tolerant_grid(text: str, separator: str, source: str) -> pl.DataFrame:
    end = "\x00"  # a row of its own, unless an open quote swallows it
    rows = list(_records(f"{text}\n{end}", separator))
    if rows.pop() != [end]:
        raise RevaError(
            f"{source}, row {len(rows) + 1}: a quote opens here and never closes. Remove or close it.",
            kind="open-quote",
        )
    width = max(map(len, rows), default=0)
    if width * len(rows) > 20 * len(text) + 1_000_000:
        raise RevaError(
            f"{source}: the rows differ too much in length to be a table; the longest has {width:,} cells.",
            kind="ragged",
        )
    columns = {f"column_{at}": [row[at] if at < len(row) else None for row in rows] for at in range(width)}
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
