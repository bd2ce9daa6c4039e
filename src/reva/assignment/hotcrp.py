"""HotCRP's bulk assignment: `paper,action,email`."""

from __future__ import annotations

from collections.abc import Mapping

import polars as pl

from reva.core.errors import RevaError
from reva.core.names import EMAIL
from reva.core.wording import quoted


def bulk_assignment(reviews: pl.DataFrame, emails: Mapping[str, str]) -> pl.DataFrame:
    """One primary review a row. HotCRP reads `paper` as a search and `email` as a pattern that may stand for many
    people, so nothing but a number and an address is let through."""
    paper = reviews["item"].str.strip_prefix("#")
    email = pl.Series([emails.get(judge, judge) for judge in reviews["judge"]], dtype=pl.String)
    if len(unnumbered := reviews["item"].filter(~paper.str.contains(r"^[0-9]+$")).unique(maintain_order=True)):
        raise RevaError(f"HotCRP needs submission numbers, not {quoted(unnumbered)}. List the entries by number.")
    if len(unknown := reviews["judge"].filter(~email.str.contains(EMAIL)).unique(maintain_order=True)):
        raise RevaError(
            f"HotCRP needs each judge's email address, and there is none for {quoted(unknown)}. "
            "Add an email column to the list of judges."
        )
    return pl.DataFrame({"paper": paper, "action": pl.repeat("primary", len(paper), eager=True), "email": email})
