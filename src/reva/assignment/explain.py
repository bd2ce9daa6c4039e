"""What a plan says about itself."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.assignment import shortfall
from reva.assignment.aim import Aim
from reva.assignment.connect import Design
from reva.assignment.reasons import EVEN, LINK, floor_reason
from reva.core.wording import counted, quoted
from reva.numerics.flow_pairs import counting


def reasons(design: Design, aim: Aim | None, strategy: str) -> pl.Series:
    """Why each review was dealt. An item's first new reviews are those that the floor calls for."""
    otherwise = "near the judge's other items" if strategy == "layered" else EVEN
    round_, item = design.round, design.item
    earlier = np.empty(len(item), np.int64)
    earlier[np.lexsort((design.links, item))] = counting(np.bincount(item))[1]
    for_floor = earlier < round_.owed[item]
    aimed = aim.reason if aim else lambda _: otherwise
    floor = floor_reason(round_.floor, round_.exact)
    words = [
        floor if is_floor else f"{aimed(code)}; {LINK}" if links else aimed(code)
        for code, is_floor, links in zip(item.tolist(), for_floor.tolist(), design.links.tolist(), strict=True)
    ]
    return pl.Series(words, dtype=pl.String)


def notes(design: Design, owed: int, strategy: str) -> list[str]:
    round_, taken, found = design.round, design.taken(), []
    unused = round_.loads - taken
    if owed:
        short = counted(int((design.counts() < round_.floor).sum()), "item")
        found.append(
            f"Still owed after this round: {counted(owed, 'review')}, to bring {short} to {round_.floor}. "
            + shortfall.causes(design)
        )
    if round_.exact and not round_.owed.any():
        found.append(
            f"Every item already has {counted(round_.floor, 'review')}, in or pending. "
            "To deal more, raise --reviews, or leave it out and give loads."
        )
    if not round_.exact and unused.any():
        found.append(
            f"Nothing more is open to {quoted(round_.judges.filter(unused > 0))}, "
            f"so {counted(int(unused.sum()), 'review')} of the loads went unused."
        )
    work = round_.waiting + taken
    if not round_.capped and work[taken > 0].max(initial=0) > work.min() + 1:
        found.append(f"The loads run from {taken.min()} to {taken.max()}, as even as the rules and earlier work allow.")
    if (groups := design.groups()) > 1:
        found.append(
            f"After this round the judges still form {groups:,} groups that share no item, so scores across groups "
            "cannot be compared well. More reviews, or judges who cross tracks, would link them."
        )
    if strategy == "layered" and round_.gains is not None:
        found.append("Layers follow the order of the items, so bids and affinities played no part. Conflicts did.")
    return found
