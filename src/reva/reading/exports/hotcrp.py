"""HotCRP's export of scores."""

from __future__ import annotations

from reva.reading.exports.export import Export
from reva.reading.table import Table


def reviews(table: Table) -> Export | None:
    """The judge is the address: two reviewers can share a name, and uploads go by address."""
    columns = table.plain_columns
    if not {"paper", "reviewername", "email"} <= columns.keys() or table.text(columns["email"]).null_count():
        return None
    return Export(table, "HotCRP", {"judge": columns["email"]})
