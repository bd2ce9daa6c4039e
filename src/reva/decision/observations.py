"""Scores, games or lists as a record's tables, and back."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.lists import Lists
from reva.core.names import MISSING, locate
from reva.core.provenance import Provenance
from reva.core.runs import Runs
from reva.core.scores import Scores

_COVARIATE, _PLAYER = "covariate: ", "player "


class _Recorded(Provenance):
    """Knows the one column that a record's ranking can be split by."""

    def __init__(self, layout: str, track: pl.Series | None) -> None:
        super().__init__(layout)
        self.track = track

    def partition(self, column: str, positions: Ints) -> dict[str, Ints]:
        if self.track is None:
            return super().partition(column, positions)
        rows = self.track.gather(positions).to_frame().with_row_index().group_by("track", maintain_order=True).all()
        return {name: np.array(own) for name, own in rows.iter_rows()}


def taken_apart(data: Data, within: str | None = None) -> tuple[dict[str, Any], dict[str, pl.DataFrame]]:
    """The kind of data with its switches, and its tables."""
    tables = {}
    columns: dict[str, Any]
    if isinstance(data, Scores):
        kind: dict[str, Any] = {"kind": "scores", "lower_is_better": data.lower_is_better, "anonymous": data.anonymous}
        kind["aliases"] = data.aliases
        columns = {"judge": data.judges.gather(data.judge), "item": data.items.gather(data.item)}
        columns |= {"score": data.shown(data.score), "weight": data.weight, "cluster": data.cluster}
        tables = {"criteria": data.criteria, "comments": data.comments}
    elif isinstance(data, Games):
        kind, columns = {"kind": "games", "ordered": data.ordered}, _game_columns(data)
    else:
        kind = {"kind": "lists", "unlisted": data.unlisted}
        columns = {"judge": data.judges.gather(data.judge), "item": data.items.gather(data.item)}
        columns |= {"position": data.position, "rating": data.rating, "weight": data.weight[data.judge]}
        with suppress(RevaError):
            columns["date"] = None if data.date is None else data.date[data.judge]
    table = pl.DataFrame({name: column for name, column in columns.items() if column is not None})
    if isinstance(data, Runs):
        table = table.with_columns(track=data.topics.gather(data.topic[data.judge]))
    elif within:
        track = np.full(table.height, "", dtype=object)
        for name, rows in data.provenance.partition(within, data.positions(np.arange(table.height))).items():
            track[rows] = name
        table = table.with_columns(track=pl.Series(track.tolist(), dtype=pl.String))
    return kind | {"layout": data.provenance.layout}, {"observations": table, **tables}


def _game_columns(games: Games) -> dict[str, Any]:
    columns: dict[str, Any] = {"a": games.items.gather(games.a), "b": games.items.gather(games.b)}
    columns |= {name: getattr(games, name) for name in ("result", "points_a", "points_b", "home", "cluster")}
    columns["weight"] = None if (games.weight == 1).all() else games.weight / games.weight_unit
    columns["judge"] = None if games.judge is None else games.judges.gather(games.judge)
    with suppress(RevaError):  # Dates that cannot be read were not used.
        columns["date"] = games.date
    for at, codes in enumerate(() if games.players is None else games.players.reshape(len(games), -1).T):
        columns[f"{_PLAYER}{at + 1}"] = games.items.gather(pl.Series(codes).replace(MISSING, None))
    return columns | {_COVARIATE + name: values for name, values in games.covariates.items()}


def put_together(kind: Mapping[str, Any], table: pl.DataFrame, *details: pl.DataFrame) -> Data:
    """`details` are the criteria and the comments."""

    def numbers(name: str) -> Any:
        return table[name].to_numpy() if name in table else None

    def coded(*columns: str) -> tuple[pl.Series, list[Any]]:
        names = pl.concat([table[column] for column in columns]).drop_nulls().unique().sort()
        return names, [locate(table[column].fill_null(""), names) for column in columns]

    shared: dict[str, Any] = {"provenance": _Recorded(kind["layout"], table.get_column("track", default=None))}
    unjudged: tuple[pl.Series, list[Any]] = pl.Series(dtype=pl.String), [None]
    judges, (judge,) = coded("judge") if "judge" in table else unjudged
    if kind["kind"] == "games":
        items, (a, b, *players) = coded("a", "b", *(name for name in table.columns if name.startswith(_PLAYER)))
        shared |= {name: numbers(name) for name in ("home", "weight", "date", "cluster")}
        shared["points"] = (numbers("points_a"), numbers("points_b")) if "points_a" in table else None
        shared["players"] = np.array(players).T.reshape(len(a), 2, -1) if players else None
        covariates = {c.name.removeprefix(_COVARIATE): c.to_numpy() for c in table if c.name.startswith(_COVARIATE)}
        shared |= {"judges": judges, "judge": judge, "covariates": covariates, "ordered": kind["ordered"]}
        return Games(items, a, b, numbers("result"), **shared)
    items, (item,) = coded("item")
    if kind["kind"] == "lists":
        first = np.unique(judge, return_index=True)[1]
        shared |= {name: numbers(name)[first] for name in ("weight", "date") if name in table}
        shared |= {"rating": numbers("rating"), "unlisted": kind["unlisted"]}
        return Lists(items, judges, item, judge, numbers("position"), **shared)
    shared |= {name: kind[name] for name in ("lower_is_better", "anonymous")}
    shared |= {name: numbers(name) for name in ("weight", "cluster")}
    shared |= dict(zip(("criteria", "comments"), details, strict=False))
    scores = Scores(items, judges, item, judge, numbers("score"), **shared)
    scores.aliases = tuple(kind.get("aliases", ()))
    return scores
