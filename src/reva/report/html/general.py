"""The page for a result that has none of its own: its notes, default plot, tables and settings."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from reva.report.html.parts import BRIEF_ROWS, grid, in_words, picture

if TYPE_CHECKING:
    from reva.report.output import Result


def view(result: Result, brief: bool) -> dict[str, Any]:
    heading = type(result).__name__
    if brief:
        return {"heading": heading, "main": grid(result.table, BRIEF_ROWS)}
    return {
        "heading": heading,
        "plot": picture(result.plot()),
        "tables": {name: grid(table) for name, table in result.tables().items()},
        "settings": [(name.replace("_", " "), in_words(v)) for name, v in result.info.items() if name != "input"],
    }
