"""Order items by locking their pairs, strongest first, unless the reverse already follows (Tideman, 1987).

Pairs are never all sorted at once. Each pass takes the next slice of those still undecided, so the memory is
four bytes a pair. What is decided lives in two bit matrices, kept transitively closed.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.numerics.jit import compiled
from reva.numerics.whole import FULL_SCALE, rescaled
from reva.progress import task

_ITEM_BITS = 15
_ITEM_MASK = (1 << _ITEM_BITS) - 1
_SLICE, _MOST_SLICES, _SAMPLES_A_SLICE = 200_000, 48, 200
_LOCKS_A_CALL = 100_000

# What orders the pairs, as a tuple for numba:
# strengths, the least strength that sets a direction, averages on the strengths' scale, counts, draw
Contest = tuple[Ints, int, Floats, Ints, Ints]


@dataclass(frozen=True)
class Locked:
    order: Ints
    drawn: Flags  # Items in a pair that the draw settled.


@compiled
def pair_index(first: Ints | int, second: Ints | int, size: int) -> Ints | int:
    """Where the pair first < second stands among all pairs, listed row by row."""
    return first * (2 * size - first - 3) // 2 + second - 1


def lock_pairs(strengths: Ints, averages: Floats, counts: Ints, draw: Ints, threshold: int = 0) -> Locked:
    """Lock every pair of up to 32,768 items.

    `strengths` is int32 up to FULL_SCALE, by `pair_index`, and negative where the second item wins. A pair at 0 or
    under `threshold` points to the lower average instead, then to the lower count, then to the lower `draw`.
    Equal strengths go by the winner's lead in average, then by the two counts together, then by the draw.
    """
    size, holder = len(averages), np.argsort(draw)
    contest = (strengths, max(threshold, 1), rescaled(averages), counts.astype(np.int64), np.argsort(holder))
    above, below = np.zeros((2, size, (size + 63) // 64), np.uint64)
    drawn = np.zeros(size, np.bool_)
    floors = _floors(contest)
    with task("Locking pairs", len(floors)) as advance:
        for floor in floors:
            keys = _undecided_keys(contest, above, below, floor, 2 * len(strengths) // len(floors))
            for start in range(0, len(keys), _LOCKS_A_CALL):
                _lock(keys[start : start + _LOCKS_A_CALL], contest, holder, above, below, drawn)
            advance()
    return Locked(np.argsort(np.bitwise_count(above).sum(axis=1)), drawn)


def _floors(contest: Contest) -> list[tuple[int, int]]:
    """Descending keys that cut the pairs into slices of about equal size. They affect the speed only."""
    slices = min(len(contest[0]) // _SLICE, _MOST_SLICES)
    sample = np.random.default_rng(0).integers(len(contest[2]) or 1, size=(slices * _SAMPLES_A_SLICE, 2))
    keys = sorted((_key(contest, min(pair), max(pair)) for pair in sample.tolist() if pair[0] != pair[1]), reverse=True)
    return [*keys[_SAMPLES_A_SLICE::_SAMPLES_A_SLICE], (-1, -1)]


def _undecided_keys(contest: Contest, above: Ints, below: Ints, floor: tuple[int, int], room: int) -> Ints:
    """The keys from `floor` up of the pairs not yet decided, one a row, descending."""
    keys = np.empty((2, room), np.int64)
    found = _collect(contest, above, below, floor, keys)
    if found > room:
        return _undecided_keys(contest, above, below, floor, found)
    frame = pl.DataFrame({"major": keys[0, :found], "minor": keys[1, :found]})
    return np.require(frame.sort("major", "minor", descending=True).to_numpy(order="c"), requirements=["C", "W"])


@compiled
def _key(contest: Contest, first: int, second: int) -> tuple[int, int]:
    """A pair's place in the queue: (strength, lead), (total count, winner's draw, loser's draw)."""
    strengths, threshold, averages, counts, draw = contest
    strength = strengths[pair_index(first, second, len(draw))]
    lead = round(averages[first] - averages[second])
    fallback = lead if lead else (counts[first] - counts[second]) * len(draw) + draw[first] - draw[second]
    if (strength if abs(strength) >= threshold else fallback) < 0:
        first, second, lead = second, first, -lead
    total = counts[first] + counts[second]
    major = (abs(strength) << 32) + lead + FULL_SCALE
    return major, (total << _ITEM_BITS | draw[first]) << _ITEM_BITS | draw[second]


