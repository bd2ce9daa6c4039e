"""Methods that look for the best order outright, and give no ratings."""

from __future__ import annotations

from dataclasses import dataclass, replace
from inspect import cleandoc
from typing import TYPE_CHECKING, Annotated, Literal

from reva.core.head_to_head import HeadToHead
from reva.core.notes import Note, Setting
from reva.core.scores import Scores
from reva.ranking.options import Positive, Range
from reva.ranking.ordered import ORDER_ONLY, differential, require_at_most, standings, tie_notes
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method

if TYPE_CHECKING:
    from reva.numerics.ordering.problem import Budget, Solution

Solver = Literal["exact", "evolutionary"]
Patience = Annotated[int, Range(1)]
DEFAULT_SECONDS = 5.0
KEMENY_LIMIT, DIFFERENTIAL_LIMIT = 5_000, 2_000

_OPTIONS = """
    Options:
        time_limit: Seconds to spend on search and proof. If not given: 5, or less once the search stops gaining.
        solver: exact proves the best order where it can, and searches beyond that; evolutionary is Langville's search.
        patience: The evolutionary search stops after this many generations without gain.
        seed: Steers the search and settles perfect ties.
    """


@method("kemeny", takes=HeadToHead, exempt=ORDER_ONLY)
def kemeny(
    games: HeadToHead,
    *,
    time_limit: Positive | None = None,
    solver: Solver = "exact",
    patience: Patience = 1000,
    seed: int = 0,
) -> Ratings:
    """Find the order that contradicts the fewest wins.

    Margins and draws play no part. `objective` is the weight of the wins contradicted. On scores, of several best
    orders the one nearest the order of the means is taken. It takes up to 5,000 items.
    """
    require_at_most(KEMENY_LIMIT, games.size, "kemeny")
    effort = _Effort(time_limit, solver, patience)
    from reva.numerics.ordering.linear import solve_linear

    on_scores, losses = isinstance(games.origin, Scores), games.dense(games.wins[::-1])
    best = solve_linear(losses, standings(games), effort.start(), seed, nearest=on_scores, patience=effort.evolve)
    result = _result(games, best, effort, "weight of wins contradicted")
    notes = list(result.notes)
    if on_scores and best.optimal and not best.nearest:
        why = " The time limit cut that search short, so another run may differ." if best.timed_out else ""
        cause = "No order is better, but one that is as good may lie nearer the order of the means."
        notes.append(Note("not-nearest", cause, why))
    return replace(result, notes=notes, info={**result.info, "agreed": float(losses.sum()) - best.objective})


@method("rank-differential", takes=HeadToHead, exempt=ORDER_ONLY)
def rank_differential(
    games: HeadToHead,
    *,
    time_limit: Positive | None = None,
    solver: Solver = "exact",
    patience: Patience = 1000,
    seed: int = 0,
) -> Ratings:
    """Find the order in which winning margins look most like differences in rank.

    `objective` is the Frobenius distance between the reordered matrix of summed margins and the matrix of rank
    differences, each scaled to sum 1. It is exact up to 22 items, and takes up to 2,000.
    """
    require_at_most(DIFFERENTIAL_LIMIT, games.size, "rank-differential")
    effort = _Effort(time_limit, solver, patience)
    from reva.numerics.ordering.stretched import solve_stretched

    best = solve_stretched(differential(games), standings(games), effort.start(), seed, patience=effort.evolve)
    return _result(games, best, effort, "distance", *_margin_notes(games))


@method("rating-differential", takes=HeadToHead, exempt=ORDER_ONLY)
def rating_differential(
    games: HeadToHead,
    *,
    time_limit: Positive | None = None,
    solver: Solver = "exact",
    patience: Patience = 1000,
    seed: int = 0,
) -> Ratings:
    """Find the order in which winning margins look most like differences in rating.

    In that form the matrix of summed margins is 0 on and below its diagonal, rises along each row and falls down
    each column. `objective` counts the violations. It takes up to 2,000 items.
    """
    require_at_most(DIFFERENTIAL_LIMIT, games.size, "rating-differential")
    effort = _Effort(time_limit, solver, patience)
    from reva.numerics.ordering.linear import solve_linear
    from reva.numerics.ordering.violations import violations

    margins, preferred = differential(games), standings(games)
    budget = effort.start()
    best = solve_linear(violations(margins), preferred, budget, seed, patience=effort.evolve)
    return _result(games, best, effort, "number of violations", *_margin_notes(games))


for _method in (kemeny, rank_differential, rating_differential):
    _method.__doc__ = f"{cleandoc(_method.__doc__ or '')}\n\n{cleandoc(_OPTIONS)}"


@dataclass(frozen=True)
class _Effort:
    """The options that the three methods share."""

    time_limit: float | None
    solver: Solver
    patience: int

    @property
    def seconds(self) -> float:
        return self.time_limit or DEFAULT_SECONDS

    @property
    def evolve(self) -> int | None:
        return self.patience if self.solver == "evolutionary" else None

    def start(self) -> Budget:
        from reva.numerics.ordering.problem import Budget

        return Budget.of(self.seconds, thrifty=self.time_limit is None)


def _margin_notes(games: HeadToHead) -> list[Note]:
    note = Note("no-points", "There are no points, so each win counts as a margin of 1.")
    return [note] if games.margins is None else []


def _result(games: HeadToHead, best: Solution, effort: _Effort, measure: str, *more: Note) -> Ratings:
    notes = list(more)
    if not best.optimal:
        why = "The search had stopped gaining"
        if best.timed_out:
            why = f"The limit of {effort.seconds:g} s cut the search short, so another run may differ"
        remedy = Setting("solver", "exact", of_method=True) if effort.evolve else Setting("time_limit", of_method=True)
        cause = (
            f"This order is not proved optimal: its {measure} is {best.objective:,.8g}, and no order's is below "
            f"{best.bound:,.8g}. {why}; {'' if effort.evolve else 'more seconds in '}"
        )
        notes.append(Note("not-optimal", cause, remedy, " may do better."))
    info = {"objective": best.objective, "optimal": best.optimal, "bound": best.bound, "timed_out": best.timed_out}
    return Ratings(order=best.order, notes=[*notes, *tie_notes(games.items, best.drawn)], info=info)
