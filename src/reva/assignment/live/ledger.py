"""What each judge has been asked, what has come back, and what is still out."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from reva.core.answers import Answer

Question = tuple[int, frozenset[int]]

# A task is taken for lost when so many answers have overtaken it, and five for each task that is usually out.
_PATIENCE, _PATIENCE_EACH = 20, 5


@dataclass
class Desk:
    """One judge's tasks, out or answered, oldest first. `seen` has the tasks that showed her each item."""

    tasks: dict[frozenset[int], tuple[int, ...]] = field(default_factory=dict)
    seen: dict[int, list[frozenset[int]]] = field(default_factory=dict)
    unanswered: set[frozenset[int]] = field(default_factory=set)


class Ledger:
    """`done` counts each item's reviews that are in, and `awaited` those that are out and not yet taken for lost.

    Where a judge meets each item `once`, showing it to her again beside a new one is no further review.
    `firsts` is how much more often each item was shown first than last.
    """

    def __init__(self, items: int, once: bool) -> None:
        self.once = once
        self.desks: list[Desk] = []
        self.answers: dict[Question, Answer] = {}
        self.done, self.awaited, self.firsts = np.zeros((3, items), np.int64)
        self._reviewed: dict[Question, list[int]] = {}
        self._due: dict[Question, int] = {}

    @property
    def out(self) -> int:
        return len(self._reviewed) - len(self.answers)

    def holds(self, question: Question) -> bool:
        return question in self._reviewed

    def deal(self, judge: int, items: tuple[int, ...]) -> list[int]:
        """Enter a task as out, and return the items that it reviews."""
        desk, question = self.desks[judge], (judge, frozenset(items))
        reviewed = self._reviewed[question] = [item for item in items if not (self.once and item in desk.seen)]
        desk.tasks[question[1]] = items
        desk.unanswered.add(question[1])
        for item in items:
            desk.seen.setdefault(item, []).append(question[1])
        self._count_sides(items, 1)
        self.awaited[reviewed] += 1
        self._due[question] = len(self.answers)
        return reviewed

    def answer(self, answer: Answer) -> None:
        """Enter the answer to a task that was dealt. It replaces any earlier one."""
        question = answer.judge, frozenset(answer.items)
        self._stop_waiting(question)
        if question not in self.answers:
            self.done[self._reviewed[question]] += 1
        self.answers[question] = answer

    def strike(self, question: Question) -> None:
        """As if the task had never been dealt."""
        self._stop_waiting(question)
        reviewed, desk = self._reviewed.pop(question), self.desks[question[0]]
        if self.answers.pop(question, None):
            self.done[reviewed] -= 1
        items = desk.tasks.pop(question[1])
        for item in items:
            desk.seen[item].remove(question[1])
            if not desk.seen[item]:
                del desk.seen[item]
        self._count_sides(items, -1)

    def give_up_on_overdue(self) -> bool:
        """Stop counting on the oldest task if it is long overdue, and say so. Its answer is still welcome."""
        oldest = next(iter(self._due), None)
        if oldest is None or len(self.answers) - self._due[oldest] < _PATIENCE + _PATIENCE_EACH * len(self._due):
            return False
        self._stop_waiting(oldest)
        return True

    def _stop_waiting(self, question: Question) -> None:
        if self._due.pop(question, None) is not None:
            self.awaited[self._reviewed[question]] -= 1
            self.desks[question[0]].unanswered.remove(question[1])

    def _count_sides(self, items: tuple[int, ...], sign: int) -> None:
        self.firsts[items[0]] += sign
        self.firsts[items[-1]] -= sign
