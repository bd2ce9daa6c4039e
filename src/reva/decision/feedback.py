"""What each entrant is told: the outcome, their marks against the field, and the comments meant for them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.errors import RevaError
from reva.core.names import MISSING, locate
from reva.core.notes import Note
from reva.core.result import Destination, backend
from reva.core.scores import Scores
from reva.core.wording import listed, suggestion
from reva.decision.amounts import currency
from reva.decision.comments import cleaned, is_contact, passed_on
from reva.decision.contests import among, tracks
from reva.decision.privacy import stands_for_judges
from reva.decision.reviews import Reviews
from reva.decision.wording import money, odds
from reva.reading.details import is_private

if TYPE_CHECKING:
    from reva.decision.result import Decision

_FEWEST_COMPARED = 5  # The middle of a smaller field would give away another entrant's marks.


@dataclass(frozen=True)
class Mark:
    """An entry's average, and the field's three quartiles between the lowest and the highest mark that was given."""

    name: str
    own: float
    field: tuple[float, ...] | None


@dataclass(frozen=True)
class Letter:
    item: str
    title: str | None
    track: str
    outcome: str
    message: str
    marks: tuple[Mark, ...]
    comments: tuple[str, ...]
    file: str


class Feedback:
    """A letter for each entry that competed. `notes` say which comments were passed on, and which were changed."""

    def __init__(self, decision: Decision, comments: Sequence[str] | str | None = None, title: str | None = None):
        self.decision, self.title, self.notes = decision, title, list[Note]()
        data, attributes = decision.ranking.data, decision.terms.attributes
        self._reviews = Reviews(decision) if isinstance(data, Scores) else None
        contacts = (column for column in attributes if is_contact(column.name))
        self._contacts = [column for column in contacts if not stands_for_judges(column, decision.ranking)]
        known = data.comments if isinstance(data, Scores) else pl.DataFrame()
        self._comments = cleaned(passed_on(known, comments, self.notes), decision, self.notes)
        self._rows: list[int] = []
        self.letters = list(self._letters())
        if not decision.is_drawn:
            self.notes.append(Note("not-drawn", "The draw has not been made, so some letters only announce it."))

    def page(self, item: str) -> str:
        """One entrant's page, as HTML."""
        names = pl.Series([letter.item for letter in self.letters], dtype=pl.String)
        if (at := locate(pl.Series([str(item)]), names)[0]) == MISSING:
            raise RevaError(f"There is no feedback for {item!r}.{suggestion(str(item), names)}", kind="unknown-name")
        return str(backend("html.feedback").letter_page(self, self.letters[at]))

    def sheet(self) -> pl.DataFrame:
        """A row a letter, for mail merge."""
        letters, rules = self.letters, self.decision.rules
        columns = {"item": [letter.item for letter in letters], "title": [letter.title for letter in letters]}
        columns |= {"track": [letter.track for letter in letters]} if rules.within else {}
        sheet = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
        more = [column.gather(self._rows) for column in self._contacts]
        more += [pl.Series(name, [getattr(letter, name) for letter in letters]) for name in ("outcome", "message")]
        for at, mark in enumerate(letters[0].marks if letters else ()):
            marks = [letter.marks[at] for letter in letters]
            more.append(pl.Series(mark.name, [own.own for own in marks]).fill_nan(None).round(2))
            middle = [own.field and round(own.field[2], 2) for own in marks]
            more.append(pl.Series(f"{mark.name} (median of all)", middle, pl.Float64))
        more.append(pl.Series("comments", ["\n\n".join(letter.comments) for letter in letters]))
        more.append(pl.Series("page", [letter.file for letter in letters]))
        for column in more:
            sheet = sheet.with_columns(column.alias(f"{column.name} (2)" if column.name in sheet else column.name))
        return sheet

    def files(self) -> dict[str, bytes]:
        """Every page, and the sheet as CSV and as a workbook, by file name."""
        pages, sheet = backend("html.feedback"), self.sheet()
        files = {letter.file: pages.letter_page(self, letter).encode() for letter in self.letters}
        return files | {f"mail-merge{end}": backend("write").table_bytes(sheet, end) for end in (".csv", ".xlsx")}

    def write(self, folder: Destination) -> None:
        files = self.files()
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise RevaError(f"Cannot make the folder {folder}: {error.strerror}.") from None
        for name, data in files.items():
            backend("write").save(data, Path(folder) / name)
        if stale := sorted({path.name for path in Path(folder).glob("feedback-*.html")} - files.keys()):
            cause = f"{folder} also holds pages from another decision. Do not send these: {listed(stale)}."
            self.notes.append(Note("stale-pages", cause, names=stale))

    def _letters(self) -> Iterator[Letter]:
        decision, reviews, files = self.decision, self._reviews, Counter[str]()
        is_excluded = among(decision.ranking, decision.rules.exclude)
        means, marks_given = (reviews.means, reviews.marks) if reviews else ({}, {})
        comments, entries = self._comments.rows(), decision.table.to_dicts()
        for track, rows in tracks(decision.ranking, decision.terms.attributes, decision.rules).items():
            rows = rows[~is_excluded[rows]]
            fields = {name: _field(means[name][rows], given) for name, given in marks_given.items()}
            for row in sorted(rows.tolist(), key=lambda row: entries[row]["item"]):
                item = entries[row]["item"]
                said = [comments[at] for at in reviews.of(row)] if reviews and comments else []
                # In the order of their text, comments tell nothing of who wrote which.
                texts = sorted(filter(None, ("\n\n".join(filter(None, parts)).strip() for parts in said)))
                marks = tuple(
                    Mark(name, float(values[row]), fields[name])
                    for name, values in means.items()
                    if _is_their_mark(name)
                )
                stem = "feedback-" + re.sub(r"[^\w-]+", "-", item)[:60].strip("-")
                files[stem.casefold()] += 1
                file = f"{stem}.html" if files[stem.casefold()] == 1 else f"{stem}.{files[stem.casefold()]}.html"
                self._rows.append(row)
                outcome = _outcome(decision, row)
                yield Letter(item, entries[row].get("title"), track, *outcome, marks, tuple(texts), file)


