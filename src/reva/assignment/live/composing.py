"""Put one task together, an item at a time: first what the floor needs, then what links, then what tells most."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.assignment.live.belief import View
from reva.assignment.live.ledger import Desk


@dataclass(frozen=True)
class Draft:
    """The `new` items, the most wanted first. It `links` if one was chosen to join groups that have not met."""

    new: list[int]
    worth: float
    links: bool


@dataclass(frozen=True)
class Composer:
    """All that bears on one judge's next task, in which `count` of the items that are `open` join those `kept`.

    `needed` of them must be ones that are `held` for her. `group` labels the items that answers link, and `home` is one
    that her scores are linked to. `stakes` is the loss from each unit of a rating's variance.
    """

    desk: Desk
    kept: tuple[int, ...]
    count: int
    open: Flags
    owed: Ints
    needed: int
    held: Floats
    group: Ints
    home: int | None
    stakes: Floats
    view: View

    def best(self) -> Draft | None:
        return self._completed(Draft([], 0.0, False), self.open.copy())

    def _completed(self, draft: Draft, is_open: Flags) -> Draft | None:
        """Add the best next item. If she has had every question that this leads to, try the second best, and so on."""
        if len(draft.new) == self.count:
            return draft
        shown = [*self.kept, *draft.new]
        home = shown[0] if shown else self.home
        while (able := self._allowed(is_open, draft.new)).any():
            able &= self.owed == self.owed[able].max()
            links = draft.links
            if home is not None and (apart := able & (self.group != self.group[home])).any():
                links, able = links or bool((able & ~apart).any()), apart
            options = np.flatnonzero(able)
            gains = self._gains(options, shown)
            item = int(options[gains.argmax()])
            worth = draft.worth + (float(gains.max()) if shown or self.count == 1 else 0)
            is_open[item] = False
            if found := self._completed(Draft([*draft.new, item], worth, links), is_open.copy()):
                return found
        return None

    def _allowed(self, is_open: Flags, new: list[int]) -> Flags:
        able = is_open.copy()
        if new and len(new) == self.count - 1:
            asked = self.desk.seen.get(new[0], ())
            able[[item for task in asked if len(rest := task.difference(new)) == 1 for item in rest]] = False
        if is_open.sum() < self.count - len(new):
            able[:] = False
        if len(new) < self.needed and (not new or self.held[able].any()):
            able &= self.held >= self.held[able].max(initial=1)
            if not new and (urgent := [item for item in self.desk.seen if able[item] and self._could_repeat(item)]):
                able = np.isin(np.arange(len(able)), urgent)
        return able

    def _could_repeat(self, item: int) -> bool:
        """Whether all of a question that she has had is held for her again. Left to the last, it could not be asked."""
        return any(self.held[list(task)].all() for task in self.desk.seen[item])

    def _gains(self, options: Ints, shown: list[int]) -> Floats:
        """The loss that each option would remove: alone, or on average by a comparison with each item `shown`."""
        view = self.view
        gain = self.stakes[options] * view.covariance[options] ** 2
        if not shown:
            return np.asarray(gain / (view.variance[options] + view.noise / self.count))
        rivals = np.array(shown)[:, None]
        spread = view.variance[options] + view.variance[rivals] + view.noise
        # The information in a win or a loss falls off with the gap very nearly as this bell does.
        closeness = np.exp(-((view.mean[options] - view.mean[rivals]) ** 2) / (2.6 * spread))
        return np.asarray(((gain + self.stakes[rivals] * view.covariance[rivals] ** 2) * closeness / spread).mean(0))
