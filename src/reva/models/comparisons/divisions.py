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
    """`centre` is what each node is shrunk towards, and its row of `membership` says which division it is in."""

    def __init__(self, modes: WeakModes, nodes: int) -> None:
        # Scaled to length 1, these rows are alike within a division and orthogonal across (Ng, Jordan and Weiss 2001).
        rows = np.column_stack([modes.vectors, np.full(len(modes.degrees), modes.degrees.sum() ** -0.5)])
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        rows = np.pad(rows - rows.mean(axis=0), [(0, nodes - len(rows)), (0, 0)])
        # Which modes are in an incomplete set is a matter of chance, and must move no rating.
        learned = (modes.links < 1 - 1e-6) & modes.complete
        learned = np.append(learned, learned.any())
        self.membership = rows
        self._membership, self._unlearned = rows[:, learned], rows[:, ~learned]
        self._levels, self.centre, self.moves_ratings = np.zeros(learned.sum()), np.zeros(nodes), bool(learned.any())
        self._learned_factors = np.zeros((nodes, 0))

    def update(self, system: Laplacian, ratings: Floats, ridge: float, noise: float = 1.0) -> None:
        """One Newton step on the levels, from the `ratings` that `system` fitted about the present `centre`."""
        belief = _LevelBelief(self._membership, self._levels / noise, system, (ratings - self.centre) / noise, ridge)
        self._levels, self._learned_factors = noise * belief.mean, belief.factors
        self.centre = self._membership @ self._levels

    def factors(self, system: Laplacian, ratings: Floats, ridge: float, noise: float = 1.0) -> Floats:
        """The errors that the levels add, in units of noise. Games can only narrow those of the unlearned ones."""
        if not self._unlearned.size:
            return self._learned_factors
        none = np.zeros(self._unlearned.shape[1])
        belief = _LevelBelief(self._unlearned, none, system, (ratings - self.centre) / noise, ridge)
        return np.column_stack([self._learned_factors, belief.follows * np.sqrt(min(belief.squared_ratio, 1) / ridge)])


class _LevelBelief:
    """The levels' posterior, over all ratios. `own` are the ratings less their centre, which `levels` gave."""

    def __init__(self, membership: Floats, levels: Floats, system: Laplacian, own: Floats, ridge: float) -> None:
        self.follows = ridge * system.solve(membership, 1e-9)
        information = ridge * membership.T @ (membership - self.follows)
        precisions, turn = np.linalg.eigh(information)
        evidence, prior = turn.T @ (ridge * membership.T @ own + information @ levels), _RATIOS[:, None] ** 2 / ridge
        variances = prior / (1 + precisions.clip(0) * prior)
        log_odds = (variances * evidence**2 + np.log(variances / prior)).sum(axis=1) / 2
        chances = np.exp(log_odds - log_odds.max())
        chances /= chances.sum()
        mean = chances @ variances * evidence
        variance = chances @ (variances + (variances * evidence - mean) ** 2)
        self.mean, self.factors = turn @ mean, self.follows @ (turn * np.sqrt(variance))
        self.squared_ratio = float(chances @ _RATIOS**2)
