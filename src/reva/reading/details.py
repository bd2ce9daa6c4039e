"""What a table of scores says beside them: facts about the items, and the judges' comments."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.reading.columns import JUDGE_WORDS, is_remark, mentions
from reva.reading.table import Table

_TRIED_FIRST = 5000  # rows, which rule out most columns before all are read
_MOST_COLUMNS = 200
_COMMITTEE = r"(t?pc|committee|chair|editor|organi[sz]er|panel|board|jury|staff|teacher|judge|reviewer)s?(?![a-z])"
_PRIVATE = re.compile(
    r"(?i)confidential|privat|internal|hidden|secret|committee|chair|editor|organi[sz]er|(?<![a-z])(t|com)?pc(?![a-z])"
    rf"|(for|to)[ _](the[ _])?{_COMMITTEE}|{_COMMITTEE}[ _]only|\b(not|never) (for|to|shared|shown|sent|visible)\b"
)
_ASIDE = re.compile(rf"(?i)^((confidential|private) ?)?(com_?pc|(for|to) (the )?{_COMMITTEE}( only)?)?$")
_ADVICE = re.compile(
    r"(?i)^com_?aut$|review[ _]text|main[ _]review|suggestion|advice|critique|"
    r"(for|to)[ _](the[ _])?(author|applicant|student|team)"
)


def _is_comment(header: str) -> bool:
    return is_remark(header) or bool(_ADVICE.search(header) or _ASIDE.search(header))


def is_private(header: str) -> bool:
    """Whether a column is marked as the committee's own. It reaches the meeting's agenda, and never a letter."""
    return _PRIVATE.search(header) is not None


def attributes(
    table: Table, columns: Collection[str], item: Ints, rows: Ints | None, title: str | None
) -> pl.DataFrame:
    """A row for each item: the `title`, and the columns that never differ for one item. `rows` are each score's."""
    plain = [name for name in columns if not table.frame[name].dtype.is_nested() and not _is_comment(name)]
    frame = table.frame.select(pl.selectors.by_name(plain[:_MOST_COLUMNS])).select(pl.exclude(pl.Object))
    for count in (_TRIED_FIRST, len(item)):
        if frame.width:
            part = frame.head(count) if rows is None else frame[rows[:count]]
            counts = part.select(pl.all().drop_nulls().n_unique().over(pl.Series(item[:count])).max())
            frame = pl.DataFrame([c for c in frame if counts[c.name][0] <= 1 and c.null_count() < len(c)])
    facts = {column.name: column for column in frame} | ({} if title is None else {"title": table.text(title)})
    if title is None:
        facts.pop("title", None)
    return pl.DataFrame({name: _one_each(column, item, rows) for name, column in facts.items()})


def _one_each(column: pl.Series, item: Ints, rows: Ints | None) -> pl.Series:
    column = column if rows is None else column.gather(rows)
    known = np.flatnonzero(column.is_not_null())
    source = np.full(int(item.max()) + 1, len(column))
    source[item[known]] = known
    return column.extend_constant(None, 1).gather(source)


def aliases(table: Table, columns: Collection[str], item: Ints, judge: Ints, rows: Ints | None) -> tuple[str, ...]:
    """The names and addresses in columns that say that they are the judges', or that follow the judge alone."""
    found = set[str]()
    for name in columns:
        if re.search(r"(?i)(name|mail)s?( address)?$", name) and not table.frame[name].dtype.is_nested():
            cells = table.text(name) if rows is None else table.text(name).gather(rows)
            follows = [
                cells.to_frame("cell").with_columns(key=key).n_unique() == len(np.unique(key)) for key in (judge, item)
            ]
            if mentions(name, JUDGE_WORDS) or follows == [True, False]:
                found.update(cells.drop_nulls().unique())
    return tuple(sorted(found))


def comments(table: Table, columns: Collection[str], rows: Ints | None) -> pl.DataFrame:
    """A row for each score."""
    texts = [table.frame[name] for name in columns if _is_comment(name)]
    frame = pl.DataFrame([c for c in texts if c.dtype == pl.String and c.null_count() < len(c)])
    return frame[rows] if frame.width and rows is not None else frame
