"""Divisions that seldom meet may differ in level, by about as much as their members differ from each other.

Shrinking every rating towards one mean would hold that they are equally strong, however little links them. So each
division gets a level of its own, with a normal prior, and its members are shrunk towards that.

Pairing by results, as in a Swiss tournament, also sorts items into groups that seldom meet. But then the games that
link them are the very ones that sorted them, and would prove a gap in pure noise. Such pairing starts with a round that
ignores strength. So a level is learned only across fewer links than one round gives; other levels just widen errors.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats
from reva.numerics.laplacian import Laplacian
from reva.numerics.weak_modes import WeakModes

# The levels' deviation over the ratings' has an exponential prior with a mean square of 1, here at 40 of its quantiles.
_RATIOS = -np.log1p(-(np.arange(40) + 0.5) / 40) / np.sqrt(2)


class Divisions:
    """`centre` is what each node is shrunk towards."""

    def __init__(self, modes: WeakModes, nodes: int) -> None:
        # Scaled to length 1, these rows are alike within a division and orthogonal across (Ng, Jordan and Weiss 2001).
        rows = np.column_stack([modes.vectors, np.full(len(modes.degrees), modes.degrees.sum() ** -0.5)])
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        rows = np.pad(rows - rows.mean(axis=0), [(0, nodes - len(rows)), (0, 0)])
        # Which modes are in an incomplete set is a matter of chance, and must move no rating.
        learned = (modes.links < 1 - 1e-6) & modes.complete
        learned = np.append(learned, learned.any())
        self._membership, self._unlearned = rows[:, learned], rows[:, ~learned]
        self._levels, self.centre, self.moves_ratings = np.zeros(learned.sum()), np.zeros(nodes), bool(learned.any())
        self._learned_factors = np.zeros((nodes, 0))

    def factors(self, system: Laplacian, ridge: float) -> Floats:
        """The errors that the levels add, in units of noise."""
        unlearned = np.sqrt(ridge) * system.solve(self._unlearned, 1e-4) if self._unlearned.size else self._unlearned
        return np.column_stack([self._learned_factors, unlearned])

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
        self._learned_factors, self._levels = follows @ (turn * np.sqrt(variance)), noise * turn @ levels
        self.centre = membership @ self._levels
