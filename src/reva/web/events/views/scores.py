"""All judgments, and the organiser's ways to enter, correct and retract one."""

from __future__ import annotations

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from reva.web.events import imports, log
from reva.web.events.forms import ImportForm, PairForm, PaperForm
from reva.web.events.models import Event
from reva.web.events.views.common import attempt, in_event, page_of, posted, show


@in_event
def index(request: HttpRequest, event: Event) -> HttpResponse:
    def record(pair: dict[str, Any]) -> str:
        judge, entry = pair["judge"], pair["entry"]
        replaced = log.current(judge, entry)
        log.score(judge, entry, *one.judgment, by_organiser=True)
        was = f" It replaces {log.written(replaced.marks)}." if replaced else ""
        why = "".join(saved.left_out for saved in log.judgments(event, judge=judge, entry=entry))
        return f"Saved the score of {judge} for {entry}.{was}" + f" Not counted: {why}." * bool(why)

    many = ImportForm(**posted(request, "import"))
    one = PaperForm(event, **posted(request, "add"), initial=_to_correct(request, event))
    if attempt(request, many, lambda given: imports.scores(event, **given)):
        return redirect("scores", event.pk)
    if attempt(request, one, record):  # a paper sheet is one judge's, so the judge stays chosen
        return redirect(reverse("scores", args=[event.pk], query={"judge": one.cleaned_data["judge"].pk}))
    newest = sorted(log.judgments(event), key=lambda judgment: judgment.at, reverse=True)
    return show(request, event, "scores", "Scores", many=many, one=one, page=page_of(request, newest))


@in_event
@require_POST
def retract(request: HttpRequest, event: Event, judge: int, entry: int) -> HttpResponse:
    log.retract(get_object_or_404(event.judges, pk=judge), get_object_or_404(event.entries, pk=entry))
    messages.success(request, "Retracted. The log keeps the marks, should you want to enter them again.")
    return redirect("scores", event.pk)


def _to_correct(request: HttpRequest, event: Event) -> dict[str, Any]:
    pair = PairForm(event, request.GET)
    line = log.current(**pair.cleaned_data) if pair.is_valid() else None
    return pair.cleaned_data | (PaperForm.initial_for(line.marks, line.note) if line else {})
