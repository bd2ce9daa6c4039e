"""Who wins, given an order of merit. Many orders are worked through at once, a row each, as lotteries need.

The winners for k places are the best k that keep the quotas: the first entry wins if any such set holds it, then the
second, and so on. A budget buys places one at a time, and stops at the first that it cannot pay for.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Flags, Ints
from reva.decision import crossed
from reva.decision.limits import Limits, by_entry


def select(limits: Limits, orders: Ints) -> Flags:
    """Each order's winners. Where the rules cannot be kept in an order, its row fails `limits.are_kept`."""
    chosen = crossed.select(limits, orders) if len(limits.group) > 1 else _by_one_column(limits, orders)
    return with_leftovers(limits, orders, chosen)


def _by_one_column(limits: Limits, orders: Ints) -> Flags:
    """Each group's best meet its least. The other places go down the order, past those beyond their group's most."""
    needed, allowed = np.zeros(orders.shape, dtype=bool), np.ones(orders.shape, dtype=bool)
    for group in limits.group:
        grouped = np.argsort(group.astype(np.min_scalar_type(len(limits.least)))[orders], axis=1, kind="stable")
        groups = np.sort(group)
        ahead = np.arange(len(group)) - np.searchsorted(groups, groups)
        needed, allowed = (by_entry(grouped, ahead < bound[groups]) for bound in (limits.least, limits.most))
    others = allowed & ~needed
    fits = others.cumsum(1, dtype=np.int32) <= limits.places - needed.sum(1, keepdims=True)
    if limits.budget is not None:
        cost = limits.cost[orders]
        fits &= (cost * others).cumsum(1) <= limits.budget - cost.sum(1, keepdims=True, where=needed)
    return by_entry(orders, needed | (others & fits))


def with_leftovers(limits: Limits, orders: Ints, chosen: Flags) -> Flags:
    """With `fill`, go down the order again, and take whatever still fits."""
    if not limits.fill or limits.budget is None:
        return chosen
    money, places = limits.budget - limits.spent(chosen), limits.places - chosen.sum(1)
    room, rows = limits.most - limits.counts(chosen), np.arange(len(orders))
    hopeful = np.take_along_axis(~chosen & (limits.cost <= money[:, None]), orders, axis=1)
    for step in np.flatnonzero(hopeful.any(0)):
        entry = orders[:, step]
        groups = limits.group[:, entry]
        fits = hopeful[:, step] & (limits.cost[entry] <= money) & (places > 0) & (room[rows, groups] > 0).all(0)
        chosen[rows, entry] |= fits
        money -= limits.cost[entry] * fits
        places -= fits
        room[rows, groups] -= fits
    return chosen
