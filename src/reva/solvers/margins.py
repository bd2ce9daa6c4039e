"""Margin = home advantage + one rating - the other + noise, with the ratings shrunk as far as the data ask."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from reva.arrays import Floats
from reva.solvers.graph import Graph
from reva.solvers.laplacian import Laplacian
from reva.solvers.shrinkage import learn_ridge


@dataclass(frozen=True)
class MarginTotals:
    """Weighted sums over the games. Arrays hold one a pair, seen from its first side; home is 1, -1 or 0."""

    games: Floats
    margin: Floats
    home: Floats
    margin_squared: float
    home_squared: float
    home_by_margin: float
    count: float  # How many independent results there are.


class MarginFit:
    """The posterior at one ridge."""

    def __init__(self, graph: Graph, totals: MarginTotals, ridge: float) -> None:
        self.ridge = ridge
        self.system = Laplacian(graph, totals.games, ridge)
        margins, hosted = graph.net(totals.margin), graph.net(totals.home)
        ratings = self.system.solve(margins)
        # Home advantage is eliminated from the system. Its prior is worth one level game.
        self._pull = self.system.solve(hosted) if hosted.any() else hosted
        self._home_precision = 1 + totals.home_squared - hosted @ self._pull
        self.home = float((totals.home_by_margin - hosted @ ratings) / self._home_precision)
        self.ratings = ratings - self.home * self._pull
        unexplained = totals.margin_squared - margins @ self.ratings - self.home * totals.home_by_margin
        # One pseudo-game of ordinary size, fading as real ones arrive, keeps a perfect fit from being certain.
        ordinary = totals.margin_squared / totals.games.sum() if totals.margin_squared else 1.0
        self.noise = float(np.sqrt((max(unexplained, 0) + ordinary / (totals.count + 1)) / max(totals.count, 1)))
        self._count = totals.count

    def errors(self) -> Floats:
        """Each rating's standard error, widened as Student's t is for a noise level that few games have shown."""
        variances = self.system.variances() + self._pull**2 / self._home_precision
        return np.asarray(self.noise * (1 + 1.2 / max(self._count, 1)) * np.sqrt(variances))


def fit_margins(graph: Graph, totals: MarginTotals) -> MarginFit:
    fit_at = lru_cache(maxsize=1)(partial(MarginFit, graph, totals))

    def refit(ridge: float) -> tuple[float, float]:
        fit = fit_at(ridge)
        return float(fit.ratings @ fit.ratings) / fit.noise**2, fit.system.freedom()

    return fit_at(learn_ridge(refit))
