"""Names that may be one, typed in two ways. They stay apart, since only the user can know."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict

import polars as pl

from reva.core.notes import Note
from reva.core.wording import listed

_MOST_NAMES = 1000  # Longer lists come from programs, which make no such slips.
# Accents, a last stop, and what parts two words. Not after a digit, where 4.1 is not 41.
_SLIPS = re.compile(r"[\u0300-\u036f]|[.,;:]+$|(?<=[^\W\d])[ ._'\u2019-]+(?=\w)")


def lookalikes(names: pl.Series) -> list[Note]:
    """A note on those that differ only by accents, a last full stop, or what parts their words."""
    if len(names) > _MOST_NAMES:
        return []
    alike: defaultdict[str, list[str]] = defaultdict(list)
    # Names that differ only by case are there because that was asked for.
    for folded, name in {str(name).lower().strip(): str(name) for name in names.to_list()}.items():
        alike[_SLIPS.sub("", unicodedata.normalize("NFD", folded))].append(name)
    if not (groups := [group for group in alike.values() if len(group) > 1]):
        return []
    shown = listed([" / ".join(map(repr, group)) for group in groups], 3)
    said = f"These names look alike and were kept apart: {shown}. If they are one, spell it in one way."
    return [Note("lookalikes", said, names=[name for group in groups for name in group])]
