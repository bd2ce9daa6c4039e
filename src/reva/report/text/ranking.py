"""A ranking as text."""

from __future__ import annotations

import polars as pl

from reva.core.wording import percent
from reva.ranking.result import Ranking
from reva.report.terminal import GAP, aligned, decimals_for, formatted, printable, rest_line, widest

_SHORTEST_TITLE = 16


def ranking_columns(table: pl.DataFrame) -> dict[str, list[str]]:
    """A ranking's rows in the words and precision that people read."""
    table = table.select(column for column in table if column.null_count() < len(column))
    digits = decimals_for(table["rating"]) if "rating" in table else None
    columns = {}
    for column in table:
        if column.name in ("low", "rank_low"):
            ends = (formatted(table[column.name.replace("low", end)], digits) for end in ("low", "high"))
            heading = "90% interval" if column.name == "low" else "90% ranks"
            columns[heading] = [a if a == b else f"{a} to {b}" for a, b in zip(*ends, strict=True)]
        elif column.name == "chance":
            columns["chance"] = [percent(chance) for chance in column]
        elif column.name not in ("high", "rank_high"):
            columns[printable(column.name)] = formatted(column, digits if column.name == "rating" else None)
    return columns


def text(ranking: Ranking, *, most_rows: int | None = None, width: int = 120, why: bool = False) -> str:
    """The table with a line at the cut, and a block for each group."""
    table = ranking.table.drop([] if why else ["why"], strict=False)
    if ranking.within is None:
        return _block(table, ranking.top, most_rows, width)
    blocks: list[str] = []
    left = table.height if most_rows is None else most_rows
    groups = table.partition_by(ranking.within, as_dict=True, include_key=False)
    for (name,), rows in groups.items():
        if left <= 0:
            blocks += rest_line(len(groups) - len(blocks), "more group")
            break
        blocks.append(printable(f"{ranking.within}: {name}") + "\n" + _block(rows, ranking.top, most_rows, width))
        left -= rows.height
    return "\n\n".join(blocks)


def _block(table: pl.DataFrame, top: int | None, most_rows: int | None, width: int) -> str:
    shown = table if most_rows is None else table.head(most_rows)
    columns = ranking_columns(shown)
    if "title" in columns:
        others = sum(widest(name, cells) + len(GAP) for name, cells in columns.items() if name not in ("title", "why"))
        room = max(_SHORTEST_TITLE, width - others)
        columns["title"] = [title if len(title) <= room else title[: room - 3] + "..." for title in columns["title"]]
    lines = aligned(columns, {"item", "title", "decision", "disagree", "why"})
    if top is not None and top < shown.height:
        lines.insert(top + 2, f" cut: top {top:,} ".center(len(lines[1]), "-"))
    return "\n".join([*lines, *rest_line(table.height - shown.height)])
