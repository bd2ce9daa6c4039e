"""One sample's items and judges, the truth about them, and the reviews that were asked of them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.names import drop_unused
from reva.core.scores import Scores
from reva.ranking.result import Ranking
from reva.studies.measures import between, ranks


@dataclass(frozen=True)
class Reviews:
    """Parallel arrays over a pool's items and judges."""

    item: Ints
    judge: Ints

    def __len__(self) -> int:
        return len(self.item)

    def __add__(self, later: Reviews) -> Reviews:
        return Reviews(np.append(self.item, later.item), np.append(self.judge, later.judge))

    def first(self, count: int) -> Reviews:
        return Reviews(self.item[:count], self.judge[:count])


@dataclass(frozen=True)
class Pool:
    """`score` gives what a judge says of an item, the same whenever asked, or NaN if a file does not have it.

    `labels` are the items' and the judges' names in a file. Methods see only numbers, which cannot hint at the truth.
    `opinion` is the score before it is rounded to a scale, where that is known. It decides comparisons.
    """

    truth: Floats
    seats: int
    score: Callable[[Ints, Ints], Floats]
    has_gaps: bool = False
    lower_is_better: bool = False
    labels: tuple[pl.Series, pl.Series] | None = None
    opinion: Callable[[Ints, Ints], Floats] | None = None

    @property
    def size(self) -> int:
        return len(self.truth)

    @cached_property
    def items(self) -> pl.Series:
        return _numbered("P", self.size)

    @cached_property
    def judges(self) -> pl.Series:
        return _numbered("judge-", self.seats)

    @cached_property
    def true_places(self) -> Floats:
        """Lower is better. Equal means must tie, whatever the order in which they were summed."""
        unit = np.ptp(self.truth) or 1.0
        return np.round((self.truth if self.lower_is_better else -self.truth) / unit, 10)

    def frame(self, reviews: Reviews) -> pl.DataFrame:
        return pl.DataFrame({"judge": self.judges.gather(reviews.judge), "item": self.items.gather(reviews.item)})

    def reviews(self, frame: pl.DataFrame) -> Reviews:
        return Reviews(_codes(self.items, frame["item"]), _codes(self.judges, frame["judge"]))

    def scores(self, reviews: Reviews) -> Scores:
        score = self.score(reviews.item, reviews.judge)
        given = ~np.isnan(score)
        items, (item,) = drop_unused(self.items, reviews.item[given])
        judges, (judge,) = drop_unused(self.judges, reviews.judge[given])
        return Scores(items, judges, item, judge, score[given], lower_is_better=self.lower_is_better)

    def places(self, ranking: Ranking) -> Floats:
        """Each item's position. Those that nobody scored tie in the middle, as nothing says where they belong."""
        places = np.full(self.size, (ranking.table.height + 1) / 2)
        places[_codes(self.items, ranking.table["item"])] = np.mean(ranks(ranking.table["rank"].to_numpy()), axis=0)
        return places

    def errors(self, places: Floats, top: int | None) -> dict[str, float]:
        errors = {
            "kendall": between(places, self.true_places),
            "weighted_kendall": between(places, self.true_places, "weighted-kendall"),
        }
        if top is not None:
            errors["found"] = float(_share_in(places, top) @ _share_in(self.true_places, top))
        return errors


class Source(Protocol):
    """Where samples come from. Reviews come in such an order that any first part of them is a fair thin panel."""

    @property
    def summary(self) -> str: ...

    def pool(self, rng: np.random.Generator, items: int, judges: int) -> Pool:
        """Items and judges for dealing."""

    def chosen(self, rng: np.random.Generator, items: int, judges: int, most: int, least: int) -> tuple[Pool, Reviews]:
        """Up to `most` reviews that these judges happened to give, on items that `least` of them scored."""

    def even(self, rng: np.random.Generator, items: int, each: int) -> tuple[Pool, Reviews]:
        """`each` reviews of every item, by whoever gave them."""


def _numbered(prefix: str, count: int) -> pl.Series:
    """Padded, so that the names sort as their numbers do."""
    return pl.Series([f"{prefix}{number:0{max(2, len(str(count)))}}" for number in range(1, count + 1)])


def _codes(names: pl.Series, wanted: pl.Series) -> Ints:
    return names.search_sorted(wanted).to_numpy().astype(np.int64)


def _share_in(places: Floats, top: int) -> Floats:
    """Each item's chance of a place in the top, if ties across the cut were drawn by lot."""
    first, last = ranks(places)
    return np.asarray(((top - first + 1) / (last - first + 1)).clip(0, 1))
