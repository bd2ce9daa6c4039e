"""Spend a budget on the judges who tell most for their cost, and say when it or the loads cannot reach the floor."""

from __future__ import annotations

import math
from itertools import groupby

import numpy as np
import polars as pl

from reva.arrays import Flags
from reva.assignment.live.engine import Choice, Engine
from reva.assignment.live.panel import checked_amount
from reva.assignment.live.trials import Trials
from reva.core.errors import RevaError
from reva.core.notes import Note, Setting
from reva.core.wording import counted, quoted


class Budget:
    def __init__(self, engine: Engine, trials: Trials, budget: float | None) -> None:
        self._engine, self._trials, self._judges = engine, trials, engine.panel.judges
        self._limit = math.inf if budget is None else checked_amount("The budget", budget) * (1 + 1e-9)

    def spent(self) -> float:
        return sum(judge.cost * self._work(code) for code, judge in enumerate(self._judges))

    def best(self, judge: int | None, barred: Flags) -> Choice | None:
        """That judge's task if it can be paid for. With no judge, the best for its cost, after any least loads."""
        if not self._judges:
            cause = "Name the judge who is free, or give "
            raise RevaError(cause, Setting("judges"), " for reva to choose among.", kind="bad-option")
        able = self._affordable(range(len(self._judges)) if judge is None else [judge])

        failed = self._trials.failed if judge is None else set()

        def tier(code: int) -> tuple[bool, bool, bool, float]:
            return not self._promised(code), self._trials.holds_back(code), code in failed, self._judges[code].cost

        # Judges of one cost share the work evenly, so only one of them need be weighed.
        offers = []
        able.sort(key=lambda code: (tier(code), self._work(code)))
        for (is_free, is_held, has_failed, cost), codes in groupby(able, tier):
            if choice := next(filter(None, (self._offer(code, barred) for code in codes)), None):
                # Until she passes her trial, a judge comes last but for what is owed. If she fails, she gets only that.
                is_owed = not is_free or choice.for_floor
                if is_owed or not has_failed:
                    offers.append(((not is_free, is_owed or not is_held, choice.worth / cost), choice))
        return max(offers, key=lambda offer: offer[0])[1] if offers else None

    def shortfall(self, items: pl.Series) -> list[Note]:
        engine, notes = self._engine, []
        if not (owed := int(engine.owed().sum())):
            return []
        opening = f"Not every item can reach {counted(engine.floor, 'review')}: "
        if engine.panel.closed and (short := engine.reserve().short).any():
            names = items.filter(short > 0)
            cause = (
                f"the judges' loads, tracks and conflicts leave {counted(int(short.sum()), 'review')} undone, such as "
                f"those of {quoted(names)}. Add judges, raise loads, or lower "
            )
            notes.append(Note("floor-unreachable", opening, cause, Setting("min_reviews"), ".", names=names))
        costs = [judge.cost for judge in self._judges]
        if not engine.panel.closed:
            costs.append(1.0)  # Anyone may join, at the usual cost.
        if (least := self.spent() + min(costs) * np.ceil(owed / engine.size)) > self._limit:
            cause = f"that costs at least {least:,.6g}. Raise "
            notes.append(Note("floor-unreachable", opening, cause, Setting("budget"), "."))
        return notes

    def _offer(self, judge: int, barred: Flags) -> Choice | None:
        off_test = self._trials.off_test(judge, barred)
        test = None if off_test is None else self._engine.choose(judge, off_test)
        return test or self._engine.choose(judge, barred)

    def _work(self, judge: int) -> int:
        return len(self._engine.desk(judge).tasks)

    def _promised(self, judge: int) -> int:
        return max(self._judges[judge].least - self._work(judge), 0)

    def _affordable(self, judges: range | list[int]) -> list[int]:
        """Money is kept back for the judges who are below their least loads."""
        if math.isinf(self._limit):
            return list(judges)
        left = self._limit - self.spent()
        free = left - sum(judge.cost * self._promised(code) for code, judge in enumerate(self._judges))
        return [code for code in judges if self._judges[code].cost <= (left if self._promised(code) else free)]
