"""All judgments, and the organiser's ways to enter, correct and retract one."""

from __future__ import annotations

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from reva.core.errors import RevaError
from reva.web.events import log, tables
from reva.web.events.forms.answering import CorrectionForm, PaperForm
from reva.web.events.models import Event, Question
from reva.web.events.transactions import locked
from reva.web.events.views.common import attempt, in_event, show
from reva.web.events.views.imports import Importing
from reva.web.pages import page_of, posted


@in_event
def index(request: HttpRequest, event: Event) -> HttpResponse:
    importing = Importing(request, event, "answers")
    one = PaperForm(event, **posted(request, "add"), initial={"judge": request.GET.get("judge")})
    if preview := importing.preview():
        return preview
    if attempt(request, one, lambda _: _from_paper(event, *one.judgment)):
        # A paper sheet is one judge's, so the judge stays chosen.
        return redirect(reverse("scores", args=[event.pk], query={"judge": one.cleaned_data["judge"].pk}))
    page = page_of(request, sorted(log.judgments(event), key=lambda judgment: judgment.at, reverse=True))
    places = tables.PLACES[: event.order_size]
    return show(request, event, "scores", "Scores", importing=importing, one=one, page=page, places=places)


def _from_paper(event: Event, typed: Question, answer: log.Answer) -> str:
    with locked(event):
        log.check(event, typed[1:], answer[0])
        ((question, (marks, note)),) = log.as_dealt(event, {typed: answer}).items()
        old = log.by_question(event).get(question)
        log.enter(event, {question: (marks, note or (old.note if old else ""))})  # a blank note erases none
        new = log.by_question(event)[question]
    said = f"Saved the {event.noun} of {new.judge}: {f'{new.entry}, ' if event.is_scored else ''}{new.verdict}."
    if old:
        said += f" It replaces {old.verdict}."
    return f"{said} Not counted: {new.left_out}." if new.left_out else said


@in_event
def correct(request: HttpRequest, event: Event, judge: int, shown: tuple[int, ...]) -> HttpResponse:
    by, question = get_object_or_404(event.judges, pk=judge), (judge, *shown)
    if (saved := log.current(question)) is None:
        raise Http404
    entries = event.entries.in_bulk(shown)
    form = CorrectionForm(event, [entries[pk] for pk in shown], saved, **posted(request))

    def save(given: dict[str, Any]) -> str:
        meant = (judge, given["entry"].pk) if event.is_scored else question
        with locked(event):
            log.check_latest(by, shown)
            if meant != question and log.current(meant):
                raise RevaError(f"{by} has a score for {given['entry']} already. Retract one of the two first.")
            log.enter(event, {question: None} | {meant: form.answer})
        return "Corrected." if meant == question else f"Moved the score to {given['entry']}."

    if attempt(request, form, save):
        return redirect("scores", event.pk)
    names = [entries[pk].name for pk in shown]
    was = log.written(saved.marks, names)
    return show(request, event, "correct", "Scores", form=form, judge=by, names=names, was=was)


@in_event
@require_POST
def retract(request: HttpRequest, event: Event, judge: int, shown: tuple[int, ...]) -> HttpResponse:
    try:
        log.check_latest(get_object_or_404(event.judges, pk=judge), shown)
    except RevaError as error:
        messages.warning(request, str(error))
    else:
        log.enter(event, {(judge, *shown): None})
        messages.success(request, "Retracted. The log keeps the answer, should you want to enter it again.")
    return redirect("scores", event.pk)
