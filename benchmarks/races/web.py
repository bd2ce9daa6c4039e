"""Each page of an event, over HTTP, at a usual size and at ten times that."""

from __future__ import annotations

import atexit
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import cycle

from load import Served, Visitor, entry_on, import_answers
from race import Race

SIZES = ((120, 25), (1200, 250))
PAGES = ("", "entries/", "judges/", "scores/", "log/", "export/event.zip", "export/event.xlsx")
RANKED_PAGES = ("standings/", "judges/1/", "export/report.html")
SCORING, COMPARING = ("continuous", "score"), ("continuous", "pair")

People = tuple[Visitor, Visitor]
_running = ExitStack()
atexit.register(_running.close)
_marks = cycle(range(1, 11))


def event(entries: int, judges: int, mode: str, ask: str, _seed: int) -> People:
    """The organiser and a judge of an event in which every entry has four reviews."""
    server = _running.enter_context(Served(_running.enter_context(tempfile.TemporaryDirectory()), ""))
    organiser = Visitor(server.url, server.token)
    tokens = organiser.start_event(entries, judges, top=10, mode=mode, ask=ask)
    import_answers(organiser, ask, entries, judges, each=4)
    return organiser, Visitor(server.url, tokens["judge-0"])


def look(page: str, people: People, **form: object) -> None:
    people[0].ask(f"/events/1/{page}", **form)


def look_after_a_change(page: str, people: People, **form: object) -> None:
    """The change keeps the cached ranking from answering."""
    people[0].ask("/events/1/entries/1/", name="P0", table=next(_marks))
    look(page, people, **form)


def submit(people: People) -> None:
    url, _ = entry_on(people[1].ask("/judge/"))
    people[1].ask(url, mark0=next(_marks), mark1=5, choice="first")


JOBS: list[tuple[str, tuple[str, str], Callable[[People], None]]] = [
    ("open an entry, submit and get the next", SCORING, submit),
    *((f"page /{page}", SCORING, partial(look, page)) for page in PAGES),
    *((f"page /{page} after a change", SCORING, partial(look_after_a_change, page)) for page in RANKED_PAGES),
    ("publish", SCORING, partial(look_after_a_change, "results/publish/", action="")),
    ("cards", SCORING, partial(look, "judges/cards/", action="")),
    ("preview a round", ("rounds", "score"), partial(look, "rounds/", each=4, strategy="adaptive")),
    ("open a pair, submit and get the next", COMPARING, submit),
    ("standings of pairs after a change", COMPARING, partial(look_after_a_change, "standings/")),
    ("preview a round of pairs", ("rounds", "pair"), partial(look, "rounds/", each=4)),
]
RACES = [
    Race(f"{job}, {entries:,} entries", partial(event, entries, judges, *kind), act, budget=budget)
    for job, kind, act in JOBS
    for (entries, judges), budget in zip(SIZES, (0.3, 3), strict=True)
]
