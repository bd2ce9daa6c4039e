"""A ranking and its rules as one contest for each track."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags, Ints
from reva.core.errors import RevaError
from reva.core.names import MISSING, encode, locate
from reva.core.notes import Note, Part, Setting
from reva.core.wording import listed, quoted, suggestion
from reva.decision.limits import Limits
from reva.decision.options import EVERY_GROUP, Rules
from reva.numerics.grouping import members
from reva.ranking.result import Ranking


@dataclass(frozen=True)
class Group:
    """The entries with one value in a column that has quotas. `name` is None for those with a blank."""

    column: str
    name: str | None
    least: int
    most: int | None
    pinned: int = 0

    def __str__(self) -> str:
        return f"{self.column} {self.name or '(blank)'}"


@dataclass(frozen=True, eq=False)
class Contest:
    """`rows` are positions in the ranking's table, best first. The `free` ones compete, under `limits`.

    `barred` holds the rows that cannot win, by the reason. `unit` is what 1 is worth in the limits' money.
    """

    track: str
    rows: Ints
    pinned: Ints
    barred: Mapping[str, Ints]
    free: Ints
    top: int | None
    budget: float | None
    unit: float
    groups: tuple[Group, ...]
    limits: Limits

    def note(self, kind: str, *parts: Part, names: Any = ()) -> Note:
        return Note(kind, f"{self.track}: " if self.track else "", *parts, names=names)

    def with_places(self, places: int) -> Contest:
        return replace(self, limits=replace(self.limits, places=places))


def tracks(ranking: Ranking, attributes: pl.DataFrame, rules: Rules) -> dict[str, Ints]:
    """Each track's rows. Without tracks, all rows under the name ''."""
    if rules.within is None:
        return {"": np.arange(ranking.table.height)}
    column = attributes[rules.within]
    if ranking.within:
        names = column.unique(maintain_order=True)
        code = locate(column, names)
    else:
        encoded = encode(column)
        names, (code,) = encoded.names, encoded.codes
    if len(blank := ranking.table["item"].filter(code == MISSING)):
        raise RevaError(f"{rules.within!r} is blank for {listed(blank)}, so they are in no track.", kind="bad-cell")
    return dict(zip(names, members(code), strict=True))


def among(ranking: Ranking, names: list[str]) -> Flags:
    return ranking.table["item"].is_in(pl.Series(names, dtype=pl.String).implode()).to_numpy()


def contests(ranking: Ranking, attributes: pl.DataFrame, rules: Rules) -> list[Contest]:
    size, parts = ranking.table.height, tracks(ranking, attributes, rules)
    tops, budgets = (_of_each(name, getattr(rules, name), list(parts)) for name in ("top", "budget"))
    is_pinned, is_excluded = among(ranking, rules.include), among(ranking, rules.exclude)
    is_low = np.zeros(size, dtype=bool)
    if rules.min_rating is not None:
        short = (rules.min_rating - ranking.table["rating"].to_numpy()) * (-1 if ranking.info["lower_is_better"] else 1)
        is_low = (short > 1e-9 * max(1, abs(rules.min_rating))) & ~is_pinned & ~is_excluded
    amounts = np.zeros(size) if rules.budget is None else attributes[str(rules.cost)].to_numpy()
    if len(unknown := ranking.table["item"].filter(np.isnan(amounts) & ~is_low & ~is_excluded)):
        cause = f"{rules.cost!r} gives no sum for {listed(unknown, 10)}. Fill it in, or give "
        raise RevaError(cause, Setting("exclude"), ".", kind="bad-cell", names=unknown)
    amounts = np.nan_to_num(amounts)
    # Millionths, or coarser where the sums are so large that floats would not hold them exactly.
    scale = 10.0 ** min(6, 15 - len(str(int(max(amounts.sum(), *(budget or 0 for budget in budgets))))))
    cost = np.rint(amounts * scale).astype(np.int64)
    columns = [_groups(attributes[column], bounds) for column, bounds in rules.quotas.items()]

    found = []
    for (track, rows), top, budget in zip(parts.items(), tops, budgets, strict=True):
        money = None if budget is None else round(budget * scale)
        is_open = ~(is_pinned[rows] | is_excluded[rows] | is_low[rows])
        is_dear = is_open & (cost[rows] > (np.inf if money is None else money))
        free, pinned = rows[is_open & ~is_dear], rows[is_pinned[rows]]
        groups: list[Group] = []
        group, column = np.empty((len(columns), len(free)), dtype=np.intp), []
        for at, (code, own) in enumerate(columns):
            group[at] = len(groups) + code[free]
            taken = np.bincount(code[pinned], minlength=len(own)).tolist()
            groups += [replace(one, pinned=count) for one, count in zip(own, taken, strict=True)]
            column += [at] * len(own)
        limits = Limits(
            len(free) if top is None else min(top - len(pinned), len(free)),
            cost[free],
            None if money is None else money - int(cost[pinned].sum()),
            rules.fill,
            group,
            np.array(column, dtype=np.intp),
            np.array([max(one.least - one.pinned, 0) for one in groups], dtype=np.int64),
            np.array([size if one.most is None else one.most - one.pinned for one in groups], dtype=np.int64),
        )
        barred = {"excluded": rows[is_excluded[rows]], "low": rows[is_low[rows]], "dear": rows[is_dear]}
        found.append(Contest(track, rows, pinned, barred, free, top, budget, 1 / scale, tuple(groups), limits))
    return found


def _of_each(option: str, value: Any, names: list[str]) -> list[Any]:
    if not isinstance(value, dict):
        if option == "budget" and value is not None and len(names) > 1:
            example = Setting("budget", {name: round(value / len(names)) for name in names[:8]})
            raise RevaError("Each track is decided on its own and needs its own budget, as in ", example, ".")
        return [value] * len(names)
    if names == [""]:
        cause = " has a value for each track. Name the column of tracks with "
        raise RevaError(Setting(option), cause, Setting("within"), ".", kind="bad-option")
    given = dict(zip(_located(option, list(value), pl.Series(names)), value.values(), strict=True))
    if missing := [name for at, name in enumerate(names) if at not in given]:
        raise RevaError(Setting(option), f" has no value for {quoted(missing)}. Give 0 for none.", kind="bad-option")
    return [given[at] for at in range(len(names))]


def _groups(column: pl.Series, bounds: Mapping[str, Any]) -> tuple[Ints, list[Group]]:
    """Each row's group. The last holds the blanks, which no quota binds."""
    encoded = encode(column)
    named = {name: own for name, own in bounds.items() if name != EVERY_GROUP}
    given = dict(zip(_located("quotas", list(named), encoded.names), named.values(), strict=True))
    others = bounds.get(EVERY_GROUP, (0, None))
    groups = [Group(column.name, name, *given.get(at, others)) for at, name in enumerate(encoded.names)]
    (code,) = encoded.codes
    return np.where(code == MISSING, len(groups), code), [*groups, Group(column.name, None, 0, None)]


def _located(option: str, typed: list[str], names: pl.Series) -> list[int]:
    codes = locate(pl.Series(typed, dtype=pl.String), names)
    if (codes == MISSING).any():
        name = typed[codes.argmin()]
        cause = f" names {name!r}, which no entry is in.{suggestion(name, names)} There are {quoted(names, 12)}."
        raise RevaError(Setting(option), cause, kind="unknown-name", names=[name])
    return list(codes.tolist())
