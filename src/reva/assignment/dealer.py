"""Deal one review at a time, to whichever judge is free."""

from __future__ import annotations

import zlib
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.assignment.aim import Aim, Top, checked_top
from reva.assignment.inputs import checked_scores
from reva.assignment.reasons import EVEN, LINK, floor_reason
from reva.assignment.roll import Roll
from reva.assignment.tracks import TrackMap, Tracks
from reva.core.errors import RevaError, whole_number
from reva.core.names import MISSING, locate, name_keys
from reva.core.scores import Scores

_NO_GROUP = -1


class Dealer:
    """Fits the scores once and never changes, so threads may share it. Make a new one when scores have come in.

    The priorities are those of `assign`: the floor, then linking judges, then the aim.
    """

    def __init__(
        self,
        items: Iterable[Any],
        *,
        scores: Scores | None = None,
        top: Top = None,
        min_reviews: int = 2,
        tracks: TrackMap | None = None,
        per_track: bool = False,
        seed: int = 0,
    ) -> None:
        self._items = Roll(items, "item", case_sensitive=True)
        self._floor, self._seed = whole_number("min_reviews", min_reviews, 0), whole_number("seed", seed, 0)
        self._codes = {name: code for code, name in enumerate(self._items.names)}
        places = Tracks(tracks, self._items)
        cuts = checked_top(top, places, per_track)
        self._aim = None
        self._scored = np.zeros(len(self._items), np.int64)
        self._item_group = np.full(len(self._items), _NO_GROUP)
        self._judge_group: dict[str, int] = {}
        self.notes: tuple[str, ...] = ()
        if (scores := checked_scores(scores)) is not None:
            self._aim = Aim(self._items, scores, cuts, places)
            at, groups = locate(self._items.names, scores.items), scores.groups()
            self._scored = np.where(at == MISSING, 0, scores.counts()[at])
            self._item_group = np.where(at == MISSING, _NO_GROUP, groups[at])
            judge_group = np.zeros(len(scores.judges), np.int64)
            judge_group[scores.judge] = groups[scores.item]
            for names in (name_keys(scores.judges), scores.judges):
                self._judge_group |= dict(zip(names, judge_group.tolist(), strict=True))
            self.notes = tuple(self._aim.notes(floor_met=bool((self._scored >= self._floor).all())))

    def next_item(self, judge: str, *, allowed: Collection[str], reviews: Mapping[str, int]) -> tuple[str, str] | None:
        """The item that this judge should review now, and why; None if nothing is `allowed`.

        `allowed` is what the judge may see: the caller leaves out conflicts, other tracks and what they have seen.
        `reviews` is each item's count, done or in progress. Both may be ahead of what the dealer was given.
        """
        if isinstance(allowed, str):
            raise RevaError("allowed must be a collection of names, not one name.")
        if not (names := sorted(allowed)):
            return None
        item = self._find(names)
        known = item != MISSING
        scored, group = (
            np.append(values, none)[item] for values, none in ((self._scored, 0), (self._item_group, _NO_GROUP))
        )
        counts = np.maximum([reviews.get(name, 0) for name in names], scored)
        own = self._judge_group.get(judge, self._judge_group.get(" ".join(str(judge).split()).lower(), _NO_GROUP))
        # A review in progress may already be making the link, so it is asked of an item once between fits.
        links = (own != _NO_GROUP) & (group != _NO_GROUP) & (group != own) & (counts == scored)
        worth = -counts.astype(float)
        if self._aim and counts.min() >= self._floor:
            worth[known] = self._aim.worth(item[known], (counts - scored)[known])
        rng = np.random.default_rng([self._seed, zlib.crc32(str(judge).encode(errors="replace")), counts.sum()])
        best = np.lexsort((rng.random(len(names)), -worth, ~links, np.minimum(counts, self._floor)))[0]

        if counts[best] < self._floor:
            return names[best], floor_reason(self._floor)
        reason = self._aim.reason(int(item[best])) if self._aim and known[best] else EVEN
        return names[best], f"{reason}; {LINK}" if links[best] else reason

    def _find(self, names: list[str]) -> Ints:
        item = np.array([self._codes.get(name, MISSING) for name in names])
        if len(others := np.flatnonzero(item == MISSING)):
            item[others] = self._items.find(pl.Series([names[at] for at in others]))
        return item
