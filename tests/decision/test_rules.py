from itertools import combinations

import numpy as np
import polars as pl
import pytest
from decision.calls import EXAMPLES, column, ranked
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import reva
from reva.decision.options import OPTIONS, Rules


@st.composite
def calls(draw):
    size = draw(st.integers(1, 8))
    groups = {
        name: draw(st.lists(st.sampled_from("xyz"), min_size=size, max_size=size))
        for name in "abc"[: draw(st.integers(0, 3))]
    }
    spans = st.tuples(st.sampled_from([0, 0, 1, 1, 2]), st.integers(0, 3)).map(lambda pair: (pair[0], sum(pair)))
    quotas = {name: {value: draw(spans) for value in sorted(set(own))[:2]} for name, own in groups.items()}
    cost = draw(st.lists(st.integers(1, 9), min_size=size, max_size=size))
    return size, groups, quotas, cost, draw(st.sets(st.integers(0, size - 1), max_size=1))


def best_set(size, groups, quotas, pins, places):
    """Every set is tried, in the order in which better entries come first."""
    for chosen in combinations(range(size), places):
        bounds = ((groups[name], *entry) for name in quotas for entry in quotas[name].items())
        if pins <= set(chosen) and all(
            least <= sum(own[at] == value for at in chosen) <= most for own, value, (least, most) in bounds
        ):
            return list(chosen)
    return None


def winners(size, groups, quotas, cost, pins, **options):
    ranking = ranked(range(size, 0, -1), amount=cost, **groups)
    try:
        decision = reva.decide(ranking, quotas=quotas, include=[f"p{at:02}" for at in pins], cost="amount", **options)
    except reva.RevaError as error:
        assert error.note.kind == "impossible"
        return None
    return [int(name[1:]) for name in decision.winners]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(calls(), st.integers(1, 6))
def test_the_winners_are_the_best_set_that_keeps_the_rules(call, top):
    size, groups, quotas, _, pins = call
    assert winners(*call, top=top) == best_set(size, groups, quotas, pins, min(top, size))


@settings(max_examples=100, deadline=None, derandomize=True)
@given(calls(), st.integers(9, 30))
def test_a_budget_buys_places_in_the_order_of_rank(call, budget):
    size, groups, quotas, cost, pins = call
    sets = [found for count in range(size + 1) if (found := best_set(size, groups, quotas, pins, count)) is not None]
    affordable = [found for found in sets if sum(cost[at] for at in found) <= budget]
    found = winners(*call, budget=budget)
    if len(groups) < 2:
        assert found == (affordable[-1] if affordable else None)
    else:
        assert found in affordable or (found is None and not (sets and sets[0] in affordable))
    if found is not None:
        filled = winners(*call, budget=budget, fill=True)
        assert set(found) <= set(filled) and sum(cost[at] for at in filled) <= budget
        assert best_set(size, groups, quotas, set(filled), len(filled)) == filled


def test_an_early_place_is_refused_where_it_would_block_two_quotas():
    ranking = ranked([4, 3, 2, 1], a=list("xxyy"), b=list("uvuu"))
    assert reva.decide(ranking, top=2, quotas={"a": (0, 1), "b": (0, 1)}).winners == ["p01", "p02"]


def test_no_entry_is_favoured_for_being_cheap_unless_asked():
    ranking = ranked([5, 4, 3, 2, 1], amount=[200, 50, 60, 10, 45])
    strict, filled = (reva.decide(ranking, budget=100, cost="amount", fill=fill) for fill in (False, True))
    assert strict.table["route"].to_list() == [
        "Out: costs more than the whole budget",
        "In: on rank",
        "Out: costs more than the 50 that is left",
        "Out: the money ran out above it",
        "Out: the money ran out above it",
    ]
    assert strict.table["reserve"].to_list() == [None, None, 1, 2, 3]
    assert filled.winners == ["p01", "p03"] and column(filled, "route")["p03"] == "In: fits in the money that was left"


def test_cents_add_up_exactly():
    assert len(reva.decide(ranked([3, 2, 1], amount=[0.1, 0.1, 0.1]), budget=0.3, cost="amount").winners) == 3


