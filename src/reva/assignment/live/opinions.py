"""Carry a fit of comparisons forward, knowing that a judge who meets an item again mostly repeats her opinion of it.

The model and its unit are those of models/comparisons/tastes.py. Each answer is taken in once, by matching moments, as
in TrueSkill (Herbrich, Minka and Graepel 2007).
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from reva.arrays import Floats
from reva.assignment.live.belief import Belief, View
from reva.assignment.live.fitting import Fit
from reva.core.answers import Answer
from reva.models.comparisons.tastes import LOG_ODDS, USUAL_TASTE, USUAL_TIES, tie_margin, truncated

_FIRST_SPREAD = 1.5  # the ratings' variance until there is a fit
_OWN_SHARE = 0.7  # One judge's answers are credited with at most this much of what the fit knows of an item.


class OpinionBelief(Belief):
    """Starts from the `answers` so far and the `fit` of them. With `placing`, only an order's last item is news."""

    noise = 3.0  # An even pair tells of each side about a third of what the judge's bare opinion would.

    def __init__(self, items: int, fit: Fit | None, answers: Sequence[Answer] = (), placing: bool = False) -> None:
        super().__init__(items, _FIRST_SPREAD)
        self._fit, self._placing, self._taste = fit, placing, USUAL_TASTE
        # For each judge and item, what her answers say of her opinion: a precision, and that times a mean.
        self._evidence: defaultdict[int, dict[int, tuple[float, float]]] = defaultdict(dict)
        self._asked: Counter[int] = Counter()
        self._tied: Counter[int] = Counter()
        self._all_asked = self._all_tied = 0
        unit = LOG_ODDS * fit.posterior.noise / 2 if fit else 1.0
        if fit:
            self._taste = _usual_taste(answers, placing) if not fit.taste_sd else min((fit.taste_sd / unit) ** 2, 0.99)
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
        lead, margin = (sides[0][0] - sides[1][0]) / sd, self._tie_margin(judge, tied) / sd
        shift, shrinkage = map(float, truncated(lead, margin, tied))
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
        rate = (self._tied[judge] + USUAL_TIES * usual) / (self._asked[judge] + USUAL_TIES)
        return tie_margin(rate)


def _usual_taste(answers: Sequence[Answer], placing: bool) -> float:
    """Where the fit knows of no tastes, they are given up as judges meet the same items again and again."""
    shown = [(answer.judge, item) for answer in answers for item in answer.items]
    return USUAL_TASTE / (1 if placing else max(len(shown) / max(len(set(shown)), 1) - 1, 1))
