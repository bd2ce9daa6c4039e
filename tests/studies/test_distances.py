import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reva
from reva.studies.distances import distances
from reva.studies.measures import MEASURES, between

TRUTH = {"e2": 3.36, "e5": 3.28, "e10": 3.25, "e4": 3.22, "e3": 3.18, "e8": 2.99}
TRUTH |= {"e1": 2.97, "e7": 2.93, "e6": 2.91, "e11": 2.85, "e9": 2.46}
pairs_of_places = st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), min_size=2, max_size=40)


def scored(values, **options):
    return reva.Scores({"judge": ["j"] * len(values), "item": list(values), "score": list(values.values())}, **options)


@pytest.mark.parametrize(
    ("order", "reversed_pairs", "weighted"),
    [("e10 e4 e1 e5 e7 e6 e11 e8 e3 e2 e9", 21, 0.28705), ("e10 e1 e4 e5 e6 e11 e7 e8 e3 e2 e9", 24, 0.30884)],
)
def test_thesis_table_7(order, reversed_pairs, weighted):
    assert reva.distance(order.split(), TRUTH) == pytest.approx(reversed_pairs / 55)
    assert reva.distance(order.split(), TRUTH, "weighted-kendall") == pytest.approx(weighted, abs=5e-6)


def test_small_reference_values():
    assert reva.distance(list("ABCD"), list("BADC")) == pytest.approx(1 / 3)
    assert reva.distance(list("ABC"), list("ADE"), "tau", top=3) == pytest.approx(-0.25)
    assert reva.distance(list("ABC"), list("ADE"), "weighted-footrule", top=3) == pytest.approx(13 / 44)
    assert reva.distance(list("ABCD"), list("WXYZ"), "weighted-footrule", top=4) == pytest.approx(1)
    assert reva.distance(list("AB"), list("AC"), "weighted-footrule", top=1) == 0
    assert reva.distance(list("AB"), list("BA"), "weighted-footrule", top=1) == 1


def slow(a, b):
    signs = [(np.sign(a[i] - a[j]), np.sign(b[i] - b[j]), abs(b[i] - b[j])) for i, j in pairs(len(a))]
    at_a, at_b = ([sum(y < x for y in v) + (sum(y == x for y in v) + 1) / 2 for x in v] for v in (a, b))
    return {
        "kendall": sum(abs(s - t) / 2 for s, t, _ in signs) / len(signs),
        "tau": sum(s * t for s, t, _ in signs) / len(signs),
        "weighted-kendall": sum(abs(s - t) / 2 * gap for s, t, gap in signs) / (sum(gap for *_, gap in signs) or 1),
        "footrule": sum(abs(x - y) for x, y in zip(at_a, at_b, strict=True)),
        "weighted-footrule": sum(abs(x - y) / min(x, y) for x, y in zip(at_a, at_b, strict=True)),
    }


def pairs(size):
    return itertools.combinations(range(size), 2)


@given(pairs_of_places)
def test_every_measure_equals_its_slow_twin_with_ties(places):
    a, b = np.array(places).T
    assert {measure: between(a, b, measure) for measure in MEASURES} == pytest.approx(slow(a, b))


@pytest.mark.parametrize("size", [2, 63, 64, 65, 200])
def test_every_measure_equals_its_slow_twin_without_ties(size):
    a, b = np.random.default_rng(size).normal(size=(2, size))
    assert {measure: between(a, b, measure) for measure in MEASURES} == pytest.approx(slow(a, b))


