"""Plan one round of reviews."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.assignment import explain, layered, shortfall
from reva.assignment.aim import Aim, Top, checked_top
from reva.assignment.connect import Design
from reva.assignment.inputs import Inputs, checked_scores
from reva.assignment.lists import reading_lists
from reva.assignment.plan import Plan
from reva.assignment.roll import Roll
from reva.assignment.round import Round
from reva.assignment.slots import item_slots, judge_slots
from reva.assignment.tracks import TrackMap, Tracks
from reva.core.errors import RevaError, whole_number
from reva.core.names import MISSING
from reva.core.scores import Scores
from reva.core.wording import counted, listed, suggestion
from reva.numerics.flow_matching import match
from reva.numerics.flow_pairs import gain_of
from reva.progress import task
from reva.ranking.rank import rank

STRATEGIES = ("adaptive", "layered", "random")


@reading_lists
def assign(
    items: Iterable[Any],
    judges: Mapping[Any, int | None] | Iterable[Any],
    *,
    scores: Scores | None = None,
    top: Top = None,
    reviews: int | None = None,
    min_reviews: int = 2,
    strategy: Literal["adaptive", "layered", "random"] | str = "adaptive",
    conflicts: Any = (),
    authors: Mapping[Any, Any] | None = None,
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

    Conflicts, loads and tracks are never broken, and no judge sees an item twice. Then come the floor of reviews and
    the linking of all judges, then the strategy's aim, and last the bids and affinities.

    Args:
        items: the names of the entries, or a file or frame that lists them. Likewise for `judges`.
        judges: each judge's load in this round, all of which is used where it can be; or a list, with `reviews`.
        scores: the scores so far. They may name judges and items that are not in this round.
        top: how many will be chosen, or a mapping from track to how many. Without it, the aim is the whole order.
        reviews: bring every item to this many reviews, counting those in and pending, and deal no more.
            A list of judges then shares the work evenly, and loads are upper limits.
        min_reviews: what every item gets before any review is aimed.
        strategy: `adaptive` aims by the scores so far; `layered` gives each judge a run of neighbours in the order
            so far; `random` deals evenly.
        conflicts: (judge, item) pairs that must not be dealt. Like `pending`, `bids` and `affinities`, it may also be
            a mapping from the judge, a frame or a file.
        authors: each item's people. No judge is dealt an item that has her name, or that lists her name or address.
        pending: (judge, item) pairs, or a Plan, dealt earlier but not yet scored.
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
    min_reviews, seed = whole_number("min_reviews", min_reviews, 0), whole_number("seed", seed, 0)
    floor = min_reviews if reviews is None else whole_number("reviews", reviews, 1)
    entries, panel = Roll(items, "item", case_sensitive), Roll(judges, "judge", case_sensitive)
    if not len(entries) or not len(panel):
        raise RevaError(f"The list of {'judges' if len(entries) else 'items'} is empty.", kind="empty")
    panel.also_known_as(emails or {})
    places = Tracks(tracks, entries)
    cuts = checked_top(top, places, per_track)

    inputs = Inputs(entries, panel, checked_scores(scores), ignore_unknown)
    inputs.conflicts(conflicts)
    inputs.own_work(authors)
    inputs.bids(bids)
    inputs.affinities(affinities)
    round_ = inputs.round(judges, floor, reviews is not None, pending, places, judge_tracks)
    aim = Aim(entries, scores, cuts, places) if strategy == "adaptive" and scores is not None else None

    # Each round draws anew, though its seed be the same.
    rng = np.random.default_rng([seed, len(round_.past_item)])
    with task("Dealing reviews"):
        if strategy == "layered":
            design = _layer(round_, _order(entries, scores, rng), np.argsort(panel.listing_order()), rng)
        else:
            slots = item_slots(round_, aim.worth if aim else None), judge_slots(round_)
            pairs = match(*slots, round_.eligible, rng, round_.gains, judge_levels_yield=round_.capped)
            design = Design(round_, *pairs)
            design.connect(round_.gains, rng)

    owed = int(np.maximum(floor - design.counts(), 0).sum())
    if owed and round_.exact:
        raise RevaError(
            f"{counted(floor, 'review')} an item cannot be met: {counted(owed, 'review')} short. "
            f"{shortfall.causes(design)} Add judges, raise loads, or ask for fewer reviews."
        )
    notes = [*inputs.notes, *explain.notes(design, owed, strategy)]
    info: dict[str, Any] = {"strategy": strategy, "top": top, "floor": floor, "seed": seed}
    info |= {"reviews": len(design.item), "owed": owed, "groups": design.groups()}
    if round_.gains is not None:
        info["preference"] = float(gain_of(round_.gains, design.item, design.judge).sum())
    if aim:
        floor_met = bool((round_.scored >= min_reviews).all())
        notes += aim.notes(floor_met)
        info |= aim.info(floor_met)

    table = pl.DataFrame(
        {
            "judge": panel.names.gather(design.judge),
            "item": entries.names.gather(design.item),
            "reason": explain.reasons(design, aim, strategy),
        }
    )
    as_listed = np.lexsort((entries.listing_order()[design.item], panel.listing_order()[design.judge]))
    addresses = {panel.names[code]: address for address, code in panel.aliases.items()}
    return Plan(table[as_listed], tuple(notes), info, addresses)


def _order(entries: Roll, scores: Scores | None, rng: np.random.Generator) -> Ints:
    """The items by the `reva` method, and after them, in a drawn order, those with no score."""
    ranked: Ints = np.zeros(0, np.int64)
    if scores is not None:
        ranked = entries.find(rank(scores, "reva", seed=int(rng.integers(2**31))).table["item"])
    order = np.append(ranked[ranked != MISSING], rng.permutation(len(entries)))
    return order[np.sort(np.unique(order, return_index=True)[1])]


def _layer(round_: Round, order: Ints, seats: Ints, rng: np.random.Generator) -> Design:
    """The published runs, changed only where the floor, the loads or the linking of judges call for it."""
    judges, loads = judge_slots(round_), round_.loads
    if round_.exact:
        loads = np.bincount(judges.owner, judges.first(int(round_.owed.sum()), rng), len(loads)).astype(np.int64)
    runs = layered.runs(round_, order, seats, loads)
    design = Design(round_, *match(item_slots(round_, even=False), judges, round_.eligible, rng, runs))
    design.connect(runs, rng)
    return design