def test_each_route_names_its_rule():
    ranking = ranked([9, 8, 7, 6, 5, 4, 3, 2], field=list("AAACCBCC"))
    rules = {"quotas": {"Field": {"a": (0, 1), "B": (1, None)}}, "include": "P07", "exclude": "p00", "min_rating": 4}
    assert reva.decide(ranking, top=3, **rules).table["route"].to_list() == [
        "Out: withdrawn or excluded",
        "In: on rank",
        "Out: field A is full, at 1",
        "Out: its place went to meet a quota",
        "Out: below the cut",
        "In: field B needs at least 1",
        "Out: below the lowest acceptable rating",
        "In: pinned",
    ]


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ({"top": 1, "include": ["p00", "p01"]}, "top=2"),
        ({"top": 2, "quotas": {"field": (2, None)}}, "need at least 4 winners. It would work with top=4"),
        ({"top": 4, "quotas": {"field": (0, 1)}}, "allow at most 2 winners. It would work with top=2"),
        ({"top": 4, "quotas": {"field": {"B": (3, 4)}}}, "field:B=2-4"),
        ({"budget": 25, "cost": "amount", "quotas": {"field": {"B": (1, 2)}}}, "only 0 entries"),
        ({"budget": 50, "cost": "amount", "quotas": {"field": {"B": (2, 2)}}}, "budget=70"),
        (
            {"top": 2, "quotas": {"field": {"B": (2, 2)}, "site": {"n": (1, 2)}}},
            "only the quotas, to 1 to 2 for field B",
        ),
        ({"top": 1, "budget": 45, "cost": "amount", "quotas": "field:B=2-"}, "top=2 together with budget=70"),
    ],
)
def test_impossible_rules_are_named_with_the_nearest_that_work(rules, said):
    ranking = ranked([4, 3, 2, 1], field=list("AABB"), site=list("nnss"), amount=[10, 20, 30, 40])
    with pytest.raises(reva.RevaError, match=said) as raised:
        reva.decide(ranking, **rules)
    assert reva.decide(ranking, **rules | advice(raised.value)).winners


def advice(error):
    return {setting.name: setting.value for setting in error.note.settings}


@settings(max_examples=60, deadline=None, derandomize=True, phases=[Phase.generate])
@given(calls(), st.integers(0, 4), st.sampled_from([None, 3, 12]), st.sampled_from([None, "track"]))
def test_the_advice_for_impossible_rules_always_works(call, top, budget, within):
    size, groups, quotas, cost, pins = call
    ranking = ranked(range(size, 0, -1), amount=cost, track=list("stststst"[:size]), **groups)
    budget = dict.fromkeys("st"[:size], budget) if budget and within else budget
    rules = {"top": top, "budget": budget, "cost": "amount", "quotas": quotas, "within": within}
    rules["include"] = [f"p{at:02}" for at in pins]
    try:
        reva.decide(ranking, **rules)
    except reva.RevaError as error:
        assert reva.decide(ranking, **rules | advice(error)).is_drawn


def test_a_lowest_rating_leaves_places_unfilled_and_follows_the_scale():
    scores = reva.Scores({"judge": list("jjj"), "item": list("abc"), "score": [1, 2, 3]}, lower_is_better=True)
    decision = reva.decide(reva.rank(scores, "mean"), top=3, min_rating=2)
    assert decision.winners == ["a", "b"] and decision.notes[0].kind == "places-left"
    assert reva.decide(reva.rank(scores, "mean"), top=3, min_rating=0.5).winners == []


@pytest.mark.parametrize("apart", [None, "track"])
def test_each_track_has_its_own_cut(apart):
    ranking = reva.rank(reva.read(EXAMPLES / "conference.csv"), within=apart)
    decision = reva.decide(ranking, within="track", top={"Theory": 3, "systems": 7}, lottery="chance", seed=1)
    assert dict(decision.table.filter("selected")["track"].value_counts().rows()) == {"theory": 3, "systems": 7}
    assert decision.table.filter(track="theory")["chance"].sum() == pytest.approx(3, abs=0.01)


