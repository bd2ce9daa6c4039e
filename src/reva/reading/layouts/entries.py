"""The single places in ranked lists, whatever their layout, and how they become Lists."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.lists import Lists
from reva.core.names import MISSING, Encoded
from reva.core.notes import Note, Setting
from reva.core.provenance import Provenance
from reva.core.wording import counted, quoted
from reva.reading.columns import ORDINALS
from reva.reading.layouts.layout import Options, encoded_names
from reva.reading.provenance import TableProvenance
from reva.reading.table import Table

_NUMBERED = r"(?i)^\s*(?:[T=#P]-?)?(\d+)(?:(?:st|nd|rd|th)\b\D*|=)?$"
_SPELLED = r"(?i)^\s*({})(\s+(choice|place|preference|pick))?\s*$"
PLACE = f"{_NUMBERED}|{_SPELLED.format('|'.join(ORDINALS))}"
_UNPLACED = r"(?i)^\s*(nc|dq|dsq|dnf|dnq|ret|retired|r|cut|mc|disqualified|not classified)\s*$"
_ABSENT = r"(?i)^\s*(dns|wd|w/d|withdrawn|nr|unranked)\s*$"
_LAST = 2**30


@dataclass(frozen=True)
class Entries:
    """One entry an item in a list. A lower `rank` is better; NaN or MISSING marks an empty place."""

    items: pl.Series
    judges: pl.Series
    item: Ints
    judge: Ints
    rank: Floats
    layout: str
    notes: tuple[Note, ...] = ()
    weight: Floats | None = None  # One a list.
    rating: Floats | None = None  # Higher is better.
    row: Ints | None = None  # Positions in the table.
    unlisted: str = "unseen"


def ranks_in(table: Table, columns: Sequence[str]) -> tuple[Floats, tuple[Note, ...]]:
    """Column after column. Ranks may read `2nd`, `Second`, or `T2` and `=2` for a tie; non-finishers come last."""
    ranks, unplaced = [], np.zeros(len(table), dtype=bool)
    for name in columns:
        cells = table.values(name)
        own = replace(table, frame=cells.to_frame(), origin=None)
        if cells.dtype == pl.String and cells.cast(pl.Float64, strict=False).null_count() > cells.null_count():
            unplaced |= cells.str.contains(_UNPLACED).fill_null(False).to_numpy()
            cells = _in_digits(cells).str.replace(_UNPLACED, str(_LAST))
            own = own.adding(cells.str.replace(_ABSENT, ""))
        ranks.append(own.marks(name))
    said = f"Those who did not finish or were not classified come last in their list ({table.where(unplaced)})."
    return np.concatenate(ranks), (table.note("unplaced", unplaced, said),) if unplaced.any() else ()


def _in_digits(cells: pl.Series) -> pl.Series:
    if cells.str.contains(_SPELLED.format("|".join(ORDINALS))).any():
        for place, word in enumerate(ORDINALS, 1):
            cells = cells.str.replace(_SPELLED.format(word), str(place))
    return cells.str.replace(_NUMBERED, "$1")


def names_in(columns: Collection[pl.Series], options: Options) -> Encoded:
    """Columns of names, where a dash or `N/A` fills an empty place."""
    encoded = encoded_names(options, *columns)
    given = options.get("missing", ())
    codes = [str(code).lower() for code in (given if isinstance(given, list | tuple) else [given])]
    fillers = r"(?i)^([-\u2013\u2014]+|#?n/a|undervote|overvote|skipped|\(?blank\)?)$"
    is_filler = encoded.names.str.contains(fillers) | encoded.names.str.to_lowercase().is_in(codes)
    if not is_filler.any():
        return encoded
    empty = np.append(is_filler.to_numpy(), True)
    note = Note("empty-place", f"Read {quoted(encoded.names.filter(is_filler))} as an empty place, not as a name.")
    return Encoded(encoded.names, tuple(np.where(empty[c], MISSING, c) for c in encoded.codes), (*encoded.notes, note))


def lists_of(entries: Entries, table: Table | None = None) -> Lists:
    kept: Ints = np.flatnonzero((entries.item != MISSING) & (entries.judge != MISSING) & ~np.isnan(entries.rank))
    if table is not None:
        table.check_widths()
    if not len(kept):
        raise RevaError("Every list is empty.") if table is None else table.error(None, "there is no ranked item.")
    kept, notes = _without_repeats(entries, kept, table)
    has_rows = table is not None and entries.row is not None
    return Lists(
        entries.items,
        entries.judges,
        _some(entries.item, kept),
        _some(entries.judge, kept),
        _some(entries.rank, kept),
        weight=entries.weight,
        rating=None if entries.rating is None else _some(entries.rating, kept),
        unlisted=entries.unlisted,
        notes=(*(() if table is None else table.notes), *entries.notes, *notes),
        provenance=TableProvenance(table, entries.layout) if table and has_rows else Provenance(entries.layout),
        positions=_some(entries.row, kept) if has_rows else None,
    )


def _without_repeats(entries: Entries, kept: Ints, table: Table | None) -> tuple[Ints, list[Note]]:
    """Where a row is one place, a later row is a later word. Within one ballot or column, the higher place counts."""
    narrowest = np.int32 if len(entries.judges) * len(entries.items) < 2**31 else np.int64  # It sorts faster.
    keys = _some(entries.judge, kept).astype(narrowest) * len(entries.items) + _some(entries.item, kept)
    if np.diff(np.sort(keys)).all():
        return kept, []
    is_by_row = table is not None and len(entries.item) <= len(table)
    order = np.arange(len(keys))[::-1] if is_by_row else np.argsort(entries.rank[kept], kind="stable")
    counting = np.sort(order[np.unique(keys[order], return_index=True)[1]])
    dropped = np.delete(kept, counting)
    name, judge = entries.items[int(entries.item[dropped[0]])], entries.judges[int(entries.judge[dropped[0]])]
    if table is None or entries.row is None:
        raise RevaError(f"{name!r} is in {judge} twice. Give each item one place in a list.", kind="repeats")
    if is_by_row and len(dropped) > max(3, 0.3 * len(kept)):
        cause = (
            f"{len(dropped):,} of {len(kept):,} rows repeat an item in their list, as {judge!r} does {name!r}. Give "
        )
        raise table.error(
            None, cause, Setting("judge"), " all the columns that tell one list from the next.", kind="repeats"
        )
    said = (
        f"Where a list holds an item twice, as {judge!r} does {name!r}, the {'last' if is_by_row else 'higher place'} "
        f"counts: {counted(len(dropped), 'repeat')} left out ({table.where(entries.row[dropped])})."
    )
    return kept[counting], [table.note("repeats", entries.row[dropped], said)]


def _some(values: Any, kept: Ints) -> Any:
    """The values at ascending positions, with no copy where those are all."""
    return values if len(kept) == len(values) else values[kept]
