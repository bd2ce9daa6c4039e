"""A row a place: the list (a judge, a poll, a race), an item and its rank."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl

from reva.core.lists import Lists
from reva.core.names import MISSING
from reva.core.wording import counted
from reva.reading.columns import TOTAL_WORDS, hints_at, mentions, plain, tier_of, words
from reva.reading.evidence import Evidence
from reva.reading.layouts.entries import PLACE, Entries, lists_of, ranks_in
from reva.reading.layouts.layout import Layout, Options, Proposal, encoded_names
from reva.reading.layouts.weights import row_weights, weight_column
from reva.reading.provenance import DatedProvenance
from reva.reading.sample import Column, names, on_one_scale, repeated_share
from reva.reading.table import Table

_SETS = ("list listid set setid batch batchid group category",)


def propose(evidence: Evidence) -> Iterator[Proposal]:
    given = evidence.given
    said = {role: given[role] for role in ("judge", "item", "rank") if role in given}
    usable = [c for c in evidence.columns[:100] if c.is_numeric or c.share(PLACE) > 0.5]
    ranks = evidence.said("rank") or evidence.named("rank", usable)[:1]
    hinted = [] if ranks else [column for column in usable if hints_at("rank", column.name)]
    if len(ranks := ranks or hinted) != 1:
        return
    if len(said) == 3:
        yield Proposal(said, 0)
        return
    rank, judges = ranks[0], [column for column, cost in evidence.namers("judge", ranks) if cost <= 0.5][:1]
    is_scored = (
        any(tier_of("score", column.name) in (0, 1, 2) for column in evidence.named("score")) and "rank" not in given
    )
    items = (
        [(evidence.said("item"), 0.0)]
        if "item" in given
        else [([c], cost) for c, cost in evidence.namers("item", [rank, *judges])]
    )
    is_scored = is_scored or ("rank" not in given and any(mentions(c.name, "score rating") for c in evidence.measures))
    if not (judges or is_scored or said or rank.repeats) and _is_one_list(rank) and (own := _entrants(evidence, items)):
        yield Proposal({"item": names(own), "rank": rank.name}, 0.5)
    for item, cost in items:
        # A final standing beside each of an item's scores is no judge's list.
        cost += 2.5 * (is_scored and rank.follows(*item, *evidence.named("round")[:2]) and bool(judges))
        if judge := evidence.said("judge") or judges:
            is_split = repeated_share([*judge, *item]) <= 0.3 or evidence.separating([*judge, *item], ranks)
            cost += (1.5 if is_scored else -0.75) + 3.5 * (not is_split)
        elif judge := _lists(evidence, rank, item):
            cost += 0.25 if is_scored else -1
        elif not item[0].repeats and not repeated_share(item) and _is_one_list(rank):
            yield Proposal(
                {"item": names(item), "rank": rank.name} | said, cost + _as_one_list(evidence, cost, is_scored)
            )
            continue
        else:
            continue
        cost += 3.5 * (not item[0].repeats and item[0].is_serial)  # Each row has its own number.
        yield Proposal(
            {"judge": names(judge), "item": names(item), "rank": rank.name} | said, cost + 0.5 * bool(hinted)
        )


def _entrants(evidence: Evidence, items: list[tuple[list[Column], float]]) -> list[Column]:
    """What names each row of one race, where the likeliest item is only a team that several share."""
    likely = [item[0] for item, cost in items if cost <= 0.5]
    if not likely or not all(column.repeats for column in likely):
        return []
    person = [c for c in evidence.labels if plain(c.name) in ("name", "fullname")]
    numbers = [[c] for c in evidence.labels if c.is_numeric and not c.is_serial]
    return next((key for key in (person, *numbers) if key and not repeated_share(key)), [])


def _as_one_list(evidence: Evidence, item_cost: float, is_scored: bool) -> float:
    """A column of places is more often the result of the scores beside it than all that there is."""
    if item_cost > 0.5 or is_scored or any(TOTAL_WORDS.intersection(words(c.name)) for c in evidence.columns[:100]):
        return 2
    return 1 if len(evidence.measures) > 1 and on_one_scale(evidence.measures) else -1


def _is_one_list(rank: Column) -> bool:
    return len(rank.numbers) > 1 and rank.numbers.min() == 1 and len(np.unique(rank.numbers)) >= 0.7 * len(rank.numbers)


def _lists(evidence: Evidence, rank: Column, item: list[Column]) -> list[Column]:
    """The columns within which neither items nor, but for ties, places repeat, and places start from the top."""
    free = [
        c for c in (*evidence.labels, *(c for c in evidence.columns[:100] if c.is_moment)) if c not in (rank, *item)
    ]
    free = sorted(
        (c for c in dict.fromkeys(free) if c.repeats and c.distinct > 1), key=lambda c: tier_of("round", c.name) is None
    )[:10]
    firsts = int((rank.values == 1).sum()) or int((rank.codes == rank.filled[0]).sum())
    keys = [list(key) for size in (1, 2, 3) for key in combinations(free if size < 3 else free[:6], size)]
    ties = {}
    for at, key in enumerate(keys):
        lists = (1 - repeated_share(key)) * evidence.size
        if repeated_share([*key, *item]) <= 0.02 and lists <= 1.5 * firsts + 4 * (evidence.size > 100):
            ties[at] = repeated_share([*key, rank])
            if ties[at] <= 0.1:
                break
    best = min(ties, key=ties.__getitem__, default=None)
    return [] if best is None or ties[best] > 0.4 else keys[best]


def _is_set(column: Column) -> bool:
    return any(tier_of(role, column.name) is not None for role in ("cluster", "round", _SETS))


def build(table: Table, options: Options) -> Lists:
    if "judge" not in options:
        table = replace(table.adding(pl.repeat("list", len(table), eager=True).alias("the file")), header=())
        options = {**options, "judge": "the file"}
    evidence, rank = Evidence(table, options), table.several(options["rank"])[0]
    # A judge who ranks in each of several categories makes one list for each.
    key = [*evidence.said("judge"), *evidence.said("item")]
    places = [*evidence.said("judge"), evidence[rank]]
    named = [c for c in evidence.columns[:100] if _is_set(c) and c not in key]
    sets = [c for c in named if repeated_share([*places, c]) < repeated_share(places) / 2][:1]
    tasks = evidence.said("cluster") or evidence.separating([*key, *sets], [evidence[rank]]) + sets
    table, judge = table.named_by(options["judge"])
    if tasks:
        table, task = table.named_by(names(tasks))
        labels = table.text(judge) + " #" + table.text(task).fill_null("")
        judge = f"{judge} + {task}"
        table = table.adding(labels.alias(judge))
    table, item = table.named_by(options["item"])
    table = table.without(table.repeats_header(item, rank), "that repeated the header")
    judges, items = (encoded_names(options, table.values(c)) for c in (judge, item))
    ranks, unplaced = ranks_in(table, [rank])
    weighted, unweighted = weight_column(table, options.get("weight"))
    notes = (*judges.notes, *items.notes, *unplaced, *unweighted)
    unusable = np.isnan(ranks) | (judges.codes[0] == MISSING) | (items.codes[0] == MISSING)
    if unusable.any():
        said = f"Skipped {counted(int(unusable.sum()), 'row')} with a blank rank or a missing name"
        notes += (table.note("rows-left-out", unusable, f"{said} ({table.where(unusable)})."),)
    layout, weight = f"lists from {judge!r}, items from {item!r}, ranks from {rank!r} (lower is better)", None
    if weighted and not unusable.all():
        used, weight = np.flatnonzero(~unusable), np.zeros(len(judges.names))
        of_rows, owner = row_weights(table, weighted, used)[used], judges.codes[0][used]
        weight[owner] = of_rows
        if not (differs := weight[owner] != of_rows).any():
            layout += f", each list counted {weighted!r} times"
        elif "weight" in options:
            raise table.error(int(used[differs.argmax()]), f"{weighted!r} must be the same in every row of one list.")
        else:
            weight = None
    rows = np.arange(len(table))
    entries = Entries(
        items.names, judges.names, items.codes[0], judges.codes[0], ranks, layout, notes, weight, row=rows
    )
    lists = lists_of(entries, table)
    lists.provenance = DatedProvenance(table, layout, options)
    return lists


LAYOUT = Layout("places", "judge item rank cluster weight date", propose, build)
