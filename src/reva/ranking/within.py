"""Put the rankings of separate groups together."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import partial

import polars as pl

from reva.core.convert import Data
from reva.core.notes import Note
from reva.core.wording import counted, listed
from reva.ranking.result import Ranking
from reva.ranking.table import attribute_columns

_MOST_ALIKE = 4


def joined(rankings: dict[str, Ranking], data: Data, column: str) -> Ranking:
    rankings = dict(sorted(rankings.items(), key=lambda entry: _natural(entry[0])))
    first = next(iter(rankings.values()))
    given, attributes = column, attribute_columns(first.table, data.attributes.columns)
    repeated = [name for name in attributes if name.casefold() == given.strip().casefold()]
    column = "group" if column in (*first.table.drop(repeated).columns, "judge", "leniency", "noise") else column
    info = {name: first.info[name] for name in ("method", "options", "top", "lower_is_better")}
    info |= {"unlisted": first.info["unlisted"]} if "unlisted" in first.info else {}
    info |= {"input": data.summary, "within": column} | ({} if column == given else {"grouped_by": given})
    for verdict in ("converged", "optimal"):
        if verdict in first.info:
            info[verdict] = all(ranking.info[verdict] for ranking in rankings.values())
    info["groups"] = {name: {**ranking.info, "notes": ranking.notes} for name, ranking in rankings.items()}
    notes = (within_note(column, len(rankings), "group"), *_merged_notes(rankings))
    table = _stacked({name: ranking.table.drop(repeated) for name, ranking in rankings.items()}, column)
    return Ranking(
        table, notes, info, data, first.top, column, None, partial(_judges, rankings, column), parts=rankings
    )


def within_note(column: str, count: int, noun: str) -> Note:
    return Note("within", f"Ranked within {column!r}: {counted(count, noun)}, each on its own. Ranks restart in each.")


def _natural(name: str) -> list[str | int]:
    """Room 2 comes before Room 10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]{1,18})", name.casefold()))]


def _stacked(tables: dict[str, pl.DataFrame], column: str) -> pl.DataFrame:
    labels = [name for name, table in tables.items() for _ in range(table.height)]
    return pl.concat(tables.values(), how="diagonal_relaxed").insert_column(0, pl.Series(column, labels, pl.String))


def _judges(rankings: dict[str, Ranking], column: str) -> pl.DataFrame:
    return _stacked({name: ranking.judges for name, ranking in rankings.items()}, column)


def _merged_notes(rankings: dict[str, Ranking]) -> list[Note]:
    """What all groups say is said once. What many say of one kind is shown for one, and the others are named."""
    kinds: dict[str, list[tuple[str, Note]]] = defaultdict(list)
    for group, ranking in rankings.items():
        for note in ranking.notes:
            kinds[note.kind or note].append((group, note))
    notes: list[Note] = []
    for said in kinds.values():
        sayers: dict[Note, list[str]] = defaultdict(list)
        for group, note in said:
            sayers[note].append(group)
        notes += [note for note, groups in sayers.items() if len(groups) == len(rankings)]
        some = {note: groups for note, groups in sayers.items() if len(groups) < len(rankings)}
        lines = [Note("", f"{listed(groups)}: ", note) for note, groups in some.items()]
        if len(lines) > _MOST_ALIKE:
            others = [group for groups in list(some.values())[1:] for group in groups]
            lines = [Note("", lines[0], f" (Likewise {listed(others)}, with figures of their own in the JSON output.)")]
        notes += lines
    return notes
