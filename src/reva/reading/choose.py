"""Layouts propose readings, and the evidence decides. A clear winner is used; otherwise the user chooses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.notes import Note, Part, Setting
from reva.core.wording import listed, quoted
from reva.reading.choices import AmbiguousError, DoubtError, Reading
from reva.reading.evidence import Evidence
from reva.reading.layouts import (
    ballots,
    batches,
    cross_table,
    grid,
    list_columns,
    pairs,
    places,
    players,
    rank_grid,
    reviews,
    slots,
    team_rows,
    winners,
)
from reva.reading.layouts.layout import Layout, Options
from reva.reading.narrow import narrowed
from reva.reading.options import LAYOUTS, OPTIONS
from reva.reading.table import Table

_MODULES = (
    reviews,
    grid,
    slots,
    pairs,
    winners,
    players,
    team_rows,
    cross_table,
    places,
    rank_grid,
    ballots,
    batches,
    list_columns,
)
ALL: tuple[Layout, ...] = tuple(module.LAYOUT for module in _MODULES)
_GENERAL = (reviews.LAYOUT, grid.LAYOUT, rank_grid.LAYOUT, list_columns.LAYOUT)
_ROLES = {role for layout in ALL for role in layout.roles.split()}

# In the costs of `Proposal`: the most that is believed unasked, the lead that settles it, and what is worth offering.
_BELIEVED, _CLEAR_LEAD, _OFFERED = 2.0, 1.0, 2.0
_MOST_TRIED, _MOST_OFFERED, _MOST_DOUBTS = 12, 3, 3
_ROWS_TRIED = 200_000


@dataclass(frozen=True)
class _Candidate:
    layout: Layout
    options: dict[str, Any]
    cost: float


class Choice:
    """The readings of one table. `given` are the user's options and `defaults` those of the tool that wrote it."""

    def __init__(self, table: Table, given: Options, defaults: Options, call: str) -> None:
        self._whole, self._given, self._call = table, dict(given), call
        self._said = {**defaults, **given}
        self._implied = defaults.keys() - given.keys()
        self.table = narrowed(table, self._said)
        if not len(self.table):
            raise self.table.error(None, "there are no rows below the header.", kind="no-rows")
        self._candidates = self._proposed()

    def data(self) -> Data:
        best, *rivals = self._near(_CLEAR_LEAD)
        others = {reading.sentence for reading in self._working(rivals)}
        if best.cost > _BELIEVED or (others and others - {reading.sentence for reading in self._tried(best)}):
            raise self._asking(self._unsure(), self._working(_varied(self._near(_OFFERED))))
        try:
            return best.layout.build(self.table, self._said | best.options)
        except DoubtError as doubt:
            raise self._asking(doubt.note, self._settled(best, doubt, ())) from None
        except RevaError as error:
            # A guess that fails may have been the wrong one. Where the header was clear, it is the cell that is wrong.
            raise self._asking(error.note, self._working(self._near(_OFFERED)[1:] if best.cost > 1 else [])) from None

    def readings(self) -> list[Reading]:
        """Where the likeliest is clear and fails, that is the user's news: the others would hide a bad cell."""
        self._candidates = self._proposed(in_full=True)
        best = self._candidates[0]
        if next(self._tried(best), None) is None:
            try:
                self.data()
            except AmbiguousError as error:
                return list(error.readings)
        return list(islice(self._working(self._near(_OFFERED + 1.5)), 2 * _MOST_OFFERED))

    def _proposed(self, in_full: bool = False) -> list[_Candidate]:
        if self._said.get("kind", "scores") == "scores" and reviews.is_plain(self.table, self._said):
            return [_Candidate(reviews.LAYOUT, reviews.PLAIN, 0)]
        evidence = Evidence(self.table, self._said)
        layouts = _fitting(self._said)
        found = _proposals(evidence, [layout for layout in layouts if layout not in _GENERAL])
        # The general layouts are slow to search, and come near plain games or ballots only if the header says so.
        is_open = not _ROLES.isdisjoint(self._said) or (evidence.named("judge") and evidence.named("item"))
        if in_full or is_open or all(one.cost > -_CLEAR_LEAD for one in found):
            found = _proposals(evidence, [layout for layout in layouts if layout in _GENERAL]) + found
            found.sort(key=lambda one: layouts.index(one.layout))
        # What the user has spelled out in full is taken as said.
        if spelled := [one for one in found if one.options and one.options.keys() <= self._said.keys()]:
            best = min(spelled, key=lambda one: (-len(one.options), one.cost))
            return [_Candidate(best.layout, best.options, 0)]
        if not found:
            raise self.table.error(None, *self._nothing(), kind="no-layout")
        return sorted(found, key=lambda one: one.cost)[:_MOST_TRIED]

    def _near(self, reach: float) -> list[_Candidate]:
        return [one for one in self._candidates if one.cost <= self._candidates[0].cost + reach]

    def _working(self, candidates: list[_Candidate]) -> Iterator[Reading]:
        seen = set()
        for reading in (reading for one in candidates for reading in self._tried(one)):
            if reading.sentence not in seen:
                seen.add(reading.sentence)
                yield reading

    def _tried(self, one: _Candidate, meanings: tuple[str, ...] = ()) -> Iterator[Reading]:
        """The candidate as a Reading if it works, or one for each way to settle its doubts."""
        options = self._said | one.options
        is_large = len(self._whole) > _ROWS_TRIED and "where" not in options
        try:
            data = one.layout.build(
                narrowed(self._whole.head(_ROWS_TRIED) if is_large else self._whole, options), options
            )
        except DoubtError as doubt:
            yield from self._settled(one, doubt, meanings)
        except RevaError:
            return
        else:
            what = data.summary.replace("Read ", "In the first rows, " if is_large else "", 1)
            examples = [name[:30] for name in data.items[:4]] + (["others"] if data.size > 4 else [])
            own = {name: value for name, value in one.options.items() if name not in self._implied}
            # Settling a doubt may add to a list that the user began.
            extended = {name: own[name] for name in ("missing", "ignore", "where") if name in own}
            sentence = " ".join([*meanings, what, f"To be ranked: {listed(examples)}."])
            yield Reading(sentence, LAYOUTS[one.layout.name], own | self._given | extended)

    def _settled(self, one: _Candidate, doubt: DoubtError, meanings: tuple[str, ...]) -> Iterator[Reading]:
        for meaning, more in doubt.ways.items() if len(meanings) < _MOST_DOUBTS else ():
            options = {name: value for name, value in (one.options | dict(more)).items() if value is not None}
            yield from self._tried(_Candidate(one.layout, options, one.cost), (*meanings, meaning))

    def _asking(self, cause: Note, readings: Iterator[Reading]) -> RevaError:
        if offered := list(islice(readings, _MOST_OFFERED)):
            return AmbiguousError(cause, readings=offered, call=self._call)
        if cause.kind == "ambiguous":  # Nothing works, and the likeliest says why.
            best = self._candidates[0]
            best.layout.build(self.table, self._said | best.options)
        return RevaError(cause)

    def _unsure(self) -> Note:
        lack = "there is no header row to" if self.table.header is None else "the header and the cells do not"
        said = f"{lack} settle how to read this. Take one of these readings, or change the columns that it names."
        return self.table.error(None, said, kind="ambiguous").note

    def _nothing(self) -> list[Part]:
        kinds = dict.fromkeys(LAYOUTS[layout.name] for layout in _fitting(self._said))
        roles = {"scores": ("item", "score"), "games": ("winner", "loser"), "lists": ("item", "rank")}
        parts: list[Part] = [
            f"found no {listed(kinds).replace(' and ', ' or ')} among {quoted(self.table.columns, 15)}."
        ]
        if narrowing := [name for name in self._given if len(OPTIONS[name].kinds) == 1 and "kind" not in self._said]:
            parts += [" Options such as ", Setting(narrowing[0]), f" apply to {OPTIONS[narrowing[0]].kinds[0]} only."]
        for kind in kinds:
            first, second = map(Setting, roles[kind])
            parts += [f" For {kind}, name columns such as ", first, " and ", second, "."]
        return parts


