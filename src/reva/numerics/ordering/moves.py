"""The two objectives, each with its move: take one item out and put it back in the best place.

A sweep moves each item in `visits` once. Above temperature 0, Gumbel `noise` is added to every place's gain, which
picks a place with odds exp(gain / temperature). At 0 the sweeps end as soon as no item can gain, and say so.
Orders are uint32, which spares numba a test for negative indices.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.numerics.jit import compiled

_LONGEST_SLIDE = 24  # While annealing, an item looks no further once it has lost at this many places in a row.


@compiled
def _places(order: Ints) -> Ints:
    places = np.empty(len(order), np.int64)
    for place in range(len(order)):
        places[order[place]] = place
    return places


@compiled
def _move(order: Ints, places: Ints, source: int, target: int) -> None:
    item, step = order[source], 1 if target > source else -1
    for place in range(source, target, step):
        order[place] = order[place + step]
        places[order[place]] = place
    order[target], places[item] = item, target


@compiled
def _next_offset(offset: int, room: int) -> int:
    """Where a move starts to read the noise: a linear congruential step, which is far cheaper than fresh noise."""
    return (offset * 1103515245 + 12345) % 2147483647 % room


@compiled
def sum_above(matrix: Ints, order: Ints) -> int:
    """The sum above the diagonal of the reordered matrix."""
    total = 0
    for place in range(len(order)):
        row = matrix[order[place]]
        for later in order[place + 1 :]:
            total += row[later]
    return total


@compiled
def sweep_above(net: Ints, order: Ints, visits: Ints, temperatures: Floats, noise: Floats) -> bool:
    """Raise `sum_above` of an antisymmetric matrix."""
    size, places, idle, turn = len(order), _places(order), 0, 0
    scaled = np.zeros(len(noise), np.int64)
    for heat in temperatures:
        for at in range(len(noise)):
            scaled[at] = heat * noise[at]
        longest_slide = _LONGEST_SLIDE if heat else size
        for item in visits:
            turn += 1
            jitter = scaled[_next_offset(turn, len(noise) - size) :]
            row, source = net[item], places[item]
            target, best = source, jitter[source]
            gain = slide = 0
            for place in range(source - 1, -1, -1):
                step = row[order[np.uint64(place)]]
                gain, slide = gain + step, (slide + 1) * (step < 0)
                if gain + jitter[np.uint64(place)] > best:
                    target, best = place, gain + jitter[np.uint64(place)]
                if slide == longest_slide:
                    break
            gain = slide = 0
            for place in range(source + 1, size):
                step = row[order[np.uint64(place)]]
                gain, slide = gain - step, (slide + 1) * (step > 0)
                if gain + jitter[np.uint64(place)] > best:
                    target, best = place, gain + jitter[np.uint64(place)]
                if slide == longest_slide:
                    break
            _move(order, places, source, target)
            idle = 0 if heat or target != source else idle + 1
            if idle == size:
                return True
    return False


@compiled
def sum_stretched(matrix: Ints, order: Ints) -> int:
    """The sum above the diagonal of the reordered matrix, each entry times its distance from the diagonal."""
    total = 0
    for place in range(len(order)):
        for later in range(place + 1, len(order)):
            total += matrix[order[place], order[later]] * (later - place)
    return total


@compiled
def sweep_stretched(matrix: Ints, order: Ints, visits: Ints, temperatures: Floats, noise: Floats) -> bool:
    """Raise `sum_stretched`, which is the sum over the order's prefixes of the cut from the prefix to the rest."""
    size, places, idle, turn = len(order), _places(order), 0, 0
    cuts = np.zeros(size + 1, np.int64)  # By the length of the prefix.
    joining = np.empty(size, np.int64)  # What the item adds to the cut of each prefix of the other items.
    for place in range(size):
        _fill_joining(matrix, order, place, joining)
        cuts[place + 1] = cuts[place] + joining[place]
    for heat in temperatures:
        for item in visits:
            turn += 1
            jitter = noise[_next_offset(turn, len(noise) - size) :]
            source = places[item]
            _fill_joining(matrix, order, source, joining)
            for length in range(source + 1, size):
                cuts[length] = cuts[length + 1] - joining[length]
            target, best, gain = 0, 0, 0
            for place in range(size):
                bid = gain + int(heat * jitter[place])
                if place == 0 or bid > best or (bid == best and place == source):
                    target, best = place, bid
                gain += cuts[place + 1] - cuts[place] - joining[place]
            for length in range(size, target, -1):
                cuts[length] = cuts[length - 1] + joining[length - 1]
            _move(order, places, source, target)
            idle = 0 if heat or target != source else idle + 1
            if idle == size:
                return True
    return False


@compiled
def _fill_joining(matrix: Ints, order: Ints, source: int, joining: Ints) -> None:
    item, added = order[source], 0
    for entry in matrix[item]:
        added += entry
    joining[0] = added
    for length in range(1, len(order)):
        other = order[length - 1 if length <= source else length]
        joining[length] = joining[length - 1] - matrix[item, other] - matrix[other, item]
