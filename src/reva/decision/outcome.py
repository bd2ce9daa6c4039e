"""From terms to a decision. Nothing here asks the model, so a record's terms always give the same outcome."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags, Ints
from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed
from reva.decision.contests import Contest, among, tracks
from reva.decision.grades import Grading
from reva.decision.impossible import laid_out
from reva.decision.lottery import Lottery, among_equals, tied_at_the_line
from reva.decision.result import Decision, Terms, unranked
from reva.decision.routes import BARRED, NOT_GRADED, PINNED, routes
from reva.decision.tallies import grade_tallies, tallies
from reva.decision.wording import entries, money, odds
from reva.ranking.table import with_attributes

_FROM_THE_RANKING = ("rating", "low", "high")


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
    ranking, rules, notes = terms.ranking, terms.rules, list[Note]()
    info = {"method": ranking.info["method"], "input": ranking.info.get("input"), "rules": asdict(rules)}
    outcome, groups, more = (_graded if rules.is_grading else _selected)(terms, notes)
    table = ranking.table.select("item", "rank")
    chance = terms.estimates["chance"]
    figures = [column for column in ranking.table if column.name in _FROM_THE_RANKING] + [chance]
    table = table.hstack([*outcome, *(column for column in figures if column.null_count() < len(column))])
    own = [note for note in ranking.notes if note.kind != "tie-at-cut"]
    table = _with_unranked(table, terms)
    return Decision(
        with_attributes(table, terms.all_attributes), (*notes, *terms.notes, *own), info | more, terms, groups
    )


def _with_unranked(table: pl.DataFrame, terms: Terms) -> pl.DataFrame:
    """A row at the end for each entry that the ranking left out."""
    rows = pl.DataFrame({"item": unranked(terms.ranking)})
    if terms.rules.is_grading:
        rows = rows.with_columns(route=pl.lit(NOT_GRADED))
    else:
        rows = rows.with_columns(selected=False, probability=0.0, route=pl.lit(BARRED["excluded"]))
    table = pl.concat([table, rows], how="diagonal") if rows.height else table
    if "title" not in terms.attributes:
        return table
    return table.select("item", terms.all_attributes["title"].cast(pl.String), pl.exclude("item"))


def _graded(terms: Terms, notes: list[Note]) -> tuple[list[pl.Series], pl.DataFrame, dict[str, Any]]:
    size, found = terms.ranking.table.height, gradings(terms)
    grade, route = np.full(size, None, dtype=object), np.full(size, NOT_GRADED, dtype=object)
    for track, (rows, grading) in found.items():
        grade[rows], route[rows] = np.array(grading.names, dtype=object)[grading.grade], grading.routes()
        notes += [Note("", f"{track}: " if track else "", note) for note in grading.notes]
    columns = [pl.Series("grade", grade.tolist(), pl.String), pl.Series("route", route.tolist(), pl.String)]
    return columns, grade_tallies(terms, found), {}


def _selected(terms: Terms, notes: list[Note]) -> tuple[list[pl.Series], pl.DataFrame, dict[str, Any]]:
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
    if rules.lottery != "chance" and len(lots := np.unique(lottery.probability[lottery.is_open])) > 1:
        causes = {"the quotas must be kept": rules.quotas, "what is left goes to those that fit in it": rules.fill}
        reason = " and ".join(words for words, given in causes.items() if given) or "not every request fits"
        yield contest.note("unequal-lots", f"The lots run from {odds(lots[0])} to {odds(lots[-1])}, since {reason}.")
    if limits.budget is None and (spare := (contest.top or 0) - len(contest.pinned) - limits.places):
        yield contest.note("places-left", f"Too few entries can win, which leaves {counted(spare, 'place')} unfilled.")
    if chosen is not None and limits.budget is not None and not rules.fill and chosen.sum() < limits.places:
        left = limits.budget - int(limits.spent(chosen))
        if (~chosen & ~limits.in_full_group(chosen) & (limits.cost <= left)).any():
            cause = f"{money(left * contest.unit)} is left. It can go to entries that fit in it, out of their turn,"
            yield contest.note("money-left", cause, " with ", Setting("fill", True), ".")
    for at, group in enumerate(contest.groups):
        if group.name is None and len(blank := items.gather(contest.free[limits.group[limits.column[at]] == at])):
            cause = f"{group.column!r} is blank for {listed(blank)}, so they count towards none of its quotas."
            yield contest.note("no-group", cause, names=blank)
