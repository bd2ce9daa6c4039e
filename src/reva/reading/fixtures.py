"""Games yet to be played, from a frame or a file."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.names import name_keys
from reva.core.provenance import Provenance
from reva.core.wording import quoted
from reva.reading import columns
from reva.reading.evidence import Evidence
from reva.reading.formats.tables import read_table
from reva.reading.layouts.game_columns import host_of
from reva.reading.layouts.player_columns import sides_in
from reva.reading.layouts.players import joined
from reva.reading.table import Table


def read_fixtures(source: Any, results: Provenance) -> pl.DataFrame:
    """A row a fixture: `a` and `b` as text, `home` as in Games and, where there are dates, `day`."""
    table = read_table(source) if isinstance(source, str | os.PathLike) else Table.of(source)
    table.check_widths()
    if not len(table):
        raise table.error(None, "there are no fixtures.", kind="no-rows")
    named = table.plain_columns
    host = named.get("home") if len(columns.named_for("a", set(table.columns) - {named.get("home", "")})) else None
    a, b = table.find("a", besides=[host]), table.find("b")
    date, neutral = table.date_column(besides=[a, b]), table.find("neutral")
    sides = [[a], [b]] if a and b else _unnamed_sides(table, results, [date, neutral, host])
    (a, *_), (b, *_) = sides
    first, second = (joined(table, side) for side in sides)
    home: Ints = np.full(len(table), host_of(a) or -host_of(b) or int(neutral is not None), dtype=np.int8)
    if host is not None:
        home = _named_hosts(table, host, first, second)
    if neutral is not None:
        home[table.flags(neutral)] = 0
    fixtures = pl.DataFrame({"a": first, "b": second, "home": home})
    if date is None:
        return fixtures
    days = results.dates_alike(table.text(date)) if table.frame[date].dtype == pl.String else None
    return fixtures.with_columns(day=table.dates(date) if days is None else days)


def _unnamed_sides(table: Table, results: Provenance, taken: list[str | None]) -> list[list[str]]:
    """Columns of players, or those that the results have, or else the only two that are left."""
    if found := sides_in(Evidence(table, {}), are_players=True):
        return [[column.name for column in side] for side in (found[0].a, found[0].b)]
    if results.side_columns and all(map(table.matching, results.side_columns)):
        return [[table.column(name)] for name in results.side_columns]
    if len(others := [[column] for column in table.columns if column not in taken]) == 2:
        return others
    cause = f"found no two columns of sides among {quoted(table.columns, 15)}. Call them a and b, or home and away."
    raise table.error(None, cause, kind="no-column")


def _named_hosts(table: Table, column: str, first: pl.Series, second: pl.Series) -> Ints:
    """A column that names the side at home, and is blank on neutral ground."""
    hosts = name_keys(table.text(column))
    is_first, is_second = ((hosts == name_keys(side)).fill_null(False).to_numpy() for side in (first, second))
    if (is_other := hosts.is_not_null().to_numpy() & ~is_first & ~is_second).any():
        raise table.error(int(is_other.argmax()), f"{column!r} must name one of the two sides, or be blank.")
    return np.asarray(is_first.astype(np.int8) - is_second)
