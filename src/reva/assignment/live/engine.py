"""Choose each judge's next task, in numbers. The rules come first, then the floor, then linking, then the aim."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.assignment.live.belief import Belief, ScoreBelief
from reva.assignment.live.composing import Composer, Draft
from reva.assignment.live.fitting import Fit
from reva.assignment.live.floor import Reserve
from reva.assignment.live.ledger import Desk, Ledger, Question
from reva.assignment.live.opinions import OpinionBelief
from reva.assignment.live.panel import Panel
from reva.assignment.live.stakes import Rivals
from reva.assignment.reasons import EVEN, LINK, LINK_ITEMS, floor_reason
from reva.core.answers import Answer
from reva.core.errors import RevaError, whole_number
from reva.core.notes import Setting

USUAL_SIZE = 4  # items to put in order, unless a size is given


def checked_size(ask: str, size: int | None, place: bool, items: int) -> int:
    """How many items a task shows, or a judge's first task where the later ones bring one new item."""
    if ask != "order" and (size is not None or place):
        raise RevaError(Setting("place" if place else "size"), " goes only with ", Setting("ask", "order"), ".")
    if items < (least := 1 if ask == "score" else 2):
        raise RevaError("The list of items is empty." if not items else "A comparison needs two items.", kind="empty")
    if ask != "order":
        return least
    return min(items, (2 if place else USUAL_SIZE) if size is None else whole_number("size", size, 2))


def usual_floor(ask: str, panel: Panel) -> int:
    """A judge scores an item once, and a dear one is for the items that matter. Walks did better with 2."""
    costs = [judge.cost for judge in panel.judges if judge.most]
    cheaper = len(costs) - costs.count(max(costs, default=0))
    return 1 if ask == "score" and panel.closed and cheaper == 1 else 2


@dataclass(frozen=True)
class Choice:
    """`items` are in the order of showing, and the first `kept` of them are known to the judge already."""

    judge: int
    items: tuple[int, ...]
    kept: int
    worth: float
    reason: str
    for_floor: bool


