"""The loops of the dynamic model: expectation propagation along each item's chain of playing days.

After Dangauthier, Herbrich, Minka and Graepel (2007), TrueSkill Through Time, with a state of two parts, level and
form, as in Maystre, Kristof and Grossglauser (2019), Pairwise Comparisons with Flexible Time-Dynamics.

A node is an item on a day when it plays. A belief about level and form is five numbers: two means, then the entries
11, 12 and 22 of the covariance. A site is what one game says of one strength: a precision, and that times a mean.
All the games of a day are weighed against the same beliefs, so that their order plays no part.
"""

from __future__ import annotations

import math

import numpy as np

from reva.arrays import Floats, Ints
from reva.numerics.jit import compiled

DEGREES_OF_FREEDOM = 12.0  # Of the Student t for margins: a wild one counts for nothing, and normal ones lose 2%.
OUTLIER = 8.0  # Deviations. A margin beyond them has no say in the settings, or one slip would widen every interval.
LOGISTIC_VARIANCE = 8 / math.pi  # That of the normal curve with the logistic's slope at 0 (MacKay, 1992).


@compiled
def number_nodes(day_games: Ints, entrants: Ints, weight: Floats, size: int) -> tuple[Ints, Ints, Ints, Ints, Floats]:
    """Each entrant's node (or -1), each day's first node, and each node's item, previous node and games."""
    member, latest = np.full(entrants.shape, -1, np.int32), np.full(size, -1, np.int32)
    item, previous = np.empty(entrants.size, np.int32), np.empty(entrants.size, np.int32)
    day_nodes, games, count = np.zeros(len(day_games), np.int64), np.zeros(entrants.size), 0
    for day in range(len(day_games) - 1):
        for game in range(day_games[day], day_games[day + 1]):
            for slot in range(entrants.shape[1]):
                who = entrants[game, slot]
                if who >= 0:
                    if latest[who] < day_nodes[day]:
                        item[count], previous[count], latest[who] = who, latest[who], count
                        count += 1
                    member[game, slot] = latest[who]
                    games[latest[who]] += weight[game]
        day_nodes[day + 1] = count
    return member, day_nodes, item[:count].copy(), previous[:count].copy(), games[:count].copy()


@compiled
def carried(previous: Ints, games: Floats, kept: Floats) -> Floats:
    """Each node's earlier games, of which the share `kept` survives each step."""
    total = np.zeros(len(previous))
    for node in range(len(previous)):
        if previous[node] >= 0:
            total[node] = (total[previous[node]] + games[previous[node]]) * kept[node]
    return total


@compiled
def _weigh_margin(margin: float, mean: float, variance: float, noise: float) -> tuple[float, float, float]:
    """The log likelihood, and the surprise and noise variance of the normal observation that stands in for it."""
    surprise, total = margin - mean, variance + noise
    stretch = 1 + surprise**2 / (total * DEGREES_OF_FREEDOM)
    capped = min(stretch, 1 + OUTLIER**2 / DEGREES_OF_FREEDOM)
    likelihood = -0.5 * math.log(total) - 0.5 * (DEGREES_OF_FREEDOM + 1) * math.log(capped)
    return likelihood, surprise, noise * stretch


@compiled
def _weigh_result(result: float, mean: float, variance: float, draw_width: float) -> tuple[float, float, float]:
    """As `_weigh_margin`, for an ordered logit (Rao and Kupper, 1967)."""
    scale = math.sqrt(1 + variance / LOGISTIC_VARIANCE)
    side = -1.0 if result == 0 else 1.0
    lead = min(max(side * mean / scale, -20.0), 20.0)
    win = 1 / (1 + math.exp(draw_width - lead))
    chance, slope, curvature = win, 1 - win, win * (1 - win)
    if result == 0.5:
        unbeaten = 1 / (1 + math.exp(-draw_width - lead))
        chance, slope, curvature = unbeaten - win, slope - unbeaten, curvature + unbeaten * (1 - unbeaten)
    noise = max(scale**2 / curvature - variance, 1.0)
    return math.log(max(chance, 1e-300)), side * slope * scale / curvature, noise


