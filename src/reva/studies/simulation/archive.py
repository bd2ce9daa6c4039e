"""A large set of real scores as a population: a few judges form the panel, and the others tell the truth."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.core.errors import RevaError
from reva.core.scores import Scores
from reva.core.wording import counted
from reva.numerics.grouping import counting
from reva.studies.simulation.pool import Pool, Reviews

Drawn = TypeVar("Drawn")

GENERATE_INSTEAD = "Ask for a smaller panel, or for generated judges."
_WITNESSES = 4, 20  # the fewest scores that make an item's truth: in a small file, and in a large one
_ATTEMPTS = 40


class Archive:
    """With `held_out`, an item's truth is its mean over the judges who are not on the panel; else over all."""

    def __init__(self, scores: Scores, held_out: bool = True) -> None:
        self.summary, self.held_out, self._lower_is_better = scores.summary, held_out, scores.lower_is_better
        self.items, self.judges = scores.items, scores.judges
        order = np.argsort(scores.item.astype(np.int64) * len(self.judges) + scores.judge)  # row order must not matter
        self._item, self._judge = scores.item[order], scores.judge[order]
        self._score = scores.shown(scores.score)[order]
        self._by_item, self._by_judge = _Index(self._item), _Index(self._judge)
        self.counts = self._by_item.counts
        self._descending = np.sort(self.counts)[::-1]

    @property
    def is_complete(self) -> bool:
        return len(self._score) == len(self.items) * len(self.judges)

    def witnesses(self, items: int) -> int:
        """How many scores an item's truth must rest on."""
        return int(np.clip(self._count_at(2 * items) // 3, *_WITNESSES))

    def most_judges(self, items: int) -> int:
        return len(self.judges) - self.held_out * self.witnesses(items)

    def most_reviews(self, items: int) -> int:
        """The reviews an item that half of the judges can be counted on for."""
        return self._count_at(items) // (2 if self.is_complete else 3)

    def pool(self, rng: np.random.Generator, items: int, judges: int) -> Pool:
        """Only a score that was really given can be dealt, so a sparse file yields its busiest items and judges."""

        def draw() -> Pool | None:
            popular = _among_best(rng, self.counts, 2 * items)[:items]
            overlap = np.bincount(self._judge[self._by_item.rows(popular)], minlength=len(self.judges))
            panel = _among_best(rng, overlap, judges)[:judges]
            picked = _among_best(rng, self._usable(panel, items), items)[:items]
            return self._panel(picked, panel)[0] if (len(picked), len(panel)) == (items, judges) else None

        return self._retry(draw, f"{counted(items, 'item')} scored by {counted(judges, 'judge')}", items)

    def chosen(self, rng: np.random.Generator, items: int, judges: int, most: int, least: int) -> tuple[Pool, Reviews]:
        def draw() -> tuple[Pool, Reviews] | None:
            panel = rng.choice(len(self.judges), judges, replace=False)
            usable = np.flatnonzero(self._usable(panel, items) >= min(least, judges))
            return self._panel(rng.permutation(usable)[:items], panel) if len(usable) >= items else None

        pool, reviews = self._retry(draw, f"{counted(items, 'item')} scored by {counted(judges, 'judge')}", items)
        return pool, _in_turns(rng, reviews, 1).first(most)

    def even(self, rng: np.random.Generator, items: int, each: int) -> tuple[Pool, Reviews]:
        def draw() -> tuple[Pool, Reviews] | None:
            half = rng.permutation(len(self.judges))[: len(self.judges) // 2]
            usable = np.flatnonzero(self._usable(half, items) >= each)
            return self._panel(rng.permutation(usable)[:items], half) if len(usable) >= items else None

        wanted = f"{counted(items, 'item')} with {counted(each, 'score')} from half of the judges"
        pool, reviews = self._retry(draw, wanted, items)
        return pool, _in_turns(rng, reviews, each).first(items * each)

    def _count_at(self, place: int) -> int:
        return int(self._descending[min(place, len(self.items)) - 1])

    def _usable(self, panel: Ints, items: int) -> Ints:
        """The panel's scores of each item, or 0 where too few others are left for a truth."""
        inside = np.bincount(self._item[self._by_judge.rows(panel)], minlength=len(self.items))
        return np.asarray(inside * (self.counts - self.held_out * inside >= self.witnesses(items)))

    def _panel(self, items: Ints, judges: Ints) -> tuple[Pool, Reviews]:
        seat = np.full(len(self.judges), -1)
        seat[judges] = np.arange(len(judges))
        rows = self._by_item.rows(items)
        item, judge, score = counting(self.counts[items])[0], seat[self._judge[rows]], self._score[rows]
        seated: Flags = judge >= 0
        witness = ~seated | (not self.held_out)
        truth = np.bincount(item[witness], score[witness]) / np.bincount(item[witness])
        reviews = Reviews(item[seated], judge[seated])
        keys = reviews.item * len(judges) + reviews.judge
        order = np.argsort(keys)
        keys, given = keys[order], score[seated][order]

        def look_up(item: Ints, judge: Ints) -> Floats:
            wanted = item * len(judges) + judge
            at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            return np.where(keys[at] == wanted, given[at], np.nan)

        has_gaps, labels = len(keys) < len(items) * len(judges), (self.items.gather(items), self.judges.gather(judges))
        return Pool(truth, len(judges), look_up, has_gaps, self._lower_is_better, labels), reviews

    def _retry(self, draw: Callable[[], Drawn | None], wanted: str, items: int) -> Drawn:
        for _ in range(_ATTEMPTS):
            if (drawn := draw()) is not None:
                return drawn
        raise RevaError(
            f"These scores are too thin to draw {wanted}, with {self.witnesses(items)} scores an item left for its "
            f"truth. {GENERATE_INSTEAD}"
        )


class _Index:
    """Finds the rows of given items, or of given judges."""

    def __init__(self, owner: Ints) -> None:
        self.counts = np.bincount(owner)
        self._order, self._starts = np.argsort(owner, kind="stable"), np.cumsum(self.counts) - self.counts

    def rows(self, owners: Ints) -> Ints:
        which, place = counting(self.counts[owners])
        return self._order[self._starts[owners][which] + place]


def _among_best(rng: np.random.Generator, merit: Ints, count: int) -> Ints:
    """In a drawn order, the best `count` and all that come near them. None has a merit of 0."""
    bar = np.sort(merit)[-min(count, len(merit))]
    return rng.permutation(np.flatnonzero(merit >= max(0.9 * bar, 1)))


def _in_turns(rng: np.random.Generator, reviews: Reviews, turns: int) -> Reviews:
    """Shuffled, except that the items each get one review in each of the first `turns`."""
    shuffled = np.lexsort((rng.random(len(reviews)), reviews.item))
    turn = np.minimum(counting(np.bincount(reviews.item))[1], turns)
    order = shuffled[np.lexsort((rng.random(len(reviews)), turn))]
    return Reviews(reviews.item[order], reviews.judge[order])
