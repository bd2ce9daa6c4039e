"""HotCRP's export of scores."""

from __future__ import annotations

from reva.reading.columns import plain
from reva.reading.table import Table


def hotcrp_columns(table: Table) -> dict[str, str]:
    """The judge's column, if this is such an export: two reviewers can share a name, and uploads go by address."""
    columns = {plain(name): name for name in table.columns}
    if {"paper", "reviewername", "email"} <= columns.keys() and not table.text(columns["email"]).null_count():
        return {"judge": columns["email"]}
    return {}
