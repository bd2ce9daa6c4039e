"""The winners and the money of each track and group, and the size of each grade."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags, Ints
from reva.core.names import encode
from reva.decision.contests import Contest
from reva.decision.grades import Grading
from reva.decision.result import Terms

_TALLY = dict.fromkeys(("track", "column", "group"), pl.String()) | dict.fromkeys(
    ("entries", "selected", "undrawn", "least", "most"), pl.Int64()
)
_MONEY = dict.fromkeys(("requested", "awarded", "budget"), pl.Float64())


def tallies(terms: Terms, contests: list[Contest], selected: Flags, undrawn: Flags) -> pl.DataFrame:
    """A row for each track as a whole, where `column` is null, and then one for each of its groups."""
    rules, found = terms.rules, list[tuple[Any, ...]]()
    cost = terms.attributes[rules.cost].fill_null(0).to_numpy() if rules.cost else np.zeros(len(selected))
    figures = np.array([np.ones(len(cost)), selected, undrawn, cost, cost * selected])
    codes = {column: encode(terms.attributes[column]).codes[0] for column in rules.quotas}
    for contest in contests:
        rows = np.setdiff1d(contest.rows, contest.barred["excluded"])
        *counts, asked, given = figures[:, rows].sum(1).round(6).tolist()
        found.append((contest.track, None, None, *map(int, counts), None, contest.top, asked, given, contest.budget))
        for column, code in codes.items():
            groups = [group for group in contest.groups if group.column == column]
            sums = np.array([np.bincount(code[rows] % len(groups), row, len(groups)) for row in figures[:, rows]])
            for group, (*counts, asked, given) in zip(groups, sums.T.round(6).tolist(), strict=True):
                if counts[0]:
                    head = contest.track, column, group.name
                    found.append((*head, *map(int, counts), group.least, group.most, asked, given, None))
    table = pl.DataFrame(found, _TALLY | _MONEY, orient="row")
    return table.drop([] if rules.cost else list(_MONEY)).drop([] if rules.within else ["track"])


def grade_tallies(terms: Terms, gradings: Mapping[str, tuple[Ints, Grading]]) -> pl.DataFrame:
    found = [
        (track, name, int((grading.grade == at).sum()))
        for track, (_, grading) in gradings.items()
        for at, name in enumerate(grading.names)
    ]
    table = pl.DataFrame(found, {"track": pl.String, "grade": pl.String, "entries": pl.Int64}, orient="row")
    return table.drop([] if terms.rules.within else ["track"])
