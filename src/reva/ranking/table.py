"""The table of a ranking."""

from __future__ import annotations

from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.convert import Data
from reva.core.scores import Scores
from reva.ranking.places import decisions, places
from reva.ranking.ratings import Ratings

# An attribute never takes one of these names, whose meaning readers of the table rely on.
_RESERVED = {"rank", "item", "rating", "mean", "count", "low", "high", "rank_low", "rank_high", "chance", "decision"}
_RESERVED |= {"why", "disagree", "selected", "probability", "route", "reserve", "grade", "risen", "at", "crossed"}
_RENAMED = "{} (given)"


def item_facts(data: Data) -> pl.DataFrame:
    """The columns that owe nothing to a method."""
    title = {"title": data.attributes["title"]} if "title" in data.attributes else {}
    mean = {"mean": data.shown(data.means())} if isinstance(data, Scores) else {}
    others = {"attributes": data.attributes.to_struct()} if data.attributes.width else {}
    return pl.DataFrame({"item": data.items, **title, **mean, "count": data.counts(), **others})


def with_attributes(table: pl.DataFrame, attributes: pl.DataFrame) -> pl.DataFrame:
    """The table, and after it every attribute but the title, which stands beside the name."""
    taken = _RESERVED.union(table.columns)
    title = attributes.get_column("title", default=pl.Series())
    others = (column for column in attributes if not column.equals(title))  # nor the column that it was read from
    return table.with_columns(c.alias(_RENAMED.format(c.name)) if c.name in taken else c for c in others)


def attribute_columns(table: pl.DataFrame, attributes: list[str]) -> list[str]:
    """The columns of a table in which `with_attributes` put these attributes."""
    names = (_RENAMED.format(name) if _RENAMED.format(name) in table else name for name in attributes)
    return [name for name in names if name in table and name != "title" and name not in _RESERVED]


def ranking_table(facts: pl.DataFrame, ratings: Ratings, top: int | None) -> tuple[pl.DataFrame, Ints]:
    """The table, and the item in each of its rows."""
    columns: dict[str, Any] = {}
    if (belief := ratings.posterior) is not None:
        ends = [ratings.shown(end) for end in belief.interval()]
        columns["low"], columns["high"] = np.minimum(*ends), np.maximum(*ends)
        columns["rank_low"], columns["rank_high"] = belief.rank_range()
        if top is not None:
            columns["chance"] = belief.chance(top)
            columns["decision"] = decisions(columns["chance"], top)

    order, rank = places(ratings, float(np.median(np.abs(facts["mean"].to_numpy()))) if "mean" in facts else 1.0)
    rating = pl.repeat(None, len(order), dtype=pl.Float64, eager=True).alias("rating")
    if ratings.values is not None:  # Tied items show one rating, not each its own float noise.
        rating = pl.Series("rating", ratings.shown(ratings.values)[order[rank - 1]])
    table = pl.DataFrame({**facts.to_dict(), **columns, **ratings.columns})[order]
    if "attributes" in facts:
        table = with_attributes(table.drop("attributes"), table["attributes"].struct.unnest())
    return table.insert_column(1 + ("title" in facts), rating).insert_column(0, pl.Series("rank", rank)), order
