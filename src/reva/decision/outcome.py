"""From terms to a decision. Nothing here asks the model, so a record's terms always give the same outcome."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags, Ints
from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed
from reva.decision.contests import Contest, among, contests, tracks
from reva.decision.grades import Grading
from reva.decision.impossible import feasible
from reva.decision.lottery import Lottery, among_equals, tied_at_the_line
from reva.decision.result import Decision, Terms
from reva.decision.routes import BARRED, PINNED, routes
from reva.decision.tallies import grade_tallies, tallies
from reva.decision.wording import entries, money
from reva.ranking.table import with_attributes

_FROM_THE_RANKING = ("rating", "low", "high")
_ALIKE = 0.87  # One letter more in a name of four, or one wrong in a name of eight.


def laid_out(terms: Terms) -> Iterator[tuple[Contest, Flags]]:
    """Each track's contest, and an outcome in the order of rank."""
    rank = terms.ranking.table["rank"].to_numpy()
    for contest in contests(terms.ranking, terms.attributes, terms.rules):
        yield feasible(contest, terms.rules, rank[contest.free])


def lottery_by_rank(terms: Terms, contest: Contest, chosen: Flags) -> Lottery:
    """Equal lots for ties and, in the lottery "equal", for all at the line."""
    place: Any = terms.ranking.table["rank"].to_numpy()[contest.free]
    if terms.rules.lottery == "equal" and len(place):
        mean, sd = (terms.estimates[name].to_numpy()[contest.free] for name in ("mean", "sd"))
        place = tied_at_the_line(contest.limits, place, mean, sd, terms.rules.level)
    return among_equals(contest.limits, place, chosen)


def gradings(terms: Terms) -> dict[str, tuple[Ints, Grading]]:
    table, found = terms.ranking.table, {}
    sign = -1 if terms.ranking.info["lower_is_better"] else 1
    merit = terms.estimates["mean"].fill_null(sign * table["rating"]).to_numpy()
    is_excluded = among(terms.ranking, terms.rules.exclude)
    for track, rows in tracks(terms.ranking, terms.attributes, terms.rules).items():
        if len(rows := rows[~is_excluded[rows]]):
            rank = table["rank"].to_numpy()[rows]
            found[track] = rows, Grading(terms.rules, table["item"].gather(rows), rank, merit[rows])
    return found


def settle(terms: Terms) -> Decision:
    ranking, rules, notes = terms.ranking, terms.rules, list[str]()
    info = {"method": ranking.info["method"], "input": ranking.info.get("input"), "rules": asdict(rules)}
    outcome, groups, more = (_graded if rules.is_grading else _selected)(terms, notes)
    table = ranking.table.select(pl.selectors.by_name("item", "title", "rank", require_all=False))
    if "title" in terms.attributes:
        table = table.select("item", terms.attributes["title"].cast(pl.String), "rank")
    chance = terms.estimates["chance"]
    figures = [column for column in ranking.table if column.name in _FROM_THE_RANKING] + [chance]
    table = table.hstack([*outcome, *(column for column in figures if column.null_count() < len(column))])
    own = [note for note in ranking.notes if getattr(note, "kind", "") != "tie-at-cut"]
    return Decision(with_attributes(table, terms.attributes), (*notes, *terms.notes, *own), info | more, terms, groups)


def _graded(terms: Terms, notes: list[str]) -> tuple[list[pl.Series], pl.DataFrame, dict[str, Any]]:
    size, found = terms.ranking.table.height, gradings(terms)
    grade, route = np.full(size, None, dtype=object), np.full(size, "Withdrawn or excluded", dtype=object)
    for track, (rows, grading) in found.items():
        grade[rows], route[rows] = np.array(grading.names, dtype=object)[grading.grade], grading.routes()
        notes += [Note("", f"{track}: " if track else "", note) for note in grading.notes]
    columns = [pl.Series("grade", grade.tolist(), pl.String), pl.Series("route", route.tolist(), pl.String)]
    return columns, grade_tallies(terms, found), {}


