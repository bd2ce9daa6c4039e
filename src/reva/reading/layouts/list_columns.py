"""A column a list of names, best first, perhaps beside a column of places."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl

from reva.core.lists import Lists
from reva.core.names import MISSING
from reva.core.wording import quoted
from reva.reading.columns import is_remark
from reva.reading.evidence import Evidence
from reva.reading.layouts.entries import Entries, lists_of, names_in, ranks_in
from reva.reading.layouts.layout import Layout, Options, Proposal
from reva.reading.sample import Column
from reva.reading.table import Table


def _columns(evidence: Evidence) -> tuple[Column | None, list[Column]]:
    """The places and the lists."""
    counters = [c for c in evidence.columns[:1] if c.is_serial and not all(c.is_numeric for c in evidence.columns)]
    rank = next(iter(evidence.said("rank") or evidence.named("rank") or counters), None)
    return rank, [column for column in evidence.columns if column is not rank and not is_remark(column.name)]


def propose(evidence: Evidence) -> Iterator[Proposal]:
    given, (_, lists) = evidence.given, _columns(evidence)
    if len(evidence.said("rank")) > 1 or not lists or any(5 * column.repeats > len(column.filled) for column in lists):
        return
    is_told = given.get("kind") == "lists" or "layout" in given
    # A column that shares no name with the rest labels the rows, as in a grid of grades.
    is_shared = any(lists[0].overlap(other) for other in lists[1:50])
    numeric = sum(column.is_numeric for column in lists)
    if is_shared and not numeric and not evidence.named("score"):
        yield Proposal({"layout": "list-columns"}, 0.5)
    elif is_told and (numeric in (0, len(lists)) or "layout" in given):
        yield Proposal({"layout": "list-columns"}, 1)


def build(table: Table, options: Options) -> Lists:
    rank, columns = _columns(Evidence(table, options))
    lists = [column.name for column in columns]
    names = names_in([table.values(name) for name in lists], options)
    ranks = np.arange(len(table), dtype=float) if rank is None else ranks_in(table, [rank.name])[0]
    if rank and (unranked := np.isnan(ranks) & (np.max(names.codes, axis=0) != MISSING)).any():
        raise table.error(int(unranked.argmax()), f"the rank in column {rank.name!r} is blank.")
    judge, rows = np.divmod(np.arange(len(lists) * len(table)), len(table))
    layout, item = f"one list a column ({quoted(lists)}), best first", np.concatenate(names.codes)
    return lists_of(
        Entries(names.names, pl.Series(lists), item, judge, ranks[rows], layout, names.notes, row=rows), table
    )


LAYOUT = Layout("list-columns", "rank", propose, build)
