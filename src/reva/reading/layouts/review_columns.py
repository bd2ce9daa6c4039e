"""Which columns of a table of reviews could be the item, the judge and the score, and at what cost."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from reva.reading.columns import hints_at, is_cost, mentions, plain, tier_of
from reva.reading.doubts import criterion_tops
from reva.reading.evidence import Evidence
from reva.reading.layouts.grid_sides import without_sums
from reva.reading.layouts.layout import Proposal
from reva.reading.sample import Column, distinct_rows, on_one_scale, repeated_share

Choice = tuple[list[Column], Proposal]
_SLOT = re.compile(r"(anon\w*|reviewer|review|referee|rev|r|)[ _#]*(\d\d?)")
_WEAK_SCORE = 3  # the tier of `points` and `value`


def item_choices(evidence: Evidence, taken: list[Column]) -> Iterator[Choice]:
    if said := evidence.said("item"):
        yield said, Proposal({"item": evidence.given["item"]}, 0)
        return
    judges = [column for column, cost in evidence.namers("judge", taken) if cost <= 0.5]
    tasks = [*evidence.named("cluster"), *evidence.named("round")]
    found = evidence.namers("item", [*taken, *judges[:1], *tasks]) or evidence.namers("item", [*taken, *judges[:1]])
    if all(cost > 0.5 for _, cost in found):  # Whole numbers under any other header may still be names.
        keys = [c for c in _numbered(evidence) if c not in taken]
        partners = judges[:1] or keys
        is_key = {c: 2 * c.repeats > evidence.size and any(_are_a_key(c, other) for other in partners) for c in keys}
        found += [(column, 1.0 if is_key[column] else 2.0) for column in keys if is_key[column] or not found]
    if not judges and found and found[0][0].distinct == 1 < evidence.size:  # One name leaves nothing to rank.
        others = evidence.namers("item", [*taken, *(c for c in evidence.labels if c.distinct == 1)])
        found = [*((column, cost + 0.75) for column, cost in others), (found[0][0], 2.0 * bool(others))]
    for column, cost in found:
        if cost <= 0.5:
            column = _surest_name(evidence, column)
            # Every row has its own number, and what was judged is in another column.
            cost += 1.0 * (not column.repeats and column.is_numeric and any(c.repeats for c, own in found if own <= 2))
            # With no judge to explain its repeats, this may be the team of what each row is about.
            cost += 2.0 * (
                not judges
                and column.repeats > 0
                and any(not c.repeats and not own and not c.is_numeric for c, own in found)
            )
        elif any(column.overlap(judge) > 0.5 and not column.is_numeric for judge in judges):  # Peers judge each other.
            cost = min(cost, 0.5)
        yield [column], Proposal({"item": column.name}, cost)
    if not judges and found and found[0][0].distinct > 1 and (variant := _variant(evidence, found[0][0], tasks)):
        yield [found[0][0], variant], Proposal({"item": [found[0][0].name, variant.name]}, found[0][1] + 0.75)
    for column in [c for c in evidence.labels if found and tier_of("item", c.name) == 3 and c is not found[0][0]][:1]:
        if found[0][0].follows(column) and found[0][0].distinct < column.distinct and column.repeats:  # namesakes
            yield [column], Proposal({"item": column.name}, 1)


def _variant(evidence: Evidence, item: Column, tasks: list[Column]) -> Column | None:
    """The column, such as a model's method, that makes each row its own entry where only some names repeat."""
    if tasks or item.is_numeric or 2 * (np.bincount(item.filled) == 1).sum() < item.distinct:
        return None
    found = evidence.separating([item]) if item.repeats else []
    return found[0] if len(found) == 1 and not found[0].is_numeric and not found[0].is_moment else None


def _are_a_key(first: Column, second: Column) -> bool:
    return first is not second and second.repeats > 0 and not repeated_share([first, second])


def _numbered(evidence: Evidence) -> list[Column]:
    unnamed = [c for c in evidence.measures[:12] if c.is_whole and c.repeats and not hints_at("score", c.name)]
    if not evidence.named("score"):  # Then the last of them is the score.
        unnamed = unnamed[:-1] or unnamed
    return sorted(unnamed, key=lambda column: -column.distinct)[:3]


def _surest_name(evidence: Evidence, named: Column) -> Column:
    """A bare `ID` in place of a title, or of a name that two entries share."""
    for column in evidence.columns[:50]:
        if plain(column.name) in ("id", "number", "no") and named.follows(column) and column.repeats:
            is_title = plain(named.name) in ("title", "abstract")
            return column if is_title or column.distinct > named.distinct else named
    return named


