"""Small calls for proposals, with ratings that are set by hand."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

import reva
from reva.core.scores import Scores
from reva.models.posterior import Posterior
from reva.ranking.ratings import Ratings
from reva.ranking.result import Ranking
from reva.ranking.table import item_facts, ranking_table

EXAMPLES = Path(__file__).parents[2] / "examples"
GRANT_RULES = {"entries": EXAMPLES / "proposals.csv", "budget": 2e6, "cost": "amount", "quotas": "field:Life=3-"}


@cache
def grant_ranking():
    return reva.rank(reva.read(EXAMPLES / "grant-reviews.csv", criteria=["Originality", "Feasibility", "Impact"]))


def ranked(ratings, sd=None, names=None, **attributes):
    size, ratings = len(ratings), np.array(ratings, dtype=float)
    items = pl.Series(names or [f"p{n:02}" for n in range(size)])
    codes = np.arange(size)
    data = Scores(items, pl.Series(["j"]), codes, 0 * codes, ratings, attributes=pl.DataFrame(attributes))
    belief = None if sd is None else Posterior.independent(ratings, np.full(size, sd, dtype=float))
    table, order = ranking_table(item_facts(data), Ratings(ratings, posterior=belief), None)
    info = {"method": "mean", "options": {}, "top": None, "input": data.summary, "lower_is_better": False}
    return Ranking(table, (), info, data, posterior=belief and belief.take(order))


def column(decision, name):
    return dict(decision.table.select("item", name).rows())
