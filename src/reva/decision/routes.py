"""Why each entry is in or out, in plain words."""

from __future__ import annotations

import numpy as np

from reva.arrays import Flags, Ints
from reva.decision.contests import Contest
from reva.decision.lottery import Lottery
from reva.decision.options import Rules
from reva.decision.wording import money, odds

PINNED = "In: pinned"
NOT_GRADED = "Withdrawn or excluded"
BARRED = {
    "excluded": "Out: withdrawn or excluded",
    "low": "Out: below the lowest acceptable rating",
    "dear": "Out: costs more than the whole budget",
}


def routes(contest: Contest, rules: Rules, lottery: Lottery, chosen: Flags, rank: Ints) -> list[str]:
    """For the free entries. Before the draw, `chosen` is any one of the outcomes that it may have."""
    limits, is_open = contest.limits, lottery.is_open
    counts = limits.counts(chosen[None])[0]
    is_full = limits.in_full_group(chosen)
    passed_over = np.flatnonzero(~chosen & ~is_open & ~is_full)
    first_out = rank[passed_over[0]] if len(passed_over) else np.inf
    last_in = rank[chosen & ~is_open].max(initial=0)
    left = None if limits.budget is None else limits.budget - int(limits.spent(chosen))
    last_in_line = 0 if is_open.any() else last_in if rules.fill and last_in > first_out else first_out
    on_merit = np.flatnonzero(chosen | ~is_full)[: chosen.sum()]  # Who would be in, but for the minimums.
    last_on_merit = rank[on_merit].max(initial=0)
    last_in_draw = rank[is_open].max(initial=0)
    for_the_draw = (limits.budget or 0) - int(limits.spent(chosen & ~is_open))
    has_places = chosen.sum() < limits.places

    def group(entry: int, is_binding: Flags) -> int | None:
        return next((int(at) for at in limits.group[:, entry] if is_binding[at]), None)

    needs, caps, found = (counts <= limits.least), counts >= limits.most, []
    for entry, probability in enumerate(lottery.probability.tolist()):
        if is_open[entry]:
            found.append(_by_lot(rules, probability, bool(chosen[entry])))
        elif chosen[entry] and rank[entry] <= first_out:
            found.append("In: on rank")
        elif chosen[entry] and (needy := group(entry, needs)) is not None:
            found.append(f"In: {contest.groups[needy]} needs at least {contest.groups[needy].least}")
        elif chosen[entry]:
            found.append("In: fits in the money that was left" if rules.fill else "In: lets all the quotas be met")
        elif is_full[entry] and rank[entry] <= first_out and (full := group(entry, caps)) is not None:
            found.append(f"Out: {contest.groups[full]} is full, at {contest.groups[full].most}")
        elif limits.cost[entry] > for_the_draw and is_open.any() and rank[entry] <= max(last_in_draw, first_out):
            found.append(f"Out: costs more than the {money(for_the_draw * contest.unit)} that is left for the draw")
        elif left is not None and has_places and limits.cost[entry] > left and rank[entry] <= last_in_line:
            found.append(f"Out: costs more than the {money(left * contest.unit)} that is left")
        elif rank[entry] < last_in and rank[entry] <= last_on_merit and limits.least.any():
            found.append("Out: its place went to meet a quota")
        else:
            found.append("Out: the money ran out above it" if left is not None and has_places else "Out: below the cut")
    return found


def _by_lot(rules: Rules, probability: float, has_won: bool) -> str:
    if rules.seed is None:
        return f"{'Awaits the lottery' if rules.lottery else 'Tied: awaits a draw'}, at {odds(probability)}"
    draw = "the lottery" if rules.lottery else "the draw for a tie"
    return f"{'In: won' if has_won else 'Out: lost'} {draw}, at {odds(probability)}"
