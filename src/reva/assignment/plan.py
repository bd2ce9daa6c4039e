"""The result of `assign`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Literal

import polars as pl

from reva.core.errors import RevaError
from reva.core.notes import Note, Setting
from reva.core.result import backend


@dataclass(frozen=True)
class Plan:
    """A round of reviews. `notes` is what the organiser must know.

    `table` has judge, item and reason. For pairs it has a and b in place of item, and for orders a `task` number too.
    """

    table: pl.DataFrame
    notes: tuple[Note, ...]
    info: Mapping[str, Any]
    emails: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return self.table["task"].n_unique() if "task" in self.table else self.table.height

    def __repr__(self) -> str:
        return "\n".join([str(self.table), *self.notes])

    def hotcrp(self) -> pl.DataFrame:
        """The plan as HotCRP's bulk assignment."""
        from reva.assignment.hotcrp import bulk_assignment

        if "ask" in self.info:
            raise RevaError("HotCRP takes only reviews, not comparisons.", kind="bad-option")
        return bulk_assignment(self.table, self.emails)

    def write(self, path: str | PathLike[str], layout: Literal["plain", "hotcrp"] = "plain") -> None:
        """Save the plan in the format that the path's ending names, such as .csv or .xlsx."""
        if layout not in ("plain", "hotcrp"):
            raise RevaError(Setting("layout"), f" must be plain or hotcrp, not {layout!r}.", kind="bad-option")
        backend("write").write_table(self.hotcrp() if layout == "hotcrp" else self.table, path)
