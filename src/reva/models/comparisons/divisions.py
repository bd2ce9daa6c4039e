"""Divisions that seldom meet may differ in level, by about as much as their members differ from each other.

Shrinking every rating towards one mean would hold that they are equally strong, however little links them. So each
division gets a level of its own, with a normal prior, and its members are shrunk towards that.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats
from reva.numerics.laplacian import Laplacian
from reva.numerics.weak_modes import WeakModes

# The levels' deviation over the ratings' has an exponential prior with a mean square of 1, here at 40 of its quantiles.
_RATIOS = -np.log1p(-(np.arange(40) + 0.5) / 40) / np.sqrt(2)


class Divisions:
    """`centre` is what each node is shrunk towards, and `factors` the error that this adds, in units of noise."""

    def __init__(self, modes: WeakModes, nodes: int) -> None:
        # Scaled to length 1, these rows are alike within a division and orthogonal across (Ng, Jordan and Weiss 2001).
        rows = np.column_stack([modes.vectors, np.full(len(modes.degrees), modes.degrees.sum() ** -0.5)])
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        self._membership = np.pad(rows - rows.mean(axis=0), [(0, nodes - len(rows)), (0, 0)])
        self._levels, self._complete = np.zeros(rows.shape[1]), modes.complete
        self.centre, self.factors = np.zeros(nodes), np.zeros((nodes, 0))

    def update(self, system: Laplacian, ratings: Floats, ridge: float, noise: float = 1.0) -> None:
        """One Newton step on the levels, from the `ratings` that `system` fitted about the present `centre`."""
        membership = self._membership
        follows = ridge * system.solve(membership, 1e-9)
        information = ridge * membership.T @ (membership - follows)
        evidence = (ridge * membership.T @ (ratings - self.centre) + information @ self._levels) / noise
        precisions, turn = np.linalg.eigh(information)
        evidence, prior = turn.T @ evidence, _RATIOS[:, None] ** 2 / ridge
        variances = prior / (1 + precisions.clip(0) * prior)
        log_odds = (variances * evidence**2 + np.log(variances / prior)).sum(axis=1) / 2
        chances = np.exp(log_odds - log_odds.max())
        chances /= chances.sum()
        levels = chances @ variances * evidence
        variance = chances @ (variances + (variances * evidence - levels) ** 2)
        self.factors = follows @ (turn * np.sqrt(variance))
        if self._complete:
            self._levels = noise * turn @ levels
            self.centre = membership @ self._levels
        else:  # Which modes were found is then a matter of chance, and must move no rating.
            self.factors = np.column_stack([self.factors, follows @ (turn @ levels)])
