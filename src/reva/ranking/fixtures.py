"""Forecasts for named sides: one coming game, or a table of them."""

from __future__ import annotations

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.calendar import as_dates
from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.games import Day, Games
from reva.core.lists import Lists
from reva.core.names import MISSING, locate
from reva.core.notes import Note
from reva.core.result import Result
from reva.core.sides import JOINER, SIGNS, SIGNS_AND_WORDS, has_twice, split_sides
from reva.core.wording import counted, quoted, suggestion
from reva.ranking.forecasts import Fixtures, Predictor

Side = str | int | Sequence[str]


@dataclass(frozen=True, eq=False, repr=False)
class Forecasts(Result):
    """A row a fixture: `a`, `b`, who is at `home`, and a's `win`, `draw`, `loss`, `chance` and `margin`."""

    table: pl.DataFrame
    notes: tuple[Note, ...]
    info: Mapping[str, Any]


def one_fixture(data: Data, a: Side, b: Side, home: Side | None, date: Day | None) -> pl.DataFrame:
    """A row for `forecast_table`."""
    typed = [JOINER.join(map(str, side)) if isinstance(side, list | tuple) else str(side) for side in (a, b, home)]
    ground = 0
    if home is not None:
        first, second, host = ({*side} - {MISSING} for side in find_sides(pl.Series(typed), data)[0].tolist())
        ground = bool(host & first) - bool(host & second)
        if first and second and not ground:
            raise RevaError("Name two different sides, and as home one of those two.", kind="same-side")
    dated = {} if date is None else {"day": [data.provenance.day(date)]}
    return pl.DataFrame({"a": typed[:1], "b": typed[1:2], "home": [ground], **dated})


def forecast_table(predictor: Predictor, data: Data, named: pl.DataFrame) -> tuple[pl.DataFrame, list[Note]]:
    """`named` has the sides `a` and `b` as text, `home` as in Games and, optionally, `day`."""
    count = named.height
    sides, shown, unknown = find_sides(pl.concat([named["a"], named["b"]]), data)
    sides = sides.reshape(2, count, -1).transpose(1, 0, 2)
    is_known = (sides[:, :, 0] != MISSING).all(axis=1)
    if not is_known.any():
        if not unknown:
            raise RevaError("No fixture names both of its sides.", kind="unknown-name")
        cause = f"{unknown[0]!r} is not in the ranking.{suggestion(unknown[0], data.items)}"
        raise RevaError(cause, kind="unknown-name", names=unknown)
    if (is_twice := has_twice(sides.reshape(count, -1))).any():
        a, b = named.select("a", "b").row(int(is_twice.argmax()))
        raise RevaError(f"Name two different sides, with nobody twice, not {a!r} and {b!r}.", kind="same-side")

    home, day, known = named["home"].to_numpy(), named["day"].to_numpy() if "day" in named else None, sides[is_known]
    players = known if isinstance(data, Games) and data.players is not None else None
    days = None if day is None else day[is_known]
    forecast = predictor(Fixtures(known[:, 0, 0], known[:, 1, 0], home[is_known], days, players))
    table = pl.DataFrame({"a": shown[:count], "b": shown[count:]})
    table = table.with_columns(home=pl.when(pl.Series(home > 0)).then("a").when(pl.Series(home < 0)).then("b"))
    for name in ("win", "draw", "loss", "chance", "margin"):
        values = np.full(count, np.nan)
        if (found := getattr(forecast, name)) is not None:
            values[is_known] = found
        table = table.with_columns(pl.Series(name, values, nan_to_null=True))
    if day is not None:
        table = table.insert_column(0, as_dates(np.floor(day)).alias("date"))
    if is_known.all():
        return table, []
    cause = (
        f"No forecast for {counted(int((~is_known).sum()), 'fixture')} with a side that is blank or not in the ranking"
    )
    cause += f": {quoted(unknown)}.{suggestion(unknown[0], data.items)}" if unknown else "."
    return table, [Note("unknown-name", cause, names=unknown)]


def hindsight_notes(table: pl.DataFrame, data: Data, as_of: str | None) -> list[Note]:
    """For fixtures from before the day of the ratings, which is the last game's unless they are `as_of` another."""
    if "date" not in table or not isinstance(data, Games | Lists):
        return []
    try:
        last = as_dates(np.floor(data.date)).max() if data.date is not None else None
    except RevaError:  # The results' own dates are unclear, and this method did without them.
        return []
    day = last if as_of is None else datetime.date.fromisoformat(as_of)
    if day is None or not (past := int((table["date"] < day).sum())):
        return []
    cause = (
        f"{counted(past, 'fixture')} dated before {day!s} got a forecast from ratings that know of later games. "
        "To see what could be foreseen at the time, use backtest."
    )
    return [Note("hindsight", cause)]


def find_sides(typed: pl.Series, data: Data) -> tuple[Ints, pl.Series, list[str]]:
    """Each side's items, or all MISSING; its name as the ranking spells it; and the names that were not found."""
    texts = typed.drop_nulls().unique(maintain_order=True)
    best = [[name] for name in texts]
    missed = np.where(locate(texts, data.items) == MISSING, np.inf, 0)
    has_players = isinstance(data, Games) and data.players is not None
    for separator in (JOINER, SIGNS, SIGNS_AND_WORDS) if has_players else ():
        parts = split_sides(texts, separator, data.items.filter(data.items.str.contains(separator)).to_list())
        lengths = parts.list.len().to_numpy()
        is_missing = locate(parts.explode().drop_nulls(), data.items) == MISSING
        share = np.bincount(np.repeat(np.arange(len(texts)), lengths), is_missing, len(texts)) / np.maximum(lengths, 1)
        for at in np.flatnonzero((share < missed) & (lengths > 1)).tolist():
            best[at], missed[at] = parts[at].to_list(), share[at]
    names = [name for side in best for name in side]
    code_of = dict(zip(names, locate(pl.Series(names, dtype=pl.String), data.items).tolist(), strict=True))
    codes, shown = np.full((len(texts) + 1, max(map(len, best), default=1)), MISSING), [*texts, None]
    for at in np.flatnonzero(missed == 0).tolist():
        codes[at, : len(best[at])] = own = [code_of[name] for name in best[at]]
        shown[at] = JOINER.join(data.items[code] for code in own)
    row = typed.replace_strict(texts, np.arange(len(texts)), default=len(texts), return_dtype=pl.Int64).to_numpy()
    return (
        codes[row],
        pl.Series(shown, dtype=pl.String).gather(row),
        [name for name in code_of if code_of[name] == MISSING],
    )
