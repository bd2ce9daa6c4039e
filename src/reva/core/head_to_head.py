"""What each pair of items did against each other, summed over games, lists or judges."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints

if TYPE_CHECKING:
    from reva.core.games import Games
    from reva.core.lists import Lists
    from reva.core.scores import Scores


class HeadToHead(ABC):
    """Weighted totals, one entry a pair that met, with `first` < `second`, sorted by both.

    Totals for both sides have the shape 2 x pairs: the first item's against the second, then the reverse. Each is
    summed when first asked for. `origin` is the Scores, Games or Lists that they came from.
    """

    origin: Scores | Games | Lists
    items: pl.Series
    first: Ints
    second: Ints

    @property
    def size(self) -> int:
        return len(self.items)

    @property
    @abstractmethod
    def games(self) -> Floats:
        """How often each pair met."""

    @property
    @abstractmethod
    def wins(self) -> Floats: ...

    @property
    @abstractmethod
    def draws(self) -> Floats: ...

    @property
    @abstractmethod
    def margins(self) -> Floats | None:
        """The summed margins of each side's wins; None without points."""

    @property
    @abstractmethod
    def points(self) -> Floats | None:
        """What each side scored on the other; None without points."""

    @property
    @abstractmethod
    def winning_points(self) -> Floats | None:
        """What each side scored in the games that it won; None without points."""

    @abstractmethod
    def groups(self) -> Ints:
        """Who is linked to whom."""

    @cached_property
    def results(self) -> Floats:
        """Each side's wins, with a draw as half a win."""
        return self.wins + self.draws / 2

    def dense(self, values: Floats) -> Floats:
        """The items x items array whose (i, j) is i's total against j. One total a pair fills both places."""
        array = np.zeros((self.size, self.size))
        array[self.first, self.second], array[self.second, self.first] = np.broadcast_to(values, (2, len(self.first)))
        return array
