"""What runs in a worker process, without Django."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from reva.core.errors import RevaError
from reva.decision.comments import is_for_entrants
from reva.decision.decide import decide
from reva.decision.options import Rules
from reva.decision.privacy import without_attributes
from reva.decision.result import Decision
from reva.decision.verify import verify
from reva.ranking.rank import rank
from reva.ranking.result import Ranking
from reva.reading.details import is_private
from reva.reading.formats.tables import read_table
from reva.reading.rosters.columns import SHEETS
from reva.report.html import page, policy
from reva.report.output import result_bytes
from reva.report.text.decision import headline
from reva.web.analysis.work.handover import Upload
from reva.web.analysis.work.preview import data_of
from reva.web.deciding import remarks

RECORD = "record.reva"


@dataclass(frozen=True)
class Made:
    """`summary` has the headline, the fingerprint, the reports' policy, the columns of comments and `is_drawn`."""

    summary: dict[str, Any]
    documents: dict[str, bytes]


def on_ranking(ranking: Ranking, rules: dict[str, Any], entries: Upload | None, title: str) -> Made:
    _check_tracks(ranking, rules)
    return _made(_decided(ranking, rules, entries, {}), title)


def _check_tracks(ranking: Ranking, rules: dict[str, Any]) -> None:
    """A rule puts each entry in one group, and would take "Health; Green" for a track of its own."""
    checked = Rules.of(rules)
    tracks = ranking.data.attributes["tracks"].filter(ranking.data.items.is_in(ranking.order))
    named = {name.strip().casefold() for name in (checked.within or "", *checked.quotas)}
    if "tracks" in named and tracks.str.contains(";").any():
        raise RevaError("Some entries are in several tracks. Decide one track at a time, by choosing it under Among.")


def on_upload(
    upload: Upload, analysis: dict[str, Any], rules: dict[str, Any], entries: Upload | None, title: str
) -> Made:
    ((method, own),) = analysis["methods"]
    ranking = rank(data_of(upload, analysis["options"]), method, **analysis["shared"], **own)
    return _made(_decided(ranking, rules, entries, analysis["options"], upload), title)


def drawn(record: bytes, seed: str, title: str) -> Made:
    return _made(verify(record, refit=False).draw(seed), title)


def letters(
    record: bytes, comments: list[str], title: str, notes: list[remarks.Remark], judges: list[str]
) -> tuple[pl.DataFrame, list[str], str]:
    """The sheet for mail merge, the page for each of its rows, and the pages' policy. `notes` are on comparisons."""
    decision = verify(record, refit=False)
    feedback = decision.feedback([] if notes else comments, title=title)
    if notes and comments:
        said = remarks.for_entrants(decision, notes, judges)
        feedback.letters = [replace(one, comments=tuple(said.get(one.item, ()))) for one in feedback.letters]
    return feedback.sheet().drop("page"), [feedback.page(letter.item) for letter in feedback.letters], policy()


def _decided(
    ranking: Ranking, rules: dict[str, Any], entries: Upload | None, reading: dict[str, Any], *sources: Upload
) -> Decision:
    listed = entries and read_table(
        entries.content, name=entries.name, prefer=SHEETS["entries"], most_bytes=entries.most_bytes
    )
    files = {upload.name: upload.content for upload in (*sources, entries) if upload}
    return decide(ranking, entries=listed, **rules).with_sources(files, reading)


def _without_other_columns(decision: Decision) -> Decision:
    """For what is passed round. Any column may hold personal data, so only titles and those that rules name stay."""
    terms, rules = decision.terms, decision.rules
    gone = [name for name in terms.attributes.columns if name not in ("title", rules.cost, rules.within, *rules.quotas)]
    return without_attributes(decision, gone)


def _made(decision: Decision, title: str) -> Made:
    columns = getattr(decision.ranking.data, "comments", pl.DataFrame())
    sendable = [column for column in columns if column.is_not_null().any() and not is_private(column.name)]
    summary = {
        "headline": headline(decision),
        "fingerprint": decision.fingerprint,
        "is_drawn": decision.is_drawn,
        "policy": policy(),
        "comments": [[column.name, is_for_entrants(column.name)] for column in sendable],
    }
    bare = _without_other_columns(decision)
    documents = {
        RECORD: decision.record(),
        "report.html": page(decision, title=title).encode(),
        "report-without-judges.html": page(bare.without_judges(), title=title).encode(),
        "decision.xlsx": result_bytes(bare, ".xlsx"),
        "decision.csv": result_bytes(bare, ".csv"),
    }
    return Made(summary, documents)
