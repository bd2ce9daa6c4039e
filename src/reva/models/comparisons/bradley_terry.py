"""Bradley and Terry's (1952) model of votes, with whatever else the votes support. See docs/models/comparisons.md."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from reva.arrays import Floats
from reva.models.comparisons.clusters import find_cells
from reva.models.comparisons.divisions import Divisions
from reva.models.comparisons.judges import Judges
from reva.models.comparisons.outcomes import Outcomes
from reva.models.comparisons.scale import is_scale_in_doubt, squared_errors
from reva.models.comparisons.strengths import StrengthFit
from reva.models.comparisons.tastes import fit_tastes, is_by_taste
from reva.models.comparisons.uncertainty import joint_posterior
from reva.models.comparisons.votes import Schedule, Votes
from reva.models.posterior import Posterior
from reva.numerics.grouping import group_means
from reva.numerics.weak_modes import WeakModes, weak_modes

_JUDGE_ROUNDS = 12
_SLIGHT_CHANGE = 0.1  # In any judge's reliability or lean. It moves no strength by a noticeable part of its error.


def fit_votes(votes: Votes, ridge: float | None = None, *, ties: bool = True, divisions: bool = False) -> VoteFit:
    """`ridge` is the precision of the strengths' normal prior, which None learns.

    Without `ties`, a draw is half a win and half a loss. With `divisions`, groups that seldom meet may differ in level.
    """
    return VoteFit(votes.pooled(), ridge, ties, divisions)


class VoteFit:
    """`strengths` are log-odds. `judges` is None unless the votes name several, and `cluster_sd` 0 without evidence."""

    def __init__(self, votes: Votes, ridge: float | None, ties: bool, divisions: bool) -> None:
        self._votes, self._schedule, self._learned = votes, Schedule(votes), ridge is None
        self._fit = StrengthFit(self._schedule, 1.0 if ridge is None else ridge, ties)
        self._refit()
        by_taste = self._learned and is_by_taste(votes)
        if votes.cluster is not None and not by_taste:
            self._add_clusters(ties)
        self.judges = self._weigh_judges(not by_taste) if votes.judge is not None and np.ptp(votes.judge) else None
        self._factors = self._add_divisions() if divisions and ridge != 0 else np.zeros((len(self._fit.nodes), 0))
        fit = self._fit
        fit.fit(1e-5)

        self.strengths = fit.nodes[: votes.size]
        if ridge == 0:
            self.strengths = self.strengths - group_means(self.strengths, self._schedule.graph.group)
        self.ridge, self.tie_odds, self.converged = fit.ridge, fit.tie_odds, fit.converged
        self.cluster_sd = fit.cell_ridge**-0.5 if len(fit.schedule.links) else 0.0
        errors = np.sqrt(fit.effect_covariance.diagonal())
        self.advantage_sd = 0.0 if votes.side is None else float(errors[0])
        self._tastes = fit_tastes(votes, self.judges, self._habits()[1]) if by_taste and self.judges else None
        if tastes := self._tastes:
            self.strengths, self.ridge, self.cluster_sd = tastes.posterior.mean, tastes.ridge, tastes.taste_sd
            self.converged &= tastes.converged

    @property
    def advantage(self) -> float:
        """The log-odds that the side is worth."""
        return 0.0 if self._votes.side is None else float(self._fit.effects[0])

    @property
    def coefficients(self) -> Floats:
        """The log-odds that one unit of each covariate is worth."""
        return self._fit.effects[int(self._votes.side is not None) :] / self._votes.covariate_units

    def posterior(self) -> Posterior:
        if self._tastes:
            return self._tastes.posterior
        fit = self._fit
        posterior = joint_posterior(
            self.strengths,
            fit.curvature,
            lambda: self._modes,
            noise=float(np.sqrt(4 + 2 * self.tie_odds)),  # From the information in an even game.
            factors=np.column_stack([fit.effect_factors(), self._factors]),
            variance=fit.ridge_variance,
        )
        own = self.strengths - fit.centre
        if not self._learned or self.cluster_sd or not is_scale_in_doubt(self._votes, own):
            return posterior
        slope, head_start = self._habits()
        log_odds = slope * self._merits() + head_start
        errors = squared_errors(self._schedule, own, fit.ridge, slope, log_odds, self.tie_odds)
        return replace(posterior, sd=np.sqrt(np.maximum(posterior.sd**2, errors)))

    @cached_property
    def _modes(self) -> WeakModes:
        return weak_modes(self._schedule.graph, self._schedule.games())

    def _refit(self) -> None:
        if len(self._fit.schedule.links):
            self._fit.learn_cell_ridge()
        if self._learned:
            self._fit.learn_ridge()
        else:
            self._fit.fit()

    def _merits(self) -> Floats:
        """Each vote's log-odds, for an ordinary judge on neutral ground."""
        merits = self._fit.schedule.leads(self._fit.nodes)
        return merits if self._votes.covariates is None else merits + self.coefficients @ self._votes.covariates

    def _habits(self) -> tuple[Floats, Floats]:
        """For each vote, its judge's reliability, and what the side adds to its log-odds."""
        votes, judges = self._votes, self.judges
        side = np.zeros(len(votes.a)) if votes.side is None else votes.side
        if judges is None:
            return np.ones(len(side)), side * self.advantage
        return judges.reliability[votes.judge], side * (self.advantage + judges.lean[votes.judge])

    def _add_clusters(self, ties: bool) -> None:
        votes, plain = self._votes, self._fit
        log_odds = self._merits() + (0 if votes.side is None else self.advantage * votes.side)
        outcomes = Outcomes(log_odds, plain.tie_odds)
        if (cells := find_cells(votes, votes.result - outcomes.expected, outcomes.variance)) is None:
            return
        start = np.concatenate([plain.nodes, plain.nodes[cells.nodes.owner], plain.unknowns[votes.size :]])
        self._fit = StrengthFit(Schedule(votes, cells.nodes), plain.ridge, ties, start)
        self._fit.cell_ridge = cells.ridge
        self._refit()

    def _weigh_judges(self, weigh: bool) -> Judges:
        fit, judge = self._fit, self._votes.judge
        judges = Judges(self._votes, fit.schedule.nodes)
        for _ in range(_JUDGE_ROUNDS):
            change = judges.update(self._merits(), self.advantage, fit.tie_odds, fit.curvature.diagonal, weigh)
            if change < _SLIGHT_CHANGE:
                break
            fit.tallies = fit.schedule.tallies(judges.reliability[judge], judges.lean[judge])
            self._refit()
        return judges

    def _add_divisions(self) -> Floats:
        fit = self._fit
        if not self._modes.vectors.size:
            return np.zeros((len(fit.nodes), 0))
        divisions = Divisions(self._modes, len(fit.nodes))
        for _ in range(3 if divisions.moves_ratings else 0):
            divisions.update(fit.curvature, fit.nodes, fit.ridge)
            fit.centre = divisions.centre[: fit.size]
            fit.fit()
        return divisions.factors(fit.curvature, fit.nodes, fit.ridge)
