"""Put methods, or finished rankings, side by side."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.convert import Data, unlisted_in
from reva.core.errors import RevaError, whole_number
from reva.core.games import Day, Games
from reva.core.lists import Lists
from reva.core.notes import Note, Setting
from reva.core.provenance import Provenance
from reva.core.standings import Lineup, Standing
from reva.core.wording import listed
from reva.progress import task
from reva.ranking.rank import rank
from reva.ranking.result import Ranking
from reva.reading.frames import distinct
from reva.reading.standings import standing_of
from reva.studies.backtest import backtest
from reva.studies.comparison import Comparison
from reva.studies.contenders import Contender, contenders, usual_methods
from reva.studies.distances import standing
from reva.studies.measures import TOP_MEASURES, measured

__all__ = ["Comparison", "compare"]

MOST_RANKINGS = 100
_MEASURES = ("kendall", "tau", "footrule", "weighted-footrule")


def compare(
    data: Data | Iterable[Any],
    methods: Iterable[Any] | None = None,
    *,
    top: int | None = None,
    within: str | None = None,
    test_from: Day | None = None,
    aggregate: str | None = None,
    unlisted: str | None = None,
    seed: int = 0,
    **options: Any,
) -> Comparison:
    """Compare methods on one Scores, Games or Lists; or compare a list or mapping of finished rankings.

    A method is a name, a pair such as `("markov", {"votes": "losses"})`, or the text `markov:votes=losses`; on games
    its options may hold `recency` or `half_life`. Other keywords go to every method that has such an option.
    A finished ranking is anything that `distance` takes.

    `top` adds distances between the first places. `aggregate` is the method that merges the rankings. With
    `test_from`, the rankings are those on the eve of that date, and `picks` is a backtest from there on.
    """
    top = None if top is None else whole_number("top", top, least=1)
    unlisted = unlisted_in(data, unlisted)
    rankings: dict[str, Ranking] = {}
    info: dict[str, Any] = {"top": top}
    picks = None
    if isinstance(data, Data):
        earlier = data if test_from is None else _before(data, test_from, within)
        shared = {"top": top, "within": within, "unlisted": unlisted, "seed": seed}
        chosen = contenders(usual_methods(data, unlisted) if methods is None else methods, options)
        rankings, notes = _run(earlier, chosen, shared, are_named=methods is not None)
        standings = [standing_of(ranking, label) for label, ranking in rankings.items()]
        info |= {"input": data.summary, "methods": {label: ranking.info for label, ranking in rankings.items()}}
        if test_from is not None:
            tested = backtest(data, [one for one in chosen if one.label in rankings], since=test_from, seed=seed)
            picks = tested.table.sort("accuracy", descending=True, maintain_order=True)
            eve = Note("test-from", f"The ranks are from the games before {test_from}. Each pick saw all earlier days.")
            notes = list(dict.fromkeys([eve, *tested.notes, *notes]))
            info["test_from"] = str(test_from)
    else:
        if methods is not None or within is not None or test_from is not None or options:
            words = "These rankings are finished. Methods, their options, ", Setting("within"), " and "
            raise RevaError(*words, Setting("test_from"), " go with scores, games or lists.", kind="bad-option")
        standings = _finished(data)
        notes = _merged({one.label: one.notes for one in standings})
        info["input"] = " ".join(one.summary for one in standings if one.summary) or None
    fewest = 2 if picks is None else 1  # one method can still be tested on later games
    if len(standings) < fewest and isinstance(data, Games) and data.players is not None:
        cause = "Only dynamic rates players, so there is nothing to set beside it. Test its forecasts with "
        whole = ", or compare methods on the line-ups with ", Setting("whole_sides", True), "."
        raise RevaError(cause, Setting("test_from"), *whole, kind="bad-option")
    if not fewest <= len(standings) <= MOST_RANKINGS:
        raise RevaError(f"A comparison takes 2 to {MOST_RANKINGS} methods or rankings, and here are {len(standings)}.")

    lineup = Lineup.of(standings)
    places = np.array([lineup.spread(at, one.place) for at, one in enumerate(standings)])
    merged, info["aggregate"], on_merging = _aggregate(lineup, standings, places, aggregate, unlisted, seed)
    if np.isnan(places).any():
        cause = "The rankings hold different items. Each distance covers the items that both hold (`shared`)."
        notes.append(Note("different-items", cause))
    table = _table(lineup, standings, merged, rankings)
    named = dict(zip(table.columns[-len(standings) :], places, strict=True))
    with task("Measuring distances"):
        pairs = [
            {"first": a, "second": b} | _between(named[a], named[b], lineup, top) for a, b in combinations(named, 2)
        ]
        nearness = [{"ranking": label} | _between(own, merged, lineup, top) for label, own in named.items()]
    to_aggregate = pl.DataFrame(nearness).fill_nan(None).sort("kendall", nulls_last=True, maintain_order=True)
    schema = {"first": pl.String, "second": pl.String} | dict(to_aggregate.drop("ranking").schema)
    distances = pl.DataFrame(pairs, schema).fill_nan(None)
    by_label, group = dict(zip(named, standings, strict=True)), None if lineup.group is None else table.columns[0]
    return Comparison(
        table, distances, to_aggregate, picks, (*notes, *on_merging), info, rankings, by_label, top, group
    )


def _before(data: Data, test_from: Day, within: str | None) -> Games:
    """`before` works out recency weights afresh, so the later games leave no trace in them."""
    if not isinstance(data, Games) or within is not None:
        cause = " needs dated games, ranked as a whole. To test methods on dated races, use backtest."
        raise RevaError(Setting("test_from"), cause, kind="bad-option")
    return data.before(test_from)


def _run(
    data: Data, chosen: list[Contender], shared: dict[str, Any], are_named: bool
) -> tuple[dict[str, Ranking], list[Note]]:
    """A method that nobody asked for may be left out, with a note. The default and the named ones must run."""
    rankings, left_out = {}, []
    with task("Comparing methods", len(chosen)) as advance:
        for one in chosen:
            try:
                rankings[one.label] = rank(one.weighted(data), one.method, **shared | one.options)
            except RevaError as error:
                if are_named or not rankings:
                    raise RevaError(f"{one.label}: ", error.note) from None
                left_out.append(Note("left-out", f"Left out {one.label}: ", error.note))
            advance()
    return rankings, [*left_out, *_merged({label: ranking.notes for label, ranking in rankings.items()})]


def _merged(notes: Mapping[str, Iterable[Note]]) -> list[Note]:
    """Each note once, after the names of those that say it, unless all do."""
    sayers: dict[Note, list[str]] = {}
    for label, own in notes.items():
        for note in dict.fromkeys(own):
            sayers.setdefault(note, []).append(label)
    return [note if len(who) == len(notes) else Note("", f"{listed(who, 8)}: ", note) for note, who in sayers.items()]


def _finished(given: Any) -> list[Standing]:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable) or hasattr(given, "columns"):
        raise RevaError(
            f"compare takes Scores, Games or Lists, or several rankings, not one {type(given).__name__}. "
            "reva.read(path) opens a file of data."
        )
    named = given.items() if isinstance(given, Mapping) else [(_label(one, n), one) for n, one in enumerate(given, 1)]
    labels = distinct([label for label, _ in named])
    return [standing(one, label).named(label) for label, (_, one) in zip(labels, named, strict=True)]


def _label(given: Any, number: int) -> str:
    if isinstance(given, str | os.PathLike):
        return Path(given).stem
    return str(given.info["method"]) if isinstance(given, Ranking) else f"list {number}"


def _aggregate(
    lineup: Lineup, standings: list[Standing], places: Floats, method: str | None, unlisted: str, seed: int
) -> tuple[Floats, str, list[Note]]:
    """Each row's rank once the rankings are merged, the method that merged them, and its notes."""
    merits = [
        lineup.spread(at, one.place * np.nan if one.merit is None else one.merit) for at, one in enumerate(standings)
    ]
    merit, labels = np.array(merits), pl.Series([one.label for one in standings])
    is_whole = not np.isnan(places).any()
    method = method or ("borda" if is_whole or unlisted == "last" else "bradley-terry")
    merged = np.empty(len(lineup.items))
    notes: dict[Note, None] = {}
    for part in lineup.parts:
        judge, item = (index.ravel() for index in np.indices((len(standings), len(part))))
        names, own, rating = lineup.items.gather(part), places[:, part].ravel(), merit[:, part].ravel()
        placed, origin = ~np.isnan(own), Provenance("the rankings compared")
        lists = Lists(names, labels, item[placed], judge[placed], own[placed], rating=rating[placed], provenance=origin)
        ranking = rank(lists, method, unlisted="unseen" if is_whole else unlisted, seed=seed)
        merged[part] = names.replace_strict(ranking.table["item"], ranking.table["rank"]).to_numpy()
        notes |= dict.fromkeys(Note("", "The aggregate: ", note) for note in ranking.notes)
    return merged, ranking.info["method"], list(notes)[:10]


