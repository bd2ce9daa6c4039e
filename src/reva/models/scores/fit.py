"""Fit the model: solve, learn the variances, and repeat until the ratings settle."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.models.posterior import Posterior
from reva.models.scores.disagreement import disagreements
from reva.models.scores.extras import Extras
from reva.models.scores.habits import evened
from reva.models.scores.panel import Panel, reciprocal, sums_by
from reva.models.scores.screening import Screened, screen
from reva.models.scores.solver import Choice, Solver
from reva.models.scores.system import Parameters, System
from reva.models.scores.uncertainty import from_estimates, in_units, joint_errors
from reva.models.scores.variances import Variances
from reva.progress import task

_TOLERANCE = 0.05  # a round's change in the ratings and their errors, in units of those errors
_TEXTBOOK_TOLERANCE = 1e-4
_NEGLIGIBLE = 1e-5  # a variance that no one would tell from zero, where the scores have variance 1
_FULL_STEPS = 12
_MOST_ROUNDS = 200
_ALL = Extras()


@dataclass(frozen=True)
class PanelFit:
    """All on the scores' own scale. An item or a judge with no score has the prior."""

    posterior: Posterior
    """Of what an average judge would give each item."""
    quality_sd: Floats
    """Each item's error about the average of all, which leaves out that the whole panel may be lenient."""
    screened: Screened
    screened_mean: Floats
    """Each item's plain mean once the scores are screened."""
    difficulty_met: Floats
    """How far the item's prompts lift that mean, where there are prompts."""
    leniency_met: Floats
    """The average leniency of the item's judges."""
    unshrunk: Floats
    """The quality that the item's own scores point to, before the pull towards the rest."""
    disagree: Flags
    leniency: Floats
    """How far above the average judge each scores the same items."""
    leniency_sd: Floats
    scale: Floats
    """How far apart each judge puts two items that differ by 1."""
    noise: Floats
    """The deviation of each judge's scores about what those two predict."""
    contrary: Flags
    """Judges whose scores clearly fall as the others' rise."""
    prior_quality_sd: float
    """How much items differ, the batch term included."""
    prior_batch_sd: float
    prior_leniency_sd: float
    prior_noise: float
    exact: bool
    rounds: int
    converged: bool

    @property
    def quality(self) -> Floats:
        return self.posterior.mean


def fit_panel(
    item: Ints,
    judge: Ints,
    score: Floats,
    weight: Floats | None = None,
    *,
    items: int,
    judges: int,
    groups: Ints | None = None,
    self_selected: bool = False,
    extras: Extras = _ALL,
    given: tuple[float, float] | None = None,
    solver: Choice = "auto",
) -> PanelFit:
    """Fit parallel arrays, one entry a score. A positive `weight` multiplies a score's precision.

    `groups` labels the items that are linked by judges, from 0 up, so that each small group can be solved exactly.
    `self_selected` lets an item's number of scores predict its quality. `given` holds two deviations, where
    they are known from elsewhere: the noise of a score of average weight, and roughly that of the leniencies.
    """
    score = np.asarray(score, dtype=float)
    screened = screen(item, judge, score, weight, items, judges) if extras.screening else Screened(score)
    kept = screened.kept
    score = screened.score[kept]
    panel = Panel(item[kept], judge[kept], score, None if weight is None else weight[kept], items, judges)
    engine, covariates, unit = Solver(panel, groups, solver), _covariates(panel, self_selected), panel.unit
    variances = Variances(panel, extras, None if given is None else (np.array(given) / unit).clip(max=1e9) ** 2)
    tolerance = _TOLERANCE if extras.priors else _TEXTBOOK_TOLERANCE
    learned, system, rounds, settled = _learn(panel, engine, variances, covariates, tolerance)
    if extras.habits and (habits := evened(panel, learned)):
        system = System(panel, replace(learned, habits=habits), covariates)
        engine.solve(system)
    moments, scored = engine.moments, panel.judge_count > 0
    quality, own = system.quality(moments.effects)
    extra = learned.batch * (panel.item_count == 0)
    if extras.priors:
        extra += from_estimates(system, learned, moments, variances.ratio_variances(learned, moments))
    errors = joint_errors(system, engine, quality, extra)

    leniency, leniency_sd = unit * moments.effects[0], unit * np.sqrt(moments.effect_variance[0].clip(0))
    average = leniency.sum() / max(scored.sum(), 1)
    leniency -= average * scored
    quality = panel.centre + (average + unit * quality)
    prior_noise, noises = unit * sqrt(learned.noise), unit * np.sqrt(learned.noise * learned.habits.noise)
    shared_sd = unit * sqrt(learned.leniency / max(scored.sum(), 1) + learned.noise / max(panel.size, 1))
    further = float(np.median(np.hypot(noises, leniency_sd))) if judges else prior_noise
    means = sums_by(panel.item, score, items) * reciprocal(panel.item_count) + quality * (panel.item_count == 0)
    return PanelFit(
        posterior=in_units(errors, quality, unit, shared_sd, further),
        quality_sd=unit * errors.sd,
        screened=screened,
        screened_mean=means,
        difficulty_met=np.zeros(items),
        leniency_met=panel.share * (panel.weights @ leniency),
        unshrunk=quality + unit * own * reciprocal(system.item_precision * learned.own - 1) * (panel.item_count > 0),
        disagree=disagreements(panel, score, means, leniency, prior_noise),
        leniency=leniency,
        leniency_sd=leniency_sd,
        scale=learned.habits.scale,
        noise=noises,
        contrary=learned.habits.contrary,
        prior_quality_sd=unit * sqrt(learned.own + learned.batch),
        prior_batch_sd=unit * sqrt(learned.batch),
        prior_leniency_sd=unit * sqrt(learned.leniency),
        prior_noise=prior_noise,
        exact=engine.exact,
        rounds=rounds,
        converged=settled and engine.converged,
    )


def _learn(
    panel: Panel, engine: Solver, variances: Variances, covariates: Floats, tolerance: float
) -> tuple[Parameters, System, int, bool]:
    """The parameters and system for which `engine` last solved, the rounds taken, and whether the ratings settled."""
    parameters, moments = variances.starting_point(len(covariates)), engine.moments
    before, rounds = np.full((2, panel.items), np.inf), 0
    with task("Calibrating the judges") as advance:
        while True:
            system, rounds = System(panel, parameters, covariates), rounds + 1
            engine.solve(system)
            quality, own = system.quality(moments.effects)
            now = np.array([quality, np.sqrt(moments.variance)])
            change = (now - before) ** 2 / (moments.variance + _NEGLIGIBLE)
            settled = bool(change.sum() <= panel.items * tolerance**2)
            if settled or rounds == _MOST_ROUNDS:
                return parameters, system, rounds, settled
            step_size = min(1, _FULL_STEPS / rounds)  # shorter late steps end any swinging between two answers
            before, parameters = now, variances.improved(parameters, moments, covariates, quality, own, step_size)
            advance()


def _covariates(panel: Panel, self_selected: bool) -> Floats:
    if not self_selected:
        return np.ones((1, panel.items))
    popularity = np.log(panel.item_count.clip(1))
    return np.array([np.ones(panel.items), popularity - popularity.mean()])