def _is_their_mark(criterion: str) -> bool:
    return not is_private(criterion) and not re.search(
        r"(?i)(reviewer|judge|your)\S* (confidence|expertise)", criterion
    )


def _field(averages: Floats, given: Floats) -> tuple[float, ...] | None:
    if len(known := averages[~np.isnan(averages)]) < _FEWEST_COMPARED:
        return None
    return float(np.nanmin(given)), *np.quantile(known, [0.25, 0.5, 0.75]).tolist(), float(np.nanmax(given))


def _award(decision: Decision, row: int) -> str:
    attributes, cost = decision.terms.attributes, str(decision.rules.cost)
    amount, sign = money(attributes[cost][row]), currency(attributes, cost)
    return f"{amount} {sign}" if sign.isalpha() else sign + amount


def _outcome(decision: Decision, row: int) -> tuple[str, str]:
    """A word or two, and sentences that are fit to send."""
    table, rules = decision.table, decision.rules
    if rules.is_grading:
        return f"Grade {table['grade'][row]}", f"Your work has been given the grade {table['grade'][row]}."
    selected, probability = table["selected"][row], table["probability"][row]
    subject, verb = ("Your application", "funded") if rules.budget is not None else ("Your entry", "selected")
    by_lot = ""
    if 0 < probability < 1:
        was, went = ("is", "go") if selected is None else ("was", "went")
        by_lot = f" It {was} among those whose place the reviews left in doubt, which {went} into a draw."
        by_lot += f" Its probability in the draw {was} {odds(probability)}."
    if selected is None:
        return "In the draw", f"{subject} has been reviewed.{by_lot} We will write again after the draw."
    if selected:
        amount = "" if rules.budget is None else f", for {_award(decision, row)}"
        return verb.capitalize(), f"We are pleased to tell you that {subject.lower()} has been {verb}{amount}.{by_lot}"
    sorry = f"We are sorry to tell you that {subject.lower()} has not been {verb} this time.{by_lot}"
    if table["reserve"][row] is None:
        return f"Not {verb}", f"{sorry} Thank you for the work that you put into it."
    return "On the reserve list", f"{sorry} It is on the reserve list, and we will write again if a place comes free."