class Engine:
    """`ask` is a kind of question or "place". A task shows `size` items, or in a walk and in placing one new one.

    Only the items that are `dealt` are shown. Others may still teach about the judges, or compete. `group` labels the
    items that tasks link.
    """

    def __init__(
        self, ask: str, size: int, floor: int, dealt: Flags, panel: Panel, contests: list[Rivals], seed: int
    ) -> None:
        self.ask, self.size, self.floor = ask, size, floor
        self.dealt, self.panel, self.contests = dealt, panel, contests
        self.ledger = Ledger(len(dealt), once=ask in ("score", "walk", "place"))
        self.belief = self.believed(None)
        self._rng = np.random.default_rng(seed)
        self._reserve: Reserve | None = None
        self._askable: dict[int, int] = {}
        self.group = np.arange(len(dealt))
        self._scarcity = 1 / np.maximum(panel.eligible.choices[0], 1)

    def believed(self, fit: Fit | None, answers: Sequence[Answer] = (), lower_is_better: bool = False) -> Belief:
        """A belief that starts from this fit of these answers. Making it changes nothing here."""
        if self.ask == "score":
            return ScoreBelief(len(self.dealt), fit, -1 if lower_is_better else 1)
        return OpinionBelief(len(self.dealt), fit, answers, placing=self.ask == "place")

    def desk(self, judge: int) -> Desk:
        desks = self.ledger.desks
        desks.extend(Desk() for _ in range(len(self.panel.judges) - len(desks)))
        return desks[judge]

    def room(self, judge: int) -> float:
        """How many more tasks her load allows, and for a listed judge with a load, the questions that there are."""
        most = self.panel.judges[judge].most
        if judge < self.panel.listed and not self.ledger.once and math.isfinite(most):
            most = min(most, self._questions(judge))
        return max(most - len(self.desk(judge).tasks), 0)

    def owed(self) -> Ints:
        return np.asarray(np.maximum(self.floor - self.ledger.done - self.ledger.awaited, 0) * self.dealt)

    def deal(self, judge: int, items: tuple[int, ...], chosen: bool = False) -> None:
        """Enter a task as out. One that was not `chosen` here may upset what is held in reserve."""
        seen = self.desk(judge).seen
        self.link([*items, next(iter(seen))] if self.ask == "score" and seen else list(items))
        reviewed = self.ledger.deal(judge, items)
        if not chosen:
            self._askable.pop(judge, None)
        if chosen and self._reserve:
            self._reserve.take(judge, reviewed)
        else:
            self._reserve = None

    def link(self, items: list[int]) -> None:
        for group in (groups := set(self.group[items].tolist())) - {min(groups)}:
            self.group[self.group == group] = min(groups)

    def hold(self, judge: int, items: tuple[int, ...]) -> None:
        if not self.ledger.holds((judge, frozenset(items))):
            self.deal(judge, items)

    def resume(self, answers: Sequence[Answer], items: Ints, counts: Ints, groups: Ints) -> None:
        """Start from data in which these `items` have `counts` and `groups`. `answers` are those by known judges."""
        self.group[items] = len(self.group) + groups
        for answer in answers:
            self.answer(answer)
        self.ledger.done[items] = counts

    def groups(self) -> int:
        """How many groups that never meet are among the items that are dealt and have been shown."""
        return len(np.unique(self.group[self.dealt & (self.ledger.done + self.ledger.awaited > 0)]))

    def answer(self, answer: Answer) -> None:
        self.hold(answer.judge, answer.items)
        self.ledger.answer(answer)
        while self.ledger.give_up_on_overdue():
            self._reserve = None

    def strike(self, question: Question) -> None:
        self.ledger.strike(question)
        self._askable.pop(question[0], None)
        self._reserve = None

    def reserve(self, shunned: tuple[int, Ints] | None = None) -> Reserve:
        if self._reserve is None or shunned:
            owed, listed = self.owed(), range(self.panel.listed)
            tasks = np.array([min(self.room(judge), owed.sum()) for judge in listed], np.int64)
            bonus = np.array([self.new_items(judge) - self._width for judge in listed], np.int64) * (tasks > 0)
            self._reserve = Reserve(owed, tasks, self._width, bonus, self.panel, self.ledger, shunned)
        return self._reserve

    def choose(self, judge: int, barred: Flags | None = None) -> Choice | None:
        """Her best task, which is not yet dealt. The `barred` items cannot be newly shown just now."""
        if not self.room(judge):
            return None
        desk, owed = self.desk(judge), self.owed()
        is_open = self.panel.open_to(judge) & self.dealt
        if self.ledger.once:
            is_open[list(desk.seen)] = False
        waiting = np.zeros(0, np.int64) if barred is None else np.flatnonzero(barred & is_open)
        is_open[waiting] = False
        if (bound := self._bound(judge, waiting)) is None:
            return None

        belief, kept = self.belief, self._kept(judge)
        left = belief.variance_after(self.ledger.awaited)
        view = belief.view(judge, left, Counter(item for task in desk.unanswered for item in task))
        home = next(iter(desk.seen), None) if self.ask == "score" else None
        count, stakes = self.new_items(judge), self._stakes(left)
        composer = Composer(desk, kept, count, is_open, owed, *bound, self.group, home, stakes, view)
        if (draft := composer.best()) is None and composer.needed > 0 and not len(waiting):
            # What is held for her makes only questions that she has had, so it must be shared out again.
            draft, self._reserve = replace(composer, needed=0).best(), None
        if draft is None:
            return None
        new = sorted(draft.new, key=lambda item: self.ledger.firsts[item] + self._rng.random())
        return Choice(judge, (*kept, *new), len(kept), draft.worth, self._reason(draft, owed), bool(owed[draft.new[0]]))

    def _questions(self, judge: int) -> int:
        """How many she can have had in the end: all that are open to her, and earlier ones that no longer are."""
        if judge not in self._askable:
            is_open, seen = self.panel.open_to(judge) & self.dealt, self.desk(judge).seen
            closed = {task for item, tasks in seen.items() if not is_open[item] for task in tasks}
            self._askable[judge] = math.comb(int(is_open.sum()), self.size) + len(closed)
        return self._askable[judge]

    def _stakes(self, left: Floats) -> Floats:
        stakes = np.zeros(len(left))
        for contest in self.contests:
            stakes[contest.members] += contest.stakes(self.belief.mean, self.belief.variance, left)
        # Where nothing is at stake, the least known come first. Ties go to those that few judges may see, then by lot.
        ties = 1 + 1e-4 * self._scarcity + 1e-7 * self._rng.random(len(left))
        return np.asarray((stakes + 1e-12 * stakes.max() + 1e-100) * ties)

    @property
    def _width(self) -> int:
        return 1 if self.ledger.once else self.size

    def _kept(self, judge: int) -> tuple[int, ...]:
        """What she saw last in a walk, or her order so far in placing."""
        tasks = self.desk(judge).tasks
        if self.ask not in ("walk", "place") or not tasks:
            return ()
        key = next(reversed(tasks))
        if self.ask == "walk":
            return tasks[key][-1:] if self.dealt[tasks[key][-1]] else ()
        answer = self.ledger.answers.get((judge, key))
        order = tasks[key] if answer is None else np.take(answer.items, np.argsort(answer.values)[::-1]).tolist()
        return tuple(order)

    def new_items(self, judge: int) -> int:
        return 1 if self._kept(judge) else self.size

    def _bound(self, judge: int, waiting: Ints) -> tuple[int, Floats] | None:
        """How many of this task's items must be ones that are held for her, and how often each is held.

        None if the floor depends on her for items that are `waiting`, so that she had better wait too.
        """
        held = np.zeros(len(self.dealt))
        if not self.panel.closed or math.isinf(room := self.room(judge)) or not self.owed().any():
            return 0, held
        for shunned in (None, (judge, waiting)):
            own = self.reserve(shunned).held[judge]
            held[:], held[list(own)] = 0, list(own.values())
            in_every_task = held >= room
            needed = max(own.total() - int(room - 1) * self._width, int(in_every_task.sum()))
            at_hand = len(own) - np.count_nonzero(held[waiting])
            if not len(waiting) or (needed <= at_hand and not in_every_task[waiting].any()):
                return needed, held
        return None

    def _reason(self, draft: Draft, owed: Ints) -> str:
        if owed[item := draft.new[0]]:
            return floor_reason(self.floor)
        mean, variance = self.belief.mean, self.belief.variance
        own = [contest for contest in self.contests if item in contest.members]
        if len(own) > 1:
            own.sort(key=lambda contest: -contest.stakes(mean, variance, variance)[contest.members == item][0])
        reason = own[0].reason(item, mean, variance) if own and mean.any() else EVEN
        link = LINK if self.ask == "score" else LINK_ITEMS
        return f"{reason}; {link}" if draft.links else reason
