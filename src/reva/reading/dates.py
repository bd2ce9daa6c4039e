"""Dates as people type them, as days since 1970."""

from __future__ import annotations

import re

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.errors import RevaError
from reva.core.names import as_text
from reva.core.notes import Note, Setting
from reva.reading.cells import BLANKS, CellError

DAY = 86_400
_SPREADSHEET_EPOCH = 25_569  # 1970-01-01 as a spreadsheet's serial number
_CLOCK = (
    r"^(?P<date>.*?)[t ,]\s*(?:at )?(?P<clock>\d\d?:\d\d)(?P<seconds>:\d\d(?:\.\d+)?)?\s*(?P<half>[ap]m)?\s*"
    r"(?:[a-z]{1,4}\b)?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$"
)
# A date is first brought to three parts with spaces between. Each pattern says which formats may then be tried.
_CERTAIN = {
    r"^\d{4} \d\d? \d\d?$": "%Y %m %d",
    r"^\d{4} [a-z]{3} \d\d?$": "%Y %b %d",
    r"^\d\d? [a-z]{3} \d{4}$": "%d %b %Y",
    r"^\d\d? [a-z]{3} \d\d$": "%d %b %y",
    r"^[a-z]{3} \d\d? \d{4}$": "%b %d %Y",
    r"^[a-z]{3} \d\d? \d\d$": "%b %d %y",
}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_WHOLE_DATE = re.compile(
    r"(?i)\s*((mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+)?"
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d"
    rf"|\d\d?[a-z]*[- ]{_MONTH}[-, ]+\d\d(\d\d)?|{_MONTH} \d\d?[a-z]*,? \d{{4}})(\s*$|,?[ T]\d\d?:\d\d)"
)
_AS_NUMBER = re.compile(r"(19|20)\d\d[01]\d[0-3]\d|([34]\d{4}|1\d{9}(\d{3})?)(\.\d+)?")  # 20240314, Excel's, Unix's
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = "%d %m %y", "%m %d %y", "%y %m %d"


def days(column: pl.Series, day_first: bool | None = None, date_format: str | None = None) -> Floats:
    """NaN where blank. The order in `01/02/24` follows from the other cells, or else must be given."""
    if column.dtype == pl.Date:
        return column.to_physical().cast(pl.Float64).to_numpy()
    if isinstance(column.dtype, pl.Datetime):
        return (column.dt.epoch("ms") / (1000 * DAY)).to_numpy()
    column = as_text(column)
    cells = column.drop_nulls().unique(maintain_order=True)
    texts = cells.str.normalize("NFKC").str.replace_all(r"[\u2010-\u2014\u2212]", "-").str.strip_chars()
    is_filled = ~texts.str.to_lowercase().is_in([*BLANKS, "tbc", "tbd", "tba"])
    cells, texts = cells.filter(is_filled), texts.filter(is_filled)
    values = _guessed(cells, texts, day_first) if date_format is None else _as_stated(texts, date_format)
    if values.null_count():
        way_out = ("Write it like 2024-12-31, or give ", Setting("date_format"))
        cause = Note("bad-date", "is not a date. ", *way_out) if date_format is None else f"does not fit {date_format}"
        raise CellError(cells.filter(values.is_null())[0], cause)
    return column.replace_strict(cells, values, default=None, return_dtype=pl.Float64).to_numpy()


def are_dates(column: pl.Series, is_hinted: bool) -> bool:
    """Whether a column begins with whole dates. A bare number counts only where the header hints at a date."""
    if not (column.dtype == pl.String or (is_hinted and column.dtype.is_numeric())):
        return column.dtype in (pl.Date, pl.Datetime) and column.null_count() < len(column)
    first = list(filter(None, as_text(column.head(20))))
    found = [cell for cell in first if _WHOLE_DATE.match(cell) or (is_hinted and _AS_NUMBER.fullmatch(cell))]
    return len(found) > 0.8 * len(first)


def _parsed(texts: pl.Series, date_format: str) -> pl.Series:
    return texts.str.to_datetime(date_format, time_unit="ms", strict=False).dt.epoch("ms") / (1000 * DAY)


def _as_stated(texts: pl.Series, date_format: str) -> pl.Series:
    """A format for the date alone will do where a time follows, and an ISO date is right under any format."""
    try:
        values = _parsed(texts, date_format)
        dates, times = _without_clock(texts.str.to_lowercase())
        values = values.fill_null(_parsed(texts.str.head(dates.str.len_chars()), date_format) + times)
    except pl.exceptions.PolarsError:
        cause = f" must be written as for strftime, such as %d/%m/%y, not {date_format!r}."
        raise RevaError(Setting("date_format"), cause, kind="bad-option") from None
    return values.fill_null(_parsed(dates.str.extract(r"^(\d{4}-\d\d-\d\d)$"), "%Y-%m-%d") + times)


