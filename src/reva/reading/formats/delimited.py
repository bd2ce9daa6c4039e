"""Text with separators, as a grid of text cells."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import polars as pl

from reva.core.errors import RevaError
from reva.core.names import FORMULA

SAMPLE_ROWS = 200
_SEPARATORS = ("\t", ";", ",", "|")

csv.field_size_limit(2**31 - 1)  # a review's text can pass the default of 128 kB


@dataclass(frozen=True)
class Cells:
    """Every row of a file, blank ones too, and how many cells the first few were written with."""

    grid: pl.DataFrame
    widths: list[int]
    separator: str = ""


def split_cells(text: str, source: str) -> Cells:
    text = text.replace("\x00", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if re.match(r"\d+::\d+::", text):  # MovieLens
        text = text.replace("::", "\t")
    if declared := re.match(r'(?i)"?sep=([^\n"])"?[^\S\n]*(?=\n)', text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(_sample(text, candidate)))
    sample = _sample(text, separator)
    grid = _quick_grid(text, separator, max(map(len, sample), default=1))
    if grid is None:
        grid = _tolerant_grid(text, separator, source)
    if "'" in text:  # undo the guard that keeps a name such as =x from being a formula
        grid = grid.with_columns(pl.all().str.replace(f"^'{FORMULA}", "$1"))
    return Cells(grid, [len(row) for row in sample], separator)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _sample(text: str, separator: str) -> list[list[str]]:
    return list(islice(_records(text[:2_000_000], separator), SAMPLE_ROWS))


def _regularity(rows: list[list[str]]) -> int:
    """The true separator splits every row, the header too, and most into as many cells."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return sum(widths.values()) + max(widths.values(), default=0)


def _quick_grid(text: str, separator: str, width: int) -> pl.DataFrame | None:
    """polars reads many times faster, but only text that is quoted by the book and no wider than it starts."""
    if f"{separator} " in text[:2000].partition("\n")[0] or len(separator.encode()) > 1:
        return None
    if '"' in text:
        mark = f"\\x{ord(separator):02x}"
        field = f'(?:"(?:[^"]|"")*"|[^"{mark}\\n]*)'
        if not pl.Series([text]).str.contains(rf"\A(?:{field}[{mark}\n])*{field}\z").item():
            return None
    schema = {f"column_{position}": pl.String for position in range(max(width, 1))}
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
        raise RevaError(f"{source}, row {len(rows) + 1}: a quote opens here and never closes. Remove or close it.")
    width = max(map(len, rows), default=0)
    if width * len(rows) > 20 * len(text) + 1_000_000:
        raise RevaError(f"{source}: the rows differ too much in length to be a table; the longest has {width:,} cells.")
    columns = {f"column_{at}": [row[at] if at < len(row) else None for row in rows] for at in range(width)}
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
