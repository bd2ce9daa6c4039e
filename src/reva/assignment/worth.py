"""What further reviews of each item are expected to gain. Higher means are better; rows are items."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats
from reva.numerics.normal import normal_below

HORIZON = 12  # further reviews of one item that are valued one by one
_FURTHER = np.arange(HORIZON + 1)


def at_cut(mean: Floats, sd: Floats, noise: float, top: int, foresight: float) -> Floats:
    """The knowledge gradient: how much better the shortlist is expected to be, for the first, second, ... review.

    `foresight` widens the spread, since later rounds can follow up on an outsider whose next scores are good.
    """
    if top >= len(mean):
        return np.zeros((len(mean), HORIZON))
    movement = np.sqrt((sd[:, None] ** 2 - _variance_after(sd, noise)).clip(1e-24))
    cut = _coming_cut(mean, movement[:, 2], top)
    movement = foresight * movement
    z = np.abs(mean - cut)[:, None] / movement
    return _diminishing(movement * _overshoot(z))


def in_order(mean: Floats, sd: Floats, noise: float) -> Floats:
    """How many fewer pairs are expected to be reversed: the error that a review removes, times the crowd nearby."""
    typical = np.mean(sd**2)
    ordered, reach = np.sort(mean), np.sqrt(sd**2 + typical)
    crowd = sum(
        np.searchsorted(ordered, mean + width * reach, "right") - np.searchsorted(ordered, mean - width * reach) - 0.5
        for width in (0.5, 1.0, 1.5)
    )
    # While the ratings are mostly noise, so is the crowding, and an even spread is safer.
    reliability = mean.var() / (mean.var() + typical)
    return _diminishing(-((crowd / reach) ** reliability)[:, None] * np.sqrt(_variance_after(sd, noise) + typical))


def _overshoot(z: Floats) -> Floats:
    """The mean excess of a standard normal over z. Far out, the two terms cancel, and their limit is used."""
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return np.asarray(np.where(z < 4, density - z * normal_below(-z), density / (z**2 + 2.6)))


def _coming_cut(mean: Floats, movement: Floats, top: int) -> float:
    """Where the cut is expected once the ratings have moved: the level that `top` of them will exceed."""
    last_out, last_in = np.sort(mean)[-top - 1 :][:2]
    low, high = last_out - 6 * movement.max(), last_in + 6 * movement.max()
    for _ in range(20):
        cut = (low + high) / 2
        surplus = normal_below((mean - cut) / movement).sum() - top
        if abs(surplus) < 1e-3:
            break
        low, high = (cut, high) if surplus > 0 else (low, cut)
    return float(cut)


def _variance_after(sd: Floats, noise: float) -> Floats:
    variance = sd[:, None] ** 2
    return np.asarray(variance / (1 + _FURTHER * variance / noise**2))


def _diminishing(total: Floats) -> Floats:
    """Each review's share of the `total` gain. Where several pay off only together, they share alike."""
    slope = np.zeros((len(total), HORIZON))
    for start in range(HORIZON):
        slope[:, start] = ((total[:, start + 1 :] - total[:, [start]]) / _FURTHER[1 : HORIZON + 1 - start]).max(axis=1)
    return np.minimum.accumulate(slope, axis=1).clip(0)