@given(st.permutations("ABCDEFGHIJ"), st.permutations("ABCDEFGHIJ"), st.integers(2, 8))
def test_top_measures_equal_their_slow_twins(a, b, k):
    at_a, at_b = ({name: at for at, name in enumerate(order[:k], 1)} for order in (a, b))
    union = sorted(at_a | at_b)
    net = unlisted = 0
    for x, y in itertools.combinations(union, 2):
        signs = [np.sign(at.get(x, 99) - at.get(y, 99)) for at in (at_a, at_b)]
        net, unlisted = net + signs[0] * signs[1], unlisted + (0 in signs)
    harmonic = [sum(1 / i for i in range(1, n + 1)) for n in range(k + 1)]
    out = (k - 4 * (k // 2) + 2 * (k + 1) * harmonic[k // 2]) / harmonic[k]
    moves = sum(abs(at_a.get(x, out) - at_b.get(x, out)) / min(at_a.get(x, out), at_b.get(x, out)) for x in union)
    expected = {
        "tau": (net - unlisted) / (math.comb(len(union), 2) - unlisted),
        "weighted-footrule": moves / (2 * out * harmonic[k] - 2 * k),
    }
    assert distances(a, b, top=k) == pytest.approx(expected)
    assert distances(a[:k], b[:k], top=k) == pytest.approx(expected)


def test_a_tie_across_the_cut_does_not_depend_on_names():
    tied = ["A", {"B", "C"}, "D"]
    assert distances(tied, list("ABCD"), top=2) == distances(tied, list("ACBD"), top=2)
    assert reva.distance(tied, tied, "weighted-footrule", top=2) == 0


def test_counts_do_not_overflow():
    places = np.arange(100_000)
    assert between(places, -places) == 1
    assert between(places // 2, -places, "tau") == pytest.approx(-1 + 1 / 99_999)


def test_one_item_agrees_with_itself():
    assert distances(["x"], {"x": 1}) == dict.fromkeys(MEASURES, 0) | {"tau": 1}


def test_lower_is_better_keeps_its_direction():
    ranking = reva.rank(scored({"a": 1, "b": 2, "c": 5}, lower_is_better=True), "mean")
    assert reva.distance(list("abc"), ranking, "weighted-kendall") == 0
    assert reva.distance(list("bac"), ranking, "weighted-kendall") == pytest.approx(1 / 8)


def test_names_are_text_whatever_their_case():
    assert reva.distance([7, "007", "Duke "], ["7", "007", "duke"]) == 0
    assert reva.distance(["a", "A"], ["A", "a"]) == 1
    assert reva.distance(pd.DataFrame({"team": ["x", "y"], "rank": [2, 1]}), ["y", "x"]) == 0
    assert reva.distance(pd.Series({"x": 1, "y": 2}), pd.Series(["y", "x"])) == 0


def test_groups_are_compared_within_themselves():
    frame = {"judge": list("jjjkk"), "item": list("abcde"), "score": [3, 2, 1, 9, 8], "track": list("xxxyy")}
    ranking = reva.rank(reva.Scores(frame), "mean", within="track")
    assert reva.distance(ranking, list("deabc")) == reva.distance(ranking, list("adbec")) == 0
    assert reva.distance(list("edabc"), ranking) == 1 / 4
    assert reva.distance(ranking, list("edabc"), "footrule") == 2
    assert reva.distance(ranking, list("edabc"), "weighted-footrule", top=1) == 1 / 2


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((["a", "b"], ["a", "c"]), {}, "'b' only in the first ranking; 'c' only in the second"),
        ((["a", "b", "a"], ["a", "b"]), {}, "first ranking, 'a' cannot have more than one place"),
        ((["a", "b"], ["a", "b"], "weighted-kendall"), {}, "second ranking needs a finite rating"),
        ((["a", "b"], {"a": 1, "b": None}), {}, "no rating for 'b'"),
        ((["a", " "], ["a", "b"]), {}, "missing name"),
        (([], []), {}, "no item"),
        (({"a", "b"}, ["a", "b"]), {}, "Cannot take this set"),
        ((["a"], ["a"], "kendal"), {}, "Did you mean 'kendall'"),
        ((["a"], ["a"]), {"top": 1}, "tau or weighted-footrule"),
        ((["a"], ["a"], "tau"), {"top": 0}, "top must be"),
    ],
)
def test_mistakes_are_named(arguments, options, message):
    with pytest.raises(reva.RevaError, match=message):
        reva.distance(*arguments, **options)


def test_tau_from_a_table_of_few_grades_counts_every_pair():
    a, b = np.random.default_rng(0).integers(0, [[4], [6]], (2, 300))
    b += a
    signs = np.sign(a[:, None] - a), np.sign(b[:, None] - b)
    assert between(a, b, "tau") == pytest.approx((signs[0] * signs[1]).sum() / (300 * 299))
    assert between(a, b, "kendall") == pytest.approx(np.abs(signs[0] - signs[1]).sum() / (2 * 300 * 299))
