"""Run a method, and do what is the same for all of them: ranks, ties, decisions and notes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from reva.core.convert import Data, convert, default_method, unlisted_in
from reva.core.errors import RevaError, whole_number
from reva.core.groups import groups_note
from reva.core.names import MISSING, locate
from reva.core.notes import Note, Setting
from reva.core.runs import TOPIC, Runs
from reva.core.wording import names_listed, suggestion
from reva.progress import task
from reva.ranking.fusion import ADDITIVE, fuse
from reva.ranking.judges import judge_table
from reva.ranking.methods.scores.history import taught_by
from reva.ranking.places import cut_notes
from reva.ranking.registry import Method, find_method
from reva.ranking.reliability import reliability_of
from reva.ranking.result import Ranking
from reva.ranking.table import item_facts, ranking_table
from reva.ranking.within import joined


def rank(
    data: Data,
    method: str | None = None,
    *,
    top: int | None = None,
    within: str | None = None,
    exclude: Iterable[Any] = (),
    history: Data | None = None,
    unlisted: str | None = None,
    reliability: bool = False,
    seed: int = 0,
    **options: Any,
) -> Ranking:
    """Rank Scores, Games or Lists, by a sound default or by any method in `reva.methods()`.

    `top` is how many can win. `within` names a column whose groups are each ranked and cut on their own. Items to
    `exclude` still teach about the judges, and do not compete. So does a `history` of earlier scores by the same
    judges. `unlisted` says whether what a partial list leaves out is "unseen" or "last". `seed` breaks perfect ties in
    methods that give only an order. `reliability` adds the separation and split-half figures to `info`. Other keywords
    are the method's own options.
    """
    if not isinstance(data, Data):
        raise RevaError(
            f"rank takes Scores, Games or Lists, not {type(data).__name__}. "
            "Use reva.read(path) for a file, or reva.Scores(frame) for a frame."
        )
    top = None if top is None else whole_number("top", top, least=1)
    unlisted = unlisted_in(data, unlisted)
    excluded = _excluded(data, exclude)
    if len(excluded) >= data.size and excluded.issuperset(data.items):
        raise RevaError("Every item is excluded or withdrawn, so there is nothing to rank.")
    if within is None and isinstance(data, Runs):
        within = TOPIC
    if method is None:
        method = "dynamic" if "as_of" in options else default_method(data, unlisted)
    chosen = find_method(method)
    shared = {"seed": whole_number("seed", seed, least=0), "unlisted": unlisted}
    settings = chosen.settings({name: value for name, value in shared.items() if name in chosen.options} | options)
    if history is not None:
        chosen = taught_by(history, chosen, data)
    is_additive = chosen.name in ADDITIVE and unlisted == "unseen" and not reliability
    if isinstance(data, Runs) and within == TOPIC and is_additive:
        return fuse(data, chosen, settings, top, excluded)
    split_seed = seed if reliability else None
    if within is None:
        return replace(_rank(data, chosen, settings, top, unlisted, excluded, split_seed), past=history)

    if not isinstance(within, str):
        raise RevaError(Setting("within"), f" must be the name of one column, not {within!r}.", kind="bad-option")
    parts, rankings = data.split(within), {}
    with task("Ranking each group", len(parts)) as advance:
        for name, part in parts.items():
            if not excluded.issuperset(part.items):
                rankings[name] = _rank(part, chosen, settings, top, unlisted, excluded, split_seed)
            advance()
    return replace(joined(rankings, data, within), past=history)


def _excluded(data: Data, exclude: Iterable[Any]) -> set[str]:
    typed = pl.Series([str(name) for name in ([exclude] if isinstance(exclude, str) else exclude)], dtype=pl.String)
    codes = locate(typed, data.items) if len(typed) else np.zeros(0, dtype=np.int32)
    if len(unknown := typed.filter(codes == MISSING)):
        name = unknown[0]
        cause = f" names {name!r}, which is not among the items.{suggestion(name, data.items)}"
        raise RevaError(Setting("exclude"), cause, kind="unknown-name", names=[name])
    return {*data.items.gather(codes), *data.withdrawn}


def _rank(
    data: Data,
    method: Method,
    settings: dict[str, Any],
    top: int | None,
    unlisted: str,
    excluded: set[str],
    split_seed: int | None,
) -> Ranking:
    method.check_sides(data)
    converted, conversion_notes = convert(data, method.takes, unlisted)
    is_out = data.items.is_in(list(excluded)).to_numpy() if excluded else np.zeros(data.size, dtype=bool)
    with task(f"Ranking by {method.name}"):
        ratings, facts = method.function(converted, **settings), item_facts(data)
        if (is_left := is_out if ratings.unrated is None else is_out | ratings.unrated).any():
            ratings, facts = ratings.take(np.flatnonzero(~is_left)), facts.filter(~is_left)
        table, order = ranking_table(facts, ratings, top)

    # What reading took for a slip needs no second note if the method has dealt with it.
    settled = {row for note in ratings.notes for row in note.rows}
    notes = [note for note in data.notes if not (note.kind == "slip" and settled.issuperset(note.rows))]
    notes += conversion_notes
    if len(out := data.items.filter(is_out)):
        cause = f"Not competing, though what is known of them still counts in the fit: {names_listed(out)}."
        notes.append(Note("excluded", cause, names=out))
    if unlisted == "unseen" and (apart := groups_note(data.groups(), data.items, data.link)):
        notes.append(apart)
    notes += ratings.notes
    if not ratings.converged:
        cause = f"{method.name} did not converge, so the ratings are approximate and close ranks may be wrong."
        notes.append(Note("not-converged", cause))
    figures = {}
    if split_seed is not None:
        figures["reliability"], note = reliability_of(data, method, settings, unlisted, ~is_left, split_seed)
        notes.append(note)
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
        **({"excluded": out.to_list()} if len(out) else {}),
        **ratings.info,
        **figures,
    }
    return Ranking(
        table,
        tuple(notes),
        info,
        data,
        top,
        predictor=ratings.predictor,
        build_history=ratings.history,
        build_judges=partial(judge_table, data, ratings.judge_columns),
        posterior=None if ratings.posterior is None else ratings.posterior.take(order),
        shown=ratings.shown,
    )
