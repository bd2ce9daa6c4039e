"""One set of rivals, what the scores say of them, and what a further review of each would add."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.assignment import worth
from reva.assignment.reasons import UNSCORED, chance_reason, range_reason
from reva.data.names import MISSING, locate
from reva.data.scores import Scores
from reva.rankers.uncertainty import NormalUncertainty
from reva.solvers.panel import fit_panel


class Contest:
    """`members` are the rivals that may be dealt, and `names` are theirs; the scores may hold others.

    `misses` is how many in the shortlist's `places` are expected not to belong there, where that can be said.
    """

    def __init__(
        self, scores: Scores, members: Ints, names: pl.Series, top: int | None, track: str | None = None
    ) -> None:
        self.members, self.track, self.places = members, track, min(top or 0, scores.size)
        reviews = scores.item, scores.judge, scores.score, scores.weight
        fit = fit_panel(*reviews, items=scores.size, judges=len(scores.judges), groups=scores.groups())
        at = locate(names, scores.items)
        newcomers = int((at == MISSING).sum())
        self._row = np.where(at == MISSING, scores.size + np.cumsum(at == MISSING) - 1, at)

        # An item with no score is taken to be like the others, and as uncertain as they are various.
        unit = fit.prior_quality_sd or 1.0
        lead = (fit.quality - fit.quality.mean()) * (-1 if scores.lower_is_better else 1)
        mean = np.append(lead / unit, np.zeros(newcomers))
        sd = np.append(fit.quality_sd / unit, np.ones(newcomers)).clip(1e-6)
        noise = max(float(np.median(np.hypot(fit.noise, fit.leniency_sd))) / unit, 1e-6)
        if top is None:
            self._worth = worth.in_order(mean, sd, noise)
        else:
            self._worth = worth.at_cut(mean, sd, noise, top, _foresight(scores.counts()))

        columns = NormalUncertainty(fit.quality, fit.quality_sd, scores.lower_is_better).columns(top)
        self.misses: float | None = None
        if top is None:
            ranges = zip(columns["rank_low"].tolist(), columns["rank_high"].tolist(), strict=True)
            reasons = [range_reason(low, high, track) for low, high in ranges]
        else:
            reasons = [chance_reason(chance, track) for chance in columns["chance"].tolist()]
            self.misses = None if newcomers else float((1 - columns["chance"][np.argsort(-lead)[:top]]).sum())
        self.reasons = [UNSCORED if code == MISSING else reasons[code] for code in at.tolist()]

    def worth(self, member: Ints, awaited: Ints) -> Floats:
        """What a further review of each member is worth, after so many whose scores are still `awaited`."""
        within = np.minimum(awaited, worth.HORIZON - 1)
        return np.asarray(self._worth[self._row[member], within] * ((within + 1) / (awaited + 1)) ** 2)


def _foresight(counts: Ints) -> float:
    """Look widest while the counts are still even, and narrow down once a review an item has been aimed."""
    aimed = np.maximum(counts - np.median(counts), 0).mean()
    return float(1.1 + 0.5 * max(0, 1 - aimed))
