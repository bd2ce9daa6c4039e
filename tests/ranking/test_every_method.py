"""What must hold for every method in the registry."""

from itertools import pairwise, permutations

import numpy as np
import polars as pl
import pytest

import reva
from reva.core.convert import target_kind
from reva.ranking import registry
from reva.ranking.ratings import Ratings


def scores(rows):
    return reva.Scores(dict(zip(["judge", "item", "score"], zip(*rows, strict=True), strict=True)))


def games(rows):
    return reva.Games(dict(zip(["a", "b", "score_a", "score_b"], zip(*rows, strict=True), strict=True)))


def lists(rows):
    return reva.Lists(dict(zip(["judge", "item", "rank"], zip(*rows, strict=True), strict=True)))


def as_kind(kind, reviews):
    """Reviews (judge, item, score) as each kind of input; as games, a judge's neighbouring items play."""
    if kind is scores:
        return reviews
    if kind is lists:
        return [(judge, item, 100 - score) for judge, item, score in reviews]
    return [(a, b, x, y) for (j, a, x), (k, b, y) in pairwise(reviews) if j == k]


def takes(method, kind):
    return target_kind(kind(as_kind(kind, [("j", "x", 2), ("j", "y", 1)])), method.takes) is not None


def cases(unless=None):
    found = [(m, kind) for m in reva.methods().values() for kind in (scores, games, lists) if takes(m, kind)]
    chosen = [pytest.param(m.name, k, id=f"{m.name}-{k.__name__}") for m, k in found if unless not in m.exempt]
    return pytest.mark.parametrize(("method", "kind"), chosen)


def panel(seed, items=8, judges=9):
    rng = np.random.default_rng(seed)
    return [
        (f"j{judge}", f"i{item}", round(item + rng.uniform(1, 9), 3))
        for judge in range(judges)
        for item in rng.permutation(items)[:5]
    ]


def ratings(ranking):
    return dict(ranking.table.select("item", "rating").iter_rows())


def has_ratings(ranking):
    return not ranking.table["rating"].null_count()


@cases(unless="row-order")
def test_row_order_changes_nothing(method, kind):
    rows = as_kind(kind, panel(1))
    shuffled = [rows[at] for at in np.random.default_rng(0).permutation(len(rows))]
    first, second = reva.rank(kind(rows), method), reva.rank(kind(shuffled), method)
    assert first.order == second.order
    if has_ratings(first):
        assert ratings(second) == pytest.approx(ratings(first), rel=1e-6, abs=1e-8)


@cases()
def test_spelling_changes_no_rating(method, kind):
    rename = {f"{side}{n}": f"{side}{9 - n}x" for side in "ij" for n in range(10)}
    rows = as_kind(kind, panel(2))
    first = reva.rank(kind(rows), method)
    second = reva.rank(kind([tuple(rename.get(cell, cell) for cell in row) for row in rows]), method)
    if has_ratings(first):
        renamed = {rename[item]: rating for item, rating in ratings(first).items()}
        assert ratings(second) == pytest.approx(renamed, rel=1e-6, abs=1e-8)
    else:
        assert second.info.get("objective") == pytest.approx(first.info.get("objective"))
        assert sorted(second.order) == sorted(rename[item] for item in first.order)


@cases(unless="cycle-tie")
def test_a_cycle_is_a_tie_or_the_seed_decides(method, kind):
    cycle = [(f"j{n}", f"i{(n + step) % 3}", 4 - 2 * step) for n in range(3) for step in (0, 1)]
    data = kind(as_kind(kind, cycle))
    if "seed" not in reva.methods()[method].options:
        assert reva.rank(data, method).table["rank"].to_list() == [1, 1, 1]
        return
    orders = [tuple(reva.rank(data, method, seed=seed).order) for seed in range(12)]
    assert len(set(orders)) > 1
    assert orders[5] == tuple(reva.rank(data, method, seed=5).order)


AWKWARD = {
    "unbeaten and winless": [
        (f"j{j}", item, score) for j in range(3) for item, score in (("a", 5), ("b", 3), ("c", 0))
    ],
    "a judge with one score": [*panel(3), ("once", "i1", 9)],
    "a judge with no spread": [*panel(3), *[("flat", f"i{n}", 4) for n in range(4)]],
    "all the same": [(f"j{j}", item, 3) for j in range(3) for item in "abc"],
    "one comparison": [("j", "a", 2), ("j", "b", 1)],
    "a single item": [("j1", "a", 2), ("j2", "a", 4)],
}