def judge_choices(evidence: Evidence, item: list[Column], taken: list[Column]) -> Iterator[Choice]:
    given = evidence.given
    if given.get("anonymous"):
        yield [], Proposal({"anonymous": True}, 0)
        return
    if said := evidence.said("judge"):
        yield said, Proposal({"judge": given["judge"]}, 0)
        return
    found = dict(evidence.namers("judge", [*item, *taken]))
    if not found and item[0].is_numeric:
        found = {c: 0.6 for c in _numbered(evidence)[:2] if _are_a_key(c, item[0])}
    for column, cost in found.items():
        if cost > 0 and column.follows(*item):  # It describes the item.
            found[column] += 2.5
    slots = [column for column, cost in found.items() if cost == 0 and are_slots(column, item)]
    if slots:
        found = {c: 2.5 if c in slots else 0 if cost <= 2 else cost for c, cost in found.items()}
    if not any(cost <= 0.5 for cost in found.values()) and not slots:
        # With no judge, each dataset, round or file has a level of its own, just as a judge has.
        origin = [evidence[evidence.table.origin]] if evidence.table.origin else []
        for task in [*evidence.named("cluster"), *origin, *evidence.named("round")]:
            is_crossed = task not in (*item, *evidence.spoken_for) and task.repeats and not task.follows(*item)
            if is_crossed and (repeated_share(key := [task, *item, *taken]) <= 0.2 or evidence.separating(key)):
                found = {column: cost + 1 for column, cost in found.items()} | {task: 0.25}
                break
    for column, cost in found.items():
        yield [column], Proposal({"judge": column.name}, cost)
    if "anonymous" not in given:
        best = min(found.values(), default=3)
        yield [], Proposal({"anonymous": True}, 3 if best <= 0.5 else 1.5 if best <= 1 else 0.5)


def are_slots(judge: Column, item: Sequence[Column]) -> bool:
    """Whether `Reviewer 2` is merely each item's second: every item has 1 up to some number, and that number varies."""
    matches = [_SLOT.fullmatch(text) for text in judge.texts[:13]]
    if judge.distinct > 12 or not all(matches):
        return False
    if all(match[1].startswith("anon") for match in matches if match):
        return True
    known = judge.codes >= 0
    number = np.array([int(match[2]) for match in matches if match])[np.searchsorted(judge.kinds, judge.filled)]
    group = np.unique(item[0].codes[known], return_inverse=True)[1]
    counts, highest = np.bincount(group), np.zeros(group.max() + 1)
    np.maximum.at(highest, group, number + 1 - number.min())
    short = (counts < counts.max()).sum()
    is_worded = all(match[1] for match in matches if match)
    return bool((highest == counts).mean() >= 0.95 and short >= max(1 if is_worded else 3, 0.02 * len(counts)))


