"""Set the rules, read the decision, draw its lottery, and send the entrants their feedback."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reva.core.errors import RevaError
from reva.report.terminal import printable
from reva.report.write import csv_text
from reva.web import workers
from reva.web.access import keys
from reva.web.access.audience import public
from reva.web.analysis import storage
from reva.web.analysis.models import Job
from reva.web.analysis.reading_form import described
from reva.web.deciding import remarks, work
from reva.web.deciding.forms import DrawForm, FeedbackForm, RulesForm
from reva.web.deciding.models import Decision, Document, Letter
from reva.web.events import export, log, standings
from reva.web.events.models import Event
from reva.web.events.views.common import attempt, in_event
from reva.web.pages import download, origin_for_phones, posted, posted_token, report_response

ENTRIES, NOTES = "entries", "notes"
DOWNLOADS = {
    work.RECORD: "Record",
    "report.html": "Report",
    "report-without-judges.html": "Report without judges",
    "decision.xlsx": "Excel",
    "decision.csv": "CSV",
}


@in_event
def for_event(request: HttpRequest, event: Event) -> HttpResponse:
    def make(track: str, *arguments: Any) -> work.Made:
        now = standings.of(event)
        if (ranking := standings.detailed_ranking(now, track)) is None:
            raise RevaError("Nothing has been judged yet, so there is nothing to decide on.")
        made = workers.call(work.on_ranking, ranking, *arguments)
        return made if event.is_scored else _with_notes(made, now)

    now, blank = standings.recent(event), Decision(event=event, title=event.title)
    columns = sorted({name for entry in now.competing for name in entry.attributes})
    about = {"columns": columns, "unjudged": now.board()["unscored"] if now.counting else ""}
    return _rules(request, blank, event.decisions.all(), make, event.top, now.tracks, **about)


def _with_notes(made: work.Made, now: standings.Standings) -> work.Made:
    noted = [one for one in now.counting if one.note]
    if not noted:
        return made
    notes = []
    for one in noted:
        names = [now.entries[entry].name for entry in now.event.judged(one.shown)]
        notes.append(remarks.Remark(one.judge.name, names, one.marks[-len(names) :], one.note))
    kept = json.dumps({"notes": notes, "judges": [judge.name for judge in now.judges.values()]}).encode()
    summary = made.summary | {"comments": [[remarks.COLUMN, False]]}
    return replace(made, summary=summary, documents=made.documents | {NOTES: kept})


def _notes(decision: Decision) -> tuple[list[remarks.Remark], list[str]]:
    """The notes on comparisons as they stood when it was made, and every judge's name."""
    if (kept := decision.documents.filter(name=NOTES).first()) is None:
        return [], []
    stored = json.loads(bytes(kept.content))
    return [remarks.Remark(*row) for row in stored["notes"]], stored["judges"]


def for_analysis(request: HttpRequest, job: int) -> HttpResponse:
    found = get_object_or_404(Job, pk=job, task=Job.Task.ANALYSE, result__isnull=False)
    if (dataset := found.dataset) is None or len(found.settings["methods"]) != 1:
        raise Http404

    def make(_: str, *arguments: Any) -> work.Made:
        return workers.call(work.on_upload, storage.upload(dataset), found.settings, *arguments)

    blank = Decision(dataset=dataset, title=dataset.name)
    return _rules(request, blank, dataset.decisions.all(), make, found.settings["shared"].get("top"))


def _rules(
    request: HttpRequest,
    new: Decision,
    earlier: QuerySet[Decision],
    make: Callable[..., work.Made],
    top: int | None,
    tracks: Sequence[str] = (),
    **about: Any,
) -> HttpResponse:
    last = earlier.first()
    form = RulesForm(last, tracks, **posted(request))

    def decide(sent: dict[str, Any]) -> None:
        listed = {}
        if sent["entries"]:
            new.entries_name, listed = printable(sent["entries"].name), {ENTRIES: sent["entries"].read()}
        elif last and sent.get("keep_entries"):
            new.entries_name, listed = last.entries_name, {ENTRIES: _content(last, ENTRIES)}
        track = sent.get("among", "")
        new.rules = ({"among": track} if track else {}) | form.rules()
        entries = storage.as_upload(new.entries_name, listed[ENTRIES]) if listed else None
        title = f"{new.title}: {track}" if track else new.title
        made = make(track, form.rules(), entries, title)
        new.title = title
        _keep(new, made, listed)

    if attempt(request, form, decide):
        return redirect("decision", new.pk)
    form.fields["top"].widget.attrs["placeholder"] = "" if tracks else top or ""
    rows = [(decision, "; ".join(described(decision.rules))) for decision in earlier]
    return _show(request, "rules", new, form=form, earlier=rows, **about)


def _keep(decision: Decision, made: work.Made, more: dict[str, bytes]) -> None:
    decision.summary = made.summary
    with transaction.atomic():
        decision.save()
        for name, content in (made.documents | more).items():
            Document.objects.create(decision=decision, name=name, content=content)
    _log(decision, f"Decided: {made.summary['headline']} Fingerprint {made.summary['fingerprint']}.")


