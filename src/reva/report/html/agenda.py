"""The meeting's agenda, with the reviews of each entry on it."""

from __future__ import annotations

from typing import Any

import numpy as np

from reva.core.scores import Scores
from reva.core.wording import percent
from reva.decision.result import Decision
from reva.decision.reviews import Reviews
from reva.report.html.parts import details, mark
from reva.report.places import evenly
from reva.report.text.decision import other_attributes

VERDICTS = {True: "in", None: "borderline", False: "out"}
_MOST_REVIEWS = 12


def agenda(decision: Decision) -> list[dict[str, Any]]:
    rows = decision.agenda
    reviews = Reviews(decision) if isinstance(decision.ranking.data, Scores) else None
    facts = details(decision.table[rows["row"]], other_attributes(decision))
    return [
        {
            **{name: row.get(name) for name in ("item", "title", "rank", "grade", "route", "question")},
            "verdict": "plain" if decision.rules.is_grading else VERDICTS[decision.table["selected"][row["row"]]],
            "chance": percent(row["chance"]) if "chance" in row else None,
            "details": own,
            "reviews": reviews and _reviews(reviews, row["row"]),
        }
        for row, own in zip(rows.iter_rows(named=True), facts, strict=True)
    ]


def _reviews(reviews: Reviews, row: int) -> dict[str, Any]:
    """Of many reviews, those that are spread evenly from the best to the worst."""
    scores, own = reviews.scores, reviews.of(row)
    shown = own[evenly(len(own), _MOST_REVIEWS)].tolist()
    names = [
        f"Review {n}" if scores.anonymous else scores.judges[int(scores.judge[at])] for n, at in enumerate(shown, 1)
    ]
    return {
        "headings": list(reviews.marks),
        "rows": [
            (name, [mark(own[at]) for own in reviews.marks.values()]) for name, at in zip(names, shown, strict=True)
        ],
        "field": [mark(float(np.nanmean(values))) for values in reviews.marks.values()],
        "count": len(own),
        "comments": [
            (name, column.name, column[at])
            for name, at in zip(names, shown, strict=True)
            for column in scores.comments
            if column[at]
        ],
    }
