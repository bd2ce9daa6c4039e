"""Look inside a zipped workbook before its reader does.

That reader fills the whole rectangle between a sheet's farthest cells, copies a shared text into every cell that
uses it, and ends the process if memory runs out. It also takes a formula that was never worked out for a blank or a 0.
"""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.errors import RevaError
from reva.reading.formats.cells import check_filling, closed_up

_UNSAVED = "formula with no saved value"
MOST_TEXT = 300 << 20
_SMALL_SHEET = 1_000_000  # cells, which cost too little to be worth closing up
_CELL_COST = 3  # The reader's cells take this many times the memory of a table's.
_CELL = r"<(?:\w+:)?c(?:\s[^>]*[^/])?>"
_PLACE = r"""\sr\s*=\s*["']([A-Za-z]{1,7})(\d{1,10})["']"""
_FORMULA = re.compile(r"<c( [^>]*[^/])?><f\b(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v>([^<]*)</v>)?</c>")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass(frozen=True)
class Repair:
    """A sheet's row `numbers`, if it was closed up, and how many formulas were `unsaved`."""

    numbers: Ints | None = None
    unsaved: int = 0


def made_safe(data: bytes, source: str, most_bytes: int) -> tuple[bytes, dict[str, Repair]]:
    """The workbook as its reader can take it, and what was done to each sheet."""
    if not data.startswith(b"PK"):
        return data, {}  # The old .xls has at most 65,536 rows of 256 cells.
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "content.xml" in archive.namelist():
                _check_ods(archive.read("content.xml"), source, min(most_bytes, MOST_TEXT))
                return data, {}
            parts = {
                name: archive.read(name) for name in archive.namelist() if name.lower().endswith((".xml", ".rels"))
            }
        return _safe_xlsx(data, parts, source, min(most_bytes, MOST_TEXT))
    except RevaError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile, ElementTree.ParseError):
        raise RevaError(f"{source} cannot be opened as a workbook; it may be damaged.", kind="unknown-format") from None


