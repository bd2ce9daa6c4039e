"""The comments that go to entrants: only those meant for them, and without anyone else's name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from reva.core.errors import RevaError
from reva.core.names import as_text, locate
from reva.core.notes import Note, Setting
from reva.core.scores import Scores
from reva.core.wording import listed, quoted
from reva.decision.mentions import JUDGE, OTHER_ENTRY, spellings, without_names
from reva.decision.privacy import judges_names
from reva.reading.columns import words
from reva.reading.details import is_private
from reva.reading.table import Table

if TYPE_CHECKING:
    from reva.decision.result import Decision

_ENTRANT = (
    "(?:author|applicant|entrant|team|student|pupil|participant|candidate|submitter|proposer|speaker|presenter|pi)s?"
)
_FOR_THEM = re.compile(
    rf"(?:\b(?:for|to|shared with) (?:the )?{_ENTRANT}(?: s)?|^(?:written |{_ENTRANT} )?feedback|^public comments?)"
    r"(?: optional| required)?$"
)
_HEDGED = re.compile(r"\b(only|not|never|no|don t)\b")
_CONTACT = re.compile(
    rf"(?:(?:(?:lead|main|co|corresponding|principal) )?(?:{_ENTRANT}|contact|investigators?)(?: members?| person)? ?)*"
    r"(?:(?:first|last|given|family|full|sur|fore) ?names?|names?|e ?mails?(?: address(?:es)?)?)?"
)
_PERSON = r"^\p{Lu}[\p{L}'\u2019.-]*(,? [\p{L}'\u2019.-]+)?,? \p{Lu}[\p{L}'\u2019.-]*$"


def is_for_entrants(header: str) -> bool:
    """Only a header that says so. "Comments" or "Notes" may as well be the judges' own."""
    said = " ".join(re.findall(r"[^\W_]+", header.lower()))
    return said == "comaut" or bool(_FOR_THEM.search(said) and not _HEDGED.search(said) and not is_private(header))


def is_contact(header: str) -> bool:
    """Whether a column holds the entrants' names or addresses."""
    return _CONTACT.fullmatch(" ".join(words(header)) or "-") is not None


def passed_on(known: pl.DataFrame, named: Sequence[str] | str | None, notes: list[Note]) -> pl.DataFrame:
    """The columns that are `named`, or else those that are clearly for entrants."""
    chosen = [name for name in known.columns if is_for_entrants(name)] if named is None else []
    allowed = [name for name in known.columns if not is_private(name)]
    for given in [named] if isinstance(named, str) else named or ():
        if len(found := Table(known).matching(given)) != 1:
            offer = f"There are {quoted(allowed, 12)}." if allowed else "There are none to send."
            cause = f" names {given!r}, which is not a column of comments that reva has read. {offer}"
            raise RevaError(Setting("comments"), cause, kind="no-column")
        if found[0] not in allowed:
            raise RevaError(f"{found[0]!r} is marked as the committee's own, so it is never sent.", kind="bad-option")
        chosen += found
    if chosen:
        notes.append(Note("comments-sent", f"Entrants get the comments in {quoted(chosen, 12)}."))
    if named is None and (held := [name for name in allowed if name not in chosen]):
        cause = f"Held back {quoted(held, 12)}, as not clearly meant for entrants. To send a column, name it with "
        notes.append(Note("comments-held", cause, Setting("comments"), "."))
    return pl.DataFrame([column for column in known if column.name in chosen])


def cleaned(comments: pl.DataFrame, decision: Decision, notes: list[Note]) -> pl.DataFrame:
    scores = decision.ranking.data
    if not isinstance(scores, Scores) or not comments.width:
        return comments
    own = _entrants_names(decision)
    stand_ins = {name: OTHER_ENTRY for names in own for name in names} | dict.fromkeys(judges_names(scores), JUDGE)
    # Where entrants judge each other, an entrant's own name is also a judge's, and stays.
    writers = list(map(spellings, scores.judges))
    kept = [own[item] - writers[judge] for item, judge in zip(scores.item, scores.judge, strict=True)]
    ordinary = {word for column in comments for text in column.drop_nulls() for word in re.findall(r"\w+", text)}
    strict, sent = (
        pl.DataFrame([without_names(column, stand_ins, kept, known) for column in comments]) for known in ((), ordinary)
    )
    for kind, before, cause in (
        ("comments-changed", comments, "Names or addresses were taken out of the comments for {}. Read those first."),
        ("comments-doubtful", strict, "A word that is also an entrant's name opens a sentence for {}. Read those too."),
    ):
        differs = np.any([sent[column.name].ne_missing(column).to_numpy() for column in before], axis=0)
        if len(items := scores.items.gather(np.unique(scores.item[differs]))):
            notes.append(Note(kind, cause.format(listed(items, 10)), names=items))
    return sent


def _entrants_names(decision: Decision) -> list[set[str]]:
    """For each item of the scores, all that a comment may call it: its name, its title and its people."""
    items, attributes = decision.ranking.data.items, decision.terms.all_attributes
    contacts = [as_text(column) for column in attributes if is_contact(column.name)]
    are_people = 2 * items.str.contains(_PERSON).sum() > len(items)  # As in a class, where essays go by their writers.
    own = [spellings(name) | {name} if are_people else {name} for name in items]
    for names, name in zip(own, items, strict=True):
        names.update(name.split(": ", 1))  # `P17: A title` goes by either part.
    codes = locate(decision.table["item"], items)
    for code, title in zip(codes, decision.table["title"], strict=True) if "title" in decision.table else ():
        own[code].update([title] if title else [])
    for column in contacts:
        for code, cell in zip(codes, column.fill_null(""), strict=True):
            for name in filter(None, map(str.strip, re.split(r"[;,\n]| and |\(.*?\)", cell))):
                is_mailbox = re.fullmatch(r"[^._]*@.*", name)  # Such as info@ or grants@.
                own[code] |= {name} if is_mailbox else spellings(name)
    return own