def _table(lineup: Lineup, standings: list[Standing], merged: Floats, rankings: dict[str, Ranking]) -> pl.DataFrame:
    columns = [] if lineup.group is None else [lineup.group]
    columns += [pl.Series("rank", merged).cast(pl.Int64), lineup.items.alias("item")]
    if rankings and "title" in (first := next(iter(rankings.values())).table):
        columns.append(first["title"].gather(lineup.entries[0]))
    for at, one in enumerate(standings):
        columns.append(pl.Series(one.label, lineup.spread(at, one.ranks()), nan_to_null=True).cast(pl.Int64))
    names = distinct([column.name for column in columns])
    order: Ints = np.concatenate([part[np.argsort(merged[part], kind="stable")] for part in lineup.parts])
    return pl.DataFrame(dict(zip(names, columns, strict=True)))[order]


def _between(a: Floats, b: Floats, lineup: Lineup, top: int | None) -> dict[str, Any]:
    shared = [both for part in lineup.parts if len(both := part[~np.isnan(a[part] + b[part])])]
    count = sum(map(len, shared))
    found: dict[str, Any] = measured([(a[part], b[part]) for part in shared], _MEASURES)
    if count < 2 <= len(a):
        found = dict.fromkeys(found, np.nan)
    if top is not None:
        groups = [(a[part], b[part]) for part in lineup.parts if not np.isnan(np.fmin(a[part], b[part])).all()]
        found |= {f"top-{name}": value for name, value in measured(groups, TOP_MEASURES, top=top).items()}
    return found | {"shared": count}
