"""Name the rules that cannot be kept, and the nearest that could."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from reva.arrays import Flags, Ints
from reva.core.notes import Part, Setting
from reva.core.wording import counted, listed
from reva.decision.cells import Cells
from reva.decision.contests import Contest
from reva.decision.lottery import in_order
from reva.decision.options import Rules
from reva.decision.wording import bounds, entries, money


def feasible(contest: Contest, rules: Rules, rank: Ints) -> tuple[Contest, Flags]:
    """The contest, and one outcome by `rank` that keeps its rules. A lowest rating may leave places unfilled."""
    _check_pins(contest, rules)
    _check_minimums(contest, rules)
    limits = contest.limits
    chosen = in_order(limits, rank)
    if limits.are_kept(chosen[None])[0]:
        return contest, chosen
    if limits.budget is not None and limits.spent(chosen) > limits.budget and chosen.sum() <= limits.places:
        needed = (contest.budget or 0) + (int(limits.spent(chosen)) - limits.budget) * contest.unit
        raise contest.impossible(
            f"In the order of rank, meeting the groups' minimums costs {money(needed)}. Lower a minimum, or give ",
            _setting(contest, rules, "budget", needed),
            ".",
        )
    cells = Cells(replace(limits, places=len(limits)))
    sizes, pins = cells.sizes(), len(contest.pinned)
    if sizes and limits.places > sizes[1] and (contest.top is None or len(contest.barred["low"])):
        return feasible(contest.with_places(sizes[1]), rules, rank)
    counts = cells.nearest(limits.places if limits.budget is None else 0, limits.places)
    changes = [
        f"{group}: {bounds(min(group.least, total), None if group.most is None else max(group.most, total))} "
        f"instead of {bounds(group.least, group.most)}"
        for group, total in zip(contest.groups, counts + [group.pinned for group in contest.groups], strict=True)
        if total < group.least or (group.most is not None and total > group.most)
    ]
    parts: list[Part] = [f"The nearest quotas that would work have {listed(changes, 8)}."]
    if sizes and not sizes[0] <= limits.places <= sizes[1]:
        extreme, places = ("need at least", sizes[0]) if limits.places < sizes[0] else ("allow at most", sizes[1])
        cause = f"The quotas {extreme} {counted(places + pins, 'winner')}, so "
        raise contest.impossible(cause, _setting(contest, rules, "top", places + pins), " would work. ", *parts)
    raise contest.impossible(f"The quotas on {listed(rules.quotas)} conflict. ", *parts)


def _check_pins(contest: Contest, rules: Rules) -> None:
    pins, limits = len(contest.pinned), contest.limits
    if limits.places < 0:
        cause = f"{entries(pins).capitalize()} pinned for {counted(contest.top or 0, 'place')}. Pin fewer, or give "
        raise contest.impossible(cause, _setting(contest, rules, "top", pins), ".")
    if limits.budget is not None and limits.budget < 0:
        needed = (contest.budget or 0) - limits.budget * contest.unit
        cause = f"The pinned entries alone cost {money(needed)}. Pin fewer, or give "
        raise contest.impossible(cause, _setting(contest, rules, "budget", needed), ".")
    for at in np.flatnonzero(limits.most < 0):
        group = contest.groups[at]
        raise contest.impossible(
            f"The quota for {group} is at most {group.most}, and it has {entries(group.pinned)} pinned. "
            f"A most of {group.pinned} would work."
        )


def _check_minimums(contest: Contest, rules: Rules) -> None:
    limits = contest.limits
    available = np.bincount(limits.group.ravel(), minlength=len(limits.least))
    for at in np.flatnonzero(available < limits.least):
        group = contest.groups[at]
        able = int(available[at]) + group.pinned
        rated = " and reach the lowest acceptable rating" if rules.min_rating is not None else ""
        raise contest.impossible(
            f"The quota for {group} is at least {group.least}, and it has only {entries(able)} that compete{rated}. "
            f"A least of {able} would work."
        )


def _setting(contest: Contest, rules: Rules, option: str, value: float) -> Setting:
    """The option as it was given, with this track's value changed."""
    given: Any = getattr(rules, option)
    value = int(value) if round(value, 6) % 1 == 0 else round(value, 6)
    return Setting(option, given | {contest.track: value} if isinstance(given, dict) else value)
