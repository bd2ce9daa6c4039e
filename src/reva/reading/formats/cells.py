"""A file's cells before any header is found, and the limit on how many of them may be blank."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.errors import RevaError

MOST_BLANK_CELLS = 50_000_000  # A cell takes 16 bytes, filled or not.


@dataclass(frozen=True)
class Cells:
    """Every row of a file, blank ones too, and how many cells the first few were written with.

    `numbers` are the rows' own in the file, where runs of blank rows were closed up.
    """

    grid: pl.DataFrame
    widths: list[int] = field(default_factory=list)
    separator: str = ""
    numbers: Ints | None = None

    @classmethod
    def of_sparse(cls, texts: Mapping[tuple[int, int], str], source: str) -> Cells:
        """From the filled cells, by row and column."""
        (row, numbers), (column, places) = map(closed_up, np.array(list(texts), dtype=np.int64).reshape(-1, 2).T)
        check_filling(len(numbers) * len(places), len(texts), source)
        grid = np.full((len(places), len(numbers)), None)
        grid[column, row] = list(texts.values())
        columns = [pl.Series(f"column_{at}", cells.tolist(), pl.String) for at, cells in enumerate(grid)]
        return cls(pl.DataFrame(columns), numbers=numbers)


def closed_up(numbers: Ints) -> tuple[Ints, Ints]:
    """Positions from 0 that leave one blank for any gap in `numbers`, and the number at each position."""
    used, inverse = np.unique(numbers, return_inverse=True)
    positions = np.cumsum(np.minimum(np.diff(used, prepend=used[:1]), 2))
    at = np.zeros(positions.max(initial=-1) + 1, dtype=np.int64)
    at[positions] = used
    return positions[inverse], at


def check_filling(cells: float, filled: float, source: str) -> None:
    """`filled` counts the cells, or the characters, that hold anything."""
    if cells > max(MOST_BLANK_CELLS, 4 * filled):
        raise RevaError(
            f"{source} is nearly all blank, and spans more than the limit of {MOST_BLANK_CELLS:,} cells for such a "
            "file. Delete the blank rows and columns, or give each score a row of its own.",
            kind="too-large",
        )


def filled_share(text: str | bytes) -> float:
    """About how much of a text is more than spaces, separators and line ends."""
    sample = text[:: 997 if len(text) > 100_000 else 1]
    sample = sample.encode() if isinstance(sample, str) else sample
    return len(sample.translate(None, b' \t\r\n,;|"\0')) / max(len(sample), 1)
