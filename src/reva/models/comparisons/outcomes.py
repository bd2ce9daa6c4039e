"""The chances of a win, a draw and a loss are as e^(x/2) to `tie_odds` to e^(-x/2), at log-odds x (Davidson 1970)."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats


class Outcomes:
    """`expected` and `variance` are those of the result, where a draw counts half. Without ties it is logistic."""

    def __init__(self, log_odds: Floats, tie_odds: float = 0.0) -> None:
        root = np.exp(np.clip(log_odds, -300, 300) / 2)
        self.win = root * root
        self.loss = 1 / (self.win + (1 + tie_odds * root if tie_odds else 1))
        self.win *= self.loss
        self.draw: Floats = tie_odds * root * self.loss if tie_odds else np.zeros(())
        self.expected, self.variance = self.win, self.win * self.loss
        if tie_odds:
            self.expected = self.win + self.draw / 2
            self.variance += self.draw * (1 - self.draw) / 4

    def skew(self) -> Floats:
        """The result's third cumulant, which is the slope of its variance in the log-odds."""
        lead = self.win - self.loss
        return np.asarray(lead * (2 * lead**2 + 3 * self.draw - 2) / 8)


def log_likelihood(log_odds: Floats, games: Floats, won: Floats, tie_odds: float) -> Floats:
    """Of each row, but for log(`tie_odds`) a draw."""
    size = np.abs(log_odds)
    root = np.exp(-size / 2)
    return np.asarray((won - games / 2) * log_odds - games * (size / 2 + np.log1p(root * (root + tie_odds))))
