"""Each entry's chance of belonging: that the rules would choose it, were the true ratings known."""

from __future__ import annotations

import numpy as np

from reva.arrays import Flags, Floats
from reva.decision.limits import Limits
from reva.decision.lottery import TICKETS, how_many
from reva.decision.selection import select
from reva.models.posterior import Posterior

_DRAWS = 4000  # A chance then has a standard error of at most 0.008.


def drawn_outcomes(limits: Limits, posterior: Posterior, otherwise: Flags) -> Flags:
    """The winners under each of many draws of the true ratings. `otherwise` is an outcome that keeps the rules."""
    draws = posterior.draws(how_many(limits, _DRAWS if len(limits.group) < 2 else TICKETS))
    outcomes = select(limits, np.argsort(-draws, axis=1))
    is_valid = limits.are_kept(outcomes)
    return outcomes[is_valid] if is_valid.any() else otherwise[None]


def plain_chance(limits: Limits, posterior: Posterior) -> Floats:
    return posterior.chance(limits.places) if limits.places else np.zeros(len(limits))


def dealt_outcomes(chance: Floats, places: int) -> Flags:
    """Outcomes of exactly `places` winners, in which each entry wins as often as its chance, to the nearest ticket."""
    wanted = chance * TICKETS
    wins = np.rint(wanted).astype(np.int64)
    while short := places * TICKETS - int(wins.sum()):
        step = np.sign(short)
        movable = np.flatnonzero(wins != (TICKETS if short > 0 else 0))
        wins[movable[np.argsort(step * (wins - wanted)[movable], kind="stable")[: abs(short)]]] += step
    won, winners, random = np.zeros((len(chance), TICKETS), dtype=bool), np.zeros(TICKETS), np.random.default_rng(0)
    won[wins == TICKETS] = True
    for entry in np.flatnonzero(wins % TICKETS):  # Filling the emptiest tickets first leaves them all equally full.
        won[entry, np.argpartition(winners + random.random(TICKETS), wins[entry])[: wins[entry]]] = True
        winners += won[entry]
    return won.T
