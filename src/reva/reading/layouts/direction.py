"""What a table itself says about the direction of its scale, as in `Score (1 = best)`."""

from __future__ import annotations

import re
from collections.abc import Sequence

import polars as pl

from reva.arrays import Floats
from reva.reading.choices import DoubtError
from reva.reading.columns import is_remark, mentions
from reva.reading.table import Table

_MOST_COLUMNS, _FIRST_ROWS, _LAST_ROWS, _LONGEST = 50, 50, 10, 120
_OWN_SCALE = "confidence expertise familiarity priority"
_BEST = "(?:the )?(?:best|highest|top|excellent|outstanding|exceptional|strongest|strong accept|sehr gut)"
_GOOD = f"(?:{_BEST}|(?:very |definitely )?(?:high|good|accept|fund))"
_BAD = "(?:the |very |strong )?(?:worst|poor|bad|weakest|reject|do not fund)"
_IS = r" *(?:[-=:(\u2013]|is|being|means|for) *"
_START = r"(?i)(?<![\w.-])"
# `Criterion 1: Excellent science` says nothing of the scale, so a label must end there.
_END = r"(?:\)|(?= *(?:[^\w ]|\d|$|(?:and|to|priority)\b)))"
_LOW_WINS = r"(?:low|small)(?:er|est)?(?: \w+)? *(?:(?:is|are|=|the) *(?:better|best|good)|wins)"
_SURE = re.compile(rf"{_START}(?:(?P<one>1{_IS}{_BEST}|{_BEST} *(?:=|is|\() *1(?![.,]?\d))|{_LOW_WINS}){_END}")
_LIKELY = re.compile(rf"{_START}(?:(?P<one>1(?:{_IS}| ){_GOOD})|(?P<last>\d{{1,3}})(?:{_IS}| ){_BAD}){_END}")
_CONTRARY = re.compile(rf"{_START}(?:[3-9]|\d\d+){_IS}{_BEST}{_END}")


def states_lower_is_better(table: Table, columns: Sequence[str], scores: Floats) -> bool:
    """True where the marks or all their headers say so plainly. A hint, or a statement elsewhere, is asked about."""
    low, high = scores.min(), scores.max()

    def statement(pattern: re.Pattern[str], *texts: str) -> str | None:
        for found in pattern.finditer("\n".join(texts)):
            # 1 is also the best of 0 to 1, and 3 may be poor on a scale that goes on to 10.
            last = found.groupdict().get("last")
            if not (found["one"] and low < 1) and not (last and int(last) < max(high, 3)):
                return found[0]
        return None

    marked = columns[:_MOST_COLUMNS]
    cells = _some_cells(table, marked)
    is_sure = all(statement(_SURE, name) for name in marked) or statement(_SURE, *cells)
    if is_sure and not _is_contradicted([*marked, *cells]):
        return True
    # Other numbers and a confidence have scales of their own, and a comment speaks of one item.
    others = [name for name in table.visible[:_MOST_COLUMNS] if not is_remark(name) and not mentions(name, _OWN_SCALE)]
    others = [name for name in others if name not in marked and (mentions(name, "scale") or not table.is_numeric(name))]
    texts = [*marked, *cells, *others, table.caption, *_some_cells(table, others)]
    if said := statement(_SURE, *texts) or (None if _is_contradicted(texts) else statement(_LIKELY, *texts)):
        cause = f"the file says {said!r}. Is a lower score better?"
        ways = {"Yes.": {"lower_is_better": True}, "No.": {"lower_is_better": False}}
        raise DoubtError(table.error(None, cause, kind="direction").note, ways)
    return False


def _is_contradicted(texts: list[str]) -> bool:
    return _CONTRARY.search("\n".join(texts)) is not None


def _some_cells(table: Table, columns: Sequence[str]) -> list[str]:
    texts = [table.frame[name] for name in columns if table.frame[name].dtype == pl.String]
    cells = (cell for text in texts for cell in (*text.head(_FIRST_ROWS).to_list(), *text.tail(_LAST_ROWS).to_list()))
    return [cell for cell in dict.fromkeys(cells) if cell and 4 < len(cell) < _LONGEST]
