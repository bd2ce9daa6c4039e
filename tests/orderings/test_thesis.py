"""The `reva` method against the thesis's worked example and against a slow, literal reading of its steps."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from game_samples import frame
from hypothesis import given, settings
from hypothesis import strategies as st

import reva
from reva.numerics import locking
from reva.numerics.majorities import majority_strengths
from reva.numerics.whole import FULL_SCALE

TABLE_3 = {
    "e1": {1: 2, 8: 5},
    "e2": {5: 1},
    "e3": {1: 2, 5: 1, 8: 2, 10: 2},
    "e4": {1: 3, 4: 2, 5: 5, 7: 1, 10: 5},
    "e5": {2: 4, 7: 2, 10: 3},
    "e6": {6: 5, 7: 1},
    "e7": {2: 1, 3: 1, 5: 1, 7: 5, 9: 1, 10: 5},
    "e8": {10: 2},
    "e9": {7: 1},
    "e10": {6: 5},
    "e11": {11: 3},
}
# Winner, loser, strength and difference of averages, as printed: cut off, not rounded.
TABLE_4 = """
    4 3 .230 1.450, 4 2 .09 2.200, 5 9 .09 2, 7 9 .09 1.333, 5 3 .09 1.25, 4 8 .09 1.200, 5 8 .09 1, 7 8 .09 .333,
    5 6 .09 0, 4 1 .09 -.29, 7 6 .09 -.66, 1 3 .083 1.75, 7 3 .083 .583, 5 7 .076 .666, 10 2 0 4, 10 9 0 4,
    10 3 0 3.25, 10 8 0 3, 10 7 0 2.666, 1 2 0 2.5, 1 9 0 2.5, 4 9 0 2.200, 5 2 0 2, 10 5 0 2, 6 9 0 2, 10 6 0 2,
    6 2 0 2, 10 4 0 1.799, 1 8 0 1.5, 10 1 0 1.5, 7 2 0 1.333, 6 3 0 1.25, 1 7 0 1.16, 6 8 0 1, 8 2 0 1, 8 9 0 1,
    4 7 0 .866, 3 2 0 .75, 3 9 0 .75, 1 5 0 .5, 1 6 0 .5, 8 3 0 .25, 4 5 0 .200, 4 6 0 .200, 2 9 0 0"""
TABLE_6 = ["e10", "e4", "e1", "e5", "e7", "e6", "e11", "e8", "e3", "e2", "e9"]
BY_AVERAGE = ["e10", "e1", "e4", "e5", "e6", "e11", "e7", "e8", "e3", "e2", "e9"]
TRUTH = dict(zip(TABLE_3, [2.97, 3.36, 3.18, 3.22, 3.28, 2.91, 2.93, 2.99, 2.46, 3.25, 2.85], strict=True))


def scores_of(panel, scale=1, shift=0, **options):
    rows = [(item, f"j{j}", score * scale + shift) for item, marks in panel.items() for j, score in marks.items()]
    return reva.Scores(frame(rows, "item judge score"), **options)


def draw_of(panel, seed):
    return dict(zip(sorted(panel), np.random.default_rng(seed).permutation(len(panel)), strict=True))


def average(marks):
    return Fraction(sum(marks.values()), len(marks))


def literal_pairs(panel, linked, draw, constant=10, threshold=Fraction(9, 100)):
    pairs = []
    for a, b in combinations(linked, 2):
        both = panel[a].keys() & panel[b].keys()
        net = sum((panel[a][j] > panel[b][j]) - (panel[a][j] < panel[b][j]) for j in both)
        strength = Fraction(abs(net), len(both) + constant) if both else 0
        if strength == 0 or strength < threshold:
            a, b = sorted((a, b), key=lambda x: (average(panel[x]), len(panel[x]), draw[x]), reverse=True)
        elif net < 0:
            a, b = b, a
        lead = average(panel[a]) - average(panel[b])
        pairs.append((strength, lead, len(panel[a]) + len(panel[b]), draw[a], draw[b], a, b))
    return sorted(pairs, reverse=True)


def literal_reva(panel, seed, **options):
    draw = draw_of(panel, seed)
    linked = [a for a in panel if any(panel[a].keys() & panel[b].keys() for b in panel if b != a)]
    below = {item: set() for item in linked}
    for *_, a, b in literal_pairs(panel, linked, draw, **options):
        if a not in below[b]:
            for item in linked:
                if item == a or a in below[item]:
                    below[item] |= {b} | below[b]
    order = sorted(linked, key=lambda item: -len(below[item]))
    for item in sorted(panel.keys() - linked, key=lambda x: (average(panel[x]), len(panel[x]), draw[x]), reverse=True):
        as_good = [place for place, other in enumerate(order) if average(panel[other]) >= average(panel[item])]
        order.insert(max(as_good, default=-1) + 1, item)
    return order


def test_table_4():
    scores, draw = scores_of(TABLE_3), {f"e{i}": -i for i in range(1, 11)}
    names = scores.items.to_list()
    strengths = majority_strengths(scores.item, scores.judge, scores.score, scores.size, 10)
    pairs = {(a, b): (strength, lead) for strength, lead, *_, a, b in literal_pairs(TABLE_3, list(draw), draw)}
    printed = [row.split() for row in TABLE_4.split(",")]
    assert [pairs[f"e{a}", f"e{b}"] for a, b, *_ in printed] == list(pairs.values())
    for a, b, strength, lead in printed:
        first, second = sorted([names.index(f"e{a}"), names.index(f"e{b}")])
        ours = abs(strengths[locking.pair_index(first, second, scores.size)]) / FULL_SCALE
        assert ours == pytest.approx(float(strength), abs=0.001)
        assert pairs[f"e{a}", f"e{b}"][1] == pytest.approx(float(lead), abs=0.011)


def test_table_5_leaves_out_the_isolated_item():
    order = reva.rank(scores_of({item: TABLE_3[item] for item in TABLE_3 if item != "e11"}), "reva").order
    assert order[:8] == ["e10", "e4", "e1", "e5", "e7", "e6", "e8", "e3"]


def test_table_6_and_the_seed_settles_only_the_perfect_tie():
    rankings = [reva.rank(scores_of(TABLE_3), "reva", seed=seed) for seed in range(8)]
    assert {tuple(ranking.order) for ranking in rankings} == {tuple(TABLE_6), (*TABLE_6[:9], "e9", "e2")}
    assert any("perfect ties among 2 items: 'e2' and 'e9'" in note for note in rankings[0].notes)
    assert rankings[0].table["rank"].to_list() == list(range(1, 12))
    ratings = [5, 23 / 7, 23 / 7, 3, 23 / 9, 23 / 9, 23 / 9, 2, 1.75, 1, 1]
    assert rankings[0].table["rating"].to_list() == pytest.approx(ratings)


@pytest.mark.parametrize(("order", "plain", "weighted"), [(TABLE_6, 21 / 55, 0.28705), (BY_AVERAGE, 24 / 55, 0.30884)])
def test_table_7(order, plain, weighted):
    assert reva.distance(order, TRUTH, "kendall") == pytest.approx(plain)
    assert reva.distance(order, TRUTH, "weighted-kendall") == pytest.approx(weighted, abs=5e-6)


def test_the_threshold_in_the_text_collapses_the_example_to_the_means():
    means = reva.rank(scores_of(TABLE_3), "reva", threshold=0.1).table["mean"]
    assert means.is_sorted(descending=True)


marks = st.dictionaries(st.integers(0, 7), st.integers(1, 5), min_size=1, max_size=5)
panels = st.dictionaries(st.sampled_from("abcdefghijkl"), marks, min_size=1)


@settings(max_examples=120)
@given(panels, st.integers(0, 9), st.sampled_from([0, 1, 10]), st.sampled_from([0, 9, 25]))
def test_equals_the_literal_twin(panel, seed, constant, percent):
    ranking = reva.rank(scores_of(panel, 0.1, 0.7), "reva", seed=seed, constant=constant, threshold=percent / 100)
    assert ranking.order == literal_reva(panel, seed, constant=constant, threshold=Fraction(percent, 100))


def test_equals_the_twin_across_slices_and_words(monkeypatch):
    monkeypatch.setattr(locking, "_SLICE", 100)
    monkeypatch.setattr(locking, "_SAMPLES_A_SLICE", 2)
    rng = np.random.default_rng(0)
    panel = {f"p{i}": {j: int(rng.integers(1, 6)) for j in rng.choice(25, 4)} for i in range(140)}
    assert reva.rank(scores_of(panel), "reva").order == literal_reva(panel, 0)


@given(panels)
def test_lower_is_better_mirrors_the_scale(panel):
    higher = reva.rank(scores_of(panel), "reva")
    lower = reva.rank(scores_of(panel, -1, 6, lower_is_better=True), "reva")
    assert lower.order == higher.order
    assert lower.table["rating"].to_numpy() == pytest.approx(6 - higher.table["rating"].to_numpy())


@pytest.mark.parametrize("option", [{"constant": -1}, {"constant": float("inf")}, {"threshold": 2}])
def test_refuses_bad_options(option):
    with pytest.raises(reva.RevaError, match="must be"):
        reva.rank(scores_of(TABLE_3), "reva", **option)


def test_refuses_too_many_items():
    with pytest.raises(reva.RevaError, match="at most 20,000 items"):
        reva.rank(scores_of({f"p{i}": {i // 5: i % 5} for i in range(20_001)}), "reva")
