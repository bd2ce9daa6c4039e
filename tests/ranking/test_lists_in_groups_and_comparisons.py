"""What the data say of themselves holds in groups and in comparisons, as it does in a plain ranking."""

import numpy as np
import polars as pl

import reva
from reva.core.lists import Lists
from reva.core.provenance import Provenance


class OneGroup(Provenance):
    def partition(self, column, positions):
        return {"all": np.arange(len(positions))}


def lists_of(item, judge, rank, **options):
    names = pl.Series(["a", "b", "c"]), pl.Series(["x", "y"])
    return Lists(*names, np.array(item), np.array(judge), np.array(rank, float), **options)


def test_lists_keep_their_scores_within_groups():
    rating = np.array([100.0, 99, 0, 100, 1, 0])
    lists = lists_of([0, 1, 2, 2, 1, 0], [0, 0, 0, 1, 1, 1], [1, 2, 3] * 2, rating=rating, provenance=OneGroup())
    grouped = reva.rank(lists, "combsum", within="track", norm="none")
    assert grouped.table["rating"].to_list() == [100, 100, 100]
    assert grouped.notes[0].kind == "within"


def test_a_comparison_puts_last_what_ballots_leave_out():
    ballots = lists_of([0, 1, 2], [0, 0, 1], [1, 2, 1], unlisted="last")
    compared = reva.compare(ballots, ["borda", "rrf"])
    assert compared.rankings["borda"].table.equals(reva.rank(ballots, "borda").table)
