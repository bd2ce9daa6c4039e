"""Excel's XML Spreadsheet 2003, which CMT saves under the ending .xls. Other XML is refused as such."""

from __future__ import annotations

import re
from xml.etree import ElementTree

from reva.core.errors import RevaError
from reva.reading.formats.cells import Cells
from reva.reading.formats.sheets import Sheet

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
# Reviewers paste control characters, which XML forbids and the exports keep.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#x0?[0-8BCEF];|&#x1[0-9A-F];")


def is_markup(text: str) -> bool:
    opening = r"(?i)\s*<(\?xml|!doctype|!--|html\b|table\b|workbook\b|[\w:-]+( [^<>\n]*)?>\s*<)"
    return re.match(opening, text[:1000]) is not None


def xml_sheets(text: str, source: str) -> dict[str, Sheet]:
    if _SS[1:-1] not in text[:5000] or "<!ENTITY" in text or re.search(r"(?i)<html\b", text[:5000]):
        cause = f"{source} is XML or HTML, and no table that reva can read. Save its data as CSV or .xlsx."
        raise RevaError(cause, kind="unknown-format")
    try:
        book = ElementTree.fromstring(_FORBIDDEN.sub(" ", text).lstrip())
        return {sheet.get(f"{_SS}Name", ""): _sheet(sheet, source) for sheet in book.iter(f"{_SS}Worksheet")}
    except RevaError:
        raise
    except (ElementTree.ParseError, ValueError, OverflowError) as error:
        raise RevaError(f"{source} is a workbook in XML that is damaged or cut short ({error}).") from None


def _sheet(sheet: ElementTree.Element, source: str) -> Sheet:
    texts, row = {}, 0
    for cells in sheet.iter(f"{_SS}Row"):
        row, column = int(cells.get(f"{_SS}Index", row + 1)), 0
        for cell in cells.iterfind(f"{_SS}Cell"):
            column = int(cell.get(f"{_SS}Index", column + 1))
            if (data := cell.find(f"{_SS}Data")) is not None:
                texts[row, column] = "".join(data.itertext())
            column += int(cell.get(f"{_SS}MergeAcross", 0))
        row += int(cells.get(f"{_SS}Span", 0))
    return Sheet(Cells.of_sparse(texts, source), "Hidden" in sheet.findtext("{*}WorksheetOptions/{*}Visible", ""))
