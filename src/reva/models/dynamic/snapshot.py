"""The ratings on one day, and their history up to it. Both are measured from the average of those then active."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.calendar import as_dates
from reva.core.names import MISSING
from reva.models.dynamic import joint
from reva.models.dynamic.fit import DynamicFit
from reva.models.dynamic.learning import Learned
from reva.models.dynamic.timeline import traits
from reva.models.posterior import Posterior
from reva.numerics.normal import Z90

_LONGEST_PAUSE = 90  # Days. When nobody plays, nobody is absent.
_LEAST_PATIENCE = 365  # Days.


class Snapshot:
    """An item is active until it has been away for longer than 99% of the breaks that were ever come back from.

    It keeps its rating, with the error of an unknown team, and comes after all the active. Since places, chances and
    lotteries all follow the `posterior`, that holds it a fixed distance behind, which `shown` adds back.
    """

    def __init__(self, fit: DynamicFit, day: float) -> None:
        line, self._fit, self._day = fit.line, fit, day
        nodes = np.flatnonzero(~line.is_ground[: line.day_nodes[fit.last]])
        days = line.days[: fit.last]
        league_time = np.cumsum(np.minimum(np.diff(days, prepend=days[0]), _LONGEST_PAUSE))
        time = np.repeat(league_time, np.diff(line.day_nodes[: fit.last + 1]))
        self._nodes, self._time = nodes, time[nodes]
        again = nodes[line.previous[nodes] != MISSING]
        breaks = np.append(time[again] - time[line.previous[again]], 0)
        self._patience = max(float(np.quantile(breaks, 0.99)), _LEAST_PATIENCE)
        self.has_played = fit.latest != MISSING
        self.last_played = np.where(self.has_played, line.day[fit.latest], np.nan)
        self.is_inactive = self.has_played & (time[-1] - time[fit.latest] > self._patience)
        self.is_active = self.has_played & ~self.is_inactive
        self.is_joint = line.size <= (joint.MOST_TEAMS if line.width == 1 else joint.MOST_PLAYERS)
        self._unsettled = self._rival_variance()
        belief = self._belief()
        self._reach = float((np.abs(belief.mean) + 4 * belief.sd).max())
        self.posterior = replace(belief, mean=belief.mean - 2 * self._reach * self.is_inactive)

    def shown(self, values: Floats) -> Floats:
        return np.asarray(values + 2 * self._reach * (values < -self._reach))

    def _rival_variance(self) -> Floats:
        """What the errors gain from the chance that strength does change, where the games could not show that."""
        fit, items = self._fit, np.arange(self._fit.line.size)
        if fit.learned.rival is None:
            return np.zeros(len(items))
        rival = DynamicFit(fit.line, fit.last, Learned(fit.learned.rival))
        (mean, variance), (other, wider) = fit.strengths(items, self._day), rival.strengths(items, self._day)
        apart = other - mean - (other - mean)[self.is_active].mean()
        return np.asarray(fit.learned.chance * (np.maximum(wider - variance, 0) + apart**2))

    def _belief(self) -> Posterior:
        fit, active = self._fit, self.is_active
        mean, variance = fit.strengths(np.arange(fit.line.size), self._day)
        mean = (mean - mean[active].mean()) * self.has_played
        mean = np.round(mean / fit.unit, 12) * fit.unit  # Equals stay equal.
        unknown = mean[active].var() + variance[active].mean()
        added = np.where(active, self._unsettled, np.maximum(unknown - variance, self._unsettled))
        if not self.is_joint:
            return Posterior.independent(mean, np.sqrt(variance + added), noise=fit.noise)
        covariance = joint.covariance(fit, self._day, unknown)
        shared = covariance[active].mean(axis=0)
        covariance += shared[active].mean() - shared - shared[:, None] + np.diag(added)
        return Posterior.from_covariance(mean, covariance, noise=fit.noise)

    def history(self, names: pl.Series) -> pl.DataFrame:
        """A row for each day on which an item played, and one for each active item on this day."""
        fit, line, nodes = self._fit, self._fit.line, self._nodes
        played, (mean, variance) = line.played[nodes], fit.smoothed.marginal[nodes].T
        variance = variance + self._unsettled[line.item[nodes]]
        rested = traits(line.experience[nodes] + played, line.recent[nodes] + played, np.zeros(len(nodes)))
        mean = mean + fit.settings.effects @ rested
        mean, is_past = mean - self._averages(mean), line.day[nodes] < self._day
        today = np.flatnonzero(self.is_active)
        rating = np.append(mean[is_past], self.posterior.mean[today])
        reach = Z90 * np.append(np.sqrt(variance[is_past]), self.posterior.sd[today])
        return (
            pl.DataFrame(
                {
                    "date": as_dates(np.append(line.day[nodes[is_past]], np.full(len(today), self._day))),
                    "item": np.append(line.item[nodes[is_past]], today),
                    "rating": rating,
                    "low": rating - reach,
                    "high": rating + reach,
                }
            )
            .sort("date", "item")
            .with_columns(item=pl.lit(names).gather(pl.col("item")))
        )

    def _averages(self, strength: Floats) -> Floats:
        """For each node, the mean strength then of the active.

        Newcomers join it gradually before their debut and the departed leave it gradually, or all others would jump.
        """
        line, nodes = self._fit.line, self._nodes
        time, previous = self._time, line.previous[nodes]
        is_debut = previous == MISSING
        last_games = np.searchsorted(nodes, self._fit.latest[self.is_inactive])
        starts = np.append(time[is_debut] - self._patience, time[last_games])
        signs = np.repeat([1.0, -1.0], [is_debut.sum(), len(last_games)])
        count = _phased_in(signs, starts, self._patience, time)
        total = _phased_in(signs * np.append(strength[is_debut], strength[last_games]), starts, self._patience, time)
        changes = np.where(is_debut, 0, strength - strength[np.searchsorted(nodes, previous)])
        return np.asarray((total + np.cumsum(changes)[np.searchsorted(time, time, "right") - 1]) / count)


def _phased_in(amounts: Floats, starts: Floats, length: float, times: Floats) -> Floats:
    """The sum at each time, where each amount grows evenly from nothing over that length of time from its start."""
    bends = np.append(starts, starts + length)
    order = np.argsort(bends)
    slopes = np.cumsum(np.append(amounts, -amounts)[order]) / length
    return np.asarray(np.interp(times, bends[order], np.append(0, np.cumsum(slopes[:-1] * np.diff(bends[order])))))