@compiled
def _bit(item: int) -> np.uint64:
    return np.uint64(1) << np.uint64(item & 63)


@compiled
def _collect(contest: Contest, above: Ints, below: Ints, floor: tuple[int, int], keys: Ints) -> int:
    strengths, size, found = contest[0], len(above), 0
    for first in range(size):
        row = pair_index(first, 0, size)
        for second in range(first + 1, size):
            if abs(strengths[row + second]) < floor[0] >> 32:
                continue
            if (above[first, second >> 6] | below[first, second >> 6]) & _bit(second):
                continue
            major, minor = _key(contest, first, second)
            if major > floor[0] or (major == floor[0] and minor >= floor[1]):
                if found < keys.shape[1]:
                    keys[0, found], keys[1, found] = major, minor
                found += 1
    return found


@compiled
def _lock(keys: Ints, contest: Contest, holder: Ints, above: Ints, below: Ints, drawn: Flags) -> None:
    _, threshold, _, counts, _ = contest
    words = above.shape[1]
    bits, places = np.empty((2, words), np.uint64), np.empty((2, words), np.int64)
    was_open = np.empty(len(keys), np.bool_)
    tie_end = 0
    for at in range(len(keys)):
        major, minor = keys[at, 0], keys[at, 1]
        # Look at a run of perfectly tied pairs before any is locked: one that is overruled later lost by the draw.
        while tie_end < len(keys) and keys[tie_end, 0] == major and not (keys[tie_end, 1] ^ minor) >> 2 * _ITEM_BITS:
            winner, loser = holder[keys[tie_end, 1] >> _ITEM_BITS & _ITEM_MASK], holder[keys[tie_end, 1] & _ITEM_MASK]
            was_open[tie_end] = not (above[winner, loser >> 6] | below[winner, loser >> 6]) & _bit(loser)
            tie_end += 1
        winner, loser = holder[minor >> _ITEM_BITS & _ITEM_MASK], holder[minor & _ITEM_MASK]
        if not was_open[at] or below[winner, loser >> 6] & _bit(loser):
            continue
        overruled = above[winner, loser >> 6] & _bit(loser) != 0
        level = major >> 32 < threshold and major & 0xFFFFFFFF == FULL_SCALE and counts[winner] == counts[loser]
        if overruled or level:
            drawn[winner] = drawn[loser] = True
        if not overruled:
            uppers = _newly_linked(above, winner, loser, bits[0], places[0])
            lowers = _newly_linked(below, loser, winner, bits[1], places[1])
            _link(below, bits[0], places[0, :uppers], bits[1], places[1, :lowers])
            _link(above, bits[1], places[1, :lowers], bits[0], places[0, :uppers])


@compiled
def _newly_linked(reach: Ints, item: int, other: int, bits: Ints, places: Ints) -> int:
    """Fill `bits` with the item and what it reaches but `other` does not, and `places` with the words in use."""
    for word in range(len(bits)):
        bits[word] = reach[item, word] & ~reach[other, word]
    bits[item >> 6] |= _bit(item)
    used = 0
    for word in range(len(bits)):
        places[used] = word
        used += bits[word] != 0
    return used


@compiled
def _link(reach: Ints, sources: Ints, source_places: Ints, targets: Ints, target_places: Ints) -> None:
    """Let every source reach every target."""
    for word in source_places:
        left = sources[word]
        while left:
            lowest = left & (~left + np.uint64(1))
            left ^= lowest
            source = word * 64 + int(np.log2(lowest) + 0.5)
            for place in target_places:
                reach[source, place] |= targets[place]
