"""The few entries whose discussion is likeliest to change the outcome, and what to ask about each."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.scores import Scores
from reva.core.wording import as_name
from reva.decision.contests import among, tracks
from reva.decision.result import Decision
from reva.decision.reviews import Reviews

_SHOWN = ("item", "title", "rank", "grade", "route", "chance")
_WORTH_ASKING = 0.05  # Below this chance of a wrong outcome, an entry is not worth the meeting's time.


def agenda(decision: Decision) -> pl.DataFrame:
    """Ordered by the chance that the outcome is not the one that the true ratings would give."""
    table, rules = decision.ranked, decision.rules
    rival = np.full(table.height, -1)
    chance = decision.terms.estimates["chance"].to_numpy()
    is_settled = among(decision.ranking, [*rules.include, *rules.exclude, *rules.anchors])
    if rules.is_grading:
        outcome, side = np.ones(table.height), table["grade"].rank("dense").to_numpy()
    else:
        outcome = table["probability"].to_numpy()
        side = outcome >= 0.5
    distance = np.full(table.height, np.inf)
    for rows in tracks(decision.ranking, decision.terms.attributes, rules).values():
        rows = rows[~is_settled[rows]]
        rival[rows], distance[rows] = _nearest_across(rows, side[rows])
    if "chance" not in table:
        distance[(outcome > 0) & (outcome < 1)] = 0
        order = np.argsort(distance, kind="stable")[: np.isfinite(distance).sum()]
    else:
        wrong = outcome * (1 - chance) + (1 - outcome) * chance
        order = np.argsort(-wrong, kind="stable")[: (wrong >= _WORTH_ASKING).sum()]
    rows = order[: rules.agenda]
    reviews = Reviews(decision) if isinstance(decision.ranking.data, Scores) else None
    questions = [_question(decision, row, int(rival[row]), reviews) for row in rows.tolist()]
    return pl.DataFrame({"row": rows}).hstack(
        [
            *table[rows].select(pl.selectors.by_name(_SHOWN, require_all=False)),
            pl.Series("question", questions, pl.String),
        ]
    )


def _nearest_across(rows: Ints, side: Ints) -> tuple[Ints, Floats]:
    """For each row, the nearest with another outcome, and how many rows away it is."""
    edges, at = np.flatnonzero(side[1:] != side[:-1]) + 0.5, np.arange(len(rows))
    if not len(edges):
        return np.full(len(rows), -1), np.full(len(rows), np.inf)
    edge = edges[np.searchsorted((edges[1:] + edges[:-1]) / 2, at)]
    return rows[(edge + np.sign(edge - at) / 2).astype(int)], np.abs(edge - at)


def _question(decision: Decision, row: int, rival: int, reviews: Reviews | None) -> str:
    table = decision.table
    if decision.rules.is_grading:
        ask = f"Does it deserve {table['grade'][row]}" + (f" or {table['grade'][rival]}?" if rival >= 0 else "?")
    elif table["selected"][row] is None and decision.rules.lottery:
        ask = "Is there a reason to pin it or rule it out, rather than leave it to the draw?"
    elif table["selected"][row] is None:
        ask = "Is it stronger or weaker than those that it ties with?"
    elif 0 < table["probability"][row] < 1:
        ask = "Was there any reason not to leave it to the draw?"
    else:
        ask = f"Does it deserve {'its' if table['selected'][row] else 'a'} place"
        ask += f" more than {as_name(table['item'][rival])} does?" if rival >= 0 else "?"
    return ask if reviews is None else f"{ask} {reviews.sticking_point(row)}".strip()