@compiled
def forward(
    layout: tuple[Ints, Ints, Ints, Ints, Floats],
    games: tuple[Ints, Ints, Floats, Floats, Floats],
    settings: tuple[Floats, float, float, float],
    offset: Floats,
    state: Floats,
    expected: Floats,
    smoothing: tuple[Floats, Floats, Floats, Floats],
    step_size: float,
) -> None:
    """Carry `state` through some days, and write each game's expected gap, variance, log likelihood and scatter.

    `offset` and `expected` start at the first of those days. With a `step_size` of 0 this is the filter, which sees
    earlier days only. Otherwise it hears of later days too, and moves the sites in `smoothing` by that step.
    """
    day_games, day_nodes, item, step, novice = layout
    member, sign, outcome, weight, overlap = games
    moves, novice_drift, noise, draw_width = settings
    later, sites, evidence, marginal = smoothing
    is_kept, slots, most = len(sites) > 0, member.shape[1], len(state)
    belief, heard, cavity = np.empty((most, 2)), np.empty((most, 2)), np.empty((slots, 2))
    for day in range(len(day_games) - 1):
        first = day_nodes[day]
        for node in range(first, day_nodes[day + 1]):
            who, row, at = item[node], step[node], node - first
            keep1, keep2 = moves[row, 0], moves[row, 1]
            m1, m2, p12 = keep1 * state[who, 0], keep2 * state[who, 1], keep1 * keep2 * state[who, 3]
            p11 = keep1**2 * state[who, 2] + moves[row, 2] * (1 + novice_drift * novice[node])
            p22 = keep2**2 * state[who, 4] + moves[row, 3]
            state[who, 0], state[who, 1], state[who, 2], state[who, 3], state[who, 4] = m1, m2, p11, p12, p22
            belief[at, 0], belief[at, 1], heard[at, 0], heard[at, 1] = m1 + m2, p11 + 2 * p12 + p22, 0.0, 0.0
            if step_size:
                l11, l12, l22 = later[node, 2], later[node, 3], later[node, 4]
                a, b = 1 + p11 * l11 + p12 * l12, p11 * l12 + p12 * l22
                c, d = p12 * l11 + p22 * l12, 1 + p12 * l12 + p22 * l22
                u1, u2 = (d - c) / (a * d - b * c), (a - b) / (a * d - b * c)
                c1, c2 = u1 * p11 + u2 * p12, u1 * p12 + u2 * p22
                mean = u1 * m1 + u2 * m2 + c1 * later[node, 0] + c2 * later[node, 1]
                heard[at, 0], heard[at, 1] = evidence[node, 0], evidence[node, 1]
                belief[at, 0], belief[at, 1] = mean / (c1 + c2) + heard[at, 1], 1 / (c1 + c2) + heard[at, 0]

        for game in range(day_games[day], day_games[day + 1]):
            out, copies = game - day_games[0], max(weight[game], 1.0)
            mean, variance = offset[out], 0.0
            for slot in range(slots):
                if member[game, slot] >= 0:
                    at = member[game, slot] - first
                    own_mean, own_variance = belief[at, 0], belief[at, 1]
                    if step_size:  # The belief is then in a site's form, and this game's own is taken out.
                        own_variance = 1 / (belief[at, 1] - sites[game, slot, 0] / copies)
                        own_mean = (belief[at, 0] - sites[game, slot, 1] / copies) * own_variance
                    cavity[slot, 0], cavity[slot, 1] = own_mean, own_variance
                    mean, variance = mean + sign[game, slot] * own_mean, variance + own_variance
            if noise:
                likelihood, surprise, scatter = _weigh_margin(outcome[game], mean, variance, noise**2)
            else:
                likelihood, surprise, scatter = _weigh_result(outcome[game], mean, variance, draw_width)
            expected[0, out], expected[1, out], expected[2, out], expected[3, out] = mean, variance, likelihood, scatter
            # Sides that meet several times in a day would each take the whole surprise for their own.
            repeats = weight[game] / copies if step_size else overlap[game]
            for slot in range(slots):
                if member[game, slot] >= 0:
                    at = member[game, slot] - first
                    precision = weight[game] / (scatter + repeats * (variance - cavity[slot, 1]))
                    pull = precision * (cavity[slot, 0] + sign[game, slot] * surprise)
                    if step_size:
                        precision = step_size * (precision - sites[game, slot, 0])
                        pull = step_size * (pull - sites[game, slot, 1])
                    if is_kept:
                        sites[game, slot, 0] += precision
                        sites[game, slot, 1] += pull
                    heard[at, 0] += precision
                    heard[at, 1] += pull

        for node in range(first, day_nodes[day + 1]):
            who, at = item[node], node - first
            precision, pull = heard[at, 0], heard[at, 1]
            u1, u2 = state[who, 2] + state[who, 3], state[who, 3] + state[who, 4]
            shrink = 1 / (1 + precision * (u1 + u2))
            shift, gain = (pull - precision * (state[who, 0] + state[who, 1])) * shrink, precision * shrink
            state[who, 0] += u1 * shift
            state[who, 1] += u2 * shift
            state[who, 2] -= gain * u1 * u1
            state[who, 3] -= gain * u1 * u2
            state[who, 4] -= gain * u2 * u2
            if step_size:
                marginal[node, 1] = 1 / (belief[at, 1] + precision - evidence[node, 0])
                marginal[node, 0] = (belief[at, 0] + pull - evidence[node, 1]) * marginal[node, 1]
            if is_kept:
                evidence[node, 0], evidence[node, 1] = precision, pull


@compiled
def backward(
    item: Ints,
    step: Ints,
    novice: Floats,
    moves: Floats,
    novice_drift: float,
    evidence: Floats,
    later: Floats,
    size: int,
) -> None:
    """Write into `later` what the following days say of each node, as a precision and that times a mean."""
    message = np.zeros((size, 5))
    for node in range(len(later) - 1, -1, -1):
        who, row, precision, pull = item[node], step[node], evidence[node, 0], evidence[node, 1]
        for part in range(5):
            later[node, part] = message[who, part]
        e1, e2 = message[who, 0] + pull, message[who, 1] + pull
        l11, l12, l22 = message[who, 2] + precision, message[who, 3] + precision, message[who, 4] + precision
        keep1, keep2 = moves[row, 0], moves[row, 1]
        q1, q2 = moves[row, 2] * (1 + novice_drift * novice[node]), moves[row, 3]
        a, b, c, d = 1 + l11 * q1, l12 * q2, l12 * q1, 1 + l22 * q2
        shrink = 1 / (a * d - b * c)
        message[who, 0] = keep1 * (d * e1 - b * e2) * shrink
        message[who, 1] = keep2 * (a * e2 - c * e1) * shrink
        message[who, 2] = keep1**2 * (d * l11 - b * l12) * shrink
        message[who, 3] = keep1 * keep2 * l12 * shrink
        message[who, 4] = keep2**2 * (a * l22 - c * l12) * shrink
