"""How the other lists of a round may speak of an entry."""

from __future__ import annotations

from collections import defaultdict

import polars as pl

from reva.core.names import as_text, name_keys
from reva.reading.rosters.columns import first
from reva.reading.table import Table


def entry_aliases(entries: pl.DataFrame) -> dict[str, str]:
    """The entry that each web address, title, team or `#7` stands for, where it stands for only one."""
    team = first(Table.of(entries), "team")
    columns = [entries["url"], entries["title"], "#" + entries["item"], *([as_text(entries[team])] if team else [])]
    meanings = pl.concat(pl.DataFrame({"alias": name_keys(column), "item": entries["item"]}) for column in columns)
    return dict(meanings.drop_nulls().unique().filter(pl.col("alias").is_unique()).iter_rows())


def own_teams(entries: pl.DataFrame, judges: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A judge whose team or group made an entry is among its authors. That group is then no track to keep to."""
    teams = judges.select("judge", "teams").explode("teams").drop_nulls()
    tracks = set(name_keys(entries["tracks"].explode().drop_nulls()))
    names = dict(zip(name_keys(entries["item"]), entries["item"], strict=True))
    made = {key: item for key, item in (entry_aliases(entries) | names).items() if key not in tracks}
    members: defaultdict[str, list[str]] = defaultdict(list)
    own: list[str] = []
    for (judge, team), key in zip(teams.iter_rows(), name_keys(teams["teams"]), strict=True):
        if key in made:
            members[made[key]].append(judge)
            own.append(team)
    if not own:
        return entries, judges
    authors = [listed + members[item] for item, listed in entries.select("item", "authors").iter_rows()]
    entries = entries.with_columns(authors=pl.Series(authors, dtype=pl.List(pl.String)))
    return entries, judges.with_columns(pl.col("tracks").list.filter(~pl.element().is_in(own)))
