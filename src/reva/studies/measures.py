"""Distances between two rankings held as arrays, in O(n log n).

Both arrays run over the same items, and a lower value is a better place: pass ranks, or negated ratings. Equal values
are tied. With `top`, NaN marks an item that a list leaves out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reva.arrays import Flags, Floats, Ints
from reva.core.errors import RevaError
from reva.core.notes import Setting
from reva.core.wording import listed, suggestion

Places = NDArray[Any]
Ties = tuple[Ints, Ints]
Share = tuple[float, float]  # An amount and what it is a share of, kept apart so that groups can be pooled.


def between(a: Places, b: Places, measure: str = "kendall", *, top: int | None = None) -> float:
    """One measure. `weighted-kendall` takes its gaps from the values of `b`."""
    return measured([(a, b)], [measure], top=top).popitem()[1]


def measured(
    groups: Iterable[tuple[Places, Places]], measures: Iterable[str], *, top: int | None = None
) -> dict[str, float]:
    """Several measures, which share their sorting, over one or more groups. Pairs across groups do not count."""
    pairs = [_Pair(np.asarray(a), np.asarray(b)) for a, b in groups]
    found = {}
    for measure in (find_measure(name, top) for name in measures):
        shares = [MEASURES[measure](pair) if top is None else TOP_MEASURES[measure](pair, top) for pair in pairs]
        amount, whole = (float(sum(share[side] for share in shares)) for side in (0, 1))
        if top is None and measure.endswith("footrule"):
            whole = 1
        found[measure] = amount / whole if whole else float(measure == "tau")  # no pair, no disagreement
    return found


def find_measure(name: str, top: int | None = None) -> str:
    key = str(name).strip().lower().replace("_", "-")
    if key not in MEASURES:
        raise RevaError(f"There is no measure {name!r}.{suggestion(key, MEASURES)} They are {listed(MEASURES)}.")
    if top is not None and key not in TOP_MEASURES:
        raise RevaError(
            f"{key} compares whole rankings. With ", Setting("top"), f", choose {' or '.join(TOP_MEASURES)}."
        )
    return key


def ranks(places: Places) -> Ties:
    """The first and the last position, from 1, of each item's tie. NaN comes last."""
    order = np.argsort(places)
    ascending = places[order]
    is_start = np.append(True, ascending[1:] != ascending[:-1])
    first, last = np.empty((2, len(places)), dtype=np.int64)
    if is_start.all():
        first[order] = np.arange(1, len(places) + 1)
        return first, first
    starts = np.flatnonzero(is_start)
    sizes = np.diff(starts, append=len(places))
    first[order], last[order] = np.repeat(starts + 1, sizes), np.repeat(starts + sizes, sizes)
    return first, last


class _Pair:
    """Two rankings, and what several measures need of them."""

    def __init__(self, a: Places, b: Places) -> None:
        self.places, self.size = (a, b), len(a)

    @cached_property
    def ties(self) -> list[Ties]:
        return [ranks(places) for places in self.places]

    @cached_property
    def positions(self) -> list[Floats]:
        """From 1; tied items share their mean."""
        return [(first + last) / 2 for first, last in self.ties]

    @cached_property
    def counts(self) -> tuple[int, int, int]:
        """How many pairs are in the same order, in opposite order, and tied on one side only."""
        if (table := _cross_table(*self.places)) is not None:
            above = np.cumsum(table, axis=0) - table
            left = np.cumsum(above, axis=1)
            same, opposite = int((table * (left - above)).sum()), int((table * (left[:, -1:] - left)).sum())
            return same, opposite, _pairs(self.size) - same - opposite - int((table * (table - 1)).sum()) // 2
        (first_a, last_a), (first_b, last_b) = self.ties
        tied_a, tied_b = int((last_a - first_a).sum()) // 2, int((last_b - first_b).sum()) // 2
        tied_both = 0
        if tied_a or tied_b:  # Each side's ties are broken by the other, so that no tied pair is an inversion.
            keys = np.sort(first_b << 32 | first_a)
            sizes = np.diff(np.flatnonzero(keys[1:] != keys[:-1]), prepend=-1, append=self.size - 1)
            tied_both = int(sizes @ (sizes - 1)) // 2
            permutation = np.sort(keys << 32 | np.arange(self.size)) & 0xFFFFFFFF
        else:
            permutation = np.empty(self.size, dtype=np.int32)
            permutation[first_a - 1] = first_b - 1
        opposite = _inversions(permutation)
        return _pairs(self.size) - opposite - tied_a - tied_b + tied_both, opposite, tied_a + tied_b - 2 * tied_both

    def listed(self, side: int, top: int) -> Flags:
        """A tie across the cut is kept whole, as nothing says which of it to drop."""
        return np.asarray((self.ties[side][0] <= top) & ~np.isnan(self.places[side]))


