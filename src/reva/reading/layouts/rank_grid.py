"""A grid of places: a row an item and a column a list, or a row a ballot and a column an item."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl

from reva.core.lists import Lists
from reva.core.names import MISSING
from reva.core.notes import Note
from reva.core.wording import quoted
from reva.reading.columns import JUDGE_WORDS, mentions
from reva.reading.evidence import Evidence
from reva.reading.layouts.ballots import ballot_weights
from reva.reading.layouts.entries import PLACE, Entries, lists_of, ranks_in
from reva.reading.layouts.grid_sides import cells_of, headings, rank_evidence, sides
from reva.reading.layouts.layout import Layout, Options, Proposal, encoded_names
from reva.reading.sample import Column
from reva.reading.table import Table


def _places(evidence: Evidence) -> list[Column]:
    worded = [c for c in evidence.columns[:500] if not c.is_numeric and c.share(PLACE) > 0.8]  # such as `2nd choice`
    counts = evidence.named("count")
    return worded if len(worded) > 1 else [c for c in cells_of(evidence) if c.is_numeric and c not in counts]


def propose(evidence: Evidence) -> Iterator[Proposal]:
    given = evidence.given
    is_told = given.get("kind") == "lists" or "layout" in given
    if len(values := _places(evidence)) < 2 - is_told:
        return
    strengths = {role: rank_evidence(values, across=role == "judge") for role in ("item", "judge")}
    for role, _, as_side in sides(evidence, values):
        strength = strengths[role] if values[0].is_numeric else 3.0 * (role == "judge")
        if strength >= 1 or is_told:
            # Which way the places run shows which side is the lists, whatever the headers say.
            is_shown = (is_told or strength == 3) and strength > min(strengths.values()) and as_side.cost < 4
            cost = min(as_side.cost, 0.5) if is_shown else as_side.cost
            cost += 0.5 * (strength < 3) + 2 * (bool(given.get("lower_is_better")) and not is_told)
            yield Proposal({"layout": "rank-grid"} | as_side.options, cost)


def build(table: Table, options: Options) -> Lists:
    evidence, role = Evidence(table, options), "item" if "item" in options else "judge"
    ranked = [column.name for column in _places(evidence)]
    table, side = table.named_by(options[role])
    down, across = (
        encoded_names(options, table.values(side)),
        encoded_names(options, headings(table, ranked)),
    )
    ranks, notes = ranks_in(table, ranked)
    if skipped := [c.name for c in evidence.columns if c.is_numeric and c.name not in (side, *ranked)]:
        notes += (
            Note("columns-left-out", f"These columns were not read as ranks: {quoted(skipped, 12)}.", names=skipped),
        )
    column, row = np.divmod(np.arange(len(ranks)), len(table))
    if role == "item":
        if (nameless := (down.codes[0][row] == MISSING) & ~np.isnan(ranks)).any():
            raise table.error(int(row[nameless.argmax()]), f"the name in column {side!r} is blank.")
        layout = f"items from {side!r}, one column of ranks a list ({quoted(ranked)}; lower is better)"
        item, notes = down.codes[0][row], (*down.notes, *notes)
        return lists_of(Entries(down.names, pl.Series(ranked), item, column, ranks, layout, notes, row=row), table)
    # Two rows are two ballots, also where they share a name or a timestamp.
    is_named = len(down.names) == len(table)
    lists = down.names.gather(down.codes[0]) if is_named else table.row_names()
    weight, counted = ballot_weights(table, options)
    layout = (
        f"one list a row, one column of ranks an item ({quoted(headings(table, ranked))}; lower is better){counted}"
    )
    # A judge is given some items to rank. A voter is shown them all.
    unlisted = "unseen" if mentions(side, JUDGE_WORDS) else "last"
    item = across.codes[0][column]
    entries = Entries(across.names, lists, item, row, ranks, layout, notes, weight, row=row, unlisted=unlisted)
    return lists_of(entries, table)


LAYOUT = Layout("rank-grid", "judge item weight", propose, build)
