"""A row an item, with numbered reviews side by side: `Reviewer 1, Score 1, Reviewer 2, Score 2`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from reva.core.names import encode
from reva.core.wording import quoted
from reva.reading.columns import named_for, plain, words
from reva.reading.criteria import grade_values
from reva.reading.evidence import Evidence
from reva.reading.layouts import score_rows
from reva.reading.layouts.layout import Layout, Options, Proposal
from reva.reading.layouts.marks import MarkedScores, Marks, Sheet, scores_of
from reva.reading.table import Table

_SLOT = re.compile(r"(\D*?)(\d+(?:st|nd|rd|th)?|\b(?:[a-f]|first|second|third|primary|secondary|tertiary)\b)(\D*)")
_COPY = re.compile(r"(?: \(\d+\)|\.\d+)$")  # how we, and pandas, tell repeated headers apart
_MOST_COLUMNS = 500


def numbered(headers: list[str], of_names: str, of_values: str) -> dict[str, str]:
    """Each numbered column for one role, with the column of the same number for another."""
    slots: dict[str, dict[str, str]] = {of_names: {}, of_values: {}}
    originals = set(map(partial(_COPY.sub, ""), filter(_COPY.search, headers[:_MOST_COLUMNS])))
    for name in headers[:_MOST_COLUMNS]:
        if (bare := _COPY.sub("", name)) in originals:
            before, slot, after = plain(bare), name.removeprefix(bare), ""
        elif match := _SLOT.fullmatch(" ".join(words(name))):
            before, slot, after = (part.replace(" ", "") for part in match.groups())
        else:
            continue
        if named_for(of_values, [before, after]):
            slots[of_values][slot] = name
        elif named_for(of_names, [before + after]) and (slot not in slots[of_names] or after == "id"):
            slots[of_names][slot] = name
    if len(slots[of_names]) < 2 or slots[of_names].keys() != slots[of_values].keys():
        return {}
    return {name: slots[of_values][slot] for slot, name in slots[of_names].items()}


def propose(evidence: Evidence) -> Iterator[Proposal]:
    given, table = evidence.given, evidence.table
    if "judge" in given or "score" in given:
        judges = table.several(given.get("judge"))
        if len(judges) < 2 or len(scores := table.several(given.get("score"))) != len(judges):
            return
        found, reviews = dict(zip(judges, scores, strict=True)), {role: given[role] for role in ("judge", "score")}
    elif found := numbered(table.visible, "judge", "score"):
        reviews = {"judge": list(found), "score": list(found.values())}
    else:
        return
    items = evidence.namers("item", [evidence[name] for name in (*found, *found.values())])
    for item, cost in [(given["item"], 0.0)] if "item" in given else [(c.name, cost) for c, cost in items]:
        yield Proposal({"item": item, **reviews}, cost - 1.5)


def build(table: Table, options: Options) -> MarkedScores:
    judges, values = table.several(options["judge"]), table.several(options["score"])
    table, item = table.named_by(options["item"])
    table = score_rows.without_headers(table, [item], values)
    table = table if "as_written" in options else score_rows.without_margins(table, item)
    panel = encode(*map(table.values, judges), case_sensitive="case_sensitive" in options)
    items = encode(table.values(item), case_sensitive="case_sensitive" in options)
    row, slot, score = table.grid(values, grade_values(options.get("grades"), "lower_is_better" in options))
    marks = Marks(panel.names, items.names, np.stack(panel.codes)[slot, row], items.codes[0][row], score, row)
    described = f"judge: {quoted(judges)}; item: {item!r}; score: {quoted(values, 12)}"
    return scores_of(
        marks, Sheet(table.noting(*panel.notes, *items.notes), described, (item, *judges, *values)), options
    )


LAYOUT = Layout("slots", "judge item score weight title", propose, build)