def test_a_withdrawal_moves_nobody_else():
    scores = reva.read(EXAMPLES / "conference.csv")
    order = reva.rank(scores).order
    early, late = (
        reva.decide(reva.rank(scores, exclude=order[:1]), top=20),
        reva.decide(reva.rank(scores), top=20, exclude=order[:1]),
    )
    assert early.winners == late.winners == order[1:21]
    shown = "item", "title", "track", "selected", "probability", "route"
    assert early.table.select(shown).row(-1) == late.table.select(shown).row(0) and early.table["rank"][-1] is None


@pytest.mark.parametrize(
    "amounts",
    [
        ["€120,000", "€80,000", "€950"],
        ["120.000", "80.000", "950"],
        ["120 000 EUR", "80 000 EUR", "950 EUR"],
        ["$120,000.00", "$80,000.00", "$950.00"],
        ["120.000,00", "80.000,00", "950,00"],
        ["CHF 120'000.-", "CHF 80'000.-", "CHF 950.-"],
    ],
)
def test_a_list_of_entries_gives_sums_as_people_type_them(amounts):
    entries = {"Sum": amounts[::-1], "Ref": ["P02", "p01 ", "p00"], "Status": ["ok", "Withdrawn", None]}
    decision = reva.decide(ranked([3, 2, 1]), entries=entries, budget="200k", cost="sum")
    assert decision.table["Sum"].to_list() == [120_000, 80_000, 950] and decision.winners == ["p00", "p02"]


@pytest.mark.parametrize(
    ("entries", "said"),
    [
        ({"id": ["p00", "p01"], "sum": ["$5", "€5"]}, "Use one currency"),
        ({"id": ["p00", "p01"], "sum": [5, 5], "Currency": ["SEK", "EUR"]}, "Use one currency"),
        ({"id": ["p00", "p01"], "sum": ["5 million", "5"]}, "in digits"),
        ({"id": ["p00", "p01"], "sum": ["tbd", "5"]}, "no sum for p00"),
        ({"id": ["p00", "p01"], "sum": [-1, 5]}, "negative"),
        ({"id": ["p00", "p00", "p01"], "sum": [1, 2, 3]}, "twice"),
        ({"a": ["p00", "p01"], "b": ["p01", "p00"], "sum": [1, 2]}, "could be in 'a' and 'b'"),
        ({"id": ["q"], "sum": [1]}, "No column of the list"),
    ],
)
def test_a_doubtful_list_is_refused(entries, said):
    with pytest.raises(reva.RevaError, match=said):
        reva.decide(ranked([2, 1]), entries=entries, budget=10, cost="sum")


@pytest.mark.parametrize(
    "spelling", ["life & health ", "Life and Health.", "LifeAndHealth", "Life-&-Health", "Lífe & Health"]
)
def test_a_group_that_is_plainly_the_same_counts_towards_its_quota(spelling):
    ranking = ranked([3, 2, 1], f=[spelling, "Life & Health", "Law"])
    decision = reva.decide(ranking, top=2, quotas="f:Life & Health=0-1")
    assert decision.winners == ["p00", "p02"] and decision.table["f"].n_unique() == 2


@pytest.mark.parametrize("slip", ["Lfie", "Lif", "Liffe", "Lofe"])
@pytest.mark.parametrize("rules", [{"quotas": "f:life=0-1"}, {"quotas": {"f": (0, 1)}}, {"within": "f"}])
def test_a_likely_misspelling_of_a_group_or_a_track_stops_the_decision(slip, rules):
    ranking = ranked([4, 3, 2, 1], f=[slip, "Life", "Life", "Law"])
    with pytest.raises(reva.RevaError, match=f"'{slip}' beside 'Life'") as raised:
        reva.decide(ranking, top=2, **rules)
    way_out = advice(raised.value) or {"exclude": "p00"}
    assert reva.decide(ranking, top=2, **rules | way_out).winners


@pytest.mark.parametrize(
    "names", ["Track A,Track B", "Uni 1,Uni 11", "1.1,11", "C,C++", "A,A-", "east,west", "Male,Female", "fieldA,fieldB"]
)
def test_groups_that_are_only_alike_stay_apart(names):
    assert len(reva.decide(ranked([2, 1], f=names.split(",")), top=2, quotas="f:*=0-1").winners) == 2


