"""Selection under quotas on several columns, where a place given early can make the quotas impossible later."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace
from functools import partial

import numpy as np

from reva.arrays import Flags, Ints
from reva.decision.cells import Cells
from reva.decision.limits import Limits, by_entry

_MOST_SOLVED = 24  # Orders that go to the integer program in one pass. A lottery does without any others that need it.
_GUESSES, _STRETCH = 4, 256


def select(limits: Limits, orders: Ints) -> Flags:
    if limits.budget is None:
        return _best(limits, orders, np.full(len(orders), limits.places))
    allowed = _walk(replace(limits, least=0 * limits.least), orders, np.full(len(orders), limits.places))
    along = np.take_along_axis(allowed, orders, axis=1)
    chosen = by_entry(orders, along & ((limits.cost[orders] * along).cumsum(1) <= limits.budget))
    if len(short := np.flatnonzero(~limits.keeps_quotas(chosen))):
        chosen[short] = _affordable(limits, orders[short], chosen[short].sum(1), allowed[short].sum(1))
    return chosen


def _affordable(limits: Limits, orders: Ints, guess: Ints, greedy: Ints) -> Flags:
    """The winners for a number of places that the budget pays for, where it does not pay for one more."""
    assert limits.budget is not None
    if not (sizes := Cells(limits).sizes()):
        return np.zeros(orders.shape, dtype=bool)
    fewest, most = sizes
    paid, too_many = np.full(len(orders), fewest - 1), greedy.clip(fewest, most) + 1
    chosen, typical, rounds = np.zeros(orders.shape, dtype=bool), max(int(limits.cost.sum()) // len(limits), 1), 0
    while len(rows := np.flatnonzero(too_many - paid > 1)):
        rounds += 1
        places = (guess if rounds <= _GUESSES else (paid + too_many) // 2).clip(paid + 1, too_many - 1)[rows]
        tried = _best(limits, orders[rows], places)
        left, is_solved = limits.budget - limits.spent(tried), tried.sum(1) == places
        fits = is_solved & (left >= 0)
        chosen[rows[fits | (paid[rows] < fewest)]] = tried[fits | (paid[rows] < fewest)]
        paid[rows[fits]], too_many[rows[~fits]] = places[fits], places[~fits]
        guess[rows] = places + left // typical
        if len(orders) > 1:
            chosen[rows[~is_solved]], too_many[rows[~is_solved]] = False, 0
    return chosen


def _best(limits: Limits, orders: Ints, places: Ints) -> Flags:
    """The walk refuses only what must be refused, so where it ends within the rules, its winners are the best."""
    chosen = _walk(limits, orders, places)
    stuck = np.flatnonzero(~limits.keeps_quotas(chosen) | (chosen.sum(1) != places))
    chosen[stuck] = False
    for row in stuck[:_MOST_SOLVED]:
        chosen[row] = _solved(Cells(limits), orders[row], int(places[row]))
    return chosen


def _walk(limits: Limits, orders: Ints, places: Ints) -> Flags:
    """Take each entry unless its group is full, or some column's minimums need all the places that are left."""
    size, firsts = len(limits.least), np.flatnonzero(np.diff(limits.column, prepend=-1))
    counts, along = np.zeros((len(orders), size), dtype=np.int64), np.zeros(orders.shape, dtype=bool)

    def spare(rows: Ints, held: Ints) -> Ints:
        return np.asarray(places[rows, None] - np.add.reduceat(np.maximum(held, limits.least), firsts, axis=1))

    def advance(rows: Ints, start: int, stop: int) -> None:
        """Take a whole stretch at once, and halve it for the orders in which a limit is reached on the way."""
        held = counts[rows]
        is_open = (held < limits.most) & ((held < limits.least) | (spare(rows, held) > 0)[:, limits.column])
        groups = limits.group.take(orders[rows, start:stop], axis=1) + size * np.arange(len(rows))[:, None]
        taken = np.asarray(is_open.take(groups).all(0))
        held += np.bincount(groups[:, taken].ravel(), minlength=held.size).reshape(held.shape)
        fits = (held <= limits.most).all(1) & (spare(rows, held) >= 0).all(1)
        counts[rows[fits]], along[rows[fits], start:stop] = held[fits], taken[fits]
        if stop - start > 1 and not fits.all():
            advance(rows[~fits], start, (start + stop) // 2)
            advance(rows[~fits], (start + stop) // 2, stop)

    for start in range(0, len(limits), _STRETCH):
        if len(rows := np.flatnonzero(counts.sum(1) < places * len(firsts))):
            advance(rows, start, min(start + _STRETCH, len(limits)))
    return by_entry(orders, along)


def _solved(cells: Cells, order: Ints, places: int) -> Flags:
    """Take the longest run that can be completed. The entry after it is refused, and so is the rest of its cell."""
    chosen, waiting = np.zeros(len(order), dtype=bool), order

    def is_too_long(taken: Ints, run: int) -> bool:
        return not cells.can_complete(taken + cells.count(waiting[:run]), places)

    if is_too_long(cells.count(order[:0]), 0):
        return chosen
    while (left := places - int(chosen.sum())) and len(waiting):
        too_long = partial(is_too_long, cells.count(np.flatnonzero(chosen)))
        run = 0 if too_long(1) else 1 + bisect_left(range(2, min(left, len(waiting)) + 1), True, key=too_long)
        chosen[waiting[:run]] = True
        waiting = waiting[run:][cells.cell[waiting[run:]] != cells.cell[waiting[min(run, len(waiting) - 1)]]]
    return chosen
