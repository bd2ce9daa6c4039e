"""Dates as people type them, as days since 1970."""

from __future__ import annotations

import re

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.names import as_text
from reva.reading.cells import BLANKS, CellError, simplified

DAY = 86_400
_SPREADSHEET_EPOCH = 25_569  # 1970-01-01 as a spreadsheet's serial number
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(
    r"[t ,]\s*(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?\s*(?P<half>[ap]m)?\s*"
    r"(?:z|utc|gmt)?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$"
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)\.?(?!\d)")


def days(column: pl.Series, day_first: bool | None = None) -> Floats:
    """NaN where blank. Whether `01/02/2024` is day first follows from the other cells, or else must be given."""
    if column.dtype == pl.Date:
        return column.to_physical().cast(pl.Float64).to_numpy()
    if isinstance(column.dtype, pl.Datetime):
        return (column.dt.epoch("ms") / (1000 * DAY)).to_numpy()
    column = as_text(column)
    cells = column.drop_nulls().unique(maintain_order=True)
    iso = cells.str.extract(r"^(\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d)?)(?:\.0+)?$").str.replace("T", " ")
    seconds = (iso + " 00:00:00").str.head(19).str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False).dt.epoch("s")
    values = (seconds / DAY).to_numpy().copy()
    others = np.flatnonzero(np.isnan(values))
    texts = {cell: simplified(cell) for cell in cells.gather(others)}
    if day_first is None:
        day_first = _is_day_first(texts)
    values[others] = [np.nan if text in BLANKS else _day(cell, text, day_first) for cell, text in texts.items()]
    return column.replace_strict(cells, pl.Series(values), default=None, return_dtype=pl.Float64).to_numpy()


def _is_day_first(texts: dict[str, str]) -> bool:
    pairs = {cell: (int(m[1]), int(m[2])) for cell, text in texts.items() if (m := _YEAR_LAST.match(text))}
    if any(first > 12 for first, _ in pairs.values()):
        return True
    if any(second > 12 for _, second in pairs.values()):
        return False
    for cell, (first, second) in pairs.items():
        if first != second and not re.match(r"\d+\.", texts[cell]):
            raise CellError(cell, "could be day first or month first. Pass --day-first or --month-first")
    return True


def _day(cell: str, text: str, day_first: bool) -> float:
    try:
        if re.fullmatch(r"\d{5,}(\.\d+)?", text) and len(text.partition(".")[0]) != 8:
            return _from_count(float(text))
        clock = _CLOCK.search(text)
        year, month, day = _calendar(text[: clock.start()] if clock else text, day_first)
        date = np.datetime64(f"{year:04}-{month:02}-{day:02}", "D")
        return float(date.astype(int)) + (_seconds(clock) / DAY if clock else 0)
    except (ValueError, OverflowError):
        raise CellError(cell, "is not a date. Write it like 2024-12-31") from None


def _from_count(count: float) -> float:
    """A spreadsheet's serial number, or seconds or milliseconds since 1970."""
    if count < 100_000:
        return count - _SPREADSHEET_EPOCH
    if not 1e8 <= count < 1e14:
        raise ValueError(count)
    return count / DAY if count < 1e11 else count / (1000 * DAY)


def _calendar(text: str, day_first: bool) -> tuple[int, int, int]:
    if match := re.fullmatch(r"(\d{4})(\d\d)(\d\d)|(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text.strip()):
        year, month, day = (int(part) for part in match.groups() if part)
        return year, month, day
    if re.fullmatch(r"\d{4}", text):
        return int(text), 1, 1
    if match := _YEAR_LAST.fullmatch(text.strip()):
        first, second, year = map(int, match.groups())
        day, month = (first, second) if day_first else (second, first)
    else:
        (month,) = (_MONTHS.index(word[:3]) + 1 for word in re.findall("[a-z]{3,}", text) if word[:3] in _MONTHS)
        day, year = map(int, re.findall(r"\d+", text))
        day, year = (year, day) if day > 31 else (day, year)
    if year < 100:
        year += 2000 if year < 69 else 1900
    return year, month, day


def _seconds(clock: re.Match[str]) -> float:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "pm")
    offset = (int(clock["hours"] or 0) * 60 + int(clock["minutes"] or 0)) * (-1 if clock["sign"] == "-" else 1)
    return (hour * 60 + int(clock["minute"]) - offset) * 60 + float(clock["second"] or 0)
