"""Set the rules, read the decision, draw its lottery, and send the entrants their feedback."""

from __future__ import annotations

from collections.abc import Callable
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
from reva.web.access.guards import report_response
from reva.web.analysis import storage
from reva.web.analysis.models import Job
from reva.web.analysis.reading_form import described
from reva.web.deciding import work
from reva.web.deciding.forms import DrawForm, FeedbackForm, RulesForm
from reva.web.deciding.models import Decision, Document, Letter
from reva.web.events import log, standings
from reva.web.events.models import Event
from reva.web.events.views.common import attempt, download, in_event, posted
from reva.web.events.views.links import origin_for_phones

ENTRIES = "entries"
DOWNLOADS = {
    work.RECORD: "Record",
    "report.html": "Report",
    "report-without-judges.html": "Report without judges",
    "decision.xlsx": "Excel",
    "decision.csv": "CSV",
}


@in_event
def for_event(request: HttpRequest, event: Event) -> HttpResponse:
    def make(*arguments: Any) -> work.Made:
        if (ranking := standings.ranking(event)) is None:
            raise RevaError("Nothing has been judged yet, so there is nothing to decide on.")
        return workers.call(work.on_ranking, ranking, *arguments)

    return _rules(request, Decision(event=event, title=event.title), event.decisions.all(), make, event.top)


def for_analysis(request: HttpRequest, job: int) -> HttpResponse:
    found = get_object_or_404(Job, pk=job, task=Job.Task.ANALYSE, result__isnull=False)
    if (dataset := found.dataset) is None or len(found.settings["methods"]) != 1:
        raise Http404

    def make(*arguments: Any) -> work.Made:
        return workers.call(work.on_upload, storage.upload(dataset), found.settings, *arguments)

    blank = Decision(dataset=dataset, title=dataset.name)
    return _rules(request, blank, dataset.decisions.all(), make, found.settings["shared"].get("top"))


def _rules(
    request: HttpRequest, new: Decision, earlier: QuerySet[Decision], make: Callable[..., work.Made], top: int | None
) -> HttpResponse:
    last = earlier.first()
    form = RulesForm(last, **posted(request))

    def decide(sent: dict[str, Any]) -> None:
        listed = {}
        if sent["entries"]:
            new.entries_name, listed = printable(sent["entries"].name), {ENTRIES: sent["entries"].read()}
        elif last and sent.get("keep_entries"):
            new.entries_name, listed = last.entries_name, {ENTRIES: _content(last, ENTRIES)}
        new.rules = form.rules()
        entries = storage.as_upload(new.entries_name, listed[ENTRIES]) if listed else None
        _keep(new, make(new.rules, entries, new.title), listed)

    if attempt(request, form, decide):
        return redirect("decision", new.pk)
    form.fields["top"].widget.attrs["placeholder"] = top or ""
    rows = [(decision, "; ".join(described(decision.rules))) for decision in earlier]
    return _show(request, "rules", new, form=form, earlier=rows)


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
    return _show(request, "decision", found, drawn=Decision.objects.filter(announced=found).first(), **context)


def _draw(announced: Decision, sent: dict[str, Any]) -> None:
    made = workers.call(work.drawn, _content(announced, work.RECORD), sent["seed"], announced.title)
    same = {name: getattr(announced, name) for name in ("event", "dataset", "title", "entries_name")}
    listed = {ENTRIES: _content(announced, ENTRIES)} if announced.entries_name else {}
    try:
        _keep(Decision(announced=announced, rules=announced.rules | sent, **same), made, listed)
    except IntegrityError:
        raise RevaError("This lottery has been drawn already, and is drawn only once.") from None


def _links(request: HttpRequest, decision: Decision, comments: list[str]) -> HttpResponse:
    """Only hashes are stored, so the links are in this one download. Those made earlier keep working."""
    sheet, pages, policy = workers.call(work.letters, _content(decision, work.RECORD), comments, decision.title)
    tokens, origin = [keys.new_token() for _ in pages], origin_for_phones(request)
    pairs = zip(tokens, pages, strict=True)
    letters = [Letter(decision=decision, digest=keys.digest(token), page=page, policy=policy) for token, page in pairs]
    Letter.objects.bulk_create(letters, batch_size=50)
    _log(decision, f"Made feedback links for {len(pages):,} entrants.")
    links = pl.Series("feedback link", [keys.link(origin, token, "feedback") for token in tokens], pl.String)
    return download("feedback-links.csv", csv_text(sheet.with_columns(links)))


def report(request: HttpRequest, decision: int) -> HttpResponse:
    found = get_object_or_404(Decision, pk=decision)
    return report_response(_content(found, "report.html"), found.summary["policy"])


def document(request: HttpRequest, decision: int, name: str) -> HttpResponse:
    if name not in DOWNLOADS:
        raise Http404
    return download(name, _content(get_object_or_404(Decision, pk=decision), name))


@require_POST
def delete(request: HttpRequest, decision: int) -> HttpResponse:
    found = get_object_or_404(Decision, pk=decision)
    _log(found, f"Deleted the decision with the fingerprint {found.summary['fingerprint']}.")
    found.delete()
    return redirect("event-decide", found.event_id) if found.event_id else redirect("dataset", found.dataset_id)


@public
def feedback(request: HttpRequest) -> HttpResponse:
    token = request.POST.get("token", "").rpartition("#")[2].strip()
    if letter := Letter.objects.filter(digest=keys.digest(token)).first():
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
