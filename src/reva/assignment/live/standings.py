"""When to fit the model again, and what the fit says: the ranking, and whether it is settled."""

from __future__ import annotations

from dataclasses import replace
from threading import RLock

import polars as pl

from reva.assignment.live.engine import Engine
from reva.assignment.live.fitting import Fit, method_for
from reva.assignment.live.settling import SETTLED, verdict
from reva.assignment.live.trials import Trials
from reva.core.answers import Answer, observations
from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.names import locate
from reva.core.notes import Note
from reva.core.wording import counted, quoted, suggestion
from reva.ranking.rank import rank
from reva.ranking.result import Ranking

# Fits come when the answers have grown by a share, so that all of them together cost a few times the last. Comparisons
# are slower to fit than scores, and lose less between fits.
_GROWTH, _GROWTH_OF_COMPARISONS = 0.08, 0.3


class Standings:
    """Keeps the engine's belief up to date."""

    def __init__(
        self, engine: Engine, trials: Trials, ask: str, items: pl.Series, lower_is_better: bool, lock: RLock
    ) -> None:
        self._engine, self._ask, self._items, self._lock = engine, ask, items, lock
        self._trials, self._lower_is_better = trials, lower_is_better
        self._version, self._fitted_version, self._fitted_answers = 0, -1, 0
        self._is_wrong = False
        self._rankings: dict[str | None, Ranking] = {}
        self._fit: Fit | None = None
        self._verdict: bool | None = None

    def changed(self, added: Answer | None) -> None:
        """An answer was `added`, or with None, an old one was changed or struck out."""
        self._version, self._rankings = self._version + 1, {}
        failed = self._trials.failed
        self._trials.changed(added)
        if added is None or failed != self._trials.failed:
            self._is_wrong = True
        elif added.judge not in failed:
            self._engine.belief.observe(added)

    def refit_if_due(self) -> None:
        """Nothing is aimed below the floor, so the first fit waits for about that many reviews."""
        engine, answers = self._engine, len(self._engine.ledger.answers)
        growth = _GROWTH if self._ask == "score" else _GROWTH_OF_COMPARISONS
        is_due = self._is_wrong or answers > (1 + growth) * self._fitted_answers
        reviews = (engine.ledger.done + engine.ledger.awaited).sum()
        if is_due and answers and reviews >= engine.floor * engine.dealt.sum():
            self._refit()

    def data(self, answers: list[Answer] | None = None) -> Data:
        """These answers, or else all of them."""
        with self._lock:
            answers, judges = answers or list(self._engine.ledger.answers.values()), self._engine.panel.names
        if not answers:
            raise RevaError("No answer has come in yet, so there is nothing to rank.", kind="empty")
        costs = [judge.cost for judge in self._engine.panel.judges]
        data = observations(self._ask, self._items, judges, answers, self._lower_is_better, costs)
        data.withdrawn = tuple(data.items.filter(~self._engine.dealt[locate(data.items, self._items)]))
        return data

    def ranking(self, track: str | None) -> Ranking:
        """Judges need not wait for it: the fit is made outside the lock."""
        contests = {contest.track: contest for contest in self._engine.contests}
        if track is not None and track not in contests:
            hint = suggestion(str(track), filter(None, contests))
            raise RevaError(f"No track {track!r} is aimed at.{hint}", kind="unknown-name", names=[str(track)])
        with self._lock:
            if track in self._rankings:
                return self._rankings[track]
            answers, notes = self._counted(), self._trials.notes()
            data, version, judges = self.data(answers), self._version, self._engine.panel.names
        contest = contests.get(track)
        members = self._items.gather(contest.members) if contest else self._items.filter(self._engine.dealt)
        others = data.items.filter(~data.items.is_in(members.to_list()))
        ranking = rank(data, method_for(data), top=contest.top if contest else None, exclude=others)
        if len(unseen := members.filter(~members.is_in(data.items.to_list()))):
            cause = f"Not ranked, as no answer is in yet for {counted(len(unseen), 'item')}: {quoted(unseen)}."
            notes.append(Note("unjudged", cause, names=unseen))
        if notes:
            ranking = replace(ranking, notes=(*ranking.notes, *notes))
        if track is None and version != self._fitted_version:
            self._adopt(Fit.behind(ranking, self._items, judges), answers, version)
        with self._lock:
            if version == self._version:
                self._rankings[track] = ranking
        return ranking

    def settled(self) -> bool:
        """A no may rest on the belief between fits, so that a loop can ask at every turn. A yes has a fresh fit."""
        with self._lock:
            engine, contests = self._engine, self._engine.contests
            is_below_floor = (engine.ledger.done[engine.dealt] < max(engine.floor, 1)).any()
            if is_below_floor or not contests or contests[0].top is None:
                return False
            if self._fitted_version != self._version:
                misses = max(rivals.misses(engine.belief.mean, engine.belief.variance) for rivals in contests)
                has_grown = len(engine.ledger.answers) > (1 + _GROWTH) * self._fitted_answers
                if self._fit is None or self._is_wrong or self._verdict or (has_grown and misses < 2 * SETTLED):
                    self._refit()
            if (fit := self._fit) is None or self._fitted_version != self._version:
                return False
            if self._verdict is None:
                self._verdict = verdict(fit, contests, True, []).get("settled", False)
            return bool(self._verdict)

    def _counted(self) -> list[Answer]:
        failed = self._trials.failed
        return [answer for answer in self._engine.ledger.answers.values() if answer.judge not in failed]

    def _refit(self) -> None:
        answers = self._counted()
        self._adopt(Fit.of(self.data(answers), self._items, self._engine.panel.names), answers, self._version)

    def _adopt(self, fit: Fit, answers: list[Answer], version: int) -> None:
        """Go on from a fit of these answers, unless one of them was changed while it was made."""
        belief = self._engine.believed(fit, answers, self._lower_is_better)
        with self._lock:
            now = self._counted()
            if version > self._fitted_version and now[: len(answers)] == answers:
                for answer in now[len(answers) :]:
                    belief.observe(answer)
                self._engine.belief, self._fit, self._verdict, self._is_wrong = belief, fit, None, False
                left_out = len(self._engine.ledger.answers) - len(now)
                self._fitted_version, self._fitted_answers = version, len(answers) + left_out