def _pairs(count: int) -> int:
    return count * (count - 1) // 2


def _cross_table(a: Places, b: Places) -> Ints | None:
    """How many items have each two places, where ties leave fewer such cells than items. A sample rules most out."""
    for step in (len(a) // 1000 + 1, 1):
        rows, columns = np.unique(a[::step]), np.unique(b[::step])
        if not 0 < len(rows) * len(columns) <= len(a) // 2:
            return None
    cells = np.searchsorted(rows, a) * len(columns) + np.searchsorted(columns, b)
    return np.bincount(cells, minlength=len(rows) * len(columns)).reshape(len(rows), -1)


def _inversions(permutation: Ints) -> int:
    """Split on each bit, highest first. Within a block, a low value has passed every high one that stands before it."""
    size = 1 << (len(permutation) - 1).bit_length()
    values = np.arange(size, dtype=np.int32)
    values[: len(permutation)] = permutation
    total, half = 0, size // 2
    while half:
        is_low = values & half == 0
        low = np.flatnonzero(is_low)
        total += int((low & (2 * half - 1)).sum()) - size // (2 * half) * _pairs(half)
        values = np.concatenate([values.take(low), values.compress(~is_low)])
        half //= 2
    return total


def _kendall(pair: _Pair) -> Share:
    _, opposite, half_tied = pair.counts
    return opposite + half_tied / 2, _pairs(pair.size)


def _tau(pair: _Pair) -> Share:
    same, opposite, _ = pair.counts
    return same - opposite, _pairs(pair.size)


def _weighted_kendall(pair: _Pair) -> Share:
    """A sum of gaps over pairs is a sum over items, each value times how many it passed, so no pair is visited."""
    other, own = pair.positions
    centred = pair.places[1] - np.median(pair.places[1])
    return max(float(centred @ (own - other)), 0), float(centred @ (2 * own - pair.size - 1))


def _footrule(pair: _Pair) -> Share:
    return float(np.abs(np.subtract(*pair.positions)).sum()), 1


def _weighted_footrule(pair: _Pair) -> Share:
    return _weighted_moves(*pair.positions), 1


def _weighted_moves(a: Floats, b: Floats) -> float:
    return float((np.abs(a - b) / np.minimum(a, b)).sum())


def _top_tau(pair: _Pair, top: int) -> Share:
    in_a, in_b = kept = [pair.listed(side, top) for side in (0, 1)]
    union = _Pair(*(np.where(kept[side], pair.ties[side][0], np.inf)[in_a | in_b] for side in (0, 1)))
    same, opposite, _ = union.counts
    unlisted = _pairs(int((in_a & ~in_b).sum())) + _pairs(int((in_b & ~in_a).sum()))
    return same - opposite - unlisted, _pairs(union.size) - unlisted


def _top_weighted_footrule(pair: _Pair, top: int) -> Share:
    top = min(top, max(int((~np.isnan(places)).sum()) for places in pair.places))
    harmonic, half = np.append(0, np.cumsum(1 / np.arange(1, top + 1))), top // 2
    # The formula gives 1 for lists of one, which would make them all alike.
    outside = (top - 4 * half + 2 * (top + 1) * harmonic[half]) / harmonic[top] if top > 1 else 2
    moves = _weighted_moves(*(_cut_positions(pair, side, top, outside) for side in (0, 1)))
    return moves / (2 * outside * harmonic[top] - 2 * top), 1


def _cut_positions(pair: _Pair, side: int, top: int, outside: float) -> Floats:
    """Every position past the cut is `outside`, and tied items share the mean of theirs."""
    cut, kept = np.full(pair.size, outside, dtype=float), pair.listed(side, top)
    first, last = (end[kept] for end in pair.ties[side])
    inside = np.minimum(last, top)
    cut[kept] = ((first + inside) / 2 * (inside - first + 1) + outside * (last - inside)) / (last - first + 1)
    return cut


MEASURES: dict[str, Callable[[_Pair], Share]] = {
    "kendall": _kendall,
    "tau": _tau,
    "weighted-kendall": _weighted_kendall,
    "footrule": _footrule,
    "weighted-footrule": _weighted_footrule,
}
TOP_MEASURES: dict[str, Callable[[_Pair, int], Share]] = {
    "tau": _top_tau,
    "weighted-footrule": _top_weighted_footrule,
}
