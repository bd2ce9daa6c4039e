"""Other packages' ratings, made to foresee each day's games from the days before.

None of them knows of a home side or learns its settings. So each gets the best of a few settings, and its leads become
chances by a logistic regression with a term for home. Both are chosen on the tested games, which flatters it.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np


class OpenSkill:
    settings = (0.083, 0.25, 0.5, 1.0)  # tau

    def __init__(self, tau: float) -> None:
        from openskill.models import PlackettLuce

        self.model = PlackettLuce(tau=tau)
        self.ratings = defaultdict(self.model.rating)

    def lead(self, day: int, a: int, b: int) -> float:
        from scipy.special import ndtri

        return ndtri(np.clip(self.model.predict_win([[self.ratings[a]], [self.ratings[b]]])[0], 1e-9, 1 - 1e-9))

    def learn(self, day: int, games: list) -> None:
        for a, b, result in games:
            teams = [[self.ratings[a]], [self.ratings[b]]]
            (self.ratings[a],), (self.ratings[b],) = self.model.rate(teams, scores=[result, 1 - result])


class Glicko2:
    settings = (7, 14, 30, 90)  # The days in a rating period, over which an idle player's deviation grows once.

    def __init__(self, period: int) -> None:
        from glicko2 import Player

        self.period, self.players, self.seen = period, defaultdict(lambda: Player(rd=200)), {}

    def _player(self, day: int, who: int):
        for _ in range(day // self.period - self.seen.get(who, day) // self.period - 1):
            if self.players[who].rd < 350:
                self.players[who].did_not_compete()
        self.seen[who] = day
        return self.players[who]

    def lead(self, day: int, a: int, b: int) -> float:
        first, second = self._player(day, a), self._player(day, b)
        return (first.rating - second.rating) / np.sqrt(315**2 + first.rd**2 + second.rd**2)

    def learn(self, day: int, games: list) -> None:
        met = defaultdict(list)
        for a, b, result in games:
            met[a].append((self.players[b].rating, self.players[b].rd, result))
            met[b].append((self.players[a].rating, self.players[a].rd, 1 - result))
        for who, results in met.items():
            self.players[who].update_player(*zip(*results, strict=True))


class ThroughTime:
    """Smoothing each day would take hours, so it smooths before each tested year and filters within it."""

    settings = (0.01, 0.02, 0.035)  # gamma

    def __init__(self, gamma: float, draws: float = 0.0) -> None:
        import trueskillthroughtime

        self.ttt, self.gamma, self.draws, self.beliefs, self.past = trueskillthroughtime, gamma, draws, {}, []

    def _belief(self, day: int, who: int):
        then, belief = self.beliefs.get(who, (day, self.ttt.Gaussian(0, 1.0)))
        return belief.forget(self.gamma, day - then)

    def lead(self, day: int, a: int, b: int) -> float:
        gap = self._belief(day, a) - self._belief(day, b)
        return gap.mu / np.sqrt(gap.sigma**2 + 2)

    def learn(self, day: int, games: list) -> None:
        for a, b, result in games:
            teams = [[self.ttt.Player(self._belief(day, who))] for who in (a, b)]
            (first,), (second,) = self.ttt.Game(teams, [result, 1 - result], self.draws).posteriors()
            self.beliefs[a], self.beliefs[b] = (day, first), (day, second)
            self.past.append(([[a], [b]], [result, 1 - result], day))

    def smooth(self) -> None:
        sides, results, days = map(list, zip(*self.past, strict=True))
        history = self.ttt.History(sides, results, days, sigma=1.0, gamma=self.gamma, p_draw=self.draws)
        history.convergence(iterations=4, verbose=False)
        self.beliefs = {who: curve[-1] for who, curve in history.learning_curves().items()}


PEERS = {"openskill": OpenSkill, "Glicko-2": Glicko2, "TrueSkill Through Time": ThroughTime}


def peer_losses(peer: type, games, order: np.ndarray, start: float) -> float:
    days = defaultdict(list)
    for day, *game in zip(
        *(x[order].tolist() for x in (games.date.astype(int), games.a, games.b, games.result)), strict=True
    ):
        days[day].append(game)
    extra = {"draws": float(np.mean(games.result == 0.5))} if peer is ThroughTime else {}

    def loss(setting: float, smooths: bool = False) -> float:
        rater, leads, due = peer(setting, **extra), [], start
        for day, played in days.items():
            if smooths and day >= due:
                rater.smooth()
                due += 366
            leads += [rater.lead(day, a, b) for a, b, _ in played]
            rater.learn(day, played)
        tested = ((games.date >= start) & (games.result != 0.5))[order]
        return _regressed(np.column_stack([leads, games.home[order]])[tested], games.result[order][tested])

    losses = {setting: loss(setting) for setting in peer.settings}
    best = min(losses, key=losses.get)
    return min(losses[best], loss(best, True)) if peer is ThroughTime else losses[best]


def _regressed(terms: np.ndarray, result: np.ndarray) -> float:
    from scipy.optimize import minimize

    return minimize(lambda slopes: np.logaddexp(0, (1 - 2 * result) * (terms @ slopes)).mean(), [1.0, 0.0]).fun
