"""A list of names, and the lookup of names from other lists in it."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.errors import RevaError
from reva.core.names import MISSING, as_text, encode, locate
from reva.core.notes import Note
from reva.core.wording import quoted, suggestion
from reva.reading.frames import cell_text


def as_names(values: Iterable[Any], what: str) -> pl.Series:
    if isinstance(values, pl.Series):
        return as_text(values)
    if isinstance(values, str | bytes) or not isinstance(values, Iterable) or hasattr(values, "columns"):
        raise RevaError(f"{what} must be a list of names, not {type(values).__name__}.")
    return pl.Series([value if type(value) is str else cell_text(value) for value in values], dtype=pl.String)


class Roll:
    """`names` are sorted, so that a plan does not depend on the order given; `codes` are the names as given."""

    def __init__(self, given: Iterable[Any], noun: str, case_sensitive: bool = False) -> None:
        encoded = encode(as_names(given, f"{noun}s"), case_sensitive=case_sensitive)
        self.noun, self.names, (self.codes,) = noun, encoded.names, encoded.codes
        if (self.codes == MISSING).any():
            raise RevaError(f"Name {np.argmax(self.codes == MISSING) + 1} in the list of {noun}s is blank.")
        repeated = self.names.filter(np.bincount(self.codes, minlength=len(self)) > 1)
        said = f"Listed more than once, and taken as one {noun}: {quoted(repeated)}."
        self.notes: list[Note] = [Note("repeats", said, names=repeated)] if len(repeated) else []
        self.aliases: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self.names)

    @property
    def addresses(self) -> dict[str, str]:
        return {self.names[code]: address for address, code in self.aliases.items()}

    def extended(self, others: pl.Series) -> Roll:
        """The same roll with further names after its own, whose codes stay as they are."""
        longer = copy.copy(self)
        longer.names = pl.concat([self.names, others.alias(self.names.name)])
        return longer

    def also_known_as(self, aliases: Mapping[Any, Any]) -> None:
        """Let a second name, such as an email address, stand for each of these."""
        given = {name: str(alias).strip() for name, alias in aliases.items() if alias}
        for alias, code in zip(given.values(), self.find(as_names(given, f"{self.noun}s")), strict=True):
            if code != MISSING and self.aliases.setdefault(alias.lower(), int(code)) != code:
                both = quoted([self.names[self.aliases[alias.lower()]], self.names[int(code)]])
                raise RevaError(f"{both} share the address {alias!r}. List each {self.noun} once, with their own.")

    def find(self, wanted: pl.Series) -> Ints:
        """Each name's code, or MISSING."""
        if not len(wanted):
            return np.zeros(0, np.int64)
        codes = locate(wanted, self.names).astype(np.int64)
        if self.aliases:
            by_alias = np.append(list(self.aliases.values()), MISSING)[locate(wanted, pl.Series(list(self.aliases)))]
            codes = np.where(codes == MISSING, by_alias, codes)
        return codes

    def listing_order(self) -> Ints:
        """For each code, where it was first listed."""
        return np.unique(self.codes, return_index=True)[1]

    def strangers(self, names: pl.Series, others: Iterable[str] = ()) -> str:
        """`judges 'x' and 'y'.`, with any near matches."""
        known = [*self.names, *self.aliases, *others]
        hints = (f" For {name!r}: {hint.strip()}" for name in names.head(3) if (hint := suggestion(name, known)))
        hint = "".join(hints) if len(names) > 1 else suggestion(names[0], known)
        noun = f"{self.noun}s" if len(names) > 1 else self.noun
        return f"{noun} {quoted(names)}.{hint}"
