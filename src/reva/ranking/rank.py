"""Run a method, and do what is the same for all of them: ranks, ties, decisions and notes."""

from __future__ import annotations

from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import polars as pl

from reva.data.convert import Data, convert, default_method
from reva.data.groups import groups_note
from reva.data.scores import Scores
from reva.errors import RevaError
from reva.progress import task
from reva.rankers.ratings import Ratings
from reva.rankers.registry import Method, find_method
from reva.ranking.judges import judge_table
from reva.ranking.places import cut_notes, decisions, places
from reva.ranking.result import Ranking
from reva.ranking.within import joined


def rank(
    data: Data,
    method: str | None = None,
    *,
    top: int | None = None,
    within: str | None = None,
    unlisted: str = "unseen",
    seed: int = 0,
    **options: Any,
) -> Ranking:
    """Rank Scores, Games or Lists, by a sound default or by any method in `reva.methods()`.

    `top` is how many can win. `within` names a column whose groups are each ranked and cut on their own. `unlisted`
    says whether what a partial list leaves out is "unseen" or "last". `seed` breaks perfect ties in methods that give
    only an order. Other keywords are the method's own options.
    """
    if not isinstance(data, Data):
        raise RevaError(
            f"rank takes Scores, Games or Lists, not {type(data).__name__}. "
            "Use reva.read(path) for a file, or reva.Scores(frame) for a frame."
        )
    top = None if top is None else whole_number("top", top, least=1)
    chosen = find_method(default_method(data, unlisted) if method is None else method)
    shared = {"seed": whole_number("seed", seed, least=0), "unlisted": unlisted}
    settings = chosen.settings({name: value for name, value in shared.items() if name in chosen.options} | options)
    if within is None:
        return _rank(data, chosen, settings, top, unlisted)

    if not isinstance(within, str):
        raise RevaError(f"within must be the name of one column, not {within!r}.")
    parts, rankings = data.split(within), {}
    with task("Ranking each group", len(parts)) as advance:
        for name, part in parts.items():
            rankings[name] = _rank(part, chosen, settings, top, unlisted)
            advance()
    return joined(rankings, data, within)


def whole_number(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise RevaError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def _rank(data: Data, method: Method, settings: dict[str, Any], top: int | None, unlisted: str) -> Ranking:
    converted, conversion_notes = convert(data, method.takes, unlisted)
    with task(f"Ranking by {method.name}"):
        ratings = method.function(converted, **settings)
        table = _table(data, ratings, top)

    notes = [*data.notes, *conversion_notes]
    if unlisted == "unseen" and (apart := groups_note(data.groups(), data.items, data.link)):
        notes.append(apart)
    notes += ratings.notes
    if not ratings.converged:
        notes.append(f"{method.name} did not converge, so the ratings are approximate and close ranks may be wrong.")
    if top is not None:
        notes += cut_notes(table, top)
    info = {
        "method": method.name,
        "options": settings,
        "top": top,
        "input": data.summary,
        "lower_is_better": ratings.lower_is_better,
        "converged": bool(ratings.converged),
        **({"unlisted": unlisted} if unlisted == "last" else {}),
        **ratings.info,
    }
    judges = partial(judge_table, data, ratings.judge_columns)
    return Ranking(table, tuple(notes), info, data, top, None, ratings.predictor, judges)


def _table(data: Data, ratings: Ratings, top: int | None) -> pl.DataFrame:
    columns: dict[str, Any] = {"item": data.items}
    if isinstance(data, Scores):
        columns |= data.details.to_dict()
    columns["rating"] = (
        pl.repeat(None, data.size, dtype=pl.Float64, eager=True) if ratings.values is None else ratings.values
    )
    if isinstance(data, Scores):
        columns["mean"] = data.means()
    columns["count"] = data.counts()
    if ratings.uncertainty is not None:
        columns |= ratings.uncertainty.columns(top)
        if top is not None:
            columns["decision"] = decisions(columns["chance"], top)

    order, rank = places(ratings, float(np.abs(columns["mean"]).max()) if isinstance(data, Scores) else 1.0)
    table = pl.DataFrame({**columns, **ratings.columns})[order].insert_column(0, pl.Series("rank", rank))
    if ratings.order is None:  # tied items show one rating, not each its own float noise
        table = table.with_columns(table["rating"].gather(rank - 1))
    return table
