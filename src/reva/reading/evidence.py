"""What a sample of a table's cells shows about its columns. Layouts judge by this, and only the winner reads it all."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.names import MISSING, as_text, encode
from reva.reading import cells
from reva.reading.columns import hints_at, is_bookkeeping, is_remark, mentions, plain, tier_of, words
from reva.reading.criteria import usual_grades
from reva.reading.table import ROW, Table

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS, _BLOCKS = 4000, 40, 200_000, 4
_MOST_LABELS = 24
_MOMENT = r"^\d{4}[-/]\d\d?[-/]\d\d?|^\d\d?[-/.]\d\d?[-/.]\d{2,4}|^\d\d?:\d\d"
_ALSO_CRITERIA = ("problem", "question", "task", "match", "instruction")
_INITIALS = re.compile(r"[A-Z]{2,3}")


class Column:
    """A column's sampled cells as `codes` into the `Evidence`'s words, so that equal cells match across columns."""

    def __init__(self, name: str, position: int, codes: Ints, evidence: Evidence) -> None:
        self.name, self.position, self.codes, self._evidence = name, position, codes, evidence
        self.filled = codes[codes != MISSING]

    @cached_property
    def kinds(self) -> Ints:
        return np.unique(self.filled)

    @property
    def distinct(self) -> int:
        return len(self.kinds)

    @property
    def repeats(self) -> int:
        return len(self.filled) - self.distinct

    @cached_property
    def texts(self) -> pl.Series:
        """The different cells, in lower case."""
        return self._evidence.texts.gather(self.kinds)

    @cached_property
    def values(self) -> Floats:
        """One a row, NaN where it is no number."""
        return self._evidence.numbers[self.codes]

    @cached_property
    def numbers(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def is_numeric(self) -> bool:
        return bool(2 * len(self.numbers) > (~self._evidence.is_void[self.filled]).sum())

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and bool((self.numbers % 1 == 0).all())

    @cached_property
    def top(self) -> float:
        return float(np.abs(self.numbers).max(initial=0))

    @cached_property
    def grades(self) -> Mapping[str, float] | None:
        """The values of its words, where those are grades."""
        if self.is_numeric or not 0 < self.distinct < 20:
            return None
        if not self.position or any(hints_at(role, self.name) for role in ("item", "judge")):
            return None
        return usual_grades([text for text in self.texts if text not in cells.BLANKS])

    @cached_property
    def is_serial(self) -> bool:
        """Whether it numbers the rows."""
        count = len(self.codes)
        if count < 3 or len(self.numbers) < count or not self.is_whole or ((steps := np.diff(self.numbers)) <= 0).any():
            return False
        is_counting = bool(np.median(steps) == 1)
        if self.position:
            return is_counting and count >= 12
        return count >= 6 or (bool((steps == 1).all()) and self.numbers[0] in (0, 1))

    @cached_property
    def is_moment(self) -> bool:
        if self.is_numeric:
            return mentions(self.name, "date timestamp tstamp") or 9e8 < self.numbers.min() <= self.top < 3e9
        return mentions(self.name, "date time timestamp") or self.share(_MOMENT) > 0.8

    @cached_property
    def is_prose(self) -> bool:
        return not self.is_numeric and (is_remark(self.name) or self.texts.str.len_chars().to_numpy().mean() > 120)

    def share(self, pattern: str) -> float:
        """The share of its filled cells that match."""
        matches = self.texts.str.contains(pattern).to_numpy()
        return float(matches[np.searchsorted(self.kinds, self.filled)].mean()) if len(matches) else 0

    def overlap(self, other: Column) -> float:
        """The share of the smaller set of names that both columns hold."""
        return len(np.intersect1d(self.kinds, other.kinds, True)) / max(min(self.distinct, other.distinct), 1)

    def follows(self, *others: Column) -> bool:
        """Whether rows that agree in the others never differ here."""
        known = self.codes != MISSING
        return distinct_rows([self, *others], known) == distinct_rows(others, known)


def distinct_rows(columns: Sequence[Column], rows: Any = slice(None)) -> int:
    key = np.zeros(len(columns[0].codes[rows]), dtype=np.int64)
    for column in columns:
        key = key * 1_000_003 + column.codes[rows]
    return len(np.unique(key))


def repeated_share(columns: Sequence[Column]) -> float:
    """The share of the rows that fill these columns and repeat an earlier row in them."""
    rows = np.all([column.codes != MISSING for column in columns], axis=0)
    return 1 - distinct_rows(columns, rows) / int(rows.sum()) if rows.any() else 0


def on_one_scale(columns: Collection[Column]) -> bool:
    tops = [column.top for column in columns if column.is_numeric]
    return not tops or max(tops) <= 10 or max(tops) <= 2.5 * np.quantile(tops, 0.1, method="lower")


def names(columns: Sequence[Column]) -> str | list[str]:
    """As an option's value."""
    return columns[0].name if len(columns) == 1 else [column.name for column in columns]


