"""Which columns could say how the games between two sides ended, and at what cost."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from reva.reading.columns import mentions, named_for, plain, tier_of, words
from reva.reading.evidence import Evidence
from reva.reading.layouts.game_columns import usual_points
from reva.reading.layouts.layout import Proposal
from reva.reading.layouts.outcomes import BRACKETED, DRAWS, VERDICTS, side_words
from reva.reading.layouts.twins import twins
from reva.reading.sample import Column

OUTCOME_WORDS = "winner win wins won selected selection choice chosen prefer preferred preference better best victor"
_VERDICT_WORDS = f"{OUTCOME_WORDS} label outcome result verdict vote decision answer response judgment judgement"
_POINT_WORDS = "score scores points pts goals goal runs tore goles gols buts placar sets"
_PART_WORDS = "half ht halftime period quarter inning penalty penalties pen et expected proj projected adj pre prob"
_SCORELINE = r"^\d{1,3}\s*[-:\u2013]\s*\d{1,3}(\s|\(|$)|^(½|1/2)-"
_NO_YES = ({"0", "1"}, {"false", "true"}, {"no", "yes"}, {"0.0", "1.0"})


def outcome_choices(evidence: Evidence, a: list[Column], b: list[Column]) -> Iterator[Proposal]:
    given = evidence.given
    said = {role: given[role] for role in ("score_a", "score_b", "winner", "result", "outcomes") if role in given}
    if len(verdict := evidence.said("winner") or evidence.said("result")) == 1 and "outcomes" not in given:
        yield from (Proposal(said, 0) & codes for codes in _codes(verdict[0], a[0], b[0]) or [Proposal({}, 0)])
        return
    if said.keys() - {"outcomes"}:
        yield Proposal(said, 0)
        return
    free = [c for c in evidence.columns[:500] if c not in (*a, *b) and c not in evidence.spoken_for]
    points = [] if said else list(_points(evidence, a[0], b[0], free))
    verdicts = [*_verdicts(evidence, a[0], b[0], free), *([] if said else _tallies(evidence, a[0], b[0], free))]
    # Points say more than a verdict does, and are checked against a winner column when read.
    has_points = any(proposal.cost <= 0.5 for proposal in points)
    found = points + [verdict & Proposal(said, 2 * has_points) for verdict in verdicts]
    blank = [name for name in evidence.table.visible[:500] if not len(evidence[name].filled)]
    if not has_points and not verdicts and (unfilled := named_for("winner", blank) or named_for("result", blank)):
        found = [Proposal({"winner": unfilled[0]}, 0)]  # Fixtures, with no result yet.
    yield from sorted(found, key=lambda proposal: proposal.cost)[:4]


def _points(evidence: Evidence, a: Column, b: Column, free: list[Column]) -> Iterator[Proposal]:
    def points(first: str, second: str, cost: float) -> Proposal:
        return Proposal({"score_a": first, "score_b": second}, cost)

    if usual := usual_points(evidence.table, a.name, b.name):
        yield points(*usual, 0)
        return
    numeric = [column.name for column in free if column.is_numeric]
    found = []
    for first, second in _of_sides(numeric, a, b):
        is_points = mentions(first, _POINT_WORDS) and not mentions(first, _PART_WORDS)
        if not mentions(first, f"id {OUTCOME_WORDS}"):
            found.append(points(first, second, 0.25 + 0.6 * len(words(first)[3:]) if is_points else 3.25))
    for step in (1, -1):  # Home, 3, Away, 1, or Home, 3, 1, Away
        beside = [c for at in (a.position + 1, b.position + step) for c in free if c.is_whole and c.position == at]
        if not found and len(beside) == 2:
            found.append(points(beside[0].name, beside[1].name, 0.5 if mentions(beside[0].name, _POINT_WORDS) else 2))
    later = [c.name for c in free if c.is_whole and c.position > b.position and not mentions(c.name, "id")]
    if not found and len(later) > 1:
        found.append(points(later[0], later[1], 3.25))
    yield from found


def _of_sides(headers: list[str], a: Column, b: Column) -> Iterator[tuple[str, str]]:
    """Twin columns, a's first."""
    own = set(words(a.name)) - set(words(b.name))
    for twin in twins(headers):
        yield (twin.second, twin.first) if twin.marks[1] in own else (twin.first, twin.second)


def _tallies(evidence: Evidence, a: Column, b: Column, free: list[Column]) -> Iterator[Proposal]:
    """A column of wins for each side: a 1 for the winner, or a count."""
    for first, second in _of_sides([c.name for c in free if mentions(c.name, f"{OUTCOME_WORDS} votes count")], a, b):
        both = [evidence[first], evidence[second]]
        if all(c.is_whole or set(c.texts) <= _NO_YES[1] for c in both):
            yield Proposal({"winner": [first, second]}, 0 if max(c.top for c in both) <= 1 else 0.75)


