"""What the methods that yield an order share: their size limits and the note on ties."""

from __future__ import annotations

import polars as pl

from reva.arrays import Flags
from reva.errors import RevaError, counted, quoted

LOCKING_LIMIT = 20_000


def require_at_most(limit: int, size: int, name: str) -> None:
    if size > limit:
        raise RevaError(
            f"{name} weighs every pair of items, so it takes at most {limit:,} items, and here are {size:,}. "
            "Use the default method, which has no such limit, or rank smaller groups with `within`."
        )


def tie_notes(items: pl.Series, drawn: Flags) -> list[str]:
    if not drawn.any():
        return []
    return [
        f"An order cannot show a tie, so the seed broke perfect ties among {counted(int(drawn.sum()), 'item')}: "
        f"{quoted(items.filter(drawn))}. Another seed may place them differently."
    ]
