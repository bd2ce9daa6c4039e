"""Check what the caller gave, and turn it into a Round."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from reva.arrays import Flags, Floats, Ints
from reva.assignment.loads import round_loads
from reva.assignment.pairs import Side, as_pairs
from reva.assignment.roll import Roll
from reva.assignment.round import Round
from reva.assignment.tracks import TrackMap, Tracks, memberships
from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.names import MISSING, locate, name_keys
from reva.core.notes import Note, Setting
from reva.core.scores import Scores
from reva.core.wording import counted
from reva.numerics.flow_pairs import Eligibility, Gains
from reva.reading.rosters import pairs as pair_lists
from reva.reading.rosters.own_work import own_work

MOST_PAIRS = 2_000_000_000
MOST_REVIEWS = 2_000_000
_NONE = np.zeros(0, np.int64)


class Inputs:
    """Gathers the lists one by one; `notes` collects what the organiser should hear about them."""

    def __init__(self, items: Roll, judges: Roll, scores: Data | None, ignore_unknown: bool) -> None:
        if len(items) * len(judges) > MOST_PAIRS:
            raise RevaError(f"Items times judges may be at most {MOST_PAIRS:,}. Assign each track on its own.")
        self.items, self.judges, self.scores, self.ignore_unknown = items, judges, scores, ignore_unknown
        self.notes = [*items.notes, *judges.notes]
        self._barred = [_NONE]
        self._gains: Gains | None = None
        self._authors: Mapping[Any, Any] | None = None  # None while own work may be dealt

    def conflicts(self, given: Any, what: str = "conflicts") -> None:
        if (frame := as_pairs(given, what, pair_lists.read_conflicts, self.notes)) is not None:
            self._bar(*self._sides(frame, what), np.ones(frame.height, bool), what)

    def own_work(self, authors: Mapping[Any, Any] | None) -> None:
        self._authors = authors or {}
        pairs, notes = own_work(self.items.names, self.judges.names, authors=authors, emails=self.judges.addresses)
        self.conflicts(pairs, "authors")
        self.notes += notes

    def own_items(self, judge: str) -> tuple[int, ...]:
        """The work of a judge who is in no list."""
        pairs = [] if self._authors is None else own_work(self.items.names, [judge], authors=self._authors)[0]
        return tuple(self.items.find(pl.Series([item for _, item in pairs], dtype=pl.String)).tolist())

    def bids(self, given: Any) -> None:
        if (frame := as_pairs(given, "bids", pair_lists.read_bids, self.notes, "bid")) is not None:
            item, judge = self._sides(frame, "bids")
            conflict = frame["conflict"].to_numpy()
            self._bar(item, judge, conflict)
            self._prefer(self._matrix(item, judge, frame["bid"].to_numpy(), "bids"))

    def affinities(self, given: Any) -> None:
        if isinstance(given, np.ndarray):
            self._prefer(self._rearranged(given))
        elif (frame := as_pairs(given, "affinities", pair_lists.read_affinities, self.notes, "affinity")) is not None:
            item, judge = self._sides(frame, "affinities")
            if frame["conflict"].any():
                self._bar(item, judge, frame["conflict"].to_numpy())
            self._prefer(self._matrix(item, judge, frame["affinity"].to_numpy(), "affinities"))

    def eligibility(self, tracks: Tracks, judge_tracks: TrackMap | None) -> Eligibility:
        holder, track = memberships(judge_tracks, "judge_tracks")
        keeper = self.judges.find(holder)
        self._refuse_strangers(
            holder.filter(keeper == MISSING).unique(maintain_order=True), self.judges, "Tracks are given for"
        )
        kinds = tracks.suiting(keeper[keeper != MISSING], track.filter(keeper != MISSING), len(self.judges), self.notes)
        return Eligibility(*kinds, np.unique(np.concatenate(self._barred)))

    def round(
        self,
        loads: Any,
        total_loads: bool,
        floor: int,
        exact: bool,
        pending: Any,
        tracks: Tracks,
        judge_tracks: TrackMap | None,
    ) -> Round:
        n, m = len(self.items), len(self.judges)
        item, judge, is_scored = self._past(pending)
        before = np.bincount(judge, minlength=m)[:m] if total_loads else None
        least, limits = (end.clip(0, n).astype(np.int64) for end in round_loads(loads, self.judges, exact, before))
        if min(int(limits.sum()), n * min(floor, m) if exact else n * m) > MOST_REVIEWS:
            raise RevaError(f"A round may have at most {MOST_REVIEWS:,} reviews. Lower the loads, or split the round.")
        listed = (item < n) & (judge < m)
        self._barred.append(item[listed] * m + judge[listed])
        return Round(
            items=self.items.names,
            judges=self.judges.names,
            loads=limits,
            least=least,
            capped=isinstance(loads, Mapping),
            floor=floor,
            exact=exact,
            eligible=self.eligibility(tracks, judge_tracks),
            past_item=item,
            past_judge=judge,
            scored=np.bincount(item[is_scored], minlength=n)[:n],
            waiting=np.bincount(judge[~is_scored], minlength=m)[:m],
            gains=self._gains,
        )

    def _past(self, pending: Any) -> tuple[Ints, Ints, Flags]:
        """Every review that is in or pending, once each, and whether it is in."""
        items, judges = [], []
        if isinstance(self.scores, Scores):
            items.append(Side(self.scores.items, self.items.find(self.scores.items), self.scores.item))
            judges.append(Side(self.scores.judges, self.judges.find(self.scores.judges), self.scores.judge))
            for side, roll in ((items[0], self.items), (judges[0], self.judges)):
                if (side.code == MISSING).all():
                    cause = (
                        f"None of the listed {roll.noun}s occurs in the scores, which have {side.names[0]!r} where "
                        f"the list has {roll.names[0]!r}. If they are the same under other names, reviews may repeat."
                    )
                    self.notes.append(Note("no-overlap", cause))
        scored = len(items[0].row) if items else 0
        if (frame := as_pairs(pending, "pending reviews", pair_lists.read_pending, self.notes)) is not None:
            self.conflicts(frame.filter("conflict").drop("conflict"))
            frame = frame.filter(~pl.col("conflict"))
            for sides, side in zip((items, judges), self._sides(frame, "pending reviews"), strict=True):
                sides.append(side)
            self._mention_strangers(items[-1], judges[-1], "pending reviews")
        item, judge = _numbered(items, len(self.items)), _numbered(judges, len(self.judges))
        first = np.unique(item * (judge.max(initial=0) + 1) + judge, return_index=True)[1]
        return item[first], judge[first], first < scored

    def _sides(self, frame: pl.DataFrame, what: str) -> tuple[Side, Side]:
        return Side.of(frame["item"], self.items, what), Side.of(frame["judge"], self.judges, what)

    def _bar(self, item: Side, judge: Side, rows: Flags, what: str = "conflicts") -> None:
        for side, roll in ((judge, self.judges), (item, self.items)):
            self._refuse_strangers(side.strangers(rows), roll, f"The {what} name")
        rows = rows & (item.codes != MISSING) & (judge.codes != MISSING)
        self._barred.append(item.codes[rows] * len(self.judges) + judge.codes[rows])

    def _unknown(self, names: pl.Series, roll: Roll) -> str | None:
        """Words for those of `names` that the scores do not have either."""
        if not len(names):
            return None
        scored = names.clear()
        if self.scores is not None:
            scored = self.scores.items if roll is self.items else self.scores.judges
        names = names.filter(locate(names, scored) == MISSING)
        unknown = "an unknown" if len(names) == 1 else "unknown"
        return f"{unknown} {roll.strangers(names, scored)}" if len(names) else None

    def _refuse_strangers(self, names: pl.Series, roll: Roll, opening: str) -> None:
        if (unknown := self._unknown(names, roll)) and not self.ignore_unknown:
            cause = f"{opening} {unknown} A misspelt name would let the review be dealt. "
            cause += "Correct it, or pass over unknown names with "
            raise RevaError(cause, Setting("ignore_unknown", True), ".", kind="unknown-name", names=names)
        if unknown:
            self.notes.append(Note("unknown-name", f"{opening} {unknown} Passed over.", names=names))

    def _mention_strangers(self, item: Side, judge: Side, what: str) -> None:
        for side, roll in ((judge, self.judges), (item, self.items)):
            if unknown := self._unknown(side.strangers(), roll):
                self.notes.append(Note("unknown-name", f"The {what} name {unknown}"))

    def _matrix(self, item: Side, judge: Side, value: Floats, what: str) -> Gains:
        self._mention_strangers(item, judge, what)
        n, m = len(self.items), len(self.judges)
        keys = item.codes * m + judge.codes
        if (item.code == MISSING).any() or (judge.code == MISSING).any():
            listed = (item.codes != MISSING) & (judge.codes != MISSING)
            keys, value = keys[listed], value[listed]
        if not len(keys):
            raise RevaError(f"None of the {what} joins a listed judge to a listed item. Are the columns swapped?")
        matrix: Gains
        if n * m <= 8 * len(keys) + 1_000_000:
            matrix, seen = np.zeros((n, m)), np.zeros(n * m, bool)
            matrix.ravel()[keys], seen[keys] = value, True
            different = int(np.count_nonzero(seen))
        else:
            last = len(keys) - 1 - np.unique(keys[::-1], return_index=True)[1]
            matrix, different = csr_array((value[last], np.divmod(keys[last], m)), shape=(n, m)), len(last)
        if different < len(keys):
            again = counted(len(keys) - different, "time")
            self.notes.append(Note("repeats", f"The {what} repeat a pair {again}; the last counts."))
        return matrix

    def _rearranged(self, given: Any) -> Floats:
        shape = len(self.judges.codes), len(self.items.codes)
        if given.shape != shape or given.dtype.kind not in "fiub" or not np.isfinite(given).all():
            raise RevaError(f"An array of affinities needs a row a judge and a column an item, {shape}, all finite.")
        return np.asarray(given.take(self.judges.listing_order(), 0).T[self.items.listing_order()], dtype=float)

    def _prefer(self, gains: Gains) -> None:
        """The first kind of preference is taken as it is. Affinities after bids span less than one step of a bid."""
        if self._gains is None:
            self._gains = gains
        elif span := gains.max() - gains.min():
            self._gains = self._gains + gains * (0.99 / span)


def _numbered(sides: list[Side], listed: int) -> Ints:
    """Every row's code, with numbers beyond the list for names that are not in it."""
    others: dict[str, int] = {}
    rows: list[Ints] = [_NONE]
    for side in sides:
        code = side.code.copy()
        if (code == MISSING).any():
            code[code == MISSING] = [
                listed + others.setdefault(key, len(others)) for key in name_keys(side.strangers())
            ]
        rows.append(code[side.row])
    return np.concatenate(rows)
