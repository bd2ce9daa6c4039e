"""The posterior mode of a Bradley-Terry model, by Newton's method.

The unknowns are a strength for each node, then an effect for each feature, then the log of the odds of a tie. In the
nodes alone the curvature is a Laplacian. The few effects are eliminated from it, by a Schur complement.
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats
from reva.models.comparisons.outcomes import Outcomes, log_likelihood
from reva.models.comparisons.shrinkage import ROUGH, learn_ridge, ridge_variance
from reva.models.comparisons.votes import Schedule, node_system
from reva.numerics.iteration import minimise

EFFECT_PRECISION = 1.0  # A side, or a typical difference in a covariate, seldom moves the odds over sevenfold.
_TIE_PRECISION = 0.1  # Only keeps the odds finite where every game is drawn.


class StrengthFit:
    """Items have a normal prior of precision `ridge` about `centre`, and cells of `cell_ridge` about their items."""

    def __init__(self, schedule: Schedule, ridge: float, ties: bool, start: Floats | None = None) -> None:
        votes = schedule.votes
        self.schedule, self.tallies, self.size = schedule, schedule.tallies(), votes.size
        self.ridge, self.cell_ridge = ridge, 1.0
        self.centre: Floats = np.zeros(votes.size)
        self._draws = float(votes.games @ (votes.result == 0.5)) if ties else 0.0
        self._nodes, self._features = schedule.graph.size, len(self.tallies.features)
        self._priors = np.array([EFFECT_PRECISION] * self._features + ([_TIE_PRECISION] if self._draws else []))
        self.unknowns: Floats = np.zeros(self._nodes + len(self._priors))
        if self._draws:
            self.unknowns[-1] = np.log((2 * self._draws + 1) / (votes.games.sum() - self._draws + 1))
        if start is not None:
            self.unknowns[: len(start)] = start
        self.converged = True
        self.ridge_variance: Floats = np.zeros(votes.size)

    @property
    def nodes(self) -> Floats:
        return self.unknowns[: self._nodes]

    @property
    def effects(self) -> Floats:
        return self.unknowns[self._nodes : self._nodes + self._features]

    @property
    def tie_odds(self) -> float:
        return self._tie_odds(self.unknowns)

    def fit(self, tolerance: float = ROUGH) -> None:
        self._tolerance = max(tolerance / 10, 1e-6)
        self.unknowns, settled = minimise(self._newton_step, self._loss, self.unknowns, tolerance)
        self.converged = settled and self.curvature.converged

    def learn_ridge(self) -> None:
        def refit(ridge: float) -> tuple[float, float]:
            self.ridge = ridge
            self.fit()
            own = self.nodes[: self.size] - self.centre
            pull = self.curvature.solve(np.pad(own, (0, self._nodes - self.size)), 1e-2)
            variances = self.curvature.variances()[: self.size].sum() + (self.effect_factors()[: self.size] ** 2).sum()
            degrees_of_freedom = self.size - ridge * float(variances)
            self.ridge_variance = ridge_variance(ridge * pull[: self.size], degrees_of_freedom)
            return float(own @ own) + self._flattening(pull), degrees_of_freedom

        learn_ridge(refit, self.ridge)

    def learn_cell_ridge(self) -> None:
        graph, links = self.schedule.graph, self.schedule.links

        def refit(cell_ridge: float) -> tuple[float, float]:
            self.cell_ridge = cell_ridge
            self.fit()
            own = np.zeros(len(graph.first))
            own[links] = graph.gaps(self.nodes)[links]
            pull = self.curvature.solve(graph.net(own), 1e-2)
            return float(own @ own) + self._flattening(pull), float((1 - self.curvature.leverages()[links]).sum())

        learn_ridge(refit, self.cell_ridge)

    def effect_factors(self) -> Floats:
        """The errors that the effects pass on to the nodes, as factors."""
        return np.asarray(self._pulls @ np.linalg.cholesky(self.effect_covariance))

    def _flattening(self, pull: Floats) -> float:
        """Wider strengths also flatten the likelihood. Without this term, few games an item give too strong a prior."""
        rows, curvature = self.tallies, self.curvature
        skew = rows.games * self._outcomes.skew() * (1 if rows.slope is None else rows.slope**3)
        growth = self._by_edge(skew) / curvature.weights.clip(1e-300)
        return max(-float(curvature.leverages() @ (growth * self.schedule.graph.gaps(pull))), 0)

    def _tie_odds(self, unknowns: Floats) -> float:
        return float(np.exp(min(unknowns[-1], 100))) if self._draws else 0.0

    def _by_edge(self, values: Floats) -> Floats:
        return np.bincount(self.tallies.edge, values, len(self.schedule.graph.first)).astype(float, copy=False)

    def _log_odds(self, unknowns: Floats, gaps: Floats) -> Floats:
        rows = self.tallies
        log_odds = gaps.take(rows.edge)
        if rows.slope is not None:
            log_odds *= rows.slope
        if self._features:
            log_odds += unknowns[self._nodes : self._nodes + self._features] @ rows.features
        return log_odds if rows.offset is None else log_odds + rows.offset

    def _loss(self, unknowns: Floats) -> float:
        rows, gaps = self.tallies, self.schedule.graph.gaps(unknowns[: self._nodes])
        own, of_cells, effects = unknowns[: self.size] - self.centre, gaps[self.schedule.links], unknowns[self._nodes :]
        fit = log_likelihood(self._log_odds(unknowns, gaps), rows.games, rows.won, self._tie_odds(unknowns)).sum()
        penalty = self.ridge * (own @ own) + self.cell_ridge * (of_cells @ of_cells) + self._priors @ effects**2
        return float(penalty / 2 - fit - self._draws * unknowns[-1])

    def _newton_step(self, unknowns: Floats) -> Floats:
        rows, graph, links = self.tallies, self.schedule.graph, self.schedule.links
        gaps = graph.gaps(unknowns[: self._nodes])
        self._outcomes = outcomes = Outcomes(self._log_odds(unknowns, gaps), self._tie_odds(unknowns))
        residual, information = rows.won - rows.games * outcomes.expected, rows.games * outcomes.variance.clip(1e-12)

        # Each effect's curvature with each row's log-odds, with the other effects, and its slope.
        mixed = [information * feature for feature in rows.features]
        corner, slope = np.diag(self._priors), -self._priors * unknowns[self._nodes :]
        slope[: self._features] += rows.features @ residual
        if self._draws:
            draws = rows.games * outcomes.draw
            mixed.append(draws * (0.5 - outcomes.expected))
            corner[-1, -1] += draws.sum() - draws @ outcomes.draw
            slope[-1] += self._draws - draws.sum()
        for effect, values in enumerate(mixed):
            corner[effect, : self._features] += rows.features @ values
        corner[: self._features, self._features :] = corner[self._features :, : self._features].T

        if rows.slope is not None:
            residual, information = residual * rows.slope, information * rows.slope**2
            mixed = [values * rows.slope for values in mixed]
        flow, weights = self._by_edge(residual), self._by_edge(information)
        flow[links], weights[links] = -self.cell_ridge * gaps[links], self.cell_ridge
        self.curvature = node_system(graph, weights, self.ridge, self.size)

        targets = np.column_stack([graph.net(flow), *(graph.net(self._by_edge(values)) for values in mixed)])
        targets[: self.size, 0] -= self.ridge * (unknowns[: self.size] - self.centre)
        solved = self.curvature.solve(targets, self._tolerance)
        step, self._pulls, border = solved[:, 0], solved[:, 1:], targets[:, 1:]
        # What the data tell of the effects cannot be negative, though an inexact solve may make it seem so.
        told, turn = np.linalg.eigh(corner - np.diag(self._priors) - border.T @ self._pulls)
        self.effect_covariance = np.linalg.inv((turn * told.clip(0)) @ turn.T + np.diag(self._priors))
        effect_step = self.effect_covariance @ (slope - border.T @ step)
        return np.append(step - self._pulls @ effect_step, effect_step)
