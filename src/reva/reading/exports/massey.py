"""Massey's games file: no header; day number, date, then each side's team number, home flag and points."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reva.core.names import MISSING, locate, name_keys
from reva.core.notes import Note, Setting
from reva.reading.games import Games
from reva.reading.table import Table

_FLAGS = ["-1", "0", "1"]


def is_massey(table: Table) -> bool:
    if len(table.columns) != 8 or not len(table):
        return False
    sample = table.take(np.arange(min(len(table), 20)))
    day, date, _, home_a, _, _, home_b, _ = (sample.text(column).fill_null("") for column in table.columns)
    fitting = day.str.contains(r"^\d+$") & date.str.contains(r"^\d{8}$") & home_a.is_in(_FLAGS) & home_b.is_in(_FLAGS)
    return bool(2 * fitting.sum() > len(fitting))


def read_massey(table: Table, teams: Table | None = None, **options: Any) -> Games:
    """`teams` has no header either: a team's number, then its name."""
    _, date, a, home_a, points_a, b, home_b, points_b = table.columns
    flag_a, flag_b = table.numbers(home_a), table.numbers(home_b)
    if (bad := ~(np.isin(flag_a, (-1, 0, 1)) & np.isin(flag_b, (-1, 0, 1)))).any():
        raise table.error(int(bad.argmax()), "a home flag must be 1 (home), -1 (away) or 0 (neutral).")
    sides = [table.text(side) if teams is None else _named(table, side, teams) for side in (a, b)]
    points = [pl.Series(table.numbers(column)) for column in (points_a, points_b)]
    a_hosts = pl.Series(flag_a >= flag_b)
    frame = pl.DataFrame(
        {
            "date": table.values(date),
            "home": sides[0].zip_with(a_hosts, sides[1]),
            "away": sides[1].zip_with(a_hosts, sides[0]),
            "home_score": points[0].zip_with(a_hosts, points[1]),
            "away_score": points[1].zip_with(a_hosts, points[0]),
            "neutral": flag_a == flag_b,
        }
    )
    said = "No teams file was found, so teams go by their numbers. Give it with "
    notes = () if teams else (Note("no-teams", said, Setting("teams"), "."),)
    return Games(replace(table, frame=frame, notes=table.notes + notes), **options)


def _named(table: Table, side: str, teams: Table) -> pl.Series:
    if len(teams.columns) != 2 or teams.overlong:
        raise teams.error(None, "each line of a teams file holds a number, a comma and a name.")
    numbers, names = (teams.text(column) for column in teams.columns)
    for column, what in ((numbers, "number"), (names, "name")):
        if (bad := column.is_null() | ~name_keys(column).is_first_distinct()).any():
            raise teams.error(bad.arg_max(), f"every team needs a {what} of its own.")
    wanted = table.text(side)
    used = wanted.drop_nulls().unique(maintain_order=True)
    found = locate(used, numbers)
    if (found == MISSING).any():
        number = used[int(found.argmin())]
        raise table.error((wanted == number).arg_max(), f"team {number} is not in {teams.source or 'the teams file'}.")
    return wanted.replace_strict(used, names.gather(found), default=None, return_dtype=pl.String)
