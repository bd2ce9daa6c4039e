"""Margin = one rating - the other + effects + noise, with the ratings shrunk as far as the data ask.

This is Massey's (1997) least squares with a normal prior, as in Harville (1977). The effects are those of the games'
features, such as the home side. A rating is shrunk towards `slope` times the team's `trait`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial

import numpy as np

from reva.arrays import Floats, Ints
from reva.models.comparisons.divisions import Divisions
from reva.models.comparisons.shrinkage import learn_ridge, ridge_variance
from reva.models.comparisons.uncertainty import joint_posterior
from reva.models.comparisons.votes import node_system
from reva.models.posterior import Posterior
from reva.numerics.graph import Graph
from reva.numerics.iteration import settle
from reva.numerics.weak_modes import WeakModes

_TURNS = 2  # At learning the cells' ridge and then the teams', which hardly depend on each other.


@dataclass(frozen=True)
class MarginTotals:
    """Weighted sums over the games. The graph's nodes are the teams, and then a cell for each of the `links`.

    `by_node` has a row for the margin and then one for each feature, each summed from the node's own side.
    `products` are those of the same rows with each other.
    """

    graph: Graph
    games: Floats  # One an edge.
    by_node: Floats
    products: Floats
    trait: Floats  # One a node, averaging 0 over the teams.
    links: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.intp))


class MarginFit:
    """The posterior at given ridges. The effects are eliminated, which leaves a plain Laplacian to solve."""

    def __init__(self, totals: MarginTotals, ridge: float, cell_ridge: float) -> None:
        graph, trait = totals.graph, totals.trait
        self.ridge, self.cell_ridge, self._totals, self._count = ridge, cell_ridge, totals, float(totals.games.sum())
        self._size, weights = graph.size - len(totals.links), totals.games.copy()
        weights[totals.links] = cell_ridge
        self.system = node_system(graph, weights, ridge, self._size)
        self._border = border = np.vstack([totals.by_node[1:], graph.net(totals.games * graph.gaps(trait))])
        self._pulls = np.stack([self.system.solve(row) if row.any() else row for row in border])
        # A feature's prior is worth one level game; the slope's is that of a rating.
        corner = np.eye(len(border))
        corner[:-1, :-1] += totals.products[1:, 1:]
        corner[-1] = corner[:, -1] = border @ trait
        corner[-1, -1] += ridge
        self._covariance = np.linalg.pinv(corner - border @ self._pulls.T, rcond=0, hermitian=True)
        self._centre: Floats = np.zeros(graph.size)
        self._level_factors: Floats = np.zeros((graph.size, 0))
        self._solve(totals.by_node[0], totals.products[0, 1:])
        self._learn_noise()

    @property
    def ratings(self) -> Floats:
        return self.nodes[: self._size]

    @property
    def cluster_sd(self) -> float:
        return float(self.noise * self.cell_ridge**-0.5) if len(self._totals.links) else 0.0

    def _learn_noise(self) -> None:
        totals, squares = self._totals, float(self._totals.products[0, 0])
        unexplained = squares - totals.by_node[0] @ self.nodes - self.effects @ totals.products[0, 1:]
        unexplained -= self.ridge * self._centre @ (self._own - self._centre)
        # One game of ordinary size, fading as real ones arrive, keeps a perfect fit from being certain.
        ordinary = squares / self._count if squares else 1.0
        self.noise = float(np.sqrt((max(float(unexplained), 0) + ordinary / (self._count + 1)) / max(self._count, 1)))

    def _solve(self, margin: Floats, features_by_margin: Floats) -> None:
        trait, plain = self._totals.trait, self.system.solve(margin + self.ridge * self._centre)
        effects = self._covariance @ (np.append(features_by_margin, margin @ trait) - self._border @ plain)
        self.effects: Floats = effects[:-1]
        self.slope, self._own = float(effects[-1]), plain - effects @ self._pulls
        self.nodes: Floats = self._own + self.slope * trait

    def evidence(self) -> tuple[float, float]:
        """What `learn_ridge` asks for."""
        own, pulls = self._own[: self._size], self._pulls[:, : self._size]
        of_effects = self._covariance[-1, -1] + (pulls * (self._covariance @ pulls)).sum()
        squares = (own @ own + self.slope**2) / self.noise**2
        return float(squares), float(self._degrees_of_freedom() + 1 - self.ridge * of_effects)

    def cell_evidence(self) -> tuple[float, float]:
        links = self._totals.links
        own = self._totals.graph.gaps(self._own)[links] / self.noise
        return float(own @ own), float((1 - self.system.leverages()[links]).sum())

    def _degrees_of_freedom(self) -> float:
        return float(self._size - self.ridge * self.system.variances()[: self._size].sum())

    def add_divisions(self, modes: WeakModes) -> None:
        divisions = Divisions(modes, len(self.nodes))
        if divisions.moves_ratings:
            divisions.update(self.system, self._own, self.ridge, self.noise)
            self._centre = divisions.centre
            self._solve(self._totals.by_node[0], self._totals.products[0, 1:])
            self._learn_noise()
        self._level_factors = divisions.factors(self.system, self._own, self.ridge, self.noise)

    def discount(self, excess: Callable[[MarginFit], tuple[Floats, Floats]]) -> None:
        """Refit until settled, less the part of the margins that `excess` finds too surprising, by node and feature."""

        def step(_: Floats) -> Floats:
            by_node, by_feature = excess(self)
            self._solve(self._totals.by_node[0] - by_node, self._totals.products[0, 1:] - by_feature)
            return self.nodes

        settle(step, self.nodes, 30, 1e-3, unit=self.noise)

    def posterior(self, modes: WeakModes) -> Posterior:
        """Errors are widened as Student's t is, for a noise level that few games have shown."""
        moves = np.vstack([self._pulls[:-1], self._pulls[-1] - self._totals.trait])
        variances, turn = np.linalg.eigh(self._covariance)
        pull = self.system.solve(self.system.ridge * (self._own - self._centre), 1e-2)
        return joint_posterior(
            self.ratings,
            self.system,
            lambda: modes,
            noise=float(np.sqrt(self.noise**2 + 2 * self.cluster_sd**2)),
            scale=self.noise * (1 + 1.2 / max(self._count, 1)),
            factors=np.column_stack([moves.T @ (turn * np.sqrt(variances.clip(0))), self._level_factors]),
            variance=ridge_variance(pull[: self._size], self._degrees_of_freedom()),
        )


def fit_margins(totals: MarginTotals, cell_ridge: float = 1.0) -> MarginFit:
    """`cell_ridge` is where learning it starts."""
    fit_at, ridge = lru_cache(maxsize=1)(partial(MarginFit, totals)), 1.0

    def of_teams(at: float) -> tuple[float, float]:
        return fit_at(at, cell_ridge).evidence()

    def of_cells(at: float) -> tuple[float, float]:
        return fit_at(ridge, at).cell_evidence()

    ridge = learn_ridge(of_teams)
    for _ in range(_TURNS if len(totals.links) else 0):
        cell_ridge = learn_ridge(of_cells, cell_ridge)
        ridge = learn_ridge(of_teams, ridge)
    return fit_at(ridge, cell_ridge)
