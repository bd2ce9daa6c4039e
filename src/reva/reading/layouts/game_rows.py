"""A table's rows read as games, and which of them can be used."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.names import MISSING, encode
from reva.core.wording import counted
from reva.reading import cells
from reva.reading.columns import named_for
from reva.reading.layouts.game_columns import find_game_columns
from reva.reading.layouts.outcomes import read_outcomes
from reva.reading.table import Table

_VENUES = {"h": 1, "home": 1, "a": -1, "away": -1, "@": -1, "n": 0, "neutral": 0}
_NOT_PLAYED = r"(?i)^(status_)?(scheduled|postponed|cancell?ed|abandoned|upcoming|not (started|played))$"


class GameRows:
    """Arrays with one entry a row of the table, shared by every selection of its games."""

    def __init__(
        self, table: Table, given: Mapping[str, str | None], day_first: bool | None, low_wins: bool, exact_names: bool
    ) -> None:
        self.found = found = find_game_columns(table, given)
        table.check_widths()
        table = table.without(table.repeats_header(*table.columns), "that repeated the header")
        self.table, self.day_first, self._low_wins = table, day_first, low_wins
        encoded = encode(table.values(found.a), table.values(found.b), case_sensitive=exact_names)
        self.names, (self.a, self.b) = encoded.names, encoded.codes
        self.notes = table.notes + encoded.notes
        self.result, self.points = read_outcomes(table, found, self.names, self.a, self.b, low_wins)
        if low_wins and self.points is None:
            raise table.error(None, "--lower-is-better applies to points, and these games have none.")
        self.home = self._home()
        self.usable = self._usable()
        self.weight = row_weights(table, found.weight, self.usable)

    @cached_property
    def dates(self) -> Floats | None:
        if self.found.date is None:
            return None
        named = (self.a != MISSING) & (self.b != MISSING)  # A row of totals has no sides, and a label for its date.
        dates = np.full(len(named), np.nan)
        dates[named] = (self.table if named.all() else self.table.take(named)).dates(self.found.date, self.day_first)
        return dates

    @property
    def layout(self) -> str:
        found = self.found
        parts = [f"{found.a!r} {'beat' if found.a_won else 'against'} {found.b!r}"]
        if self.points is not None:
            source = " and ".join(map(repr, found.points or [found.result]))
            parts.append(f"points from {source} ({'fewer' if self._low_wins else 'more'} is better)")
        elif not found.a_won:
            parts.append(f"the winner from {found.winner or found.result!r}")
        if found.host:
            unless = f" unless {found.neutral!r}" if found.neutral else ""
            parts.append(f"{found.a if found.host > 0 else found.b!r} at home{unless}")
        if found.weight:
            parts.append(f"each counted {found.weight!r} times")
        return ", ".join(parts)

    def _home(self) -> Ints:
        table, found = self.table, self.found
        home = np.full(len(table), found.host, dtype=np.int8)
        if (found.a_won or found.by_opponent) and (venue := table.find("venue")):
            encoded = encode(table.values(venue))
            sides = [_VENUES.get(cells.simplified(cell)) for cell in encoded.names]
            if None not in sides:  # Otherwise the column names grounds or towns.
                home = np.array([*sides, 0], dtype=np.int8)[encoded.codes[0]]
        if found.by_opponent and (at_home := table.find("at_home", besides=[found.a])):
            home = np.where(table.flags(at_home), 1, -1).astype(np.int8)
        if found.neutral:
            home[table.flags(found.neutral)] = 0
        return home

    def _usable(self) -> Ints:
        usable = np.ones(len(self.table), dtype=bool)

        def skip(rows: Flags, why: str) -> None:
            if (rows := rows & usable).any():
                usable[rows] = False
                self.notes += (f"Skipped {counted(int(rows.sum()), 'game')} {why} ({self.table.where(rows)}).",)

        skip(np.isnan(self.result), "with no result, as not yet played")
        for status in named_for("status", self.table.columns)[:1]:
            is_off = self.table.text(status).str.contains(_NOT_PLAYED).fill_null(False).to_numpy()
            skip(is_off, f"that {status!r} marks as not played")
        skip((self.a == MISSING) | (self.b == MISSING), "with a missing name")
        if (bye := (self.names.str.to_lowercase() == "bye").arg_true()).len():
            skip(np.isin(self.a, bye) | np.isin(self.b, bye), "against a bye, which is no team")
        skip(self.a == self.b, "in which a team plays itself")
        if self.points is not None:
            skip(np.isnan(self.points[0]), "with a winner but no points")
        if self.found.by_opponent and (mirrored := self._mirrored(usable)).any():
            if self.found.date or 2 * mirrored.sum() == usable.sum():
                skip(mirrored, "already listed from the other side")
            else:
                self.notes += (
                    f"Some games may be listed from both sides ({self.table.where(mirrored)}). With no date to tell, "
                    "each row was counted.",
                )
        if not usable.any():
            raise self.table.error(None, " ".join(["there is no game to rate.", *self.notes]))
        return np.flatnonzero(usable)

    def _mirrored(self, usable: Flags) -> Flags:
        """One row of each two that tell of the same game from its two sides."""
        points = np.stack([self.result, 1 - self.result]) if self.points is None else self.points
        turned = self.a > self.b
        games = np.stack([self.a, self.b, *points])
        frame = pl.DataFrame(np.where(turned, games[[1, 0, 3, 2]], games).T, orient="row")
        if self.found.date:
            frame = frame.with_columns(day=self.table.text(self.found.date))
        own, other = (pl.col(side).cast(pl.Int32) for side in ("turned", "straight"))
        paired = (own.cum_sum() <= other.sum()).over(frame.columns)
        frame = frame.with_columns(turned=turned & usable, straight=~turned & usable)
        return frame.select(paired & pl.col("turned")).to_series().to_numpy()


def row_weights(table: Table, column: str | None, used: Ints) -> Floats:
    """How many times each row counts; only the rows `used` need a weight."""
    if column is None:
        return np.ones(len(table))
    weights = table.numbers(column)
    if (bad := ~(weights[used] >= 0) | (weights[used] > 1e15)).any():
        raise table.error(int(used[bad.argmax()]), f"the weight in column {column!r} must be a number from 0 to 1e15.")
    if not weights[used].any():
        raise table.error(None, f"every weight in column {column!r} is 0.")
    return weights
