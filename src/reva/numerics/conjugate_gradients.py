"""Preconditioned conjugate gradients (Hestenes and Stiefel 1952; with constraints, Gould, Hribar and Nocedal 2001)."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from reva.arrays import Floats
from reva.numerics.iteration import Solution

Operator = Callable[[Floats], Floats]


def conjugate_gradients(
    times: Operator,
    target: Floats,
    precondition: Operator,
    *,
    limit: int,
    relative: float = 0.0,
    absolute: float = 0.0,
    start: Floats | None = None,
    project: Operator | None = None,
    columns: bool = False,
) -> Solution:
    """Solve `times`(x) = `target`, for a positive definite operator that `precondition` roughly inverts.

    `target` is one right side, of any shape, or with `columns` a matrix of them. Iteration stops after `limit` steps,
    when the preconditioned residual's largest entry has fallen to `relative` of its first value, or when the error's
    length in the operator's norm is about `absolute`: for a precision matrix, that many posterior deviations.
    `project` takes from a residual the part that a constraint absorbs; `start` must meet that constraint.
    """

    def dots(left: Floats, right: Floats) -> Floats:
        return np.asarray(np.einsum("ij,ij->j", left, right) if columns else np.vdot(left, right))

    solution = np.zeros_like(target) if start is None else start.copy()
    residual = target.copy() if start is None else target - times(start)
    energy: Floats = np.zeros(())
    direction, goal = np.zeros_like(target), 0.0
    for step in range(limit + 1):
        if project is not None:
            residual = project(residual)
        scaled = precondition(residual)
        previous, energy = energy, dots(residual, scaled)
        largest = np.abs(scaled).max(initial=0)
        if step == 0:
            goal = relative * largest
        if largest <= goal or energy.max() <= absolute**2:
            return Solution(solution, True)
        if step < limit:
            direction = scaled + _ratio(energy, previous) * direction
            image = times(direction)
            step_size = _ratio(energy, dots(direction, image))
            solution += step_size * direction
            residual -= step_size * image
    return Solution(solution, False)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """0 where there is nothing to divide by: at the first step, and in a column that is already solved."""
    return np.asarray(np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0))
