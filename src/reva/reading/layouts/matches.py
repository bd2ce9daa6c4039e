"""A table's rows as Games, once its two sides are known: results, dates, judges, and which rows can be used."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.names import MISSING, drop_unused, encode
from reva.core.notes import Setting
from reva.core.wording import counted, quoted
from reva.reading import cells
from reva.reading.columns import mentions, named_for, plain
from reva.reading.layouts.game_columns import game_columns
from reva.reading.layouts.layout import Options, encoded_names
from reva.reading.layouts.lineups import split_names
from reva.reading.layouts.marks import clusters
from reva.reading.layouts.outcomes import read_outcomes
from reva.reading.layouts.weights import row_weights, weight_column
from reva.reading.pasted import count_once
from reva.reading.provenance import DatedProvenance
from reva.reading.table import Table

SHARED_ROLES = "judge cluster covariates date neutral weight"
_VENUES = {"h": 1, "home": 1, "a": -1, "away": -1, "@": -1, "n": 0, "neutral": 0}
_NOT_PLAYED = r"(?i)^(status_)?(scheduled|postponed|cancell?ed|abandoned|upcoming|not (started|played))$"


def games_of(table: Table, options: Options) -> Games:
    """The options name `a` and `b`, or a `winner` and a `loser`."""
    table.check_widths()
    table = table.without(table.repeats_header(*table.columns[:20]), "that repeated the header")
    if "loser" not in options and len(table.several(options.get("winner"))) > 1:
        table, options = (_from_tallies if _are_tallies(table, options) else _from_verdicts)(table, options)
    rows = GameRows(table, options)
    table, found = rows.table, rows.found
    positions = None if len(rows.usable) == len(rows.a) else rows.usable
    own = slice(None) if positions is None else positions
    items, (a, b) = drop_unused(rows.names, rows.a[own], rows.b[own])
    judges = judge = None
    if rows.judge:
        table, column = table.named_by(rows.judge)
        encoded = encoded_names(options, table.values(column))
        codes = np.where(encoded.codes[0] == MISSING, len(encoded.names), encoded.codes[0])
        judges, (judge,) = drop_unused(encoded.names.extend_constant("(no name)", 1), codes[own])
    given = options.get("covariates", ())
    covariates = [name.strip() for text in ([given] if isinstance(given, str) else given) for name in text.split(",")]
    games = Games(
        items,
        a,
        b,
        rows.result[own],
        points=None if rows.points is None else (rows.points[0][own], rows.points[1][own]),
        home=rows.home[own],
        weight=row_weights(table, rows.weight, rows.usable)[own] if rows.weight else None,
        judges=judges,
        judge=judge,
        cluster=clusters(table, rows.cluster)[own] if rows.cluster else None,
        covariates={name: _gap(rows, name)[own] for name in covariates},
        ordered=not (found.a_won or found.by_opponent),
        notes=rows.notes,
        provenance=_GameProvenance(rows, options),
        positions=positions,
    )
    if "as_written" not in options:
        count_once(games)
    return games if "whole_sides" in options else split_names(games, options)


def _gap(rows: GameRows, name: str) -> Floats:
    """a's value less b's, from a pair of columns or from one that holds the difference. A blank is no difference."""
    if rows.table.matching(name):
        return np.nan_to_num(rows.table.numbers(rows.table.column(name)))
    of_a, of_b = map(rows.table.numbers, rows.found.statistic(rows.table, name))
    return np.nan_to_num(of_a - of_b)


def _are_tallies(table: Table, options: Options) -> bool:
    first = table.several(options["winner"])[0]
    is_flag = table.text(first).str.contains(r"(?i)^(true|false|yes|no|y|n|x)$").all()
    return table.is_numeric(first) or is_flag


def _from_verdicts(table: Table, options: Options) -> tuple[Table, Options]:
    """A column of verdicts for each of several judges, as a row for each verdict."""
    named, count = table.several(options["winner"]), len(table)
    verdict = pl.concat([table.text(name) for name in named]).alias(", ".join(named))
    judge = pl.Series("each column", named).gather(np.repeat(np.arange(len(named)), count))
    table = replace(table.take(np.tile(np.arange(count), len(named))).adding(verdict, judge), header=())
    return table.take(verdict.is_not_null().to_numpy()), {"judge": judge.name, **options, "winner": verdict.name}


def _from_tallies(table: Table, options: Options) -> tuple[Table, Options]:
    """A column of wins for each side, and perhaps one of draws, as a row for each outcome that occurred."""
    named = table.several(options["winner"])
    draws = [name for name in table.visible if mentions(name, "tie ties draw draws") and name not in named]
    named = [*named, *draws][:3]
    counts = np.column_stack(
        [np.nan_to_num(table.numbers(n)) if table.is_numeric(n) else table.flags(n) for n in named]
    )
    if counts.max() <= 1 and len(named) == 2 and (both := counts.min(axis=1) > 0).any():
        counts = np.c_[counts * ~both[:, None], both]
    is_decided = counts.max(axis=1) > 0
    table, counts = table.without(~is_decided, "with no winner"), counts[is_decided]
    row, outcome = np.nonzero(counts)
    verdict = pl.Series(" or ".join(named), ["a", "b", "draw"]).gather(outcome)
    table = replace(table.take(row).adding(verdict, pl.Series("wins", counts[row, outcome].astype(float))), header=())
    weighted = {"weight": "wins"} if (counts[row, outcome] != 1).any() else {}
    return table, {**options, "winner": verdict.name, "outcomes": "a,b", **weighted}


class GameRows:
    """Arrays with one entry a row of the table, shared by every selection of its games."""

    def __init__(self, table: Table, options: Options) -> None:
        roles = ("winner", "loser") if "loser" in options else ("a", "b")
        table, a = table.named_by(options[roles[0]])
        table, b = table.named_by(options[roles[1]])
        self.table, self._options = table, options
        self.found = found = game_columns(table, a, b, options)
        taken = (a, b, found.winner, found.result, *(found.points or ()))
        self.date = table.date_column(options.get("date"), besides=taken)
        self.weight, notes = weight_column(table, options.get("weight"), taken)
        # A match's referee did not choose its winner.
        free = [name for name in table.visible if name not in taken and not mentions(name, "referee list")]
        self.judge = options.get("judge") or ([] if found.points and found.host else named_for("judge", free)[:1])
        self.cluster = options.get("cluster") or named_for("cluster", free)[:1]
        encoded = encoded_names(options, table.values(a), table.values(b))
        self.names, (self.a, self.b) = encoded.names, encoded.codes
        self.notes = (*table.notes, *encoded.notes, *notes)
        self.result, self.points = read_outcomes(table, found, self.names, self.a, self.b, options)
        if options.get("lower_is_better") and self.points is None:
            raise table.error(None, Setting("lower_is_better"), " applies to points, and these games have none.")
        self.home = self._home()
        self.usable = self._usable()

    @cached_property
    def dates(self) -> Floats | None:
        if self.date is None:
            return None
        named = (self.a != MISSING) & (self.b != MISSING)  # A row of totals has no sides, and a label for its date.
        dates, table = np.full(len(named), np.nan), self.table if named.all() else self.table.take(named)
        dates[named] = table.dates(self.date, self._options.get("day_first"), self._options.get("date_format"))
        return dates

    @property
    def layout(self) -> str:
        found, options = self.found, self._options
        parts = [f"{found.a!r} {'beat' if found.a_won else 'against'} {found.b!r}"]
        if self.points is not None:
            source = " and ".join(map(repr, found.points or [found.result]))
            parts.append(f"points from {source} ({'fewer' if options.get('lower_is_better') else 'more'} is better)")
        elif not found.a_won:
            parts.append(f"the winner from {found.winner or found.result!r}")
            if (codes := options.get("outcomes", "a,b")) != "a,b":
                parts[-1] += f" ({(codes.split(',') if isinstance(codes, str) else codes)[0]} is a win for {found.a!r})"
        if found.host:
            unless = f" unless {found.neutral!r}" if found.neutral else ""
            parts.append(f"{found.a if found.host > 0 else found.b!r} at home{unless}")
        parts += [f"dated by {self.date!r}"] if self.date and plain(self.date) != "date" else []
        parts += [f"each counted {self.weight!r} times"] if self.weight else []
        parts += [f"judged by {quoted(self.table.several(self.judge))}"] if self.judge else []
        parts += [f"grouped by {quoted(self.table.several(self.cluster))}"] if self.cluster else []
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
                said = f"Skipped {counted(int(rows.sum()), 'game')} {why} ({self.table.where(rows)})."
                self.notes += (self.table.note("rows-left-out", rows, said),)

        skip(np.isnan(self.result), "with no result, as not yet played")
        for status in named_for("status", self.table.visible)[:1]:
            is_off = self.table.text(status).str.contains(_NOT_PLAYED).fill_null(False).to_numpy()
            skip(is_off, f"that {status!r} marks as not played")
        skip((self.a == MISSING) | (self.b == MISSING), "with a missing name")
        if (bye := (self.names.str.to_lowercase() == "bye").arg_true()).len():
            skip(np.isin(self.a, bye) | np.isin(self.b, bye), "against a bye, which is no team")
        if (unknown := self.names.str.to_lowercase().is_in(["tbd", "tba"]).arg_true()).len():
            skip(np.isin(self.a, unknown) | np.isin(self.b, unknown), "with a side yet to be decided")
        if self.points is not None and len(usable) > 3 and not self.points.any() and (self.result == 0.5).all():
            skip(usable.copy(), "at 0-0 like all the others, as not yet played")
        skip(self.a == self.b, "in which a team plays itself")
        if self.points is not None:
            skip(np.isnan(self.points[0]), "with a winner but no points")
        if self.found.by_opponent and "game" not in self._options and (mirrored := self._mirrored(usable)).any():
            if self.date or 2 * mirrored.sum() == usable.sum():
                skip(mirrored, "already listed from the other side")
            else:
                said = (
                    f"Some games may be listed from both sides ({self.table.where(mirrored)}). With no date to tell, "
                )
                self.notes += (self.table.note("mirrored", mirrored, said, "each row was counted."),)
        if not usable.any():
            raise self.table.error(None, "there is no game to rate.", *(p for note in self.notes for p in (" ", note)))
        return np.flatnonzero(usable)

    def _mirrored(self, usable: Flags) -> Flags:
        """One row of each two that tell of the same game from its two sides."""
        points = np.stack([self.result, 1 - self.result]) if self.points is None else self.points
        turned = self.a > self.b
        games = np.stack([self.a, self.b, *points])
        frame = pl.DataFrame(np.where(turned, games[[1, 0, 3, 2]], games).T, orient="row")
        if self.date:
            frame = frame.with_columns(day=self.table.text(self.date))
        own, other = (pl.col(side).cast(pl.Int32) for side in ("turned", "straight"))
        paired = (own.cum_sum() <= other.sum()).over(frame.columns)
        frame = frame.with_columns(turned=turned & usable, straight=~turned & usable)
        return frame.select(paired & pl.col("turned")).to_series().to_numpy()


class _GameProvenance(DatedProvenance):
    def __init__(self, rows: GameRows, options: Options) -> None:
        super().__init__(rows.table, rows.layout, options)
        self._rows, self.side_columns = rows, (rows.found.a, rows.found.b)

    def dates(self) -> Floats | None:
        return self._rows.dates

    def statistic(self, name: str) -> tuple[Floats, Floats]:
        of_a, of_b = self._rows.found.statistic(self.table, name)
        return self.table.numbers(of_a), self.table.numbers(of_b)

    def _day(self, typed: str) -> float:
        try:
            return float(Table(pl.DataFrame({"date": [typed]})).dates("date", self._style[0])[0])
        except RevaError:
            return np.nan
