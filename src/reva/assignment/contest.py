"""One set of rivals, what the scores say of them, and what a further review of each would add."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.assignment import worth
from reva.assignment.live.settling import expected_misses, is_settled
from reva.assignment.reasons import UNSCORED, chance_reason, range_reason
from reva.core.names import MISSING, locate
from reva.core.scores import Scores
from reva.ranking.methods.scores.calibrated import calibrated


class Contest:
    """`members` are the rivals that may be dealt, and `names` are theirs; the scores may hold others.

    `misses` is how many in the shortlist's `places` are expected not to belong there, where that can be said.
    """

    def __init__(
        self, scores: Scores, members: Ints, names: pl.Series, top: int | None, track: str | None = None
    ) -> None:
        self.members, self.track, self.places = members, track, min(top or 0, scores.size)
        ratings = calibrated(scores)
        belief, unit = ratings.posterior, ratings.info["quality_sd"] or 1.0
        assert belief is not None
        competing = np.flatnonzero(
            ~scores.items.is_in(list(scores.withdrawn)).to_numpy() | (len(scores.withdrawn) >= scores.size)
        )
        belief, at = belief.take(competing), locate(names, scores.items.gather(competing))
        newcomers = int((at == MISSING).sum())
        self._row = np.where(at == MISSING, len(belief) + np.cumsum(at == MISSING) - 1, at)

        # An item with no score is taken to be like the others, and as uncertain as they are various.
        lead = belief.mean - belief.mean.mean()
        mean = np.append(lead / unit, np.zeros(newcomers))
        sd = np.append(np.sqrt(belief.lead_variance()) / unit, np.ones(newcomers)).clip(1e-6)
        noise = max(belief.noise / unit, 1e-6)
        if top is None:
            self._worth = worth.in_order(mean, sd, noise)
        else:
            self._worth = worth.at_cut(mean, sd, noise, top, _foresight(scores.counts()))

        self.misses: float | None = None
        self.settled = False
        if top is None:
            ranges = zip(*(end.tolist() for end in belief.rank_range()), strict=True)
            reasons = [range_reason(low, high, track) for low, high in ranges]
        else:
            chances = belief.chance(top)
            reasons = [chance_reason(chance, track) for chance in chances.tolist()]
            if not newcomers:
                self.misses, self.settled = expected_misses(belief, top), is_settled(belief, top)
        self.reasons = [UNSCORED if code == MISSING else reasons[code] for code in at.tolist()]

    def worth(self, member: Ints, awaited: Ints) -> Floats:
        """What a further review of each member is worth, after so many whose scores are still `awaited`."""
        within = np.minimum(awaited, worth.HORIZON - 1)
        return np.asarray(self._worth[self._row[member], within] * ((within + 1) / (awaited + 1)) ** 2)


def _foresight(counts: Ints) -> float:
    """Look widest while the counts are still even, and narrow down once a review an item has been aimed."""
    aimed = np.maximum(counts - np.median(counts), 0).mean()
    return float(1.1 + 0.5 * max(0, 1 - aimed))
