"""Dealing reviews: matching by affinity, adaptive rounds, and one review at a time."""

from __future__ import annotations

from functools import partial

import numpy as np
import polars as pl
from race import Race

import reva


def names(prefix, count):
    return [f"{prefix}{number:06}" for number in range(count)]


def uniform(seed, papers=2000, reviewers=1000):
    return np.random.default_rng(seed).random((reviewers, papers))


def by_topic(seed, papers=2000, reviewers=1000):
    rng = np.random.default_rng(seed)
    return rng.dirichlet(np.full(20, 0.2), reviewers) @ rng.dirichlet(np.full(20, 0.2), papers).T


def with_stars(seed):
    """Every paper wants the same reviewers."""
    return 0.3 * uniform(seed) + np.random.default_rng(seed + 1).random((1000, 1))


def as_rows(seed):
    affinity = uniform(seed)
    judge, item = np.indices(affinity.shape).reshape(2, -1)
    judges, items = pl.Series(names("r", 1000)), pl.Series(names("p", 2000))
    frame = pl.DataFrame({"judge": judges.gather(judge), "item": items.gather(item), "affinity": affinity.ravel()})
    return affinity, frame


def matched(affinity, given=None):
    reviewers, papers = affinity.shape
    wishes = affinity if given is None else given
    return reva.assign(names("p", papers), names("r", reviewers), reviews=3, affinities=wishes).info["preference"]


