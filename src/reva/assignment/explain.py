"""What a plan says about itself."""

from __future__ import annotations

import polars as pl

from reva.assignment import shortfall
from reva.assignment.aim import Aim
from reva.assignment.connect import Deal
from reva.assignment.reasons import EVEN, LINK, floor_reason
from reva.core.notes import Note, Setting
from reva.core.wording import counted, quoted
from reva.numerics.grouping import turns


def reasons(deal: Deal, aim: Aim | None, strategy: str) -> pl.Series:
    """Why each review was dealt. An item's first new reviews are those that the floor calls for."""
    otherwise = "near the judge's other items" if strategy == "layered" else EVEN
    round_, item = deal.round, deal.item
    for_floor = turns(item, by=deal.links) < round_.owed[item]
    aimed = aim.reason if aim else lambda _: otherwise
    floor = floor_reason(round_.floor, round_.exact)
    words = [
        floor if is_floor else f"{aimed(code)}; {LINK}" if links else aimed(code)
        for code, is_floor, links in zip(item.tolist(), for_floor.tolist(), deal.links.tolist(), strict=True)
    ]
    return pl.Series(words, dtype=pl.String)


def notes(deal: Deal, owed: int, strategy: str) -> list[Note]:
    round_, taken = deal.round, deal.taken()
    found: list[Note] = []
    if owed:
        short = round_.items.filter(deal.counts() < round_.floor)
        cause = f"Still owed after this round: {counted(owed, 'review')}, to bring {counted(len(short), 'item')} to "
        found.append(Note("floor-unreachable", f"{cause}{round_.floor}. ", shortfall.causes(deal), names=short))
    if round_.exact and not round_.owed.any():
        cause = f"Every item already has {counted(round_.floor, 'review')}, in or pending. To deal more, raise "
        found.append(Note("floor-met", cause, Setting("reviews"), ", or leave it out and give loads."))
    if (unused := ((round_.least if round_.exact else round_.loads) - taken).clip(0)).any():
        idle, loads = round_.judges.filter(unused > 0), "least loads" if round_.exact else "loads"
        cause = f"Nothing more is open to {quoted(idle)}, so {counted(int(unused.sum()), 'review')} of the {loads} "
        found.append(Note("load-unused", f"{cause}went unused.", names=idle))
    work = round_.waiting + taken
    if not round_.capped and work[taken > 0].max(initial=0) > work.min() + 1:
        cause = f"The loads run from {taken.min()} to {taken.max()}, as even as the rules and earlier work allow."
        found.append(Note("loads-uneven", cause))
    if (groups := deal.groups()) > 1:
        cause = (
            f"After this round the judges still form {groups:,} groups that share no item, so scores across groups "
            "cannot be compared well. More reviews, or judges who cross tracks, would link them."
        )
        found.append(Note("groups-apart", cause))
    if strategy == "layered" and round_.gains is not None:
        cause = "Layers follow the order of the items, so bids and affinities played no part. Conflicts did."
        found.append(Note("bids-unused", cause))
    return found
