"""How the errors of a small league's ratings go together, which beliefs held item by item cannot show."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from reva.arrays import Floats
from reva.models.dynamic.filtering import SCATTER
from reva.models.dynamic.fit import DynamicFit
from reva.models.dynamic.timeline import novice

MOST_TEAMS, MOST_PLAYERS = 400, 1000  # The work grows with the cube. Teammates' errors are the most entangled.
_AGES = np.append(
    np.inf, 14 * 1.7 ** np.arange(12, -1, -1)
)  # In days. The older the games, the less their dates matter.


def covariance(fit: DynamicFit, day: float) -> Floats:
    """Of the strengths on a day, by a full Kalman filter that takes each period's games at once."""
    line, settings, size = fit.line, fit.settings, fit.line.size
    days = np.repeat(line.days[: fit.last], np.diff(line.day_games[: fit.last + 1]))
    edges = np.unique(np.append(np.searchsorted(days, days[-1] - _AGES[: None if settings.drift else 1]), len(days)))
    joint = np.diag(np.repeat([settings.spread**2, settings.form**2], size))
    experience, now = np.zeros(size), days[0]

    def moved(to: float) -> Floats:
        keep1, keep2, added1, added2 = settings.moves(np.array([to - now]))[0]
        has_played = np.tile(experience > 0, 2)
        keep = np.where(has_played, np.repeat([keep1, keep2], size), 1)
        added = np.append(added1 * (1 + settings.novice_drift * novice(experience)), np.full(size, added2))
        return np.asarray(joint * np.outer(keep, keep) + np.diag(added * has_played))

    for start, stop in pairwise(edges):
        middle = days[start:stop].mean()
        joint, now = moved(middle), middle
        slots = np.s_[start:stop, : 2 * line.width]
        item, sign, weight = (
            line.item[line.member[slots]].astype(np.intp) % size,
            line.sign[slots],
            line.weight[start:stop],
        )
        pairs = item[:, :, None] * size + item[:, None]
        curvature = (
            (weight / fit.smoothed.expected[SCATTER, start:stop])[:, None, None] * sign[:, :, None] * sign[:, None]
        )
        precision = np.bincount(pairs.ravel(), curvature.ravel(), size**2).reshape(size, size)
        crossed = joint[:size] + joint[size:]
        gain = np.linalg.solve(np.eye(size) + precision @ (crossed[:, :size] + crossed[:, size:]), precision)
        joint -= crossed.T @ (gain @ crossed)
        experience += np.bincount(item.ravel(), (np.abs(sign) * weight[:, None]).ravel(), size)
    total = moved(day).reshape(2, size, 2, size).sum(axis=(0, 2))
    return np.asarray((total + total.T) / 2)
