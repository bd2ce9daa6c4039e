"""What files and frames say about a round, as keywords of `assign`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial, wraps
from os import PathLike
from typing import Any, TypeVar, cast

import numpy as np
import polars as pl

from reva.assignment.pairs import as_pairs
from reva.assignment.plan import Plan
from reva.assignment.roll import as_names
from reva.core.names import MISSING, locate, name_keys
from reva.core.notes import Note
from reva.core.observations import Observations
from reva.core.wording import counted, listed, quoted
from reva.reading.rosters import pairs as pair_lists
from reva.reading.rosters.aliases import entry_aliases, own_teams
from reva.reading.rosters.columns import as_table
from reva.reading.rosters.common import LEFT_OUT, Pairs, one_name_a_row, track_columns
from reva.reading.rosters.entries import read_entries
from reva.reading.rosters.judges import read_judges
from reva.reading.rosters.own_work import own_work
from reva.reading.table import Table

Assign = TypeVar("Assign", bound=Callable[..., Plan])
_READERS = {
    "conflicts": (pair_lists.read_conflicts, None),
    "pending": (pair_lists.read_pending, None),
    "bids": (pair_lists.read_bids, "bid"),
    "affinities": (pair_lists.read_affinities, "affinity"),
}


@dataclass(frozen=True)
class RoundLists:
    """`keywords` are for `assign`; `entries` and `judges` are the two lists as they were read."""

    keywords: dict[str, Any]
    entries: pl.DataFrame
    judges: pl.DataFrame
    notes: list[Note]


def reading_lists(assign: Assign) -> Assign:
    """Let `assign` take a file or a frame for its items or judges, and heed what the scores say besides scores."""

    @wraps(assign)
    def run(items: Any, judges: Any, **keywords: Any) -> Plan:
        notes: list[Note] = []
        keywords |= {"items": items, "judges": judges}
        if _is_roster(items) or _is_roster(judges):
            keywords = _with_rosters(keywords, notes)
        for data in (keywords.get("scores"), keywords.get("games"), keywords.get("lists")):
            if isinstance(data, Observations):
                keywords |= _without_withdrawn(keywords, data, notes) if data.withdrawn else {}
                keywords |= _with_barred(keywords, data, notes) if data.barred else {}
        plan = assign(**keywords)
        return replace(plan, notes=(*notes, *plan.notes)) if notes else plan

    return cast(Assign, run)


def _with_rosters(given: dict[str, Any], notes: list[Note]) -> dict[str, Any]:
    """What the caller gave outright wins over what a roster says."""
    sources = {
        side: given[side] if _is_roster(given[side]) else {side[:-1]: as_names(given[side], side)}
        for side in ("items", "judges")
    }
    pairs = {name: given[name] for name in _READERS if name in given}
    if given.get("ask", "score") != "score":
        pairs.pop("pending", None)  # Pending comparisons are no pairs of judge and item.
    lists = read_lists(*sources.values(), case_sensitive=given.get("case_sensitive", False), **pairs)
    notes += lists.notes
    keywords = given | lists.keywords
    keywords |= {"judges": given["judges"]} if isinstance(given["judges"], Mapping) else {}
    for name in ("authors", "tracks", "judge_tracks", "emails"):
        if isinstance(given.get(name), Mapping):
            keywords[name] = lists.keywords[name] | dict(given[name])
    return keywords


def _without_withdrawn(given: dict[str, Any], data: Observations, notes: list[Note]) -> dict[str, Any]:
    items = as_names(given["items"], "items")
    stays = locate(items, pl.Series(data.withdrawn)) == MISSING
    changes: dict[str, Any] = {"items": items.filter(stays)}
    if len(out := items.filter(~stays)):
        notes.append(Note(LEFT_OUT, f"Out of the running, and not dealt: {listed(out, 10)}.", names=out))
    if isinstance(given.get("tracks"), Mapping):
        changes["tracks"] = {item: tracks for item, tracks in given["tracks"].items() if str(item) not in set(out)}
    if isinstance(affinities := given.get("affinities"), np.ndarray) and affinities.shape[1:] == stays.shape:
        changes["affinities"] = affinities[:, stays]
    return changes


def _with_barred(given: dict[str, Any], data: Observations, notes: list[Note]) -> dict[str, Any]:
    """The scores may know a judge by a bare name or an address, so each stands for every judge that it could."""
    items, judges = as_names(given["items"], "items"), as_names(given["judges"], "judges")
    people: dict[str, list[str]] = {}
    for judge, item in data.barred:
        people.setdefault(item, []).append(judge)
    names = set(judges)
    pairs = {pair for pair in data.barred if pair[0] in names}
    pairs.update(own_work([], judges, authors=people, emails=given.get("emails"))[0])
    is_listed = dict(zip(people, locate(pl.Series(list(people)), items) != MISSING, strict=True))
    if barred := sorted(pair for pair in pairs if is_listed[pair[1]]):
        said = f"The scores rule out {counted(len(barred), 'more pair')}, as delegated or marked as a conflict."
        notes.append(Note("conflicts-read", said))
    conflicts = as_pairs(given.get("conflicts"), "conflicts", pair_lists.read_conflicts, notes)
    changes = {"items": items, "conflicts": barred + ([] if conflicts is None else conflicts.rows())}
    return changes if isinstance(given["judges"], Mapping) else changes | {"judges": judges}


def _is_roster(given: Any) -> bool:
    """Whether this is a file or a table, and not names."""
    is_path = isinstance(given, PathLike) or (isinstance(given, str) and "." in given)
    return is_path or isinstance(given, Table) or hasattr(given, "columns")


def read_lists(
    items: Any,
    judges: Any,
    *,
    load: int | None = None,
    columns: Mapping[str, str] | None = None,
    case_sensitive: bool = False,
    **pairs: Any,
) -> RoundLists:
    """`pairs` are the conflicts, pending reviews, bids and affinities. `columns` may name the item and the judge.

    Pairs may know a judge by number and an entry by an alias. Those of entries or judges that are out are dropped.
    """
    barred: Pairs = []
    shared: dict[str, Any] = {"case_sensitive": case_sensitive, "conflicts": barred}
    items, judges = one_name_a_row(as_table(items, "entries")), one_name_a_row(as_table(judges, "judges"))
    entries, item_notes = read_entries(items, column=(columns or {}).get("item"), **shared)
    panel, judge_notes = read_judges(judges, column=(columns or {}).get("judge"), **shared)
    notes = [*item_notes, *judge_notes]
    members = {number: judge for judge, ids in panel.select("judge", "ids").iter_rows() for number in ids}
    entries, panel = own_teams(entries, panel)
    known = {
        "item": _renaming(entries["item"], entry_aliases(entries), item_notes),
        "judge": _renaming(pl.concat([panel["judge"], panel["email"]]), members, judge_notes),
    }

    if any(panel["tracks"].list.len()) and any(entries["tracks"].list.len()):
        said = f"Judges see only entries that share their {quoted(track_columns(judges))}."
        notes.append(Note("tracks-kept", said))

    keywords: dict[str, Any] = {}
    for name, given in pairs.items():
        read, value = _READERS[name]
        frame = None if hasattr(given, "dtype") else as_pairs(given, name, partial(read, members=members), notes, value)
        keywords[name] = given if hasattr(given, "dtype") else None if frame is None else _renamed(frame, known)
    inline = _renamed(pl.DataFrame(barred, dict.fromkeys(("judge", "item"), pl.String), orient="row"), known).rows()
    loads = {judge: load if own is None else own for judge, own in panel.select("judge", "load").iter_rows()}
    keywords |= {
        "items": entries["item"],
        "judges": loads if any(limit is not None for limit in loads.values()) else panel["judge"],
        "conflicts": inline + ([] if keywords.get("conflicts") is None else keywords["conflicts"].rows()),
        "authors": {item: authors for item, authors in entries.select("item", "authors").iter_rows() if authors},
        "tracks": dict(entries.select("item", "tracks").iter_rows()),
        "judge_tracks": _judge_tracks(panel, entries),
        "emails": dict(panel.select("judge", "email").iter_rows()),
        "case_sensitive": case_sensitive,
    }
    return RoundLists(keywords, entries, panel, notes)


def _renaming(names: pl.Series, aliases: Mapping[str, str], notes: list[Note]) -> dict[str, str | None]:
    """By folded name: whom each alias stands for, and None for those left out. A listed name stands for itself."""
    out = [name for note in notes if note.kind == LEFT_OUT for name in note.names]
    meanings: dict[str, str | None] = {**dict.fromkeys(out), **aliases}
    keys, own = name_keys(pl.Series(list(meanings), dtype=pl.String)), set(name_keys(names))
    return {key: meaning for key, meaning in zip(keys, meanings.values(), strict=True) if key not in own}


def _renamed(pairs: pl.DataFrame, known: Mapping[str, Mapping[str, str | None]]) -> pl.DataFrame:
    for role, meanings in known.items():
        if meanings:
            spellings = pairs[role].unique().cast(pl.String)
            keys = zip(spellings, name_keys(spellings), strict=True)
            if changes := {spelling: meanings[key] for spelling, key in keys if key in meanings}:
                pairs = pairs.with_columns(pl.col(role).cast(pl.String).replace(changes)).drop_nulls(role)
    return pairs


def _judge_tracks(panel: pl.DataFrame, entries: pl.DataFrame) -> dict[str, list[str]]:
    """A track with a comma in its name was cut in two where a judge gives it."""
    whole = {track for tracks in entries["tracks"].to_list() for track in tracks if ", " in track}
    of_part = {part.lower(): track for track in sorted(whole) for part in track.split(", ")}
    return {
        judge: list(dict.fromkeys(of_part.get(track.lower(), track) for track in tracks))
        for judge, tracks in panel.select("judge", "tracks").iter_rows()
    }
