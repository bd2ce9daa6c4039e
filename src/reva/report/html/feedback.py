"""One entrant's page."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from reva.core.scores import Scores
from reva.decision.feedback import Feedback, Letter, Mark
from reva.report.html import rendered
from reva.report.html.parts import Axis, mark


def letter_page(feedback: Feedback, letter: Letter) -> str:
    data = feedback.decision.ranking.data
    lower_is_better = isinstance(data, Scores) and data.lower_is_better
    marks = [_row(own, lower_is_better) for own in letter.marks if not math.isnan(own.own)]
    return rendered(
        "letter.html",
        letter=letter,
        call=feedback.title,
        marks=marks,
        has_field=any(row["bar"] for row in marks),
        lower_is_better=lower_is_better,
        adjusts=feedback.decision.info["method"] in ("calibrated", "zscore"),
    )


def _row(own: Mark, lower_is_better: bool) -> dict[str, Any]:
    row = {"name": own.name, "own": mark(own.own), "median": "", "bar": None}
    if own.field is None:
        return row
    least, low, median, high, greatest = own.field
    axis = Axis.over(np.array([least, greatest]), reverse=lower_is_better)
    return row | {"median": mark(median), "bar": axis.at([low, median, high, own.own])}