class Evidence:
    """`given` are the user's options. `columns` are the filled ones that guesses may use."""

    def __init__(self, table: Table, given: Mapping[str, Any]) -> None:
        self.table, self.given = table, given
        sample = table.frame[_sampled(len(table), table.frame.width)] if len(table) > _FEWEST_ROWS else table.frame
        self.size = sample.height
        encoded = encode(pl.concat([_text(column) for column in sample], rechunk=True))
        self.texts = encoded.names.str.to_lowercase()
        absent = cells.BLANKS | {cells.simplified(code) for code in table.missing_codes}
        self.is_void = np.append(self.texts.is_in(list(absent)).to_numpy(), True)
        self.numbers = np.where(self.is_void, np.nan, np.append(cells.leading_numbers(self.texts), np.nan))
        codes = encoded.codes[0].reshape(sample.width, self.size)
        self._all = {name: Column(name, at, codes[at], self) for at, name in enumerate(table.columns)}
        self.columns = [self._all[name] for name in table.visible if len(self._all[name].filled)]

    def __getitem__(self, name: str) -> Column:
        if name == ROW and name not in self._all:
            return Column(ROW, -1, np.arange(self.size) % len(self.texts), self)
        return self._all[name]

    def said(self, role: str) -> list[Column]:
        """The columns that the user named for a role."""
        return [self[name] for name in self.table.several(self.given.get(role))]

    def named(self, role: str, among: Iterable[Column] | None = None) -> list[Column]:
        """The columns with the role's most usual name."""
        columns = self.columns if among is None else among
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

        surest = [*self.named("judge"), *self.named("item")]

        def could(column: Column) -> bool:
            is_named = any(tier_of(role, column.name) is not None for role in ("judge", "item", "cluster", "round"))
            if column.is_numeric:
                is_id = words(column.name)[-1:] in (("id",), ("no",), ("number",), ("code",))
                is_task = _is_for("round", column.name) or tier_of("cluster", column.name) is not None
                is_task = is_task and plain(column.name) not in _ALSO_CRITERIA
                is_judge = column.is_whole and len(words(column.name)) < 3 and hints_at("judge", column.name)
                return column in surest or is_task or is_id or (is_judge and not self.named("judge"))
            return is_named or not (column.is_moment or column.is_prose or tier_of("score", column.name) is not None)

        return [column for column in self.columns if could(column)][:_MOST_LABELS]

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
            is_other = column in labels or (len(extremes) > 1 and column in extremes)
            return not (is_other or is_bookkeeping(column.name) or column.is_serial or column.is_moment)

        return [c for c in free if could(c) or (c.name in kept and c not in labels)]

    def _holds_marks(self, column: Column) -> bool:
        if column.is_numeric or column.grades:
            return True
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
                is_weak = column.is_numeric or column.grades or is_bookkeeping(column.name)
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

    @cached_property
    def _levels(self) -> list[Column]:
        """Numbers that may be settings or dates, not marks."""
        whole = [c for c in self.columns[:_MOST_LABELS] if c.is_whole or (c.is_moment and 2 * c.repeats > self.size)]
        return [c for c in whole if c not in self.measures and tier_of("score", c.name) is None and _is_level(c.name)]


def _is_level(header: str) -> bool:
    return not mentions(header, "confidence expertise weight total version rank position place")


def _is_for(role: str, header: str) -> bool:
    return tier_of(role, header) is not None or (
        role == "cluster" and len(words(header)) < 4 and hints_at(role, header)
    )


def _are_alike(first: Column, second: Column) -> bool:
    return first.distinct == second.distinct == distinct_rows([first, second])


def _sampled(rows: int, width: int) -> Ints:
    """A few runs of rows from all over, since neighbouring rows show what repeats."""
    count = max(_FEWEST_ROWS, min(_MOST_ROWS, _MOST_CELLS // width))
    if rows <= count:
        return np.arange(rows)
    run = count // _BLOCKS
    return (np.linspace(0, rows - run, _BLOCKS).astype(np.int64)[:, None] + np.arange(run)).ravel()


def _text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.repeat("(not text)", len(column), eager=True)
    return (
        column if column.dtype == pl.String else as_text(column.cast(pl.Int8) if column.dtype == pl.Boolean else column)
    )
