"""Which columns of a table of scores name the judges and the items."""

from __future__ import annotations

import re
from functools import partial

import polars as pl

from reva.reading.columns import hinting_at, named_for, plain, words
from reva.reading.table import Table

SAMPLE = 2000  # rows that are enough to tell a layout by
_SLOT = re.compile(r"(\D*?)(\d+(?:st|nd|rd|th)?|\b(?:[a-f]|first|second|third|primary|secondary|tertiary)\b)(\D*)")
_COPY = re.compile(r"(?: \(\d+\)|\.\d+)$")  # how we, and pandas, tell repeated headers apart


def name_column(table: Table, role: str, given: str | None, taken: list[str | None] | list[str]) -> str | None:
    free = [name for name in table.columns if name not in taken]
    found = table.find(role, given, besides=taken)
    if given is not None:
        return found
    if not found or (role == "judge" and not _names_judges(table, found, free)):
        found = table.only(role, [name for name in hinting_at(role, free) if holds_names(table, name)])
        # A lead reviewer, named beside a grid of all reviewers.
        return None if found and table.head(20).text(found).is_in(table.columns).all() else found
    if role == "item":
        _check_names_are_own(table, found, free)
    return found


def _check_names_are_own(table: Table, found: str, free: list[str]) -> None:
    """Two entries may share a title, which only their IDs or teams show."""
    for other in [
        name for name in free if name != found and re.fullmatch("(team)?(id|number)|team(name)?", plain(name))
    ]:
        sample = table.head(SAMPLE)
        pairs = pl.DataFrame([sample.text(name).str.to_lowercase() for name in (found, other)]).drop_nulls()
        if pairs[found].n_unique() < pairs[other].n_unique() == pairs.n_unique() < pairs.height:
            raise table.error(
                None, f"some names in {found!r} go with more than one {other!r}. Say which is the item with --item."
            )


def _names_judges(table: Table, found: str, free: list[str]) -> bool:
    if plain(found).startswith("email"):
        addresses = table.text(found)
        # An entry's contact address is no judge: in a grid of entries each occurs once.
        is_contact = addresses.is_unique().all() and not table.find("score") and not named_for("date", free[:1])
        return not is_contact and not (addresses == "anonymous").all()
    if plain(found).endswith(("id", "no", "number")):  # perhaps only the first, second and third of each entry
        for other in hinting_at("judge", [name for name in free if plain(name).endswith(("name", "email"))]):
            sample = table.head(SAMPLE)
            if sample.text(other).drop_nulls().str.to_lowercase().n_unique() >= 1.5 * sample.text(found).n_unique():
                table.only("judge", [found, other])
    return True


def holds_names(table: Table, column: str) -> bool:
    is_numbered = any(word.isdigit() or len(word) == 1 for word in words(column)[-1:])
    is_filled = 2 * table.frame[column].null_count() < len(table)
    return is_filled and not is_remark(column) and not is_numbered and not table.is_numeric(column)


def is_remark(header: str) -> bool:
    return bool({"comment", "comments", "notes", "feedback", "remarks"}.intersection(words(header)))


def numbered_pairs(table: Table) -> dict[str, str]:
    """`Reviewer 1, Score 1, Reviewer 2, Score 2`: each column of names with its column of scores."""
    slots: dict[str, dict[str, str]] = {"judge": {}, "score": {}}
    copies = {name: match[0] for name in table.columns if (match := _COPY.search(name))}
    for name in table.columns:
        if name in copies or name in map(partial(_COPY.sub, ""), copies):
            before, slot, after = plain(_COPY.sub("", name)), copies.get(name, ""), ""
        elif match := _SLOT.fullmatch(" ".join(words(name))):
            before, slot, after = (part.replace(" ", "") for part in match.groups())
        else:
            continue
        if named_for("score", [before, after]):
            slots["score"][slot] = name
        elif named_for("judge", [before + after]):
            slots["judge"][slot] = name
    if len(slots["judge"]) < 2 or slots["judge"].keys() != slots["score"].keys():
        return {}
    return {name: slots["score"][slot] for slot, name in slots["judge"].items()}
