"""A tool's export as an ordinary table."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from reva.core.convert import Data
from reva.reading.exports.conflicts import conflicts_in_scores
from reva.reading.exports.withdrawn import mark_withdrawn
from reva.reading.table import Table


@dataclass(frozen=True)
class Export:
    """`defaults` are keywords of `reva.read` that follow from the `tool`, which is blank for any other table.

    `barred` are (judge, item) pairs that the scores will not show, and that must not be dealt.
    """

    table: Table
    tool: str = ""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    barred: tuple[tuple[str, str], ...] = ()

    def options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """What the user gave, and those defaults that do not contradict it."""
        replaced = {"score"} if "criteria" in given else set()
        return {name: value for name, value in self.defaults.items() if name not in replaced} | dict(given)

    def finish(self, data: Data) -> None:
        """Give the data read from the table what else it says: which items are out, and who may not judge which."""
        mark_withdrawn(data, self.table)
        data.barred = (*self.barred, *conflicts_in_scores(self.table))
