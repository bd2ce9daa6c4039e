"""What a table's header and a sample of its cells say about its columns. Layouts judge by this."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from reva.reading import cells
from reva.reading.columns import hints_at, is_bookkeeping, mentions, plain, tier_of, words
from reva.reading.sample import Column, distinct_rows, repeated_share, sample_of
from reva.reading.table import ROW, Table

_MOST_LABELS = 24
_BAND = 1.25  # Marks spread wider than this, from the lowest to the highest.
_LEAST_ID = 100  # Up to here, marks and IDs may well be the same numbers.
_FEWEST_PLACES = 4  # Fewer marks than this often differ by chance.
_ALSO_CRITERIA = ("problem", "question", "task", "match", "instruction")
_INITIALS = re.compile(r"[A-Z]{2,3}")


class Evidence:
    """`given` are the user's options. `columns` are the filled ones that guesses may use."""

    def __init__(self, table: Table, given: Mapping[str, Any]) -> None:
        self.table, self.given = table, given
        self._sample = sample_of(table)
        self.size, self._all = self._sample.size, self._sample.columns
        self.columns = [self._all[name] for name in table.visible if len(self._all[name].filled)]

    def __getitem__(self, name: str) -> Column:
        if name == ROW and name not in self._all:
            return Column(ROW, -1, np.arange(self.size) % len(self._sample.texts), self._sample)
        return self._all[name]

    def said(self, role: str) -> list[Column]:
        """The columns that the user named for a role."""
        return [self[name] for name in self.table.several(self.given.get(role))]

    def named(self, role: str, among: Iterable[Column] | None = None) -> list[Column]:
        """The columns with the role's most usual name."""
        columns = self.columns[:500] if among is None else among
        tiers = {column: tier for column in columns if (tier := tier_of(role, column.name)) is not None}
        surest = min(tiers.values(), default=0)
        return [column for column, tier in tiers.items() if tier == surest]

    @cached_property
    def spoken_for(self) -> set[Column]:
        roles = ("judge", "item", "rank", "criterion", "cluster", "weight", "title", "a", "b", "game", "date")
        return {column for role in roles for column in self.said(role)}

    @cached_property
    def labels(self) -> list[Column]:
        """The columns that could name something: text, or numbers under a name such as `Paper #`."""

        judges = self.named("judge")
        surest = [*judges, *(column for column in self.named("item") if not self._is_a_criterion(column, judges))]
        surest = [c for c in surest if c.top != 1 or not (c.is_a_class and tier_of("judge", c.name) == 5)]  # a flag

        def could(column: Column) -> bool:
            is_named = any(tier_of(role, column.name) is not None for role in ("judge", "item", "cluster", "round"))
            if column.is_numeric:
                is_id = words(column.name)[-1:] in (("id",), ("no",), ("number",), ("code",), ("index",), ("idx",))
                is_id = is_id or (plain(column.name).endswith("id") and column.is_whole and column.name[-2:] == "ID")
                is_task = _is_for("round", column.name) or tier_of("cluster", column.name) is not None
                is_task = is_task and plain(column.name) not in _ALSO_CRITERIA
                is_judge = column.is_whole and len(words(column.name)) < 3 and hints_at("judge", column.name)
                return column in surest or is_task or is_id or (is_judge and not judges)
            return is_named or not (column.is_moment or column.is_prose or tier_of("score", column.name) is not None)

        return [column for column in self.columns[:500] if could(column)][:_MOST_LABELS]

    def _is_a_criterion(self, column: Column, judges: list[Column]) -> bool:
        """`Team` or `Product` among other marks out of ten, and differing for one and the same name."""
        if not column.is_numeric or column.top > 10 or len(words(column.name)) > 1:
            return False
        others = [c for c in self.columns[:100] if c is not column and c not in judges]
        texts = [c for c in others if not (c.is_numeric or c.is_moment or c.is_prose or c.grades) and c.repeats]
        keys = [c for c in texts if c.distinct > 1 and repeated_share([*judges[:1], c]) < 0.1 and not column.follows(c)]
        return bool(keys) and sum(c.is_numeric and c.top <= 10 and not c.is_serial for c in others) > 1

    @cached_property
    def measures(self) -> list[Column]:
        """The columns that could hold marks: numbers or grades, but no IDs, dates, totals or the like."""
        free = [c for c in self.columns if c not in self.spoken_for and self._holds_marks(c)]
        kept = set(self.table.several(self.given.get("keep")))
        are_initials = 2 * sum(bool(_INITIALS.fullmatch(c.name)) for c in free) > len(free) > 2
        extremes = {c for c in free if plain(c.name) in ("min", "max")}  # Max alone may be a judge.
        labels = {c for c in self.labels if c.is_numeric}

        def could(column: Column) -> bool:
            if are_initials and len(column.name) == 2 and column.position and column.name != "ID":
                return True
            is_other = column in labels or (len(extremes) > 1 and column in extremes) or column in self.references
            return not (is_other or is_bookkeeping(column.name) or column.is_serial or column.is_moment)

        return [c for c in free if could(c) or (c.name in kept and c not in labels)]

    @cached_property
    def references(self) -> set[Column]:
        """The columns that hold other rows' IDs, as where a class list says who reviews whom."""
        ids = [c for c in self.labels if c.is_whole and not c.repeats and c.numbers.min() > _LEAST_ID]
        return {c for own in ids for c in self.columns[:100] if c.is_whole and c.distinct > 3 and _refers_to(c, own)}

    def _holds_marks(self, column: Column) -> bool:
        if column.is_numeric:
            return True
        if column.grades:
            is_well_filled = 2 * len(column.filled) > self.size and column.distinct > 1
            return is_well_filled or tier_of("score", column.name) is not None
        given = [cells.simplified(str(grade)) for grade in self.given.get("grades") or ()]
        return bool(given) and bool(column.texts.is_in(given).any())

    def namers(self, role: str, besides: Collection[Column] = ()) -> list[tuple[Column, float]]:
        """The columns that could name judges or items, likeliest first, each with the cost of believing so."""
        free = [c for c in self.labels if c not in besides and c not in self.spoken_for]
        other = "item" if role == "judge" else "judge"
        tiers: dict[Column, int] = {}
        for column in free:
            if (tier := tier_of(role, column.name)) is not None:
                tiers[column] = tier
            elif hints_at(role, column.name) and tier_of(other, column.name) is None and not column.grades:
                tiers[column] = 10
        varied = {column: tier for column, tier in tiers.items() if column.distinct > 1}
        surest = min((varied or tiers).values(), default=None)
        costs = {c: (0.5 if tier == 10 else 0.0) if tier == surest else 2.0 for c, tier in tiers.items()}
        for column in free:
            if column not in costs and column.distinct > 1 and tier_of(other, column.name) is None:
                is_name = plain(column.name) in ("name", "names") or mentions(column.name, "name")
                is_id = plain(column.name).endswith(("id", "index", "idx")) and (column.repeats > 0 or len(free) == 1)
                is_weak = (not is_id and (column.is_numeric or is_bookkeeping(column.name))) or column.is_a_class
                costs[column] = 3.0 if tiers else 2.0 if is_weak else 0.75 if is_name else 1.0
        ordered = sorted(costs, key=lambda column: (costs[column], column.is_numeric, tiers.get(column, 11)))
        unlike = [c for at, c in enumerate(ordered[:8]) if not any(_are_alike(c, d) for d in ordered[:at])]
        return [(column, costs[column]) for column in unlike[:3]]

    def separating(self, key: Sequence[Column], besides: Collection[Column] = ()) -> list[Column]:
        """The one or two columns, such as a prompt, that tell apart the rows which share a key."""
        if not (repeated := repeated_share(key)):
            return []
        taken = {*key, *besides}
        named = [c for role in ("cluster", "round") for c in self.columns if _is_for(role, c.name)]
        # A few repeats are corrections, which any column might separate by chance.
        others = [c for c in self.labels + self._levels if c.repeats and not c.grades] if repeated > 0.2 else []
        free = [c for c in dict.fromkeys(named + others) if c not in taken and c.distinct > 1][:12]
        groups: list[Sequence[Column]] = [*([c] for c in free), *combinations(free, 2), free[:3], free]
        left = [repeated_share([*key, *group]) for group in groups]
        return next(
            (list(g) for g, rest in zip(groups, left, strict=True) if rest <= min(*left, repeated / 2) + 0.01), []
        )

    def holds_places(self, column: Column) -> bool:
        """Whether it runs 1, 2, 3 and on, each once, within most groups of rows that share a name."""
        if not column.is_whole or column.top < _FEWEST_PLACES or column.numbers.min() != 1:
            return False
        counts = [int((column.numbers == place).sum()) for place in range(1, _FEWEST_PLACES + 1)]
        if min(counts) < 2 or max(counts) > 1.25 * min(counts):
            return False
        return any(_placed_share(column, group) > 0.7 for group in self.labels if group is not column and group.repeats)

    @cached_property
    def _levels(self) -> list[Column]:
        """Numbers that may be settings or dates, not marks."""
        whole = [c for c in self.columns[:_MOST_LABELS] if c.is_whole or (c.is_moment and 2 * c.repeats > self.size)]
        return [c for c in whole if c not in self.measures and tier_of("score", c.name) is None and _is_level(c.name)]


def _refers_to(column: Column, ids: Column) -> bool:
    """Whether its numbers are among the IDs or, where only some rows are seen, in the same narrow band."""
    both = np.append(column.numbers, ids.numbers)
    return bool(np.isin(column.kinds, ids.kinds).all() or both.max() < _BAND * both.min())


def _placed_share(column: Column, group: Column) -> float:
    known = ~np.isnan(column.values)
    order = np.lexsort((column.values[known], group.codes[known]))
    groups, values = group.codes[known][order], column.values[known][order]
    is_off = values != np.arange(len(groups)) - np.searchsorted(groups, groups) + 1
    return 1 - float(np.isin(groups, groups[is_off]).mean())


def _is_level(header: str) -> bool:
    return not mentions(header, "confidence expertise weight total version rank position place")


def _is_for(role: str, header: str) -> bool:
    return tier_of(role, header) is not None or (
        role == "cluster" and len(words(header)) < 4 and hints_at(role, header)
    )


def _are_alike(first: Column, second: Column) -> bool:
    return first.distinct == second.distinct == distinct_rows([first, second])
