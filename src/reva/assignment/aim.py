"""Where one more review is worth most, by the model that will rank the items."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.assignment.contest import Contest
from reva.assignment.live.settling import settled_note
from reva.assignment.live.stakes import Rivals
from reva.assignment.reasons import UNSCORED
from reva.assignment.roll import Roll
from reva.assignment.tracks import Tracks
from reva.core.errors import RevaError, whole_number
from reva.core.names import MISSING, locate
from reva.core.notes import Note
from reva.core.scores import Scores

Top = int | Mapping[str, int] | None


@dataclass(frozen=True)
class Cut:
    """The best `top` of a track, or of all items where `track` is None. With no `top`, their whole order."""

    track: int | None
    top: int | None


def checked_top(top: Top, tracks: Tracks, per_track: bool) -> list[Cut]:
    if (per_track or isinstance(top, Mapping)) and not len(tracks.names):
        raise RevaError("To aim at each track's own cut, give the items' tracks.")
    if isinstance(top, Mapping):
        return [Cut(tracks.code(name), whole_number("top", places, 1, of=name)) for name, places in top.items()]
    places = None if top is None else whole_number("top", top, 1)
    return [Cut(track, places) for track in range(len(tracks.names))] if per_track else [Cut(None, places)]


def rivals(top: Top, tracks: Tracks, per_track: bool, competing: Flags) -> list[Rivals]:
    """The contests among the `competing` items."""
    contests = []
    for cut in checked_top(top, tracks, per_track):
        held = tracks.item[(tracks.track == cut.track) & (tracks.item != MISSING)]
        members = np.flatnonzero(competing) if cut.track is None else np.unique(held[competing[held]])
        if len(members):
            contests.append(Rivals(members, cut.top, None if cut.track is None else tracks.names[cut.track]))
    return contests


class Aim:
    """The contests that the items are in. A review is worth the sum of what it does for each."""

    def __init__(self, items: Roll, scores: Scores, cuts: list[Cut], tracks: Tracks) -> None:
        self._size = len(items)
        self._contests: list[Contest] = []
        self._unscored = np.zeros(len(items), bool)
        scored_holder = locate(tracks.holder, scores.items) if len(tracks.holder) else tracks.item
        for cut in cuts:
            if cut.track is None:
                self._contests.append(Contest(scores, np.arange(len(items)), items.names, cut.top))
                continue
            held = tracks.track == cut.track
            members, scored = (np.unique(codes[held & (codes != MISSING)]) for codes in (tracks.item, scored_holder))
            if len(scored):
                name = tracks.names[cut.track]
                self._contests.append(Contest(scores.only(scored), members, items.names.gather(members), cut.top, name))
            else:
                self._unscored[members] = True

        # An item's reason comes from the contest in which a review matters most.
        self._reasons = [UNSCORED if unscored else "in no track with a cut" for unscored in self._unscored]
        most = np.full(self._size, -1.0)
        for contest in self._contests:
            worth = contest.worth(np.arange(len(contest.members)), np.zeros(len(contest.members), np.int64))
            for member, reason, value in zip(contest.members.tolist(), contest.reasons, worth.tolist(), strict=True):
                if value > most[member]:
                    most[member], self._reasons[member] = value, reason

    def worth(self, item: Ints, awaited: Ints) -> Floats:
        """What a further review of each item is worth, after so many whose scores are still `awaited`."""
        worth = self._unscored[item] / (1.0 + awaited)
        for contest in self._contests:
            member = np.full(self._size, MISSING)
            member[contest.members] = np.arange(len(contest.members))
            inside = np.flatnonzero(member[item] != MISSING)
            worth[inside] += contest.worth(member[item[inside]], awaited[inside])
        # Where nothing is at stake, reviews are spread evenly.
        return np.asarray(worth + 1e-30 / (1.0 + awaited))

    def reason(self, item: int) -> str:
        return self._reasons[item]

    def info(self, floor_met: bool) -> dict[str, Any]:
        """With cuts: how many of the shortlisted are expected not to belong there, and whether that is settled."""
        misses = [contest.misses for contest in self._contests if contest.misses is not None]
        if not misses:
            return {}
        settled = floor_met and not self._unscored.any() and all(contest.settled for contest in self._contests)
        return {"expected_misses": sum(misses), "settled": settled}

    def notes(self, floor_met: bool) -> list[Note]:
        settled = [contest for contest in self._contests if floor_met and contest.settled]
        return [settled_note(contest.misses or 0, contest.places, contest.track) for contest in settled]
