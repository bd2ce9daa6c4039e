"""Judges' notes on comparisons. Games and lists hold no comments, so these are kept beside a decision's record."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from reva.core.names import locate
from reva.core.scores import Scores
from reva.decision.comments import cleaned
from reva.decision.mentions import OTHER_ENTRY
from reva.decision.result import Decision

COLUMN = "note"
_SHORTEST_NUMBER = 3  # digits; a shorter candidate number is as likely to be a count


class Remark(NamedTuple):
    """A note on the `entries` as they were shown, which were given these `places`."""

    judge: str
    entries: list[str]
    places: list[float]
    note: str


def for_entrants(decision: Decision, remarks: list[Remark], judges: list[str]) -> dict[str, list[str]]:
    """Each entry's notes, without anyone else's name. A note may be about a rival, so each says where it arose."""
    rows = [(remark, at) for remark in remarks for at in range(len(remark.entries))]
    items, panel = decision.ranking.data.items, pl.Series(judges)
    item = locate(pl.Series([remark.entries[at] for remark, at in rows]), items)
    judge = locate(pl.Series([remark.judge for remark, _ in rows]), panel)
    reviews = replace(decision.ranking, data=Scores(items, panel, item, judge, np.zeros(len(rows))))
    texts = pl.DataFrame({COLUMN: [_without_numbered_rivals(*row) for row in rows]})
    texts = cleaned(texts, replace(decision, terms=replace(decision.terms, ranking=reviews)), [])
    found = defaultdict(list)
    for (remark, at), text in zip(rows, texts[COLUMN], strict=True):
        found[remark.entries[at]].append(f"{_occasion(remark, at)}\n{text}")
    return {name: sorted(texts) for name, texts in found.items()}


def _without_numbered_rivals(remark: Remark, at: int) -> str:
    text = remark.note
    for name in {*remark.entries} - {remark.entries[at]}:
        if name.isdigit() and len(name) >= _SHORTEST_NUMBER:
            text = re.sub(rf"\b{name}\b", OTHER_ENTRY, text)
    return text


def _occasion(remark: Remark, at: int) -> str:
    if len(remark.entries) == 1:
        return "From a reviewer who had just seen your entry:"
    if len(remark.entries) > 2:
        return f"On {len(remark.entries)} entries, among which yours was given place {remark.places[at]:g}:"
    lead = remark.places[1 - at] - remark.places[at]
    outcome = "found them even" if not lead else "preferred yours" if lead > 0 else "preferred the other"
    return f"From a reviewer who saw yours {('first', 'second')[at]} of two, and {outcome}:"
