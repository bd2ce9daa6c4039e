"""The responses to a form: Qualtrics, Google Forms and Microsoft Forms."""

from __future__ import annotations

import re
from dataclasses import replace

import polars as pl

from reva.core.names import EMAIL
from reva.reading.columns import hints_at, named_for, plain
from reva.reading.exports.export import Export
from reva.reading.frames import distinct
from reva.reading.table import Table

_QUALTRICS = set(
    "startdate enddate status responsetype ipaddress progress duration finished recordeddate responseid "  # noqa: SIM905
    "recipientlastname recipientfirstname recipientemail externalreference externaldatareference locationlatitude "
    "locationlongitude distributionchannel userlanguage".split()
)
_ASKS_NAME = re.compile(r"(?i)^(full )?name\W*$|\byour (full )?name\b")
# Qualtrics' numbers for a response's status, where the export has values in place of labels.
_TRIALS = ["Survey Preview", "Survey Test", "Spam", "1", "2", "8"]


def qualtrics(table: Table) -> Export | None:
    """Three rows of header: the questions' ids, their texts and `ImportId`s. A workbook has the first two."""
    columns = table.plain_columns
    if "responseid" not in columns or len(columns.keys() & _QUALTRICS) < 4 or not len(table):
        return None
    ids = table.text(columns["responseid"]).fill_null("")
    is_header = (ids.str.contains("ImportId", literal=True) | (ids == "Response ID")).to_numpy()
    texts = table.frame.row(0) if ids[0] == "Response ID" else table.columns
    questions = {name: str(text or name) for name, text in zip(table.columns, texts, strict=True)}
    questions = {name: text for name, text in questions.items() if plain(name) not in _QUALTRICS}
    table = table.take(~is_header)
    if status := columns.get("status") or columns.get("responsetype"):
        table = table.without(
            table.text(status).is_in(_TRIALS).fill_null(False).to_numpy(), "of previews, tests or spam"
        )

    labels = ["Your name" if _ASKS_NAME.search(text) else text for text in _labels(list(questions.values()))]
    answers = [table.frame[name] for name in questions]
    if not named_for("judge", labels) and not any(hints_at("judge", label) for label in labels):
        email = columns.get("recipientemail")
        answers.insert(0, table.frame[email if email and not table.text(email).null_count() else columns["responseid"]])
        labels.insert(0, "judge")
    frame = pl.DataFrame([answer.alias(label) for answer, label in zip(answers, distinct(list(labels)), strict=True)])
    return Export(replace(table, frame=frame, header=()), "Qualtrics")


def _labels(texts: list[str]) -> list[str]:
    """The rows of a matrix question read `Question - Row`. They become `Question [Row]`, as in Google Forms."""
    parts = [re.sub(r" - Selected Choice$", "", " ".join(text.split())).rpartition(" - ") for text in texts]
    stems = [stem for stem, _, _ in parts]
    return [f"{stem} [{row}]" if stem and stems.count(stem) > 1 else stem + dash + row for stem, dash, row in parts]


def google_forms(table: Table) -> Export | None:
    """In the form's own download, the respondent's address is headed `Username`."""
    if list(map(plain, table.columns[:2])) != ["timestamp", "username"]:
        return None
    if not table.text(table.columns[1]).str.contains(EMAIL).all() or "Email Address" in table.columns:
        return None
    frame = table.frame.rename({table.columns[1]: "Email Address"})
    return Export(replace(table, frame=frame, header=()), "Google Forms")


def microsoft_forms(table: Table) -> Export | None:
    """The form's own columns come first. `Email` is `anonymous` unless respondents had to sign in."""
    own = list(map(plain, table.columns[:6]))
    if own[:4] != ["id", "starttime", "completiontime", "email"]:
        return None
    is_anonymous = (table.text(table.columns[3]).fill_null("anonymous") == "anonymous").any()
    unwanted = {"id", "starttime", "name", "lastmodifiedtime", *(["email"] if is_anonymous else [])}
    frame = table.frame.drop(name for name, said in zip(table.columns, own, strict=False) if said in unwanted)
    frame.columns = distinct(["Timestamp", *frame.columns[1:]])
    return Export(replace(table, frame=frame, header=()), "Microsoft Forms")
