"""A tool's export as an ordinary table."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from reva.reading.table import Table


@dataclass(frozen=True)
class Export:
    """`defaults` are keywords of `reva.read` that follow from the `tool`, which is blank for any other table."""

    table: Table
    tool: str = ""
    defaults: Mapping[str, Any] = field(default_factory=dict)

    def options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """What the user gave, and those defaults that do not contradict it."""
        replaced = {"score"} if "criteria" in given else set()
        return {name: value for name, value in self.defaults.items() if name not in replaced} | dict(given)
