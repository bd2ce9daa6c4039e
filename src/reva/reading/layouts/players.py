"""A row a game, with a column for each player: `red_1`, `red_2`, `blue_1` and `blue_2`."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl

from reva.core.games import Games
from reva.core.names import MISSING
from reva.core.notes import Setting
from reva.core.sides import JOINER
from reva.core.wording import quoted
from reva.reading.columns import mentions, words
from reva.reading.evidence import Evidence
from reva.reading.layouts import pairs, winners
from reva.reading.layouts.layout import Layout, Options, Proposal, encoded_names
from reva.reading.layouts.lineups import MOST_PLAYERS, of_players
from reva.reading.layouts.matches import games_of
from reva.reading.layouts.outcome_columns import outcome_choices
from reva.reading.layouts.player_columns import sides_in
from reva.reading.layouts.twins import WON_LOST, twins
from reva.reading.provenance import TableProvenance
from reva.reading.sample import Column, names
from reva.reading.table import Table

_SAID = Proposal({"layout": "players"}, 0)
_POINT_WORDS = "score scores points pts goals games sets"


def propose(evidence: Evidence) -> Iterator[Proposal]:
    is_said = evidence.given.get("layout") == "players"
    named = any(evidence.said(role) for role in ("a", "b", "loser"))
    found = [] if named else sides_in(evidence)[:2]
    if is_said and not found:
        yield from (one & _SAID for layout in (pairs, winners) for one in layout.propose(evidence))
    for a, b, marks, _, cost in found:
        # Where the teams are named too, it is more likely they who are to be rated.
        has_teams = any(
            pairs.share_names(x, y) and x not in a + b for x in evidence.named("a") for y in evidence.named("b")
        )
        cost += 5 * (has_teams and not is_said)
        if marks in WON_LOST:
            yield Proposal({"winner": names(a), "loser": names(b)}, cost) & _SAID
            continue
        numbers = [column.name for column in evidence.columns if column.is_numeric and column not in a + b]
        points = [twin for twin in twins(numbers, [marks]) if mentions(twin.first, _POINT_WORDS)]
        outcomes = [one & _numbered_sides(evidence, one, a[0], marks) for one in outcome_choices(evidence, a, b)]
        if len(points) == 1 and not evidence.given.keys() & {"score_a", "score_b", "winner", "result"}:
            outcomes = [Proposal({"score_a": points[0].first, "score_b": points[0].second}, -1)]
        yield from (Proposal({"a": names(a), "b": names(b)}, cost) & outcome & _SAID for outcome in outcomes)


def _numbered_sides(evidence: Evidence, outcome: Proposal, first: Column, marks: tuple[str, str]) -> Proposal:
    """The codes in a column of winners that says `Team 1`, beside a header such as `team1_player2`."""
    column, is_coded = outcome.options.get("winner"), "outcomes" in outcome.options or "outcomes" in evidence.given
    if isinstance(column, str) and not is_coded:
        for text in evidence[evidence.table.column(column)].texts[:8]:
            if len(parts := words(text)) == 2 and parts[0] in words(first.name) and parts[1] in marks:
                return Proposal({"outcomes": ",".join(text.removesuffix(parts[1]) + mark for mark in marks)}, 0)
    return Proposal({}, 0)


def build(table: Table, options: Options) -> Games:
    roles = ("winner", "loser") if "loser" in options else ("a", "b")
    sides = [table.several(options[role]) for role in roles]
    if (width := max(map(len, sides))) == 1:
        return games_of(table, options)
    if width > MOST_PLAYERS:
        raise table.error(
            None, f"a side may have at most {MOST_PLAYERS} players, and ", Setting(roles[0]), " names more."
        )
    # Each side's first column comes to hold the whole side, since its header says who won or was at home.
    table = table.without(table.repeats_header(*sides[0]), "that repeated the header")
    kept = {column: f"{column}\x1f" for side in sides for column in side}
    table = table.adding(*(table.text(column).alias(copy) for column, copy in kept.items()))
    table = table.adding(*(joined(table, side, "whole_sides" in options).alias(side[0]) for side in sides))
    games = games_of(table, {**options, roles[0]: sides[0][0], roles[1]: sides[1][0], "whole_sides": True})
    games.provenance.layout += f", sides of {quoted(sides[0], 3)} and of {quoted(sides[1], 3)}"
    if "whole_sides" in options:
        return games
    assert isinstance(games.provenance, TableProvenance)
    rows, read = games.positions(np.arange(len(games))), games.provenance.table
    encoded = encoded_names(options, *(read.frame[copy].gather(rows) for copy in kept.values()))
    codes, players = dict(zip(kept, encoded.codes, strict=True)), np.full((len(games), 2, width), MISSING, np.int32)
    for at, side in enumerate(sides):
        players[:, at, : len(side)] = np.transpose([codes[column] for column in side])
    return of_players(games, encoded, players)


def joined(table: Table, side: list[str], in_order: bool = False) -> pl.Series:
    """One name for each line-up: as a column of winners would spell it, or `in_order` so that it has one spelling."""
    cells = pl.select(pl.concat_list(map(table.text, side))).to_series()
    if in_order:
        cells = cells.list.eval(pl.element().sort_by(pl.element().str.to_lowercase()))
    return cells.list.join(JOINER).replace("", None)


LAYOUT = Layout("players", f"{pairs.LAYOUT.roles} loser", propose, build)
