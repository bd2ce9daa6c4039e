"""The comparisons that were asked before a round: those that have their answers, and those that are pending."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from reva.assignment.live.panel import Panel
from reva.assignment.plan import Plan
from reva.assignment.roll import Roll, as_names
from reva.assignment.task import Task
from reva.core.answers import Answer
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.lists import Lists
from reva.core.names import MISSING
from reva.core.notes import Note
from reva.core.wording import counted
from reva.reading.rosters.columns import as_table
from reva.reading.table import Table


def earlier_answers(data: Games | Lists, items: Roll, judges: Roll) -> list[Answer]:
    """The answers of the listed judges. A judge's several lists are named `ana #1`, `ana #2` and so on."""
    if data.judge is None:
        return []
    item, judge = items.find(data.items), judges.find(data.judges)
    if isinstance(data, Games):
        columns = judge[data.judge], item[data.a], item[data.b], data.result
        rows = zip(*(column[columns[0] != MISSING].tolist() for column in columns), strict=True)
        return [Answer(code, (a, b), (result, 1 - result)) for code, a, b, result in rows]
    judge = np.where(judge == MISSING, judges.find(data.judges.str.replace(r" #[^#]*$", "")), judge)
    shown, places = (np.split(column, data.starts[1:]) for column in (item[data.item], -data.position))
    lists = zip(judge.tolist(), shown, places, strict=True)
    return [Answer(code, tuple(one.tolist()), tuple(place.tolist())) for code, one, place in lists if code != MISSING]


def last_task(data: Games | Lists | None) -> int:
    """The highest number that an order has had, even if some before it never came back."""
    if not isinstance(data, Lists):
        return 0
    return max([len(data), *data.judges.str.extract(r" #(\d{1,9})$").drop_nulls().cast(int)])


def pending_tasks(given: Any, items: Roll, panel: Panel, notes: list[Note]) -> list[tuple[int, tuple[int, ...]]]:
    """From an earlier plan, its file, Tasks, or rows of a judge and her items."""
    given = given.table if isinstance(given, Plan) else given
    if isinstance(given, str | PathLike | Table) or hasattr(given, "columns"):
        given = _rows(as_table(given, "pending"))
    rows = [_flat(row) for row in given or ()]
    codes = iter(items.find(as_names([name for _, *shown in rows for name in shown], "pending tasks")).tolist())
    tasks = [(panel.code(judge, past=True), tuple(next(codes) for _ in shown)) for judge, *shown in rows]
    known = [(judge, shown) for judge, shown in tasks if MISSING not in shown]
    if passed := len(tasks) - len(known):
        notes.append(Note("unknown-name", f"Passed over {counted(passed, 'pending task')} with an unknown item."))
    return known


def _flat(row: Any) -> list[Any]:
    row = (row.judge, row.items) if isinstance(row, Task) else row
    parts = list(row) if isinstance(row, tuple | list) else []
    if len(parts) == 2 and isinstance(parts[1], Iterable) and not isinstance(parts[1], str):
        parts = [parts[0], *parts[1]]
    if len(parts) < 3:
        raise RevaError(f"A pending comparison is a judge and two or more items, not {row!r}.", kind="bad-option")
    return parts


def _rows(table: Table) -> list[Any]:
    column = table.plain_columns
    for roles in (("judge", "a", "b"), ("judge", "task", "item")):
        if column.keys() >= set(roles):
            frame = pl.DataFrame({role: table.text(column[role]) for role in roles}).drop_nulls()
            if "task" in roles:
                frame = frame.group_by("judge", "task", maintain_order=True).agg("item").drop("task")
            return frame.rows()
    cause = "pending comparisons need the columns of a plan: judge, a and b, or judge, task and item."
    raise table.error(None, cause, kind="no-column")
