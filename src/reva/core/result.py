"""What every result offers: its tables, a file, a plot and a page."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING, Any

import polars as pl

from reva.core.notes import Note

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Destination = str | PathLike[str]


class Result:
    """`table` is the main table, `notes` are what a reader must know, and `info` records the settings.

    How a result looks is `reva.report`'s business. That package imports the results, so they find it by name, as a
    frame finds its plotting backend. It shows a class by the modules of the class's name in `text`, `plots` and `html`.
    """

    table: pl.DataFrame
    notes: tuple[Note, ...]
    info: Mapping[str, Any]

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table by name, the main one first."""
        return {"table": self.table}

    def write(self, path: Destination) -> None:
        """Save as .csv, .tsv, .json, .jsonl, .parquet or .xlsx, as an .html report, or as a .png, .svg or .pdf plot."""
        backend("output").write_result(self, path)

    def plot(self, kind: str | None = None) -> Figure:
        figure: Figure = backend("plots").plot(self, kind)
        return figure

    def text(self, **options: Any) -> str:
        """The result as the command prints it."""
        return str(backend(f"text.{type(self).__name__.lower()}").text(self, **options))

    def _repr_html_(self) -> str:
        return str(backend("html").fragment(self))

    def __repr__(self) -> str:
        return "\n".join([self.text(most_rows=20), *(f"Note: {note}" for note in self.notes)])


def backend(module: str) -> Any:
    return import_module(f"reva.report.{module}")