def test_an_entry_that_the_list_lacks_does_not_escape_the_quotas():
    with pytest.raises(reva.RevaError, match="lacks p00"):
        reva.decide(ranked([3, 2, 1]), entries={"id": ["p01", "p02"], "f": ["A", "B"]}, top=2, quotas="f:A=0-1")


def test_typed_options_mean_what_python_values_do():
    typed = {"budget": "Life, marine=1,200,000,Arts=$0.5m", "quotas": "f:A=5-12,B=3-\nsite:*=-2", "level": "80%"}
    quotas = {"f": {"A": (5, 12), "B": (3, None)}, "site": (0, 2)}
    assert Rules.of(typed) == Rules.of({"budget": {"Life, marine": 1.2e6, "Arts": 5e5}, "quotas": quotas, "level": 0.8})
    for rule in OPTIONS.values():
        assert all(rule.check(example) for example in rule.example.split(", or "))


@pytest.mark.parametrize(
    "options",
    [{}, {"top": -1}, {"top": 1.5}, {"top": True}, {"tops": 1}, {"budget": 5}, {"top": 1, "lottery": "equal"}]
    + [{"top": 1, "quotas": bad} for bad in ({"f": {"A": 1}}, {"f": {"A": (2, 1)}}, {"f": {"Z": (0, 1)}}, "f")],
)
def test_bad_options_are_refused(options):
    with pytest.raises(reva.RevaError):
        reva.decide(ranked([2, 1], f=["A", "B"]), **options)


def test_attributes_reach_both_tables_and_take_no_columns_place():
    ranking = ranked([1, 2], sd=1, amount=[7, 8], decision=["x", "y"], selected=["u", "v"])
    for table in (ranking.table, reva.decide(ranking, top=1).table):
        assert table.select("amount", "decision (given)", "selected (given)").rows() == [(8, "y", "v"), (7, "x", "u")]


def test_lowest_marks_are_not_taken_for_shares():
    with pytest.raises(reva.RevaError, match="add up to 100, not 180"):
        reva.decide(ranked([75, 65, 55]), bands="A=70,B=60,C=50")
    assert reva.decide(ranked([75, 65, 55]), bands="A=2,B=1").table["grade"].to_list() == list("AAB")


@pytest.mark.parametrize(
    ("typed", "meant"), [("900.000", 9e5), ("€1.250.000", 1.25e6), ("99.50", 99.5), ("1.250m", 1.25e6)]
)
def test_a_budget_may_have_points_between_its_thousands(typed, meant):
    assert Rules.of({"budget": typed}).budget == meant


def test_grades_by_share_keep_a_tie_together():
    decision = reva.decide(ranked([9, 7, 7, 5, 4, 3], sd=1), bands={"A": 1, "B": 1, "C": 1})
    assert "".join(decision.table["grade"]) == "AAABCC" and decision.notes[0].names == ("p01", "p02")


@pytest.mark.parametrize("rules", [{"bands": "A=25%,B=50%,C=25%"}, {"anchors": "p06=C,p00=A,p03=B,p04=B"}])
def test_a_grades_chance_is_how_often_it_is_right(rules):
    ratings = np.array([9, 8, 6.5, 6, 5, 4, 2, 1.5])
    decision = reva.decide(ranked(ratings, sd=1), **rules)
    truth = np.random.default_rng(0).normal(ratings, 1, (20_000, 8))
    if "bands" in rules:
        grades = np.array([0, 0, 1, 1, 1, 1, 2, 2])[np.argsort(np.argsort(-truth))]
    else:
        a, b, c = truth[:, [0]], truth[:, [3, 4]].mean(1, keepdims=True), truth[:, [6]]
        grades = (truth < (a + b) / 2).astype(int) + (truth < (b + c) / 2)
    assert "".join(decision.table["grade"]) == "AABBBBCC"
    right = pl.Series((grades == [0, 0, 1, 1, 1, 1, 2, 2]).mean(0))
    assert (decision.table["chance"] - right).abs().max() < 0.05
