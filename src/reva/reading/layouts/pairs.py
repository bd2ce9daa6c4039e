"""A row a game: two sides, and their points, a winner or a result."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from reva.reading.columns import JUDGE_WORDS, RIVAL_WORDS, mentions, tier_of
from reva.reading.evidence import Evidence
from reva.reading.layouts.game_columns import faces_opponent, is_away_first
from reva.reading.layouts.layout import Layout, Proposal
from reva.reading.layouts.matches import SHARED_ROLES, games_of
from reva.reading.layouts.outcome_columns import OUTCOME_WORDS, outcome_choices
from reva.reading.layouts.twins import twins
from reva.reading.sample import Column, names

_ENTRANTS = f"{RIVAL_WORDS} movie film product candidate".split()
_WHO = "id name team player model system condition item stimulus image video candidate side fighter method algorithm"


def propose(evidence: Evidence) -> Iterator[Proposal]:
    for a, b, cost in _sides(evidence)[:3]:
        said = {role: evidence.given[role] for role in "ab" if role in evidence.given}
        as_sides = Proposal({"a": names(a), "b": names(b)} | said, cost)
        outcomes = list(outcome_choices(evidence, a, b))
        for outcome in outcomes:
            if (
                not said
                and "result" in outcome.options
                and is_away_first(evidence.table, a[0].name, b[0].name, outcome.options["result"])
            ):
                yield as_sides & outcome & Proposal({"a": names(b), "b": names(a)}, 0)  # Whose is the first number?
            yield as_sides & outcome
        if not outcomes and (said or (cost < 0 and not a[0].is_numeric)):
            yield as_sides & Proposal({}, 3)  # Reading it says what is missing.


def _sides(evidence: Evidence) -> list[tuple[list[Column], list[Column], float]]:
    a, b = evidence.said("a"), evidence.said("b")
    if a and b:
        return [(a, b, -1)]
    found: dict[tuple[Column, Column], float] = {}
    for second in evidence.named("b"):
        firsts = (evidence.named("item") if faces_opponent(second.name) else []) or evidence.named("a")
        for first in firsts[:1]:
            # `A` and `B`, or `Left` and `Right`, could be judges.
            found[first, second] = -1 if not first.is_numeric or first.is_whole else 1
    outranked = 2.0 if found and min(found.values()) < 0 else 0
    for twin in twins([column.name for column in evidence.columns]):
        first, second = evidence[twin.first], evidence[twin.second]
        if mentions(first.name, JUDGE_WORDS):
            continue
        is_who = mentions(first.name, _WHO) and set(twin.stem) <= set(_WHO.split())
        is_who = is_who or (not first.is_numeric and len(twin.stem) == 1 and twin.stem[0] in _ENTRANTS)
        is_name = not first.is_numeric or mentions(first.name, "id")
        is_who = is_who or (is_name and _has_winner(evidence, first, second))
        if (share_names(first, second) or is_who) and (is_who or not first.is_numeric) and not _is_outcome(first):
            found.setdefault((first, second), outranked + (-0.75 if is_who else -0.5) + 0.1 * first.is_numeric)
    judges = [column for column in evidence.labels if mentions(column.name, JUDGE_WORDS)]
    for first, second in combinations([c for c in evidence.labels if not c.is_numeric and c not in judges], 2):
        if (
            (second, first) not in found
            and share_names(first, second)
            and not _is_outcome(first)
            and not _is_outcome(second)
        ):
            least_overlap = 0.3 if evidence.table.header is None else 0.5
            is_apart = (first.codes != second.codes).mean() > 0.9 and first.overlap(second) >= least_overlap
            if is_apart and first.distinct > 2:
                found.setdefault((first, second), 2.5 if found else 0.5)
    if a or b:  # The user named one side, which may be the file's second.
        own = (a or b)[0]
        others = [(pair[pair[0] is own], cost) for pair, cost in found.items() if own in pair]
        return [(a or [other], b or [other], cost) for other, cost in others]
    choices: list[tuple[list[Column], list[Column], float]] = []
    for (first, second), cost in sorted(found.items(), key=lambda entry: entry[1]):
        if not any(cost - before < 0.5 and first.follows(*c) and c[0].follows(first) for c, _, before in choices):
            choices += _made_distinct(evidence, first, second, cost)
    return sorted(choices, key=lambda choice: choice[2])


def _has_winner(evidence: Evidence, first: Column, second: Column) -> bool:
    """Whether a winner column holds one of the two cells, or one of the two headers."""
    headers = {first.name.lower(), second.name.lower()}
    return any(
        ((c.codes == first.codes) | (c.codes == second.codes)).mean() > 0.9 or headers <= set(c.texts)
        for c in evidence.named("winner")
    )


def share_names(first: Column, second: Column) -> bool:
    return first.overlap(second) >= 0.3 and max(first.distinct, second.distinct) > 1 and not first.is_moment


def _is_outcome(column: Column) -> bool:
    return (
        mentions(column.name, OUTCOME_WORDS)
        or tier_of("winner", column.name) is not None
        or bool(column.grades and column.distinct < 3 and "true" in column.grades)
    )


def _made_distinct(
    evidence: Evidence, a: Column, b: Column, cost: float
) -> list[tuple[list[Column], list[Column], float]]:
    """Sides that often bear the same name are told apart by more columns, as a kind is by its level."""
    same = (a.codes == b.codes) & (a.codes >= 0)
    if same.mean() < 0.1:
        return [([a], [b], cost)]
    firsts, seconds, left = [a], [b], same
    for twin in twins([column.name for column in evidence.columns]):
        first, second = evidence[twin.first], evidence[twin.second]
        is_trait = (
            first is not a
            and first.distinct <= 20
            and not _is_outcome(first)
            and not mentions(first.name, "score points pts goals")
        )
        if is_trait and (fewer := left & (first.codes == second.codes)).sum() < left.sum():
            firsts, seconds, left = [*firsts, first], [*seconds, second], fewer
    if len(firsts) > 1 and not mentions(a.name, "team player model home"):
        return [(firsts, seconds, cost + 0.25), ([a], [b], cost + 3)]
    return [([a], [b], cost + 3 * (same.mean() > 0.5))]


LAYOUT = Layout("pairs", f"a b score_a score_b winner result outcomes {SHARED_ROLES}", propose, games_of)
