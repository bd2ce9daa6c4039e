"""The rules of one contest, as numbers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reva.arrays import Flags, Ints


@dataclass(frozen=True)
class Limits:
    """What is left for the entries that compete, once the pinned ones have taken their share.

    Without a `budget`, exactly `places` entries win; with one, at most so many. Money is in whole units, so that sums
    are exact. `group` has a row for each column with quotas: each entry's position in `least` and `most`. `column`
    gives each of those groups' row.
    """

    places: int
    cost: Ints
    budget: int | None
    fill: bool
    group: Ints
    column: Ints
    least: Ints
    most: Ints

    def __len__(self) -> int:
        return len(self.cost)

    @property
    def is_plain(self) -> bool:
        return self.budget is None and not len(self.group)

    def counts(self, chosen: Flags) -> Ints:
        """The winners in each group, with a row for each row of `chosen`."""
        outcome, entry = np.nonzero(chosen)
        cells = (outcome * len(self.least) + self.group[:, entry]).ravel()
        return np.bincount(cells, minlength=len(chosen) * len(self.least)).reshape(len(chosen), len(self.least))

    def spent(self, chosen: Flags) -> Ints:
        return np.asarray(np.sum(np.broadcast_to(self.cost, chosen.shape), axis=-1, where=chosen))

    def keeps_quotas(self, chosen: Flags) -> Flags:
        counts = self.counts(chosen)
        return np.asarray(((self.least <= counts) & (counts <= self.most)).all(1))

    def are_kept(self, chosen: Flags) -> Flags:
        """Whether each row of `chosen` keeps every rule."""
        if self.budget is None:
            return np.asarray(self.keeps_quotas(chosen) & (chosen.sum(1) == self.places))
        fits = (chosen.sum(1) <= self.places) & (self.spent(chosen) <= self.budget)
        return np.asarray(self.keeps_quotas(chosen) & fits)

    def in_full_group(self, chosen: Flags) -> Flags:
        """For one outcome, the entries with a group that is at its most."""
        return np.asarray((self.counts(chosen[None])[0] >= self.most)[self.group].any(0))


def by_entry(orders: Ints, along: Flags) -> Flags:
    """Flags that follow each row of `orders`, put back in the order of the entries."""
    chosen = np.empty(orders.shape, dtype=bool)
    np.put_along_axis(chosen, orders, along, axis=1)
    return chosen
