"""A row a small batch that one judge put in order: `system1, system2, system3, rank1, rank2, rank3`."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reva.core.lists import Lists
from reva.core.wording import quoted
from reva.reading.evidence import Evidence
from reva.reading.layouts.entries import Entries, lists_of, names_in, ranks_in
from reva.reading.layouts.layout import Layout, Options, Proposal
from reva.reading.layouts.slots import numbered
from reva.reading.table import Table


def propose(evidence: Evidence) -> Iterator[Proposal]:
    given = evidence.given
    if "item" in given or "rank" in given:
        if len(evidence.said("item")) == len(evidence.said("rank")) > 1:
            yield Proposal({"item": given["item"], "rank": given["rank"]}, 0)
    elif found := numbered(evidence.table.visible, "item", "rank"):
        yield Proposal({"item": list(found), "rank": list(found.values())}, -1.5)


def build(table: Table, options: Options) -> Lists:
    items, places = table.several(options["item"]), table.several(options["rank"])
    names, (ranks, notes) = names_in([table.values(name) for name in items], options), ranks_in(table, places)
    ranks[ranks < 0] = np.nan  # A batch that was skipped has -1 for its places.
    rows = np.tile(np.arange(len(table)), len(items))
    layout = f"one list a row, with items in {quoted(items)} and their ranks in {quoted(places)} (lower is better)"
    item = np.concatenate(names.codes)
    return lists_of(
        Entries(names.names, table.row_names(), item, rows, ranks, layout, (*names.notes, *notes), row=rows), table
    )


LAYOUT = Layout("batches", "item rank judge", propose, build)
