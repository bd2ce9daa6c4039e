"""Games from a frame."""

from __future__ import annotations

from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core import games as core
from reva.core.errors import RevaError
from reva.core.names import drop_unused, encode
from reva.reading.layouts.game_rows import GameRows
from reva.reading.provenance import TableProvenance
from reva.reading.table import Table


class Games(core.Games):
    """Games from a frame with two sides and either their points or a winner. Columns are found by name.

    With `lower_is_better`, each side is credited with the other's points.
    """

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
        judge: str | None = None,
        cluster: str | None = None,
        covariates: str | list[str] | None = None,
        day_first: bool | None = None,
        lower_is_better: bool = False,
        case_sensitive: bool = False,
    ) -> None:
        given = {"a": a, "b": b, "score_a": score_a, "score_b": score_b, "winner": winner, "loser": loser}
        given |= {"result": result, "date": date, "neutral": neutral, "weight": weight}
        rows = GameRows(Table.of(frame), given, day_first, lower_is_better, case_sensitive)
        positions = None if len(rows.usable) == len(rows.a) else rows.usable
        own = slice(None) if positions is None else positions
        items, sides = drop_unused(rows.names, rows.a[own], rows.b[own])
        table, named = rows.table, (rows.found.a, rows.found.b, rows.found.winner)
        who = table.find("judge", judge, besides=[*named, "Referee", "referee"])
        task = table.find("cluster", cluster, besides=named)
        panel = None if who is None else encode(table.text(who).fill_null("(blank)").gather(rows.usable))
        tasks = None if task is None else encode(table.text(task).fill_null("(blank)").gather(rows.usable))
        gaps = {}
        for name in covariates.split(",") if isinstance(covariates, str) else covariates or ():
            of_a, of_b = map(table.numbers, rows.found.statistic(table, name))
            gaps[name] = np.nan_to_num(of_a - of_b)[own]
        super().__init__(
            items,
            sides[0],
            sides[1],
            rows.result[own],
            points=None if rows.points is None else (rows.points[0][own], rows.points[1][own]),
            home=rows.home[own],
            weight=rows.weight[own] if rows.found.weight else None,
            judges=None if panel is None else panel.names,
            judge=None if panel is None else panel.codes[0],
            cluster=None if tasks is None else tasks.codes[0],
            covariates=gaps,
            ordered=not (rows.found.a_won or rows.found.by_opponent),
            notes=rows.notes,
            provenance=_GameProvenance(rows),
            positions=positions,
        )


class _GameProvenance(TableProvenance):
    def __init__(self, rows: GameRows) -> None:
        super().__init__(rows.table, rows.layout)
        self._rows = rows

    def dates(self) -> Floats | None:
        return self._rows.dates

    def statistic(self, name: str) -> tuple[Floats, Floats]:
        of_a, of_b = self._rows.found.statistic(self.table, name)
        return self.table.numbers(of_a), self.table.numbers(of_b)

    def day(self, typed: str) -> float:
        try:
            return float(Table(pl.DataFrame({"date": [typed]})).dates("date", self._rows.day_first)[0])
        except RevaError:
            return np.nan
