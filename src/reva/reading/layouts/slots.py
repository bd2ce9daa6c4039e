"""Reviews side by side: an item with `Reviewer 1, Score 1, Reviewer 2, Score 2`, or a judge with numbered items."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from reva.core.wording import quoted
from reva.reading.columns import hints_at, named_for, plain, words
from reva.reading.criteria import grade_values
from reva.reading.evidence import Evidence
from reva.reading.layouts import score_rows
from reva.reading.layouts.layout import Layout, Options, Proposal, encoded_names
from reva.reading.layouts.marks import Marks, Sheet
from reva.reading.layouts.scoring import MarkedScores, scores_of
from reva.reading.table import ROW, Table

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


def _beside(evidence: Evidence) -> dict[str, str]:
    """Three or more columns of names, each followed by its score: `first_name, first_score, second_name` and so on."""
    return {
        name.name: score.name
        for name, score in pairwise(evidence.columns[:_MOST_COLUMNS])
        if not name.is_numeric and score.is_numeric and hints_at("score", score.name)
        if set(words(name.name)) & set(words(score.name))
    }


def propose(evidence: Evidence) -> Iterator[Proposal]:
    given, table = evidence.given, evidence.table
    for role, other in (("judge", "item"), ("item", "judge")):
        if role in given or "score" in given:
            names = table.several(given.get(role))
            if len(names) < 2 or len(scores := table.several(given.get("score"))) != len(names):
                continue
            found, slots = dict(zip(names, scores, strict=True)), {key: given[key] for key in (role, "score")}
        else:
            found = numbered(table.visible, role, "score")
            if role == "item" and not numbered(table.visible, "judge", "score"):
                found = found or _beside(evidence)
            if len(found) < (3 if role == "item" else 2):  # Two items with their points are a game.
                continue
            slots = {role: list(found), "score": list(found.values())}
        namers = evidence.namers(other, [evidence[name] for name in (*found, *found.values())])
        choices = [(column.name, cost) for column, cost in namers if other == "item" or cost <= 0.5]
        for name, cost in [(given[other], 0.0)] if other in given else choices or [(ROW, 0.5)]:
            yield Proposal({other: name, **slots}, cost - 1.5)


def build(table: Table, options: Options) -> MarkedScores:
    values = table.several(options["score"])
    role, other = ("judge", "item") if len(table.several(options["judge"])) == len(values) else ("item", "judge")
    table, side = table.named_by(options[other])
    table, names = score_rows.without_headers(table, [side], values), table.several(options[role])
    table = table if "as_written" in options else score_rows.without_margins(table, side)
    across = encoded_names(options, *map(table.values, names))
    down = encoded_names(options, table.values(side))
    row, slot, score = table.grid(values, grade_values(options))
    found = {role: (across.names, np.stack(across.codes)[slot, row]), other: (down.names, down.codes[0][row])}
    marks = Marks(found["judge"][0], found["item"][0], found["judge"][1], found["item"][1], score, row)
    described = f"{role}: {quoted(names)}; {other}: {side!r}; score: {quoted(values, 12)}"
    table = table.noting(*across.notes, *down.notes)
    sheet = Sheet(table, described, (side, *names), tuple(values), None, role == "judge")
    return scores_of(marks, sheet, options)


LAYOUT = Layout("slots", "judge item score weight title", propose, build)
