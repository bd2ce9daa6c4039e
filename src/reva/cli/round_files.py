"""The files of `reva assign`, as keywords of `reva.assign`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import polars as pl

from reva.cli import common
from reva.cli.console import say
from reva.cli.reading import Reading
from reva.core.errors import RevaError
from reva.core.names import encode
from reva.core.scores import Scores
from reva.reading.formats.tables import read_table
from reva.reading.rosters import lists as rosters
from reva.reading.rosters import pairs as pair_lists


@dataclass(frozen=True)
class RoundFiles:
    """`keywords` are for `reva.assign`; `entries` and `judges` are the two lists as they were read."""

    keywords: dict[str, Any]
    entries: pl.DataFrame
    judges: pl.DataFrame


def read_so_far(path: str | None, reading: Reading) -> Scores | None:
    so_far = None if path is None else reading.read(path)
    if not isinstance(so_far, Scores | None):
        raise RevaError(f"{path} does not hold judges' scores.")
    if so_far is None and (unused := reading.options().keys() - {"case_sensitive", "lower_is_better"}):
        raise RevaError(f"--{min(unused).replace('_', '-')} says how to read --scores, which was not given.")
    if so_far is not None:
        say(so_far.summary)
        common.say_notes(so_far.notes)
    return so_far


def read_round(
    reading: Reading,
    entries: str | None,
    judges: str | None,
    so_far: Scores | None,
    load: int | None,
    conflicts: str | None,
    pending: str | None,
    bids: str | None,
    affinities: str | None,
) -> RoundFiles:
    wishes = {name: read_table(path) for name, path in (("bids", bids), ("affinities", affinities)) if path}

    barred: list[tuple[str, str]] = []
    if conflicts is not None:
        pairs, notes = pair_lists.read_conflicts(conflicts)
        common.say_notes(notes)
        barred += pairs.rows()

    def roster(path: str | None, role: str, read: Callable[..., tuple[pl.DataFrame, list[str]]]) -> pl.DataFrame:
        source: Any = path
        if path is None:
            readers = {"bids": pair_lists.read_bids, "affinities": pair_lists.read_affinities}
            frames = [readers[name](table)[0] for name, table in wishes.items()]
            source = {role: _names_in([*frames, *([] if so_far is None else [so_far.table])], role, reading)}
        frame, notes = read(source, case_sensitive=reading.case_sensitive, conflicts=barred)
        common.say_notes(notes)
        return frame

    items, panel = roster(entries, "item", rosters.read_entries), roster(judges, "judge", rosters.read_judges)
    loads = {judge: load if own is None else own for judge, own in panel.select("judge", "load").iter_rows()}
    keywords = {
        "items": items["item"],
        "judges": loads if any(limit is not None for limit in loads.values()) else panel["judge"],
        "conflicts": barred,
        "pending": pending,
        "tracks": dict(items.select("item", "tracks").iter_rows()),
        "judge_tracks": dict(panel.select("judge", "tracks").iter_rows()),
        "emails": dict(panel.select("judge", "email").iter_rows()),
        "case_sensitive": reading.case_sensitive,
    }
    return RoundFiles(keywords | wishes, items, panel)


def _names_in(frames: list[pl.DataFrame], role: str, reading: Reading) -> pl.Series:
    if not frames:
        raise RevaError("Give the entries and the judges, as in: reva assign entries.csv judges.csv --reviews 3")
    return encode(*(frame[role].cast(str) for frame in frames), case_sensitive=reading.case_sensitive).names
