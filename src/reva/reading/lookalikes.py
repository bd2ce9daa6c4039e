"""Names that may be one, typed in two ways. They stay apart, since only the user can know."""

from __future__ import annotations

import polars as pl

from reva.core.notes import Note
from reva.core.wording import listed

_MOST_NAMES = 20_000  # Longer lists come from programs, which make no such slips.
_ACCENTS_OR_LAST_STOP = r"[\u0300-\u036f]|[.,;:]+$"
_BETWEEN_WORDS = r"(\pL)[ ._'\u2019-]+"  # Not after a digit, where 4.1 is not 41.


def lookalikes(names: pl.Series) -> list[Note]:
    """A note on those that differ only by accents, a last full stop, or what parts their words."""
    if len(names) > _MOST_NAMES or names.dtype != pl.String:
        return []
    keys = names.str.to_lowercase().str.normalize("NFD").str.replace_all(_ACCENTS_OR_LAST_STOP, "")
    frame = pl.DataFrame({"name": names, "key": keys.str.replace_all(_BETWEEN_WORDS + r"(\w)", "$1$2")})
    # Names that differ only by case are there because that was asked for.
    frame = frame.filter(pl.col("name").str.to_lowercase().str.strip_chars().is_first_distinct())
    groups = frame.filter(pl.col("key").is_duplicated()).group_by("key", maintain_order=True).agg("name")["name"]
    if groups.is_empty():
        return []
    shown = listed([" / ".join(map(repr, group)) for group in groups], 3)
    said = f"These names look alike and were kept apart: {shown}. If they are one, spell it in one way."
    return [Note("lookalikes", said, names=[name for group in groups for name in group])]
