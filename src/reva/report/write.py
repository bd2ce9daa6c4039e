"""Write tables so that users' text stays text, and so that a failed write loses nothing."""

from __future__ import annotations

import io
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl
import polars.selectors as cs

from reva.core.errors import RevaError
from reva.core.plain import csv_text as csv_text
from reva.core.result import Destination
from reva.core.wording import listed

TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx")
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767


def xlsx_bytes(sheets: Mapping[str, pl.DataFrame]) -> bytes:
    import xlsxwriter

    buffer = io.BytesIO()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            book = xlsxwriter.Workbook(buffer, {"constant_memory": True, "nan_inf_to_errors": True, "tmpdir": scratch})
            with book:
                bold = book.add_format({"bold": True, "bottom": 1})
                for name, frame in sheets.items():
                    _fill_sheet(book, book.add_worksheet(name), frame, bold)
    except (OSError, xlsxwriter.exceptions.FileCreateError) as error:
        raise RevaError(
            f"Cannot build the workbook in the folder for temporary files: {error}.", kind="cannot-write"
        ) from None
    return buffer.getvalue()


def _fill_sheet(book: Any, sheet: Any, frame: pl.DataFrame, header_format: Any) -> None:
    if frame.height > _SHEET_ROWS:
        raise RevaError(f"A sheet holds {_SHEET_ROWS:,} rows, and this has {frame.height:,}. Write .csv or .parquet.")
    frame = frame.with_columns((~cs.numeric() & ~cs.boolean()).cast(pl.String))
    decimals = book.add_format({"num_format": "0.000"})
    writers = []
    for at, column in enumerate(frame):
        longest = max(map(len, column.drop_nulls()), default=0) if column.dtype == pl.String else 8
        if longest > _CELL_CHARACTERS:
            raise RevaError(f"A cell in {column.name!r} is too long for a spreadsheet. Write .csv instead.")
        sheet.set_column(
            at, at, min(max(longest, len(column.name) + 2), 100) + 2, decimals if column.dtype.is_float() else None
        )
        sheet.write_string(0, at, column.name, header_format)
        # The typed writers never take text for a formula, a link or a number.
        other = sheet.write_boolean if column.dtype == pl.Boolean else sheet.write_string
        writers.append(sheet.write_number if column.dtype.is_numeric() else other)
    for row, values in enumerate(frame.iter_rows(), 1):
        for at, value in enumerate(values):
            if value is not None:
                writers[at](row, at, value)
    sheet.freeze_panes(1, 0)
    if frame.width > 1:
        sheet.autofilter(0, 0, frame.height, frame.width - 1)


def table_bytes(frame: pl.DataFrame, suffix: str) -> bytes:
    if suffix in (".csv", ".tsv"):
        text = csv_text(frame, "," if suffix == ".csv" else "\t")
        return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # without the mark, Excel garbles accents
    if suffix in (".json", ".jsonl"):
        return (frame.write_json() + "\n" if suffix == ".json" else frame.write_ndjson()).encode()
    if suffix == ".xlsx":
        return xlsx_bytes({"table": frame})
    buffer = io.BytesIO()
    frame.write_parquet(buffer)
    return buffer.getvalue()


def checked_suffix(path: Destination, known: tuple[str, ...]) -> str:
    if not isinstance(path, str | os.PathLike):
        raise RevaError(f"Expected the path of a file to write, not {type(path).__name__}.")
    suffix = Path(path).suffix.lower()
    if suffix not in known:
        raise RevaError(f"Cannot tell what to write to {path}. The known endings are {listed(known, 20)}.")
    return suffix


def write_table(frame: pl.DataFrame, path: Destination) -> None:
    save(table_bytes(frame, checked_suffix(path, TABLE_SUFFIXES)), path)


def save(data: bytes, path: Destination) -> None:
    """Replace the file only once the new one is whole."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        try:
            draft.touch(target.stat().st_mode if target.exists() else 0o666)
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RevaError(f"Cannot write {path}: {error.strerror}.", kind="cannot-write") from None
