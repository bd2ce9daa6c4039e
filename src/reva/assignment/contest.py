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


class Contest:
    """`members` are the rivals that may be dealt, and `names` are theirs; the scores may hold others."""

    def __init__(
        self, scores: Scores, members: Ints, names: pl.Series, top: int | None, track: str | None = None
    ) -> None:
        from reva.rankers.scores.calibrated import calibrated

        self.members, self.track = members, track
        ratings = calibrated(scores)
        belief = ratings.uncertainty
        assert isinstance(belief, NormalUncertainty)
        at = locate(names, scores.items)
        newcomers = int((at == MISSING).sum())
        self._row = np.where(at == MISSING, scores.size + np.cumsum(at == MISSING) - 1, at)

        # An item with no score is taken to be like the others, and as uncertain as they are various.
        mean = -belief.mean if scores.lower_is_better else belief.mean
        spread = np.sqrt(mean.var() + np.mean(belief.sd**2)) or 1.0
        mean = np.append(mean - mean.mean(), np.zeros(newcomers)) / spread
        sd = np.append(belief.sd / spread, np.ones(newcomers)).clip(1e-6)
        noise = max(float(np.median(ratings.judge_columns["noise"]) / spread), 1e-6)
        if top is None:
            self._worth = worth.in_order(mean, sd, noise)
        else:
            self._worth = (
                worth.at_cut(mean, sd, noise, top) if top < len(mean) else np.zeros((len(mean), worth.HORIZON))
            )

        columns = belief.columns(top)
        self.places, self.misses = top, None
        if top is None:
            ranges = zip(columns["rank_low"].tolist(), columns["rank_high"].tolist(), strict=True)
            reasons = [range_reason(low, high, track) for low, high in ranges]
        else:
            reasons = [chance_reason(chance, track) for chance in columns["chance"].tolist()]
            shortlist = np.argsort(-mean[: scores.size])[:top]
            self.misses = None if newcomers else float((1 - columns["chance"][shortlist]).sum())
        self.reasons = [UNSCORED if code == MISSING else reasons[code] for code in at.tolist()]

    def worth(self, member: Ints, awaited: Ints) -> Floats:
        """What a further review of each member is worth, after so many whose scores are still `awaited`."""
        within = np.minimum(awaited, worth.HORIZON - 1)
        return np.asarray(self._worth[self._row[member], within] * ((within + 1) / (awaited + 1)) ** 2)
