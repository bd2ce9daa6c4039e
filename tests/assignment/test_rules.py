"""The hard rules, the floor and the linking of judges, for every strategy."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, maximum_flow

import reva
from reva.assignment import STRATEGIES, assign

every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


def pairs_of(plan):
    return plan.table.select("judge", "item").rows()


def scores_of(pairs, seed=0):
    judge, item = zip(*pairs, strict=True)
    return reva.Scores({"judge": judge, "item": item, "score": np.random.default_rng(seed).integers(1, 6, len(pairs))})


def groups(pairs):
    _, codes = np.unique([(f"judge {j}", f"item {i}") for j, i in pairs], return_inverse=True)
    size = codes.max() + 1
    return connected_components(csr_array((np.ones(len(pairs)), tuple(codes.T)), shape=(size, size)))[0]


def most_possible(open_pairs, loads, needs):
    nodes = {name: code for code, name in enumerate(["source", "sink", *loads, *needs])}
    capacity = np.zeros((len(nodes), len(nodes)), np.int32)
    capacity[0, [nodes[judge] for judge in loads]] = list(loads.values())
    capacity[[nodes[item] for item in needs], 1] = list(needs.values())
    for judge, item in open_pairs:
        capacity[nodes[judge], nodes[item]] = 1
    return maximum_flow(csr_array(capacity), 0, 1).flow_value


@st.composite
def rounds(draw):
    items = [f"p{i}" for i in range(draw(st.integers(1, 12)))]
    loads = {f"j{j}": load for j, load in enumerate(draw(st.lists(st.integers(0, 6), min_size=1, max_size=7)))}
    pair = st.tuples(st.sampled_from(list(loads)), st.sampled_from(items))
    outsider = st.tuples(st.sampled_from(["gone", *loads]), st.sampled_from(["withdrawn", *items]))
    some_tracks = st.lists(st.sampled_from("abc"), max_size=2)
    tracks = draw(st.dictionaries(st.sampled_from(items), some_tracks))
    options = {
        "conflicts": draw(st.lists(pair, max_size=12)),
        "pending": draw(st.lists(pair, max_size=5)),
        "tracks": tracks,
        "judge_tracks": draw(st.dictionaries(st.sampled_from(list(loads)), some_tracks))
        if any(tracks.values())
        else {},
        "bids": draw(st.dictionaries(pair, st.sampled_from(["yes", "maybe", "no", "conflict"]), max_size=8)),
        "top": draw(st.none() | st.integers(1, 14)),
        "min_reviews": draw(st.integers(0, 3)),
        "seed": draw(st.integers(0, 99)),
    }
    done = draw(st.lists(outsider, max_size=15, unique=True))
    past = {*done, *options["pending"]}
    barred = past | {*options["conflicts"]} | {pair for pair, bid in options["bids"].items() if bid == "conflict"}
    own = options["judge_tracks"]
    open_pairs = {(j, i) for j in loads for i in items if not own.get(j) or {*own[j]} & {*tracks.get(i, ())}} - barred
    return (
        items,
        loads,
        options | {"scores": scores_of(done) if done else None},
        open_pairs,
        Counter(i for _, i in past),
    )


@every_strategy
@given(rounds())
def test_rules_hold_and_loads_are_used(strategy, case):
    items, loads, options, open_pairs, before = case
    plan = assign(items, loads, strategy=strategy, **options)
    pairs = pairs_of(plan)
    assert len(set(pairs)) == len(pairs) and set(pairs) <= open_pairs
    choices = Counter(judge for judge, _ in open_pairs)
    assert Counter(judge for judge, _ in pairs) == Counter({j: min(load, choices[j]) for j, load in loads.items()})

    needs = {item: max(options["min_reviews"] - before[item], 0) for item in items}
    dealt = Counter(item for _, item in pairs)
    towards_floor = sum(min(dealt[item], need) for item, need in needs.items())
    assert towards_floor == most_possible(open_pairs, loads, needs)
    assert plan.info["owed"] == sum(needs.values()) - towards_floor
    assert any("Still owed" in note for note in plan.notes) == bool(plan.info["owed"])


@every_strategy
@given(rounds(), st.integers(1, 3), st.booleans())
def test_reviews_are_met_exactly_or_refused(strategy, case, reviews, capped):
    items, loads, options, open_pairs, before = case
    needs = {item: max(reviews - before[item], 0) for item in items}
    limits = loads if capped else dict.fromkeys(loads, len(items))
    arguments = {"judges": loads if capped else list(loads), "reviews": reviews, "strategy": strategy, **options}
    if short := sum(needs.values()) - most_possible(open_pairs, limits, needs):
        with pytest.raises(reva.RevaError, match=rf"cannot be met: {short} reviews? short.*'p\d"):
            assign(items, **arguments)
        return
    pairs = pairs_of(assign(items, **arguments))
    assert len(set(pairs)) == len(pairs) and set(pairs) <= open_pairs
    assert Counter(item for _, item in pairs) == Counter(needs)
    assert Counter(judge for judge, _ in pairs) <= Counter(limits)


@every_strategy
@given(st.integers(2, 40), st.lists(st.integers(1, 5), min_size=2, max_size=25), st.integers(0, 99))
def test_judges_are_linked_as_far_as_the_loads_allow(strategy, size, loads, seed):
    pairs = pairs_of(assign(range(size), dict(enumerate(loads)), strategy=strategy, seed=seed))
    nodes = len(loads) + len({item for _, item in pairs})
    assert groups(pairs) == max(1, nodes - len(pairs))


@every_strategy
@pytest.mark.parametrize("seed", range(4))
def test_closed_rooms_are_bridged_against_every_preference(strategy, seed):
    def room_pairs(judges):
        return [(f"j{room}-{j}", f"p{room}-{i}") for room in range(4) for j in judges for i in range(5)]

    done = [(j, i) for j, i in room_pairs(range(3)) if (int(j[-1]) + int(i[-1])) % 3]
    options = {"scores": scores_of(done), "top": 3, "strategy": strategy, "seed": seed}
    loads = {judge: 1 for judge, _ in done}
    plan = assign({item for _, item in done}, loads, bids=dict.fromkeys(room_pairs(range(3)), "yes"), **options)
    assert groups(done) == 4 and groups(done + pairs_of(plan)) == 1 == plan.info["groups"]


def test_linking_comes_before_the_aim():
    near = {"judge": list("aaabbb"), "item": ["x", "y", "z"] * 2, "score": [9, 8, 8, 8, 9, 9]}
    far = {"judge": list("ccdd"), "item": ["v", "w"] * 2, "score": [1, 1, 1, 2]}
    scores = reva.Scores({column: near[column] + far[column] for column in near})
    plan = assign(["v", "w", "x", "y", "z"], {"new": 2}, scores=scores, top=1)
    assert len({"v", "w"} & set(plan.table["item"])) == 1 and plan.info["groups"] == 1
    assert plan.table["reason"].str.contains("links judges").sum() == 1


def test_tracks_that_keep_judges_apart_are_reported():
    tracks = {f"p{i}": "ab"[i % 2] for i in range(8)}
    plan = assign(tracks, list("wxyz"), reviews=2, tracks=tracks, judge_tracks=dict(zip("wxyz", "AABB", strict=True)))
    assert plan.info["groups"] == 2 and "2 groups" in plan.notes[0]


@every_strategy
@pytest.mark.parametrize(("size", "judges", "reviews"), [(10, 4, 3), (50, 17, 2), (3, 40, 5), (300, 3, 2)])
def test_a_list_of_judges_shares_evenly(strategy, size, judges, reviews):
    liked = np.outer(np.arange(judges), np.ones(size))
    plan = assign(range(size), range(judges), reviews=reviews, strategy=strategy, affinities=liked)
    taken = Counter(plan.table["judge"])
    assert np.ptp([taken[str(judge)] for judge in range(judges)]) <= 1


def test_pending_work_counts_towards_even_shares():
    plan = assign(range(6), ["a", "b"], reviews=1, pending=[("a", 0), ("a", 1)])
    assert Counter(plan.table["judge"]) == {"a": 1, "b": 3}


def test_loads_that_are_not_all_needed_fill_in_proportion():
    assert Counter(assign(range(12), {"a": 10, "b": 5, "c": 0}, reviews=1).table["judge"]) == {"a": 8, "b": 4}


def test_table_10_of_the_thesis():
    names = [f"E{i}" for i in range(1, 11)]
    order = reva.Scores({"judge": ["earlier"] * 10, "item": names, "score": range(10, 0, -1)})
    plan = assign(names[::-1], {f"R{j}": 4 for j in range(1, 6)}, scores=order, strategy="layered")
    runs = {judge: sorted(int(i[1:]) for j, i in pairs_of(plan) if j == judge) for judge in plan.table["judge"]}
    assert runs == {
        "R1": [1, 2, 3, 4],
        "R2": [3, 4, 5, 6],
        "R3": [5, 6, 7, 8],
        "R4": [7, 8, 9, 10],
        "R5": [1, 2, 9, 10],
    }


def test_a_first_layer_is_table_10_in_a_drawn_order():
    pairs = pairs_of(assign(range(10), dict.fromkeys(range(5), 4), strategy="layered", seed=3))
    runs = [{item for judge, item in pairs if judge == str(seat)} for seat in range(5)]
    assert [len(runs[seat - 1] & runs[seat]) for seat in range(5)] == [2] * 5


def test_a_run_passes_over_conflicts():
    order = reva.Scores({"judge": ["earlier"] * 6, "item": range(6), "score": range(6, 0, -1)})
    plan = assign(range(6), {"a": 3}, scores=order, strategy="layered", conflicts=[("a", 1)], min_reviews=1)
    assert plan.table["item"].to_list() == ["0", "2", "3"]


def test_many_cliques_are_linked_with_one_swap_each():
    bids = [(room * 2 + j, room * 3 + i, 1) for room in range(40) for j in range(2) for i in range(3)]
    plan = assign(range(120), range(80), reviews=2, bids=bids)
    assert groups(pairs_of(plan)) == 1 and plan.info["preference"] >= 240 - 2 * 39
