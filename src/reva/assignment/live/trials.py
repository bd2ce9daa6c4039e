"""Check each cheaper judge against the dearest, before the budget and the ranking are staked on her.

Two judges who disagree look alike in the data, so the price breaks the tie. The cheaper one's first answers put the
items in an order, and a sequential test (Wald 1945) asks whether the dearest judges' answers follow that order.
"""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats
from reva.assignment.live.engine import Engine
from reva.assignment.live.fitting import Fit
from reva.core.answers import Answer, observations
from reva.core.notes import Note
from reva.reading.exports.judging_log import set_aside_note

_DECISIVE = math.log(20)  # Answers that are unrelated to her order reach these odds once in 20 trials at most.
# The odds below which her answers are set aside, and how far the dearest judges' opinions follow a useful judge's
# order, in units of what is left. For both, see docs/measurements/aiming.md.
_DOUBTFUL, _SLOPE = math.log(1 / 2), 0.6


@dataclass
class Trial:
    """`standing` is each item's place in her order, standardised, or NaN where she has not seen it.

    `log_odds` are for her being of use, against her order being unrelated to the dearest judges' answers.
    """

    standing: Floats
    log_odds: float = 0.0

    @property
    def passed(self) -> bool:
        return self.log_odds >= _DECISIVE

    def weigh(self, item: int, value: float, earlier: dict[int, float]) -> None:
        """Take in where an item fell among the `earlier` ones. By chance, each place is as likely. A pass is final."""
        from scipy.special import ndtr, ndtri

        leads = self.standing[item] - self.standing[list(earlier)]
        if not self.passed and (known := ~np.isnan(leads)).any():
            values, places = np.array(list(earlier.values()))[known], known.sum() + 1
            bounds = np.array([(values < value).sum(), (values <= value).sum() + 1]) / places
            shift = _SLOPE * leads[known].mean() * math.sqrt(1 - 1 / places)
            self.log_odds += math.log(np.ptp(ndtr(ndtri(bounds) - shift)) / np.ptp(bounds))


class Trials:
    """A trial opens once a cheaper judge has given about as many answers as she has items."""

    def __init__(self, engine: Engine, ask: str, items: pl.Series) -> None:
        self._engine, self._ask, self._items, panel = engine, ask, items, engine.panel
        costs = [judge.cost for judge in panel.judges if judge.most]
        self._price = max(costs if panel.closed else [*costs, 1.0], default=1.0)
        self._trials: dict[int, Trial] = {}
        self._first: defaultdict[int, list[Answer]] = defaultdict(list)
        self._checks: list[Answer] = []

    @property
    def failed(self) -> set[int]:
        return {judge for judge, trial in self._trials.items() if trial.log_odds < _DOUBTFUL}

    def holds_back(self, judge: int) -> bool:
        return judge in self._trials and not self._trials[judge].passed

    @property
    def set_aside(self) -> list[str]:
        return [self._engine.panel.judges[judge].name for judge in sorted(self.failed)]

    def notes(self) -> list[Note]:
        return [set_aside_note(self.set_aside)] if self.failed else []

    def changed(self, added: Answer | None) -> None:
        """An answer was `added`, or with None, an old one was changed or struck out."""
        if added is None:
            self._trials, self._first, self._checks = {}, defaultdict(list), []
        for answer in self._engine.ledger.answers.values() if added is None else [added]:
            if self._is_dearest(answer.judge):
                self._checks.append(answer)
                for trial in self._trials.values():
                    self._check(trial, len(self._checks) - 1)
            elif answer.judge not in self._trials and self._engine.panel.judges[answer.judge].most:
                self._first[answer.judge].append(answer)
                self._open_if_due(answer.judge)

    def off_test(self, judge: int, barred: Flags) -> Flags | None:
        """All items but those that would best test a cheaper judge: the two ends of her order, in turn.

        None if no test is wanted of this judge.
        """
        engine = self._engine
        trial = next((trial for trial in self._trials.values() if abs(trial.log_odds) < _DECISIVE), None)
        if trial is None or not self._is_dearest(judge):
            return None
        fresh = engine.panel.open_to(judge) & engine.dealt & ~barred & ~np.isnan(trial.standing)
        fresh[[item for code in self._dearest() for item in engine.desk(code).seen]] = False
        off, last = np.ones_like(fresh), next(reversed(engine.desk(judge).seen), None)
        for _ in range(min(engine.new_items(judge), fresh.sum())):
            gaps = np.abs(trial.standing - (-1 if last is None else np.nan_to_num(trial.standing[last])))
            last = int(np.where(fresh & off, gaps, -1).argmax())
            off[last] = False
        return off

    def _is_dearest(self, judge: int) -> bool:
        return self._engine.panel.judges[judge].cost >= self._price

    def _dearest(self) -> list[int]:
        return list(filter(self._is_dearest, range(len(self._engine.panel.judges))))

    def _open_if_due(self, judge: int) -> None:
        engine, panel, answers = self._engine, self._engine.panel, self._first[judge]
        hers = panel.open_to(judge) & engine.dealt
        if len(answers) < hers.sum() - (engine.size > 1):
            return
        if any((hers & panel.open_to(code)).sum() > 1 for code in self._dearest()):
            fit = Fit.of(observations(self._ask, self._items, panel.names, answers), self._items, panel.names)
            trial = self._trials[judge] = Trial(np.full(len(hers), np.nan))
            ranks = pl.Series(fit.posterior.mean.round(9)).rank().to_numpy()
            trial.standing[fit.items] = (ranks - ranks.mean()) / len(ranks) * math.sqrt(12)
            for turn in range(len(self._checks)):
                self._check(trial, turn)

    def _check(self, trial: Trial, turn: int) -> None:
        """A score is set against the judge's earlier scores, and an item of a task against those shown before it."""
        if trial.passed:
            return
        answer, earlier = self._checks[turn], {}
        if self._ask == "score":
            earlier = {old.items[0]: old.values[0] for old in self._checks[:turn] if old.judge == answer.judge}
        for item, value in zip(answer.items, answer.values, strict=True):
            if self._engine.ask != "place" or item == answer.items[-1]:
                trial.weigh(item, value, earlier)
            earlier[item] = value
