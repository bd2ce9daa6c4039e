"""One step towards the variances that best explain the scores.

The objective is the restricted likelihood (Patterson and Thompson 1971) times priors on the variances' logarithms. The
priors are in standard units, where the scores have variance 1. They steady a tiny panel and fade in a large one.
"""

from __future__ import annotations

from math import log

import numpy as np

from reva.arrays import Floats
from reva.models.scores.extras import Extras
from reva.models.scores.habits import Sums, improved_habits, usual_habits
from reva.models.scores.panel import Panel, reciprocal
from reva.models.scores.system import Moments, Parameters

# Each prior is a median and the deviation of the logarithm.
_OWN_AND_NOISE = 0.4, 1.5
_LENIENCY = 0.25, 0.5  # over the noise variance
_BATCH_IF_MIXED, _BATCH_IN_ROOMS, _BATCH_DEVIATION = 0.02, 1.0, 1.0  # over the items' own variance
_TAIL = 2  # those two are Student's t with these degrees of freedom, and so give way to clear evidence
_ENOUGH_SHARED = 100  # scores of shared items that halve the tie below, however small a part of all they are
_POPULARITY = 0.15  # where people choose: the rise in quality with the log of the count, give or take as much
_LEAST, _MOST = 1e-8, 1e4


class Variances:
    """Learns four variances, always in the order: the items' own, leniency, batch and noise.

    Each prior is on one row of `_contrasts` times their logarithms. `given` is a noise variance that is not
    learned, and a leniency variance for its prior to centre on.
    """

    def __init__(self, panel: Panel, extras: Extras, given: Floats | None = None) -> None:
        self._panel, self._extras = panel, extras
        self._learned = np.array([True, extras.leniency, extras.batches, given is None])
        # Where judges share no items, batch and leniency fit alike. Tying batch / own to leniency / noise then shrinks
        # the gaps between judges just as much as the gaps within them, which is the order of the plain mean.
        alone = (1 - panel.overlap**2) / (1 + panel.overlap * panel.size / _ENOUGH_SHARED)
        shared = 1 - alone
        batch = _BATCH_IF_MIXED + panel.in_rooms * (_BATCH_IN_ROOMS - _BATCH_IF_MIXED)
        self._contrasts = np.array([[1, 0, 0, 0], [0, 1, 0, -1], [-1, -alone, 1, alone], [0, 0, 0, 1]])
        (median, deviation), (leniency, leniency_deviation) = _OWN_AND_NOISE, _LENIENCY
        if given is not None:
            given = given.clip(_LEAST, _MOST)
            leniency = given[1] / given[0]
        self._centres = np.array([log(median), log(leniency), shared * log(batch), log(median)])
        deviations = np.array([deviation, leniency_deviation, _BATCH_DEVIATION * max(shared, 0.01) ** 0.5, deviation])
        self._precisions = extras.priors * self._learned / deviations**2
        # No judge can be more exact than the steps of her scale allow (Sheppard 1898).
        self._least = np.array([_LEAST, _LEAST, _LEAST, max(extras.priors * panel.step**2 / 12, _LEAST)])
        self._start = np.where(self._learned, np.exp(np.linalg.solve(self._contrasts, self._centres)), _LEAST)
        if given is not None:
            self._least[3], self._start[[3, 1]] = given[0], np.where(self._learned[1], given, [given[0], _LEAST])

    def starting_point(self, covariates: int) -> Parameters:
        own, leniency, batch, noise = self._start.tolist()
        return Parameters(np.zeros(covariates), own, batch, leniency, noise, usual_habits(self._panel))

    def improved(
        self, old: Parameters, moments: Moments, covariates: Floats, quality: Floats, own: Floats, step_size: float
    ) -> Parameters:
        """`own` is the items' own part of `quality`. A `step_size` below 1 shortens the step."""
        panel, (leniency, batch) = self._panel, moments.effects
        items, judges = (int(np.count_nonzero(count)) or 1 for count in (panel.item_count, panel.judge_count))
        variances, size = np.array([old.own, old.leniency, old.batch, old.noise]), max(panel.size, 1)

        # The overall level is uncertain through all four, and takes its degree of freedom from each in proportion.
        level = variances / [items, judges, judges * items / size, size]
        used = np.array([moments.own_known.sum(), *(1 - moments.effect_variance / variances[1:3, None]).sum(1)])
        degrees = np.maximum(np.array([*used, panel.size - used.sum()]) - level / level.sum(), 0)
        level[2] = 0  # the batches are balanced, so they take up none of a change in it
        pull, curvature = covariates @ own / old.own, covariates**2 @ moments.own_known / old.own + _POPULARITY**-2
        pull[1:] += (_POPULARITY - old.trend[1:]) / _POPULARITY**2
        curvature[0] = 1 / level.sum()

        sums, scale = Sums.of(panel, quality), old.habits.scale
        offset = panel.judge_total - (scale * sums.mean_value + leniency) * panel.judge_weight
        misfit = (sums.misfit(scale) + offset**2 * reciprocal(panel.judge_weight)) @ (1 / old.habits.noise)
        squares = np.array([own @ own, leniency @ leniency, batch @ batch, misfit]) / variances

        change = step_size * self._newton_step(np.log(variances), squares, degrees)
        own_part, leniencies, batches, noise = np.clip(variances * np.exp(change), self._least, _MOST).tolist()
        habits = improved_habits(panel, old, moments, sums, step_size) if self._extras.habits else old.habits
        return Parameters(old.trend + step_size * pull / curvature, own_part, batches, leniencies, noise, habits)

    def _newton_step(self, logs: Floats, squares: Floats, degrees: Floats) -> Floats:
        """The likelihood's slope in a log variance is half of its effects' squares less their degrees of freedom."""
        excess = self._contrasts @ logs - self._centres
        stiffness = self._precisions / (1 + excess**2 * self._precisions / [np.inf, _TAIL, _TAIL, np.inf])
        slope = (squares - degrees) / 2 - (stiffness * excess) @ self._contrasts
        moving = self._learned & ((slope > 0) | (logs > np.log(self._least) + 1e-9))
        curvature = self._contrasts.T * stiffness @ self._contrasts * np.outer(moving, moving)
        # The logarithmic mean of the two makes a step without priors the fixed point of MacKay (1992).
        ratio = np.log((squares + 1e-9) / (degrees + 1e-9))
        curvature += np.diag((np.abs(squares - degrees) + 1e-9 * degrees) / (np.abs(ratio) + 1e-9) / 2 + 1e-9)
        step = np.linalg.solve(curvature, slope * moving)
        return np.asarray(step / max(np.abs(step).max() / 3, 1))

    def ratio_variances(self, parameters: Parameters, moments: Moments) -> tuple[float, float]:
        """How unsure two ratios are, as variances of their logarithms: own over noise, and batch over leniency."""
        panel = self._panel
        known = moments.own_known[panel.item_count > 0]
        about_noise = (1 - known) @ (1 - known) + panel.size - len(known) + 1
        of_own = known @ known - self._learned[3] * (known @ (1 - known)) ** 2 / about_noise
        of_batch = panel.overlap * np.sum((1 - moments.effect_variance[1] / parameters.batch) ** 2)
        priors = _OWN_AND_NOISE[1] ** 2, _BATCH_DEVIATION**2 + _LENIENCY[1] ** 2
        return float(1 / (of_own / 2 + 1 / priors[0])), float(1 / (of_batch / 2 + 1 / priors[1]))
