"""A ranking as text."""

from __future__ import annotations

import polars as pl

from reva.core.names import as_text
from reva.core.wording import percent
from reva.ranking.result import Ranking
from reva.ranking.table import attribute_columns
from reva.report.places import cuts
from reva.report.terminal import GAP, aligned, decimals_for, filled, formatted, printable, rest_line, widest

_SHORTEST_TITLE = 16


def ranking_columns(table: pl.DataFrame) -> dict[str, list[str]]:
    """A ranking's rows in the words and precision that people read."""
    table = filled(table)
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
    attributes = [name for name in attribute_columns(table, ranking.data.attributes.columns) if name != ranking.within]
    if ranking.within is None:
        return _block(table, ranking.top, most_rows, width, attributes)
    blocks: list[str] = []
    left = table.height if most_rows is None else most_rows
    groups = table.partition_by(ranking.within, as_dict=True, include_key=False)
    for (name,), rows in groups.items():
        if left <= 0:
            blocks += rest_line(len(groups) - len(blocks), "more group")
            break
        block = _block(rows, ranking.top, most_rows, width, attributes)
        blocks.append(printable(f"{ranking.within}: {name}") + "\n" + block)
        left -= rows.height
    return "\n\n".join(blocks)


def _block(table: pl.DataFrame, top: int | None, most_rows: int | None, width: int, attributes: list[str]) -> str:
    shown = table if most_rows is None else table.head(most_rows)
    columns = fitted(ranking_columns(shown.drop(attributes)), [shown[name] for name in attributes], width)
    lines = aligned(columns, {"item", "title", "decision", "disagree", "why", *map(printable, attributes)})
    for row, label in reversed(cuts(table, top).items()):
        if row < shown.height:
            lines.insert(row + 2, f" {label} ".center(len(lines[1]), "-"))
    return "\n".join([*lines, *rest_line(table.height - shown.height)])


def fitted(columns: dict[str, list[str]], attributes: list[pl.Series], width: int) -> dict[str, list[str]]:
    """Shorten the titles to fit the width, and add the attributes that there is room for."""
    why = {"why": columns.pop("why")} if "why" in columns else {}
    room = width - sum(widest(name, cells) + len(GAP) for name, cells in columns.items() if name != "title")
    if "title" in columns:
        most = max(_SHORTEST_TITLE, room)
        columns["title"] = [title if len(title) <= most else title[: most - 3] + "..." for title in columns["title"]]
        room -= widest("title", columns["title"])
    for column in attributes:
        cells = as_given(column)
        if (needed := widest(column.name, cells) + len(GAP)) <= room:
            columns[printable(column.name)], room = cells, room - needed
    return columns | why


def as_given(attribute: pl.Series) -> list[str]:
    return [printable(cell) for cell in as_text(attribute).fill_null("")]
