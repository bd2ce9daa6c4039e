"""Fit the model: solve, learn the variances, and repeat until the ratings settle."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.models.scores.design import Design, reciprocal
from reva.models.scores.habits import evened
from reva.models.scores.learning import improved, own_doubt, starting_point
from reva.models.scores.model import Parameters, Posterior, System
from reva.models.scores.solver import Choice, Solver
from reva.progress import task

_TOLERANCE = 0.03  # a round's change in the ratings and their errors, in units of those errors
_NEGLIGIBLE = 1e-5  # a variance that no one would tell from zero, where the scores have variance 1
_FULL_STRIDES = 12
_MOST_ROUNDS = 200
_ALLOWANCE = 1.06  # for each judge's noise being an estimate too


@dataclass(frozen=True)
class PanelFit:
    """All on the scores' own scale. An item or a judge with no score has the prior."""

    quality: Floats
    """What an average judge would give each item."""
    quality_sd: Floats
    """Each item's own error, which is all that matters in comparing it with others."""
    shared_sd: float
    """The error common to all items: the panel as a whole may be lenient."""
    unshrunk: Floats
    """The quality that the item's own scores point to, before the pull towards the rest."""
    leniency_met: Floats
    """The average leniency of the item's judges."""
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
    solver: Choice = "auto",
) -> PanelFit:
    """Fit parallel arrays, one entry a score. A positive `weight` multiplies a score's precision.

    `groups` labels the items that are linked by judges, from 0 up, so that each small group can be solved exactly.
    `self_selected` lets an item's number of scores predict its quality.
    """
    design = Design(item, judge, np.asarray(score, dtype=float), weight, items, judges)
    engine, covariates = Solver(design, groups, solver), _covariates(design, self_selected)
    learned, rounds, settled = _learn(design, engine, covariates)
    habits = evened(design, learned)
    parameters = replace(learned, habits=habits or learned.habits)
    system, posterior = System(design, parameters, covariates), engine.posterior
    if habits:
        engine.solve(system)
    quality, own = system.quality(posterior.effects)

    unit, scored = design.unit, design.judge_count > 0
    leniency = unit * (posterior.effects[0] - parameters.habits.offset)
    average = leniency.sum() / max(scored.sum(), 1)
    leniency -= average * scored
    quality = design.centre + average + unit * quality
    return PanelFit(
        quality=quality,
        quality_sd=unit * np.sqrt(_own_error(system, parameters, posterior, own)),
        shared_sd=unit * sqrt(learned.leniency / max(scored.sum(), 1) + learned.noise / max(design.size, 1)),
        unshrunk=quality + unit * own * reciprocal(system.item_precision * learned.own - 1),
        leniency_met=design.share * (design.weights @ leniency),
        leniency=leniency,
        leniency_sd=unit * np.sqrt(posterior.effect_variance[0]),
        scale=learned.habits.scale,
        noise=unit * np.sqrt(learned.noise * learned.habits.noise),
        contrary=learned.habits.contrary,
        prior_quality_sd=unit * sqrt(learned.own + learned.batch),
        prior_batch_sd=unit * sqrt(learned.batch),
        prior_leniency_sd=unit * sqrt(learned.leniency),
        prior_noise=unit * sqrt(learned.noise),
        exact=engine.exact,
        rounds=rounds,
        converged=settled and engine.converged,
    )


def _learn(design: Design, engine: Solver, covariates: Floats) -> tuple[Parameters, int, bool]:
    """The parameters for which `engine` last solved, the rounds taken, and whether the ratings settled."""
    parameters, posterior = starting_point(design, len(covariates)), engine.posterior
    before, rounds = np.full((2, design.items), np.inf), 0
    with task("Calibrating the judges") as advance:
        while True:
            system, rounds = System(design, parameters, covariates), rounds + 1
            engine.solve(system)
            quality, own = system.quality(posterior.effects)
            now = np.array([quality, np.sqrt(posterior.variance)])
            change = (now - before) ** 2 / (posterior.variance + _NEGLIGIBLE)
            settled = bool(change.sum() < design.items * _TOLERANCE**2)
            if settled or rounds == _MOST_ROUNDS:
                return parameters, rounds, settled
            stride = min(1, _FULL_STRIDES / rounds)  # shorter late steps end any swinging between two answers
            before, parameters = now, improved(design, parameters, posterior, covariates, quality, own, stride)
            advance()


def _own_error(system: System, parameters: Parameters, posterior: Posterior, own: Floats) -> Floats:
    """The variance to give each item's quality, if items' errors are to be treated as independent."""
    design, items = system.design, system.design.items
    of_average = posterior.with_total.mean() / items
    about_average = (posterior.variance - 2 * posterior.with_total / items + of_average).clip(0)
    # A room's items err together, so the errors of rivals in a few other rooms do not cancel out.
    rooms = 2 * design.closedness * of_average
    # The variances and the judges' scales are only estimates.
    shrinkage = (own * (1 - posterior.own_known)) ** 2 * own_doubt(design, posterior)
    scales = (own / system.item_precision) ** 2 * (design.weights @ (system.gain**2 * parameters.habits.scale_variance))
    unseen = parameters.batch * (design.item_count == 0)
    return np.asarray(_ALLOWANCE * about_average * items / max(items - 1, 1) + rooms + shrinkage + scales + unseen)


def _covariates(design: Design, self_selected: bool) -> Floats:
    if not self_selected:
        return np.ones((1, design.items))
    popularity = np.log(design.item_count.clip(1))
    return np.array([np.ones(design.items), popularity - popularity.mean()])
