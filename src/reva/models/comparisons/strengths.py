"""Bradley-Terry strengths by Newton's method: the log-odds of a win is one strength less the other."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats
from reva.models.comparisons.shrinkage import learn_ridge, ridge_doubt
from reva.models.posterior import Posterior
from reva.numerics.graph import Graph
from reva.numerics.iteration import settle
from reva.numerics.laplacian import DENSE_SOLVE, Laplacian


def logistic(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -500, 500))))


class StrengthFit:
    """The posterior mode under a normal prior of precision `ridge`, which None learns. `wins` is 2 x pairs."""

    def __init__(self, graph: Graph, wins: Floats, ridge: float | None) -> None:
        self._graph, self._won, self._games = graph, wins[0], wins[0] + wins[1]
        self.strengths: Floats = np.zeros(graph.size)
        self._freedom: float | None = None
        self.ridge = learn_ridge(self._rough_fit) if ridge is None else ridge
        self._fit(self.ridge, 1e-7)  # The error left after a Newton step is about the square of that step.

    def posterior(self) -> Posterior:
        curvature = self._curvature
        doubt = 0 if self._freedom is None else ridge_doubt(curvature, self.strengths, self._freedom)
        noise = 2.0  # An even game has the information 1/4.
        if self._graph.size > DENSE_SOLVE:
            return Posterior.independent(self.strengths, np.sqrt(curvature.variances() + doubt), noise=noise)
        covariance = curvature.covariance() + doubt * np.eye(self._graph.size)
        return Posterior.from_covariance(self.strengths, covariance, noise=noise)

    def _rough_fit(self, ridge: float) -> tuple[float, float]:
        self._fit(ridge, 3e-2)
        graph, strengths, curvature = self._graph, self.strengths, self._curvature
        # Wider strengths also flatten the likelihood. Without that term, few games a team give too strong a prior.
        flattening = np.tanh(graph.gaps(strengths) / 2) * graph.gaps(curvature.solve(strengths, 1e-2))
        self._freedom = curvature.freedom
        return float(strengths @ strengths) + max(float(curvature.leverages() @ flattening), 0), self._freedom

    def _fit(self, ridge: float, tolerance: float) -> None:
        graph = self._graph

        def newton(strengths: Floats) -> Floats:
            gaps = graph.gaps(strengths)
            chance = logistic(gaps)
            expected = self._games * chance
            slope = graph.net(self._won - expected) - ridge * strengths
            self._curvature = Laplacian(graph, expected * np.maximum(1 - chance, 1e-12), ridge)
            step = self._curvature.solve(slope, max(tolerance / 10, 1e-6))
            moves = graph.gaps(step)
            # Curvature changes by at most e^move, so a short step is sure to gain. A long one is halved until it does.
            longest = np.abs(moves).max(initial=0)
            loss = self._loss(strengths, gaps, ridge) if longest > 1 else 0.0
            while longest > 1 and self._loss(strengths + step, gaps + moves, ridge) > loss:
                step, moves, longest = step / 2, moves / 2, longest / 2
            return strengths + step

        self.strengths, settled = settle(newton, self.strengths, 200, tolerance, unit=1)
        self.converged = settled and self._curvature.converged

    def _loss(self, strengths: Floats, gaps: Floats, ridge: float) -> float:
        softplus = np.maximum(gaps, 0) + np.log1p(np.exp(-np.abs(gaps)))
        return float(self._games @ softplus - self._won @ gaps + ridge * (strengths @ strengths) / 2)