def _verdicts(evidence: Evidence, a: Column, b: Column, free: list[Column]) -> Iterator[Proposal]:
    known = {*side_words(a.name, b.name), *DRAWS}
    named = [*evidence.named("winner", free), *evidence.named("result", free)]
    panels = defaultdict(list)  # `winner1`, `winner2` and `winner3` are three judges' verdicts.
    for column in free:
        if any(map(str.isdigit, words(column.name))) and not column.is_numeric and _tells(column, a, b, known):
            panels[tuple(word for word in words(column.name) if not word.isdigit())].append(column.name)
    yield from (Proposal({"winner": panel}, 1.5 if named else -1) for panel in panels.values() if len(panel) > 1)
    twinned = {name for twin in twins([column.name for column in free]) for name in twin[:2]}
    for column in free:
        is_named = column in named
        is_hinted = mentions(column.name, _VERDICT_WORDS) and not mentions(column.name, "toss")
        if evidence.table.header is None and column.is_whole and 1 < column.distinct <= 3:
            yield from (Proposal({"winner": column.name}, 1) & codes for codes in _codes(column, a, b))
        if column.name in twinned or not (is_named or is_hinted or not column.is_numeric):
            continue
        is_outranked = any(not c.is_numeric and tier_of("winner", c.name) == 0 for c in named)
        cost = 0 if is_named else (0.5 if is_hinted else 1.5) + 1.5 * is_outranked
        if _tells(column, a, b, known):
            yield Proposal({"winner": column.name}, cost + 0.5 * column.is_numeric)
        elif column.share(_SCORELINE) > 0.5 and not column.is_moment:
            yield Proposal({"result": column.name}, min(cost, 0.75) + 2 * mentions(column.name, _PART_WORDS))
        elif not (is_named or is_hinted):
            continue
        elif "outcomes" in evidence.given:
            yield Proposal({"winner": column.name}, cost)
        elif coded := _codes(column, a, b):
            yield from (Proposal({"winner": column.name}, cost) & codes for codes in coded)
        elif is_named and (not column.is_numeric or set(column.numbers) <= {0, 0.5, 1} or not a.is_numeric):
            role = "winner" if tier_of("winner", column.name) is not None else "result"
            is_verdict = column.distinct <= 8 and (not column.is_numeric or column.top <= 1)
            yield Proposal({role: column.name}, (1.25 if is_verdict and len(named) > 1 else 0 if is_verdict else 2.5))


def _tells(column: Column, a: Column, b: Column, known: set[str]) -> bool:
    """Whether its cells mostly name a side, or are words for one."""
    if ((column.codes == a.codes) | (column.codes == b.codes))[column.codes >= 0].mean() > 0.5:
        return True
    if column.share(BRACKETED) > 0.8:
        return True
    telling = (plain(text) in known or text in VERDICTS for text in column.texts)
    return column.distinct < 8 and 2 * sum(telling) > column.distinct


def _codes(column: Column, a: Column, b: Column) -> list[Proposal]:
    """What 0, 1 and 2 could mean in a column of verdicts."""
    decisive = np.isin(column.codes, column.kinds[[plain(text) not in DRAWS for text in column.texts]])
    if ((column.codes == a.codes) | (column.codes == b.codes))[decisive].all():
        return []
    held = {text.removesuffix(".0") for text in column.texts if plain(text) not in DRAWS}
    side = next(
        (won for word, won in side_words(a.name, b.name, digits=True).items() if word in words(column.name)), None
    )
    ways: dict[str, float] = {}
    if no_yes := next((sorted(pair) for pair in _NO_YES[:3] if held - {"0.5"} <= pair), None):
        no, yes, half = *no_yes, ",0.5" if "0.5" in held else ""
        if side is not None:
            ways = {f"{yes},{no}{half}" if side else f"{no},{yes}{half}": 0}
        elif tier_of("result", column.name) is None:
            ways = {f"{yes},{no}{half}": 1, f"{no},{yes}{half}": 1.25} | ({"1,2": 1.3} if held == {"1"} else {})
    elif held <= {"1", "2", "x"}:
        ways = {"1,2,x" if "x" in held else "1,2": 0}
    elif held <= {"0", "1", "2"}:
        ways = {"1,2,0": 0.75, "0,1,2": 1.5, "2,0,1": 1.75}
    elif held <= {"1", "2", "3"}:
        ways = {"1,2,3": 0.75, "1,3,2": 1.5}
    elif held <= {"-1", "0", "1"}:
        ways = {"1,-1,0": 0.75, "-1,1,0": 1.25}
    elif held <= {"a", "b"} and not {"a", "b"} & side_words(a.name, b.name).keys():
        ways = {"a,b": 0}
    return [Proposal({"outcomes": codes}, cost) for codes, cost in ways.items()]
