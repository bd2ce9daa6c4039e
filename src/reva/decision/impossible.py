"""Name the rules that cannot be kept, and the nearest that could. All advice is tried before it is given."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reva.arrays import Flags, Ints
from reva.core.errors import RevaError
from reva.core.notes import Part, Setting
from reva.core.wording import counted, listed
from reva.decision.cells import Cells
from reva.decision.contests import Contest, Group, contests
from reva.decision.lottery import in_order
from reva.decision.options import Rules, typed_quotas
from reva.decision.result import Terms
from reva.decision.wording import bounds, entries, money

_BARRED = {"excluded": "excluded", "low": "rated too low", "dear": "dearer than the whole budget"}
_MOST_REPAIRS = 100


@dataclass(frozen=True)
class _Fault:
    """Why a track's rules cannot be kept. Changing the `option` to `value` mends this much, as would `quotas`."""

    track: str
    cause: str
    quotas: list[Group]
    option: str | None = None
    value: float = 0


def laid_out(terms: Terms) -> list[tuple[Contest, Flags]]:
    """Each track's contest, and an outcome in the order of rank that keeps its rules."""
    found = _tried(terms, terms.rules)
    if not isinstance(found, _Fault):
        return found
    where = f" in {found.track}" if found.track else ""
    raise RevaError(f"The rules cannot all be kept{where}. {found.cause}", *_advice(terms, found), kind="impossible")


def _tried(terms: Terms, rules: Rules) -> list[tuple[Contest, Flags]] | _Fault:
    found, rank = [], terms.ranking.table["rank"].to_numpy()
    for contest in contests(terms.ranking, terms.attributes, rules):
        outcome = _group_fault(contest) or _outcome(contest, rules, rank[contest.free])
        if isinstance(outcome, _Fault):
            return outcome
        found.append(outcome)
    return found


def _advice(terms: Terms, first: _Fault) -> Iterator[Part]:
    """Mending one rule may break another, so faults are mended in turn until none is left."""
    rules, fault = terms.rules, first
    for _ in range(_MOST_REPAIRS):
        if not fault.option and not fault.quotas:
            return
        rules = _with_value(terms, rules, fault) if fault.option else _with_quotas(rules, fault.quotas)
        if not isinstance(found := _tried(terms, rules), _Fault):
            break
        fault = found
    else:
        return
    changed = [name for name in ("top", "budget", "quotas") if getattr(rules, name) != getattr(terms.rules, name)]
    for at, name in enumerate(changed):
        yield " together with " if at else " It would work with "
        yield Setting(name, typed_quotas(rules.quotas) if name == "quotas" else getattr(rules, name))
    yield " in place of all the quotas that were given." if "quotas" in changed else "."
    if first.option and first.quotas and not isinstance(_tried(terms, _with_quotas(terms.rules, first.quotas)), _Fault):
        nearest = [f"{bounds(group.least, group.most)} for {group}" for group in first.quotas]
        yield f" Or change only the quotas, to {listed(nearest, len(nearest))}."


def _with_value(terms: Terms, rules: Rules, fault: _Fault) -> Rules:
    """The rules with the places or the budget of one track changed."""
    value: Any = int(fault.value) if round(fault.value, 6) % 1 == 0 else round(fault.value, 6)
    if rules.within:
        each = contests(terms.ranking, terms.attributes, rules)
        value = {contest.track: getattr(contest, str(fault.option)) for contest in each} | {fault.track: value}
    return replace(rules, **{str(fault.option): value})


def _with_quotas(rules: Rules, groups: list[Group]) -> Rules:
    quotas = dict(rules.quotas)
    for group in groups:
        others = {name: own for name, own in quotas[group.column].items() if name.lower() != str(group.name).lower()}
        quotas[group.column] = others | {str(group.name): (group.least, group.most)}
    return replace(rules, quotas=quotas)


def _outcome(contest: Contest, rules: Rules, rank: Ints) -> tuple[Contest, Flags] | _Fault:
    """A lowest rating may leave places unfilled, and the contest then has fewer."""
    limits, pins = contest.limits, len(contest.pinned)
    chosen = in_order(limits, rank)
    if limits.are_kept(chosen[None])[0]:
        return contest, chosen
    if limits.budget is not None and limits.keeps_quotas(chosen[None])[0] and chosen.sum() <= limits.places:
        needed = (contest.budget or 0) + (int(limits.spent(chosen)) - limits.budget) * contest.unit
        causes = {"pinned entries": pins, "best-ranked entries that meet the groups' minimums": chosen.any()}
        cause = f"The {' and the '.join(words for words, count in causes.items() if count)} cost {money(needed)}."
        return _Fault(contest.track, cause, [], "budget", needed)
    cells = Cells(replace(limits, places=len(limits))) if len(limits.group) else None
    sizes = cells.sizes() if cells else (0, len(limits))
    if sizes and limits.places > sizes[1] and len(contest.barred["low"]):
        return _outcome(contest.with_places(sizes[1]), rules, rank)
    if not sizes and limits.places < 0:
        sizes = 0, 0  # Too many pins come first, and then the quotas that conflict.
    nearest = []
    if cells and limits.places >= 0:
        nearest = _widened(contest, cells.nearest(limits.places if limits.budget is None else 0, limits.places))
    if not sizes or sizes[0] <= limits.places <= sizes[1]:
        return _Fault(contest.track, f"The quotas on {listed(rules.quotas)} conflict.", nearest)
    extreme, places = ("need at least", sizes[0]) if limits.places < sizes[0] else ("allow at most", sizes[1])
    subject = " and ".join(words for words, count in (("pins", pins), ("quotas", len(limits.group))) if count)
    return _Fault(
        contest.track, f"The {subject} {extreme} {counted(places + pins, 'winner')}.", nearest, "top", places + pins
    )


def _group_fault(contest: Contest) -> _Fault | None:
    """A quota that cannot be kept whatever the others are."""
    limits = contest.limits
    available = np.bincount(limits.group.ravel(), minlength=len(limits.least))
    if not len(faulty := np.flatnonzero((limits.most < 0) | (available < limits.least))):
        return None
    group = contest.groups[faulty[0]]
    if limits.most[faulty[0]] < 0:
        cause = f"is at most {group.most}, and it has {entries(group.pinned)} pinned"
    else:
        cause = f"is at least {group.least}, and it has only {entries(int(available[faulty[0]]) + group.pinned)}"
        if barred := [_BARRED[why] for why, rows in contest.barred.items() if len(rows)]:
            cause += f", without those that are {' or '.join(barred)}"
    return _Fault(
        contest.track, f"The quota for {group} {cause}.", _widened(contest, np.minimum(available, limits.least))
    )


def _widened(contest: Contest, winners: Ints) -> list[Group]:
    """The groups whose quotas do not allow so many winners beside the pinned, with the nearest quotas that do."""
    totals = [int(count) + group.pinned for group, count in zip(contest.groups, winners, strict=True)]
    return [
        replace(group, least=min(group.least, total), most=None if group.most is None else max(group.most, total))
        for group, total in zip(contest.groups, totals, strict=True)
        if total < group.least or (group.most is not None and total > group.most)
    ]
