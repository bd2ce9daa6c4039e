"""What grids of scores and of ranks share: which columns are the cells, which way they lie, and if they hold ranks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import polars as pl

from reva.reading.columns import (
    ITEM_WORDS,
    JUDGE_WORDS,
    RIVAL_WORDS,
    TOTAL_WORDS,
    VOTER_WORDS,
    mentions,
    plain,
    tier_of,
    words,
)
from reva.reading.evidence import Evidence
from reva.reading.layouts.layout import Proposal
from reva.reading.sample import Column, repeated_share
from reva.reading.table import ROW, Table

_QUESTION = r"(?s)^(.*?) ?\[(.+)\]$"  # A form's grid repeats its question before each name.
_STARTS = {
    "judge": re.compile(rf"({'|'.join(f'{JUDGE_WORDS} {VOTER_WORDS} subject participant'.split())})|[jr]\d+$"),
    "item": re.compile("|".join(f"{ITEM_WORDS} {RIVAL_WORDS}".split())),
}
_RANK_WORDS = "rank ranks ranking order preference place position"


def cells_of(evidence: Evidence) -> list[Column]:
    """The columns that hold the grid itself."""
    values = list(evidence.measures)
    if "keep" in evidence.given:
        return values
    if "grades" not in evidence.given and len(numeric := [c for c in values if c.is_numeric]) > 1:
        values = numeric  # Beside marks in numbers, letters are a class or a section.
    if len(ranks := [c for c in evidence.columns if c.is_numeric and mentions(c.name, _RANK_WORDS)]) > len(values) + 1:
        return [column for column in ranks if column not in evidence.spoken_for]
    # `user1` to `user29`, or the rows of one question, are a family that no stray column belongs to.
    stems = [re.sub(r"\d+|(?<=\[).*", "#", column.name, flags=re.DOTALL) for column in values]
    for stem, uses in Counter(stems).most_common(1):
        if "#" in stem and uses >= max(3, 0.6 * len(values)):
            return [column for column, own in zip(values, stems, strict=True) if own == stem]
    last = values[-1:]
    values = [c for c in values if tier_of("score", c.name) is None or (plain(c.name) == "mark" and [c] != last)]
    return without_sums(values)


def without_sums(values: Sequence[Column]) -> list[Column]:
    """Less a first or last column that is the sum or the mean of the rest, whatever it is called."""
    return [column for column in values if not _sums_up(column, values)]


def _sums_up(column: Column, values: Sequence[Column]) -> bool:
    if column not in (values[0], values[-1]) or len(values) < 3:
        return False
    others = np.column_stack([other.values for other in values if other is not column])
    rows = ~np.isnan(column.values) & ~np.isnan(others).all(1)
    own, others = column.values[rows], others[rows]
    if (
        len(own) < (2 if TOTAL_WORDS.intersection(words(column.name)) else 5)
        or (np.nanmax(others, 1) == np.nanmin(others, 1)).mean() > 0.5
    ):
        return False
    return any(bool((np.abs(own - total(others, axis=1)) < 0.051).all()) for total in (np.nansum, np.nanmean))


def headings(table: Table, values: Sequence[str]) -> pl.Series:
    """The names across the top."""
    typed = pl.Series([table.headings[name] for name in values], dtype=pl.String)
    asked = typed.str.extract(_QUESTION, 1)
    return typed.str.extract(_QUESTION, 2) if asked.n_unique() == 1 and not asked.has_nulls() else typed


def sides(evidence: Evidence, values: Sequence[Column]) -> Iterator[tuple[str, Column | None, Proposal]]:
    """Whether the rows are items or judges, and the column that names them; None where only their numbers do."""
    given = evidence.given
    said = [role for role in ("item", "judge") if role in given]
    if len(said) == 1:
        named_side = evidence.said(said[0])
        other = "judge" if said == ["item"] else "item"
        yield said[0], named_side[0], Proposal({said[0]: given[said[0]]}, _like_reviews(evidence, named_side, other))
    if said:
        return
    tops = [column.name for column in values[:40]]
    is_asked = all(re.match(_QUESTION, name) for name in tops)
    found = {role: evidence.namers(role, values) for role in ("item", "judge")}
    found["judge"] = [(c, cost) for c, cost in found["judge"] if cost or not c.is_numeric or not c.repeats]
    tasks = [(column, 0.5) for column in evidence.named("cluster") if column not in values]
    if tasks and not any(cost <= 0.5 for own in found.values() for _, cost in own):
        found["judge"] = tasks
    named = {role: bool(own) and own[0][1] <= 0.5 for role, own in found.items()}
    # A total at the end of each row is an item's.
    is_summed = not named["judge"] and any(
        c.is_numeric and not TOTAL_WORDS.isdisjoint(words(c.name)) for c in evidence.columns[-4:]
    )
    for role, other in (("item", "judge"), ("judge", "item")):
        side, cost = found[role][0] if found[role] else (_corner(evidence, values), 1.0)
        rows = side.texts[:20].to_list() if side else []
        is_email = side is not None and plain(side.name).startswith("email")
        is_for = named[role] and not (is_email and named[other]) and not (cost and named[other])
        is_for = is_for or _mostly(tops, other) or _mostly(rows, role) or (is_asked and role == "judge")
        is_for = is_for or (role == "item" and is_summed)
        is_against = _mostly(tops, role) or _mostly(rows, other) or (is_asked and role == "item")
        is_against = is_against or (named[other] and not named[role])
        is_against = is_against or (
            side is not None and mentions(side.name, JUDGE_WORDS) and mentions(side.name, ITEM_WORDS)
        )
        is_for = is_for and not (named[role] and cost > 0 and len(found[role]) > 1 and found[role][1][1] == cost)
        if role == "judge" and not named[role] and (is_asked or side is None or side.repeats):
            side = None  # A timestamp names nobody.
        cost = 0.25 if is_for and not is_against else 3 if is_against and not is_for else 2 + 0.1 * (role == "judge")
        if side is not None:
            cost += _like_reviews(evidence, [side], other)
        elif not is_asked:
            is_described = len(set(evidence.labels) - set(values)) > max(2, len(values) // 2)
            cost += 0.5 + 2 * (any(named.values()) or is_described)
        yield role, side, Proposal({role: ROW if side is None else side.name}, cost)


def _corner(evidence: Evidence, values: Sequence[Column]) -> Column | None:
    first = evidence.columns[0]
    return first if first not in values and not first.is_moment and not first.repeats else None


def _like_reviews(evidence: Evidence, side: list[Column], other: str) -> float:
    """A grid names each row once, and has no column for its other side."""
    criterion = [*evidence.said("criterion"), *evidence.named("criterion"), *evidence.said("cluster")]
    repeated = repeated_share([*side, *criterion])
    rivals = [column for column, cost in evidence.namers(other, side) if cost <= (1 if repeated else 0)]
    is_crossed = any(not plain(column.name).startswith("email") for column in rivals)
    return 2.0 * is_crossed + 1.5 * (repeated > 0.3)


def _mostly(names: Iterable[str], role: str) -> bool:
    starts = [_STARTS[role].match(plain(name)) is not None for name in names]
    return 2 * sum(starts) > len(starts)


def rank_evidence(values: Sequence[Column], across: bool) -> float:
    """From 0 to 3: how strongly the rows (if `across`) or the columns look like places 1, 2, 3 and not like scores."""
    is_said = all(mentions(column.name, _RANK_WORDS) for column in values[:40])
    cells = np.column_stack([column.values for column in values[:500]])
    lists = np.sort(cells if across else cells.T, axis=1)
    lengths = (~np.isnan(lists)).sum(1)
    lists, lengths = lists[lengths > 0], lengths[lengths > 0]
    if not len(lists) or lengths.max() < 2:
        return 0
    places, blank = np.arange(1, lists.shape[1] + 1), np.isnan(lists)
    is_strict = ((lists == places) | blank).all(1)
    is_tied = np.c_[np.zeros(len(lists), dtype=bool), np.diff(lists) == 0]
    is_shared = np.nansum(lists, axis=1) == lengths * (lengths + 1) / 2
    is_valid = ((lists == places) | blank | is_tied).all(1) | is_shared
    if is_valid.mean() < 0.8 or (is_strict | is_shared).mean() < 0.5:
        # A sample of a long column holds some of its places, each once.
        is_sampled = not across and len(cells) > 500 and np.nanmin(cells) >= 1 and not (cells % 1 > 0).any()
        return 3.0 if is_sampled and not is_tied.any() else 1.5 if is_said else 0
    telling = (lengths[is_strict | is_shared] - 1).sum()  # Each such place is a coincidence, if these are scores.
    return 3.0 if is_said or telling >= 8 else 1.0 if telling >= 4 else 0.1
