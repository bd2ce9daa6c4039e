import hashlib
from itertools import product

import numpy as np
import pytest
from decision.calls import EXAMPLES, column, ranked
from scipy.optimize import linprog

import reva
from reva.decision.impossible import laid_out

RATINGS = [9, 7.4, 7.2, 7.1, 6.9, 6.8, 6.7, 5.2, 5.1, 5, 3, 2]
FACTS = {"field": list("AAAABAABBBAB"), "site": list("nsnsnsnnsnsn"), "amount": [30, 10, 25, 40, 15, 20] * 2}
RULES = {
    "places": {"top": 4},
    "quotas": {"top": 5, "quotas": {"field": {"B": (2, 3)}}, "include": ["p10"]},
    "crossed": {"top": 5, "quotas": {"field": {"B": (2, 3)}, "site": {"n": (0, 2)}}},
    "budget": {"budget": 110, "cost": "amount", "quotas": {"field": {"A": (1, 3)}}, "fill": True},
    "everything": {"budget": 110, "cost": "amount", "quotas": {"field": {"B": (2, 3)}, "site": {"s": (2, 3)}}},
}


@pytest.mark.parametrize("lottery", ["equal", "chance"])
@pytest.mark.parametrize("name", RULES)
def test_every_draw_keeps_the_rules_and_wins_come_as_often_as_stated(name, lottery):
    rules = RULES[name]
    announced = reva.decide(ranked(RATINGS, sd=0.8, **FACTS), lottery=lottery, **rules)
    stated = announced.table["probability"].to_numpy()
    assert not announced.is_drawn
    assert (announced.table["selected"].is_null().to_numpy() == ((stated > 0) & (stated < 1))).all()
    ((contest, _),), names, won = laid_out(announced.terms), announced.table["item"], np.zeros((1500, 12), dtype=bool)
    won[:, contest.pinned] = True
    for seed in range(len(won)):
        won[seed, contest.free] = announced.terms.lotteries[""].draw(str(seed), "", names[contest.free].to_list())
    assert (np.abs(won.mean(0) - stated) <= 4 * np.sqrt(stated * (1 - stated) / len(won))).all()
    assert (won.sum(1) == rules["top"]).all() if "top" in rules else (won @ FACTS["amount"] <= rules["budget"]).all()
    for field, bounds in rules.get("quotas", {}).items():
        for value, (least, most) in bounds.items():
            assert set(won[:, np.array(FACTS[field]) == value].sum(1)) <= set(range(least, most + 1))
    drawn = reva.decide(announced.ranking, lottery=lottery, seed=7, **rules)
    assert drawn.table.equals(announced.draw("7").table) and drawn.table["selected"].to_list() == won[7].tolist()
    assert drawn.table["probability"].to_list() == stated.tolist()


@pytest.mark.parametrize("quotas", [{}, {"field": (0, 9)}, {"field": (0, 9), "site": (0, 9)}])
def test_equal_lots_are_for_those_whose_interval_holds_the_line(quotas):
    ranking = ranked(RATINGS, sd=[0.1] * 2 + [0.8] * 7 + [4, 0.8, 0.8], **FACTS)  # The line is at 7.
    stated = reva.decide(ranking, top=4, lottery="equal", quotas=quotas).table["probability"]
    assert stated.to_list() == pytest.approx([1, 1, *[1 / 3] * 5, 0, 0, 1 / 3, 0, 0])


def test_a_group_that_its_quota_lifts_has_a_line_of_its_own():
    decision = reva.decide(ranked(RATINGS, sd=0.3, **FACTS), top=3, lottery="equal", quotas={"field": {"B": (2, 2)}})
    assert decision.table["probability"].to_list() == pytest.approx([1, 0, 0, 0, 1, 0, 0, *[1 / 3] * 3, 0, 0])


def lots(amounts, budget, **rules):
    facts = {"a": amounts, "field": ["AB"[at % 2] for at in range(len(amounts))]}
    ranking = ranked(5 - np.arange(len(amounts)) / 1000, sd=2, **facts)
    return reva.decide(ranking, budget=budget, cost="a", lottery="equal", **rules)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("quotas", [{}, {"field": {"A": (1, 4)}}])