def _safe_xlsx(data: bytes, parts: dict[str, bytes], source: str, most_text: int) -> tuple[bytes, dict[str, Repair]]:
    def part(ending: str) -> bytes:
        return next((xml for name, xml in parts.items() if name.lower().endswith(ending)), b"<none/>")

    if part("/workbook.xml") == b"<none/>":
        raise RevaError(f"{source} is no .xlsx, .xls or .ods workbook. Save it as one.", kind="unknown-format")
    targets = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(part("/workbook.xml.rels"))}
    shared = np.array([len(text) for text in re.split(rb"<(?:\w+:)?si[\s/>]", part("/sharedstrings.xml"))[1:]] + [0])
    is_stale = re.search(rb'fullCalcOnLoad="(1|true)"', part("/workbook.xml")) is not None
    repairs, text_size = {}, 0
    for sheet in ElementTree.fromstring(part("/workbook.xml")).iterfind(".//{*}sheet"):
        target = next((targets.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "").lower()
        for path in [path for path in parts if target and f"/{path.lower()}".endswith("/" + target.lstrip("/"))]:
            xml = parts[path].decode(errors="replace")
            _check_text(text_size := text_size + _shared_size(xml, shared), source, most_text)
            xml, unsaved = _mark_unsaved(xml, is_stale)
            xml, numbers = _close_up(xml, source)
            if unsaved or numbers is not None:
                parts[path], repairs[sheet.get("name", "")] = xml.encode(), Repair(numbers, unsaved)
    if not repairs:
        return data, {}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path, content in parts.items():
            archive.writestr(path, content)
    return buffer.getvalue(), repairs


def _found(xml: str, pattern: str) -> pl.Series:
    return pl.Series([xml]).str.extract_all(pattern).explode().drop_nulls()


def _shared_size(xml: str, lengths: Ints) -> int:
    if (bound := int(lengths.max()) * xml.count("v>") // 2) < _SMALL_SHEET * 20:
        return bound
    uses = _found(xml, r"""\st\s*=\s*["']s["'][^>]*>\s*<(?:\w+:)?v>\s*\d{1,9}""").str.extract(r"(\d+)$").cast(pl.Int64)
    return int(lengths.take(uses.to_numpy(), mode="clip").sum())


def _check_text(size: int, source: str, most: int) -> None:
    if size > most:
        raise RevaError(
            f"{source} holds more than the limit of {most >> 20:,} MB of text in its cells.", kind="too-large"
        )


def _mark_unsaved(xml: str, is_stale: bool) -> tuple[str, int]:
    """A program that writes formulas gives them no value, or gives them all 0 and asks for a recalculation."""
    formulas = _FORMULA.findall(xml) if "<f" in xml else []
    placeholders = ("", "0") if is_stale else ("",)
    if not formulas or any(value not in placeholders or 't="str"' in attributes for attributes, value in formulas):
        return xml, 0

    def marked(cell: re.Match[str]) -> str:
        place = re.search(_PLACE, cell[1] or "")
        attribute, name = (place[0], f"{place[1]}{place[2]}: ") if place else ("", "")
        return f'<c{attribute} t="inlineStr"><is><t>{name}{_UNSAVED}; open and save the file</t></is></c>'

    return _FORMULA.subn(marked, xml)


def _is_compact(xml: str) -> bool:
    """Whether all cells lie within A1:Z99999, or within the range that the sheet claims and fairly fills."""
    whole = pl.Series([xml]).str
    cells, last, digits = whole.count_matches(r"[<:]c[\s/>]").item(), "Z", 5
    claim = re.search(r'<dimension ref="\w+:([A-Z])(\d{6,7})"', xml[:2000])
    if claim and _column_number(claim[1]) * 10 ** len(claim[2]) <= 10 * cells:
        last, digits = claim[1], len(claim[2])
    return bool(cells == whole.count_matches(rf'<c r="[A-{last}]\d{{1,{digits}}}"').item())


def _close_up(xml: str, source: str) -> tuple[str, Ints | None]:
    """Move the filled cells together, where they lie far apart."""
    if _is_compact(xml):
        return xml, None
    places = _found(xml, _CELL).str.extract_groups(_PLACE).struct.unnest()
    letters, row = places[:, 0].str.to_uppercase(), places[:, 1].cast(pl.Int64)
    number = {name: _column_number(name) for name in letters.drop_nulls().unique()}
    height, width = row.fill_null(0).to_numpy().max(initial=0), max(number.values(), default=0)
    if row.null_count():  # Such cells follow the one before, in a row that may have a number.
        rows = re.split(r"<(?:\w+:)?row\b", xml)
        numbered = (re.match(r"""[^>]*\sr\s*=\s*["'](\d{1,10})""", text) for text in rows)
        height = max([height, *(int(match[1]) for match in numbered if match)]) + len(rows)
        width += max(len(re.findall(r"<(?:\w+:)?c[\s/>]", text)) for text in rows)
    if row.null_count() or int(height) * width <= max(_SMALL_SHEET, 4 * len(row)):
        check_filling(_CELL_COST * int(height) * width, _CELL_COST * len(row), source)
        return xml, None

    from xlsxwriter.utility import xl_rowcol_to_cell

    rows_at, numbers = closed_up(row.to_numpy())
    columns_at, columns = closed_up(np.array([*map(number.get, letters)]))
    check_filling(_CELL_COST * len(numbers) * len(columns), _CELL_COST * len(row), source)
    moved = map(xl_rowcol_to_cell, rows_at.tolist(), columns_at.tolist())
    return re.sub(_CELL, lambda cell: re.sub(_PLACE, f' r="{next(moved)}"', cell[0]), xml), numbers


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(letters)))


def _check_ods(xml: bytes, source: str, most_text: int) -> None:
    """Here a row or a cell says how often it repeats."""
    text_size = 0
    for sheet in ElementTree.fromstring(xml).iter(f"{_ODS}table"):
        row = height = width = written = 0
        for cells in sheet.iter(f"{_ODS}table-row"):
            times, column = int(cells.get(f"{_ODS}number-rows-repeated", 1)), 0
            row += times
            for cell in cells:
                column += (across := int(cell.get(f"{_ODS}number-columns-repeated", 1)))
                if len(cell) or any(name.endswith("}value-type") for name in cell.attrib):
                    height, width, written = row, max(width, column), written + 1
                    text_size += times * across * sum(map(len, [*cell.itertext(), *cell.attrib.values()]))
        check_filling(_CELL_COST * height * width, _CELL_COST * written, source)
    _check_text(text_size, source, most_text)
