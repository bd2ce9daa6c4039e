"""Plan one round of reviews."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.assignment import explain, layered, shortfall
from reva.assignment.aim import Aim, Top, checked_top
from reva.assignment.comparing import Comparing
from reva.assignment.connect import Deal
from reva.assignment.inputs import Inputs
from reva.assignment.lists import reading_lists
from reva.assignment.live.engine import checked_size
from reva.assignment.loads import Load
from reva.assignment.plan import Plan
from reva.assignment.roll import Roll
from reva.assignment.round import Round
from reva.assignment.slots import item_slots, judge_slots
from reva.assignment.tracks import TrackMap, Tracks
from reva.core.answers import checked_ask
from reva.core.convert import Data
from reva.core.errors import RevaError, whole_number
from reva.core.games import Games
from reva.core.lists import Lists
from reva.core.names import MISSING
from reva.core.notes import Note, Setting
from reva.core.scores import Scores
from reva.core.wording import counted, listed, suggestion
from reva.numerics.flow_matching import match
from reva.numerics.flow_pairs import gain_of
from reva.progress import task
from reva.ranking.rank import rank

STRATEGIES = ("adaptive", "layered", "random")
_SO_FAR: dict[str, tuple[str, type]] = {
    "score": ("scores", Scores),
    "pair": ("games", Games),
    "order": ("lists", Lists),
}


@reading_lists
def assign(
    items: Iterable[Any],
    judges: Mapping[Any, Load] | Iterable[Any],
    *,
    ask: Literal["score", "pair", "order"] | str = "score",
    scores: Scores | None = None,
    games: Games | None = None,
    lists: Lists | None = None,
    size: int | None = None,
    top: Top = None,
    reviews: int | None = None,
    min_reviews: int = 2,
    total_loads: bool = False,
    strategy: Literal["adaptive", "layered", "random"] | str = "adaptive",
    conflicts: Any = (),
    authors: Mapping[Any, Any] | None = None,
    allow_own_work: bool = False,
    pending: Any = (),
    tracks: TrackMap | None = None,
    judge_tracks: TrackMap | None = None,
    per_track: bool = False,
    bids: Any = None,
    affinities: Any = None,
    emails: Mapping[Any, str | None] | None = None,
    ignore_unknown: bool = False,
    case_sensitive: bool = False,
    seed: int = 0,
) -> Plan:
    """Say who reviews what in the next round.

    Conflicts, loads and tracks are never broken, and no judge gets a question twice. Then come the floor of reviews and
    the linking of all judges, then the strategy's aim, and last the bids and affinities.

    Args:
        items: the names of the entries, or a file or frame that lists them. Likewise for `judges`.
        judges: each judge's load in this round, all of which is used where it can be; or a list, with `reviews`.
            A load may be (least, most). It counts scores, pairs or orders.
        ask: `score` each item, say which of a `pair` is better, or put `size` items in `order`.
        scores: the scores so far. They may name judges and items that are not in this round.
        games: the pairs judged so far.
        lists: the orders so far.
        size: how many items there are to put in order; usually 4.
        top: how many will be chosen, or a mapping from track to how many. Without it, the aim is the whole order.
        reviews: bring every item to this many reviews, counting those in and pending, and deal no more.
            A list of judges then shares the work evenly, and loads are upper limits.
        min_reviews: what every item gets before any review is aimed.
        total_loads: loads are totals over all rounds, so that what is in or pending counts against them.
        strategy: `adaptive` aims by the scores so far; `layered` gives each judge a run of neighbours in the order
            so far; `random` deals evenly.
        conflicts: (judge, item) pairs that must not be dealt. Like `pending`, `bids` and `affinities`, it may also be
            a mapping from the judge, a frame or a file.
        authors: each item's people. No judge is dealt an item that has her name, or that lists her name or address.
        allow_own_work: deal such items too. Conflicts still hold.
        pending: (judge, item) pairs, or a Plan, dealt earlier but not yet scored. For pairs, (judge, a, b).
        tracks: each item's track or tracks.
        judge_tracks: the tracks that a judge keeps to. A judge who has none may see any item.
        per_track: aim at each track's own cut or order.
        bids: (judge, item, bid), where a bid is yes, maybe, no, conflict or a number.
        affinities: (judge, item, number), or an array with a row a judge. With bids, they decide among equal bids.
        emails: each judge's address, which then also stands for the judge in the scores and the other lists.
        ignore_unknown: pass over conflicts and judges' tracks that name nobody known, which are otherwise an error.
        case_sensitive: keep apart listed names that differ only by case or spaces.
        seed: the same input and seed give the same plan.
    """
    if strategy not in STRATEGIES:
        hint = suggestion(str(strategy), STRATEGIES)
        raise RevaError(f"There is no strategy {strategy!r}.{hint} The strategies are {listed(STRATEGIES)}.")
    so_far = _so_far(checked_ask(ask, tuple(_SO_FAR)), {"scores": scores, "games": games, "lists": lists})
    min_reviews, seed = whole_number("min_reviews", min_reviews, 0), whole_number("seed", seed, 0)
    floor = min_reviews if reviews is None else whole_number("reviews", reviews, 1)
    exact = reviews is not None
    entries, panel = Roll(items, "item", case_sensitive), Roll(judges, "judge", case_sensitive)
    if not len(entries) or not len(panel):
        raise RevaError(f"The list of {'judges' if len(entries) else 'items'} is empty.", kind="empty")
    panel.also_known_as(emails or {})
    if ask != "score":
        # Items that were compared and are not in this round still compete.
        judged = entries.names.clear() if so_far is None else so_far.items
        inputs = Inputs(entries.extended(judged.filter(entries.find(judged) == MISSING)), panel, so_far, ignore_unknown)
    else:
        inputs = Inputs(entries, panel, so_far, ignore_unknown)
    inputs.conflicts(conflicts)
    if not allow_own_work:
        inputs.own_work(authors)
    inputs.bids(bids)
    inputs.affinities(affinities)
    places = Tracks(tracks, inputs.items)
    size = checked_size(ask, size, False, len(entries))
    if not isinstance(so_far, Scores) and ask != "score":
        if strategy == "layered":
            raise RevaError(Setting("strategy", strategy), " deals only scores.", kind="bad-option")
        if bids is not None or affinities is not None:
            inputs.notes.append(
                Note("bids-unused", "Bids and affinities play no part in comparisons, but for their conflicts.")
            )
        rules = Comparing(ask, size, judges, total_loads, floor, exact, strategy == "adaptive", top, per_track, seed)
        return rules.plan(inputs, len(entries), so_far, pending, places, judge_tracks)

    cuts = checked_top(top, places, per_track)
    round_ = inputs.round(judges, total_loads, floor, exact, pending, places, judge_tracks)
    aim = Aim(entries, scores, cuts, places) if strategy == "adaptive" and scores is not None else None

    # Each round draws anew, though its seed be the same.
    rng = np.random.default_rng([seed, len(round_.past_item)])
    with task("Dealing reviews"):
        if strategy == "layered":
            deal = _layer(round_, _order(entries, scores, rng), np.argsort(panel.listing_order()), rng)
        else:
            slots = item_slots(round_, aim.worth if aim else None), judge_slots(round_)
            pairs = match(*slots, round_.eligible, rng, round_.gains, judge_levels_yield=round_.capped)
            deal = Deal(round_, *pairs)
            deal.connect(round_.gains, rng)

    owed = int(np.maximum(floor - deal.counts(), 0).sum())
    if owed and round_.exact:
        raise RevaError(
            f"{counted(floor, 'review')} an item cannot be met: {counted(owed, 'review')} short. "
            f"{shortfall.causes(deal)} Add judges, raise loads, or ask for fewer reviews.",
            kind="floor-unreachable",
        )
    notes = [*inputs.notes, *explain.notes(deal, owed, strategy)]
    info: dict[str, Any] = {"strategy": strategy, "top": top, "floor": floor, "seed": seed}
    info |= {"reviews": len(deal.item), "owed": owed, "groups": deal.groups()}
    if round_.gains is not None:
        info["preference"] = float(gain_of(round_.gains, deal.item, deal.judge).sum())
    if aim:
        floor_met = bool((round_.scored >= min_reviews).all())
        notes += aim.notes(floor_met)
        info |= aim.info(floor_met)

    table = pl.DataFrame(
        {
            "judge": panel.names.gather(deal.judge),
            "item": entries.names.gather(deal.item),
            "reason": explain.reasons(deal, aim, strategy),
        }
    )
    as_listed = np.lexsort((entries.listing_order()[deal.item], panel.listing_order()[deal.judge]))
    return Plan(table[as_listed], tuple(notes), info, panel.addresses)


def _so_far(ask: str, given: Mapping[str, Any]) -> Data | None:
    """The answers so far, which must be of the kind that is asked for."""
    for kind, (keyword, expected) in _SO_FAR.items():
        if (data := given[keyword]) is not None and not isinstance(data, expected):
            cause = f"{keyword} must be a reva.{expected.__name__}, not {type(data).__name__}."
            raise RevaError(f"{cause} reva.read makes one from a file.", kind="bad-option")
        if data is not None and kind != ask:
            raise RevaError(f"The {keyword} so far go with ", Setting("ask", kind), ".", kind="bad-option")
    so_far: Data | None = given[_SO_FAR[ask][0]]
    return so_far


def _order(entries: Roll, scores: Scores | None, rng: np.random.Generator) -> Ints:
    """The items by the `reva` method, and after them, in a drawn order, those with no score."""
    ranked: Ints = np.zeros(0, np.int64)
    if scores is not None:
        ranked = entries.find(rank(scores, "reva", seed=int(rng.integers(2**31))).table["item"])
    order = np.append(ranked[ranked != MISSING], rng.permutation(len(entries)))
    return order[np.sort(np.unique(order, return_index=True)[1])]


def _layer(round_: Round, order: Ints, seats: Ints, rng: np.random.Generator) -> Deal:
    """The published runs, changed only where the floor, the loads or the linking of judges call for it."""
    judges, loads = judge_slots(round_), round_.loads
    if round_.exact:
        loads = np.bincount(judges.owner, judges.first(int(round_.owed.sum()), rng), len(loads)).astype(np.int64)
    runs = layered.runs(round_, order, seats, loads)
    deal = Deal(round_, *match(item_slots(round_, even=False), judges, round_.eligible, rng, runs))
    deal.connect(runs, rng)
    return deal
