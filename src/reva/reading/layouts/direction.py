"""What a table itself says about the direction of its scale, as in `Score (1 = best)`."""

from __future__ import annotations

import re
from collections.abc import Sequence

import polars as pl

from reva.arrays import Floats
from reva.reading.choices import DoubtError
from reva.reading.table import Table

_MOST_COLUMNS = 50
_BEST = "(best|highest|high|top|excellent|outstanding|exceptional|very good|strongest|sehr gut)"
_ONE_IS_BEST = re.compile(
    rf"(?i)(?<![\w.-])(1\s*([-=:(\u2013]|is|being|means|for)\s*(the )?{_BEST}|{_BEST}\s*(=|is|\()\s*1(?![\d.]\d|\d))"
    r"(?=\s*([^\w\s]|\d|$|(and|to|score|mark|grade|priority)\b))"
)
_LOW_IS_BEST = re.compile(r"(?i)\b(low|small)(er|est)?( \w+)?\s*(is|are|=|the|wins)\s*(better|best)\b")


def states_lower_is_better(table: Table, columns: Sequence[str], scores: Floats) -> bool:
    """True where the marks or all their headers say so. If only some headers do, or the caption, the user is asked."""
    patterns = [_LOW_IS_BEST, *([_ONE_IS_BEST] if scores.min() >= 1 else [])]  # 1 is also the best of 0 to 1.

    def statement(*texts: str) -> str | None:
        return next((found[0] for text in texts for pattern in patterns if (found := pattern.search(text))), None)

    stated = [statement(name) for name in columns[:_MOST_COLUMNS]]
    if all(stated) or statement(
        *(cell for name in columns[:_MOST_COLUMNS] for cell in _first_cells(table.frame[name]))
    ):
        return True
    if said := next(filter(None, stated), None) or statement(table.caption):
        cause = f"the file says {said!r}. Does that hold for all the scores?"
        ways = {"Yes.": {"lower_is_better": True}, "No.": {"lower_is_better": False}}
        raise DoubtError(table.error(None, cause, kind="direction").note, ways)
    return False


def _first_cells(column: pl.Series) -> list[str]:
    return list({cell for cell in column.head(200) if cell and len(cell) > 4}) if column.dtype == pl.String else []
