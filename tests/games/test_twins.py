"""Each method against a slow, dense, obvious version of its definition."""

from itertools import combinations

import numpy as np
import pytest
from game_samples import WEIGHTED, games, rated, score_sheets, seasons
from hypothesis import assume, given
from hypothesis import strategies as st

import reva
from reva.core.convert import convert
from reva.core.head_to_head import HeadToHead


def summed(rows, items, statistic):
    """The matrix whose (i, j) sums a statistic of i's and j's points over their games."""
    matrix, place = np.zeros((len(items), len(items))), list(items).index
    for a, b, of_a, of_b, weight in rows:
        matrix[place(a), place(b)] += weight * statistic(of_a, of_b)
        matrix[place(b), place(a)] += weight * statistic(of_b, of_a)
    return matrix


STATISTICS = {
    "games": lambda own, other: 1,
    "wins": lambda own, other: own > other,
    "draws": lambda own, other: own == other,
    "results": lambda own, other: (own > other) + (own == other) / 2,
    "margins": lambda own, other: max(own - other, 0),
    "points": lambda own, other: own,
    "winning_points": lambda own, other: own * (own > other),
}


def matrices(rows):
    played = games(rows, WEIGHTED)
    return played, {name: summed(rows, played.items, statistic) for name, statistic in STATISTICS.items()}


def assert_totals(data, rows, unlisted="unseen", names=tuple(STATISTICS)):
    totals, _ = convert(data, (HeadToHead,), unlisted)
    assert (totals.games > 0).all()
    for name in names:
        assert totals.dense(getattr(totals, name)) == pytest.approx(summed(rows, data.items, STATISTICS[name])), name


def laplacian(met):
    return np.diag(met.sum(axis=1)) - met


def rows_to_one(votes):
    totals = votes.sum(axis=1, keepdims=True)
    return np.where(totals > 0, votes / np.where(totals > 0, totals, 1), 1 / len(votes))


def dominant(matrix):
    values, vectors = np.linalg.eig(matrix)
    vector = np.abs(vectors[:, values.real.argmax()])
    return vector / vector.sum()


@given(seasons)
def test_totals_of_games(rows):
    assert_totals(games(rows, WEIGHTED), rows)


@given(score_sheets, st.booleans())
def test_totals_of_scores(sheets, low):
    marks = [(f"j{judge}", item, score) for judge, sheet in enumerate(sheets) for item, score in sheet.items()]
    judge, item, score = map(list, zip(*marks, strict=True))
    points = (lambda mark: max(score) + min(score) - mark) if low else float
    rows = [(a, b, points(s[a]), points(s[b]), 1) for s in sheets for a, b in combinations(s, 2)]
    assert_totals(reva.Scores({"judge": judge, "item": item, "score": score}, lower_is_better=low), rows)


@given(score_sheets, st.sampled_from(["unseen", "last"]))
def test_totals_and_positions_of_lists(sheets, unlisted):
    lists = reva.Lists.of(sheets)
    if unlisted == "last":
        sheets = [dict.fromkeys(lists.items, -1) | sheet for sheet in sheets]
    places = [
        {i: 0.5 + sum((o > own) + (o == own) / 2 for o in sheet.values()) for i, own in sheet.items()}
        for sheet in sheets
    ]
    rows = [(a, b, max(p[b] - p[a], 0), max(p[a] - p[b], 0), 1) for p in places for a, b in combinations(p, 2)]
    assert_totals(lists, rows, unlisted)
    own = [[place[item] for place in places if item in place] for item in lists.items]
    outranked = summed(rows, lists.items, STATISTICS["results"]).sum(axis=1)
    assert rated(lists, "borda", unlisted=unlisted) == pytest.approx(outranked)
    assert rated(lists, "average-rank", unlisted=unlisted) == pytest.approx([np.mean(places) for places in own])
    assert rated(lists, "rrf", unlisted=unlisted, k=2) == pytest.approx([sum(1 / (2 + p) for p in ps) for ps in own])


@given(seasons)
def test_massey_and_colley(rows):
    played, m = matrices(rows)
    margins, net_wins = ((m[name] - m[name].T).sum(axis=1) for name in ("points", "wins"))
    system = laplacian(m["games"])
    assert rated(played, "massey") == pytest.approx(np.linalg.pinv(system, 1e-10) @ margins, abs=1e-9)
    assert rated(played, "colley") == pytest.approx(np.linalg.solve(system + 2 * np.eye(played.size), 1 + net_wins / 2))


