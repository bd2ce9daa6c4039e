"""Games between two sides."""

from __future__ import annotations

import copy
import datetime
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.data.game_columns import holds_games
from reva.data.game_rows import GameRows
from reva.data.groups import components
from reva.data.names import drop_unused
from reva.data.recency import Recency
from reva.data.table import Table
from reva.errors import RevaError, counted

Day = str | datetime.date | np.datetime64


class Games:
    """Games from a frame with two sides and either their points or a winner. Columns are found by name.

    Arrays hold one entry a game: `a` and `b` (positions in `items`), `result` (1, 1/2 or 0 for a), `points_a` and
    `points_b` (None without points), `home` (1 where a is at home, -1 where b is, else 0), `weight`, and `date`
    (days since 1970, or None). With `lower_is_better`, each side is credited with the other's points.
    """

    link = "share no game"

    def __init__(
        self,
        frame: Any,
        *,
        a: str | None = None,
        b: str | None = None,
        score_a: str | None = None,
        score_b: str | None = None,
        winner: str | None = None,
        loser: str | None = None,
        result: str | None = None,
        date: str | None = None,
        neutral: str | None = None,
        weight: str | None = None,
        day_first: bool | None = None,
        lower_is_better: bool = False,
        case_sensitive: bool = False,
    ) -> None:
        given = {"a": a, "b": b, "score_a": score_a, "score_b": score_b, "winner": winner, "loser": loser}
        given |= {"result": result, "date": date, "neutral": neutral, "weight": weight}
        self._rows = GameRows(Table.of(frame), given, day_first, lower_is_better, case_sensitive)
        self._recency: Recency | None = None
        self.notes = self._rows.notes
        self._select(self._rows.usable)

    @staticmethod
    def fits(table: Table) -> bool:
        """Whether the header is that of games."""
        return holds_games(table)

    def _select(self, positions: Ints) -> None:
        rows, self._positions = self._rows, positions
        self.items, (self.a, self.b) = drop_unused(rows.names, self._own(rows.a), self._own(rows.b))
        self.result: Floats = self._own(rows.result)
        self.home: Ints = self._own(rows.home)
        self.points_a: Floats | None = None if rows.points is None else self._own(rows.points[0])
        self.points_b: Floats | None = None if rows.points is None else self._own(rows.points[1])
        self.weight: Floats = self._own(rows.weight)
        self.weight_unit = 1.0  # The weight that stands for one game's worth of evidence.
        if self._recency:
            fading = self._recency.weights(self.dates_for("weighting by recency"))
            self.weight, self.weight_unit = self.weight * fading, float(fading.max())
        self.__dict__.pop("_groups", None)

    def _own(self, of_rows: Any) -> Any:
        return of_rows if len(of_rows) == len(self._positions) else of_rows[self._positions]

    def __len__(self) -> int:
        return len(self.a)

    def __repr__(self) -> str:
        return f"<Games: {self.summary}>"

    @property
    def size(self) -> int:
        return len(self.items)

    @property
    def date(self) -> Floats | None:
        """Read on first use, so that doubtful dates stop only what depends on them. NaN where blank."""
        return None if self._rows.dates is None else self._own(self._rows.dates)

    def dates_for(self, purpose: str) -> Floats:
        """Every game's date, or an error saying what `purpose` lacks."""
        table, dates = self._rows.table, self.date
        if dates is None:
            raise table.error(None, f"{purpose} needs each game's date, and there is no date column. Give --date.")
        if (blank := np.isnan(dates)).any():
            raise table.error(int(self._positions[blank.argmax()]), f"the date is blank, and {purpose} needs it.")
        return dates

    def even_span(self) -> float:
        """The days over which old and new games count alike; 0 where the user chose weights or a period."""
        if self._recency or self._rows.found.weight or len(self) < len(self._rows.usable):
            return 0
        try:
            dates = self.date
        except RevaError:
            return 0
        known = () if dates is None else dates[~np.isnan(dates)]
        return float(np.ptp(known)) if len(known) else 0

    @property
    def margin(self) -> Floats:
        """a's points less b's. Without points a win is by 1."""
        if self.points_a is None or self.points_b is None:
            return 2 * self.result - 1
        return self.points_a - self.points_b

    @property
    def summary(self) -> str:
        weighting = f" They carry {self._recency}." if self._recency else ""
        return f"Read {counted(len(self), 'game')} among {counted(self.size, 'team')}: {self._rows.layout}.{weighting}"

    def counts(self) -> Ints:
        return np.bincount(self.a, minlength=self.size) + np.bincount(self.b, minlength=self.size)

    def groups(self) -> Ints:
        """Who is linked to whom by games that have any weight."""
        return self._groups

    @cached_property
    def _groups(self) -> Ints:
        weighty = slice(None) if self.weight.all() else self.weight > 0
        a, b = self.a[weighty], self.b[weighty]
        # In a busy league a thin sample of the games links everyone already.
        stride = len(a) // (16 * self.size)
        if stride > 1 and not (labels := components(a[::stride], b[::stride], self.size)).any():
            return labels
        return components(a, b, self.size)

    def statistic(self, name: str) -> tuple[Floats, Floats]:
        """Both sides' figures for a further statistic in the file, such as `yards`. A blank counts for nothing."""
        table = self._rows.table
        of_a, of_b = (self._own(table.numbers(column)) for column in self._rows.found.statistic(table, name))
        if (negative := (of_a < 0) | (of_b < 0)).any():
            raise table.error(int(self._positions[negative.argmax()]), f"{name!r} is negative, so it is no vote.")
        return np.nan_to_num(of_a), np.nan_to_num(of_b)

    def by_recency(self, kind: str | None = None, *, half_life: float | None = None) -> Self:
        """The same games, later ones weighing more: `linear`, `log`, `exponential` or `step`, or a half-life in days.

        The weights follow the games' own span of dates, also after `since`, `before` or `take`.
        """
        games = copy.copy(self)
        games._recency = Recency(kind, half_life)
        games._select(self._positions)
        return games

    def since(self, date: Day) -> Self:
        """The games on or after a date."""
        return self._dated(date, "since")

    def before(self, date: Day) -> Self:
        """The games before a date."""
        return self._dated(date, "before")

    def _dated(self, date: Day, side: str) -> Self:
        dates = self.dates_for(f"taking the games {side} a date")
        chosen = (dates >= self._day(date)) == (side == "since")
        if not chosen.any():
            first, last = (np.datetime64(int(np.floor(day)), "D") for day in (dates.min(), dates.max()))
            raise RevaError(f"There are no games {side} {date}: they run from {first} to {last}.")
        return self.take(chosen)

    def _day(self, date: Day) -> float:
        typed = str(date).strip()
        typed += "-01-01" * (len(typed) == 4 and typed.isdigit())
        try:
            day = float(Table(pl.DataFrame({"date": [typed]})).dates("date", self._rows.day_first)[0])
        except RevaError:
            day = np.nan
        if np.isnan(day):
            raise RevaError(f"{str(date)!r} is not a clear date. Write it year first, as in 2024-03-01.")
        return day

    def take(self, chosen: Flags | Ints) -> Self:
        """Some of the games, in their own order. Teams left without a game leave `items`."""
        games, positions = copy.copy(self), np.unique(self._positions[chosen])
        if not len(positions):
            raise RevaError("No games were chosen.")
        games._select(positions)
        return games

    def split(self, column: str) -> dict[str, Self]:
        """The games that share each value of a column."""
        parts = self._rows.table.take(self._positions).partition(column)
        return {name: self.take(part) for name, part in parts.items()}
