"""A few thousand of a table's rows, and what they show about each column."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.names import MISSING, as_text, encode
from reva.reading import cells
from reva.reading.columns import hints_at, is_remark, mentions
from reva.reading.criteria import usual_grades
from reva.reading.table import Table

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS, _BLOCKS = 2000, 40, 200_000, 4
_NUMBER_LIST = r"^\[?\s*('?-?\d{1,3}(\.\d+)?'?\s*[,;|]?\s*)*\]?$"
_MOMENT = r"^\d{4}[-/]\d\d?[-/]\d\d?|^\d\d?[-/.]\d\d?[-/.]\d{2,4}|^\d\d?:\d\d"


class Sample:
    """The different cells as `texts`, with the `numbers` that they are worth, and the `columns` that hold them."""

    def __init__(self, table: Table) -> None:
        sample = table.frame[_sampled(len(table), table.frame.width)] if len(table) > _FEWEST_ROWS else table.frame
        self.size = sample.height
        encoded = encode(pl.concat([_text(column) for column in sample], rechunk=True))
        self.texts = encoded.names.str.to_lowercase()
        absent = cells.BLANKS | {cells.simplified(code) for code in table.missing_codes}
        self.is_void = np.append(self.texts.is_in(list(absent)).to_numpy(), True)
        self.numbers = np.where(self.is_void, np.nan, np.append(cells.leading_numbers(self.texts), np.nan))
        codes = encoded.codes[0].reshape(sample.width, self.size)
        self.columns = {name: Column(name, at, codes[at], self) for at, name in enumerate(table.columns)}


_taken: WeakKeyDictionary[Table, Sample] = WeakKeyDictionary()


def sample_of(table: Table) -> Sample:
    if table not in _taken:
        _taken[table] = Sample(table)
    return _taken[table]


class Column:
    """A column's sampled cells as `codes` into the `Sample`'s texts, so that equal cells match across columns."""

    def __init__(self, name: str, position: int, codes: Ints, sample: Sample) -> None:
        self.name, self.position, self.codes, self._sample = name, position, codes, sample
        self.filled = codes[codes != MISSING]

    @cached_property
    def kinds(self) -> Ints:
        return np.unique(self.filled)

    @property
    def distinct(self) -> int:
        return len(self.kinds)

    @property
    def repeats(self) -> int:
        return len(self.filled) - self.distinct

    @cached_property
    def texts(self) -> pl.Series:
        """The different cells, in lower case."""
        return self._sample.texts.gather(self.kinds)

    @cached_property
    def values(self) -> Floats:
        """One a row, NaN where it is no number."""
        return self._sample.numbers[self.codes]

    @cached_property
    def numbers(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def is_numeric(self) -> bool:
        return bool(2 * len(self.numbers) > (~self._sample.is_void[self.filled]).sum())

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and bool((self.numbers % 1 == 0).all())

    @cached_property
    def top(self) -> float:
        return float(np.abs(self.numbers).max(initial=0))

    @cached_property
    def grades(self) -> Mapping[str, float] | None:
        """The values of its words, where those are grades."""
        if self.is_numeric or not 0 < self.distinct < 20 or is_remark(self.name):
            return None
        if not self.position or any(hints_at(role, self.name) for role in ("item", "judge")):
            return None
        if self.overlap(next(iter(self._sample.columns.values()))) >= 0.5:  # Teams may be called A, B and C.
            return None
        return usual_grades([text for text in self.texts if text not in cells.BLANKS])

    @cached_property
    def is_serial(self) -> bool:
        """Whether it numbers the rows."""
        count = len(self.codes)
        if count < 3 or len(self.numbers) < count or not self.is_whole or ((steps := np.diff(self.numbers)) <= 0).any():
            return False
        is_counting = bool(np.median(steps) == 1)
        if self.position:
            return is_counting and count >= 12
        return bool(count >= 6 or ((steps == 1).all() and self.numbers[0] in (0, 1)))

    @cached_property
    def is_moment(self) -> bool:
        if self.is_numeric:
            return mentions(self.name, "date timestamp tstamp") or 9e8 < self.numbers.min() <= self.top < 3e9
        return mentions(self.name, "date time timestamp") or self.share(_MOMENT) > 0.8

    @cached_property
    def is_prose(self) -> bool:
        is_said = is_remark(self.name) or mentions(self.name, "summary description")
        return not self.is_numeric and (is_said or self.texts.str.len_chars().to_numpy().mean() > 120)

    @cached_property
    def is_number_list(self) -> bool:
        """Whether a cell holds several scores, as `[6, 5, 8]` or `6;5;8` does. A lone `6,5` is a decimal."""
        is_said = mentions(self.name, "score scores rating ratings marks reviews")
        return is_said and self.share(_NUMBER_LIST) > 0.8 and self.share(r"^\[|\d(\s*[,;|]\s*[-\d.]+){2}|;") > 0.3

    @property
    def is_a_class(self) -> bool:
        """A sex, a yes or no, a grade: too few values for so many rows to be names."""
        return bool(self.grades) or (self.distinct <= 3 and len(self.filled) > 30)

    def share(self, pattern: str) -> float:
        """The share of its filled cells that match."""
        matches = self.texts.str.contains(pattern).to_numpy()
        return float(matches[np.searchsorted(self.kinds, self.filled)].mean()) if len(matches) else 0

    def overlap(self, other: Column) -> float:
        """The share of the smaller set of names that both columns hold."""
        return len(np.intersect1d(self.kinds, other.kinds, True)) / max(min(self.distinct, other.distinct), 1)

    def follows(self, *others: Column) -> bool:
        """Whether rows that agree in the others never differ here."""
        known = ~np.isnan(self.values) if self.is_numeric else self.codes != MISSING
        return distinct_rows([self, *others], known) == distinct_rows(others, known)


def distinct_rows(columns: Sequence[Column], rows: Any = slice(None)) -> int:
    key = np.zeros(len(columns[0].codes[rows]), dtype=np.int64)
    for column in columns:
        key = key * 1_000_003 + column.codes[rows]
    return len(np.unique(key))


def repeated_share(columns: Sequence[Column]) -> float:
    """The share of the rows that fill these columns and repeat an earlier row in them."""
    rows = np.all([column.codes != MISSING for column in columns], axis=0)
    return 1 - distinct_rows(columns, rows) / int(rows.sum()) if rows.any() else 0


def on_one_scale(columns: Collection[Column]) -> bool:
    tops = [column.top for column in columns if column.is_numeric]
    return not tops or max(tops) <= 10 or max(tops) <= 3 * float(np.quantile(tops, 0.1, method="lower"))


def names(columns: Sequence[Column]) -> str | list[str]:
    """As an option's value."""
    return columns[0].name if len(columns) == 1 else [column.name for column in columns]


def _sampled(rows: int, width: int) -> Ints:
    """A few runs of rows from all over, since neighbouring rows show what repeats."""
    count = max(_FEWEST_ROWS, min(_MOST_ROWS, _MOST_CELLS // width))
    if rows <= count:
        return np.arange(rows)
    run = count // _BLOCKS
    return (np.linspace(0, rows - run, _BLOCKS).astype(np.int64)[:, None] + np.arange(run)).ravel()


def _text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.repeat("(not text)", len(column), eager=True)
    return (
        column if column.dtype == pl.String else as_text(column.cast(pl.Int8) if column.dtype == pl.Boolean else column)
    )
