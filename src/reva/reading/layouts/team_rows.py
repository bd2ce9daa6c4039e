"""Two rows a game, one for each side, which share the game's number."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from reva.core.games import Games
from reva.core.names import MISSING, encode
from reva.core.notes import Setting
from reva.reading.columns import mentions, named_for
from reva.reading.evidence import Evidence
from reva.reading.layouts.layout import Layout, Options, Proposal
from reva.reading.layouts.matches import SHARED_ROLES, games_of
from reva.reading.sample import repeated_share
from reva.reading.table import Table

_WINS = ("win won winner iswinner haswon",)


def propose(evidence: Evidence) -> Iterator[Proposal]:
    given = evidence.given
    said = {role: given[role] for role in ("game", "a", "score_a", "result") if role in given}
    games = evidence.said("game") or [c for c in evidence.named("game") if _comes_in_twos(c.filled)][:1]
    if not games:
        return
    points = [c for c in evidence.named("own_score") if c.is_numeric]
    verdicts = [
        c for c in evidence.columns if c.distinct <= 3 and (named_for("result", [c.name]) or named_for(_WINS, [c.name]))
    ]
    if said.keys() & {"score_a", "result"}:
        outcome = {}
    elif points or verdicts:
        outcome = {"score_a": points[0].name} if points else {"result": verdicts[0].name}
    else:
        return
    sides = [(evidence.said("a")[0], 0.0)] if "a" in given else evidence.namers("item", games)
    has_opponent = bool(evidence.named("b"))
    for side, cost in sides:
        if repeated_share([*games, side]) < 0.1:
            yield Proposal({"game": games[0].name, "a": side.name} | outcome | said, cost - 1 + 1.5 * has_opponent)


def _comes_in_twos(codes: np.ndarray) -> bool:
    counts = np.unique(codes, return_counts=True)[1]
    return bool(counts.max() == 2 and (counts == 2).mean() > 0.3)


def build(table: Table, options: Options) -> Games:
    table, game = table.named_by(options["game"])
    table, side = table.named_by(options["a"])
    (codes,) = encode(table.values(game)).codes
    uses = np.append(np.bincount(codes[codes != MISSING]), 0)[codes]
    if (uses > 2).any():
        cause = f"more than two rows share this {game!r}. Name all the columns that a game's two rows share with "
        raise table.error(int(np.argmax(uses > 2)), cause, Setting("game"), ".")
    table, codes = table.without(uses < 2, "whose game has no row for the other side"), codes[uses == 2]
    own, other = np.argsort(codes, kind="stable").reshape(-1, 2).T
    order = np.argsort(own)
    mine, theirs = table.take(own[order]), table.take(other[order])
    paired = {"opponent": theirs.values(side)}
    roles = {"a": side, "b": "opponent"}
    if "score_a" in options:
        points = table.column(options["score_a"])
        paired[f"opponent's {points}"] = theirs.values(points)
        roles |= {"score_a": points, "score_b": f"opponent's {points}"}
    for name in [name for name in table.visible if mentions(name, "matchup")][:1]:  # ASH vs. BAY, or BAY @ ASH
        at_home = [~part.text(name).str.contains("@") for part in (mine, theirs)]
        paired["home_away"] = pl.Series(np.where(at_home[0] == at_home[1], "n", np.where(at_home[0], "h", "a")))
    mine = replace(mine.adding(*(column.alias(name) for name, column in paired.items())), header=())
    return games_of(mine, {**options, **roles})


LAYOUT = Layout("team-rows", f"game a score_a result {SHARED_ROLES}", propose, build)
