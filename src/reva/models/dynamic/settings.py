"""What the dynamic model learns about a sport, and what it believes before it has seen a game."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from reva.arrays import Floats
from reva.models.dynamic.timeline import YEAR


class Settings(NamedTuple):
    """Strengths are in points, or without points in log-odds. Times are in years.

    A strength is a level, which wanders and may return to the average, plus a form that passes, plus the effects of
    the traits. Both parts are Ornstein-Uhlenbeck processes.
    """

    noise: float  # The scale of a margin about the expected one; 0 without points.
    draw_width: float  # Without points, how close a game must be to end in a draw.
    spread: float  # The deviation of a newcomer's level.
    drift: float  # That of a level's change in a year.
    novice_drift: float  # How much more a novice's level varies.
    reversion: float  # The rate at which a level returns to the average.
    form: float
    form_time: float
    home_drift: float
    newcomer: float  # A newcomer's expected level.
    experience: float
    activity: float
    rust: float
    extra_player: float

    @property
    def effects(self) -> Floats:
        """One for each of the timeline's traits."""
        return np.array([self.experience, self.activity, self.rust, self.extra_player])

    def moves(self, days: Floats) -> Floats:
        """For each length of time, the shares of level and form that last and the variances added to them.

        The rows for items are followed by as many for the home ground.
        """
        years, moves = days / YEAR, np.zeros((2, len(days), 4))
        moves[0, :, 0], moves[0, :, 1] = np.exp(-self.reversion * years), np.exp(-years / self.form_time)
        moves[0, :, 2] = self.drift**2 * -np.expm1(-2 * self.reversion * years) / (2 * self.reversion)
        moves[0, :, 3] = self.form**2 * -np.expm1(-2 * years / self.form_time)
        moves[1, :, 0], moves[1, :, 2] = 1, self.home_drift**2 * years
        return moves.reshape(-1, 4)


NO_TRAITS = dict.fromkeys(["newcomer", "experience", "activity", "rust"], 0.0)
NO_CHANGE = dict.fromkeys(["drift", "novice_drift", "form", "home_drift"], 0.0) | {"reversion": 1e-9, "form_time": 1.0}


class Prior(NamedTuple):
    """A normal prior on a setting, or on its log. One that `is_strength` is in units of the games' own scale."""

    centre: float
    sd: float
    is_log: bool
    is_strength: bool


# Wide enough for a few hundred games to overrule: from a league of equals to one with a century of minnows.
PRIORS = {
    "noise": Prior(1.0, 0.4, True, True),
    "draw_width": Prior(0.3, 1.5, True, False),
    "spread": Prior(0.6, 0.7, True, True),
    "drift": Prior(0.2, 1.5, True, True),
    "novice_drift": Prior(1.0, 1.5, True, False),
    "reversion": Prior(0.05, 2.0, True, False),
    "form": Prior(0.1, 1.5, True, True),
    "form_time": Prior(0.4, 1.0, True, False),
    "home_drift": Prior(0.02, 1.0, True, True),
    "newcomer": Prior(0.0, 0.5, False, True),
    "experience": Prior(0.0, 0.1, False, True),
    "activity": Prior(0.0, 0.1, False, True),
    "rust": Prior(0.0, 0.3, False, True),
    "extra_player": Prior(0.0, 1.0, False, True),
}
