"""Plan a round of pairs or small orders, by dealing them one at a time with none answered."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.assignment.aim import Top, rivals
from reva.assignment.inputs import Inputs
from reva.assignment.joining import joined
from reva.assignment.live.engine import Choice, Engine
from reva.assignment.live.fitting import Fit
from reva.assignment.live.panel import Panel
from reva.assignment.live.settling import verdict
from reva.assignment.loads import round_loads
from reva.assignment.plan import Plan
from reva.assignment.questions import earlier_answers, last_task, pending_tasks
from reva.assignment.tracks import TrackMap, Tracks
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.lists import Lists
from reva.core.notes import Note, Setting
from reva.core.wording import counted, quoted
from reva.progress import task

MOST_TASKS = 100_000


@dataclass(frozen=True)
class Comparing:
    """The options of `assign` that a round of comparisons needs. With `exact`, it stops at the floor."""

    ask: str
    size: int
    loads: Mapping[Any, Any] | Iterable[Any]
    total_loads: bool
    floor: int
    exact: bool
    aimed: bool
    top: Top
    per_track: bool
    seed: int

    def plan(
        self,
        inputs: Inputs,
        listed: int,
        so_far: Games | Lists | None,
        pending: Any,
        places: Tracks,
        kept_to: TrackMap | None,
    ) -> Plan:
        """Only the first so many `listed` items are dealt."""
        items = inputs.items
        panel = Panel(inputs, self.loads, {}, places, kept_to)
        competing = ~items.names.is_in([] if so_far is None else list(so_far.withdrawn)).to_numpy()
        contests = rivals(self.top, places, self.per_track, competing)
        dealt = np.arange(len(items)) < listed
        engine = Engine(self.ask, self.size, self.floor, dealt, panel, contests if self.aimed else [], self.seed)

        notes, info = inputs.notes, {"strategy": "adaptive" if self.aimed else "random", "top": self.top}
        if so_far is not None:
            if (items.find(so_far.items) >= listed).all():
                cause = f"None of the listed items occurs in the answers so far, which have {so_far.items[0]!r}."
                notes.append(Note("no-overlap", cause))
            answers = earlier_answers(so_far, items, inputs.judges)
            engine.resume(answers, items.find(so_far.items), so_far.counts(), so_far.groups())
            if self.aimed:
                fit = Fit.of(so_far, items.names, panel.names)
                engine.belief = engine.believed(fit, answers)
                info |= verdict(fit, contests, bool((engine.ledger.done[dealt] >= self.floor).all()), notes)
        for judge, shown in pending_tasks(pending, items, panel, notes):
            engine.hold(judge, shown)
        earlier = last_task(so_far) + engine.ledger.out

        groups = engine.group.copy()
        choices = joined(self._deal(engine, inputs), engine, groups)
        notes += self._notes(engine, items.names)
        info |= {"ask": self.ask, "floor": self.floor, "seed": self.seed, "tasks": len(choices)}
        info |= {"owed": int(engine.owed().sum()), "groups": engine.groups()}
        seat = inputs.judges.listing_order()
        choices.sort(key=lambda choice: seat[choice.judge])
        return Plan(self._table(choices, items.names, panel.names, earlier), tuple(notes), info)

    def _deal(self, engine: Engine, inputs: Inputs) -> list[Choice]:
        """The judge who has had the least of her load goes next, and before her any who is below her least."""
        judges = engine.panel.judges[: engine.panel.listed]
        before: Ints = np.array([len(engine.desk(code).tasks) for code in range(len(judges))])
        least, most = round_loads(self.loads, inputs.judges, self.exact, before if self.total_loads else None)
        if min(most.sum(), engine.owed().sum() / engine.size if self.exact else np.inf) > MOST_TASKS:
            raise RevaError(f"A round may have at most {MOST_TASKS:,} comparisons. Lower the loads.", kind="too-large")
        for judge, done, fewest, load in zip(judges, before, least, most, strict=True):
            judge.least, judge.most = int(done + fewest), done + load
        share = np.minimum(most, most[np.isfinite(most)].max(initial=1)).clip(1)
        queue, choices = [(not least[code], 0.0, code) for code in range(len(judges))], []
        heapq.heapify(queue)
        with task("Dealing comparisons") as advance:
            while queue:
                code = heapq.heappop(queue)[2]
                if (choice := engine.choose(code)) and (not self.exact or engine.owed()[list(choice.items)].any()):
                    engine.deal(code, choice.items, chosen=True)
                    choices.append(choice)
                    taken = len(engine.desk(code).tasks) - before[code]
                    heapq.heappush(queue, (taken >= least[code], taken / share[code], code))
                    advance()
        return choices

    def _notes(self, engine: Engine, items: pl.Series) -> list[Note]:
        notes: list[Note] = []
        if (owed := engine.owed()).any():
            short = items.filter(owed > 0)
            cause = f"{counted(len(short), 'item')} cannot be shown {counted(self.floor, 'time')}: {quoted(short)}."
            if self.exact:
                raise RevaError(
                    f"{cause} Add judges, raise loads, or lower ", Setting("reviews"), ".", kind="floor-unreachable"
                )
            notes.append(Note("floor-unreachable", f"With these loads, tracks and conflicts, {cause}", names=short))
        judges = list(enumerate(engine.panel.judges[: engine.panel.listed]))
        wanted = [(judge.name, judge.least if self.exact else judge.most, code) for code, judge in judges]
        if idle := [name for name, tasks, code in wanted if len(engine.desk(code).tasks) < tasks]:
            notes.append(
                Note("load-unused", f"There was too little to ask of {quoted(idle)} to fill the loads.", names=idle)
            )
        if (groups := engine.groups()) > 1:
            cause = f"The items will still form {groups:,} groups that never meet. More comparisons would link them."
            notes.append(Note("groups-apart", cause))
        return notes

    def _table(self, choices: list[Choice], items: pl.Series, judges: pl.Series, earlier: int) -> pl.DataFrame:
        """Orders are numbered on from the `earlier` ones, so that the sheets of all rounds can share a file."""
        names, people = items.to_list(), judges.to_list()
        rows: list[tuple[Any, ...]]
        if self.ask == "pair":
            rows = [(people[one.judge], *(names[item] for item in one.items), one.reason) for one in choices]
            return pl.DataFrame(rows, dict.fromkeys(("judge", "a", "b", "reason"), pl.String), orient="row")
        numbered = enumerate(choices, earlier + 1)
        rows = [(people[one.judge], number, names[item], one.reason) for number, one in numbered for item in one.items]
        schema = {"judge": pl.String, "task": pl.Int64, "item": pl.String, "reason": pl.String}
        return pl.DataFrame(rows, schema, orient="row")
