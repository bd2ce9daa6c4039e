"""Tables as aligned plain text."""

from __future__ import annotations

import math
import re
import unicodedata
from typing import TYPE_CHECKING

import polars as pl

from reva.errors import counted

if TYPE_CHECKING:
    from reva.ranking.result import Ranking

# Control and direction characters in a name could redraw the terminal or reorder the line.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SHORTEST_TITLE, _GAP = 16, "  "


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def decimals_for(values: pl.Series) -> int:
    """Enough decimals to tell values apart across their range."""
    finite = values.filter(values.is_finite()).to_numpy()
    spread = (finite.max() - finite.min() or abs(finite[0])) if len(finite) else 0
    least = 2 if spread < 30 else 1 if spread < 300 else 0
    return min(12, max(math.ceil(1.4 - math.log10(spread)), least)) if spread > 1e-12 else 2


def percent(chance: float) -> str:
    """Never 0% or 100%, which no panel can justify."""
    return "<1%" if chance < 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"


def formatted(column: pl.Series, decimals: int | None = None) -> list[str]:
    if column.dtype.is_float():
        digits = decimals_for(column) if decimals is None else decimals
        return ["" if value is None else f"{value:z.{digits}f}" for value in column]
    if column.dtype == pl.Boolean:
        return ["yes" if value else "" for value in column]
    return ["" if value is None else printable(str(value)) for value in column]


def frame_text(frame: pl.DataFrame, most_rows: int | None = None, worded: dict[str, list[str]] | None = None) -> str:
    """Any table. Numbers are aligned right. `worded` replaces the cells of some columns."""
    shown = frame if most_rows is None else frame.head(most_rows)
    columns = {printable(column.name): (worded or {}).get(column.name) or formatted(column) for column in shown}
    left = {printable(column.name) for column in shown if not column.dtype.is_numeric()}
    return "\n".join([*_aligned(columns, left), *_rest(frame.height - shown.height)])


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


def ranking_text(ranking: Ranking, *, most_rows: int | None = None, width: int = 120, why: bool = False) -> str:
    """The table with a line at the cut, and a block for each group."""
    table = ranking.table.drop([] if why else ["why"], strict=False)
    if ranking.within is None:
        return _block(table, ranking.top, most_rows, width)
    blocks: list[str] = []
    left = table.height if most_rows is None else most_rows
    groups = table.partition_by(ranking.within, as_dict=True, include_key=False)
    for (name,), rows in groups.items():
        if left <= 0:
            blocks += _rest(len(groups) - len(blocks), "more group")
            break
        blocks.append(printable(f"{ranking.within}: {name}") + "\n" + _block(rows, ranking.top, most_rows, width))
        left -= rows.height
    return "\n\n".join(blocks)


def _block(table: pl.DataFrame, top: int | None, most_rows: int | None, width: int) -> str:
    shown = table if most_rows is None else table.head(most_rows)
    columns = ranking_columns(shown)
    if "title" in columns:
        others = sum(
            _widest(name, cells) + len(_GAP) for name, cells in columns.items() if name not in ("title", "why")
        )
        room = max(_SHORTEST_TITLE, width - others)
        columns["title"] = [title if len(title) <= room else title[: room - 3] + "..." for title in columns["title"]]
    lines = _aligned(columns, {"item", "title", "decision", "disagree", "why"})
    if top is not None and top < shown.height:
        lines.insert(top + 2, f" cut: top {top:,} ".center(len(lines[1]), "-"))
    return "\n".join([*lines, *_rest(table.height - shown.height)])


def _rest(count: int, noun: str = "more row") -> list[str]:
    return [f"... and {counted(count, noun)}"] if count else []


def _cells_wide(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") - bool(unicodedata.combining(c)) for c in text)


def _widest(heading: str, cells: list[str]) -> int:
    return max(map(_cells_wide, [heading, *cells]))


def _aligned(columns: dict[str, list[str]], left: set[str]) -> list[str]:
    padded = []
    for heading, cells in columns.items():
        width = _widest(heading, cells)
        pad = str.ljust if heading in left else str.rjust
        rule = "-" * (len(heading) if heading == "why" else width)
        padded.append([pad(cell, width + len(cell) - _cells_wide(cell)) for cell in (heading, rule, *cells)])
    return [_GAP.join(row).rstrip() for row in zip(*padded, strict=True)]