@given(seasons, st.sampled_from([0.5, 0.9, 0.999]))
def test_markov_mixes_votes_and_statistics(rows, damping):
    _, m = matrices(rows)
    played = games([(*row, row[3] ** 2, 7) for row in rows], WEIGHTED + " yards_a yards_b")
    yards = summed([(a, b, of_b**2, 7, weight) for a, b, _, of_b, weight in rows], played.items, STATISTICS["points"])
    parts = {"losses": m["wins"], "margins": m["margins"], "loser-points": m["winning_points"], "yards": yards}
    votes = sum(weight / 10 * rows_to_one(gains.T) for weight, gains in enumerate(parts.values(), 1))
    expected = dominant((damping * votes + (1 - damping) / played.size).T)
    mix = "losses=1,margins=2,loser-points=3,yards=4"
    assert rated(played, "markov", votes=mix, damping=damping) == pytest.approx(expected, abs=1e-9)


@given(seasons)
def test_keener_and_hits(rows):
    played, m = matrices(rows)
    assume(not played.groups().any())
    share = (m["points"] + 1) / (m["points"] + m["points"].T + 2)
    skewed = (0.5 + np.sign(share - 0.5) * np.sqrt(np.abs(2 * share - 1)) / 2) * (m["games"] > 0)
    assert rated(played, "keener") == pytest.approx(dominant(skewed / m["games"].sum(axis=1)[:, None]), abs=1e-8)
    if m["wins"].any():
        values, vectors = np.linalg.eigh(m["wins"] @ m["wins"].T)
        top = vectors[:, values > values[-1] * (1 - 1e-9)]
        limit = top @ top.sum(axis=0)
        assert rated(played, "hits") == pytest.approx(limit / limit.sum(), abs=1e-8)


@given(seasons)
def test_offense_and_defense_are_a_fixed_point(rows):
    played, m = matrices(rows)
    points = m["points"] + reva.rank(played, "offense-defense").info["epsilon"]
    offense, defense = (rated(played, "offense-defense", column) for column in ("offense", "defense"))
    assert offense == pytest.approx(points @ (1 / defense))
    assert defense == pytest.approx(points.T @ (1 / offense))


@given(seasons)
def test_bradley_terry_is_at_its_posterior_mode(rows):
    played, m = matrices(rows)
    textbook = {"method": "bradley-terry", "ties": False, "divisions": False}
    strengths, prior = rated(played, **textbook), reva.rank(played, **textbook).info["prior"]
    chances = 1 / (1 + np.exp(strengths - strengths[:, None]))
    assert (m["results"] - m["games"] * chances).sum(axis=1) == pytest.approx(prior * strengths, abs=1e-8)


@given(seasons)
def test_spread_is_a_ridge_regression(rows):
    played = games(rows, "home away home_score away_score weight")
    ranking, unit = reva.rank(played, robust=False, divisions=False), np.eye(played.size)
    activity = np.log1p(played.weight @ (unit[played.a] + unit[played.b]))
    activity -= [activity[played.groups() == group].mean() for group in played.groups()]
    sides = unit[played.a] - unit[played.b]
    design = np.column_stack([sides, sides @ activity, played.home])
    prior = np.diag([ranking.info["prior_games"]] * (played.size + 1) + [1])
    weighted = design.T * played.weight
    *own, slope, home = np.linalg.solve(weighted @ design + prior, weighted @ played.margin)
    assert rated(played, robust=False, divisions=False) == pytest.approx(own + slope * activity, abs=1e-8)
    assert ranking.info["home_advantage"] == pytest.approx(home, abs=1e-8)


@given(score_sheets)
def test_rating_aggregation(sheets):
    lists = reva.Lists.of(sheets)
    leads = np.zeros((lists.size, lists.size))
    for sheet in sheets:
        ratings = np.array([sheet.get(item, np.nan) for item in lists.items], dtype=float)
        own = np.nan_to_num(np.maximum(ratings[:, None] - ratings, 0))
        leads += own / (own.sum() or 1) / len(sheets)
    perron = dominant(leads + 1.25 / lists.size**2)
    assert rated(lists, "rating-aggregation") == pytest.approx(perron / np.linalg.norm(perron))
    walk = dominant((0.9 * rows_to_one(leads.T) + 0.1 / lists.size).T)
    assert rated(lists, "rating-aggregation", by="markov") == pytest.approx(walk)
    with np.errstate(all="ignore"):
        ratio = np.nan_to_num(leads.sum(axis=1) / leads.sum(axis=0), nan=1, posinf=np.inf)
    assert rated(lists, "rating-aggregation", by="ratio") == pytest.approx(ratio)
