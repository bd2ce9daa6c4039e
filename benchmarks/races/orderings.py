"""The methods that yield an order. Where a result is shown, it is the number of pairs in the lists contradicted."""

import multiprocessing
from functools import partial

import numpy as np
import polars as pl
from race import Race

import reva

LISTS = 11
IGRAPH_SECONDS = 10  # It needs minutes on some seeds. Stopping it can only understate the ratio.


def names(prefix, numbers):
    return prefix + pl.Series(numbers).cast(pl.String)


def noisy_lists(size, noise, seed):
    """Each list sorts the items by their true position plus normal noise."""
    rng = np.random.default_rng(seed)
    ranks = (np.arange(size) + rng.normal(0, noise, (LISTS, size))).argsort().argsort() + 1
    judge, item = np.divmod(np.arange(ranks.size), size)
    return pl.DataFrame({"judge": names("list-", judge), "item": names("item-", item), "rank": ranks.ravel()})


def panel(items, judges, count, seed, skew=0.0):
    rng = np.random.default_rng(seed)
    popularity = np.arange(1, items + 1) ** -skew
    item = np.append(np.arange(items), rng.choice(items, count - items, p=popularity / popularity.sum()))
    judge = rng.integers(judges, size=count)
    score = np.clip(np.rint(3 + rng.normal(0, 0.7, items)[item] + rng.normal(size=count)), 1, 5)
    frame = pl.DataFrame({"judge": names("judge-", judge), "item": names("item-", item), "score": score})
    return frame.unique(["judge", "item"], keep="first", maintain_order=True)


def season(teams, count, seed, reach=None):
    """With a `reach`, a team meets only its nearest neighbours."""
    rng = np.random.default_rng(seed)
    a = rng.integers(teams, size=count)
    b, strength = (a + rng.integers(1, reach or teams, size=count)) % teams, rng.normal(70, 8, teams)
    points = {"score_a": rng.poisson(strength[a]), "score_b": rng.poisson(strength[b])}
    return pl.DataFrame({"a": names("team-", a), "b": names("team-", b), **points})


def ours(kind, method, frame):
    return reva.rank(kind(frame), method).info.get("objective")


def proved_kemeny(frame):
    info = reva.rank(reva.Lists(frame), "kemeny").info
    assert info["optimal"]
    return info["objective"]


def rank_grid(frame):
    return frame["rank"].to_numpy().reshape(LISTS, -1)


def wins(frame):
    ranks = rank_grid(frame)
    return (ranks[:, :, None] < ranks[:, None, :]).sum(axis=0)


def rankedpairsvoting(frame):
    from rankedpairsvoting import ranked_pairs_voting

    return ranked_pairs_voting(frame["item"].unique(maintain_order=True).to_list(), rank_grid(frame).tolist())


def feedback_arcs(graph):
    return graph.feedback_arc_set(weights="weight", method="ip")


def igraph(frame):
    from igraph import Graph

    won = wins(frame)
    graph = Graph.Weighted_Adjacency(np.maximum(won - won.T, 0).tolist())
    with multiprocessing.get_context("fork").Pool(1) as pool:
        solving = pool.apply_async(feedback_arcs, [graph])
        solving.wait(IGRAPH_SECONDS)
        if not solving.ready():
            return None
        removed = solving.get()
    return float(sum(graph.es[removed]["weight"]) + np.minimum(won, won.T).sum() / 2)


def bioconsert(frame):
    from corankco import BioConsert, Dataset, ScoringScheme

    lists = Dataset.from_raw_list([[{int(item)} for item in ranks.argsort()] for ranks in rank_grid(frame)])
    consensus = BioConsert().compute_consensus_rankings(lists, ScoringScheme.get_unifying_scoring_scheme(), True)
    # Counted here, as the peer's own figure misses pairs that its starting lists reverse. A tie costs every list.
    place = np.empty(frame.height // LISTS)
    for position, bucket in enumerate(consensus.consensus_rankings[0]):
        place[[element.value for element in bucket]] = position
    return float(wins(frame)[place[:, None] >= place].sum())


def on_lists(method):
    return partial(ours, reva.Lists, method)


def on_games(method):
    return partial(ours, reva.Games, method)


thesis = partial(ours, reva.Scores, "reva")

RACES = [
    Race("reva, 1,700 items x 100,000 scores", partial(panel, 1700, 940, 100_000), thesis, budget=1),
    Race("reva, 10,000 items x 40,000 scores", partial(panel, 10_000, 8000, 40_000), thesis, budget=60),
    Race("reva, 5,000 items, 5 judges", partial(panel, 5000, 5, 50_000), thesis, budget=15),
    Race("reva, 5,000 items, power-law popularity", partial(panel, 5000, 700, 100_000, skew=1.0), thesis, budget=15),
    Race(
        "ranked pairs, 11 lists of 500",
        partial(noisy_lists, 500, 150),
        on_lists("ranked-pairs"),
        "rankedpairsvoting",
        rankedpairsvoting,
        target=20,
    ),
    Race("ranked pairs, 11 lists of 5,000", partial(noisy_lists, 5000, 1500), on_lists("ranked-pairs"), budget=15),
    Race(
        "proved Kemeny, 11 lists of 100",
        partial(noisy_lists, 100, 30),
        proved_kemeny,
        f"igraph (stopped at {IGRAPH_SECONDS} s)",
        igraph,
        target=10,
        seeds=5,
    ),
    Race(
        "Kemeny, 11 lists of 1,000",
        partial(noisy_lists, 1000, 300),
        on_lists("kemeny"),
        "corankco BioConsert",
        bioconsert,
        target=10,
    ),
    Race("Kemeny, a ladder of 3,000 teams", partial(season, 3000, 9000, reach=3), on_games("kemeny"), budget=6),
    Race("rank-differential, 22 teams", partial(season, 22, 400), on_games("rank-differential"), budget=1),
    Race("rank-differential, 350 teams", partial(season, 350, 5500), on_games("rank-differential"), budget=6),
    Race("rating-differential, 35 teams", partial(season, 35, 550), on_games("rating-differential"), budget=1),
    Race("rating-differential, 350 teams", partial(season, 350, 5500), on_games("rating-differential"), budget=6),
]
