"""Apply rules to a ranking."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.notes import Part, Setting
from reva.core.wording import listed
from reva.decision.belonging import dealt_outcomes, drawn_outcomes, plain_chance
from reva.decision.entries import described
from reva.decision.impossible import laid_out
from reva.decision.lottery import Lottery, pools
from reva.decision.options import Rules
from reva.decision.outcome import gradings, lottery_by_rank, settle
from reva.decision.result import Decision, Terms, estimates_of
from reva.models.posterior import Posterior
from reva.numerics.whole import coarse_levels
from reva.ranking.result import Ranking

_FOR_GRADES = {"bands", "anchors", "within", "exclude", "agenda"}


def decide(ranking: Ranking, *, entries: Any = None, **options: Any) -> Decision:
    """Choose winners from a ranking, in its order and within rules, or give grades.

    `entries` is a frame or a file with more columns about each entry. Give `top` places, or a `budget` and the column
    of each entry's `cost`; either may be a dict by track. `quotas={"field": {"Life": (5, 12)}}` bounds a group's
    winners, `include` pins entries and `exclude` bars them. `lottery` is "equal" or "chance", and nothing is drawn
    without a `seed`. `bands` or `anchors` give grades. `reva.decision.options.OPTIONS` describes every option.
    """
    if not isinstance(ranking, Ranking):
        raise RevaError(f"decide takes what reva.rank returns, not {type(ranking).__name__}.", kind="bad-option")
    attributes, rules, notes = described(ranking, entries, Rules.of(options))
    if rules.top is None and rules.budget is None and not rules.is_grading:
        rules = replace(rules, top=ranking.top)
    ranked, others = attributes.head(ranking.table.height), attributes.slice(ranking.table.height)
    terms = Terms(ranking, ranked, rules, estimates_of(ranking), notes=tuple(notes), unranked_attributes=others)
    _check(terms)
    chance, lotteries = np.full(ranking.table.height, np.nan), {}
    if rules.is_grading:
        for track, (rows, grading) in gradings(terms).items():
            if (posterior := _posterior(ranking, track, rows)) is not None:
                chance[rows] = grading.chance(posterior)
    else:
        lotteries = _lotteries(terms, chance)
    estimates = terms.estimates.with_columns(pl.Series("chance", chance, nan_to_null=True))
    return settle(replace(terms, estimates=estimates, lotteries=lotteries))


def _lotteries(terms: Terms, chance: Floats) -> dict[str, Lottery]:
    """Each track's lottery. Fills in every competing entry's `chance` of belonging."""
    found, rank = {}, terms.ranking.table["rank"].to_numpy()
    for contest, chosen in laid_out(terms):
        limits, free = contest.limits, contest.free
        if (posterior := _posterior(terms.ranking, contest.track, free)) is not None:
            alike = pools(limits, rank[free], coarse_levels(posterior.sd))
            if limits.is_plain:
                chance[free] = plain_chance(limits, posterior)
            else:
                found[contest.track] = Lottery.of(alike, drawn_outcomes(limits, posterior, chosen))
                chance[free] = found[contest.track].probability
            if limits.is_plain and terms.rules.lottery == "chance":
                found[contest.track] = Lottery.of(alike, dealt_outcomes(chance[free], limits.places))
        if terms.rules.lottery != "chance" or posterior is None:
            found[contest.track] = lottery_by_rank(terms, contest, chosen)
    return found


def _posterior(ranking: Ranking, track: str, rows: Ints) -> Posterior | None:
    whole = ranking.parts[track].posterior if ranking.parts else ranking.posterior
    if whole is None or not len(rows):
        return None
    start = int(ranking.table[ranking.within].index_of(track) or 0) if ranking.within else 0
    return whole if len(rows) == len(whole) else whole.take(rows - start)


def _check(terms: Terms) -> None:
    """Refuse options that make no sense together, or for this ranking."""
    if parts := next(_objections(terms), None):
        raise RevaError(*parts, kind="bad-option")


def _objections(terms: Terms) -> Iterator[list[Part]]:
    rules, ranking = terms.rules, terms.ranking
    given, method = rules.given(), ranking.info["method"]
    if rules.bands and rules.anchors:
        yield ["Give ", Setting("bands"), " or ", Setting("anchors"), ", not both."]
    if rules.is_grading and (others := given.keys() - _FOR_GRADES):
        yield [Setting(min(others)), " is for choosing winners, and does not go with grades."]
    if not given.keys() & {"top", "budget", "bands", "anchors"}:
        money, grades = (Setting("budget"), " and ", Setting("cost")), (Setting("bands"), " or ", Setting("anchors"))
        yield ["Say how many win with ", Setting("top"), ", or give ", *money, ". For grades, give ", *grades, "."]
    total, size = sum(rules.bands.values()), len(set(ranking.order) - set(rules.exclude))
    if len(set(rules.bands.values())) > 1 and not np.isclose(total, [1, 100, size], rtol=0.0101).any():
        cause = " gives each grade's share of the entries, not its lowest mark."
        yield [Setting("bands"), f"{cause} The shares must add up to 100, not {total:g}."]
    if "budget" in given and not rules.cost:
        yield ["A budget needs the column of costs. Give ", Setting("cost"), "."]
    if rules.fill and "budget" not in given:
        yield [Setting("fill"), " needs ", Setting("budget"), "."]
    if "level" in given and rules.lottery != "equal":
        yield [Setting("level"), " needs ", Setting("lottery", "equal"), "."]
    if rules.lottery and terms.estimates["sd"].has_nulls():
        yield [f"A lottery needs to know how sure each rating is, and {method} does not say. Use the default method."]
    if (rated := given.keys() & {"anchors", "min_rating"}) and ranking.table["rating"].has_nulls():
        yield [Setting(min(rated)), f" needs ratings, and {method} gives only an order."]
    if ranking.within and rules.within != ranking.within:
        yield [f"This ranking was made within {ranking.within!r}, so those are its tracks."]
    if both := [name for name in (*rules.include, *rules.anchors) if name in rules.exclude]:
        yield [f"{listed(both)} cannot be both pinned and withdrawn or excluded."]
