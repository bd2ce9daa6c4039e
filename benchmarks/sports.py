"""Generated sports in which strength moves. None of them follows the model that `dynamic` assumes."""

from __future__ import annotations

import numpy as np
import polars as pl
from leagues import names

START = np.datetime64("2000-01-03")


def _frame(days, first, second, lead, random, draws=0.0, sides=("a", "b")) -> pl.DataFrame:
    shown = lead + random.logistic(size=len(lead))
    columns = {"date": START + np.asarray(days), sides[0]: names(first), sides[1]: names(second)}
    return pl.DataFrame(columns | {"result": np.where(np.abs(shown) < draws, 0.5, shown > 0)})


def seasons(seed: int, teams: int = 30, years: int = 20, points: bool = False, churn: float = 0.6):
    """Thirty weekly rounds a year, then a summer in which rosters change by `churn`. Also the final strengths."""
    random = np.random.default_rng(seed)
    strength, rounds = random.normal(0, 0.7, teams), []
    for week in np.flatnonzero(np.arange(52 * years) % 52 < 30):
        change = churn if week % 52 == 0 else churn / 12
        strength = np.sqrt(1 - change**2) * strength + 0.7 * change * random.standard_t(5, teams) / 1.29
        home, away = random.permutation(teams).reshape(2, -1)
        rounds.append((7 * week + random.integers(0, 3, len(home)), home, away, strength[home] - strength[away] + 0.3))
    days, home, away, lead = map(np.concatenate, zip(*rounds, strict=True))
    frame = _frame(days, home, away, lead, random, sides=("home", "away"))
    if not points:
        return frame, strength
    margin = np.rint(7 * lead + random.normal(0, 12, len(lead)))
    return frame.drop("result").with_columns(home_score=70 + margin, away_score=70), 7 * strength


def tour(seed: int, years: int = 20, draws_a_week: int = 2) -> pl.DataFrame:
    """Knock-outs of 32, each dated by its first day. Careers rise and fall, injuries linger, and entry is on merit."""
    random = np.random.default_rng(seed)
    size = 90 * draws_a_week * (years + 16)
    born, talent = random.uniform(-16 * 52, 52 * years, size), random.normal(0, 1.1, size)
    peak, wander, form, out_until = random.normal(7, 1.5, size), np.zeros(size), np.zeros(size), np.zeros(size)
    rounds = []
    for week in range(52 * years):
        age = (week - born) / 52
        wander += random.normal(0, 0.025, size) * (age > 0)
        form = 0.93 * form + random.normal(0, 0.08, size) - 0.03 * (out_until > week)
        out_until = np.where(random.random(size) < 0.006, week + random.lognormal(2, 1, size), out_until)
        strength = talent + wander + form - np.where(age < peak, 0.035, 0.02) * (age - peak) ** 2
        if week % 52 >= 46:
            continue
        is_free = (age > 0) & (age < 16) & (out_until <= week) & (random.random(size) < 0.45)
        merit = np.where(is_free, strength + random.normal(0, 1.0, size), -np.inf)
        field = random.permutation(np.argsort(-merit)[: 32 * draws_a_week])
        on_the_surface = strength + random.normal(0, 0.25, size)
        while len(field) > draws_a_week:
            a, b = field.reshape(2, -1)
            has_won = on_the_surface[a] - on_the_surface[b] + random.logistic(size=len(a)) > 0
            field = np.where(has_won, a, b)
            rounds.append((np.full(len(a), 7 * week), field, np.where(has_won, b, a)))
    days, winner, loser = map(np.concatenate, zip(*rounds, strict=True))
    return pl.DataFrame({"date": START + days, "winner": names(winner), "loser": names(loser)})


def server(seed: int, players: int = 3000, games: int = 60_000, years: int = 5) -> pl.DataFrame:
    """People come and go, a few play most, all improve with practice, and like meets like. Some games are drawn."""
    random = np.random.default_rng(seed)
    joins, stays = random.uniform(-0.3, 1, players) * 365 * years, random.exponential(500, players)
    keenness, strength, played = random.lognormal(0, 1, players), random.normal(0, 1, players), np.zeros(players)
    rounds = []
    for day in range(365 * years):
        here = np.flatnonzero((joins <= day) & (day < joins + stays))
        strength[here] += random.normal(0, 0.015, len(here))
        chosen = random.choice(here, 2 * (games // (365 * years) + 1), p=keenness[here] / keenness[here].sum())
        skill = strength[chosen] + 0.15 * np.log1p(played[chosen])
        pairs = np.argsort(skill + random.normal(0, 1, len(chosen))).reshape(-1, 2)
        a, b = pairs[chosen[pairs[:, 0]] != chosen[pairs[:, 1]]].T
        rounds.append((np.full(len(a), day), chosen[a], chosen[b], skill[a] - skill[b]))
        played[chosen] += 1
    return _frame(*map(np.concatenate, zip(*rounds, strict=True)), random, draws=0.3).head(games)