def _selected(terms: Terms, notes: list[str]) -> tuple[list[pl.Series], pl.DataFrame, dict[str, Any]]:
    rules, items, rank = terms.rules, terms.ranking.table["item"], terms.ranking.table["rank"].to_numpy()
    selected, probability = np.zeros(len(items), dtype=bool), np.zeros(len(items))
    route, reserve = np.full(len(items), PINNED, dtype=object), np.zeros(len(items), dtype=np.int64)
    draws, found = [], [contest for contest, _ in laid_out(terms)]
    for contest in found:
        free, lottery = contest.free, terms.lotteries[contest.track]
        selected[contest.pinned], probability[contest.pinned], probability[free] = True, 1, lottery.probability
        selected[free] = chosen = lottery.draw(rules.seed or "", contest.track, items.gather(free).to_list())
        route[free] = routes(contest, rules, lottery, chosen, rank[free])
        for reason, rows in contest.barred.items():
            route[rows] = BARRED[reason]
        if lottery.is_open.any():
            ticket = None if rules.seed is None else lottery.ticket(rules.seed, contest.track)
            size = {"entries": int(lottery.is_open.sum()), "tickets": len(lottery.tickets)}
            draws.append({"track": contest.track, **size, "ticket": ticket})
        is_drawn = rules.seed is not None or not lottery.is_open.any()
        if is_drawn:
            waiting = free[~chosen]
            place = 1 + np.searchsorted(rank[waiting], rank[waiting])
            reserve[waiting] = np.where(place <= rules.reserves, place, 0)
        notes += _notes(terms, contest, lottery, chosen if is_drawn else None)
    is_open = pl.Series((probability > 0) & (probability < 1) & (rules.seed is None))
    columns = [
        pl.Series("selected", selected).set(is_open, None),
        pl.Series("probability", probability),
        pl.Series("route", route.tolist(), pl.String),
        pl.Series("reserve", reserve).replace(0, None),
    ]
    return columns, tallies(terms, found, selected & ~is_open.to_numpy(), is_open.to_numpy()), {"draws": draws}


def _notes(terms: Terms, contest: Contest, lottery: Lottery, chosen: Flags | None) -> Iterator[Note]:
    rules, limits, items = terms.rules, contest.limits, terms.ranking.table["item"]
    names = items.gather(contest.free[lottery.is_open])
    if chosen is None:
        cause = f"The lottery among {entries(len(names))}" if rules.lottery else f"The tie of {listed(names, 8)}"
        way_out = "" if rules.lottery else " Or settle it by discussion, and pin the winners."
        parts = (" awaits a draw. Announce what the seed will be, then give ", Setting("seed"), f".{way_out}")
        yield contest.note("not-drawn", cause, *parts, names=names)
    elif rules.lottery and not len(names):
        yield contest.note("no-lottery", "No place is in enough doubt for a lottery, so the order of rank decides.")
    if (
        contest.top is not None
        and limits.budget is None
        and (spare := contest.top - len(contest.pinned) - limits.places)
    ):
        yield contest.note("places-left", f"Too few entries can win, which leaves {counted(spare, 'place')} unfilled.")
    if chosen is not None and limits.budget is not None and not rules.fill and chosen.sum() < limits.places:
        left = limits.budget - int(limits.spent(chosen))
        if (~chosen & ~limits.in_full_group(chosen) & (limits.cost <= left)).any():
            cause = f"{money(left * contest.unit)} is left, too little for the next in line. It can go to lower entries"
            yield contest.note("money-left", cause, " with ", Setting("fill", True), ".")
    for at, group in enumerate(contest.groups):
        if group.name is None and len(blank := items.gather(contest.free[limits.group[limits.column[at]] == at])):
            cause = f"{group.column!r} is blank for {listed(blank)}, so they count towards none of its quotas."
            yield contest.note("no-group", cause, names=blank)
    for column, named in rules.quotas.items():
        own = {group.name.casefold(): group.name for group in contest.groups if group.column == column and group.name}
        unbound = own.keys() - map(str.casefold, named)
        for name in named:
            for alike in difflib.get_close_matches(name.casefold(), unbound, cutoff=_ALIKE):
                cause = f"The quota for {column} {name!r} does not cover {own[alike]!r}. Is that a misspelling?"
                yield contest.note("alike-groups", cause)