def detail(request: HttpRequest, decision: int) -> HttpResponse:
    found = get_object_or_404(Decision, pk=decision)
    draw, feedback = DrawForm(**posted(request, "draw")), FeedbackForm(found, **posted(request, "links"))
    if attempt(request, draw, partial(_draw, found)):
        return redirect("decision", found.drawn.pk)
    if feedback.is_valid():
        return _links(request, found, feedback.cleaned_data.get("comments", []))
    if request.POST.get("action") == "end-links":
        found.letters.all().delete()
        _log(found, "Ended the entrants' feedback links.")
        messages.success(request, "The feedback links no longer work.")
        return redirect("decision", found.pk)
    context = {"draw": draw, "feedback": feedback, "links": found.letters.count(), "downloads": DOWNLOADS}
    context["notes"] = [(one.judge, _verdict(one), one.note) for one in _notes(found)[0]]
    return _show(request, "decision", found, drawn=Decision.objects.filter(announced=found).first(), **context)


def _verdict(remark: remarks.Remark) -> str:
    return log.written(remark.places, remark.entries) if len(remark.entries) > 1 else remark.entries[0]


def _draw(announced: Decision, sent: dict[str, Any]) -> None:
    made = workers.call(work.drawn, _content(announced, work.RECORD), sent["seed"], announced.title)
    same = {name: getattr(announced, name) for name in ("event", "dataset", "title", "entries_name")}
    listed = {one.name: bytes(one.content) for one in announced.documents.filter(name__in=(ENTRIES, NOTES))}
    made.summary["comments"] = announced.summary["comments"]
    try:
        _keep(Decision(announced=announced, rules=announced.rules | sent, **same), made, listed)
    except IntegrityError:
        raise RevaError("This lottery has been drawn already, and is drawn only once.") from None


def _links(request: HttpRequest, decision: Decision, comments: list[str]) -> HttpResponse:
    """Only hashes are stored, so the links are in this one download. Those made earlier keep working."""
    record = _content(decision, work.RECORD)
    sheet, pages, policy = workers.call(work.letters, record, comments, decision.title, *_notes(decision))
    tokens, origin = [keys.new_token() for _ in pages], origin_for_phones(request)
    pairs = zip(tokens, pages, strict=True)
    letters = [Letter(decision=decision, digest=keys.digest(token), page=page, policy=policy) for token, page in pairs]
    Letter.objects.bulk_create(letters, batch_size=50)
    _log(decision, f"Made feedback links for {len(pages):,} entrants.")
    links = pl.Series("feedback link", [keys.link(origin, token, "feedback") for token in tokens], pl.String)
    return _download(decision, "feedback-links.csv", csv_text(sheet.with_columns(links)))


def report(request: HttpRequest, decision: int) -> HttpResponse:
    found = get_object_or_404(Decision, pk=decision)
    return report_response(_content(found, "report.html"), found.summary["policy"])


def document(request: HttpRequest, decision: int, name: str) -> HttpResponse:
    if name not in DOWNLOADS:
        raise Http404
    found = get_object_or_404(Decision, pk=decision)
    return _download(found, name, _content(found, name))


def _download(decision: Decision, name: str, content: str | bytes) -> HttpResponse:
    return download(export.file_name(decision.event, name) if decision.event else name, content)


@require_POST
def delete(request: HttpRequest, decision: int) -> HttpResponse:
    found = get_object_or_404(Decision, pk=decision)
    _log(found, f"Deleted the decision with the fingerprint {found.summary['fingerprint']}.")
    (found.announced or found).delete()  # Or the same announcement could be drawn again.
    return redirect("event-decide", found.event_id) if found.event_id else redirect("dataset", found.dataset_id)


@public
def feedback(request: HttpRequest) -> HttpResponse:
    if letter := Letter.objects.filter(digest=keys.digest(posted_token(request))).first():
        return report_response(letter.page.encode(), letter.policy)
    is_wrong = request.method == "POST"
    context = {"title": "Your feedback", "is_wrong": is_wrong}
    return render(request, "deciding/door.html", context, status=403 if is_wrong else 200)


def _content(decision: Decision, name: str) -> bytes:
    return bytes(get_object_or_404(decision.documents, name=name).content)


def _log(decision: Decision, what: str) -> None:
    if decision.event:
        log.remark(decision.event, what)


def _show(request: HttpRequest, template: str, decision: Decision, **context: Any) -> HttpResponse:
    frame = "events/event.html" if decision.event else "web/base.html"
    context |= {"decision": decision, "event": decision.event, "frame": frame, "tab": "Decide"}
    status = 400 if request.method == "POST" else 200
    return render(
        request, f"deciding/{template}.html", context | {"title": f"Decide · {decision.title}"}, status=status
    )
