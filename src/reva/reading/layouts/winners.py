"""A row a game, with the winner in one column and the loser in another."""

from __future__ import annotations

from collections.abc import Iterator

from reva.reading.columns import mentions
from reva.reading.evidence import Evidence
from reva.reading.layouts.layout import Layout, Proposal
from reva.reading.layouts.matches import SHARED_ROLES, games_of
from reva.reading.layouts.pairs import share_names
from reva.reading.layouts.twins import WON_LOST, twins

_WHO = "id name team player model system item candidate script"


def propose(evidence: Evidence) -> Iterator[Proposal]:
    given = evidence.given
    said = {role: given[role] for role in ("winner", "loser") if role in given}
    found = [(w.name, x.name, -1.0) for w in evidence.named("winner")[:1] for x in evidence.named("loser")[:1]]
    for twin in twins([column.name for column in evidence.columns], WON_LOST):
        first, second = evidence[twin.first], evidence[twin.second]
        is_who = set(twin.stem) <= set(_WHO.split()) and (bool(twin.stem) or mentions(first.name, "chosen selected"))
        if any(map(str.isdigit, twin.stem)):  # One of several players on a side.
            continue
        if is_who or (share_names(first, second) and not first.is_numeric):
            found.append((twin.first, twin.second, (-0.75 if is_who else 0) + 0.1 * first.is_numeric))
    # Sides that are named as such also say who was at home, or shown first.
    has_sides = any(share_names(a, b) and not a.is_numeric for a in evidence.named("a") for b in evidence.named("b"))
    texts = [column for column in evidence.labels if column not in evidence.named("judge")]
    if len(said) == 2:
        yield Proposal(said, 0)
    elif found:
        winner, loser, cost = min(found, key=lambda entry: entry[2])
        is_chosen = not evidence.named("loser") and not has_sides
        yield Proposal({"winner": winner, "loser": loser} | said, cost + 2.5 * has_sides - 0.5 * is_chosen)
    elif len(texts) == 2 and share_names(*texts) and not evidence.measures and not has_sides:
        for first, second in (texts, texts[::-1]):
            yield Proposal({"winner": first.name, "loser": second.name} | said, 2.5)


LAYOUT = Layout("winners", f"winner loser score_a score_b {SHARED_ROLES}", propose, games_of)
