"""Games between two sides."""

from __future__ import annotations

import copy
import datetime
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.errors import RevaError
from reva.core.groups import components
from reva.core.names import MISSING, drop_unused
from reva.core.notes import Setting
from reva.core.observations import Observations
from reva.core.recency import Recency
from reva.core.wording import counted

Day = str | datetime.date | np.datetime64


class Games(Observations):
    """Games, or judges' comparisons of two items. Arrays hold one entry a game, and every name occurs.

    `a` and `b` are positions in `items`. `result` is 1, 1/2 or 0 for a. `points_a` and `points_b` are None without
    points, and more is better. `home` is 1 where a is at home, -1 where b is, else 0. `judge` (a position in `judges`)
    and `cluster` (the prompt or question, numbered) may be None. Each of the `covariates` is a's value less b's.
    `ordered` says that a was shown or listed first, whoever won, so that the position may matter.

    Where sides are made of players, `items` are the players, and `players` has the shape games x 2 x the largest side:
    a's positions in `items`, then b's, with MISSING for an empty place. `a` and `b` are then each side's first.
    """

    link = "share no game"

    def __init__(
        self,
        items: pl.Series,
        a: Ints,
        b: Ints,
        result: Floats,
        *,
        points: tuple[Floats, Floats] | None = None,
        home: Ints | None = None,
        weight: Floats | None = None,
        date: Floats | None = None,
        judges: pl.Series | None = None,
        judge: Ints | None = None,
        cluster: Ints | None = None,
        covariates: Mapping[str, Floats] | None = None,
        ordered: bool = False,
        players: Ints | None = None,
        **shared: Any,
    ) -> None:
        super().__init__(items, **shared)
        self.a, self.b, self.result, self._date = a, b, result, date
        self.players = players
        self.points_a: Floats | None = None if points is None else points[0]
        self.points_b: Floats | None = None if points is None else points[1]
        self.home = np.zeros(len(a), dtype=np.int8) if home is None else home
        self.judges = pl.Series(dtype=pl.String) if judges is None else judges
        self.judge, self.cluster, self.covariates, self.ordered = judge, cluster, dict(covariates or {}), ordered
        self.weight = self._own_weight = np.ones(len(a)) if weight is None else weight
        self.weight_unit = 1.0  # The weight that stands for one game's worth of evidence.
        self._recency: Recency | None = None
        self._period_chosen = weight is not None

    def __len__(self) -> int:
        return len(self.a)

    @property
    def date(self) -> Floats | None:
        """Days since 1970, NaN where blank. Read on first use, so that doubtful dates stop only what needs them."""
        if self._date is None and (dates := self.provenance.dates()) is not None:
            self._date = dates if self._positions is None else dates[self._positions]
        return self._date

    def dates_for(self, purpose: str) -> Floats:
        """Every game's date, or an error saying what `purpose` lacks."""
        if (dates := self.date) is None:
            cause = f"{purpose} needs each game's date, and there is no date column. Give "
            raise self.provenance.error(None, cause, Setting("date"), ".")
        if (blank := np.isnan(dates)).any():
            raise self._error(blank, f"the date is blank, and {purpose} needs it.")
        return dates

    def _error(self, games: Flags, cause: str) -> RevaError:
        return self.provenance.error(int(self.positions(np.flatnonzero(games))[0]), cause)

    @property
    def is_faded(self) -> bool:
        """Whether the user chose how much old games count."""
        return self._recency is not None

    def even_span(self) -> float:
        """The days over which old and new games count alike; 0 where the user chose weights or a period."""
        if self._period_chosen:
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
        extent = f"{counted(len(self), self.event)} among {counted(self.size, self.noun)}"
        return f"Read {extent}: {self.provenance.layout}.{weighting}"

    @property
    def noun(self) -> str:
        return "player" if self.players is not None else "team" if self.event == "game" else "item"

    @property
    def event(self) -> str:
        """Without a home side, players or unjudged points, nothing says that this is sport: it may be essays."""
        is_scored = self.points_a is not None and not self.is_judged
        return "game" if is_scored or self.players is not None or self.home.any() else "comparison"

    @property
    def is_judged(self) -> bool:
        """Whether these are judges' opinions, of which the date says nothing and the order of showing may."""
        is_sport = self.points_a is not None and self.home.any()
        return bool(self.covariates) or (not is_sport and (self.judge is not None or self.cluster is not None))

    @property
    def sides(self) -> Ints:
        """As `players`, also where each side is one item."""
        return np.stack([self.a, self.b], axis=1)[:, :, None] if self.players is None else self.players

    def counts(self) -> Ints:
        if self.players is not None:
            return np.bincount(self.players[self.players != MISSING], minlength=self.size)
        return np.bincount(self.a, minlength=self.size) + np.bincount(self.b, minlength=self.size)

    def groups(self) -> Ints:
        """Who is linked to whom by games that have any weight."""
        return self._groups

    @cached_property
    def _groups(self) -> Ints:
        weighty = slice(None) if self.weight.all() else self.weight > 0
        a, b = self.a[weighty], self.b[weighty]
        if self.players is not None:
            game, *_ = places = np.nonzero(self.players[weighty] != MISSING)
            return components(a[game], self.players[weighty][places], self.size)
        # In a busy league a thin sample of the games links everyone already.
        step = len(a) // (16 * self.size)
        if step > 1 and not (labels := components(a[::step], b[::step], self.size)).any():
            return labels
        return components(a, b, self.size)

    def statistic(self, name: str) -> tuple[Floats, Floats]:
        """Both sides' figures for a further statistic in the file, such as `yards`. A blank counts for nothing."""
        own = self.positions(np.arange(len(self)))
        of_a, of_b = (figures[own] for figures in self.provenance.statistic(name))
        if (negative := (of_a < 0) | (of_b < 0)).any():
            raise self._error(negative, f"{name!r} is negative, so it is no vote.")
        return np.nan_to_num(of_a), np.nan_to_num(of_b)

    def by_recency(self, kind: str | None = None, *, half_life: float | None = None) -> Self:
        """The same games, later ones weighing more: `linear`, `log`, `exponential` or `step`, or a half-life in days.

        The weights follow the games' own span of dates, also after `since`, `before` or `take`.
        """
        games = copy.copy(self)
        games._recency, games._period_chosen = Recency(kind, half_life), True
        return games._weighed()

    def _weighed(self) -> Self:
        self.weight = self._own_weight
        if self._recency:
            fading = self._recency.weights(self.dates_for("weighting by recency"))
            self.weight, self.weight_unit = self.weight * fading, float(fading.max())
        self.__dict__.pop("_groups", None)
        return self

    def since(self, date: Day) -> Self:
        """The games on or after a date."""
        return self._dated(date, "since")

    def before(self, date: Day) -> Self:
        """The games before a date."""
        return self._dated(date, "before")

    def _dated(self, date: Day, side: str) -> Self:
        dates = self.dates_for(f"taking the games {side} a date")
        chosen = (dates >= self.provenance.day(date)) == (side == "since")
        if not chosen.any():
            first, last = (np.datetime64(int(np.floor(day)), "D") for day in (dates.min(), dates.max()))
            raise RevaError(f"There are no games {side} {date}: they run from {first} to {last}.")
        return self.take(chosen)

    def take(self, chosen: Flags | Ints) -> Self:
        """Some of the games, in their own order. Teams and judges left without a game are dropped."""
        kept = np.unique(np.arange(len(self))[chosen])
        if not len(kept):
            raise RevaError("No games were chosen.")
        if self.players is None:
            games, (a, b) = self._part(kept, self.a[kept], self.b[kept])
            games.a, games.b = a, b
        else:
            players = self.players[kept]
            is_filled = players != MISSING
            games, (codes,) = self._part(kept, players[is_filled])
            players[is_filled] = codes
            games.players, games.a, games.b = players, players[:, 0, 0], players[:, 1, 0]
        for name in ("result", "points_a", "points_b", "home", "cluster", "_own_weight", "_date"):
            if (values := getattr(self, name)) is not None:
                setattr(games, name, values[kept])
        if self.judge is not None:
            games.judges, (games.judge,) = drop_unused(self.judges, self.judge[kept])
        games.covariates = {name: values[kept] for name, values in self.covariates.items()}
        games._period_chosen |= len(kept) < len(self)
        return games._weighed()

    def split(self, column: str) -> dict[str, Self]:
        parts = self.provenance.partition(column, self.positions(np.arange(len(self))))
        return {name: self.take(part) for name, part in parts.items()}
