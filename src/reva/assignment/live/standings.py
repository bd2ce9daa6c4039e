"""When to fit the model again, and what the fit says: the ranking, and whether it is settled."""

from __future__ import annotations

from dataclasses import replace
from threading import RLock

import numpy as np
import polars as pl

from reva.assignment.live import fitting
from reva.assignment.live.engine import Engine
from reva.assignment.live.settling import is_settled
from reva.core.answers import Answer, observations
from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.names import locate
from reva.core.notes import Note
from reva.core.scores import Scores
from reva.core.wording import counted, quoted, suggestion
from reva.models.posterior import Posterior
from reva.ranking.rank import rank
from reva.ranking.result import Ranking

_GROWTH = 0.08  # of the answers between fits, which keeps the cost of all fits in proportion to that of the last


class Standings:
    """Keeps the engine's belief up to date."""

    def __init__(self, engine: Engine, ask: str, items: pl.Series, lower_is_better: bool, lock: RLock) -> None:
        self._engine, self._ask, self._items, self._lock = engine, ask, items, lock
        self._lower_is_better = lower_is_better
        self._version, self._fitted_version, self._fitted_answers = 0, -1, 0
        self._is_wrong = False
        self._rankings: dict[str | None, Ranking] = {}
        self._posterior: Posterior | None = None
        self._row = np.zeros(0, np.int64)
        self._verdict: bool | None = None

    def changed(self, added: Answer | None) -> None:
        """An answer was `added`, or with None, an old one was changed or struck out."""
        self._version, self._rankings = self._version + 1, {}
        if added is None:
            self._is_wrong = True
        else:
            self._engine.belief.observe(added, -1 if self._lower_is_better else 1)

    def refit_if_due(self) -> None:
        engine, answers = self._engine, len(self._engine.ledger.answers)
        is_due = answers - self._fitted_answers >= max(_GROWTH * answers, len(self._items) / 10)
        if answers and (is_due or self._is_wrong) and not (self._ask == "score" and engine.owed().any()):
            self._refit()

    def data(self) -> Data:
        with self._lock:
            answers, judges = list(self._engine.ledger.answers.values()), self._engine.panel.names
        if not answers:
            raise RevaError("No answer has come in yet, so there is nothing to rank.", kind="empty")
        data = observations(self._ask, self._items, judges, answers, self._lower_is_better)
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
            data, version = self.data(), self._version
        contest = contests.get(track)
        members = self._items.gather(contest.members) if contest else self._items.filter(self._engine.dealt)
        others = data.items.filter(~data.items.is_in(members.to_list()))
        ranking = rank(data, fitting.method_for(data), top=contest and contest.top, exclude=others)
        if len(unseen := members.filter(~members.is_in(data.items.to_list()))):
            cause = f"Not ranked, as no answer is in yet for {counted(len(unseen), 'item')}: {quoted(unseen)}."
            ranking = replace(ranking, notes=(*ranking.notes, Note("unjudged", cause, names=unseen)))
        with self._lock:
            if version == self._version:
                self._rankings[track] = ranking
                if track is None and version != self._fitted_version and ranking.posterior is not None:
                    habits = ranking.judges if isinstance(data, Scores) else pl.DataFrame()
                    self._adopt(data, ranking.posterior, ranking.table["item"], habits.to_dict())
        return ranking

    def settled(self) -> bool:
        """A no may rest on the last fit, so that a loop can ask at every turn. A yes rests on all the answers."""
        with self._lock:
            engine = self._engine
            tops = [contest.top for contest in engine.contests]
            if not tops or None in tops or (engine.ledger.done[engine.dealt] < max(engine.floor, 1)).any():
                return False
            self.refit_if_due()
            if self._fitted_version != self._version and (self._posterior is None or self._is_settled()):
                self._refit()
            return self._is_settled()

    def _is_settled(self) -> bool:
        if self._verdict is None and (posterior := self._posterior) is not None:
            rows = [(self._row[contest.members], contest.top or 0) for contest in self._engine.contests]
            self._verdict = all((row >= 0).all() and is_settled(posterior.take(row), top) for row, top in rows)
        return bool(self._verdict)

    def _refit(self) -> None:
        ratings = fitting.fit(data := self.data())
        assert ratings.posterior is not None
        self._adopt(data, ratings.posterior, data.items, dict(ratings.judge_columns))

    def _adopt(self, data: Data, posterior: Posterior, names: pl.Series, habits: dict[str, pl.Series]) -> None:
        items, judges = locate(names, self._items), locate(data.judges, self._engine.panel.names) if habits else []
        self._engine.belief.adopt(posterior, items, np.asarray(judges), habits)
        self._posterior, self._verdict, self._row = posterior, None, np.full(len(self._items), -1)
        self._row[items] = np.arange(len(items))
        self._fitted_version, self._fitted_answers = self._version, len(self._engine.ledger.answers)
        self._is_wrong = False
