"""Carry a fit of comparisons forward, knowing that a judge who meets an item again mostly repeats her opinion of it.

An opinion is the item's rating plus the judge's taste, and the higher of two opinions wins, but for a slip. Each
answer is taken in by matching moments, as in TrueSkill (Herbrich, Minka and Graepel 2007). The unit of rating is such
that taste and slip together have the variance 1.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import NormalDist
from typing import Any

import numpy as np

from reva.arrays import Floats
from reva.assignment.live.belief import Belief, View
from reva.assignment.live.fitting import Fit
from reva.core.answers import Answer
from reva.numerics.normal import exactly_below

_FIRST_SPREAD = 1.5  # the ratings' variance until there is a fit
_TASTE = 0.95  # Its share of the noise, until judges have met the same items often enough to show another.
_LOGISTIC = 1.7**2 / 2  # the variance of one side's noise in log-odds, as a normal curve would have it
_USUAL_TIES = 5  # A judge's rate of ties starts as the panel's, with the weight of so many answers.
_OWN_SHARE = 0.7  # One judge's answers are credited with at most this much of what the fit knows of an item.


class OpinionBelief(Belief):
    """Starts from the `answers` so far and the `fit` of them. With `placing`, only an order's last item is news."""

    noise = 3.0  # An even pair tells of each side about a third of what the judge's bare opinion would.

    def __init__(self, items: int, fit: Fit | None, answers: Sequence[Answer] = (), placing: bool = False) -> None:
        super().__init__(items, _FIRST_SPREAD)
        self._fit, self._placing, self._taste = fit, placing, _TASTE
        # For each judge and item, what her answers say of her opinion: a precision, and that times a mean.
        self._evidence: defaultdict[int, dict[int, tuple[float, float]]] = defaultdict(dict)
        self._asked: Counter[int] = Counter()
        self._tied: Counter[int] = Counter()
        self._all_asked = self._all_tied = 0
        if fit:
            unit = math.sqrt(_LOGISTIC + fit.taste_sd**2)
            shown = [(answer.judge, item) for answer in answers for item in answer.items]
            repeats = 0 if placing else max(len(shown) / max(len(set(shown)), 1) - 2, 0)
            self._taste = (_TASTE + repeats * (fit.taste_sd / unit) ** 2) / (1 + repeats)
            self.variance[:] = (fit.posterior.mean.var() + fit.posterior.lead_variance().mean()) / unit**2
        for answer in answers:
            self.observe(answer)
        if fit:
            self._start_from(fit, unit)

    def observe(self, answer: Answer) -> None:
        ranked = sorted(zip(answer.values, answer.items, strict=True), reverse=True)
        for (high, better), (low, worse) in pairwise(ranked):
            if not self._placing or answer.items[-1] in (better, worse):
                self._compare(answer.judge, better, worse, high == low)

    def view(self, judge: int, variance: Floats, unanswered: dict[int, int]) -> View:
        precision, weighted = np.zeros((2, len(variance)))
        if own := self._evidence.get(judge):
            met = list(own)
            precision[met], weighted[met] = np.array(list(own.values())).T
        mean, unsure, share = self._opinion(self.mean, variance, precision, weighted)
        for item, times in unanswered.items():
            unsure[item] /= 1 + times * self._taste
        return View(mean, unsure, share * unsure, self._slip(judge))

    def _opinion(self, mean: Any, variance: Any, precision: Any, weighted: Any) -> tuple[Any, Any, Any]:
        """Her opinion's mean and variance, and how far the rating follows it. Of one item, or of all at once."""
        # What she herself has told of the rating is taken out first, or it would count twice.
        passed = 1 / (1 + precision * self._taste)
        passed = passed / np.maximum(1, passed * precision * variance / _OWN_SHARE)
        others = 1 / (1 / variance - passed * precision)
        expected, spread = (mean / variance - passed * weighted) * others, others + self._taste
        unsure = 1 / (1 / spread + precision)
        return (expected / spread + weighted) * unsure, unsure, others / spread

    def _slip(self, judge: int) -> float:
        """The variance that a comparison adds of its own, which is large for a judge who votes at random."""
        reliability = self._fit.judges.get(judge, {}).get("reliability", 1.0) if self._fit else 1.0
        return 2 * (1 / min(max(reliability, 0.1), 1) ** 2 - self._taste)

    def _compare(self, judge: int, better: int, worse: int, tied: bool) -> None:
        own = self._evidence[judge]
        sides = [
            self._opinion(float(self.mean[item]), float(self.variance[item]), *own.get(item, (0.0, 0.0)))
            for item in (better, worse)
        ]
        sd = math.sqrt(sides[0][1] + sides[1][1] + self._slip(judge))
        shift, shrinkage = _truncated((sides[0][0] - sides[1][0]) / sd, self._tie_margin(judge, tied) / sd, tied)
        for item, sign, (mean, unsure, share) in zip((better, worse), (1, -1), sides, strict=True):
            moved, learned = sign * unsure * shift / sd, unsure**2 * shrinkage / sd**2
            precision, weighted = own.get(item, (0.0, 0.0))
            precision += 1 / (unsure - learned) - 1 / unsure
            own[item] = precision, weighted + (mean + moved) / (unsure - learned) - mean / unsure
            self.mean[item] += share * moved
            self.variance[item] = max(self.variance[item] - share**2 * learned, self.variance[item] / 4)

    def _tie_margin(self, judge: int, tied: bool) -> float:
        """The gap in opinion below which she calls a tie, from how often she has done so, this answer included."""
        self._asked[judge] += 1
        self._tied[judge] += tied
        self._all_asked, self._all_tied = self._all_asked + 1, self._all_tied + tied
        usual = self._all_tied / (self._all_asked + 2)
        rate = (self._tied[judge] + _USUAL_TIES * usual) / (self._asked[judge] + _USUAL_TIES)
        return 1.55 * NormalDist().inv_cdf((1 + rate) / 2)  # The gap in a close pair has about this deviation.


def _truncated(lead: float, margin: float, tied: bool) -> tuple[float, float]:
    """How far a standard normal about `lead` shifts, and what share of its variance goes, once it is known to lie
    beyond the margin or, if `tied`, within it."""
    lead, margin = max(-4.0, min(4.0, lead)), max(margin, 0.02 * tied)
    low, high = (-margin - lead, margin - lead) if tied else (margin - lead, 50.0)
    mass = exactly_below(-low) - exactly_below(-high)
    at_low, at_high = (math.exp(-end * end / 2) / math.sqrt(2 * math.pi) / mass for end in (low, high))
    shift = at_low - at_high
    return shift, min(max(shift**2 + high * at_high - low * at_low, 0.0), 0.999)
