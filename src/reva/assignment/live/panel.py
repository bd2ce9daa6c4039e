"""The judges of a live run: who may see what, how much, and at what cost."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.assignment.inputs import Inputs
from reva.assignment.loads import checked_loads
from reva.assignment.pairs import as_pairs
from reva.assignment.roll import Roll, as_names
from reva.assignment.tracks import TrackMap, Tracks
from reva.core.errors import RevaError
from reva.core.names import MISSING, name_keys
from reva.core.notes import Note
from reva.core.wording import suggestion
from reva.numerics.flow_pairs import Eligibility
from reva.reading.rosters.pairs import read_conflicts


@dataclass
class Judge:
    """`least` and `most` bound her tasks over the whole run. `barred` are her conflicts, once they are looked up."""

    name: str
    least: int = 0
    most: float = math.inf
    cost: float = 1.0
    kind: int | None = None
    barred: tuple[int, ...] | None = None


class Panel:
    """The judges of `inputs` come first, in its order. Unless the panel is `closed`, anyone else joins by asking."""

    def __init__(
        self,
        inputs: Inputs,
        loads: Mapping[Any, Any] | Iterable[Any] | None,
        costs: Mapping[Any, float],
        tracks: Tracks,
        judge_tracks: TrackMap | None,
    ) -> None:
        self.closed, self._roll, self._inputs = loads is not None, inputs.judges, inputs
        self.eligible: Eligibility = inputs.eligibility(tracks, judge_tracks)
        item, judge = np.divmod(self.eligible.barred, max(len(self._roll), 1))
        barred = np.split(item[np.argsort(judge)], np.cumsum(np.bincount(judge, minlength=len(self._roll))))
        least, most = checked_loads(() if loads is None else loads, self._roll)
        self.judges = [
            Judge(name, int(least[code]), most[code], 1.0, self.eligible.judge_kind[code], tuple(barred[code].tolist()))
            for code, name in enumerate(self._roll.names)
        ]
        self.listed = len(self.judges)
        self._codes = {judge.name: code for code, judge in enumerate(self.judges)}
        self._guests: dict[str, int] = {}
        for name, cost in costs.items():
            self.judges[self.code(name)].cost = checked_amount(f"The cost of {str(name)!r}", cost)

    @property
    def names(self) -> pl.Series:
        return pl.Series([judge.name for judge in self.judges], dtype=pl.String)

    def code(self, judge: Any, past: bool = False) -> int:
        """A judge's number. One who is not on a closed panel is an error, unless her work lies in the `past`."""
        if (code := self._codes.get(str(judge))) is None:
            code = self._codes[str(judge)] = self._find(as_names([judge], "judges"), past)
        if self.closed and code >= self.listed and not past:
            raise self._stranger(str(judge))
        return code

    def open_to(self, code: int) -> Flags:
        """The items that the rules let her see."""
        judge, eligible = self.judges[code], self.eligible
        if judge.barred is None:
            judge.barred = self._inputs.own_items(judge.name)
        suits = np.ones(len(eligible.suit), bool) if judge.kind is None else eligible.suit[:, judge.kind]
        allowed: Flags = suits[eligible.item_kind]
        allowed[list(judge.barred)] = False
        return allowed

    def _find(self, name: pl.Series, past: bool) -> int:
        if not (key := name_keys(name.fill_null(""))[0]):
            raise RevaError("A judge's name cannot be blank.", kind="blank-name")
        if (code := int(self._roll.find(name)[0])) != MISSING:
            return code
        if key not in self._guests:
            if self.closed and not past:
                raise self._stranger(name[0])
            self._guests[key] = len(self.judges)
            self.judges.append(Judge(name[0], most=0 if self.closed else math.inf))
        return self._guests[key]

    def _stranger(self, name: str) -> RevaError:
        cause = f"{name!r} is not among the listed judges.{suggestion(name, self._roll.names)}"
        return RevaError(cause, kind="unknown-name", names=[name])


def checked_amount(what: str, amount: Any) -> float:
    if not isinstance(amount, Real) or not 0 < float(amount) < math.inf:
        raise RevaError(f"{what} must be a number above 0, not {amount!r}.", kind="bad-option")
    return float(amount)


def live_panel(
    items: Roll,
    judges: Mapping[Any, Any] | Iterable[Any] | None,
    conflicts: Any,
    authors: Mapping[Any, Any] | None,
    allow_own_work: bool,
    emails: Mapping[Any, str | None] | None,
    costs: Mapping[Any, float] | None,
    tracks: Tracks,
    judge_tracks: TrackMap | None,
    ignore_unknown: bool,
) -> tuple[Panel, list[Note]]:
    """The panel, and notes on its lists. With no list of judges, it starts with those whom the rules name."""
    notes: list[Note] = []
    pairs = as_pairs(conflicts, "conflicts", read_conflicts, notes)
    if judges is None:
        named = [*(() if pairs is None else pairs["judge"].unique()), *(judge_tracks or ()), *(emails or ())]
        roll = Roll(named, "judge")
        roll.notes.clear()
    elif not len(roll := Roll(judges, "judge")):
        raise RevaError("The list of judges is empty.", kind="empty")
    roll.also_known_as(emails or {})
    inputs = Inputs(items, roll, None, ignore_unknown)
    inputs.conflicts(pairs)
    if not allow_own_work:
        inputs.own_work(authors)
    panel = Panel(inputs, judges, costs or {}, tracks, judge_tracks)
    return panel, [*notes, *inputs.notes]
