"""Name the rules that cannot be kept, and the nearest that could."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from reva.arrays import Flags, Ints
from reva.core.notes import Setting
from reva.core.wording import counted, listed
from reva.decision.cells import Cells
from reva.decision.contests import Contest
from reva.decision.lottery import in_order
from reva.decision.options import Rules
from reva.decision.wording import bounds, entries, money

_BARRED = {"excluded": "excluded", "low": "rated too low", "dear": "dearer than the whole budget"}


def feasible(contest: Contest, rules: Rules, rank: Ints) -> tuple[Contest, Flags]:
    """The contest, and one outcome by `rank` that keeps its rules. A lowest rating may leave places unfilled."""
    _check_each_group(contest)
    limits, pins = contest.limits, len(contest.pinned)
    chosen = in_order(limits, rank)
    if limits.are_kept(chosen[None])[0]:
        return contest, chosen
    if limits.budget is not None and limits.keeps_quotas(chosen[None])[0] and chosen.sum() <= limits.places:
        needed = (contest.budget or 0) + (int(limits.spent(chosen)) - limits.budget) * contest.unit
        causes = {"pinned entries": pins, "best-ranked entries that meet the groups' minimums": chosen.any()}
        cause = f"The {' and the '.join(words for words, count in causes.items() if count)} cost {money(needed)}, so "
        raise contest.impossible(cause, _setting(contest, rules, "budget", needed), " would work.")
    cells = Cells(replace(limits, places=len(limits))) if len(limits.group) else None
    sizes = cells.sizes() if cells else (0, len(limits))
    if sizes and limits.places > sizes[1] and len(contest.barred["low"]):
        return feasible(contest.with_places(sizes[1]), rules, rank)
    nearest = _nearest_quotas(contest, cells) if cells and limits.places >= 0 else ""
    if not sizes or sizes[0] <= limits.places <= sizes[1]:
        raise contest.impossible(f"The quotas on {listed(rules.quotas)} conflict.{nearest}")
    extreme, places = ("need at least", sizes[0]) if limits.places < sizes[0] else ("allow at most", sizes[1])
    subject = " and ".join(words for words, count in (("pins", pins), ("quotas", len(limits.group))) if count)
    cause = f"The {subject} {extreme} {counted(places + pins, 'winner')}, so "
    raise contest.impossible(cause, _setting(contest, rules, "top", places + pins), f" would work.{nearest}")


def _nearest_quotas(contest: Contest, cells: Cells) -> str:
    limits = contest.limits
    counts = cells.nearest(limits.places if limits.budget is None else 0, limits.places)
    changes = [
        f"{bounds(min(group.least, total), None if group.most is None else max(group.most, total))} for {group}"
        for group, total in zip(contest.groups, counts + [group.pinned for group in contest.groups], strict=True)
        if total < group.least or (group.most is not None and total > group.most)
    ]
    return f" The nearest quotas that would work have {listed(changes, 8)}."


def _check_each_group(contest: Contest) -> None:
    limits = contest.limits
    available = np.bincount(limits.group.ravel(), minlength=len(limits.least))
    for at in np.flatnonzero(limits.most < 0):
        group = contest.groups[at]
        raise contest.impossible(
            f"The quota for {group} is at most {group.most}, and it has {entries(group.pinned)} pinned. "
            f"A most of {group.pinned} would work."
        )
    for at in np.flatnonzero(available < limits.least):
        group, barred = contest.groups[at], [_BARRED[why] for why, rows in contest.barred.items() if len(rows)]
        able = int(available[at]) + group.pinned
        raise contest.impossible(
            f"The quota for {group} is at least {group.least}, and it has only {entries(able)}"
            f"{', without those that are ' if barred else ''}{' or '.join(barred)}. A least of {able} would work."
        )


def _setting(contest: Contest, rules: Rules, option: str, value: float) -> Setting:
    """The option as it was given, with this track's value changed."""
    given: Any = getattr(rules, option)
    value = int(value) if round(value, 6) % 1 == 0 else round(value, 6)
    return Setting(option, given | {contest.track: value} if isinstance(given, dict) else value)