@cases(unless="finite")
def test_awkward_data_gives_finite_ratings_and_sane_ranges(method, kind):
    for name, reviews in AWKWARD.items():
        if not (rows := as_kind(kind, reviews)):
            continue
        data = kind(rows)
        table = reva.rank(data, method, top=1).table
        assert table.height == data.size, name
        for column in {"rating", "low", "high", "chance"}.intersection(table.columns):
            assert table[column].is_finite().all(), name
        if "low" in table:
            assert table.select((pl.col("rating").is_between("low", "high")).all()).item(), name
            assert table.select((pl.col("rank_low") <= pl.col("rank_high")).all()).item(), name
            if name in ("one comparison", "all the same"):
                assert "in" not in table["decision"], name


@cases()
def test_closed_rooms_are_named(method, kind):
    one_room = panel(4)
    other_room = [(f"other {judge}", f"other {item}", score) for judge, item, score in panel(5)]
    assert not any("never meet" in note for note in reva.rank(kind(as_kind(kind, one_room)), method).notes)
    notes = reva.rank(kind(as_kind(kind, one_room + other_room)), method).notes
    assert any("2 groups that never meet" in note and "other i0" in note for note in notes)


@cases()
def test_a_blank_is_not_zero_and_is_reported(method, kind):
    rows = as_kind(kind, panel(6))
    blank = ("i0", "i7", None, None) if kind is games else ("j9", "i7", None)
    clean, holed = reva.rank(kind(rows), method), reva.rank(kind([*rows, blank]), method)
    assert holed.table.equals(clean.table)
    assert len(holed.notes) > len(clean.notes)


@cases()
def test_a_missing_name_or_a_repeat_is_reported(method, kind):
    rows = as_kind(kind, panel(7))
    clean = reva.rank(kind(rows), method)
    repeat = ("i1", "i1", 3, 1) if kind is games else (*rows[0][:2], 50)
    for bad in ((rows[0][0], None, *rows[0][2:]), repeat):
        ranking = reva.rank(kind([bad, *rows]), method)
        assert ranking.order == clean.order
        assert len(ranking.notes) > len(clean.notes)


@cases()
def test_a_ladder_converges(method, kind):
    size = 60 if "solver" not in reva.methods()[method].options else 12
    ladder = [(f"j{n}", f"i{n + step:03}", 3 - step) for n in range(size - 1) for step in (0, 1)]
    ranking = reva.rank(kind(as_kind(kind, ladder)), method)
    assert ranking.info["converged"]
    assert ranking.info.get("optimal", True)


@cases()
def test_a_clear_winner_comes_first(method, kind):
    reviews = [(f"j{j}", f"i{i}", 1 + i) for j, order in enumerate(permutations(range(4))) for i in order]
    order = reva.rank(kind(as_kind(kind, reviews)), method).order
    assert order == ["i3", "i2", "i1", "i0"]


@pytest.mark.parametrize("method", [m.name for m in reva.methods().values() if takes(m, scores)])
def test_lower_is_better_turns_the_order_round(method):
    frame = {"judge": [f"j{j}" for j in range(4) for _ in "abc"], "item": list("abc") * 4, "score": [1, 3, 5] * 4}
    assert reva.rank(reva.Scores(frame, lower_is_better=True), method).order == ["a", "b", "c"]


@pytest.mark.parametrize(("method", "kind"), [("calibrated", scores), ("spread", games), ("bradley-terry", games)])
def test_pure_noise_gives_wide_ranges_and_no_confident_decision(method, kind):
    tables = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        noise = [(f"j{j}", f"i{i}", int(rng.integers(1, 11))) for j in range(20) for i in rng.permutation(40)[:8]]
        tables.append(reva.rank(kind(as_kind(kind, noise)), method, top=8).table)
    table = pl.concat(tables)
    assert (table["decision"] == "in").mean() < 0.01
    assert (table["rank_high"] - table["rank_low"]).mean() > 25


@pytest.mark.parametrize("method", reva.methods().values(), ids=lambda method: method.name)
def test_it_documents_itself_and_refuses_unknown_options(method):
    assert method.summary.endswith(".")
    assert all(option.help for option in method.options.values())
    assert all(method.exempt.values())
    with pytest.raises(reva.RevaError, match="has no option 'dampng'"):
        reva.rank(scores(panel(0)), method.name, dampng=1)


def test_an_iteration_that_did_not_converge_says_so(monkeypatch):
    monkeypatch.setattr(registry, "_registered", dict(registry._registered))
    registry.method("stuck", takes=reva.Scores)(lambda data: Ratings(data.means(), converged=False))
    ranking = reva.rank(scores(panel(0)), "stuck")
    assert not ranking.info["converged"]
    assert any("did not converge" in note for note in ranking.notes)
