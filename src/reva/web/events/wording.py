"""Word the library's notes and errors for an event's pages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from reva.core.notes import Note, Setting, in_words
from reva.web.events.edits import label

_OFFERED = ("top", "min_reviews")
_ELSEWHERE = "\0"


def worded(notes: Iterable[Note], fields: Mapping[str, str] | None = None) -> list[str]:
    """The library's notes for a page. Advice on a setting that neither an event nor its `fields` have is left out."""
    labels = {name: label(name) for name in _OFFERED} | dict(fields or {})
    return [_for_a_page(note, labels) for note in notes]


def _for_a_page(note: Note, labels: Mapping[str, str]) -> str:
    def named(setting: Setting) -> str:
        return in_words(Setting(labels[setting.name], setting.value)) if setting.name in labels else _ELSEWHERE

    cause, *advice = re.split(r"(?<=\.) ", note.worded(named))
    kept = [cause.replace(_ELSEWHERE, "a setting of the reva command"), *(s for s in advice if _ELSEWHERE not in s)]
    return re.sub(r"^(?=(the|a) setting )\w", lambda first: first[0].upper(), " ".join(kept))
