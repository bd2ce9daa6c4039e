"""Ask the most useful question next, one at a time."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Any, Literal

import numpy as np

from reva.assignment.aim import Top, rivals
from reva.assignment.live.engine import Engine, checked_size, usual_floor
from reva.assignment.live.log import LogFile
from reva.assignment.live.panel import live_panel
from reva.assignment.live.spending import Budget
from reva.assignment.live.standings import Standings
from reva.assignment.live.trials import Trials
from reva.assignment.loads import Load
from reva.assignment.roll import Roll, as_names
from reva.assignment.task import Task
from reva.assignment.tracks import TrackMap, Tracks
from reva.core.answers import Answer, answer_values, as_answer, checked_ask
from reva.core.convert import Data
from reva.core.errors import RevaError, whole_number
from reva.core.names import MISSING
from reva.core.notes import Note, Setting
from reva.core.wording import quoted
from reva.ranking.result import Ranking


class Judging:
    """Deals tasks to judges as they come free, and learns from each answer. Threads may share one.

    Conflicts, loads and tracks are never broken, and no judge gets a question twice. Every item is first brought to
    `min_reviews`, and after that each task is the one that tells most about the cut, or about the whole order.

    Args:
        items: the names of what is judged.
        judges: a list of judges, or each one's load over the whole run: a number of tasks, None for no limit, or
            (least, most). Without it, whoever asks is a judge.
        ask: `score` one item; say which of a `pair` is better; `walk`, where one of the pair is the item that she saw
            last; or put a few in `order`.
        top: how many will be chosen, or a mapping from track to how many. Without it, the aim is the whole order.
        min_reviews: how many tasks must show each item. In a walk, it is how many judges must visit it. By
            default it is 2, or 1 where a second score would have to come from a dearer judge.
        size: how many items there are to put in order.
        place: with `order`, show a judge her own order so far, and one new item to place in it.
        conflicts: (judge, item) pairs that must not be dealt, as tuples, a mapping, a frame or a file.
        authors: each item's people. No judge is dealt an item that has her name, or that lists her name or address.
        allow_own_work: deal such items too. Conflicts still hold.
        emails: each judge's address.
        tracks: each item's track or tracks.
        judge_tracks: the tracks that a judge keeps to. A judge who has none may see any item.
        per_track: aim at each track's own cut or order.
        ignore_unknown: pass over conflicts, authors and judges' tracks with unknown names, otherwise an error.
        costs: what a task costs with each judge, where it is not 1. A cheaper judge is checked against the dearest,
            and set aside if her answers do not follow theirs.
        budget: the most that all tasks together may cost.
        lower_is_better: for scores.
        answers: (judge, items, answer) from before, oldest first. Any other items there teach, and do not compete.
        pending: Tasks, or (judge, items), that are out already.
        log: a file to which each answer is appended. If it holds answers, the run goes on from them.
        refit: whether `next` fits the model again when due. If not, only `ranking` and `settled` do.
        seed: the same calls and seed give the same tasks.
    """

    def __init__(
        self,
        items: Iterable[Any],
        judges: Mapping[Any, Load] | Iterable[Any] | None = None,
        *,
        ask: Literal["score", "pair", "walk", "order"] | str = "score",
        top: Top = None,
        min_reviews: int | None = None,
        size: int | None = None,
        place: bool = False,
        conflicts: Any = (),
        authors: Mapping[Any, Any] | None = None,
        allow_own_work: bool = False,
        emails: Mapping[Any, str | None] | None = None,
        tracks: TrackMap | None = None,
        judge_tracks: TrackMap | None = None,
        per_track: bool = False,
        ignore_unknown: bool = False,
        costs: Mapping[Any, float] | None = None,
        budget: float | None = None,
        lower_is_better: bool = False,
        answers: Iterable[tuple[Any, Sequence[Any], Any]] = (),
        pending: Iterable[Task | tuple[Any, Sequence[Any]]] = (),
        log: str | PathLike[str] | None = None,
        refit: bool = True,
        seed: int = 0,
    ) -> None:
        self.ask, self._refits, self._lock = checked_ask(ask), refit, threading.RLock()
        listed = Roll(items, "item", case_sensitive=True)
        size = checked_size(ask, size, place, len(listed))
        floor = None if min_reviews is None else whole_number("min_reviews", min_reviews, 0)
        seed = whole_number("seed", seed, 0)
        self._log = None if log is None else LogFile(log, ask, lower_is_better)
        rows = [*_rows("answers", answers, "judge, items, answer"), *(self._log.earlier.answers if self._log else ())]
        past = [(Task(judge, _shown(shown)), answer) for judge, shown, answer in rows]
        out = [Task(judge, _shown(shown)) for judge, shown in _rows("pending", pending, "judge, items")]

        named = as_names({name for task in [*(task for task, _ in past), *out] for name in task.items}, "items")
        gone = named.filter(listed.find(named) == MISSING).sort()
        if self._log and len(gone) == len(named) > 0:
            cause = f"None of the items occurs in the log, which has {gone[0]!r}. Is it of another run?"
            raise RevaError(cause, kind="other-run")
        self._items = listed.extended(gone)
        self._names = self._items.names.to_list()
        self._codes = {name: code for code, name in enumerate(self._names)}
        competing = np.arange(len(self._items)) < len(listed)
        places = Tracks(tracks, self._items)
        panel, notes = live_panel(
            self._items, judges, conflicts, authors, allow_own_work, emails, costs, places, judge_tracks, ignore_unknown
        )
        contests = rivals(top, places, per_track, competing)
        kind = "place" if place else ask
        floor = usual_floor(kind, panel) if floor is None else floor
        self._engine = Engine(kind, size, floor, competing, panel, contests, seed)
        self._trials = Trials(self._engine, ask, self._items.names)
        self._budget = Budget(self._engine, self._trials, budget)
        self._standings = Standings(self._engine, self._trials, ask, self._items.names, lower_is_better, self._lock)
        self._notes = notes
        if len(gone):
            cause = f"These were judged and are not among the items, so they do not compete: {quoted(gone)}."
            self._notes.append(Note("excluded", cause, names=gone))

        for task, answer in past:
            self._enter(self._answer(task, answer))
        for task in out:
            self.hold(task)

    def next(self, judge: Any = None, *, barred: Iterable[Any] = ()) -> Task | None:
        """Deal a judge her next task, or None if nothing is left for her.

        With no judge named, the task goes to the one who tells most for her cost. The `barred` items are not newly
        shown this time, as when their tables are busy.
        """
        with self._lock:
            engine, waiting = self._engine, np.zeros(len(self._names), bool)
            waiting[[self._code(name) for name in _shown(barred)]] = True
            if self._refits:
                self._standings.refit_if_due()
            choice = self._budget.best(None if judge is None else engine.panel.code(judge), waiting)
            if choice is None:
                return None
            engine.deal(choice.judge, choice.items, chosen=True)
            name = engine.panel.judges[choice.judge].name if judge is None else str(judge)
            return Task(name, tuple(self._names[item] for item in choice.items), choice.reason, choice.kept)

    def record(self, task: Task, answer: Any) -> None:
        """Take an answer, whenever it comes: a score, the winner's name or None for a tie, or the names best first.

        A second answer to the same task replaces the first.
        """
        with self._lock:
            new = self._answer(task, answer)
            if new != self._engine.ledger.answers.get((new.judge, frozenset(new.items))):
                with self._logged(new.judge, new.items, new.values):
                    self._enter(new)

    def hold(self, task: Task) -> None:
        """Count as out a task that was dealt elsewhere, such as on paper."""
        with self._lock:
            self._engine.hold(*self._question(task))

    def cancel(self, task: Task) -> None:
        """Take back a task that is out, so that it may be dealt again. One that has its answer is left as it is."""
        with self._lock:
            judge, items = self._question(task)
            ledger, question = self._engine.ledger, (judge, frozenset(items))
            if ledger.holds(question) and question not in ledger.answers:
                self._engine.strike(question)

    def void(self, task: Task) -> None:
        """Strike out a task and its answer, as if it had never been dealt."""
        with self._lock:
            judge, items = self._question(task)
            if (question := (judge, frozenset(items))) in self._engine.ledger.answers:
                with self._logged(judge, items, None):
                    self._engine.strike(question)
                    self._standings.changed(None)
            elif self._engine.ledger.holds(question):
                self._engine.strike(question)

    def ranking(self, track: str | None = None) -> Ranking:
        """The standings on the answers that count, or in one track that is aimed at. Dealing goes on from this fit."""
        return self._standings.ranking(track)

    @property
    def settled(self) -> bool:
        """Whether more judging is unlikely to change the shortlist. It needs `top`, and every item at the floor."""
        return self._standings.settled()

    @property
    def data(self) -> Data:
        """All answers so far, as Scores, Games or Lists. Those of a judge who is set aside are among them."""
        return self._standings.data()

    @property
    def spent(self) -> float:
        """What the tasks cost that are answered or out."""
        with self._lock:
            return self._budget.spent()

    @property
    def notes(self) -> tuple[Note, ...]:
        """What the organiser should know, above all whether the loads and the budget can still reach the floor."""
        with self._lock:
            return (*self._notes, *self._trials.notes(), *self._budget.shortfall(self._items.names))

    def __len__(self) -> int:
        """How many answers are in."""
        return len(self._engine.ledger.answers)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        state = f"<Judging by {self.ask}: {len(self):,} answered, {self._engine.ledger.out:,} out>"
        return "\n".join([state, *self.notes])

    def _code(self, name: Any) -> int:
        if (code := self._codes.get(name)) is None:
            typed = as_names([name], "items")
            if (code := int(self._items.find(typed)[0])) == MISSING:
                raise RevaError(f"There is no {self._items.strangers(typed)}", kind="unknown-name", names=[str(name)])
        return code

    def _question(self, task: Task) -> tuple[int, tuple[int, ...]]:
        if not isinstance(task, Task):
            raise RevaError(f"Give the Task that `next` returned, not {task!r}.", kind="bad-answer")
        return self._engine.panel.code(task.judge, past=True), tuple(map(self._code, _shown(task.items)))

    def _answer(self, task: Task, answer: Any) -> Answer:
        judge, items = self._question(task)
        return Answer(judge, items, answer_values(self.ask, [str(name) for name in _shown(task.items)], answer))

    def _enter(self, answer: Answer) -> None:
        is_correction = (answer.judge, frozenset(answer.items)) in self._engine.ledger.answers
        self._engine.answer(answer)
        self._standings.changed(None if is_correction else answer)

    @contextmanager
    def _logged(self, judge: int, items: tuple[int, ...], values: tuple[float, ...] | None) -> Iterator[None]:
        """The log is written first, so that an answer which cannot be kept is not taken."""
        if self._log:
            shown = tuple(self._names[item] for item in items)
            outcome = {"void": True} if values is None else {"answer": as_answer(self.ask, shown, values)}
            who = self._engine.panel.judges[judge]
            self._log.append(who.name, shown, **outcome, **({} if who.cost == 1 else {"cost": who.cost}))
        yield
        if self._log:
            self._log.set_aside(self._trials.set_aside)


def _rows(name: str, given: Any, shape: str) -> list[Any]:
    rows = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    rows = [(row.judge, row.items) if isinstance(row, Task) else row for row in rows]
    for row in rows:
        if not isinstance(row, tuple | list) or len(row) != len(shape.split(",")):
            raise RevaError(Setting(name), f" takes rows of ({shape}), not {row!r:.80}.", kind="bad-option")
    return rows


def _shown(items: Any) -> tuple[Any, ...]:
    return tuple(items) if isinstance(items, Iterable) and not isinstance(items, str) else (items,)
