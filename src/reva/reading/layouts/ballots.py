"""A row a ballot: a column for each choice, or all the choices in one cell, best first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.lists import Lists
from reva.core.names import MISSING
from reva.core.wording import quoted
from reva.numerics.grouping import counting
from reva.reading.choices import DoubtError
from reva.reading.columns import ORDINALS, mentions, named_for, words
from reva.reading.evidence import Evidence
from reva.reading.layouts.entries import Entries, lists_of, names_in
from reva.reading.layouts.layout import Layout, Options, Proposal
from reva.reading.layouts.weights import row_weights, weight_column
from reva.reading.sample import Column
from reva.reading.table import Table

_CHOICE_WORDS = "choice rank ranking place preference pref pick vote position favorite favourite"
_SEPARATORS = (">", ";", "|", ",")


def _place(header: str) -> tuple[str, int] | None:
    """The question, and the place, that a header such as `Mayor [2nd choice]` stands for."""
    parts = [f"{ORDINALS.index(word) + 1}th" if word in ORDINALS else word for word in words(header)]
    numbers = [at for at, word in enumerate(parts) if word[0].isdigit()]
    is_worded = mentions(header, f"{_CHOICE_WORDS} most best")
    if not numbers or not (is_worded or (len(parts) == 1 and not parts[0].isdigit())):
        return None
    at = next((at for at in numbers if not parts[at].isdigit()), numbers[-1])
    return " ".join(parts[:at] + parts[at + 1 :]), int(re.sub(r"\D", "", parts[at]) or 0)


def _question(asked: str) -> str:
    return re.sub(_CHOICE_WORDS.replace(" ", "|"), "", asked).strip()


def _unnumbered(evidence: Evidence, asked: str) -> Column | None:
    """`Favourite` is the first choice beside `Second favourite`."""
    return next((c for c in evidence.columns[:500] if asked and " ".join(words(c.name)) == asked), None)


def propose(evidence: Evidence) -> Iterator[Proposal]:
    def ballots(columns: list[Column], cost: float) -> Proposal:
        return Proposal({"layout": "ballots", "rank": [column.name for column in columns]}, cost)

    if said := evidence.said("rank"):
        if len(said) > 1 or _separator(said[0].texts):
            yield Proposal({"rank": evidence.given["rank"]}, 0)
        return
    questions: dict[tuple[str, bool], dict[int, Column]] = {}
    for column in evidence.columns[:500]:
        if place := _place(column.name):
            if place[1] == 2 and (first := _unnumbered(evidence, place[0])):
                questions.setdefault((_question(place[0]), False), {}).setdefault(1, first)
            question = _question(place[0])
            is_second = place[1] in questions.get((question, False), {})  # as each choice's share of the votes
            questions.setdefault((question, is_second), {})[place[1]] = column
    for choices in questions.values():
        ordered = [choices[place] for place in sorted(choices)]
        if len(ordered) > 1 and (not ordered[0].is_numeric or (_are_choices(ordered) and not evidence.named("item"))):
            yield ballots(ordered, 0.25 if ordered[0].is_numeric else -1)
        elif len(ordered) > 1 and mentions(ordered[0].name, "choice pref preference pick") and ordered[0].is_whole:
            yield ballots(ordered, 1.5)
    texts = [c for c in evidence.columns[:100] if not c.is_numeric and not c.is_moment and not c.grades]
    shared = [c for c in texts if any(c.overlap(other) >= 0.5 for other in texts[:8] if other is not c)]
    if not questions and len(shared) > 1 + (evidence.table.header is not None) and _are_choices(shared):
        yield ballots(
            shared, 1 if evidence.table.header is None and len(shared) > 2 else 2.25 + 2 * bool(evidence.measures)
        )
    for column in texts:
        is_chain = mentions(column.name, _CHOICE_WORDS) and _separator(column.texts) == ">"
        if is_chain or (column.distinct > 1 and _is_ordered(column.texts)):
            yield ballots([column], 0.5 if mentions(column.name, f"{_CHOICE_WORDS} order ballot preferences") else 2.25)


def _are_choices(columns: list[Column]) -> bool:
    """No row repeats a name, and the columns draw on the same few."""
    codes = np.array([column.codes for column in columns])
    codes = np.sort(np.where(np.isin(codes, _padding(codes)), MISSING, codes), axis=0)
    repeating = ((np.diff(codes, axis=0) == 0) & (codes[1:] >= 0)).any(0)
    return bool(
        repeating.mean() <= 0.1 and all(a.overlap(b) > 0 for a, b in pairwise(columns[:3])) and columns[0].repeats
    )


def _padding(codes: Ints) -> Ints:
    """The names that fill up ballots, a column each: they repeat in several, and no other name ever follows them."""
    before, after = codes[:-1], codes[1:]
    is_again = (before == after) & (before != MISSING)
    if is_again.any(0).sum() < 2:
        return np.zeros(0, dtype=np.int64)
    return np.setdiff1d(before[is_again], before[(before != after) & (after != MISSING)])


def _separator(cells: pl.Series) -> str | None:
    return next((mark for mark in _SEPARATORS if 2 * cells.str.contains(mark, literal=True).sum() > len(cells)), None)


def _is_ordered(cells: pl.Series) -> bool:
    """Whether cells list the same few names in different orders. Ticked boxes always come in one."""
    if (mark := _separator(cells)) is None:
        return False
    lists = [[name.strip() for name in cell.split(mark) if name.strip()][:20] for cell in cells[:100]]
    ahead = {pair for names in lists for pair in combinations(names, 2)}
    return 3 * sum((second, first) in ahead for first, second in ahead) > len(ahead)


def ballot_weights(table: Table, options: Options) -> tuple[Floats | None, str]:
    """How many ballots each row stands for, and that in words."""
    counts = [
        name
        for name in named_for("count", table.visible) + named_for("weight", table.visible)
        if table.is_numeric(name)
    ]
    column = weight_column(table, options.get("weight", next(iter(counts), None)))[0]
    if column is None:
        return None, ""
    return row_weights(table, column, np.arange(len(table))), f", each counted {column!r} times"


def build(table: Table, options: Options) -> Lists:
    choices, every = table.several(options["rank"]), np.arange(len(table))
    if len(choices) == 1:
        cells = table.text(choices[0])
        mark = _separator(cells.drop_nulls().unique()) or ","
        parts = cells.fill_null("").str.split(mark)
        lengths = parts.list.len().to_numpy().astype(np.int64)
        columns, (rows, ranks) = [parts.explode()], counting(lengths)
        if mark == ">":  # `Ash > Bay = Cove` has a tie
            tied = columns[0].str.split("=")
            sizes = tied.list.len().to_numpy().astype(np.int64)
            columns, rows, ranks = [tied.explode()], np.repeat(rows, sizes), np.repeat(ranks, sizes)
    else:
        columns, rows = [table.values(name) for name in choices], np.tile(every, len(choices))
        ranks = np.repeat(np.arange(len(choices)), len(table))
    names, (weight, counted) = names_in(columns, options), ballot_weights(table, options)
    if "as_written" not in options and len(padding := _padding(np.array(names.codes))) == 1:
        name = names.names[int(padding[0])]
        said = f"{name!r} fills the last places of some ballots, more than once. Does it mean no choice?"
        ways: dict[str, dict[str, object]] = {
            f"{name!r} is an empty place.": {"missing": [*table.missing_codes, name]},
            f"{name!r} is a candidate.": {"as_written": True},
        }
        raise DoubtError(table.error(None, said, kind="empty-place").note, ways)
    layout, item = f"one list a row, from {quoted(choices)}{counted}", np.concatenate(names.codes)
    entries = Entries(
        names.names,
        table.row_names(),
        item,
        rows,
        ranks.astype(float),
        layout,
        names.notes,
        weight,
        row=rows,
        unlisted="last",
    )
    return lists_of(entries, table)


LAYOUT = Layout("ballots", "rank judge weight", propose, build)
