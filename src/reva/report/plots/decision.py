"""The plot of a decision."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reva.decision.result import Decision
from reva.decision.wording import odds
from reva.report import places
from reva.report.plots import style
from reva.report.plots.ranking import marks, row_names

_MOST_ROWS = 60
_OUTCOMES = {True: ("selected", "in"), None: ("awaits the draw", "borderline"), False: ("not selected", "out")}


def kinds(decision: Decision) -> dict[str, Callable[[Decision], Figure]]:
    return {"outcome": outcome}


def outcome(decision: Decision) -> Figure:
    """Ratings in the colour of their outcomes. Of a long list, the rows around the most doubtful entry."""
    table, ranking = decision.ranked, decision.ranking
    centre = decision.agenda["row"][0] if decision.agenda.height else 0
    start = max(0, min(centre - _MOST_ROWS // 2, table.height - _MOST_ROWS))
    rows, rated = table.slice(start, _MOST_ROWS), ranking.table.slice(start, _MOST_ROWS)
    names = row_names(rows, 40)
    if decision.rules.is_grading:
        grades = decision.groups["grade"].unique(maintain_order=True)
        key = {grade: style.SERIES[at % len(style.SERIES)] for at, grade in enumerate(grades)}
        labels = rows["grade"].to_list()
    else:
        key = {label: style.VERDICTS[verdict] for label, verdict in _OUTCOMES.values()}
        labels = [_OUTCOMES[selected][0] for selected in rows["selected"]]
        key["withdrawn or excluded"] = style.LINE
        labels = np.where(rows["item"].is_in(decision.rules.exclude), "withdrawn or excluded", labels).tolist()
        by_lot = (f" (lot: {odds(share)})" if 0 < share < 1 else "" for share in rows["probability"])
        names = [name + lot for name, lot in zip(names, by_lot, strict=True)]
    part = f": rows {start + 1:,} to {start + rows.height:,} of {table.height:,}" if rows.height < table.height else ""
    title = f"The decision{', with 90% intervals' if 'low' in table else ''}{part}"
    drawn = style.figure(title, 8.5, 1.4 + style.ROW * max(rows.height, 7))
    panel, heights = style.axes(drawn, grid="x"), np.arange(rows.height)
    colors = [key.get(label, style.LINE) for label in labels]
    if places.is_rated(rated):
        marks(panel, ranking, rated, heights, colors, thickness=4)
    else:
        panel.scatter(rows["rank"], heights, s=24, c=colors, linewidths=0)
        panel.set_xlabel("rank", **style.lettering(color=style.SOFT))
    style.name_rows(panel, names)
    shown = [label for label in key if label in labels]
    handles = [Line2D([], [], color=key[label], marker="o", linestyle="") for label in shown]
    legend = drawn.legend(handles, shown, loc="outside lower center", ncols=8, frameon=False)
    for text in legend.get_texts():
        text.set(**style.lettering(shown))
    return drawn