def or_tools(affinity):
    from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

    reviewers, papers = affinity.shape
    judge, item = np.indices(affinity.shape).reshape(2, -1)
    flow = SimpleMinCostFlow()
    costs = -np.rint(affinity.ravel() * 10_000).astype(np.int64)
    arcs = flow.add_arcs_with_capacity_and_unit_cost(judge, reviewers + item, np.ones(len(item), np.int64), costs)
    supplies = np.append(np.full(reviewers, 3 * papers // reviewers), np.full(papers, -3))
    flow.set_nodes_supplies(np.arange(len(supplies)), supplies)
    assert flow.solve() == flow.OPTIMAL
    return float(affinity.ravel() @ flow.flows(arcs))


def contest(seed, entries, judges, tracks=0, **options):
    """Two scores an entry so far, and loads for one more."""
    rng = np.random.default_rng(seed)
    items, panel = np.array(names("p", entries)), np.array(names("r", judges))
    item, judge = np.repeat(np.arange(entries), 2), rng.permutation(2 * entries) % judges
    score = rng.standard_normal(entries)[item] + rng.normal(0, 0.5, judges)[judge] + rng.standard_normal(len(item))
    scores = reva.Scores({"judge": panel[judge], "item": items[item], "score": score})
    conflicts = list(zip(rng.choice(panel, entries).tolist(), items.tolist(), strict=True))
    if tracks:
        popularity = 1 / np.arange(1, tracks + 1)
        options["tracks"] = dict(zip(items, rng.choice(tracks, entries, p=popularity / popularity.sum()), strict=True))
        options["judge_tracks"] = {name: number % tracks for number, name in enumerate(panel)}
    loads = dict.fromkeys(panel.tolist(), -(-entries // judges))
    return {
        "items": items.tolist(),
        "judges": loads,
        "scores": scores,
        "top": entries // 10,
        "conflicts": conflicts,
    } | options


def bidding(seed, papers, reviewers):
    rng = np.random.default_rng(seed)
    popularity = 1 / np.arange(10, papers + 10)
    item = rng.choice(papers, 30 * reviewers, p=popularity / popularity.sum())
    bids = {"judge": np.arange(len(item)) // 30, "item": item, "bid": rng.choice(["yes", "maybe"], len(item))}
    return {"items": range(papers), "judges": range(reviewers), "reviews": 3, "bids": pl.DataFrame(bids)}


def bids_met(given):
    """Papers and reviewers are both just numbered here, so a shared number is no authorship."""
    return reva.assign(**given, allow_own_work=True).info["preference"]


def bids_as_arrays(given):
    bids = given["bids"].unique(["judge", "item"], keep="last")
    return bids["judge"].to_numpy(), bids["item"].to_numpy(), np.where(bids["bid"] == "yes", 2, 1)


def or_tools_on_all_pairs(given):
    """A pair with no bid may be dealt too, so each needs an arc."""
    judge, item, bid = bids_as_arrays(given)
    table = np.zeros((len(given["judges"]), len(given["items"])))
    table[judge, item] = bid
    return or_tools(table)


def or_tools_through_a_hub(given):
    """An easier problem: pairs with no bid share one node, so a pair may be dealt twice and no conflict can be kept."""
    from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

    judge, item, bid = bids_as_arrays(given)
    size, flow = len(given["items"]), SimpleMinCostFlow()
    each, hub = np.arange(size), np.full(size, 2 * size)
    flow.add_arcs_with_capacity_and_unit_cost(judge, size + item, np.ones_like(bid), -bid)
    flow.add_arcs_with_capacity_and_unit_cost(
        np.append(each, hub), np.append(hub, size + each), np.full(2 * size, 3), np.zeros(2 * size, np.int64)
    )
    flow.set_nodes_supplies(np.arange(2 * size), np.repeat([3, -3], size))
    assert flow.solve() == flow.OPTIMAL
    return -float(flow.optimal_cost())


def rooms(seed):
    item = np.repeat(np.arange(6000), 3)
    judge = item // 12 * 3 + np.arange(len(item)) % 3
    scores = reva.Scores({"judge": judge, "item": item, "score": np.random.default_rng(seed).random(len(item))})
    return {"items": range(6000), "judges": dict.fromkeys(range(1500), 1), "scores": scores, "top": 60}


def cliques(seed):
    """Bids that, left alone, would make 500 closed rooms."""
    item = np.repeat(np.arange(2000), 3)
    liking = 1 + np.random.default_rng(seed).random(len(item))
    bids = pl.DataFrame({"judge": item // 4 * 3 + np.arange(len(item)) % 3, "item": item, "bid": liking})
    return {"items": range(2000), "judges": range(1500), "reviews": 3, "bids": bids}


def live(ask, items, judges, each):
    """A whole run, refits and the last ranking included. Its budget is the time allowed for a judgment, times them."""

    def run(seed):
        rng = np.random.default_rng(seed)
        quality = dict(zip(names("p", items), rng.standard_normal(items).tolist(), strict=True))
        judging = reva.Judging(quality, ask=ask, top=items // 10)
        for turn in range(each * items):
            task = judging.next(f"r{turn % judges}")
            felt = {item: quality[item] + rng.standard_normal() for item in task.items}
            order = sorted(felt, key=felt.get, reverse=True)
            judging.record(task, felt[order[0]] if ask == "score" else order if ask == "order" else order[0])
        judging.ranking()

    allowed = 0.002 if items <= 100 else 0.02
    job = f"{each * items:,} live judgments by {ask}, {items:,} items, {1000 * allowed:g} ms each"
    return Race(job, lambda seed: seed, run, budget=allowed * each * items)


def dealt(arguments):
    reva.assign(**arguments)


def against_flow(job, make, size="2,000 x 1,000"):
    return Race(f"{size} x 3, {job}", make, matched, "OR-Tools", or_tools, target=2)


def against_bids(arcs, theirs, target=None):
    make = partial(bidding, papers=3000, reviewers=3000)
    return Race(f"bids, 3,000 x 3,000 x 3, peer on {arcs}", make, bids_met, "OR-Tools", theirs, target)


RACES = [
    against_flow("uniform affinities", uniform),
    against_flow("affinities by topic", by_topic),
    against_flow("star reviewers", with_stars),
    Race(
        "2,000 x 1,000 x 3, affinities as 2 million named rows",
        as_rows,
        lambda both: matched(*both),
        "OR-Tools on the array",
        lambda both: or_tools(both[0]),
        target=2,
    ),
    against_flow("affinities by topic", partial(by_topic, papers=6000, reviewers=3000), "6,000 x 3,000"),
    against_bids("all pairs", or_tools_on_all_pairs, target=2),
    against_bids("bids and a hub (an easier problem)", or_tools_through_a_hub),
    # OR-Tools would need 400 million arcs.
    Race("bids, 20,000 x 20,000", partial(bidding, papers=20_000, reviewers=20_000), bids_met, budget=60),
    Race("bids, 500 x 600", partial(bidding, papers=500, reviewers=600), dealt, budget=0.5),
    Race("bids, 5,000 x 6,000", partial(bidding, papers=5000, reviewers=6000), dealt, budget=5),
    Race("bids within 500 cliques, all linked", cliques, dealt, budget=3),
    Race("adaptive round, 120 entries", partial(contest, entries=120, judges=25), dealt, budget=0.05),
    Race("adaptive round, 10,000 entries", partial(contest, entries=10_000, judges=2000), dealt, budget=10),
    Race("adaptive round, 10,000 entries, 5 judges", partial(contest, entries=10_000, judges=5), dealt, budget=10),
    Race(
        "adaptive round, 10,000 entries, 30 uneven tracks",
        partial(contest, entries=10_000, judges=2000, tracks=30, per_track=True, top=10),
        dealt,
        budget=10,
    ),
    Race("adaptive round, 500 closed rooms", rooms, dealt, budget=10),
    Race("layer, 120 entries", partial(contest, entries=120, judges=25, strategy="layered"), dealt, budget=0.1),
    Race("layer, 1,200 entries", partial(contest, entries=1200, judges=250, strategy="layered"), dealt, budget=1),
    *(live(ask, 100, 25, 5) for ask in ("score", "pair", "walk", "order")),
    live("score", 10_000, 500, 3),
    live("pair", 10_000, 500, 2),
]