def _guessed(cells: pl.Series, texts: pl.Series, day_first: bool | None) -> pl.Series:
    if texts.str.contains(r"^\d{4}-\d\d-\d\d$").all():
        return _parsed(texts, "%Y-%m-%d")
    dates, times = _without_clock(texts.str.to_lowercase())
    parts = (
        dates.str.replace(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b", "")
        .str.replace_all(r"(\d)(?:st|nd|rd|th)\b|\bof\b", "$1")
        .str.replace(r"([a-z]{3})[a-z]*", " $1 ")
        .str.replace_all(r"[-/., ]+", " ")
        .str.strip_chars()
        .str.replace(r"^(\d{4})(\d\d)(\d\d)$", "$1 $2 $3")
        .str.replace(r"^(\d{4})$", "$1 1 1")
    )
    values = _from_counts(texts)
    for pattern, date_format in _CERTAIN.items():
        values = values.fill_null(_parsed(parts.str.extract(pattern, 0), date_format))
    if (open_ := parts.str.extract(r"^\d\d? \d\d? (?:\d\d|\d{4})$", 0)).null_count() < len(open_):
        values = values.fill_null(_in_likeliest_order(open_, cells, dates, day_first))
    return values + times


def _without_clock(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The dates, and the times in days. A zone's name, such as EST, is passed over; its offset is not."""
    found = texts.str.extract_groups(_CLOCK).struct.unnest()
    clock = pl.col("clock") + pl.col("seconds").fill_null(":00")
    time = pl.coalesce(
        (clock + pl.col("half")).str.to_time("%I:%M:%S%.f%P", strict=False),
        clock.str.to_time("%H:%M:%S%.f", strict=False),
    )
    minutes = pl.col("hours").cast(pl.Int64) * 60 + pl.col("minutes").cast(pl.Int64).fill_null(0)
    offset = (pl.when(pl.col("sign") == "-").then(-minutes).otherwise(minutes) * 60).fill_null(0)
    seconds = pl.when(pl.col("clock").is_null()).then(0).otherwise(time.to_physical() / 1e9 - offset)
    return found["date"].str.strip_chars(" ,").fill_null(texts), found.select(seconds / DAY).to_series()


def _from_counts(texts: pl.Series) -> pl.Series:
    """A spreadsheet's serial number, or seconds or milliseconds since 1970."""
    count = texts.str.extract(r"^[0-9]{5,14}(?:\.[0-9]+)?$", 0).cast(pl.Float64)
    since_1970 = pl.when(count < 1e11).then(count / DAY).otherwise(count / (1000 * DAY))
    return pl.select(
        pl.when(count < 1e5).then(count - _SPREADSHEET_EPOCH).when(count >= 1e8).then(since_1970)
    ).to_series()


def _in_likeliest_order(parts: pl.Series, cells: pl.Series, dates: pl.Series, day_first: bool | None) -> pl.Series:
    """Of the orders that make most cells dates, one that is clearly the right one."""
    long, short = parts.str.extract(r".* \d{4}$", 0), parts.str.extract(r".* \d\d$", 0)
    orders = [_DAY_FIRST, _MONTH_FIRST] if day_first is None else [_DAY_FIRST if day_first else _MONTH_FIRST]
    readings = {order: _parsed(short, order).fill_null(_parsed(long, order.replace("y", "Y"))) for order in orders}
    if day_first is None and long.null_count() == len(long) and not short.str.contains(r"^\d ").any():
        readings[_YEAR_FIRST] = _parsed(short, _YEAR_FIRST)
    fewest = min(values.null_count() for values in readings.values())
    readings = {order: values for order, values in readings.items() if values.null_count() == fewest}
    if fewest > parts.null_count():  # some cell is no date in any order, and will be named
        return next(iter(readings.values()))

    marks = dates.filter(parts.is_not_null()).str.extract(r"\d([-/. ])").fill_null("/")
    if _YEAR_FIRST in readings and len(readings) > 1:
        # Taking days for years scatters a season over decades. Failing that sign, only dashes suggest a year first.
        spans = {order: np.ptp(values.drop_nulls().to_numpy()) for order, values in readings.items()}
        own, other = spans.pop(_YEAR_FIRST), min(spans.values())
        if other > 3 * own + 5 * 365 and marks[0] == "-":
            return readings[_YEAR_FIRST]
        if own > 3 * other + 365 or (marks[0] != "-" and other <= 3 * own + 365):
            del readings[_YEAR_FIRST]
    if _DAY_FIRST in readings and (marks == ".").all():  # Those who write points put the day first.
        readings.pop(_MONTH_FIRST, None)
    first, *others = readings.values()
    for values in others:
        if (differs := (values != first).fill_null(False)).any():
            raise CellError(cells.filter(differs)[0], _doubt(list(readings), marks[0]))
    return first


def _doubt(orders: list[str], mark: str) -> Note:
    if _YEAR_FIRST not in orders:
        choices = Setting("day_first", True), " or ", Setting("day_first", False)
        return Note("doubtful-date", "could be day first or month first. Give ", *choices)
    formats = [part for order in orders for part in (" or ", Setting("date_format", order.replace(" ", mark)))]
    return Note("doubtful-date", "could have the year first or last. Give ", *formats[1:])
