"""OpenReview's notes, saved as JSON from either version of its API: reviews, or submissions with their replies."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reva.core.notes import Note
from reva.reading.exports.export import Export
from reva.reading.table import Table

Record = dict[str, Any]
_SCORES = (
    "rating",
    "overall_rating",
    "overall_recommendation",
    "recommendation",
    "overall_assessment",
    "overall_score",
)
_NESTED = ("content", "signatures", "invitations", "details")
_OUT = {"Withdrawn": r"/Withdraw(n_Submission|al)$", "Desk rejected": r"/Desk_Reject(ed_Submission|ion)?$"}


def reviews(table: Table) -> Export | None:
    """A row a review. A signature such as `Reviewer_x1Yz` holds for one paper, so it does not tell who judged."""
    if not _is_notes(table):
        return None
    notes = _notes(table)
    papers = {note["forum"]: note for _, note in notes if _is_submission(note)}
    states = _states(notes)
    written = [(row, note) for row, note in notes if _is_review(note)]
    if not written:
        raise table.error(None, "these OpenReview notes hold no review. Fetch the submissions with their replies.")
    fields = dict.fromkeys(name for _, note in written for name in note["content"] if name not in ("title", "paper"))
    columns = {name: [_text(note["content"].get(name)) for _, note in written] for name in fields}
    forums, signers = ([note[key] for _, note in written] for key in ("forum", "signature"))
    columns["paper"] = _names(forums, papers)
    columns["title"] = [_text(papers[forum]["content"].get("title")) if forum in papers else None for forum in forums]
    columns["status"] = [states.get(forum) for forum in forums]
    said = [
        Note("anonymous", "OpenReview's reviewers have a new name on each paper, so none is corrected for leniency.")
    ]
    if all(signer.startswith("~") for signer in signers):
        columns["reviewer"], said = signers, []
    frame = pl.DataFrame({name: pl.Series(cells, dtype=pl.String) for name, cells in columns.items() if any(cells)})
    rows = table.row_numbers(np.array([row for row, _ in written]))
    table = Table(frame, table.source, rows, (*table.notes, *said))
    score = [name for name in _SCORES if name in frame.columns and table.is_numeric(name)][:1]
    return Export(table, "OpenReview", {"item": "paper", **dict(zip(["score"], score, strict=False))})


def submissions(table: Table) -> Table:
    """A row a submission, as a list of entries."""
    if not _is_notes(table):
        return table
    notes = _notes(table)
    found = [(row, note) for row, note in notes if _is_submission(note)]
    forums, states = [note["forum"] for _, note in found], _states(notes)
    columns = {"item": _names(forums, {note["forum"]: note for _, note in found}), "forum": forums}
    for name in ("title", "authors", "authorids", "abstract"):
        columns[name] = [_text(note["content"].get(name)) for _, note in found]
    columns["status"] = [states.get(forum) for forum in forums]
    frame = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
    return replace(table, frame=frame, rows=table.row_numbers(np.array([row for row, _ in found], int)), header=())


def _is_notes(table: Table) -> bool:
    if not {"forum", "content", "signatures"} <= set(table.columns) or table.frame["content"].dtype != pl.String:
        return False
    return bool(table.frame["content"].head(5).str.starts_with('{"').any())


def _notes(table: Table) -> list[tuple[int, Record]]:
    """Every note that is not deleted, once, with the position of the record that holds it."""
    found: dict[Any, tuple[int, Record]] = {}
    for row, cells in enumerate(table.frame.iter_rows(named=True)):
        try:
            record = {name: json.loads(cell) if name in _NESTED and cell else cell for name, cell in cells.items()}
            details = record.get("details") or {}
            for note in (record, *details.get("replies", ()), *details.get("directReplies", ())):
                if not note.get("ddate"):
                    found[note.get("id") or len(found)] = row, _unwrapped(note)
        except (ValueError, TypeError, AttributeError, KeyError):
            raise table.error(row, "this is not a note as OpenReview gives it.") from None
    return list(found.values())


def _unwrapped(note: Record) -> Record:
    """The second API wraps each field in {"value": ...}, and lists several invitations."""
    fields = (note.get("content") or {}).items()
    content = {name: value.get("value") if isinstance(value, dict) else value for name, value in fields}
    invitations = [str(name) for name in note.get("invitations") or [note.get("invitation")] if name]
    signature = str((note.get("signatures") or [""])[0])
    return note | {"content": content, "invitations": invitations, "signature": signature, "forum": str(note["forum"])}


def _is_submission(note: Record) -> bool:
    return bool(note.get("id") == note["forum"])


def _is_review(note: Record) -> bool:
    if note["invitations"]:
        return any(re.search(r"(?i)/(official_)?review$", name) for name in note["invitations"])
    return not _is_submission(note) and any(name in note["content"] for name in _SCORES)


def _states(notes: list[tuple[int, Record]]) -> dict[str, str]:
    """A submission says itself whether it is out. A reply that withdrew it may have been reverted."""
    states = {}
    for _, note in notes:
        if _is_submission(note):
            labels = [str(note["content"]["venueid"])] if "venueid" in note["content"] else note["invitations"]
            for state, mark in _OUT.items():
                if any(re.search(mark, label) for label in labels):
                    states[note["forum"]] = state
    return states


def _names(forums: list[str], papers: dict[str, Record]) -> list[str | None]:
    """Chairs know a paper by its number, where the file has every one."""
    numbers = {forum: _text(papers.get(forum, {}).get("number")) for forum in forums}
    is_numbered = None not in numbers.values() and len(set(numbers.values())) == len(numbers)
    return [numbers[forum] if is_numbered else forum for forum in forums]


def _text(value: Any) -> str | None:
    return "; ".join(map(str, value)) if isinstance(value, list) else None if value is None else str(value)
