"""Margin = home advantage + one rating - the other + noise, with the ratings shrunk as far as the data ask.

A rating is shrunk towards `slope` times the team's `trait`. The slope and the home advantage are the two `effects`.
This is Massey's (1997) least squares with a normal prior, as in Harville (1977).
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from reva.arrays import Floats
from reva.models.comparisons.divisions import Divisions
from reva.models.comparisons.shrinkage import learn_ridge, ridge_variance
from reva.models.comparisons.uncertainty import joint_posterior
from reva.models.posterior import Posterior
from reva.numerics.graph import Graph
from reva.numerics.iteration import settle
from reva.numerics.laplacian import Laplacian
from reva.numerics.weak_modes import WeakModes


@dataclass(frozen=True)
class MarginTotals:
    """Weighted sums over the games. Home is 1, -1 or 0."""

    games: Floats  # One a pair.
    margin: Floats  # One a team, from its own side.
    home: Floats  # Likewise.
    trait: Floats  # One a team, averaging 0.
    margin_squared: float
    home_squared: float = 0
    home_by_margin: float = 0


class MarginFit:
    """The posterior at one ridge. The effects are eliminated, which leaves a plain Laplacian to solve."""

    def __init__(self, graph: Graph, totals: MarginTotals, ridge: float) -> None:
        self.ridge, self._totals, self._count = ridge, totals, float(totals.games.sum())
        self.system = Laplacian(graph, totals.games, ridge)
        trait = totals.trait
        links = np.stack([totals.home, graph.net(totals.games * graph.gaps(trait))])
        self._links, self._pulls = links, np.stack([self.system.solve(link) if link.any() else link for link in links])
        # The home advantage's prior is worth one level game; the slope's is that of a rating.
        own = np.array([[totals.home_squared + 1, links[0] @ trait], [links[0] @ trait, links[1] @ trait + ridge]])
        self._covariance = np.linalg.pinv(own - links @ self._pulls.T, rcond=0, hermitian=True)
        self._centre: Floats = np.zeros(graph.size)
        self._level_factors: Floats = np.zeros((graph.size, 0))
        self._solve(totals.margin, totals.home_by_margin)
        self._learn_noise()

    def _learn_noise(self) -> None:
        totals = self._totals
        unexplained = totals.margin_squared - totals.margin @ self.ratings - self.home * totals.home_by_margin
        unexplained -= self.ridge * self._centre @ (self._own - self._centre)
        # One game of ordinary size, fading as real ones arrive, keeps a perfect fit from being certain.
        ordinary = totals.margin_squared / self._count if totals.margin_squared else 1.0
        self.noise = float(np.sqrt((max(float(unexplained), 0) + ordinary / (self._count + 1)) / max(self._count, 1)))

    def _solve(self, margin: Floats, home_by_margin: float) -> None:
        trait, plain = self._totals.trait, self.system.solve(margin + self.ridge * self._centre)
        effects = self._covariance @ (np.array([home_by_margin, margin @ trait]) - self._links @ plain)
        self.home, self.slope = map(float, effects)
        self._own = plain - effects @ self._pulls
        self.ratings: Floats = self._own + self.slope * trait

    def evidence(self) -> tuple[float, float]:
        """What `learn_ridge` asks for."""
        of_effects = self._covariance[1, 1] + (self._pulls * (self._covariance @ self._pulls)).sum()
        squares = (self._own @ self._own + self.slope**2) / self.noise**2
        return float(squares), float(self._degrees_of_freedom() + 1 - self.ridge * of_effects)

    def _degrees_of_freedom(self) -> float:
        return float(len(self.ratings) - self.ridge * self.system.variances().sum())

    def add_divisions(self, modes: WeakModes) -> None:
        divisions = Divisions(modes, len(self.ratings))
        if divisions.moves_ratings:
            divisions.update(self.system, self._own, self.ridge, self.noise)
            self._centre = divisions.centre
            self._solve(self._totals.margin, self._totals.home_by_margin)
            self._learn_noise()
        self._level_factors = divisions.factors(self.system, self._own, self.ridge, self.noise)

    def discount(self, excess: Callable[[MarginFit], tuple[Floats, float]]) -> None:
        """Refit until settled, less the part of `margin` and `home_by_margin` that `excess` finds too surprising."""

        def step(_: Floats) -> Floats:
            margin, home_by_margin = excess(self)
            self._solve(self._totals.margin - margin, self._totals.home_by_margin - home_by_margin)
            return self.ratings

        settle(step, self.ratings, 30, 1e-3, unit=self.noise)

    def posterior(self, modes: WeakModes) -> Posterior:
        """Errors are widened as Student's t is, for a noise level that few games have shown."""
        moves = self._pulls - np.outer([0, 1], self._totals.trait)
        variances, turn = np.linalg.eigh(self._covariance)
        pull = self.ridge * self.system.solve(self._own - self._centre, 1e-2)
        return joint_posterior(
            self.ratings,
            self.system,
            lambda: modes,
            noise=self.noise,
            scale=self.noise * (1 + 1.2 / max(self._count, 1)),
            factors=np.column_stack([moves.T @ (turn * np.sqrt(variances.clip(0))), self._level_factors]),
            variance=ridge_variance(pull, self._degrees_of_freedom()),
        )


def fit_margins(graph: Graph, totals: MarginTotals) -> MarginFit:
    fit_at = lru_cache(maxsize=1)(partial(MarginFit, graph, totals))
    return fit_at(learn_ridge(lambda ridge: fit_at(ridge).evidence()))