def test_equal_lots_under_a_budget_are_equal_and_nearly_as_high_as_any_can_be(seed, quotas):
    amounts = np.random.default_rng(seed).integers(40, 200, 10)
    decision = lots(amounts, 600, quotas=quotas)
    sets = np.array(list(product([0, 1], repeat=10)))
    least, most = quotas.get("field", {}).get("A", (0, 5))
    sets = sets[(sets @ amounts <= 600) & (least <= sets[:, ::2].sum(1)) & (sets[:, ::2].sum(1) <= most)]
    shares = np.block([[sets.T, -np.ones((10, 1))], [np.ones(len(sets)), 0]])  # Each set's, and then everyone's odds.
    highest = linprog([0] * len(sets) + [-1], A_eq=shares, b_eq=[0] * 10 + [1]).x[-1]
    (stated,) = decision.table["probability"].unique()
    assert 0.88 * highest <= stated <= highest + 1e-9


def test_lots_are_unequal_only_for_a_reason_that_is_given():
    too_dear = lots([20, 30, 40, 45, 75], 80, include="p00").table
    assert too_dear["probability"].to_list() == [1, *[0.333] * 3, 0]
    assert too_dear["route"][4] == "Out: costs more than the 60 that is left for the draw"
    held = lots([10, 12, 11, 13, 14, 15], 45, quotas={"field": {"A": (0, 1)}})
    assert held.table["probability"][::2].n_unique() == held.table["probability"][1::2].n_unique() == 1
    assert "unequal-lots" in [note.kind for note in held.notes]
    filled = lots([5, 60, 70, 80], 100, fill=True)
    assert filled.table["probability"].to_list() == pytest.approx([1, *[1 / 3] * 3], abs=0.001)


def test_a_quota_that_leaves_room_for_equal_lots_gets_them():
    decision = lots([1] * 8, None, top=4, quotas={"field": {"A": (2, 4)}})
    assert decision.table["probability"].to_list() == [0.5] * 8


def test_the_lottery_by_chance_draws_each_with_the_rankings_chance():
    ranking = reva.rank(reva.read(EXAMPLES / "conference.csv"), top=20)
    stated = reva.decide(ranking, lottery="chance").table["probability"]
    assert (stated - ranking.table["chance"]).abs().max() <= 0.001 and stated.sum() == pytest.approx(20)


def test_a_chance_under_quotas_is_how_often_the_truth_would_choose_the_entry():
    truth = np.random.default_rng(1).normal(RATINGS, 0.8, (20_000, 12))
    best = [np.where(np.array(FACTS["field"]) == field, truth, -99).argsort()[:, -2:] for field in "AB"]
    decision = reva.decide(ranked(RATINGS, sd=0.8, **FACTS), top=4, quotas={"field": (2, 2)})
    assert decision.table["chance"].to_list() == pytest.approx(np.bincount(np.ravel(best), None, 12) / 2e4, abs=0.03)


def test_a_tie_at_the_cut_waits_for_a_draw_that_anyone_can_redo():
    ranking = ranked([3, 2, 2, 2, 1], names=["top", "ant", "bee", "cat", "low"])
    waiting = reva.decide(ranking, top=2)
    assert waiting.table["selected"].to_list() == [True, None, None, None, False]
    assert waiting.table["probability"].to_list() == [1, 1 / 3, 1 / 3, 1 / 3, 0]
    lowest = {
        seed: min(["ant", "bee", "cat"], key=lambda name: hashlib.sha256(f"{seed}|entry||{name}".encode()).digest())
        for seed in range(30)
    }
    assert {seed: waiting.draw(seed).winners[1] for seed in lowest} == lowest and len(set(lowest.values())) == 3


def test_a_tie_for_the_last_money_does_not_go_to_the_cheaper_or_the_first_by_name():
    decision = reva.decide(ranked([3, 2, 2], amount=[5, 4, 3]), budget=10, cost="amount")
    assert decision.table["probability"].to_list() == [1, 0.5, 0.5]


@pytest.mark.parametrize("lottery", [None, "equal", "chance"])
def test_names_change_no_probability(lottery):
    ratings, found = [7, 6, 6, 6, 6, 6, 5, 5, 5, 4, 4, 3], []
    for order in (np.arange(12), np.arange(12)[::-1]):
        facts = {name: np.take(values, order) for name, values in FACTS.items()}
        ranking = ranked(np.take(ratings, order), sd=0.8, **facts)
        stated = column(reva.decide(ranking, lottery=lottery, **RULES["budget"]), "probability")
        found.append([stated[f"p{at:02}"] for at in order])
    assert found[0] == pytest.approx(found[1], abs=0.03 if lottery == "chance" else 0)


def test_comparisons_have_lotteries_too():
    decision = reva.decide(
        reva.rank(reva.read(EXAMPLES / "league.csv"), "bradley-terry"), top=3, lottery="chance", seed=1
    )
    assert len(decision.winners) == 3 and decision.table["probability"].is_between(0.05, 0.95).any()
