"""Each judge's reliability, which multiplies the log-odds of her votes, and her lean towards a side.

A judge is measured against the strengths that the others' votes give, or she would vouch for herself. Both habits have
priors that put most judges at the ordinary value, and whose weights are learned (empirical Bayes; Efron 2010).
"""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats
from reva.models.comparisons.outcomes import Outcomes, log_likelihood
from reva.models.comparisons.votes import Nodes, Votes
from reva.numerics.graph import distinct

# Backwards, random, careless, ordinary and keen, and the share of judges that each is expected to be.
# A wider range, from 0.5 to 2, predicted real judges' held-out votes worse: see docs/measurements/comparisons.md.
RELIABILITIES = np.array([-1, 0, 0.6, 1, 1.4])
_RELIABILITY_PRIOR = np.array([0.01, 0.03, 0.05, 0.88, 0.03])
# No lean of her own, a mild one and a strong one, as deviations in log-odds.
_LEAN_DEVIATIONS = np.array([0, 0.5, 2])
_LEAN_PRIOR = np.array([0.9, 0.07, 0.03])
_PRIOR_JUDGES = 20  # The priors count as this many judges when their weights are learned.
_LONGEST_STEP = 1.5
_FEWEST_TO_OUTVOTE = 3


class Judges:
    """`chances` has a row a judge, and a column for each of RELIABILITIES. `lean` adds to the shared `advantage`.

    `agreement` is the share of her decided votes that went the way of the others' strengths. `split` says that about
    as many judges oppose the rest as not, so that none can be called backwards and all count alike.
    """

    def __init__(self, votes: Votes, nodes: Nodes) -> None:
        assert votes.judge is not None
        self._votes, self._judge, self._count = votes, votes.judge, max(int(votes.judge.max()) + 1, votes.judges)
        self.chances: Floats = np.tile(_RELIABILITY_PRIOR, (self._count, 1))
        self.reliability: Floats = np.ones(self._count)
        self.lean: Floats = np.zeros(self._count)
        self.agreement: Floats = np.full(self._count, np.nan)
        self.advantage, self.opposed, self.split = 0.0, np.zeros(self._count, dtype=bool), False
        self._games = self._total(votes.games)
        keys = np.append(nodes.a, nodes.b).astype(np.int64) * self._count + np.tile(votes.judge, 2)
        seen, self._seen = distinct(keys, (votes.size + len(nodes.owner)) * self._count)
        self._seen_node, self._seen_by = np.divmod(seen, self._count)

    def update(self, merit: Floats, advantage: float, tie_odds: float, precision: Floats, weigh: bool = True) -> float:
        """Learn from a fit, and return the largest change.

        `merit` is each vote's log-odds for an ordinary judge on neutral ground, and `precision` each node's.
        Without `weigh`, reliabilities are left as they are.
        """
        self.advantage = advantage
        votes, before = self._votes, np.append(self.reliability, self.lean)
        side = np.zeros(1) if votes.side is None else votes.side
        slope, offset = self.reliability[self._judge], side * (advantage + self.lean[self._judge])
        outcomes = Outcomes(slope * merit + offset, tie_odds)
        residual, information = votes.games * (votes.result - outcomes.expected), votes.games * outcomes.variance

        # One Newton step takes a judge's own votes out of each node that she saw.
        pull = np.bincount(self._seen, np.append(slope * residual, -slope * residual))
        told = np.bincount(self._seen, np.tile(slope**2 * information, 2))
        variance = (1 - 1 / votes.size) / (precision[self._seen_node] - told).clip(1e-2)
        at_a, at_b = np.split(self._seen, 2)
        shift = pull * variance
        merit, spread = merit - shift[at_a] + shift[at_b], variance[at_a] + variance[at_b]
        decided = votes.games * (votes.result != 0.5) * (np.abs(merit) > 1e-9)
        with np.errstate(invalid="ignore"):
            self.agreement = self._total(decided * ((merit > 0) == (votes.result == 1))) / self._total(decided)

        if weigh and self.can_be_weighed:
            evidence = np.column_stack([self._evidence(r, merit, spread, offset, tie_odds) for r in RELIABILITIES])
            # Her votes on one node share its error, so they are worth less than as many separate ones (Kish 1965).
            of_node = np.bincount(self._seen, np.tile(information, 2))
            squares = np.bincount(self._seen, np.tile(information * outcomes.variance, 2))
            shared = np.bincount(self._seen_by, (of_node**2 - squares) * variance, self._count)
            self.weigh(evidence / (1 + shared / self._total(information).clip(1e-300))[:, None])
        if votes.side is not None:
            self._learn_leans(self._total(side * residual), self._total(side**2 * information))
        return float(np.abs(np.append(self.reliability, self.lean) - before).max())

    def _total(self, values: Floats) -> Floats:
        return np.bincount(self._judge, values, self._count).astype(float, copy=False)

    def _evidence(self, reliability: float, merit: Floats, spread: Floats, offset: Floats, tie_odds: float) -> Floats:
        """Each judge's log-likelihood, with the error in the merits averaged out (Spiegelhalter and Lauritzen 1990)."""
        log_odds = reliability * merit / np.sqrt(1 + np.pi / 8 * reliability**2 * spread) + offset
        votes = self._votes
        return self._total(log_likelihood(log_odds, votes.games, votes.games * votes.result, tie_odds))

    @property
    def can_be_weighed(self) -> bool:
        return bool(np.count_nonzero(self._games) >= _FEWEST_TO_OUTVOTE and not self.split)

    def weigh(self, evidence: Floats) -> None:
        """`evidence` is each judge's log-likelihood under each of RELIABILITIES."""
        chances = _classify(evidence, _RELIABILITY_PRIOR)
        reliability = chances @ RELIABILITIES
        # Two camps each look backwards to the other. Turning both would change nothing, so the clearest go first.
        turning = np.flatnonzero(reliability * self.reliability < 0)
        turning = turning[np.argsort(-np.ptp(evidence[turning], axis=1) / self._games[turning], kind="stable")]
        waiting = turning[1:][np.cumsum(self._games[turning])[1:] > self._games.sum() / 3]
        chances[waiting], reliability[waiting] = self.chances[waiting], self.reliability[waiting]

        self.opposed = chances[:, 0] > 0.5
        against, along = self.opposed.sum(), (chances[:, 2:].sum(axis=1) > 0.5).sum()
        if against > along:  # The votes fit as well with everything reversed, and most judges are not backwards.
            chances[:, [0, 3]], chances[:, [2, 4]] = np.column_stack([chances[:, 2:].sum(axis=1), chances[:, 0]]), 0
            reliability, self.opposed = chances @ RELIABILITIES, chances[:, 0] > 0.5
        elif against == along > 0 and not len(turning):
            self.split, chances, reliability = True, np.tile(_RELIABILITY_PRIOR, (self._count, 1)), np.ones(self._count)
        # Only the product of reliability and strength shows in the votes, so those who judge soundly average 1.
        sound = self._games * chances[:, 2:].sum(axis=1)
        average = sound @ reliability.clip(RELIABILITIES[2]) / sound.sum() if sound.any() else 1
        self.chances, self.reliability = chances, reliability / average

    def _learn_leans(self, score: Floats, information: Floats) -> None:
        score, prior = (score + information * self.lean)[:, None], _LEAN_DEVIATIONS**2
        variance = prior / (1 + information[:, None] * prior)
        chances = _classify((score**2 * variance - np.log1p(information[:, None] * prior)) / 2, _LEAN_PRIOR)
        self.lean += ((chances * variance * score).sum(axis=1) - self.lean).clip(-_LONGEST_STEP, _LONGEST_STEP)


def _classify(evidence: Floats, prior: Floats) -> Floats:
    """Each judge's chance of each class, from log-likelihoods. The classes' shares are learned by EM."""
    likelihood, shares = np.exp(evidence - evidence.max(axis=1, keepdims=True)), prior
    for _ in range(10):
        counts = shares * (1 / (likelihood @ shares) @ likelihood)
        shares = (counts + _PRIOR_JUDGES * prior) / (len(evidence) + _PRIOR_JUDGES)
    return np.asarray(likelihood * shares / (likelihood @ shares)[:, None])
