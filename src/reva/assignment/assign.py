"""Plan one round of reviews."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.assignment import layered, shortfall
from reva.assignment.aim import Aim, Top, checked_top
from reva.assignment.connect import Design
from reva.assignment.inputs import Inputs, checked_scores
from reva.assignment.plan import Plan
from reva.assignment.reasons import LINK, floor_reason
from reva.assignment.roll import Roll
from reva.assignment.round import Round
from reva.assignment.slots import item_slots, judge_slots
from reva.assignment.tracks import TrackMap, Tracks
from reva.data.names import MISSING
from reva.data.scores import Scores
from reva.errors import RevaError, counted, listed, quoted, suggestion
from reva.progress import task
from reva.ranking.rank import rank, whole_number
from reva.solvers.flow_matching import match
from reva.solvers.flow_pairs import counting, gain_of

STRATEGIES = ("adaptive", "layered", "random")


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
        items: the names of the entries.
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
    panel.also_known_as(emails or {})
    places = Tracks(tracks, entries)
    cuts = checked_top(top, places, per_track)

    inputs = Inputs(entries, panel, checked_scores(scores), ignore_unknown)
    inputs.conflicts(conflicts)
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
            slots = item_slots(round_, aim.worth if aim else None)
            design = Design(
                round_, *match(slots, judge_slots(round_), round_.eligible, rng, round_.gains, round_.capped)
            )
            design.connect(round_.gains, rng)

    owed = int(np.maximum(floor - design.counts(), 0).sum())
    if owed and round_.exact:
        raise RevaError(
            f"{counted(floor, 'review')} an item cannot be met: {counted(owed, 'review')} short. "
            f"{shortfall.causes(design)} Add judges, raise loads, or ask for fewer reviews."
        )
    notes = [*inputs.notes, *_notes(design, owed, strategy)]
    info = {"strategy": strategy, "top": top, "floor": floor, "seed": seed, "reviews": len(design.item), "owed": owed}
    info["groups"] = design.groups()
    if round_.gains is not None:
        info["preference"] = float(gain_of(round_.gains, design.item, design.judge).sum())
    if aim:
        notes += aim.notes(floor_met=bool((round_.scored >= min_reviews).all()))
        info |= aim.info(floor_met=bool((round_.scored >= min_reviews).all()))

    reason = _reasons(design, aim, "near the judge's other items" if strategy == "layered" else "spread evenly")
    order = np.lexsort((entries.listing_order()[design.item], panel.listing_order()[design.judge]))
    table = {"judge": panel.names.gather(design.judge), "item": entries.names.gather(design.item), "reason": reason}
    addresses = {panel.names[code]: address for address, code in panel.aliases.items()}
    return Plan(pl.DataFrame(table)[order], tuple(notes), info, addresses)


def _order(entries: Roll, scores: Scores | None, rng: np.random.Generator) -> Ints:
    """The items by the `reva` method, and after them, in a drawn order, those with no score."""
    ranked = np.zeros(0, np.int64)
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


def _reasons(design: Design, aim: Aim | None, otherwise: str) -> pl.Series:
    round_, item = design.round, design.item
    earlier = np.empty(len(item), np.int64)
    earlier[np.lexsort((design.links, item))] = counting(np.bincount(item))[1]
    for_floor = earlier < round_.owed[item]
    aimed = aim.reason if aim else lambda _: otherwise
    floor = floor_reason(round_.floor, round_.exact)
    reasons = [
        floor if is_floor else f"{aimed(code)}; {LINK}" if links else aimed(code)
        for code, is_floor, links in zip(item.tolist(), for_floor.tolist(), design.links.tolist(), strict=True)
    ]
    return pl.Series(reasons, dtype=pl.String)


def _notes(design: Design, owed: int, strategy: str) -> list[str]:
    round_, notes = design.round, []
    unused = round_.loads - design.taken()
    if owed:
        short = counted(int((design.counts() < round_.floor).sum()), "item")
        notes.append(
            f"Still owed after this round: {counted(owed, 'review')}, to bring {short} to {round_.floor}. "
            + shortfall.causes(design)
        )
    if round_.exact and not round_.owed.any():
        notes.append(
            f"Every item already has {counted(round_.floor, 'review')}, in or pending. "
            "To deal more, raise --reviews, or leave it out and give loads."
        )
    if not round_.exact and unused.any():
        notes.append(
            f"Nothing more is open to {quoted(round_.judges.filter(unused > 0))}, "
            f"so {counted(int(unused.sum()), 'review')} of the loads went unused."
        )
    work = (round_.waiting + design.taken())[design.taken() > 0]
    if not round_.capped and len(work) and work.max() > (round_.waiting + design.taken()).min() + 1:
        taken = design.taken()
        notes.append(f"The loads run from {taken.min()} to {taken.max()}, as even as the rules and earlier work allow.")
    if (groups := design.groups()) > 1:
        notes.append(
            f"After this round the judges still form {groups:,} groups that share no item, so scores across groups "
            "cannot be compared well. More reviews, or judges who cross tracks, would link them."
        )
    if strategy == "layered" and round_.gains is not None:
        notes.append("Layers follow the order of the items, so bids and affinities played no part. Conflicts did.")
    return notes
