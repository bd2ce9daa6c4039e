"""Grades: bands of the ranking, by their shares or around entries whose grades are known."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.notes import Note, Setting
from reva.core.wording import listed
from reva.decision.options import Rules
from reva.models.posterior import Posterior
from reva.numerics.whole import levels

_DRAWN_CELLS, _DRAWS = 2_000_000, (400, 4000)


class Grading:
    """The entries of one track, best first. `grade` is each one's position in `names`, which run from best to worst."""

    def __init__(self, rules: Rules, items: pl.Series, rank: Ints, merit: Floats) -> None:
        self.items, self.notes = items, list[Note]()
        self.anchors: list[Ints] = []
        if rules.bands:
            self.names, shares = list(rules.bands), np.cumsum(list(rules.bands.values()))
            self.ends = np.floor(len(items) * shares / shares[-1] + 0.5 + 1e-9).astype(int)
            self.grade = np.searchsorted(self.ends, np.searchsorted(rank, rank), side="right")
            if len(raised := items.filter(self.grade < np.searchsorted(self.ends, np.arange(len(rank)), side="right"))):
                tied = items.filter(np.isin(rank, rank[items.is_in(raised.implode()).to_numpy()]))
                cause = f"A tie crosses the edge of a band, and all in it get the better grade: {listed(tied, 8)}."
                self.notes.append(Note("tie-at-cut", cause, names=tied))
            return
        known = items.replace_strict(rules.anchors, default=None, return_dtype=pl.String)
        found = {
            name: np.flatnonzero(known.eq_missing(name)) for name in known.drop_nulls().unique(maintain_order=True)
        }
        self.names = sorted(found, key=lambda name: -merit[found[name]].mean())
        self.anchors = [found[name] for name in self.names]
        self._check(levels(merit))
        self.grade = self._between_anchors(levels(merit)[None])[0]
        self.notes.append(
            Note("grade-order", f"By their anchors, the grades run {listed(self.names, 20)}, best first.")
        )
        for at, anchors in enumerate(self.anchors):
            if len(odd := items.gather(anchors[self.grade[anchors] != at])):
                cause = f"{listed(odd)} keeps its known grade of {self.names[at]}, though its rating says otherwise."
                self.notes.append(Note("anchor-out-of-place", cause, names=odd))
            self.grade[anchors] = at

    def routes(self) -> list[str]:
        if self.anchors:
            known = set(np.concatenate(self.anchors).tolist())
            return [
                "Given as an anchor" if at in known else f"Rated nearest to the anchors for {self.names[grade]}"
                for at, grade in enumerate(self.grade)
            ]
        spans = [f"Ranked within places {start + 1:,} to {end:,}" for start, end in pairwise([0, *self.ends])]
        return [spans[grade] for grade in self.grade]

    def chance(self, posterior: Posterior) -> Floats:
        """The chance that the true ratings would give each entry the same grade."""
        if not self.anchors:
            ahead = np.array([posterior.chance(end) if end else np.zeros(len(posterior)) for end in [0, *self.ends]])
            return np.asarray(np.diff(ahead, axis=0)[self.grade, np.arange(len(posterior))].clip(0, 1))
        draws = posterior.draws(int(np.clip(_DRAWN_CELLS // len(posterior), *_DRAWS)))
        chance: Floats = (self._between_anchors(draws) == self.grade).mean(0)
        chance[np.concatenate(self.anchors)] = np.nan
        return chance

    def _between_anchors(self, merit: Floats) -> Ints:
        """For each row of merits. An edge lies halfway between two grades' anchors, and belongs to the better one."""
        centres = [merit[:, anchors].mean(1, keepdims=True) for anchors in self.anchors]
        return np.asarray(sum((merit < (above + below) / 2).astype(np.int32) for above, below in pairwise(centres)))

    def _check(self, merit: Floats) -> None:
        if len(self.names) < 2:
            cause = " must give entries of at least two grades, in each track if there are tracks."
            raise RevaError(Setting("anchors"), cause, kind="bad-option")
        for at, (above, below) in enumerate(pairwise(merit[anchors].mean() for anchors in self.anchors)):
            if above == below:
                cause = f"The anchors for {listed(self.names[at : at + 2])} are rated alike. Add one to either grade."
                raise RevaError(cause, kind="impossible")
