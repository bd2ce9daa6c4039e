"""Fit the model: solve, learn the variances, and repeat until the ratings settle."""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt
from typing import Literal

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.progress import task
from reva.solvers.panel.design import Design, reciprocal
from reva.solvers.panel.exact import Stack, stacks
from reva.solvers.panel.iterative import Iterative
from reva.solvers.panel.learning import improved, own_doubt, starting_point
from reva.solvers.panel.model import Parameters, Posterior, System

Solver = Literal["auto", "exact", "iterative"]

# The work of an exact solve, counted as judges squared times (items + judges).
_SMALL_WORK = 2.5e6
_AFFORDABLE_WORK = 3e8
_TOLERANCE = 0.03  # a round's change in the ratings and their errors, in units of those errors
_FULL_STRIDES = 12
_MOST_ROUNDS = 200
_ALLOWANCE = 1.06  # for each judge's scale and noise being estimates too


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
    centre: float
    """A judge gives about centre + leniency + scale * (quality - centre)."""
    leniency: Floats
    leniency_sd: Floats
    scale: Floats
    noise: Floats
    """The deviation of each judge's scores about that."""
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
    solver: Solver = "auto",
) -> PanelFit:
    """Fit parallel arrays, one entry a score. A positive `weight` multiplies a score's precision.

    `groups` labels the items that are linked by judges, from 0 up, so that each small group can be solved exactly.
    `self_selected` lets an item's number of scores predict its quality.
    """
    design = Design(item, judge, np.asarray(score, dtype=float), weight, items, judges)
    blocks, iterative = _solvers(design, groups, solver)
    covariates = _covariates(design, self_selected)
    parameters, posterior = starting_point(design, len(covariates)), Posterior.blank(items, judges)
    before = np.full((2, items), np.inf)
    with task("Calibrating the judges") as advance:
        for rounds in range(1, _MOST_ROUNDS + 1):
            trend = parameters.trend @ covariates
            system = System(design, parameters, trend)
            solved = iterative is None or iterative.solve(system, posterior)
            for block in blocks:
                block.solve(system, posterior)
            quality, batch = system.quality(posterior.effects)
            own, now = quality - batch - trend, np.array([quality, np.sqrt(posterior.variance)])
            settled = ((now - before) ** 2 / posterior.variance).sum() < items * _TOLERANCE**2
            if settled or rounds == _MOST_ROUNDS:
                break
            # Late steps are cut short, which ends any swinging between two answers.
            stride = min(1, _FULL_STRIDES / rounds)
            before, parameters = now, improved(design, parameters, posterior, covariates, quality, own, stride)
            advance(1)

    unit, habits = design.unit, parameters.habits
    return PanelFit(
        quality=design.centre + unit * quality,
        quality_sd=unit * np.sqrt(_own_error(design, parameters, posterior, own)),
        shared_sd=unit * sqrt(parameters.leniency / max(judges, 1) + parameters.noise / max(design.size, 1)),
        unshrunk=design.centre + unit * (quality + own * reciprocal(system.item_precision * parameters.own - 1)),
        leniency_met=unit * design.share * (design.weights @ posterior.effects[0]),
        centre=design.centre,
        leniency=unit * posterior.effects[0],
        leniency_sd=unit * np.sqrt(posterior.effect_variance[0]),
        scale=habits.scale,
        noise=unit * np.sqrt(parameters.noise * habits.noise),
        contrary=habits.contrary,
        prior_quality_sd=unit * sqrt(parameters.own + parameters.batch),
        prior_batch_sd=unit * sqrt(parameters.batch),
        prior_leniency_sd=unit * sqrt(parameters.leniency),
        prior_noise=unit * sqrt(parameters.noise),
        exact=iterative is None,
        rounds=rounds,
        converged=bool(settled and solved),
    )


def _own_error(design: Design, parameters: Parameters, posterior: Posterior, own: Floats) -> Floats:
    """The variance of each item's quality about the field's average, allowing for the variances being estimates."""
    items = design.items
    about_average = posterior.variance - (2 * posterior.with_total - posterior.with_total.mean()) / items
    shrinkage = (own * (1 - posterior.own_known)) ** 2 * own_doubt(design, posterior)
    unseen = parameters.batch * (design.item_count == 0)
    return np.asarray(_ALLOWANCE * about_average.clip(0) * items / max(items - 1, 1) + shrinkage + unseen)


def _solvers(design: Design, groups: Ints | None, solver: Solver) -> tuple[list[Stack], Iterative | None]:
    """Solve exactly what is small, and closed rooms while affordable, since their short loops blur the messages."""
    whole = design.judges**2 * (design.items + design.judges)
    item_group = np.zeros(design.items, dtype=np.int32) if groups is None or whole <= _SMALL_WORK / 10 else groups
    judge_group = np.zeros(design.judges, dtype=np.int32)
    if item_group.any():
        judge_group[design.judge] = item_group[design.item]
    items = np.bincount(item_group).astype(float)
    judges = np.bincount(judge_group, minlength=len(items)).astype(float)
    work = judges**2 * (items + judges)
    chosen = (work <= _SMALL_WORK) | (design.closedness > 0.1 and work.sum() <= _AFFORDABLE_WORK)
    if solver != "auto":
        chosen[:] = solver == "exact"
    iterative = None if chosen.all() else Iterative(design, item_group, judge_group)
    return stacks(design, item_group, judge_group, chosen), iterative


def _covariates(design: Design, self_selected: bool) -> Floats:
    if not self_selected:
        return np.ones((1, design.items))
    popularity = np.log(design.item_count.clip(1))
    return np.array([np.ones(design.items), popularity - popularity.mean()])