def _varied(candidates: list[_Candidate]) -> list[_Candidate]:
    """The last offer goes to a close reading that ranks something else, lest all make one and the same mistake."""
    first, rest = candidates[: _MOST_OFFERED - 1], candidates[_MOST_OFFERED - 1 :]
    offered = [None, *(one.options.get("item") for one in first)]
    fresh = [one for one in rest if one.options.get("item") not in offered and one.cost < first[0].cost + _CLEAR_LEAD]
    return first + fresh[:1] + [one for one in rest if one not in fresh[:1]]


def _proposals(evidence: Evidence, layouts: list[Layout]) -> list[_Candidate]:
    return [_Candidate(layout, one.options, one.cost) for layout in layouts for one in layout.propose(evidence)]


def _fitting(given: Options) -> list[Layout]:
    """The layouts that understand every option given."""
    layouts = list(ALL)
    earlier: list[Setting] = []
    for name in sorted(given, key=lambda name: (name not in ("kind", "layout"), name)):
        left = [layout for layout in layouts if _takes(layout, name, given[name])]
        if not left:
            others = [part for setting in earlier for part in (" and ", setting)][1:]
            raise RevaError(Setting(name), " does not go with ", *others, ".", kind="bad-option")
        if len(left) < len(layouts):
            earlier.append(Setting(name, given[name] if name in ("kind", "layout") else None))
        layouts = left
    return layouts


def _takes(layout: Layout, name: str, value: Any) -> bool:
    if name in ("kind", "layout"):
        return value in (layout.name, LAYOUTS[layout.name])
    return LAYOUTS[layout.name] in OPTIONS[name].kinds and (name not in _ROLES or name in layout.roles.split())