def value_choices(
    evidence: Evidence, item: list[Column], judge: list[Column], criterion: str | None
) -> Iterator[Choice]:
    given, table = evidence.given, evidence.table
    if said := {role: given[role] for role in ("score", "criteria") if role in given}:
        yield [], Proposal(said, 0)
        return
    used = {*item, *judge, *evidence.spoken_for}
    free = [c for c in evidence.columns if c not in used and c.name != criterion]
    measures = [column for column in evidence.measures if column not in used]
    measures = without_sums([c for c in measures if c.is_numeric]) + [c for c in measures if not c.is_numeric]
    if not judge and (lists := [column for column in free[:100] if column.is_number_list]):
        for column in lists:
            yield [column], Proposal({"score": column.name}, 0)
        return
    is_repeated = evidence.size - distinct_rows(item) >= 2
    fixed = [
        c for c in free[:100] if (c.is_numeric and not c.top) or (is_repeated and c.is_numeric and c.follows(*item))
    ]
    if evidence.size - distinct_rows(item) < 6 and on_one_scale(measures):  # A few judges may simply agree.
        fixed = [c for c in fixed if not c.top or tier_of("score", c.name) in (0, 1)]
    varying = [column for column in measures if column not in fixed] or measures
    fixed = [column for column in fixed if column not in varying] if varying else []
    usable = [c for c in free if (c not in fixed and not c.is_serial) or (tier_of("score", c.name) == 0 and c.top)]
    named = evidence.named("score", [c for c in usable if c.is_numeric or c.grades]) or evidence.named("score", usable)
    if not named:
        hinted = [
            c for c in usable if hints_at("score", c.name) and (c in varying or mentions(c.name, "overall total"))
        ]
        hinted = [c for c in hinted if not c.is_prose]
        named = [c for c in hinted if mentions(c.name, "overall total")] or (hinted if len(hinted) == 1 else [])
    peers = [column for column in varying if column not in named]
    # With one row an item and nobody named beside it, several columns of marks are more likely a grid of judges.
    is_judged = bool(judge) and tier_of("judge", judge[0].name) in range(5)
    like_grid = 2.0 * (not is_repeated and not is_judged and len(peers) > 1 and on_one_scale(peers))

    costs = dict.fromkeys(
        [c for c in varying if c.distinct > 1][:4] or varying[:1], 3.0 if named else 0.5 if len(varying) == 1 else 2.5
    )
    costs |= {column: 2.25 for column, cost in costs.items() if column.grades and cost < 2.25}
    if not named and len(varying) > 1 and varying[-1].distinct > 1:  # What was measured tends to come last.
        costs[varying[-1]] = 2.4
    if not costs and not named:  # A time, a mean or a count, where nothing else could be the score.
        spare = [
            c for c in usable if c.is_numeric and c not in (*evidence.labels, *evidence.references) and c.top < 9e8
        ][:3]
        costs = dict.fromkeys(spare, 1.5)
        if blank := table.find("score", besides=[column.name for column in evidence.columns]):
            yield [], Proposal({"score": blank}, 1)
    for column in named:
        tier = tier_of("score", column.name)
        is_one_of_many = tier == _WEAK_SCORE and bool(peers) and on_one_scale([column, *peers])
        is_summary = column in fixed and evidence.size - distinct_rows(item) >= 6
        costs[column] = (
            2.3 if is_one_of_many else 1.25 if is_summary else 0.5 * bool(peers) if tier in (None, _WEAK_SCORE) else 0
        )
    are_kept = len(set(table.several(given.get("keep"))) & {column.name for column in measures}) > 1
    for column, cost in costs.items():
        cost += 2 * are_kept
        for direction in directions(evidence, [column]):
            yield [column], Proposal({"score": column.name}, cost + like_grid) & direction
    varying = [column for column in varying if column.is_numeric] or varying
    like_grid *= on_one_scale(varying)
    if 1 < len(varying) <= 50 and criterion is None and table.header is not None:
        is_outranked = not are_kept and any(costs[column] <= 0.5 for column in named)
        cost = like_grid + (
            3 if is_outranked else 0.5 if (are_kept and (is_repeated or judge)) or _are_one_rubric(varying) else 2.25
        )
        cost += 2 * (max(column.top for column in varying) > 500 and not on_one_scale(varying))
        for direction in directions(evidence, varying):
            criteria = Proposal({"criteria": [column.name for column in varying]}, cost) & direction
            yield varying, criteria
            if "rescale" not in given and criterion_tops([column.values for column in varying]) is not None:
                yield varying, criteria & Proposal({"rescale": False}, 0.1 if len(varying) > 2 else 0.4)


def _are_one_rubric(columns: list[Column]) -> bool:
    """Marks on one small scale that rise and fall together."""
    values = np.column_stack([column.values for column in columns])
    values = values[~np.isnan(values).any(1)]
    if len(values) < 4 or not on_one_scale(columns) or values.max() > 100 or any(is_cost(c.name) for c in columns):
        return False
    if criterion_tops(list(values.T)) is not None:
        return False
    centred = values - values.mean(0)
    rest = centred.sum(1, keepdims=True) - centred
    shared = (centred * rest).sum(0)
    if len(columns) == 2:
        return bool((shared > 0).all())
    is_contrary = shared < -0.3 * np.sqrt((centred**2).sum(0) * (rest**2).sum(0))
    return bool(shared.sum() > 0 and not (len(values) >= 12 and is_contrary.any()))


def directions(evidence: Evidence, columns: Sequence[Column]) -> Iterator[Proposal]:
    """How to turn these columns' cells into scores. Errors, times and places are seldom better high, so we ask."""
    given, grades = evidence.given, columns[0].grades
    base = Proposal({}, 0)
    if (
        grades
        and "grades" not in given
        and not given.get("lower_is_better")
        and all(column.grades == grades for column in columns)
    ):
        held = {text for column in columns for text in column.texts}
        values = {grade: value for grade, value in grades.items() if grade in held}
        # Letters may as well be sections or categories.
        base = Proposal({"grades": values}, 1.0 if "a" in grades and tier_of("score", columns[0].name) is None else 0)
    are_places = all(not hints_at("score", c.name) and evidence.holds_places(c) for c in columns[:10])
    if "lower_is_better" in given or not (are_places or any(is_cost(column.name) for column in columns)):
        yield base
    elif are_places or all(is_cost(column.name) for column in columns):
        yield base & Proposal({"lower_is_better": True}, 0.5)
        yield base & Proposal({}, 1)
    else:
        yield base & Proposal({}, 2.5)
