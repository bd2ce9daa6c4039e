"""What a layout is: it proposes complete readings of a table, and builds the data for the one that is chosen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from reva.core.convert import Data
from reva.core.names import Encoded, encode
from reva.reading.evidence import Evidence
from reva.reading.table import Table

Options = Mapping[str, Any]


@dataclass(frozen=True)
class Proposal:
    """`options` settle every choice that the layout has, and never contradict the user's.

    `cost` adds up what has to be believed. A header that says so costs 0; one that hints, 0.5; cells alone, 1; a
    column that another outranks, 2; and going against the cells, 3. Cells that nothing else explains earn a point back.
    """

    options: dict[str, Any]
    cost: float

    def __and__(self, other: Proposal) -> Proposal:
        return Proposal(self.options | other.options, self.cost + other.cost)


@dataclass(frozen=True)
class Layout:
    """`roles` are the options that name columns and that it understands."""

    name: str
    roles: str
    propose: Callable[[Evidence], Iterable[Proposal]]
    build: Callable[[Table, Options], Data]


def encoded_names(options: Options, *columns: pl.Series) -> Encoded:
    return encode(*columns, case_sensitive="case_sensitive" in options)
