"""Explain why some items did not reach the floor."""

from __future__ import annotations

import numpy as np

from reva.arrays import Flags
from reva.assignment.connect import Deal
from reva.core.wording import counted, listed, quoted


def causes(deal: Deal) -> str:
    """Sentences that name the items and judges at fault."""
    round_ = deal.round
    short = np.maximum(round_.floor - deal.counts(), 0)
    working = round_.loads > 0
    able = np.zeros(len(short), np.int64)
    for rows in round_.eligible.blocks(np.flatnonzero(short)):
        able[rows] = (round_.eligible.rows(rows) & working).sum(axis=1)
    barred = np.flatnonzero((short > 0) & (able < round_.owed))
    sentences = []
    if len(barred):
        cases = [f"{round_.items[int(i)]!r} (needs {round_.owed[i]}, has {able[i]})" for i in barred]
        sentences.append(f"Too few judges are free to review {listed(cases)}.")
    crowded = (short > 0) & (deal.counts() - round_.counts < able)
    if crowded.any():
        items, judges = _bottleneck(deal, crowded)
        load = int(round_.loads[judges].sum())
        if judges[working].all():
            needed = counted(int(round_.owed.sum()), "review")
            sentences.append(f"The loads add up to {load:,}, and the items need {needed}.")
        else:
            sentences.append(
                f"{quoted(round_.items.filter(items))} can go only to {quoted(round_.judges.filter(judges))}, "
                f"whose loads of {load:,} in all are full."
            )
        sentences.append(f"Left short: {quoted(round_.items.filter(crowded))}.")
    return " ".join(sentences)


def _bottleneck(deal: Deal, short: Flags) -> tuple[Flags, Flags]:
    """The judges who could take a short item, the items that they hold instead, and so on."""
    round_ = deal.round
    items, judges, fresh = short.copy(), np.zeros(len(round_.judges), bool), short
    while fresh.any():
        for rows in round_.eligible.blocks(np.flatnonzero(fresh)):
            free = round_.eligible.rows(rows) & (round_.loads > 0)
            held = np.isin(deal.item, rows)
            free[np.searchsorted(rows, deal.item[held]), deal.judge[held]] = False
            judges |= free.any(axis=0)
        fresh = (np.bincount(deal.item[judges[deal.judge]], minlength=len(items)) > 0) & ~items
        items |= fresh
    return items, judges
