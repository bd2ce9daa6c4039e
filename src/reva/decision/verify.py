"""Redo a decision from its record."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

from reva import __version__
from reva.core.errors import RevaError
from reva.core.notes import Note
from reva.core.wording import listed
from reva.decision import record
from reva.decision.decide import decide
from reva.decision.impossible import laid_out
from reva.decision.outcome import lottery_by_rank, settle
from reva.decision.result import Decision, Terms, unranked
from reva.decision.wording import entries
from reva.ranking.rank import rank

_SELECTED, _GRADED = ("item", "rank", "selected", "probability", "reserve"), ("item", "rank", "grade")
_SHORTEST_FINGERPRINT = 16
_SAME_ODDS = 0.05


def verify(
    source: str | os.PathLike[str] | bytes | IO[bytes], *, fingerprint: str | None = None, refit: bool = True
) -> Decision:
    """The Decision in a record, redone from its estimates, rules and seed. RevaError if the record was changed.

    Give the `fingerprint` from the minutes, or its first 16 characters, to be sure that this is the same record.
    With `refit`, `info["today"]` and the first note say whether today's model would decide otherwise.
    """
    name, data = _opened(source)
    files = record.unpacked(data, name)
    own, given = record.fingerprint(files), "".join((fingerprint or "").lower().split())
    if fingerprint is not None and len(given) < _SHORTEST_FINGERPRINT:
        raise RevaError(f"Give at least {_SHORTEST_FINGERPRINT} characters of the fingerprint.", kind="bad-option")
    if not own.startswith(given):
        raise RevaError(f"{name} is not the record with that fingerprint. Its own is {own}.", kind="changed")
    try:
        stored = record.Stored(files, name)
        terms, outcome = stored.terms(), stored.table("outcome")
        decision = settle(terms)
        shared = {*decision.table.columns} & {*outcome.columns} - {"route"}  # Routes may be reworded.
        columns = pl.selectors.by_name(sorted(shared.union(_GRADED if terms.rules.is_grading else _SELECTED)))
        is_same = _has_true_tickets(terms) and decision.table.select(columns).equals(outcome.select(columns))
    except (LookupError, TypeError, ValueError, AttributeError, pl.exceptions.PolarsError) as error:
        if isinstance(error, RevaError) and error.note.kind == "newer-format":
            raise
        raise RevaError(f"{name} was changed: its files do not fit together ({error}).", kind="changed") from None
    if not is_same:
        raise RevaError(f"{name} was changed: its estimates, rules and seed do not give its outcome.", kind="changed")
    decision = replace(decision, table=outcome, info={**decision.info, "reva": stored.summary["reva"]}, stored=data)
    return _with_today(decision) if refit else decision


def _opened(source: str | os.PathLike[str] | bytes | IO[bytes]) -> tuple[str, bytes]:
    if not isinstance(source, str | os.PathLike):
        if not isinstance(source, bytes) and not hasattr(source, "read"):
            raise RevaError(f"verify takes a record's path or bytes, not {type(source).__name__}.", kind="bad-option")
        return "The file", source if isinstance(source, bytes) else source.read()
    try:
        return Path(source).name, Path(source).expanduser().read_bytes()
    except OSError as error:
        raise RevaError(f"Cannot read {source}: {error.strerror}.", kind="no-file") from None


def _has_true_tickets(terms: Terms) -> bool:
    """Tickets by chance came from the model, and can only be held against the rules. Others are laid out anew."""
    for contest, chosen in () if terms.rules.is_grading else laid_out(terms):
        stored = terms.lotteries[contest.track]
        if terms.rules.lottery != "chance":
            redone = lottery_by_rank(terms, contest, chosen)
            if not (np.array_equal(stored.pool, redone.pool) and np.array_equal(stored.tickets, redone.tickets)):
                return False
        if not contest.limits.are_kept(stored.outcomes()).all():
            return False
    return True


def _with_today(decision: Decision) -> Decision:
    today = f"Today's model (reva {__version__}), fitted anew to the recorded inputs,"
    same: bool | None
    try:
        moved = _moved(decision, _refitted(decision))
    except RevaError as error:
        same, moved, note = None, [], Note("today", f"{today} cannot be compared with the record: ", error.note)
    else:
        differs = f"would treat {entries(len(moved))} differently: {listed(moved, 10)}. The record's outcome stands."
        same, note = not moved, Note("today", f"{today} {differs if moved else 'agrees with the record.'}", names=moved)
    info = {**decision.info, "today": {"same": same, "differ": moved}}
    return replace(decision, info=info, notes=(note, *decision.notes))


def _refitted(decision: Decision) -> Decision:
    old, attributes = decision.ranking, decision.terms.attributes
    options = {"unlisted": old.info.get("unlisted", "unseen"), "history": old.past, **old.info["options"]}
    ranking = rank(old.data, old.info["method"], within=old.within, exclude=unranked(old), **options)
    known = attributes.select(old.table["item"].alias("item id"), pl.all()).unique("item id", maintain_order=True)
    return decide(ranking, entries=known, **decision.rules.given())


def _moved(old: Decision, new: Decision) -> list[str]:
    """The entries with another grade, or other odds. Any change to a lottery changes its draw, which says nothing."""
    column, keys = "grade" if old.rules.is_grading else "probability", ["item", *filter(None, [old.ranking.within])]
    before, after = (d.ranking.table.select(keys).with_columns(outcome=d.ranked[column]) for d in (old, new))
    both = before.join(after, on=keys, how="left", maintain_order="left")
    was, now = pl.col("outcome"), pl.col("outcome_right")
    differs = was.ne_missing(now) if old.rules.is_grading else (was - now).abs() > _SAME_ODDS
    return both.filter(differs.fill_null(True))["item"].to_list()
