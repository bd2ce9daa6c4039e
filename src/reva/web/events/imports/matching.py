"""Tell which rows of a list are entries or judges that the event has: by name, or a Devpost project by its address."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from reva.core.errors import RevaError
from reva.web.events import roster
from reva.web.events.models import Entry, Judge

_SUBMISSION = re.compile(r"(?i)(?:https?://)?([^/]+)/submissions/(\d+)")  # a new title changes only what follows


class Submission(NamedTuple):
    site: str
    number: str


class Match(NamedTuple):
    """Who a row is, if anyone. One who is known by something other than the name may be `renamed`."""

    member: Entry | Judge | None
    renamed: bool = False


def submission(url: str | None) -> Submission | None:
    found = _SUBMISSION.match(url or "")
    return Submission(found[1].lower(), found[2]) if found else None


def matches(known: Mapping[str, Entry | Judge], rows: list[dict[str, Any]]) -> list[Match]:
    """`known` are the event's own, by their folded names."""
    entries = {name: member for name, member in known.items() if isinstance(member, Entry)}
    by_page = {page: entry for entry in entries.values() if (page := submission(entry.url))}
    unlinked = {name: entry for name, entry in entries.items() if not submission(entry.url)}
    numbered = {found[1]: entry for name, entry in unlinked.items() if (found := re.search(r" \((\d+)\)$", name))}
    matched = []
    for row, name in zip(rows, roster.folded([row["name"] for row in rows]), strict=True):
        if (page := submission(row.get("url"))) is None:
            matched.append(Match(known.get(name)))
        elif entry := by_page.get(page) or numbered.get(page.number):
            matched.append(Match(entry, renamed=True))
        else:
            matched.append(Match(unlinked.get(name)))
    for position, entry in _among_namesakes(unlinked, rows, matched).items():
        matched[position] = Match(entry, renamed=True)
    return matched


def _among_namesakes(unlinked: dict[str, Entry], rows: list[dict[str, Any]], matched: list[Match]) -> dict[int, Entry]:
    """An entry that was listed without its address may be any of the projects that now share its title."""
    claimed, namesakes, found = {match.member for match in matched}, defaultdict(list), {}
    for position, title in enumerate(roster.folded([row.get("title", "") for row in rows])):
        is_free = title in unlinked and unlinked[title] not in claimed and matched[position].member is None
        if is_free and submission(rows[position].get("url")):
            namesakes[unlinked[title]].append(position)
    for entry, positions in namesakes.items():
        at_its_table = [position for position in positions if rows[position].get("table") == entry.table]
        if len(positions) > 1 and len(at_its_table) != 1:
            raise RevaError(
                f"Several projects are called {entry.name!r}, and one is listed already. "
                "Give that entry its Devpost address as its web page, and import again."
            )
        found[(at_its_table or positions)[0]] = entry
    return found
