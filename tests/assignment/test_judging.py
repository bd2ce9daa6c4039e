"""One task at a time: the rules, the floor, late and lost answers, costs, and when it is settled."""

import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from live_judges import ASKS, ITEMS, JUDGES, opinion, run
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

import reva
from reva import Judging, RevaError, Task


def showings(tasks):
    return Counter(item for task in tasks for item in task.items[task.known :])


@pytest.mark.parametrize("ask", ASKS)
def test_it_finds_the_best_and_spends_most_at_the_cut(ask):
    judging = Judging(ITEMS, ask=ask, top=5, conflicts=[("J0", "p25"), ("j1", "p24")])
    tasks = run(judging, 120)
    assert len({(task.judge, frozenset(task.items)) for task in tasks}) == len(tasks) == len(judging) == 120
    assert not {("j0", "p25"), ("j1", "p24")} & {(task.judge, item) for task in tasks for item in task.items}
    shown = showings(tasks)
    assert min(shown[item] for item in ITEMS) >= 2
    assert sum(shown[item] for item in ITEMS[21:29]) > 1.5 * sum(shown[item] for item in ITEMS[:8])
    assert set(judging.ranking().order[:5]) <= set(ITEMS[-9:])
    assert tasks[0].reason == "to reach the minimum of 2 reviews"
    assert "to make the cut" in tasks[-1].reason


@pytest.mark.parametrize("ask", ASKS)
def test_without_a_cut_the_whole_order_is_the_aim(ask):
    judging = Judging(ITEMS, ask=ask)
    tasks = run(judging, 120)
    assert "rank" in tasks[-1].reason
    assert max(showings(tasks).values()) < 4 * min(showings(tasks).values())
    assert not judging.settled


def test_a_walk_goes_on_from_the_last_entry_even_if_its_table_is_busy():
    judging = Judging(ITEMS[:6], ask="walk")
    first = judging.next("ana")
    judging.record(first, None)
    skipped = judging.next("ana")
    judging.cancel(skipped)
    second = judging.next("ana", barred=[first.items[1], skipped.items[1]])
    assert (second.items[0], second.known) == (first.items[1], 1)
    assert second.items[1] not in (*first.items, *skipped.items)
    assert judging.next("ana", barred=ITEMS[:6]) is None


def test_each_item_is_shown_first_about_as_often_as_second():
    tasks = run(Judging(ITEMS, ask="pair", top=5), 200)
    first, second = (Counter(task.items[side] for task in tasks) for side in (0, 1))
    # Sides drawn by lot would leave an average gap of nearly 3.
    assert np.mean([abs(first[item] - second[item]) for item in ITEMS]) < 1.2


@pytest.mark.parametrize(("ask", "questions"), [("score", 5), ("pair", 10), ("walk", 4), ("order", 5)])
def test_a_lone_judge_gets_every_question_once_and_then_none(ask, questions):
    assert len(run(Judging(ITEMS[:5], ask=ask, top=1), 20, ["ana"])) == questions


def test_placing_shows_her_order_so_far_and_counts_it_once():
    judging = Judging(ITEMS[:6], ask="order", place=True)
    tasks = run(judging, 5, ["ana"], noise=0)
    assert [(len(task.items), task.known) for task in tasks] == [(2, 0), (3, 2), (4, 3), (5, 4), (6, 5)]
    assert list(tasks[-1].items[:-1]) == sorted(tasks[-1].items[:-1], reverse=True)
    assert len(judging.data) == 1
    assert judging.ranking().order == ITEMS[5::-1]


