"""Distances between two rankings held as arrays, in O(n log n).

Both arrays run over the same items, and a lower value is a better place: pass ranks, or negated ratings. Equal values
are tied. With `top`, NaN marks an item that a list leaves out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reva.arrays import Floats, Ints
from reva.errors import RevaError, listed, suggestion

Places = NDArray[Any]
Share = tuple[float, float]  # An amount and what it is a share of, kept apart so that groups can be pooled.


def between(a: Places, b: Places, measure: str = "kendall", *, top: int | None = None) -> float:
    """One measure. `weighted-kendall` takes its gaps from the values of `b`."""
    return pooled([(a, b)], measure, top=top)


def pooled(groups: Iterable[tuple[Places, Places]], measure: str = "kendall", *, top: int | None = None) -> float:
    """One measure over several groups, counting only the pairs within a group."""
    measure = find_measure(measure, top)
    shares = [MEASURES[measure](a, b) if top is None else TOP_MEASURES[measure](a, b, top) for a, b in groups]
    amount, whole = (float(sum(share[side] for share in shares)) for side in (0, 1))
    if top is None and measure.endswith("footrule"):
        return amount
    return amount / whole if whole else float(measure == "tau")  # without a pair there is no disagreement


def find_measure(name: str, top: int | None = None) -> str:
    key = str(name).strip().lower().replace("_", "-")
    if key not in MEASURES:
        raise RevaError(f"There is no measure {name!r}.{suggestion(key, MEASURES)} They are {listed(MEASURES)}.")
    if top is not None and key not in TOP_MEASURES:
        raise RevaError(f"{key} compares whole rankings. With top, choose {' or '.join(TOP_MEASURES)}.")
    return key


def ranks(places: Places) -> tuple[Ints, Ints]:
    """The first and the last position, from 1, of each item's tie."""
    _, tie, sizes = np.unique(places, return_inverse=True, return_counts=True)
    last = np.cumsum(sizes)
    return (last - sizes + 1)[tie], last[tie]


def positions(places: Places) -> Floats:
    """Positions from 1, where tied items share their mean."""
    first, last = ranks(places)
    return (first + last) / 2


def _pairs(count: int) -> int:
    return count * (count - 1) // 2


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


def _pair_counts(a: Places, b: Places) -> tuple[int, int, int]:
    """How many pairs are in the same order, in opposite order, and tied on one side only."""
    size = len(a)
    (first_a, last_a), (first_b, last_b) = ranks(a), ranks(b)
    tied_a, tied_b = int((last_a - first_a).sum()) // 2, int((last_b - first_b).sum()) // 2
    tied_both, at_a, at_b = 0, first_a - 1, first_b - 1
    if tied_a or tied_b:  # Each side's ties are broken by the other, so that no tied pair is an inversion.
        by_a, by_b = first_a * (size + 1) + first_b, first_b * (size + 1) + first_a
        tied_both = _pairs_of(np.unique(by_a, return_counts=True)[1])
        at_a[np.argsort(by_a, kind="stable")] = at_b[np.argsort(by_b, kind="stable")] = np.arange(size)
    permutation = np.empty(size, dtype=np.int32)
    permutation[at_a] = at_b
    opposite = _inversions(permutation)
    return _pairs(size) - opposite - tied_a - tied_b + tied_both, opposite, tied_a + tied_b - 2 * tied_both


def _pairs_of(sizes: Ints) -> int:
    return int(sizes @ (sizes - 1)) // 2


def _kendall(a: Places, b: Places) -> Share:
    _, opposite, half_tied = _pair_counts(a, b)
    return opposite + half_tied / 2, _pairs(len(a))


def _tau(a: Places, b: Places) -> Share:
    same, opposite, _ = _pair_counts(a, b)
    return same - opposite, _pairs(len(a))


def _weighted_kendall(a: Places, b: Places) -> Share:
    """A sum of gaps over pairs is a sum over items, each value times how many it passed, so no pair is visited."""
    own = positions(b)
    centred = b - np.median(b)
    return max(float(centred @ (own - positions(a))), 0), float(centred @ (2 * own - len(b) - 1))


def _footrule(a: Places, b: Places) -> Share:
    return float(np.abs(positions(a) - positions(b)).sum()), 1


def _weighted_footrule(a: Places, b: Places) -> Share:
    return _weighted_moves(positions(a), positions(b)), 1


def _weighted_moves(a: Floats, b: Floats) -> float:
    return float((np.abs(a - b) / np.minimum(a, b)).sum())


def _listed_ranks(places: Places) -> tuple[Floats, Floats]:
    first, last = ranks(places)
    return np.where(np.isnan(places), np.inf, first), np.where(np.isnan(places), np.inf, last)


def in_top(places: Places, top: int) -> NDArray[np.bool_]:
    """A tie across the cut is kept whole, as nothing says which of it to drop."""
    return _listed_ranks(places)[0] <= top


def _top_tau(a: Places, b: Places, top: int) -> Share:
    in_a, in_b = in_top(a, top), in_top(b, top)
    union = in_a | in_b
    first_a, first_b = (np.where(kept, ranks(places)[0], np.inf)[union] for kept, places in ((in_a, a), (in_b, b)))
    same, opposite, _ = _pair_counts(first_a, first_b)
    unlisted = _pairs(int((in_a & ~in_b).sum())) + _pairs(int((in_b & ~in_a).sum()))
    return same - opposite - unlisted, _pairs(int(union.sum())) - unlisted


def _top_weighted_footrule(a: Places, b: Places, top: int) -> Share:
    top = min(top, max(int((~np.isnan(places)).sum()) for places in (a, b)))
    harmonic = np.r_[0, np.cumsum(1 / np.arange(1, top + 1))]
    half = top // 2
    # The formula gives 1 for lists of one, which would make them all alike.
    outside = (top - 4 * half + 2 * (top + 1) * harmonic[half]) / harmonic[top] if top > 1 else 2
    moves = _weighted_moves(_cut_positions(a, top, outside), _cut_positions(b, top, outside))
    return moves / (2 * outside * harmonic[top] - 2 * top), 1


def _cut_positions(places: Places, top: int, outside: float) -> Floats:
    """Every position past the cut is `outside`, and tied items share the mean of theirs."""
    first, last = _listed_ranks(places)
    cut, kept = np.full(len(places), outside, dtype=float), first <= top
    first, last = first[kept], last[kept]
    inside = np.minimum(last, top)
    cut[kept] = ((first + inside) / 2 * (inside - first + 1) + outside * (last - inside)) / (last - first + 1)
    return cut


MEASURES: dict[str, Callable[[Places, Places], Share]] = {
    "kendall": _kendall,
    "tau": _tau,
    "weighted-kendall": _weighted_kendall,
    "footrule": _footrule,
    "weighted-footrule": _weighted_footrule,
}
TOP_MEASURES: dict[str, Callable[[Places, Places, int], Share]] = {
    "tau": _top_tau,
    "weighted-footrule": _top_weighted_footrule,
}