def most_reviews(allowed, loads, floor):
    """A plain maximum flow: the reviews towards the floor that the loads allow."""
    items, judges = allowed.shape
    graph = np.zeros((items + judges + 2,) * 2, np.int32)
    graph[-2, :items], graph[:items, items:-2], graph[items:-2, -1] = floor, allowed, loads
    return maximum_flow(csr_array(graph), len(graph) - 2, len(graph) - 1).flow_value


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 10**6), st.sampled_from(ASKS), st.booleans())
def test_the_floor_is_reached_whenever_the_loads_allow(seed, ask, busy):
    rng = np.random.default_rng(seed)
    items, track, keeps = ITEMS[:12], rng.integers(3, size=12), rng.integers(-2, 3, size=8)
    track[:3] = range(3)
    allowed = ((keeps < 0) | (track[:, None] == keeps)) & (rng.random((12, 8)) > 0.1)
    width = {"pair": 2, "order": 2}.get(ask, 1)
    loads = rng.multinomial(24 // width + rng.integers(3) - 8, np.ones(8) / 8) + (ask != "walk")
    judging = Judging(
        items,
        dict(zip(JUDGES, loads.tolist(), strict=True)),
        ask=ask,
        top=3,
        size=2 if ask == "order" else None,
        tracks=dict(zip(items, track.tolist(), strict=True)),
        judge_tracks={judge: str(kept) for judge, kept in zip(JUDGES, keeps, strict=True) if kept >= 0},
        conflicts=[(JUDGES[j], items[i]) for i, j in zip(*np.nonzero(~allowed), strict=True)],
    )
    warned = any(note.kind == "floor-unreachable" for note in judging.notes)
    tasks = []
    for turn, judge in enumerate([*rng.integers(8, size=40), *np.repeat(rng.permutation(8), 8)]):
        if task := judging.next(JUDGES[judge], barred=rng.choice(items, 4 * (busy and turn < 40)).tolist()):
            assert allowed[[items.index(item) for item in task.items], judge].all()
            if turn < 40 and rng.random() < 0.1:
                judging.cancel(task)
                continue
            judging.record(task, opinion(ask, task, rng))
            tasks.append(task)
    assert all(sum(task.judge == judge for task in tasks) <= load for judge, load in zip(JUDGES, loads, strict=True))
    reached = sum(min(count, 2) for count in showings(tasks).values())
    room = (loads * width + (ask == "walk") * (loads > 0)) * (allowed.sum(0) >= (2 - (ask == "score")))
    assert reached >= most_reviews(allowed, room, 2)
    assert not warned or reached < 24
    # A judge who is needed twice for two items cannot be asked the same pair twice, which the warning may miss.
    assert warned or reached == 24 or (width == 2 and most_reviews(allowed, room, 2) < 24)


@pytest.mark.parametrize("size", [2, 3])
def test_loads_with_nothing_to_spare_reach_the_floor(size):
    """The loads are those of a hidden plan that shows each item twice, and the conflicts leave that plan open."""
    items = ITEMS[:6]
    for seed in range(40):
        rng = np.random.default_rng(seed)
        questions = np.take(items, [rng.permutation(6), rng.permutation(6)]).reshape(-1, size).tolist()
        hidden = {(JUDGES[rng.integers(3)], frozenset(question)) for question in questions}
        if len(hidden) < len(questions):
            continue
        loads, needed = Counter(judge for judge, _ in hidden), {(one, item) for one, task in hidden for item in task}
        loads = dict(sorted(loads.items()))
        conflicts = [pair for pair in itertools.product(loads, items) if pair not in needed and rng.random() < 0.5]
        options = {"ask": "order", "size": size, "conflicts": conflicts, "seed": seed}
        judging = Judging(items, loads, **options)
        tasks = [judging.next(judge) for judge in rng.permutation(list(Counter(loads).elements()))]
        assert showings(tasks) == dict.fromkeys(items, 2)
        plan = reva.assign(items, loads, **options)
        assert Counter(plan.table["item"]) == dict.fromkeys(items, 2)
        assert not set(plan.table["judge", "item"].rows()) & set(conflicts)


def test_a_shorter_order_that_comes_late_counts_once():
    judging = Judging(ITEMS, ask="order", place=True)
    first, second = judging.next("ana"), judging.next("ana")
    judging.record(second, second.items)
    judging.record(first, first.items)
    assert judging.data.counts().tolist() == [1, 1, 1]


def test_unknown_names_can_be_passed_over_as_the_error_advises():
    assert Judging(ITEMS, conflicts=[("ana", "q7")], ignore_unknown=True).notes[0].kind == "unknown-name"


def test_a_budget_that_cannot_reach_the_floor_is_told_beforehand():
    (note,) = Judging(ITEMS, ask="pair", budget=29).notes
    assert (note.kind, note.settings[0].name) == ("floor-unreachable", "budget")
    assert not Judging(ITEMS, ask="pair", budget=30).notes


def test_tasks_that_are_out_are_spread_and_lost_ones_are_made_up_for():
    judging = Judging(ITEMS, top=5)
    lost = [judging.next(judge) for judge in JUDGES[:4]]
    assert len(showings(lost)) == 4
    shown = showings(run(judging, 130))
    assert min(shown[item] for item in ITEMS) >= 2
    judging.record(lost[0], 7)
    assert len(judging) == 131


def test_an_answer_counts_once_and_can_be_corrected_or_struck_out():
    judging = Judging(["a", "b", "c"], {"ana": 1, "bo": None}, ask="pair")
    task = judging.next("ana")
    for _ in range(2):
        judging.record(task, task.items[0])
    assert (len(judging), judging.ranking().order[0]) == (1, task.items[0])
    assert any(note.kind == "unjudged" for note in judging.ranking().notes if hasattr(note, "kind"))
    judging.record(Task("Ana", task.items[::-1]), task.items[1])
    judging.cancel(task)
    assert (len(judging), judging.ranking().order[0], judging.next("ana")) == (1, task.items[1], None)
    judging.void(task)
    assert len(judging) == 0
    assert judging.next("ana")


@pytest.mark.parametrize("ask", ASKS)
def test_it_is_rebuilt_from_stored_rows_in_which_withdrawn_entries_teach(ask):
    rng = np.random.default_rng(0)
    tasks = run(Judging(ITEMS, ask=ask, top=5), 80)
    rows = [(task.judge, task.items, opinion(ask, task, rng)) for task in tasks[:-3]]
    judging = Judging(ITEMS[:-1], JUDGES[1:], ask=ask, top=5, answers=rows, pending=tasks[-3:], refit=False)
    ranking = judging.ranking()
    assert sorted(ranking.order) == ITEMS[:-1]
    assert ranking.table.equals(reva.rank(judging.data, top=5).table)
    more = run(judging, 30, JUDGES[1:])
    assert "p29" not in showings(more)
    assert not {(task.judge, frozenset(task.items)) for task in tasks} & {(t.judge, frozenset(t.items)) for t in more}


def test_each_track_has_its_own_cut():
    tracks = {item: "odd" if int(item[1:]) % 2 else "even" for item in ITEMS}
    judging = Judging(ITEMS, top={"odd": 1, "even": 7}, tracks=tracks)
    tasks = run(judging, 120, noise=2)
    assert {task.reason.rpartition(" in ")[2] for task in tasks[-40:]} <= {"odd", "even"}
    assert showings(tasks)["p16"] > showings(tasks)["p17"]
    assert (len(judging.ranking("odd").order), judging.ranking("even").top) == (15, 7)


def test_lower_scores_may_be_better():
    judging = Judging(ITEMS, top=3, lower_is_better=True)
    shown = showings(run(judging, 100))
    assert set(judging.ranking().order[:3]) <= set(ITEMS[:6])
    assert shown["p03"] > shown["p26"]


def test_a_budget_goes_to_the_cheap_judge_until_she_has_little_to_add():
    judging = Judging(ITEMS, ["model", "expert"], ask="pair", top=3, costs={"model": 0.1, "expert": 2}, budget=50)
    judges = [task.judge for task in run(judging, 1000, [None])]
    assert set(judges[:30]) == {"model"}
    assert "expert" in judges[:250]
    assert 48 < judging.spent <= 50 + 1e-9


def test_a_least_load_is_kept_within_the_budget():
    judging = Judging(ITEMS, {"ana": None, "bo": (5, 8)}, costs={"bo": 3}, budget=20)
    assert len(run(judging, 30, ["ana"])) == 5
    assert len(run(judging, 30, ["bo"])) == 5


@pytest.mark.parametrize("ask", ASKS)
def test_it_settles_where_the_best_are_clear(ask):
    items = ["p00", "p01", "p02", "p03", "p04", "p05", "p06", "p07", "p40", "p41"]
    judging, rng = Judging(items, ask=ask, top=2), np.random.default_rng(0)
    for judge in range(300):
        if judging.settled:
            break
        task = judging.next(f"j{judge % 30}")
        judging.record(task, opinion(ask, task, rng, noise=1))
    assert judging.settled
    assert set(judging.ranking().order[:2]) == {"p40", "p41"}


@pytest.mark.parametrize("ask", ASKS)
@pytest.mark.parametrize("size", [2, 8])
def test_coin_tosses_never_settle(ask, size):
    judging, rng = Judging(ITEMS[:size], ask=ask, top=1), np.random.default_rng(size)
    for turn in range(100):
        if task := judging.next(f"j{turn % 60}"):
            judging.record(task, opinion(ask, task, rng, signal=0))
        assert not judging.settled


def test_threads_share_one():
    judging = Judging(ITEMS, dict.fromkeys(JUDGES, 12), ask="pair", top=5)
    with ThreadPoolExecutor(8) as pool:
        tasks = list(itertools.chain(*pool.map(lambda judge: run(judging, 20, [judge]), JUDGES)))
    assert len(tasks) == len(judging) == 96
    assert min(showings(tasks).values()) >= 2


def test_the_seed_decides_and_the_order_of_the_list_does_not():
    first, same, other = (
        run(Judging(items, ask="pair", top=5, seed=seed), 50)
        for items, seed in [(ITEMS, 1), (ITEMS[::-1], 1), (ITEMS, 2)]
    )
    assert first == same != other


@pytest.mark.parametrize(
    ("ask", "answer"),
    [("score", "7"), ("score", np.nan), ("score", None), ("pair", "p99"), ("pair", 1), ("order", "p01"), ("order", [])],
)
def test_a_bad_answer_is_refused_and_the_task_stays_out(ask, answer):
    judging = Judging(ITEMS, ask=ask)
    with pytest.raises(RevaError, match="must") as caught:
        judging.record(judging.next("ana"), answer)
    assert caught.value.note.kind == "bad-answer"
    assert repr(judging).endswith("0 answered, 1 out>")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ask": "pairs"}, "Did you mean 'pair'"),
        ({"ask": "pair", "size": 3}, "only with ask='order'"),
        ({"judges": ["ana"], "conflicts": [("anna", "p01")]}, "Did you mean 'ana'"),
        ({"conflicts": [("ana", "q7")]}, "unknown item"),
        ({"judges": ["ana"], "authors": {"q7": "ana"}}, "The authors name an unknown item"),
        ({"judges": {"ana": (5, 2)}}, "above the most"),
        ({"costs": {"ana": 0}}, "above 0"),
        ({"judges": []}, "empty"),
        ({"answers": [("ana", "p01")]}, "rows of .judge, items, answer"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(RevaError, match=message):
        Judging(ITEMS, **options)


def test_nobody_is_dealt_their_own_work():
    items, authors = ["Ana Ruiz", "Kite", "Lamp", "Map"], {"Kite": "Bo Chen; ana@example.org", "Lamp": ["Ruiz, Ana"]}
    emails = {"ana ruiz": "ana@example.org"}
    judging = Judging(items, authors=authors, emails=emails)
    assert [task.items for task in iter(lambda: judging.next("Ana Ruiz"), None)] == [("Map",)]
    assert ("Kite",) not in [task.items for task in iter(lambda: judging.next("Bo Chen"), None)]
    assert Judging(items[:1], allow_own_work=True).next("Ana Ruiz")
    assert reva.assign(items, {"Ana Ruiz": 4}, authors=authors, emails=emails).table["item"].to_list() == ["Map"]
